"""A picture and its moment."""

from dataclasses import dataclass

from vision.reading import Picture


@dataclass(frozen=True, eq=False)
class Frame:
    picture: Picture
    time: float  # seconds, from any start
    is_photo: bool = False  # taken on purpose, so there is no waiting for it to keep still
