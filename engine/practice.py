"""A practice round: one person against the computer, with no real tiles."""

from dataclasses import replace
from enum import StrEnum

from engine.errors import BadInput
from engine.hints import Hint, Position, hint
from engine.messages import Message
from engine.puzzles import tile_game, verdict_on
from engine.referee import Verdict
from engine.rules import Rules
from engine.selfplay import strategies
from engine.selfplay.rounds import DealtRound, SelfPlayedTurn, Strategy
from engine.tiles import Table

PLAYER, COMPUTER = "player", "computer"


class Strength(StrEnum):
    GENTLE = "gentle"
    STEADY = "steady"
    STRONG = "strong"


def _steady(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    """The most tiles, in steps few enough to watch."""
    return hint(position)


OPPONENTS: dict[Strength, Strategy] = {
    Strength.GENTLE: strategies.beginner,
    Strength.STEADY: _steady,
    Strength.STRONG: strategies.coach,
}


class PracticeRound(DealtRound):
    """The person starts. Each of their turns is refused unless it is theirs and legal."""

    def __init__(self, rules: Rules, strength: Strength, seed: int) -> None:
        untimed = replace(tile_game(rules), turn_seconds=0, trusted=True)
        super().__init__(untimed, (PLAYER, COMPUTER), seed)
        self.strength = strength

    def play(self, table: Table) -> Verdict:
        """The turn is recorded only if the verdict is that it is legal."""
        position = self._players_position()
        verdict = verdict_on(position, table)
        if verdict.legal:
            self.record(position, Hint(verdict.played, table))
        return verdict

    def draw(self) -> None:
        """Or pass, once the pool is empty."""
        position = self._players_position()
        self.record(position, Hint((), position.table))

    def computers_turn(self) -> SelfPlayedTurn | None:
        """None if it is not the computer's turn."""
        if self.state.is_over or self.state.to_play != COMPUTER:
            return None
        self.play_turn(OPPONENTS[self.strength])
        return self.turns[-1]

    def _players_position(self) -> Position:
        if self.state.is_over or self.state.to_play != PLAYER:
            raise BadInput(Message("not-your-turn", "It is not your turn."))
        return self.position(PLAYER)
