"""Which of the tiles now seen are the tiles already known, where they were or moved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from vision.live.closeup import Fate, Scene
from vision.live.geometry import pair_up, stacked
from vision.live.looks import SAME_PLACE, Sighting
from vision.live.missing import fates, still_there
from vision.live.survey import Survey
from vision.live.track import Track

LIKELY, POSSIBLE = 0.25, 0.02  # the odds that a sighting gives to a track's face
# Looks at an untouched tile mostly repeat each other's mistakes.
REPEAT_WORTH = 0.3
WELL_SEEN = 6.0  # looks


def matched(tracks: Sequence[Track], survey: Survey, ids: Iterator[int]) -> tuple[Track, ...]:
    """The tracks after the survey. Those given must be in its pixels."""
    pairs = pair_up(stacked(track.corners for track in tracks), survey.found, SAME_PLACE)
    in_place = {tracks[old]: survey.sightings[new] for old, new in pairs.items()}
    missing = fates([track for track in tracks if track not in in_place], list(in_place), survey)
    fresh = [sighting for sighting in survey.sightings if sighting not in in_place.values()]
    seen: list[Track] = []
    # Half a 12 under a finger reads as a 1, so these count only if the old tile turns up.
    suspect: dict[Track, Sighting] = {}
    for track, sighting in in_place.items():
        if _is_same_tile(track, sighting, survey.scene):
            seen.append(_refreshed(track.seen_again(sighting, REPEAT_WORTH), survey))
        elif survey.strangers.touch(track.corners) and not survey.is_photo:
            missing[track], suspect[track] = Fate.UNCLEAR, sighting
        else:
            missing[track] = Fate.GONE
            fresh.append(sighting)

    fresh = [sighting for sighting in fresh if _is_a_tile(sighting, survey)]
    arrived = []
    while fresh:
        sighting = fresh.pop(0)
        mover = _mover(sighting, missing)
        if mover:
            del missing[mover]
            fresh += [suspect.pop(mover)] if mover in suspect else []
        arrived.append(_arrival(sighting, mover, survey, next(ids)))

    missing |= dict.fromkeys(suspect, Fate.COVERED)
    kept = [*seen, *still_there(missing, survey, none_seen=not seen)]
    staying = {None, *(track.id for track in kept)}
    return tuple(sorted((t for t in (*kept, *arrived) if t.beside in staying), key=lambda t: t.id))


def _is_same_tile(track: Track, sighting: Sighting, scene: Scene) -> bool:
    """It takes both the reader and the pixels to say that a tile has been swapped."""
    if track.closeup is None:
        return sighting.unsure or sighting.face == track.told
    odds = sighting.odds[track.face.face]
    if sighting.face == track.face or odds >= (POSSIBLE if sighting.unsure else LIKELY):
        return True
    return track.closeup.same_ink(scene.closeup(track.corners))


def _refreshed(track: Track, survey: Survey) -> Track:
    if track.closeup is not None and survey.strangers.touch(track.corners):
        return track
    return replace(track, closeup=survey.scene.closeup(track.corners))


def _is_a_tile(sighting: Sighting, survey: Survey) -> bool:
    """A tile on its own must have come there: the knots in the wood were there all along."""
    if sighting.in_company:
        return True
    earlier = survey.earlier(sighting.corners)
    if earlier is None:
        return not sighting.unsure
    steady = sighting.unanimous or not sighting.unsure
    now = survey.scene.closeup(sighting.corners)
    return steady and not earlier.shows_again(now) and not earlier.same_ink(now)


def _mover(sighting: Sighting, missing: dict[Track, Fate]) -> Track | None:
    """The missing tile that this one probably is. One that was covered already can't have moved."""

    def odds(track: Track) -> float:
        return float(sighting.odds[(track.told or track.shown or track.face).face])

    def may_have_moved(track: Track, fate: Fate) -> bool:
        if track.closeup is None:
            return track.beside is None and odds(track) >= LIKELY
        if fate is Fate.GONE:
            return odds(track) >= POSSIBLE or sighting.face == track.face
        hidden_before = fate is Fate.COVERED and track.covered
        return fate is not Fate.THERE and not hidden_before and odds(track) >= LIKELY

    movers = [track for track, fate in missing.items() if may_have_moved(track, fate)]
    return max(movers, key=lambda t: (odds(t) >= LIKELY, missing[t].value, odds(t)), default=None)


def _arrival(sighting: Sighting, mover: Track | None, survey: Survey, number: int) -> Track:
    """A tile in a new place. If it came from another, what was learnt of it there comes along."""
    odds, weight = sighting.odds, float(sighting.looks)
    if mover and mover.closeup and (sighting.unsure or sighting.face == mover.face):
        brought = min(mover.weight, WELL_SEEN)
        odds = np.average([odds, mover.odds], axis=0, weights=[weight, brought])
        weight += brought
    return Track(
        id=number,
        corners=sighting.corners,
        odds=np.asarray(odds, np.float32),
        weight=weight,
        closeup=survey.scene.closeup(sighting.corners),
        under=survey.earlier(sighting.corners),
        cut=sighting.cut,
        proven=sighting.is_proof,
    )
