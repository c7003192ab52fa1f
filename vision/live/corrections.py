"""What a player says of the table, pinned to the tiles until they move."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from engine.tiles import FACES, Row, Table, Tile
from vision.live.geometry import centres
from vision.live.track import Track
from vision.live.tracked import TrackedTable

Place = tuple[int, int]  # a row of the told table, and a place in it

# For the tiles of a row that the camera has not seen at all: far outside any picture.
NOWHERE = np.array([[0, 0], [40, 0], [40, 56], [0, 56]], np.float32) - 10_000


def corrected(tracked: TrackedTable, index: int, tile: Tile | None) -> TrackedTable:
    """After a player has said what one of the reading's tiles is, or that it is none."""
    chosen = tracked.playing[index]
    told = replace(chosen, told=tile, dismissed=tile is None)
    return replace(tracked, tracks=tuple(told if t is chosen else t for t in tracked.tracks))


def told_table(tracked: TrackedTable, table: Table, ids: Iterator[int]) -> TrackedTable:
    """After a player has said what the whole table is, by the fewest corrections."""
    reading, playing = tracked.reading, tracked.playing
    table = tuple(_as_it_lies(row, reading.table) for row in table)
    places = _aligned(tracked, table)
    changed = {t.id: replace(t, dismissed=True) for t in playing}
    rows = []
    for number, row in enumerate(table):
        known = {at: playing[i] for (r, at), i in places.items() if r == number}
        chain = []
        for at, tile in enumerate(row):
            if at not in known:
                track = _added(tile, at, known, next(ids))
            elif tile != reading.tiles[places[number, at]].tile:
                track = replace(known[at], told=tile)
            else:
                track = known[at]
            changed[track.id] = track
            chain.append(track.id)
        rows.append(tuple(chain))

    # A row's other tiles are pinned too, lest the rules read them anew to fit the correction.
    found = {tuple(playing[index].id for index in row) for row in reading.rows}
    reshaped = [row for row in rows if row not in found or row in tracked.told_rows]
    tracks = {track.id: track for track in tracked.tracks} | changed
    for ids_in_row, tiles in zip(rows, table, strict=True):
        told = dict(zip(ids_in_row, tiles, strict=True))
        if ids_in_row not in found or any(tracks[each].shown != told[each] for each in told):
            tracks |= {each: replace(tracks[each], told=tile) for each, tile in told.items()}
    return replace(tracked, tracks=tuple(tracks.values()), told_rows=tuple(reshaped))


def _as_it_lies(row: Row, lying: Table) -> Row:
    """A row may be told from either end."""

    def likeness(way: Row) -> float:
        return max((SequenceMatcher(None, way, other).ratio() for other in lying), default=0)

    return max(row, row[::-1], key=likeness)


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
    return Track(
        id=number,
        corners=corners,
        odds=np.array([face == tile for face in FACES], np.float32),
        weight=1.0,
        closeup=None,
        told=tile,
        beside=row[nearest[0]].id if nearest else None,
    )
