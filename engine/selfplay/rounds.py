"""One seeded round between strategies, with the tiles that a real game keeps hidden."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from engine.game import Round, events
from engine.hints import Hint, Position, advise_draw
from engine.referee import Win
from engine.rules import Rules, Variant
from engine.scores import FOOT_BONUS, Finish, RoundScore, score_round
from engine.tiles import JOKER, Row, Tile, without

# A strategy is told what a player can know: their position, the others' rack sizes in turn order,
# and the pool's count. A hint that plays nothing means a draw.
Strategy = Callable[[Position, tuple[int, ...], int], Hint]


@dataclass(frozen=True, slots=True)
class SelfPlayedTurn:
    position: Position  # in a discard game, after the draw
    move: Hint
    event: events.Turn


class SelfPlayedRound:
    """The deal depends on the seed alone, so strategies can swap seats and meet the same tiles."""

    def __init__(self, rules: Rules, strategies: Sequence[Strategy], seed: int) -> None:
        self.rules = rules
        self.pool = list(rules.tiles)
        Random(seed).shuffle(self.pool)
        self._strategies = {f"Seat {seat}": play for seat, play in enumerate(strategies, 1)}
        self.racks: dict[str, Row] = {
            name: tuple(self.pool.pop() for _ in range(rules.rack_size))
            for name in self._strategies
        }
        players = tuple(self.racks)
        deal = events.RoundStarted(players[0], trump=self.pool[0] if rules.has_discards else None)
        self.state = Round.dealt(deal, players, rules, ())
        self.turns: list[SelfPlayedTurn] = []
        while not self.state.is_over:
            self._play_turn(self.state.to_play)

    @property
    def score(self) -> RoundScore:
        last, finish = self.turns[-1].move, None
        if last.win and self.rules.variant is Variant.INTERNATIONAL:
            # No table of Hand patterns is known, so one counts as a Foot here.
            finish = Finish(
                last.win, FOOT_BONUS if last.win is Win.HAND else None, last.discard is JOKER
            )
        never_opened = [name for name in self.racks if name not in self.state.opened]
        return score_round(self.racks, self.rules, never_opened=never_opened, finish=finish)

    def _play_turn(self, name: str) -> None:
        state = self.state
        position = Position(state.table, self.racks[name], self.rules, name not in state.opened)
        if self.rules.has_discards:
            source, tile = self._draw_to_discard(position)
            position = position.holding((*position.rack, tile))
        move = self._strategies[name](position, state.other_racks(name), state.pool)
        rack = without(position.rack, move.played)
        event: events.Turn
        if move.discard:
            rack = without(rack, [move.discard])
            event = events.Discarded(name, move.table, move.discard, source, win=move.win)
        elif move.played:
            event = events.Played(name, move.table)
        elif self.pool:
            rack, event = (*rack, self.pool.pop()), events.Drew(name)
        else:
            event = events.Passed(name)
        self.racks[name], self.state = rack, state.after(event)
        self.turns.append(SelfPlayedTurn(position, move, event))

    def _draw_to_discard(self, position: Position) -> tuple[events.Source, Tile]:
        discard = self.state.discards[-1] if self.state.discards else None
        advised = advise_draw(position, discard, self.state.trump).tiles
        if not advised:
            return events.Source.POOL, self.pool.pop()
        if advised[0] is discard:
            return events.Source.DISCARD, discard
        return events.Source.TRUMP, self.pool.pop(0)
