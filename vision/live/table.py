"""Every tile that is being followed, and the table that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.melds import CLASSIC, SHORTEST_MELD, Melds
from engine.tiles import FACES, Row, Tile
from vision.chains import Chain, overruled
from vision.decide import decide
from vision.jokers import JokerAnswers, looks_otherwise
from vision.live.association.track import Track
from vision.live.geometry import Homography, Size, carry, centres, gaps, is_unmoved, stacked
from vision.live.settings import TrackerSettings
from vision.live.zones import Zones
from vision.plane import Plane, fit_plane
from vision.poses import poses_of
from vision.reading import Floats, Reading, SeenTile
from vision.rows import find_rows


@dataclass(frozen=True, eq=False)
class TrackedTable:
    settings: TrackerSettings
    size: Size
    tracks: tuple[Track, ...] = ()
    zones: Zones = field(default_factory=Zones)
    told_rows: tuple[Chain, ...] = ()
    copies: int = 2  # of each tile in the set
    melds: Melds = CLASSIC
    joker_answers: JokerAnswers = field(default_factory=JokerAnswers)  # of tiles that have gone
    past: Floats = field(default_factory=lambda: stacked([]))  # outlines of tiles that have gone

    @cached_property
    def outlines(self) -> Floats:
        return stacked(track.corners for track in self.tracks if track.closeup)

    @cached_property
    def samples(self) -> Floats:
        """The outlines of the tiles that lie on the table or have lain there."""
        return np.concatenate([self._lying, self.past])

    @cached_property
    def plane(self) -> Plane | None:
        return fit_plane(poses_of(self.samples)) if len(self.samples) else None

    @cached_property
    def is_plane_known(self) -> bool:
        """Whether it holds far from the tiles too."""
        if self.plane is None or len(self.samples) < SHORTEST_MELD:
            return False
        places = centres(self.samples)
        spread = np.sqrt(max(0, np.linalg.eigvalsh(np.cov(self.plane.to_plane(places).T))[0]))
        least, most = self.plane.spans(places).mean(axis=0)
        return bool(spread >= self.settings.plane_spread or most < self.settings.overhead * least)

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
        return Reading(
            *self.size, tiles, tuple(filter(None, rows)), melds=self.melds, plane=self.plane
        )

    @property
    def discards(self) -> Row:
        return tuple(self._seen[each].tile for each in sorted(self._discarded))

    @cached_property
    def set_aside(self) -> tuple[Track, ...]:
        """The tracks of `aside.tiles`: on a rack, or outside the marked areas."""
        in_play = set(self.in_play)
        return tuple(t for t in self.tracks if t not in in_play and not t.dismissed)

    @cached_property
    def aside(self) -> Reading:
        """Their rows need not be melds, so nothing is inferred from them."""
        tracks = self.set_aside
        rows = find_rows(stacked(track.corners for track in tracks), plane=self.plane)
        return Reading(*self.size, tuple(self._decided(tracks, ())), rows, is_rack=True)

    @property
    def outside(self) -> Row:
        """The tiles that would be in play but for the marked areas."""
        both = zip(self.set_aside, self.aside.tiles, strict=True)
        return tuple(seen.tile for track, seen in both if not track.racked)

    def is_like(self, other: "TrackedTable") -> bool:
        """Whether the very same tiles lie in the same rows, and are taken for the same."""
        return self._essence == other._essence

    def carried(self, warp: Homography, size: Size) -> "TrackedTable":
        if size == self.size and is_unmoved(warp):
            return self
        tracks = tuple(track.carried(warp) for track in self.tracks)
        zones = self.zones.carried(warp, self.size, size)
        return replace(self, size=size, tracks=tracks, zones=zones, past=carry(self.past, warp))

    def followed_by(self, tracks: tuple[Track, ...]) -> "TrackedTable":
        """With these tracks. The places of those that have gone still show the plane."""
        kept = {track.id for track in tracks}
        gone = stacked(t.corners for t in self.tracks if t.id not in kept and _is_sample(t))
        past = np.concatenate([gone, self.past])[: self.settings.most_past_tiles]
        after = replace(self, tracks=tracks, past=past, joker_answers=self._joker_answers)
        if after.plane and len(after._lying) >= SHORTEST_MELD:
            misfit = np.median(after.plane.misfit(poses_of(after._lying)))
            if misfit > self.settings.plane_misfit:
                return replace(after, past=stacked([]))
        return after

    def remembered(self) -> "TrackedTable":
        """With each track knowing what it was taken for, and no word of tiles that have gone."""
        tracks = tuple(replace(track, shown=self._tiles.get(track.id)) for track in self.tracks)
        told = tuple(row for row in self.told_rows if not self._seen.keys().isdisjoint(row))
        return replace(self, tracks=tracks, told_rows=told)

    def could_join(self, newly_seen: Floats) -> Floats:
        """Those of some tiles' outlines that lie neither on a rack nor outside the marked areas."""
        shelves = stacked(track.corners for track in self.tracks if track.racked)
        loose = newly_seen[(gaps(newly_seen, shelves) >= self.settings.shelf_reach).all(axis=1)]
        return stacked(corners for corners in loose if self._is_marked(corners))

    @cached_property
    def _lying(self) -> Floats:
        return stacked(track.corners for track in self.tracks if _is_sample(track))

    @cached_property
    def _joker_answers(self) -> JokerAnswers:
        seen = (track for track in self.tracks if track.told and track.closeup)
        return self.joker_answers.with_told((t.id, t.probabilities, t.told) for t in seen)

    def _is_marked(self, corners: Floats) -> bool:
        centre = centres(corners)
        return self.zones.plays(centre, self.size) or self.zones.discards(centre, self.size)

    @cached_property
    def _rows(self) -> list[Chain]:
        tracks = [track for track in self.in_play if track.has_place]
        outlines, faces = stacked(t.corners for t in tracks), [t.taken_for for t in tracks]
        found = find_rows(outlines, faces, plane=self.plane, melds=self.melds)
        rows = [tuple(tracks[index].id for index in row) for row in found]
        if not self.told_rows:
            return rows
        every = [*(each for row in rows for each in row), *(track.id for track in self.in_play)]
        return overruled(rows, self.told_rows, dict.fromkeys(every))

    @cached_property
    def _seen(self) -> dict[int, SeenTile]:
        tracks = self.in_play
        index = {track.id: at for at, track in enumerate(tracks)}
        rows = [[index[each] for each in row] for row in self._rows]
        return dict(zip(index, self._decided(tracks, rows), strict=True))

    def _decided(
        self, tracks: Sequence[Track], rows: Sequence[Sequence[int]]
    ) -> Iterator[SeenTile]:
        incumbency = self.settings.incumbency
        weighed = np.array(
            [_weighed(track, incumbency, self._joker_answers) for track in tracks], np.float32
        )
        decisions = decide(weighed.reshape(-1, len(FACES)), rows, self.copies, self.melds)
        for track, decision in zip(tracks, decisions, strict=True):
            # Incumbency picks the tile, but is no evidence for it.
            earned = decision.confidence / (incumbency if decision.tile == track.shown else 1)
            confidence = earned / (earned + 1 - decision.confidence)
            inferred = not track.told and looks_otherwise(decision.tile, track.face)
            unsure = replace(decision, confidence=confidence, inferred=inferred).unsure
            yield SeenTile(
                decision.tile,
                confidence,
                unsure,
                track.corners,
                track.probabilities,
                inferred,
                track.cut,
            )

    @cached_property
    def _discarded(self) -> set[int]:
        """The tiles in the discard area, but for a meld that strays into it."""
        faces = {row: tuple(self._seen[each].tile for each in row) for row in self._rows}
        rows = (row for row in self._rows if not self.melds.is_meld(faces[row]))
        loose = (each for row in rows for each in row)
        return {each for each in loose if self.zones.discards(self._seen[each].centre, self.size)}

    @cached_property
    def _tiles(self) -> dict[int, Tile]:
        aside = zip((track.id for track in self.set_aside), self.aside.tiles, strict=True)
        return {each: seen.tile for each, seen in (*self._seen.items(), *aside)}

    @property
    def _essence(self) -> object:
        return self._tiles, {min(row, row[::-1]) for row in self._rows}, self._discarded


