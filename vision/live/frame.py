"""A picture and its moment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from vision.live.thumbnail import LONG_SIDE, halved
from vision.reading import Picture


@dataclass(frozen=True, eq=False)
class Frame:
    content: Picture | Callable[[], Picture]  # or a way to decode it, as many are never looked at
    time: float  # seconds, from any start
    is_photo: bool = False  # taken on purpose, so there is no waiting for it to keep still

    @cached_property
    def picture(self) -> Picture:
        return self.content() if callable(self.content) else self.content

    @cached_property
    def reduced(self) -> Picture:
        """Halved as far as a thumbnail needs, once for it and for the segmenter."""
        return halved(self.picture, LONG_SIDE)
