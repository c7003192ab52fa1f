"""What has become of a tile that the reader no longer finds. Covered is not removed."""

from enum import Enum, auto

from vision.live.association.evidence import Evidence
from vision.live.association.track import Track
from vision.live.geometry import table_gaps


class Visibility(Enum):
    VISIBLE = auto()  # it looks as it did
    COVERED = auto()
    GONE = auto()


def visibility(track: Track, evidence: Evidence) -> Visibility:
    """It has gone only if its place plainly shows the table or another tile."""
    if track.closeup is None:
        return Visibility.VISIBLE
    if not track.proven and not track.told and not track.dismissed:
        return Visibility.GONE
    if not evidence.closeups.shows(track.corners):
        return Visibility.COVERED
    now = evidence.closeups.of(track.corners)
    if track.closeup.same_ink(now):
        return Visibility.VISIBLE
    if track.under and track.under.shows_again(now, exactly=True):
        return Visibility.GONE  # though a print on the cloth may pass for a mug
    if evidence.is_covered(track.corners):
        return Visibility.COVERED
    displaced = (table_gaps(track.corners, evidence.found) < evidence.settings.overlap).any()
    if displaced or evidence.is_face_down(track.corners) or looks_bare(track, evidence):
        return Visibility.GONE
    return Visibility.COVERED


def looks_bare(track: Track, evidence: Evidence) -> bool:
    """Whether its place looks as it did before the tile came, or like the table around it."""
    if track.closeup is None or not evidence.closeups.shows(track.corners):
        return False
    now = evidence.closeups.of(track.corners)
    is_as_before = track.under is not None and track.under.shows_again(now)
    return is_as_before or track.closeup.is_vacated(now, track.under)
