"""Every threshold by which players are followed."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Times are in seconds, and lengths in long sides of the picture unless they say otherwise.

    Tile widths can't serve, as a round begins with no tile face up.
    """

    frame_gap: float = 0.09  # a hand crosses the table in about ten such steps
    blackout: float = 2.5  # without a frame, after which no hand is the same hand

    thumbnail_px: int = 256
    detail_px: int = 640  # for what changed under a hand
    background_seconds: float = 1.0  # for a change to become part of the background
    furniture_seconds: float = 20.0  # the same for what passes for an arm, such as a coat
    whole_scene: float = 0.45  # share of the picture; more arms than that are a knock or a lamp
    motion: int = 14  # levels of 255 from frame to frame, on average over a cell; less is flicker
    far_knock: float = 0.12  # of the picture's corners at once; seats follow less by themselves

    least_hand: float = 0.3  # the network's probability
    hand_width: float = 0.05  # within which two peaks are one hand
    fastest_hand: float = 2.6  # a second
    lost_seconds: float = 0.35  # for which a hand may go unseen
    history_seconds: float = 20.0  # of a hand's path in which its way home is sought
    at_home: float = 0.03  # from the furthest back that a hand has been
    swing: float = 0.7  # radians by which an arm may point away from where its hand rests
    seat: float = 0.2  # along the picture's edge, between the sides of one arm
    least_reach: float = 0.05  # of arm in view; less is a hand that fidgets at its rack
    out_of_home: float = 0.07  # further than a hand moves at its own rack
    done_seconds: float = 1.5  # at the rack; a hand that only fetches more tiles is quicker
    stop_radius: float = 0.018
    stop_seconds: float = 0.18
    leaving_seconds: float = 1.0  # for which a hand is watched going home

    same_arm: float = 0.08  # between the sides of two reaches
    same_place: float = 0.4  # tile widths
    # Probabilities that a glimpse must give to a tile that lay just there, and to any other.
    same_face: float = 0.02
    moved_face: float = 0.1

    grip: float = 0.03  # around a hand, within which it may have moved a tile
    on_tile: float = 1.3  # tile widths from a hand to a tile that it touches
    handful: float = 2.5  # the same, to the furthest of those that it lays
    before_seconds: float = 6.0  # within which a place must have been seen clear, before or after
    least_step: float = 0.1  # in the logarithm of brightness, for a pixel to differ
    usual_tile: float = 0.022  # wide, until one has been seen
    least_change: float = 0.04  # tiles' worth; less is noise
    report_seconds: float = 3.5  # within which the tracker reports tiles that a hand has left
    least_backs: float = 0.3  # the network's probability, under a hand
    sure_backs: float = 0.7  # from which a hand may come to the pool by way of the melds
    most_change: float = 1.3  # for a draw where no pool is known; more is tiles that were laid
    pool_tiles: tuple[float, float] = 4, 120  # the fewest and most backs that can be a pool
    pool_reach: float = 4.0  # tile widths from where a tile was drawn before
    pool_seconds: float = 15.0  # for which the pool must seem to have come or gone
    lull_seconds: float = 6.0
    busy_lull_seconds: float = 12.0  # while the table has yet to settle; a hand may rest on it
    memory_seconds: float = 45.0  # of reaches, for a table that settles late
