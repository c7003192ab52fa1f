"""One way in which the round may have gone."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from companion.following.guessed_turn import Turn
from companion.following.outcomes import Result, State
from companion.following.probabilities import Choice
from companion.following.seats import Naming
from engine.game import Round
from engine.tiles import Row, Table


@dataclass(frozen=True, eq=False)
class Hypothesis:
    start: Round  # as the last press left it
    naming: Naming
    has_bag: bool  # or a pool that is out of sight
    table: Table  # as it lies
    discards: Row
    time: float  # of the last act that was part of a turn
    log_probability: float = 0.0
    turns: tuple[Turn, ...] = ()  # the last may yet go on
    is_dealing: bool = False
    dealer: str | None = None  # who last took tiles in the deal
    shown_from: float | None = None  # when the first rack was laid down
    was_away: bool = False  # the camera, since that act
    helpers: frozenset[tuple[str, str]] = frozenset()  # a player, and who draws for them
    choices: tuple[Choice, ...] = ()  # by which it explains the latest act
    parent: "Hypothesis | None" = field(default=None, repr=False)

    @cached_property
    def racks(self) -> dict[str, int]:
        """By the turns alone, so that after unseen laps of draws they may be below nothing."""
        racks = dict(self.start.racks)
        for turn in self.turns:
            if turn.player:
                racks[turn.player] += turn.gain
        return racks

    @cached_property
    def pool(self) -> int:
        return self.start.pool - sum(turn.draws for turn in self.turns if not turn.is_recorded)

    @property
    def is_unbegun(self) -> bool:
        return not (self.turns or self.start.table or self.start.last_turn)

    @cached_property
    def state(self) -> State:
        if self.shown_from is not None:
            return State.SHOWING
        if not self.turns:
            is_over = self.start.is_over
            return State.DEALING if self.is_dealing else State.OUT if is_over else State.DRAWN
        turn = self.turns[-1]
        if turn.draws or turn.player is None:
            return State.PENALTY if turn.is_tried and not turn.is_play else State.DRAWN
        if turn.result is not Result.LEGAL:
            return State.PUT_BACK if turn.is_sound else State.UNFINISHED
        return State.OUT if self.racks[turn.player] == 0 and not self.has_bag else State.LEGAL

    @cached_property
    def plays(self) -> list[int]:
        """The indices of the latest two among the turns."""
        first = max(len(self.turns) - 2 * len(self.start.racks), 0)
        return [at for at, turn in enumerate(self.turns[first:], first) if turn.is_play][-2:]

    @cached_property
    def fault(self) -> int | None:
        """The index of a turn that was ended illegally, until it is mended or has been built on."""
        last = len(self.turns) - 1
        for at in self.plays[-2 if self.plays[-1:] == [last] else -1 :]:
            turn = self.turns[at]
            stands = at == self.plays[-1] or any(row in self.table for row in turn.faulty_rows)
            if turn.player and not turn.is_sound and (at < last or turn.draws) and stands:
                return at
        return None

    @cached_property
    def due(self) -> str:
        """Whose turn is next. One who was passed over comes first."""
        turns = (turn for turn in reversed(self.turns) if not turn.is_out_of_turn)
        last = next((turn.player for turn in turns if turn.player), None)
        return self.start.after_player(last) if last else self.start.to_play

    @cached_property
    def winner(self) -> str | None:
        if self.state not in (State.OUT, State.SHOWING) or not self.turns:
            return self.start.gone_out
        turn = self.turns[-1]
        is_out = turn.player and turn.played and (self.pool > 0 or self.racks[turn.player] <= 0)
        return turn.player if is_out else None

    @cached_property
    def record(self) -> tuple[Turn, ...]:
        """The turns as they would be recorded. In a blocked round, everyone has passed."""
        turns = tuple(turn for turn in self.turns if not turn.is_recorded)
        if self.winner and turns:
            return *turns[:-1], replace(turns[-1], goes_out=True)
        if self.state is State.SHOWING and not self.start.is_over:
            player = self.due
            for _ in self.start.players if self.start.rules.turn.idle(player, 0) else ():
                turns = *turns, self.begun(player, turns, self.time)
                player = self.start.after_player(player)
        return turns

    @cached_property
    def deeds(self) -> tuple[object, ...]:
        return tuple(turn.deed for turn in self.record)

    @property
    def merge_key(self) -> Hashable:
        """Hypotheses that agree in this will fare alike, so only the likeliest is kept."""
        latest = [(turn.deed, turn.is_tried, turn.is_sound) for turn in self.turns[-1:]]
        plays, counts = [self.turns[at].deed for at in self.plays], self.racks.values()
        return self.naming, self.has_bag, self.shown_from, self.is_dealing, *counts, *plays, *latest

    def all_choices(self) -> Iterator[Choice]:
        hypothesis: Hypothesis | None = self
        while hypothesis:
            yield from hypothesis.choices
            hypothesis = hypothesis.parent

    def begun(self, player: str | None, turns: tuple[Turn, ...], time: float) -> Turn:
        """The turn that follows these, before anything is done in it."""
        table = turns[-1].table if turns else self.start.table
        discards = turns[-1].discards if turns else self.discards
        melded = (turn.player in (player, None) and turn.played for turn in turns)
        opening = player is not None and player not in self.start.opened and not any(melded)
        rules = self.start.rules_for(player) if player else self.start.rules
        return Turn(player, rules, opening, table, table, discards, discards, time)
