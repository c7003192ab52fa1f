"""What has become of the tiles that the reader no longer finds. Covered is not removed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.melds import SHORTEST_MELD
from vision.live.association.evidence import Evidence
from vision.live.association.track import Track
from vision.live.geometry import stacked, table_gaps
from vision.live.occlusion.closeups import Visibility


def visibilities(
    missing: Sequence[Track], hidden: Sequence[Track], lying: Sequence[Track], evidence: Evidence
) -> dict[Track, Visibility]:
    """Each by its own place, then by its neighbours'.

    Those were missing now, or are `hidden` from before. The tiles still `lying` show the light.
    """
    if not missing:
        return {}
    each = {track: _visibility(track, evidence, lying) for track in (*missing, *hidden)}
    revised = _with_neighbours(each, evidence)
    return {track: revised[track] for track in missing}


def still_there(
    missing: dict[Track, Visibility], evidence: Evidence, *, none_seen: bool
) -> Iterator[Track]:
    """The missing tiles that are taken to be lying where they were."""
    every = list(missing.values())
    # After a round the tiles are turned over, and their backs cover some of their old places.
    many = max(SHORTEST_MELD, len(every) * evidence.settings.swept_share)
    mostly_gone = every.count(Visibility.GONE) >= many and Visibility.VISIBLE not in every
    if none_seen and mostly_gone and not evidence.occluders.arm_over_table():
        return
    for track, visibility in missing.items():
        if visibility is Visibility.VISIBLE:
            yield replace(track, covered=False, unclear_since=None)
        elif visibility is Visibility.COVERED:
            yield replace(track, covered=True, unclear_since=None)
        elif visibility is Visibility.UNCLEAR and not evidence.is_photo:
            since = evidence.time if track.unclear_since is None else track.unclear_since
            is_recent = 0 <= evidence.time - since < evidence.settings.unclear_seconds
            if is_recent or evidence.occluders.arm_over_table():
                yield replace(track, covered=True, unclear_since=since)


def _visibility(track: Track, evidence: Evidence, lying: Sequence[Track]) -> Visibility:
    if track.closeup is None:
        return Visibility.VISIBLE
    if not track.proven and not track.told and not track.dismissed:
        return Visibility.GONE
    if not evidence.closeups.shows(track.corners):
        return Visibility.COVERED
    visibility = track.closeup.visibility(evidence.closeups.of(track.corners))
    if visibility is Visibility.VISIBLE:
        return visibility
    bare = _is_bare(track, evidence, exactly=visibility is Visibility.COVERED)
    if bare and not evidence.occluders.arm_touches(track.corners):
        return Visibility.GONE
    displaced = (table_gaps(track.corners, evidence.found) < evidence.settings.overlap).any()
    # Among close rows there is little bare table to judge by, and a hand may be just its colour.
    if evidence.occluders.touch(track.corners):
        return Visibility.UNCLEAR if displaced else Visibility.COVERED
    if displaced or (
        visibility is Visibility.UNCLEAR and _is_gone_by_local_light(track, evidence, lying)
    ):
        return Visibility.GONE
    return visibility


def _is_gone_by_local_light(track: Track, evidence: Evidence, lying: Sequence[Track]) -> bool:
    """A shadow that has come or gone here shows on the nearest tiles too; a hand does not."""
    assert track.closeup is not None
    apart = table_gaps(track.corners, stacked(other.corners for other in lying))
    near = (
        lying[index] for index in apart.argsort()[:3] if apart[index] < 2 * evidence.settings.hand
    )
    gains = (evidence.closeups.of(t.corners).body / t.closeup.body for t in near if t.closeup)
    now = evidence.closeups.of(track.corners)
    return any(track.closeup.visibility(now, gain) is Visibility.GONE for gain in gains)


def _with_neighbours(
    missing: dict[Track, Visibility], evidence: Evidence
) -> dict[Track, Visibility]:
    """A hand covers several tiles at once, and several are taken at once."""

    def any_within(track: Track, reach: float, wanted: Visibility) -> bool:
        others = stacked(
            each.corners for each, visibility in missing.items() if visibility is wanted
        )
        return bool((table_gaps(track.corners, others) < reach).any())

    def revised(track: Track, visibility: Visibility) -> Visibility:
        if (
            visibility not in (Visibility.GONE, Visibility.UNCLEAR)
            or not track.proven
            or _is_bare(track, evidence)
        ):
            return visibility
        if any_within(track, evidence.settings.hand, Visibility.COVERED):
            return Visibility.UNCLEAR
        if any_within(
            track, evidence.settings.neighbour, Visibility.GONE
        ) and not evidence.occluders.touch(track.corners):
            return Visibility.GONE
        return visibility

    return {track: revised(track, visibility) for track, visibility in missing.items()}


def _is_bare(track: Track, evidence: Evidence, *, exactly: bool = False) -> bool:
    """Whether its place looks as it did before the tile came."""
    now = evidence.closeups.of(track.corners)
    return track.under is not None and track.under.shows_again(now, exactly=exactly)
