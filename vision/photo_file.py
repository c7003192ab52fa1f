"""A photo as a player chose it, before anything has been decoded."""

from dataclasses import dataclass, field

from engine.errors import MEGABYTE, BadInput, check_bytes
from engine.messages import Message

MOST_BYTES = 100 * MEGABYTE
LEAST_SIDE = 16  # pixels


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


def too_small(name: str, width: int, height: int) -> BadInput:
    return BadInput(
        Message(
            "too-few-pixels",
            "{name} is only {width} by {height} pixels, too small to show a tile.",
            name=name,
            width=width,
            height=height,
        )
    )
