"""Every threshold by which the tracker decides."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TrackerSettings:
    """Distances are in tile widths and brightness is in levels of 255, unless a line says not."""

    # When to read, and when to believe it.
    frame_seconds: float = 0.19  # between the frames in which tiles are looked for
    pause_seconds: float = 0.37  # that a place keeps still before it is read
    settling_seconds: float = 0.75  # likewise, before a change there is believed
    grace_seconds: float = 0.6  # more while anything else moves: a leaving arm may uncover more
    carrying_seconds: float = 4.0  # the same, for a tile that may be on its way to another place
    waiting_seconds: float = 0.9  # between readings of a place that is held up or only flickers
    fidgeting_seconds: float = 3.0  # the same, away from the tiles, where hands mostly are
    whole_seconds: float = 0.5  # between readings of the whole picture that find no change
    first_look_seconds: float = 4.0  # for which the first reading waits for all to keep still
    routine_seconds: float = 8.0  # between those of a table that shows no need for one
    wary_routine_seconds: float = 3.0  # the same, if the camera moves
    occupancy_seconds: float = 20.0  # over which that is judged
    occupied: float = 0.4  # share of that time
    fidgeting_reach: float = 2.0  # around such a place
    restless_seconds: float = 8.0  # of an arm or movement in one place, before it is ignored
    blackout_seconds: float = 2.5  # without a frame, after which anything may have happened
    new_table_seconds: float = 8.0  # of seeing a meld's worth of tiles in a strange place
    least_pool: float = 0.01  # share of the picture; a pool there does as well as a meld
    enough_observations: int = 3  # if they agree
    most_observations: int = 5
    disturbance_reach: float = 1.5  # from a movement to the centre of a tile that it may move
    change_reach: float = 0.8  # around a changed tile; it takes in the places of its neighbours
    patch_margin: float = 1.2  # around what is read, so that the tiles at its edge are whole
    usual_width: float = 1 / 40  # share of the picture's long side, until a tile has been seen
    rim: float = 0.2  # share of the picture on each side, where arms rest

    # Movement.
    least_change: int = 10  # by which a pixel leaves its neighbours' range
    flicker: float = 0.08  # share of its brightness more, for mains flicker and exposure control
    deepest_shadow: float = 0.6  # share of the light that is left
    least_changed_pixels: int = 3  # of the thumbnail in one cell; fewer are noise
    explained: float = 0.4  # share of a change that a camera movement explains; an arm's does not
    camera_check_frames: int = 10  # of movement, between checks that a steady camera still is

    # When to look for hands again.
    hand_jitter: float = 0.008  # long sides; while a hand moves more, every frame is looked at
    stirring_pixels: int = 40  # of the thumbnail that must change, for a look at a frame otherwise
    reaching_pixels: int = 1000  # likewise, for a look at the next too, though no hand was seen
    arms_seconds: float = 0.55  # between looks, at most

    # Registration.
    most_landmarks: int = 120
    least_landmarks: int = 8
    landmark_agreement: float = 0.3  # share of those in view; an arm may hide the rest
    landmark_contrast: float = 4.0  # less may be the sensor's noise
    landmark_error: float = 0.6  # share of its contrast by which a found landmark may differ
    jitter_pixels: float = 0.15  # of the thumbnail; added up, a fixed camera would seem to drift
    slip_pixels: float = 2.0  # of the thumbnail; a warp that is further out needs the tiles' word
    faint_relief: int = 6  # cut off there, the table's grain counts for as much as the tiles
    polishing_gain: float = 0.02  # in correlation
    # Perspective can be wild away from the points that it was fitted to. It is used only if they
    # span this share of the view, and it fits this many times more of them than a plain turn does.
    perspective_spread: float = 0.08
    perspective_gain: float = 1.1
    many_tiles: int = 10  # nobody slides this many at once, keeping their places
    relocalising_tiles: int = 3
    relocalising_share: float = 0.5  # of the tiles in whichever view has fewer
    relocalising_trials: int = 24
    # One tile's outline foretells only roughly where its neighbours are; each refit reaches
    # further and can be held to more.
    relocalising_reaches: tuple[float, ...] = (1.0, 1.0, 0.8, 0.4)
    relocalising_tolerance: float = 0.3
    same_table: float = 0.6  # share of the bare table that looks as it did
    other_light: float = 0.7  # natural logarithms of the gain, and of its spread over the channels,
    other_tint: float = 0.3  # beyond which a plain picture is a covered lens

    # Surfaces. Hue and brightness are natural logarithms of ratios.
    least_grain: float = 3.5  # below this a surface counts as plain
    same_grain: float = 0.5  # correlation
    same_hue: float = 0.07
    same_brightness: float = 0.12
    shaded_hue: float = 0.12  # a shadow is lit by other lamps, which tint it
    shaded_brightness: float = 0.9

    # A missing tile's close-up.
    sides_and_shadow: float = 0.45  # around a tile's face, which change when it goes
    same_shape: float = 0.94  # correlation of two inks; a small 6 and 8 reach 0.91
    same_ink: float = 0.985  # cosine between their colours
    unchanged: int = 25
    least_ring_pixels: int = 40  # of bare table, at half size, on which to judge
    ring_intact: float = 0.8  # share of those
    like_table: float = 0.85  # share of its place that has the ring's colours
    like_pattern: float = 0.3  # the same, if the ring is intact
    stray: float = 0.12  # share of the ring whose colours may be those of the thing on it
    overlap: float = 0.75  # two tiles' centres can't lie closer

    # Association.
    same_place: float = 0.4
    nudge: float = 0.15  # less is the reader's own jitter, which would make rows flicker
    likely: float = 0.25  # probabilities that a detection gives to a track's face
    possible: float = 0.02
    repeat_worth: float = 0.9  # observations: those of an untouched tile repeat their mistakes
    well_seen: float = 6.0  # observations' worth that a moved tile takes along
    most_weight: float = 30.0  # older evidence fades, so that a misreading can't last for ever
    incumbency: float = 3.0  # on what a tile was last taken for, so that a doubt doesn't flicker

    # The table's plane.
    most_past_tiles: int = 100  # whose places still count for it when they have gone
    plane_misfit: float = 0.2  # see Plane.misfit; beyond it, those places were in another view
    plane_spread: float = 1.5  # of the tiles across their rows; less says nothing of the slope
    overhead: float = 1.3  # a tile's longest span over its shortest, below which there is little

    # Racks.
    rack_rim: float = 0.25  # share of the picture, on each side, where the players sit
    shelf_reach: float = 1.8  # from a racked tile to one in the next row of the same rack
    fewest_racked: int = 4  # tiles by which a rack is first known
    jumble: int = 3  # breaks in a row; a mistaken meld has one or two
    own_ground: float = 0.6  # share of what surrounds a row that is unlike the table

    # Advice.
    narrowest_tile_pixels: float = 24.0
    dark: int = 60  # the picture's brightest parts
    blind: int = 30  # the same, below which nothing seen can be trusted
    blurred: float = 0.12  # width of a numeral's edge
    glare_contrast: float = 0.6  # a tile's contrast under glare, as a share of the others'
    washed_ink: int = 170
