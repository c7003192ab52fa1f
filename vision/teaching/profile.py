"""What Tilesight has learnt about one family's set, and the format that it is kept in."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.errors import BadInput
from engine.melds import Melds
from engine.messages import Message
from engine.tiles import FACES, JOKER, NUMBERS, Colour
from vision.jokers import JokerAnswers, kinds_by_ink
from vision.palette import Palette, faces_in, like_taught, match_inks
from vision.reading import Floats, Picture

FORMAT = 1


class DamagedProfile(BadInput):
    """The file does not hold what was written to it."""


@dataclass(frozen=True, eq=False)
class Lessons:
    """Upright crops of the user's tiles, and what each one is."""

    crops: Picture
    faces: NDArray[np.intp]  # indices into FACES

    def __len__(self) -> int:
        return len(self.faces)

    @cached_property
    def _inks(self) -> Floats:
        return faces_in(self.crops).inks

    def colour_logits(self, inks: Floats) -> Floats:
        """N x 4: how like these tiles' inks each ink is."""
        return like_taught(inks, self._inks, self.faces // len(NUMBERS))

    def joker_answers(self, palette: Palette, melds: Melds) -> JokerAnswers:
        """What the taught jokers say of each ink: nothing, if they are all plain."""
        jokers = np.flatnonzero(self.faces >= JOKER.face).tolist()
        tiles = [FACES[self.faces[at]] for at in jokers]
        if set(tiles) <= {JOKER}:
            return JokerAnswers()
        shares = kinds_by_ink(match_inks(self._inks[jokers], palette), melds)
        return JokerAnswers(tuple(zip(jokers, shares, tiles, strict=True)))


@dataclass(frozen=True, eq=False)
class Profile:
    """The lessons are kept so that a later classifier can learn from them again."""

    lessons: Lessons
    weights: Floats  # features x (shapes and colours)
    classifier: str  # the digest of the model that the weights fit

    def adjust(self, shapes: Floats, colours: Floats, features: Floats) -> tuple[Floats, Floats]:
        shift = features @ self.weights
        return shapes + shift[:, : -len(Colour)], colours + shift[:, -len(Colour) :]


def profile_as_bytes(profile: Profile) -> bytes:
    content = io.BytesIO()
    np.savez_compressed(
        content,
        format=FORMAT,
        crops=profile.lessons.crops,
        tiles=[str(FACES[face]) for face in profile.lessons.faces],
        weights=profile.weights,
        classifier=profile.classifier,
    )
    return content.getvalue()


def parse_profile(content: bytes, name: str) -> Profile:
    names = [str(tile) for tile in FACES]
    try:
        with np.load(io.BytesIO(content)) as saved:
            if int(saved["format"]) <= FORMAT:
                faces = np.array([names.index(tile) for tile in saved["tiles"]], np.intp)
                lessons = Lessons(saved["crops"], faces)
                return Profile(lessons, saved["weights"], str(saved["classifier"]))
    except Exception as error:  # numpy, zipfile and zlib between them raise a dozen kinds
        raise DamagedProfile(Message("set-damaged", "{name} is damaged.", name=name)) from error
    raise BadInput(
        Message(
            "set-too-new",
            "{name} is from a newer Tilesight. Upgrade, or run `tilesight teach --forget`.",
            name=name,
        )
    )
