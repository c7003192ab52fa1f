"""A second chance for a tile that the detector missed: look where its row would go on."""

import numpy as np

from vision.eye import Eye, Sightings
from vision.poses import distances
from vision.reading import Floats, Picture

_PITCH = 2.06  # half-axes from a tile's centre to its neighbour's
_TAKEN = 1.4  # half-axes; a place this near to a tile's centre has no room for another
_SAME_BODY = 0.14  # how far a place's colour may be from its neighbour's, as a share of it
_PLAIN = 0.97  # with no word from the detector, the classifier must be this sure
_NO_SCORE = 0.5
_MOST_STEPS = 3
# Points over a face, as weights on its centre and half-axes. Most of them miss the ink.
_SPOTS = np.array([[1, x, y] for x in (-0.7, 0, 0.7) for y in (-0.7, -0.35, 0, 0.35, 0.7)], "f4")


def beyond_row_ends(eye: Eye, picture: Picture, poses: Floats) -> list[Sightings]:
    """Tiles that are plainly there, next to the known ones."""
    found, newest = [], poses
    for _ in range(_MOST_STEPS):
        places = _open_places(picture, newest, poses)
        if not len(places):
            break
        seen = eye.look(picture, places, np.full(len(places), _NO_SCORE, np.float32))
        found.append(seen[seen.clarity > _PLAIN])
        newest = found[-1].poses
        poses = np.concatenate([poses, newest])
    return found


def _open_places(picture: Picture, tiles: Floats, taken: Floats) -> Floats:
    """The free places on either side of the tiles that have the colour of a tile."""
    if not len(tiles):
        return tiles
    tiles = np.concatenate([tiles, tiles])
    places = tiles.copy()
    places[:, 0] += tiles[:, 1] * np.repeat([_PITCH, -_PITCH], len(tiles) // 2)[:, None]
    free = distances(taken, places[:, 0]).min(axis=0) > _TAKEN
    here, there = (_body(picture, poses[free]) for poses in (tiles, places))
    return np.asarray(places[free][(np.abs(there - here) < _SAME_BODY * here + 4).all(axis=1)])


def _body(picture: Picture, poses: Floats) -> Floats:
    spots = np.clip(_SPOTS @ poses, 0, np.array(picture.shape[1::-1]) - 1).astype(int)
    colours = np.sort(picture[spots[..., 1], spots[..., 0]].astype(np.float32), axis=1)
    return np.asarray(colours[:, 2 * len(_SPOTS) // 3])
