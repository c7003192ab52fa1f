"""How each game scores a round."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from engine.errors import BadInput
from engine.messages import Message
from engine.openings import can_open
from engine.referee import Win
from engine.rules import MatchRanking, Rules
from engine.scores import Ending, Finish, Left, RoundScore
from engine.tiles import Row, Tile

COURT_NUMBERS = (1, 11, 12, 13)
COURT_VALUE = 10
ROUNDED_TO = 10

Side = tuple[str, ...]  # one player, or partners
Who = TypeVar("Who", str, Side)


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
    usual_flat_score: ClassVar[int] = 100  # for never melding, where that is asked for by name

    @property
    def low_wins(self) -> bool:
        return self.rules.match_ranking is MatchRanking.LOWEST_TOTAL

    def tile_value(self, tile: Tile) -> int:
        """What the tile costs when it is left on a rack."""
        return self.rules.joker_penalty if tile.is_joker else tile.number

    @property
    def flat_score(self) -> int:
        """What never melding costs in place of the rack, if anything."""
        return self.rules.never_opened_penalty

    @property
    def doubles_flat_score(self) -> bool:
        """For a player who could have melded."""
        return bool(self.flat_score)

    @property
    def heeds_who_melded(self) -> bool:
        return bool(self.flat_score)

    @property
    def rewards_going_out(self) -> bool:
        """Whether it scores more than a rack worth nothing would in a blocked round."""
        return bool(self.rules.going_out_bonus)

    @property
    def has_partners(self) -> bool:
        return self.rules.partners and "partners" in self.fields

    def pays_double(self, rack: Row) -> bool:
        """Whether it does for a player who never melded, and was left with this."""
        return self.doubles_flat_score and can_open(rack, self.rules)

    def check_players(self, count: int) -> None:
        self.rules.check_player_count(count)
        if self.has_partners and (count % 2 or count < 4):
            raise BadInput(
                Message(
                    "partners-count",
                    "Playing as partners takes four or six players, not {given}.",
                    given=count,
                )
            )

    def sides(self, players: Iterable[str]) -> tuple[Side, ...]:
        """Those who win and lose together. Partners sit opposite each other."""
        seats = tuple(players)
        count = len(seats) // 2 if self.has_partners else len(seats)
        return tuple(seats[first::count] for first in range(count))

    def score(self, ending: Ending) -> RoundScore:
        rules, out = self.rules, ending.gone_out
        left = {side: self._left_to(side, ending) for side in self.sides(ending.left)}
        winners = [side for side in left if out in side] or _lowest(left)
        losers = {side: each for side, each in left.items() if side not in winners}
        points = self._points({side: each.cost for side, each in left.items()}, winners)
        gain = -1 if self.low_wins else 1
        if out is not None:
            points[winners[0]] += gain * rules.going_out_bonus
        # By their points alone: a typed total doesn't say how many tiles it is.
        for side in _lowest({side: Left(each.cost, 0) for side, each in losers.items()}):
            points[side] += gain * rules.second_place_bonus
        names = sorted((name for side in winners for name in side), key=lambda name: name != out)
        by_name = {name: points[side] for side in left for name in side}
        return RoundScore(tuple(names), {name: by_name[name] for name in ending.left})

    def _left_to(self, side: Side, ending: Ending) -> Left:
        def cost(name: str) -> int:
            if self.flat_score and name in ending.never_opened and ending.left[name].tiles:
                return self.flat_score * (2 if name in ending.could_open else 1)
            return ending.left[name].cost

        tiles = 0 if self.has_partners else ending.left[side[0]].tiles  # partners' settle no tie
        return Left(sum(map(cost, side)), tiles)

    def _points(self, costs: dict[Side, int], winners: list[Side]) -> dict[Side, int]:
        """Before any bonus. A cap spares the losers, and takes nothing from the winners."""

        def capped(loss: int) -> int:
            return min(loss, self.rules.loss_cap or loss)

        if self.low_wins:
            return {side: capped(cost) for side, cost in costs.items()}
        own, losers = costs[winners[0]], [side for side in costs if side not in winners]
        if self.has_partners:
            won = max(sum(costs[side] for side in losers) - own, 0)
            return dict.fromkeys(losers, 0) | dict.fromkeys(winners, won)
        let_off = 0 if self.rules.whole_racks_when_blocked else own
        losses = {side: costs[side] - let_off for side in losers}
        share, odd_points = divmod(sum(losses.values()), len(winners))
        shares = {side: share + (seat < odd_points) for seat, side in enumerate(winners)}
        return shares | {side: -capped(loss) for side, loss in losses.items()}


class AmericanScoring(Scoring):
    wins = (Win.OPEN,)
    usual_flat_score = 0


class InternationalScoring(Scoring):
    """Each adds their own rack, and the winner scores below zero by the kind of win."""

    wins = tuple(Win)
    fields = ("never_melded_score", "blocked_bonus", "round_up_racks")
    usual_flat_score = 0
    doubles_flat_score = False
    heeds_who_melded = rewards_going_out = True

    @property
    def low_wins(self) -> bool:
        return True

    def tile_value(self, tile: Tile) -> int:
        return COURT_VALUE if tile.number in COURT_NUMBERS else super().tile_value(tile)

    @property
    def flat_score(self) -> int:
        return self.rules.never_melded_score

    def score(self, ending: Ending) -> RoundScore:
        rules, left, never_opened = self.rules, ending.left, ending.never_opened
        scores = {name: each.cost for name, each in left.items()}
        if rules.round_up_racks:
            scores = {name: score + -score % ROUNDED_TO for name, score in scores.items()}
        if self.flat_score:
            scores |= {name: self.flat_score for name in never_opened if left[name].tiles}
        if (out := ending.gone_out) is None:
            if ending.finish:
                raise BadInput(
                    Message(
                        "win-when-blocked",
                        "Nobody went out, so there is no win to score: no rack is empty.",
                    )
                )
            if rules.blocked_bonus:
                scores.update(dict.fromkeys(never_opened, -rules.blocked_bonus))
            ranks = {name: Left(score, left[name].tiles) for name, score in scores.items()}
            return RoundScore(tuple(_lowest(ranks)), scores)
        finish = ending.finish or Finish()
        nobody_melded = all(name in never_opened for name in left if name != out)
        scores[out] = -finish.bonus(nobody_melded=nobody_melded)
        factor = 2 if finish.joker_discard else 1
        return RoundScore((out,), {name: factor * score for name, score in scores.items()})


def _lowest(left: Mapping[Who, Left]) -> list[Who]:
    return [who for who, each in left.items() if each == min(left.values())]
