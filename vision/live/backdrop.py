"""How the table has looked, kept to compare new frames with."""

from dataclasses import dataclass

import numpy as np

from vision.live.geometry import UNMOVED, Homography, stacked
from vision.live.glance import Glance
from vision.reading import Floats, Picture


@dataclass(frozen=True, eq=False)
class Still:
    picture: Picture
    glance: Glance
    tiles: Floats  # outlines, in its own pixels
    time: float
    light: Floats  # by channel, relative to the first still
    pose: Homography  # to the view in which the table last settled


@dataclass(frozen=True, eq=False)
class Backdrop:
    """A thing is strange only if neither clear still has it: one of them may have caught an
    arm, and the place that the arm has left is unlike that one."""

    latest: Still  # when the table last settled
    clear: tuple[Still, ...]  # the last two times that it did with nothing strange in view
    has_strangers: bool = False  # in the latest
    is_blank: bool = False  # the table has yet to settle on it

    @classmethod
    def of(cls, picture: Picture, glance: Glance, time: float) -> "Backdrop":
        first = Still(picture, glance, stacked([]), time, np.ones(3, np.float32), UNMOVED)
        return cls(first, (first,), is_blank=True)
