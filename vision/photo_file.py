"""A photo as a player chose it, before anything has been decoded."""

from dataclasses import dataclass, field

from engine.errors import MEGABYTE, BadInput, check_bytes
from engine.messages import Message

MOST_BYTES = 100 * MEGABYTE


@dataclass(frozen=True)
class PhotoFile:
    content: bytes = field(repr=False)
    name: str

    def __post_init__(self) -> None:
        if not self.content:
            raise BadInput(Message("photo-empty", "{name} is empty.", name=self.name))
        check_bytes(len(self.content), MOST_BYTES, self.name)

    @property
    def damaged(self) -> Message:
        return Message(
            "photo-damaged",
            "{name} is cut off or damaged. Copy or take the photo again.",
            name=self.name,
        )
