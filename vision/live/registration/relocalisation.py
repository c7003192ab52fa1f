"""Finding the settled table in a frame that has been read, however far the camera has moved."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.live.geometry import (
    Homography,
    carry,
    centres,
    gaps,
    grown,
    is_unmoved,
    pair_up,
    stacked,
    top_edges,
)
from vision.live.registration.keyframe import Keyframe
from vision.live.registration.landmarks import best_warp, fit, polished, warp_between
from vision.live.settings import TrackerSettings
from vision.live.surfaces import same_surface
from vision.live.thumbnail import Thumbnail, light_gain, relit
from vision.reading import Reading, SeenTile


@dataclass(frozen=True, eq=False)
class Location:
    warp: Homography | None  # from the settled view; None if this is not that table
    firm: bool  # landmarks or tiles bore the warp out


def relocalise(
    thumbnail: Thumbnail,
    reading: Reading,
    settled: Keyframe,
    known: Reading,
    guesses: Sequence[Homography],
) -> Location:
    """Go by the table's own landmarks, failing that by the tiles, failing that by a guess."""
    settings = thumbnail.settings

    def in_place(warp: Homography) -> int:
        here = carry(stacked(tile.corners for tile in known.tiles), warp)
        pairs = pair_up(here, stacked(tile.corners for tile in reading.tiles), settings.same_place)
        return sum(known.tiles[old].tile == reading.tiles[new].tile for old, new in pairs.items())

    warp = best_warp(settled.thumbnail, thumbnail, guesses)
    # A checked cloth offers landmarks that agree on a warp one square out.
    to_beat = 0 if warp is None else max(settings.many_tiles, 2 * in_place(warp))
    if to_beat <= min(len(known.tiles), len(reading.tiles)):
        by_tiles = _warp_by_tiles(known.tiles, reading.tiles, settings)
        if by_tiles is not None and in_place(by_tiles) >= to_beat:
            refined = warp_between(settled.thumbnail, thumbnail, by_tiles)
            fits = refined is not None and 2 * in_place(refined) > len(known.tiles)
            warp = refined if fits else by_tiles
    firm = warp is not None
    if not firm:
        warp = next((g for g in guesses if _looks_the_same(settled, thumbnail, reading, g)), None)
    if warp is not None and not is_unmoved(warp):
        warp = max(polished(settled.thumbnail, thumbnail, warp), warp, key=in_place)
    return Location(warp, firm)


def _warp_by_tiles(
    known: Sequence[SeenTile], seen: Sequence[SeenTile], settings: TrackerSettings
) -> Homography | None:
    """The camera movement that puts most known tiles on seen tiles of the same face."""
    fewer = min(len(known), len(seen))
    if fewer < settings.relocalising_tiles:
        return None
    here, there = stacked(t.corners for t in known), stacked(t.corners for t in seen)
    alike = np.array([[old.tile == new.tile for new in seen] for old in known])
    area = cv2.contourArea(cv2.convexHull(here.reshape(-1, 2)))
    trials = np.argwhere(alike)
    best, most = None, max(settings.relocalising_tiles, settings.relocalising_share * fewer) - 0.5
    for old, new in trials[:: max(1, len(trials) // settings.relocalising_trials)]:
        width = float(top_edges(there[new]))
        fitted = fit(here[old], there[new], width, np.inf, settings)
        for reach in settings.relocalising_reaches:
            if fitted is None:
                break
            olds, news = np.nonzero(alike & (gaps(carry(here, fitted[0]), there) < reach))
            tolerance = settings.relocalising_tolerance * width
            fitted = fit(centres(here[olds]), centres(there[news]), tolerance, 2 * area, settings)
        if fitted is not None and fitted[1] > most:
            best, most = fitted
    return best


def _looks_the_same(
    settled: Keyframe, thumbnail: Thumbnail, reading: Reading, guess: Homography
) -> bool:
    """A plain table has no landmarks but its tiles, and those may all have been moved."""
    settings = thumbnail.settings
    before, seen = settled.thumbnail.seen_from(thumbnail, guess)
    gain = light_gain(before, thumbnail.small)
    logarithms = np.log(gain)
    if np.abs(logarithms).max() > settings.other_light or np.ptp(logarithms) > settings.other_tint:
        return False
    tiles = np.concatenate([carry(settled.tiles, guess), stacked(t.corners for t in reading.tiles)])
    table = seen & ~thumbnail.mask(grown(tiles, settings.sides_and_shadow))
    alike = same_surface(relit(before, gain), thumbnail.small, table, settings)
    return bool(alike.sum() > settings.same_table * table.sum())
