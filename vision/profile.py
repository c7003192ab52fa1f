"""What Tilesight has learnt about one family's set, and the file that it is kept in."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import BadInput
from engine.tiles import FACES, Colour
from vision.reading import Floats, Picture

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Lessons:
    """Upright crops of the user's tiles, and what each one is."""

    crops: Picture
    faces: NDArray[np.intp]  # indices into FACES

    def __len__(self) -> int:
        return len(self.faces)


@dataclass(frozen=True, eq=False)
class Profile:
    """The lessons are kept so that a later classifier can learn from them again."""

    lessons: Lessons
    weights: Floats  # features x (shapes and colours)
    classifier: str  # the digest of the model that the weights fit

    def adjust(self, shapes: Floats, colours: Floats, features: Floats) -> tuple[Floats, Floats]:
        shift = features @ self.weights
        return shapes + shift[:, : -len(Colour)], colours + shift[:, -len(Colour) :]


def save_profile(profile: Profile, path: Path) -> None:
    content, partial = io.BytesIO(), path.with_suffix(".part")
    np.savez_compressed(
        content,
        format=FORMAT,
        crops=profile.lessons.crops,
        tiles=[str(FACES[face]) for face in profile.lessons.faces],
        weights=profile.weights,
        classifier=profile.classifier,
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content.getvalue())
        partial.replace(path)
    except OSError as error:
        raise BadInput(f"Cannot save your set in {path.parent}: {error.strerror}.") from None


def load_profile(path: Path) -> Profile | None:
    """None if no set has been taught."""
    if not path.exists():
        return None
    names = [str(tile) for tile in FACES]
    try:
        with np.load(io.BytesIO(path.read_bytes())) as saved:
            if int(saved["format"]) <= FORMAT:
                faces = np.array([names.index(name) for name in saved["tiles"]], np.intp)
                lessons = Lessons(saved["crops"], faces)
                return Profile(lessons, saved["weights"], str(saved["classifier"]))
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise BadInput(f"{path} is damaged. `tilesight teach --forget` removes it.") from None
    raise BadInput(f"{path} is from a newer Tilesight. Upgrade, or run `tilesight teach --forget`.")
