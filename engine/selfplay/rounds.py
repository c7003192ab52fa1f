"""One seeded round, with the tiles that a real game keeps hidden."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from engine.game import Round, events
from engine.hints import Hint, Position, advise_draw
from engine.referee import Win
from engine.rules import Rules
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
    rack_sizes: tuple[int, ...]  # the others', before it


class DealtRound:
    """The deal depends on the seed alone, so players can swap seats and meet the same tiles."""

    def __init__(self, rules: Rules, players: tuple[str, ...], seed: int) -> None:
        self.rules = rules
        self.pool = list(rules.tiles)
        Random(seed).shuffle(self.pool)
        self.racks: dict[str, Row] = {
            name: tuple(self.pool.pop() for _ in range(rules.rack_size)) for name in players
        }
        trump = self.pool[0] if events.Source.TRUMP in rules.turn.sources else None
        deal = events.RoundStarted(players[0], trump=trump)
        self.state = Round.dealt(deal, players, rules, ())
        self.turns: list[SelfPlayedTurn] = []

    @property
    def score(self) -> RoundScore:
        last, finish = self.turns[-1].move, None
        if last.win and Win.FOOT in self.rules.scoring.wins:
            # No table of Hand patterns is known, so one counts as a Foot here.
            finish = Finish(
                last.win, FOOT_BONUS if last.win is Win.HAND else None, last.discard is JOKER
            )
        never_opened = [name for name in self.racks if name not in self.state.opened]
        return score_round(self.racks, self.rules, never_opened=never_opened, finish=finish)

    def position(self, name: str) -> Position:
        state = self.state
        opening = name not in state.opened
        return Position(state.table, self.racks[name], self.rules, opening, pool=state.pool)

    def play_turn(self, strategy: Strategy) -> None:
        state, source = self.state, events.Source.POOL
        position = self.position(state.to_play)
        for _ in range(self.rules.turn.drawn_first):
            source, tile = self._draw_to_discard(position)
            position = position.holding((*position.rack, tile))
        move = strategy(position, state.other_racks(state.to_play), state.pool)
        self.record(position, move, source)

    def record(
        self, position: Position, move: Hint, source: events.Source = events.Source.POOL
    ) -> None:
        """The move of the player whose turn it is. One that plays nothing draws, or passes."""
        state, name = self.state, self.state.to_play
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
        self.turns.append(SelfPlayedTurn(position, move, event, state.other_racks(name)))

    def _draw_to_discard(self, position: Position) -> tuple[events.Source, Tile]:
        discard = self.state.discards[-1] if self.state.discards else None
        advised = advise_draw(position, discard, self.state.trump).tiles
        if not advised:
            return events.Source.POOL, self.pool.pop()
        if advised[0] is discard:
            return events.Source.DISCARD, discard
        return events.Source.TRUMP, self.pool.pop(0)


class SelfPlayedRound(DealtRound):
    """Played to its end, with a strategy in each seat."""

    def __init__(self, rules: Rules, strategies: Sequence[Strategy], seed: int) -> None:
        seats = {f"Seat {seat}": strategy for seat, strategy in enumerate(strategies, 1)}
        super().__init__(rules, tuple(seats), seed)
        while not self.state.is_over:
            self.play_turn(seats[self.state.to_play])
