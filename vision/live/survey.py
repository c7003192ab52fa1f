"""Bringing the tracks up to date with a still picture. Covered is not removed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from vision.live.backdrop import Strangers
from vision.live.closeup import Closeup, Fate, Scene
from vision.live.geometry import gaps, pair_up, stacked
from vision.live.looks import SAME_PLACE, Sighting
from vision.live.track import Track
from vision.reading import Floats

LIKELY, POSSIBLE = 0.25, 0.02  # the odds that a sighting gives to a track's face
OVERLAP = 0.75  # tile widths between centres; two tiles can't lie closer
NEIGHBOUR = 1.3  # likewise
UNCLEAR_SECONDS = 15.0  # longer than a hand rests
# Looks at an untouched tile mostly repeat each other's mistakes.
REPEAT_WORTH = 0.3
WELL_SEEN = 6.0  # looks


@dataclass(frozen=True, eq=False, kw_only=True)
class Survey:
    """All that is known of one still moment, in its own pixels."""

    time: float
    is_photo: bool
    sightings: Sequence[Sighting]
    scene: Scene
    strangers: Strangers
    earlier: Callable[[Floats], Closeup | None]  # a place as it was when the table last settled


def surveyed(tracks: Sequence[Track], survey: Survey, ids: Iterator[int]) -> tuple[Track, ...]:
    """The tracks after the survey. Those given must be in its pixels."""
    sightings = survey.sightings
    found = stacked(sighting.corners for sighting in sightings)
    pairs = pair_up(stacked(track.corners for track in tracks), found, SAME_PLACE)
    seen: list[Track] = []
    missing: dict[Track, Fate] = {}
    fresh = [sighting for index, sighting in enumerate(sightings) if index not in pairs.values()]
    # Half a 12 under a finger reads as a 1, so these count only if the old tile turns up.
    suspect: dict[Track, Sighting] = {}
    for index, track in enumerate(tracks):
        if index not in pairs:
            missing[track] = _fate(track, survey, found)
        elif _is_same_tile(track, sighting := sightings[pairs[index]], survey.scene):
            seen.append(_refreshed(track.seen_again(sighting, REPEAT_WORTH), survey))
        elif survey.strangers.touch(track.corners) and not survey.is_photo:
            missing[track], suspect[track] = Fate.UNCLEAR, sighting
        else:
            missing[track] = Fate.GONE
            fresh.append(sighting)

    missing |= dict.fromkeys(_gone_with_neighbours(missing, survey), Fate.GONE)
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
    kept = [*seen, *_still_there(missing, survey, swept=not seen)]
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


def _fate(track: Track, survey: Survey, found: Floats) -> Fate:
    if track.closeup is None:
        return Fate.THERE
    if not track.proven and not track.told and not track.dismissed:
        return Fate.GONE
    if not survey.scene.shows(track.corners):
        return Fate.COVERED
    now = survey.scene.closeup(track.corners)
    fate = track.closeup.fate(now, track.under)
    displaced = (gaps(track.corners[None], found) < OVERLAP).any()
    if fate is not Fate.THERE and displaced:
        return Fate.UNCLEAR if survey.strangers.touch(track.corners) else Fate.GONE
    return fate


def _gone_with_neighbours(missing: dict[Track, Fate], survey: Survey) -> Iterator[Track]:
    """A place that looks bare, next to one that surely is, with no hand about."""
    gone = stacked(track.corners for track, fate in missing.items() if fate is Fate.GONE)
    for track, fate in missing.items():
        beside = (gaps(track.corners[None], gone) < NEIGHBOUR).any()
        if fate is Fate.UNCLEAR and beside and not survey.strangers.touch(track.corners):
            yield track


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
        odds, weight = (odds * weight + mover.odds * brought) / (weight + brought), weight + brought
    return Track(
        id=number,
        corners=sighting.corners,
        odds=odds,
        weight=weight,
        closeup=survey.scene.closeup(sighting.corners),
        under=survey.earlier(sighting.corners),
        cut=sighting.cut,
        proven=sighting.is_proof,
    )


def _still_there(missing: dict[Track, Fate], survey: Survey, *, swept: bool) -> Iterator[Track]:
    """The missing tiles that are taken to be lying where they were."""
    fates = list(missing.values())
    # After a round the tiles are turned over, and their backs cover some of their old places.
    if swept and Fate.THERE not in fates and 2 * fates.count(Fate.GONE) >= len(fates):
        return
    for track, fate in missing.items():
        if fate is Fate.THERE:
            yield replace(track, covered=False, unclear_since=None)
        elif fate is Fate.COVERED:
            yield replace(track, covered=True, unclear_since=None)
        elif fate is Fate.UNCLEAR and not survey.is_photo:
            since = survey.time if track.unclear_since is None else track.unclear_since
            if 0 <= survey.time - since < UNCLEAR_SECONDS:
                yield replace(track, covered=True, unclear_since=since)
