"""The racks at the end of a round, as they are being entered and checked."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from companion.layout import Layout
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Game, Round, apply, events
from engine.referee import Win
from engine.rules import Variant
from engine.scores import RoundScore
from engine.tiles import JOKER, Row, tiles_of
from engine.words import counted, listed


@dataclass(frozen=True)
class ScoreSheet:
    number: int
    round: Round
    gone_out: str | None
    never_opened: frozenset[str]
    racks: Mapping[str, Snapshot] = field(default_factory=dict)
    win: Win = Win.OPEN
    hand_value: int | None = None
    joker_discard: bool = False
    ending_is_known: bool = True  # if so, and nobody went out, the round was blocked

    @classmethod
    def of(cls, game: Game, number: int, earlier: Self | None = None) -> Self:
        """For the round in play, or filled in as a past round was scored.

        An earlier sheet of the same round keeps its racks, and all else unless play has gone on.
        """
        state = game.round_numbered(number)
        if earlier and earlier.round.deal is state.deal:
            is_current = earlier.round is state
            return earlier if is_current else replace(cls.of(game, number), racks=earlier.racks)
        if number < game.round_number and (past := game.results[number - 1].racks):
            racks = {name: Snapshot(Layout.of([rack])) for name, rack in past.racks.items()}
            out = next((name for name, rack in past.racks.items() if not rack), None)
            finish = past.win or Win.OPEN, past.hand_value, past.joker_discard
            return cls(number, state, out, frozenset(past.never_opened), racks, *finish)
        last = state.last_turn.move if state.last_turn else None
        # Where no turn was recorded, nothing is known against anyone.
        unopened = frozenset(state.players if last else ()) - state.opened
        sheet = cls(number, state, state.gone_out, unopened, ending_is_known=state.is_over)
        if isinstance(last, events.Discarded):
            return replace(sheet, win=last.win or Win.OPEN, joker_discard=last.discard == JOKER)
        return sheet

    @property
    def holders(self) -> tuple[str, ...]:
        return tuple(name for name in self.round.players if name != self.gone_out)

    @property
    def asks_how_it_was_won(self) -> bool:
        return self.round.rules.variant is Variant.INTERNATIONAL and self.gone_out is not None

    @property
    def asks_who_opened(self) -> bool:
        rules = self.round.rules
        return bool(rules.never_opened_penalty or rules.blocked_bonus) or self.asks_how_it_was_won

    @property
    def is_doubtful(self) -> bool:
        unsure = (self.racks[name].layout.unsure for name in self.holders if name in self.racks)
        return any(unsure) or any(map(self.doubts, self.holders))

    def went_out(self, player: str | None) -> Self:
        return replace(self, gone_out=player, ending_is_known=True)

    def with_rack(self, player: str, rack: Snapshot) -> Self:
        return replace(self, racks={**self.racks, player: rack})

    def rack(self, player: str) -> Row:
        return self.racks.get(player, Snapshot()).layout.tiles if player in self.holders else ()

    def expected(self, player: str) -> int | None:
        """The rack's size by the record, if the record follows the round to its end."""
        return self.round.racks[player] if self.round.is_over else None

    def doubts(self, player: str) -> list[str]:
        """What speaks against a rack. The players may score it all the same."""
        rack, rules, doubts = self.rack(player), self.round.rules, []
        if rack and (expected := self.expected(player)) not in (None, len(rack)):
            doubts.append(
                f"That is {counted(len(rack), 'tile')}, but {player} should have {expected}."
            )
        racks = (self.rack(name) for name in self.holders)
        in_view = Counter(tiles_of((*self.round.table, self.round.discards, *racks)))
        doubts += [
            f"With the table and the other racks, that makes {counted(in_view[tile], tile.words)}. "
            f"The set has {rules.copies_of(tile)}."
            for tile in dict.fromkeys(rack)
            if in_view[tile] > rules.copies_of(tile)
        ]
        return doubts

    def event(self) -> events.RoundScored:
        if not self.ending_is_known:
            raise BadInput("Say who went out, or that nobody did.")
        if waiting := [name for name in self.holders if not self.rack(name)]:
            raise BadInput(f"Still to come: the tiles of {listed(waiting)}.")
        racks = {name: self.rack(name) for name in self.round.players}
        unopened = tuple(name for name in self.holders if name in self.never_opened)
        if not self.asks_how_it_was_won:
            return events.RoundScored(self.number, racks, unopened)
        value = self.hand_value if self.win is Win.HAND else None
        return events.RoundScored(self.number, racks, unopened, self.win, value, self.joker_discard)

    def score(self, game: Game) -> RoundScore:
        return apply(game, self.event()).results[self.number - 1].score


def typed_points(game: Game, number: int, typed: dict[str, str]) -> events.PointsEntered:
    """Scores as people write them. One left blank balances the rest, where scores sum to zero."""
    points = {}
    for name, text in typed.items():
        if written := "".join(text.split()).replace("\u2212", "-").replace("\u2013", "-"):
            try:
                points[name] = int(written[:20])
            except ValueError:
                raise BadInput(f"{name}'s score must be a whole number, such as -12.") from None
    blank = [name for name in game.round_numbered(number).players if name not in points]
    if len(blank) == 1 and not game.rules.low_score_wins:
        points = {name: -abs(lost) for name, lost in points.items()}
        points[blank[0]] = -sum(points.values())
    elif blank:
        raise BadInput(f"Still to come: the score of {listed(blank)}.")
    return events.PointsEntered(number, points)
