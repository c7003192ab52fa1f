"""What a player says of the table, pinned to the tiles until they move."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from engine.tiles import FACES, Row, Table, Tile
from vision.chains import Chain
from vision.live.association.track import Track
from vision.live.geometry import centres, gaps, pair_up, stacked
from vision.live.table import TrackedTable
from vision.reading import Floats

Place = tuple[int, int]  # a row of the told table, and a place in it
ToldRow = tuple[tuple[int | None, Tile], ...]

# For the tiles of a row that the camera has not seen at all: far outside any picture.
NOWHERE = np.array([[0, 0], [40, 0], [40, 56], [0, 56]], np.float32) - 10_000
NAMED = {str(face): face for face in FACES}


@dataclass(frozen=True)
class Correction:
    """The tracked tiles with the ids `shown` are really these rows.

    An id that is in no row is no tile, and a tile with no id is one that the camera missed. Ids
    that have gone meanwhile are ignored. Tiles that were not shown stay, and may join the rows.
    """

    shown: tuple[int, ...]
    rows: tuple[ToldRow, ...]


@dataclass(frozen=True)
class Pin:
    """What a player has said of one tile, in a form that outlives the tracker and its ids."""

    corners: tuple[tuple[float, float], ...]  # as shares of the picture's width and height
    read: str | None  # what the camera made of it, such as "r7"; None if it missed the tile
    told: str | None  # None is no tile
    row: int | None = None  # pins with the same number make a told row, in the order given


def corrected(tracked: TrackedTable, index: int, tile: Tile | None) -> TrackedTable:
    """After a player has said what one of the reading's tiles is, or that it is none."""
    chosen = tracked.playing[index]
    told = replace(chosen, told=tile, dismissed=tile is None)
    return replace(tracked, tracks=tuple(told if t is chosen else t for t in tracked.tracks))


def amended(tracked: TrackedTable, correction: Correction, ids: Iterator[int]) -> TrackedTable:
    """With only those tiles pinned that were unsure, or whose row differs from the reading."""
    tracks = {track.id: track for track in tracked.tracks}
    named = {each for row in correction.rows for each, _ in row if each is not None}
    spoken = (named | set(correction.shown)) & tracks.keys()
    tracks |= {each: replace(tracks[each], dismissed=each not in named) for each in spoken}

    rows: list[dict[int, Tile]] = []
    for told in correction.rows:
        known = {at: tracks[each] for at, (each, _) in enumerate(told) if each in tracks}
        if not known and any(each is not None for each, _ in told):
            continue  # the row has gone, and with it any tile that was missed
        rows.append({})
        for at, (each, tile) in enumerate(told):
            if each is None:
                missed = _added(tile, at, known, next(ids))
                others = [track for track in tracks.values() if track.id not in spoken]
                track = _already_there(missed, others, tracked.settings.same_place) or missed
                tracks[track.id] = replace(track, dismissed=False)
                spoken.add(track.id)
                rows[-1][track.id] = tile
            elif at in known:
                rows[-1][each] = tile

    lying = [[tracked.playing[index].id for index in row] for row in tracked.reading.rows]
    found, standing = (_among(spoken, each) for each in (lying, tracked.told_rows))
    untouched = [tuple(each for each in row if each not in spoken) for row in tracked.told_rows]
    reshaped = [tuple(row) for row in rows if tuple(row) not in found or tuple(row) in standing]
    both = zip(tracked.playing, tracked.reading.tiles, strict=True)
    unsure = {track.id for track, seen in both if seen.unsure}
    for row in rows:
        # A row's other tiles are pinned too, lest the rules read them anew to fit the correction.
        differs = tuple(row) not in found or any(tracks[each].shown != row[each] for each in row)
        pinned = row.keys() if differs else row.keys() & unsure
        tracks |= {each: replace(tracks[each], told=row[each]) for each in pinned}
    told_rows = tuple(row for row in (*untouched, *reshaped) if row)
    return replace(tracked, tracks=tuple(tracks.values()), told_rows=told_rows)


def told_table(tracked: TrackedTable, table: Table, ids: Iterator[int]) -> TrackedTable:
    """After a player has said what the whole table is, by the fewest corrections."""
    table = tuple(_as_it_lies(row, tracked.reading.table) for row in table)
    shown = tuple(track.id for track in tracked.playing)
    id_at = {place: shown[index] for place, index in _aligned(tracked, table).items()}
    rows = tuple(
        tuple((id_at.get((number, at)), tile) for at, tile in enumerate(row))
        for number, row in enumerate(table)
    )
    return amended(tracked, Correction(shown, rows), ids)


def pins_of(tracked: TrackedTable) -> tuple[Pin, ...]:
    """All the corrections that stand."""
    tracks = {track.id: track for track in tracked.tracks if track.told or track.dismissed}
    row_of = {each: number for number, row in enumerate(tracked.told_rows) for each in row}

    def pin(track: Track) -> Pin:
        return Pin(
            tuple((round(x, 4), round(y, 4)) for x, y in (track.corners / tracked.size).tolist()),
            read=str(track.face) if track.closeup else None,
            told=str(track.told) if track.told and not track.dismissed else None,
            row=row_of.get(track.id),
        )

    order = dict.fromkeys([*row_of, *tracks])
    standing = (pin(tracks[each]) for each in order if each in tracks)
    return tuple(pin for pin in standing if pin.read or pin.told)


