"""What each game is made of."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from engine.melds import HIGH_ONE, Melds
from engine.messages import joined, phrase, plural_phrase
from engine.rules import Rules, VariantName
from engine.rules.rule_set import OF_EACH_SPECIAL_JOKER
from engine.tiles import JOKER, NUMBERED, NUMBERS, Tile
from engine.variants.scoring import AmericanScoring, InternationalScoring, Scoring
from engine.variants.turns import DiscardTurn, TileTurn, Turn, TwistTurn
from engine.variants.twist import TwistMelds

_DISCARD_TURN = phrase("A turn is: draw or take the discard, meld if you wish, and discard.")


@dataclass(frozen=True, eq=False)
class Variant:
    """The tile game of today's boxes. Each of the others overrides what it does otherwise."""

    rules: Rules

    melds_class: ClassVar[type[Melds]] = Melds
    turn_class: ClassVar[type[Turn]] = TileTurn
    scoring_class: ClassVar[type[Scoring]] = Scoring
    rearranging = VariantName.TILE  # the game with these tiles in which the table is rearranged
    in_words = ""  # how it differs from the tile game

    @cached_property
    def tile_set(self) -> Counter[Tile]:
        held = dict.fromkeys(NUMBERED, self.rules.copies)
        held |= dict.fromkeys(self.melds.jokers, OF_EACH_SPECIAL_JOKER)
        return Counter(held | {JOKER: self.rules.jokers})

    @property
    def melds(self) -> Melds:
        return self.melds_class.ending_at(HIGH_ONE if self.rules.high_one else NUMBERS[-1])

    @property
    def turn(self) -> Turn:
        return self.turn_class(self.rules)

    @property
    def scoring(self) -> Scoring:
        return self.scoring_class(self.rules)

    @property
    def jokers_in_words(self) -> str:
        return plural_phrase("It has {count} joker.", "It has {count} jokers.", self.rules.jokers)


class Twist(Variant):
    melds_class = TwistMelds
    turn_class = TwistTurn
    rearranging = VariantName.TWIST
    in_words = joined(
        phrase("A double joker stands for two tiles: two numbers of a run, or two colours."),
        phrase("A mirror joker is the middle of a meld whose two sides reflect each other."),
        phrase("A colour-change joker is one number of a run, which goes on in another colour."),
    )

    @property
    def jokers_in_words(self) -> str:
        return plural_phrase(
            "It has {count} plain joker, and two of each of three other kinds.",
            "It has {count} plain jokers, and two of each of three other kinds.",
            self.rules.jokers,
        )


class American(Variant):
    turn_class = DiscardTurn
    scoring_class = AmericanScoring
    in_words = joined(_DISCARD_TURN, phrase("The winner scores what the others' racks are worth."))


class International(Variant):
    turn_class = DiscardTurn
    scoring_class = InternationalScoring
    in_words = joined(
        _DISCARD_TURN,
        phrase("Low scores are good. A win by Open, Foot or Hand scores below zero."),
    )


VARIANTS: dict[VariantName, type[Variant]] = {
    VariantName.TILE: Variant,
    VariantName.TWIST: Twist,
    VariantName.AMERICAN: American,
    VariantName.INTERNATIONAL: International,
}
