"""Which of the tiles now seen are the tiles already known, where they were or moved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.tiles import FACES
from vision.live.association.evidence import Evidence
from vision.live.association.observations import Detection
from vision.live.association.track import Track
from vision.live.association.visibility import Visibility, looks_bare, visibility
from vision.live.geometry import Mask, pair_up, stacked
from vision.reading import Floats, Reading


def differences(tracks: Sequence[Track], reading: Reading, reach: float) -> Floats:
    """The outlines of the tiles that are new, uncovered, read otherwise or not within reach."""
    tracks = [track for track in tracks if track.closeup]
    known, seen = stacked(t.corners for t in tracks), stacked(t.corners for t in reading.tiles)
    same = {
        old: new
        for old, new in pair_up(known, seen, reach).items()
        if not tracks[old].covered
        and FACES[reading.tiles[new].probabilities.argmax()] == tracks[old].face
    }
    return np.concatenate([np.delete(known, [*same], 0), np.delete(seen, [*same.values()], 0)])


def matched(
    tracks: Sequence[Track], was_read: Mask, evidence: Evidence, ids: Iterator[int]
) -> tuple[Track, ...]:
    """The tracks after the evidence, in whose pixels they must be. Only some places were read."""
    settings = evidence.settings
    pairs = pair_up(stacked(t.corners for t in tracks), evidence.found, settings.same_place)
    in_place = {tracks[old]: evidence.detections[new] for old, new in pairs.items()}
    others = [each for each in zip(tracks, was_read, strict=True) if each[0] not in in_place]
    elsewhere = [track for track, read in others if not read]
    hidden = [track for track in elsewhere if track.covered]
    missing = {track: visibility(track, evidence) for track, read in others if read}
    fresh = [detection for detection in evidence.detections if detection not in in_place.values()]
    seen: list[Track] = []
    # Half a 12 under a finger reads as a 1, so these count only if the old tile turns up.
    suspect: dict[Track, Detection] = {}
    for track, detection in in_place.items():
        if _is_same_tile(track, detection, evidence):
            seen.append(_refreshed(track.seen_again(detection, settings), evidence))
        elif evidence.is_covered(track.corners):
            missing[track], suspect[track] = Visibility.COVERED, detection
        else:
            missing[track] = Visibility.GONE
            fresh.append(detection)

    fresh = [detection for detection in fresh if _is_a_tile(detection, evidence)]
    arrived, unread = [], dict.fromkeys(hidden, Visibility.COVERED)
    while fresh:
        detection = fresh.pop(0)
        mover = _mover(detection, missing, evidence) or _mover(detection, unread, evidence)
        if mover:
            del (missing if mover in missing else unread)[mover]
            fresh += [suspect.pop(mover)] if mover in suspect else []
        arrived.append(_arrival(detection, mover, evidence, next(ids)))

    elsewhere = [track for track in elsewhere if not track.covered or track in unread]
    unseen = (
        replace(track, covered=fate is Visibility.COVERED)
        for track, fate in missing.items()
        if fate is not Visibility.GONE
    )
    kept = [*elsewhere, *seen, *unseen]
    staying = {None, *(track.id for track in kept)}
    return tuple(sorted((t for t in (*kept, *arrived) if t.beside in staying), key=lambda t: t.id))


def _is_same_tile(track: Track, detection: Detection, evidence: Evidence) -> bool:
    """It takes both the reader and the pixels to say that a tile has been swapped."""
    if track.closeup is None:
        return detection.unsure or detection.face == track.told
    least = evidence.settings.possible if detection.unsure else evidence.settings.likely
    if detection.face == track.face or detection.probabilities[track.face.face] >= least:
        return True
    return track.closeup.same_ink(evidence.closeups.of(track.corners))


def _refreshed(track: Track, evidence: Evidence) -> Track:
    if track.closeup is not None and evidence.is_covered(track.corners):
        return track
    return replace(track, closeup=evidence.closeups.of(track.corners))


def _is_a_tile(detection: Detection, evidence: Evidence) -> bool:
    """A tile on its own must have come there: the knots in the wood were there all along."""
    if detection.in_company:
        return True
    earlier = evidence.earlier(detection.corners)
    if earlier is None:
        return not detection.unsure
    steady = detection.unanimous or not detection.unsure
    now = evidence.closeups.of(detection.corners)
    return steady and not earlier.shows_again(now) and not earlier.same_ink(now)


def _mover(
    detection: Detection, missing: dict[Track, Visibility], evidence: Evidence
) -> Track | None:
    """The missing tile that this one probably is. One that was covered already can't have moved,
    unless it only counted as covered for a hand beside it, and its place looks bare."""
    settings = evidence.settings

    def chance(track: Track) -> float:
        return float(detection.probabilities[track.taken_for.face])

    def may_have_moved(track: Track, fate: Visibility) -> bool:
        if track.closeup is None:
            return track.beside is None and chance(track) >= settings.likely
        if fate is Visibility.GONE:
            return chance(track) >= settings.possible or detection.face == track.face
        if fate is Visibility.VISIBLE or chance(track) < settings.likely:
            return False
        return not track.covered or looks_bare(track, evidence)

    movers = [track for track, fate in missing.items() if may_have_moved(track, fate)]
    return max(
        movers,
        key=lambda t: (chance(t) >= settings.likely, missing[t].value, chance(t)),
        default=None,
    )


def _arrival(detection: Detection, mover: Track | None, evidence: Evidence, number: int) -> Track:
    """A tile in a new place. If it came from another, what was learnt of it there comes along."""
    probabilities, weight = detection.probabilities, float(detection.observations)
    if mover and mover.closeup and (detection.unsure or detection.face == mover.face):
        brought = min(mover.weight, evidence.settings.well_seen)
        probabilities = np.average(
            [probabilities, mover.probabilities], axis=0, weights=[weight, brought]
        )
        weight += brought
    return Track(
        id=number,
        corners=detection.corners,
        probabilities=np.asarray(probabilities, np.float32),
        weight=weight,
        closeup=evidence.closeups.of(detection.corners),
        under=evidence.earlier(detection.corners),
        cut=detection.cut,
        aside=detection.aside,
        proven=detection.is_proof,
    )