def repinned(tracked: TrackedTable, pins: Sequence[Pin], ids: Iterator[int]) -> TrackedTable:
    """A table read afresh, corrected where the same misreading lies in the same place."""
    places = stacked(np.array(pin.corners, np.float32) * tracked.size for pin in pins)
    pairs = pair_up(
        places, stacked(track.corners for track in tracked.tracks), tracked.settings.same_place
    )
    held: dict[int, Track] = {}
    for index, track in ((index, tracked.tracks[found]) for index, found in pairs.items()):
        read, told = (name and NAMED[name] for name in (pins[index].read, pins[index].told))
        if any(
            face and track.probabilities[face.face] >= tracked.settings.likely
            for face in (read, told)
        ):
            held[index] = replace(track, told=told or None, dismissed=not told)

    for index, pin in enumerate(pins):
        if pin.read is None and pin.told and index not in pairs:
            # A missed tile comes back with its row, unless the camera had missed all of that.
            row = [at for at, other in enumerate(pins) if other.row == pin.row and other.read]
            beside = min(
                (at for at in row if at in held), key=lambda at: abs(at - index), default=None
            )
            if beside is not None or not row:
                anchor = None if beside is None else held[beside].id
                held[index] = _missed(NAMED[pin.told], places[index], anchor, next(ids))

    numbers = dict.fromkeys(pin.row for pin in pins if pin.row is not None)
    rows = (tuple(held[at].id for at in sorted(held) if pins[at].row == n) for n in numbers)
    tracks = {track.id: track for track in (*tracked.tracks, *held.values())}
    return replace(tracked, tracks=tuple(tracks.values()), told_rows=tuple(filter(None, rows)))


def _among(ids: Collection[int], rows: Sequence[Sequence[int]]) -> set[Chain]:
    """The rows without any other tiles, and read from either end."""
    kept = [tuple(each for each in row if each in ids) for row in rows]
    return {*kept, *(row[::-1] for row in kept)}


def _already_there(missed: Track, others: Sequence[Track], reach: float) -> Track | None:
    """The camera, or an earlier correction, may have supplied the tile while this one waited."""

    def is_it(track: Track) -> bool:
        if missed.beside is None:
            return not track.has_place
        return bool(gaps(missed.corners[None], track.corners[None])[0, 0] < reach)

    return next((t for t in others if (t.told or t.shown) == missed.told and is_it(t)), None)


def _as_it_lies(row: Row, lying: Table) -> Row:
    """A row may be told from either end."""

    def similarity(way: Row) -> float:
        return max((SequenceMatcher(None, way, other).ratio() for other in lying), default=0)

    return max(row, row[::-1], key=similarity)


def _aligned(tracked: TrackedTable, table: Table) -> dict[Place, int]:
    """Which of the reading's tiles stands at each place of the told table, where one does."""
    reading = tracked.reading
    # Once paired, a tile is blanked on both sides, with marks that match nothing.
    old: list[list[object]] = [list(row) for row in reading.table]
    new: list[list[object]] = [list(row) for row in table]
    places: dict[Place, int] = {}

    def pair(row: int, at: int, told_row: int, told_at: int) -> None:
        places[told_row, told_at] = reading.rows[row][at]
        old[row][at], new[told_row][told_at] = object(), object()

    def is_free(rows: list[list[object]], row: int, at: int) -> bool:
        return 0 <= at < len(rows[row]) and isinstance(rows[row][at], Tile)

    while stretches := [
        (was == now, match.size, -abs(row - told_row), row, told_row, match)
        for row, was in enumerate(old)
        for told_row, now in enumerate(new)
        if set(was) & set(now)
        for match in [SequenceMatcher(None, was, now).find_longest_match()]
    ]:
        *_, row, told_row, match = max(stretches)
        for step in range(match.size):
            pair(row, match.a + step, told_row, match.b + step)

    # What is left has been renamed, if it lies next to the same neighbour or in the same place.
    where = {
        index: (row, at) for row, ids in enumerate(reading.rows) for at, index in enumerate(ids)
    }
    for (told_row, told_at), index in list(places.items()):
        row, at = where[index]
        for way in (1, -1):
            step = way
            while is_free(old, row, at + step) and is_free(new, told_row, told_at + step):
                pair(row, at + step, told_row, told_at + step)
                step += way
    for row, at in where.values():
        if len(old) == len(new) and is_free(old, row, at) and is_free(new, row, at):
            pair(row, at, row, at)
    return places


def _added(tile: Tile, at: int, row: dict[int, Track], number: int) -> Track:
    """A tile that the camera missed, put where its place in the row suggests."""
    nearest = sorted(row, key=lambda place: abs(place - at))
    corners = NOWHERE + np.array([50 * at, -100 * (number - at)], np.float32)
    if nearest:
        corners = row[nearest[0]].corners
        step = corners[1] - corners[0]
        if len(nearest) > 1:
            step = (centres(row[nearest[1]].corners) - centres(corners)) / (nearest[1] - nearest[0])
        corners = corners + step * (at - nearest[0])
    return _missed(tile, corners, row[nearest[0]].id if nearest else None, number)


def _missed(tile: Tile, corners: Floats, beside: int | None, number: int) -> Track:
    certain = np.array([face == tile for face in FACES], np.float32)
    return Track(
        id=number,
        corners=corners,
        probabilities=certain,
        weight=1.0,
        closeup=None,
        told=tile,
        beside=beside,
    )
