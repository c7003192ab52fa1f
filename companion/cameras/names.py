"""A source of pictures is named by a string. This is what each such name stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.messages import phrase

PHONE = "phone"  # the source whose frames come from the capture page
LASTING = "webcam:"  # how a source begins that names a camera, rather than numbers it


@dataclass(frozen=True)
class Webcam:
    source: str  # its number, as `Feed.use` and `tilesight watch` take it
    name: str
    path: str = ""  # the system's own name for it

    @property
    def lasting_source(self) -> str:
        """The source to store. A number is only a place in a list that changes."""
        return f"{LASTING}{self.name}|{self.path}"


def is_file(source: str) -> bool:
    return not is_webcam(source) and "://" not in source


def is_webcam(source: str) -> bool:
    return source.isdecimal() or source.startswith(LASTING)


def webcam_name(source: str) -> str:
    """What to call a camera that may not be plugged in."""
    return numbered(source) if source.isdecimal() else source.removeprefix(LASTING).split("|")[0]


def find_webcam(source: str, webcams: Sequence[Webcam]) -> Webcam | None:
    """In another socket a camera has another path, and is then known by its name."""
    if source.isdecimal():
        return next((each for each in webcams if int(each.source) == int(source)), None)
    namesakes = [each for each in webcams if source.startswith(f"{LASTING}{each.name}|")]
    return max(namesakes, key=lambda each: each.lasting_source == source, default=None)


def numbered(number: str) -> str:
    return phrase("Camera {number}", number=number)
