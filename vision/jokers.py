"""Which kind a joker is. The classifier knows only that it is one, so its ink has the first say.

Its meld has the second, in `decide`. Where the two leave a doubt a player is asked, and the answer
holds for every joker that looks the same.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.melds import Melds
from engine.tiles import COLOUR_CHANGE, DOUBLE, JOKER, JOKERS, MIRROR, Colour, Tile
from vision.poses import Floats

# As the Polish edition is described. No set was seen, and other editions may differ.
INKS = {JOKER: Colour.RED, DOUBLE: Colour.BLUE, MIRROR: Colour.ORANGE, COLOUR_CHANGE: Colour.BLACK}

_KINDS = slice(JOKER.face, None)  # of a vector over FACES
_INK_OF_KIND = [list(Colour).index(INKS[joker]) for joker in JOKERS]
# The probability that ink says nothing of the kind. It is low enough for a plain ink to be sure on
# a rack, and high enough for a meld that only another kind can make to raise a doubt.
_MISLEADS = 0.06
_ALIKE = 0.2  # the most by which the shares of a kind differ between two jokers of one ink
_MOST_ANSWERS = 16


def kinds_by_ink(inks: Floats, melds: Melds) -> Floats:
    """N x JOKERS probabilities, from N x 4 of the colours, among the kinds that the game has."""
    in_game = np.array([joker in melds.jokers for joker in JOKERS], np.float32)
    shares = _doubted(inks[:, _INK_OF_KIND]) * in_game
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def looks_otherwise(tile: Tile, read: Tile) -> bool:
    """Whether a tile is other than it was read, by more than the kind of a joker."""
    return tile is not read and not (tile.is_joker and read.is_joker)


@dataclass(frozen=True, eq=False)
class JokerAnswers:
    """What players have said that some jokers are, with what each one's ink had said."""

    answers: tuple[tuple[int, Floats, Tile], ...] = ()  # each tile's id, shares and kind

    def with_told(self, told: Iterable[tuple[int, Floats, Tile | None]]) -> "JokerAnswers":
        """From each tile's id, its probabilities, and what it was said to be, if anything."""
        by_id = {answer[0]: answer for answer in self.answers}
        for number, probabilities, tile in told:
            if tile and tile.is_joker and (joker := probabilities[_KINDS].sum()) > 0.5:
                by_id[number] = number, probabilities[_KINDS] / joker, tile
            elif tile:
                by_id.pop(number, None)
        return JokerAnswers(tuple(by_id.values())[-_MOST_ANSWERS:])

    def applied(self, probabilities: Floats) -> Floats:
        """One tile's probabilities, with its kind as was said of jokers like it.

        If one ink was said to be several kinds, they share it, and the meld has to decide.
        """
        kinds = probabilities[_KINDS]
        # In a game with one kind, the others have no share at all.
        if not self.answers or not kinds.all():
            return probabilities
        shares = kinds / kinds.sum()
        said = {tile for _, seen, tile in self.answers if np.abs(seen - shares).max() < _ALIKE}
        if not said:
            return probabilities
        told = _doubted(np.array([(joker in said) / len(said) for joker in JOKERS], np.float32))
        return np.concatenate([probabilities[: _KINDS.start], told * kinds.sum()])


def _doubted(shares: Floats) -> Floats:
    return np.asarray((1 - _MISLEADS) * shares + _MISLEADS / len(JOKERS), np.float32)