@dataclass(frozen=True, eq=False)
class Overlay:
    """The settled table as it lies in the newest frame. It is safe to hand to another thread."""

    settled: TrackedTable
    warp: Homography  # from the settled view
    size: Size
    mirrored: bool  # frames must be flipped before this fits them
    from_reference: Homography  # from a view that stays the same all evening

    @property
    def reading(self) -> Reading:
        reading = self.settled.reading
        tiles = tuple(replace(t, corners=carry(t.corners, self.warp)) for t in reading.tiles)
        (width, height), plane = self.size, reading.plane and reading.plane.moved(self.warp)
        return replace(reading, width=width, height=height, tiles=tiles, plane=plane)

    @property
    def zones(self) -> Zones:
        return self.settled.zones.carried(self.warp, self.settled.size, self.size)


def _is_sample(track: Track) -> bool:
    """Whether its outline is that of a whole tile lying flat on the table."""
    is_odd = track.racked or track.dismissed or track.cut
    return track.closeup is not None and track.proven and not is_odd


def _weighed(track: Track, incumbency: float, answers: JokerAnswers) -> Floats:
    if track.told:
        return np.array([face == track.told for face in FACES], np.float32)
    weighed = answers.applied(track.probabilities).copy()
    if track.shown:
        weighed[track.shown.face] *= incumbency
    return np.asarray(weighed / weighed.sum())
