"""How each game scores a round."""

from dataclasses import dataclass
from typing import ClassVar

from engine.referee import Win
from engine.rules import MatchRanking, Rules
from engine.tiles import Tile

COURT_NUMBERS = (1, 11, 12, 13)
COURT_VALUE = 10


@dataclass(frozen=True, eq=False)
class Scoring:
    """The winner takes what the others' racks are worth."""

    rules: Rules

    wins: ClassVar[tuple[Win, ...]] = ()  # the ways to go out that have names
    # Those of a rule set that only some scorings heed.
    fields: ClassVar[tuple[str, ...]] = (
        "never_opened_penalty",
        "whole_racks_when_blocked",
        "partners",
        "going_out_bonus",
        "second_place_bonus",
        "loss_cap",
    )

    @property
    def low_wins(self) -> bool:
        return self.rules.match_ranking is MatchRanking.LOWEST_TOTAL

    def tile_value(self, tile: Tile) -> int:
        """What the tile costs when it is left on a rack."""
        return self.rules.joker_penalty if tile.is_joker else tile.number


class AmericanScoring(Scoring):
    wins = (Win.OPEN,)


class InternationalScoring(Scoring):
    """Each adds their own rack, and the winner scores below zero by the kind of win."""

    wins = tuple(Win)
    fields = ("never_melded_score", "blocked_bonus", "round_up_racks")

    @property
    def low_wins(self) -> bool:
        return True

    def tile_value(self, tile: Tile) -> int:
        return COURT_VALUE if tile.number in COURT_NUMBERS else super().tile_value(tile)
