"""A photo as a player chose it, before anything has been decoded."""

from dataclasses import dataclass, field

from engine.errors import MEGABYTE, BadInput, check_bytes
from engine.messages import Message

MOST_BYTES = 100 * MEGABYTE
_LEAST_SIDE, LONGEST_SIDE = 16, 32_000  # pixels; OpenCV's remap fails beyond 32,766


@dataclass(frozen=True)
class PhotoFile:
    content: bytes = field(repr=False)
    name: str

    def __post_init__(self) -> None:
        check_file(self.content, self.name)


def check_file(content: bytes, name: str) -> None:
    if not content:
        raise BadInput(Message("photo-empty", "{name} is empty.", name=name))
    check_bytes(len(content), MOST_BYTES, name)


def check_sides(width: int, height: int, name: str) -> None:
    if min(width, height) < _LEAST_SIDE:
        raise BadInput(
            Message(
                "too-few-pixels",
                "{name} is only {width} by {height} pixels, too small to show a tile.",
                name=name,
                width=width,
                height=height,
            )
        )
    if max(width, height) > LONGEST_SIDE:
        raise BadInput(
            Message(
                "photo-too-long",
                "{name} is {found} pixels long; the limit is {most}. Crop it to the tiles.",
                name=name,
                found=max(width, height),
                most=LONGEST_SIDE,
            )
        )
