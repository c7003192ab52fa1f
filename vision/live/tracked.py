"""Every tile that is being followed, and the table that they make."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.melds import is_meld
from engine.tiles import FACES, Row
from vision.chains import Chain, overruled
from vision.decide import decide
from vision.live.geometry import Homography, centres, gaps, grown, stacked
from vision.live.racks import SHELF_REACH
from vision.live.track import Track
from vision.live.zones import Size, Zones
from vision.reading import Floats, Reading, SeenTile
from vision.rows import find_rows

INCUMBENCY = 3.0  # on the odds of what a tile was last taken for, so that a doubt doesn't flicker
WATCHED = 1.5  # tile widths around a tile in which a movement may be a move


@dataclass(frozen=True, eq=False)
class TrackedTable:
    size: Size
    tracks: tuple[Track, ...] = ()
    zones: Zones = field(default_factory=Zones)
    told_rows: tuple[Chain, ...] = ()
    copies: int = 2  # of each tile in the set

    @cached_property
    def outlines(self) -> Floats:
        return stacked(track.corners for track in self.tracks if track.closeup)

    @cached_property
    def in_play(self) -> tuple[Track, ...]:
        """The tiles of the table and the discards."""
        return tuple(
            track
            for track in self.tracks
            if not track.dismissed
            and (track.told or self._is_marked(track.corners))
            and (not track.racked or self.zones.discards(centres(track.corners), self.size))
        )

    @cached_property
    def playing(self) -> tuple[Track, ...]:
        """The tracks of `reading.tiles`, in the same order."""
        return tuple(track for track in self.in_play if track.id not in self._discarded)

    @cached_property
    def reading(self) -> Reading:
        index = {track.id: at for at, track in enumerate(self.playing)}
        rows = (tuple(index[each] for each in row if each in index) for row in self._rows)
        tiles = tuple(self._seen[track.id] for track in self.playing)
        return Reading(*self.size, tiles, tuple(row for row in rows if row))

    @property
    def discards(self) -> Row:
        return tuple(self._seen[each].tile for each in sorted(self._discarded))

    @property
    def outside(self) -> Row:
        """The tiles that would be in play but for the marked areas."""
        left_out = (track for track in self.tracks if track not in self.in_play)
        return tuple(t.shown or t.face for t in left_out if not (t.dismissed or t.racked))

    def is_like(self, other: "TrackedTable") -> bool:
        """Whether the very same tiles lie in the same rows, and are taken for the same."""
        return self._essence == other._essence

    def carried(self, pose: Homography, size: Size) -> "TrackedTable":
        tracks = tuple(track.carried(pose) for track in self.tracks)
        zones = self.zones.carried(pose, self.size, size)
        return replace(self, size=size, tracks=tracks, zones=zones)

    def remembered(self) -> "TrackedTable":
        """With each track knowing what it was taken for, and no word of tiles that have gone."""
        shown = {each: seen.tile for each, seen in self._seen.items()}
        tracks = tuple(replace(t, shown=shown.get(t.id, t.shown)) for t in self.tracks)
        told = tuple(row for row in self.told_rows if not shown.keys().isdisjoint(row))
        return replace(self, tracks=tracks, told_rows=told)

    def surroundings(self, newly_seen: Floats) -> Floats:
        """Where a movement may be a move: around the tiles in play, and any that may join them."""
        shelves = stacked(track.corners for track in self.tracks if track.racked)
        loose = newly_seen[(gaps(newly_seen, shelves) >= SHELF_REACH).all(axis=1)]
        joining = [corners for corners in loose if self._is_marked(corners)]
        return grown(stacked([*(track.corners for track in self.in_play), *joining]), WATCHED)

    def _is_marked(self, corners: Floats) -> bool:
        centre = centres(corners)
        return self.zones.plays(centre, self.size) or self.zones.discards(centre, self.size)

    @cached_property
    def _rows(self) -> list[Chain]:
        tracks = self.in_play
        faces = [track.told or track.shown or track.face for track in tracks]
        found = find_rows(stacked(track.corners for track in tracks), faces)
        rows = [tuple(tracks[index].id for index in row) for row in found]
        if not self.told_rows:
            return rows
        return overruled(rows, self.told_rows, [each for row in rows for each in row])

    @cached_property
    def _seen(self) -> dict[int, SeenTile]:
        tracks = self.in_play
        index = {track.id: at for at, track in enumerate(tracks)}
        odds = np.array([_weighed(track) for track in tracks], np.float32).reshape(-1, len(FACES))
        decisions = decide(odds, [[index[each] for each in row] for row in self._rows], self.copies)
        seen = {}
        for track, decision in zip(tracks, decisions, strict=True):
            # Incumbency picks the tile, but is no evidence for it.
            earned = decision.confidence / (INCUMBENCY if decision.tile == track.shown else 1)
            confidence = earned / (earned + 1 - decision.confidence)
            inferred = not track.told and decision.tile != track.face
            fair = replace(decision, confidence=confidence, inferred=inferred)
            seen[track.id] = SeenTile(
                fair.tile, confidence, fair.unsure, track.corners, track.odds, inferred, track.cut
            )
        return seen

    @cached_property
    def _discarded(self) -> set[int]:
        """The tiles in the discard area, but for a meld that strays into it."""
        rows = (row for row in self._rows if not is_meld(tuple(self._seen[t].tile for t in row)))
        loose = (each for row in rows for each in row)
        return {each for each in loose if self.zones.discards(self._seen[each].centre, self.size)}

    @property
    def _essence(self) -> object:
        tiles = {each: seen.tile for each, seen in self._seen.items()}
        return tiles, {min(row, row[::-1]) for row in self._rows}, self._discarded


def _weighed(track: Track) -> Floats:
    if track.told:
        return np.array([face == track.told for face in FACES], np.float32)
    odds = track.odds.copy()
    if track.shown:
        odds[track.shown.face] *= INCUMBENCY
    return np.asarray(odds / odds.sum())
