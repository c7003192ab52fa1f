"""What has become of the tiles that the reader no longer finds. Covered is not removed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vision.live.closeup import Fate
from vision.live.geometry import gaps, stacked
from vision.live.survey import Survey
from vision.live.track import Track

# In tile widths between centres.
OVERLAP = 0.75  # two tiles can't lie closer
NEIGHBOUR = 1.3  # to the next tile in a row
HAND = 2.6

UNCLEAR_SECONDS = 15.0  # longer than a hand rests


def fates(missing: Sequence[Track], lying: Sequence[Track], survey: Survey) -> dict[Track, Fate]:
    """Each by its own place, then by its neighbours'. Those still `lying` show the light."""
    return _with_neighbours({track: _fate(track, survey, lying) for track in missing}, survey)


def still_there(missing: dict[Track, Fate], survey: Survey, *, none_seen: bool) -> Iterator[Track]:
    """The missing tiles that are taken to be lying where they were."""
    every = list(missing.values())
    # After a round the tiles are turned over, and their backs cover some of their old places.
    mostly_gone = every.count(Fate.GONE) >= max(3, len(every) / 4) and Fate.THERE not in every
    if none_seen and mostly_gone and not survey.strangers.arm_over_table():
        return
    for track, fate in missing.items():
        if fate is Fate.THERE:
            yield replace(track, covered=False, unclear_since=None)
        elif fate is Fate.COVERED:
            yield replace(track, covered=True, unclear_since=None)
        elif fate is Fate.UNCLEAR and not survey.is_photo:
            since = survey.time if track.unclear_since is None else track.unclear_since
            if 0 <= survey.time - since < UNCLEAR_SECONDS or survey.strangers.arm_over_table():
                yield replace(track, covered=True, unclear_since=since)


def _fate(track: Track, survey: Survey, lying: Sequence[Track]) -> Fate:
    if track.closeup is None:
        return Fate.THERE
    if not track.proven and not track.told and not track.dismissed:
        return Fate.GONE
    if not survey.scene.shows(track.corners):
        return Fate.COVERED
    fate = track.closeup.fate(survey.scene.closeup(track.corners))
    if fate is Fate.THERE:
        return fate
    bare = _is_bare(track, survey, exactly=fate is Fate.COVERED)
    if bare and not survey.strangers.arm_touches(track.corners):
        return Fate.GONE
    displaced = (gaps(track.corners[None], survey.found) < OVERLAP).any()
    # Among close rows there is little bare table to judge by, and a hand may be just its colour.
    if survey.strangers.touch(track.corners):
        return Fate.UNCLEAR if displaced else Fate.COVERED
    if displaced or (fate is Fate.UNCLEAR and _is_gone_by_local_light(track, survey, lying)):
        return Fate.GONE
    return fate


def _is_gone_by_local_light(track: Track, survey: Survey, lying: Sequence[Track]) -> bool:
    """A shadow that has come or gone here shows on the nearest tiles too; a hand does not."""
    assert track.closeup is not None
    apart = gaps(track.corners[None], stacked(other.corners for other in lying))[0]
    near = (lying[index] for index in apart.argsort()[:3] if apart[index] < 2 * HAND)
    gains = (survey.scene.closeup(t.corners).body / t.closeup.body for t in near if t.closeup)
    now = survey.scene.closeup(track.corners)
    return any(track.closeup.fate(now, gain) is Fate.GONE for gain in gains)


def _with_neighbours(missing: dict[Track, Fate], survey: Survey) -> dict[Track, Fate]:
    """A hand covers several tiles at once, and several are taken at once."""

    def any_within(track: Track, reach: float, wanted: Fate) -> bool:
        others = stacked(each.corners for each, fate in missing.items() if fate is wanted)
        return bool((gaps(track.corners[None], others) < reach).any())

    def revised(track: Track, fate: Fate) -> Fate:
        if fate not in (Fate.GONE, Fate.UNCLEAR) or not track.proven or _is_bare(track, survey):
            return fate
        if any_within(track, HAND, Fate.COVERED):
            return Fate.UNCLEAR
        if any_within(track, NEIGHBOUR, Fate.GONE) and not survey.strangers.touch(track.corners):
            return Fate.GONE
        return fate

    return {track: revised(track, fate) for track, fate in missing.items()}


def _is_bare(track: Track, survey: Survey, *, exactly: bool = False) -> bool:
    """Whether its place looks as it did before the tile came."""
    now = survey.scene.closeup(track.corners)
    return track.under is not None and track.under.shows_again(now, exactly=exactly)
