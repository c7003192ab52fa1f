"""What a turn is in each game: how it is judged, recorded and asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from engine.errors import BadInput
from engine.game import events
from engine.game.events import Source
from engine.jokers import Duty
from engine.messages import Message, phrase
from engine.referee import Verdict, check_played, judge, judge_discard_turn
from engine.rules import Rules
from engine.tiles import Row, Table, Tile


@dataclass(frozen=True, eq=False)
class Turn(ABC):
    rules: Rules

    moves: ClassVar[tuple[type[events.Turn], ...]]  # the events that can record one
    sources: ClassVar[tuple[Source, ...]]  # where a tile may be drawn from
    drawn_first: ClassVar[int]  # tiles that join the rack before anything is melded
    kept_back: ClassVar[int]  # tiles that a player who goes out does not meld
    joker_duties: ClassVar[Duty]  # those that a rule set can lay on a table joker
    fields: ClassVar[tuple[str, ...]]  # those of a rule set that only some turns heed
    dealing: ClassVar[str] = ""  # what to do with the tiles that are left after the deal

    @abstractmethod
    def judge(
        self,
        before: Table,
        after: Table,
        *,
        opening: bool,
        accepted: Iterable[Row] = (),
        rack: Row | int | None = None,
        discard: Tile | None = None,
        source: Source = Source.POOL,
    ) -> Verdict:
        """What was played, and every fault.

        `opening`: the player had not made the initial meld. `rack` is the rack with the tiles
        that are `drawn_first`, or only its size.
        """

    @abstractmethod
    def recorded(
        self,
        player: str,
        table: Table,
        verdict: Verdict,
        *,
        unseen: int = 0,
        discard: Tile | None = None,
        source: Source = Source.POOL,
    ) -> events.Played | events.Discarded:
        """The event of a turn that left the table so. One with faults stands as overruled."""

    @abstractmethod
    def idle(self, player: str, pool: int) -> events.Drew | events.Passed | None:
        """The turn of a player who puts no tile down, if that is a whole turn."""

    @abstractmethod
    def is_blocked(self, pool: int, passes: int, players: int) -> bool:
        """Whether the round ends though nobody is out, after so many passes in a row."""

    @abstractmethod
    def task(self, *, opening: bool) -> str:
        """What the player whose turn it is should know, if anything."""


class TileTurn(Turn):
    """Play from the rack and rearrange the table, or else draw."""

    moves = events.Played, events.Drew, events.Passed, events.Penalised
    sources = (Source.POOL,)
    drawn_first = kept_back = 0
    joker_duties = ~Duty(0)
    fields: ClassVar[tuple[str, ...]] = (
        "joker_release",
        "joker_reuse",
        "locked_joker_melds",
        "penalty_tiles",
    )

    def judge(
        self,
        before: Table,
        after: Table,
        *,
        opening: bool,
        accepted: Iterable[Row] = (),
        rack: Row | int | None = None,
        discard: Tile | None = None,
        source: Source = Source.POOL,
    ) -> Verdict:
        if discard or source not in self.sources:
            raise BadInput(
                Message(
                    "needs-discard-game",
                    "--discard and --trump need --rules american or --rules international.",
                )
            )
        verdict = judge(before, after, self.rules, opening=opening, accepted=accepted)
        if isinstance(rack, tuple):
            check_played(verdict.played, rack)
        return verdict

    def recorded(
        self,
        player: str,
        table: Table,
        verdict: Verdict,
        *,
        unseen: int = 0,
        discard: Tile | None = None,
        source: Source = Source.POOL,
    ) -> events.Played:
        return events.Played(player, table, unseen, not verdict.legal)

    def idle(self, player: str, pool: int) -> events.Drew | events.Passed:
        return events.Drew(player) if pool else events.Passed(player)

    def is_blocked(self, pool: int, passes: int, players: int) -> bool:
        return not pool and passes >= players

    def task(self, *, opening: bool) -> str:
        if opening and self.rules.initial_meld:
            return phrase("Needs {points} for the initial meld.", points=self.rules.initial_meld)
        return ""


class TwistTurn(TileTurn):
    """Any rearrangement frees a joker: some stand for no tile that could replace them."""

    joker_duties = Duty.IN_NEW_MELD | Duty.WITH_RACK_TILES
    fields = "joker_reuse", "penalty_tiles"


class DiscardTurn(Turn):
    """Draw, meld if you wish, and discard. Melds are added to, and never rearranged."""

    moves = (events.Discarded,)
    sources = tuple(Source)
    drawn_first = kept_back = 1
    joker_duties = Duty(0)
    fields = "joker_swap", "trump"
    dealing = phrase(
        "Stack the rest in sevens. The odd tile, face up on the last stack, is the trump."
    )

    def judge(
        self,
        before: Table,
        after: Table,
        *,
        opening: bool,
        accepted: Iterable[Row] = (),
        rack: Row | int | None = None,
        discard: Tile | None = None,
        source: Source = Source.POOL,
    ) -> Verdict:
        return judge_discard_turn(
            before,
            after,
            self.rules,
            opening=opening,
            discard=discard,
            rack=rack,
            drew_trump=source is Source.TRUMP,
            accepted=accepted,
        )

    def recorded(
        self,
        player: str,
        table: Table,
        verdict: Verdict,
        *,
        unseen: int = 0,
        discard: Tile | None = None,
        source: Source = Source.POOL,
    ) -> events.Discarded:
        overruled = not verdict.legal
        return events.Discarded(player, table, discard, source, unseen, verdict.win, overruled)

    def idle(self, player: str, pool: int) -> None:
        return None

    def is_blocked(self, pool: int, passes: int, players: int) -> bool:
        return not pool

    def task(self, *, opening: bool) -> str:
        return phrase("Draw, meld if you wish, and discard.")
