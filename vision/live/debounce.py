"""How long a change must lie untouched before it is believed."""

import math
from collections.abc import Collection

from engine.tiles import Row, Table, from_either_end, without
from vision.live.association.track import Track
from vision.live.geometry import stacked
from vision.live.occlusion.occluders import Occluders
from vision.live.settings import TrackerSettings
from vision.live.settled import same_table
from vision.live.table import TrackedTable


def wait_for(
    before: TrackedTable,
    after: TrackedTable,
    occluders: Occluders,
    unaccounted: Collection[Track],
    *,
    is_quiet: bool,
) -> float:
    """In seconds. Both tables are in the same pixels.

    Tracks are unaccounted for where hands are still at work. With none there, nor anywhere else on
    the table, it is quiet.
    """
    settings = after.settings
    old, new = ({track.id: track for track in table.in_play} for table in (before, after))
    touched = stacked((old | new)[each].corners for each in old.keys() ^ new.keys())
    arrived = {new[each].face for each in new.keys() - old.keys()}
    # A tile that turns up may be one that was carried there, or its twin.
    may_have_moved = any(track.id in old and track.face in arrived for track in unaccounted)
    if may_have_moved or occluders.arm_touches(touched):
        return settings.arm_seconds

    was, now = before.reading.table, after.reading.table
    # A tile that stays and is read otherwise, as when its row is completed, has not been lost.
    has_lost = bool(without(_tiles_only_in(before, after), _tiles_only_in(after, before)))
    new_rows = from_either_end(now) - from_either_end(was)
    if has_lost or not all(after.melds.is_meld(row) for row in new_rows):
        if occluders.touch(touched):
            return settings.arm_seconds
        everything = stacked(track.corners for track in (old | new).values())
        if (
            (not is_quiet and old.keys() - new.keys())
            or occluders.arm_touches(everything)
            or occluders.arm_over_table()
        ):
            return settings.arm_seconds if has_lost else settings.half_made_seconds
        if occluders.shade_reaches(everything):
            return settings.half_made_seconds
    return settings.object_seconds if occluders.newly_touch(touched) else 0.0


def _tiles_only_in(one: TrackedTable, other: TrackedTable) -> Row:
    others = {track.id for track in other.playing}
    both = zip(one.playing, one.reading.tiles, strict=True)
    return tuple(seen.tile for track, seen in both if track.id not in others)


class Debounce:
    def __init__(self, settings: TrackerSettings) -> None:
        self._settings = settings
        self._proposed: tuple[Table, float] | None = None
        self._first_proposed = -math.inf

    @property
    def is_waiting(self) -> bool:
        return self._proposed is not None

    def waited_for(self, table: Table, now: float) -> float:
        """For how long this table has been seen, however a resting hand has twitched."""
        if self._proposed is None:
            self._first_proposed = now
        if now - self._first_proposed > self._settings.longest_hold_seconds:
            return math.inf
        if self._proposed is None or not same_table(self._proposed[0], table):
            self._proposed = table, now
        return now - self._proposed[1]

    def reset(self) -> None:
        self._proposed = None
