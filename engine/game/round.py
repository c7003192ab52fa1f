"""One round: whose turn it is, what lies on the table, and how many tiles are where."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Self, assert_never

from engine.errors import BadInput, quoted
from engine.game import events
from engine.game.events import Handicap, Move, RoundStarted, Source, Turn
from engine.messages import Message
from engine.rules import Rules
from engine.tiles import Row, Table, Tile, tiles_of, without

MOST_MOVES = 2000  # a round of the tile game can't reach 300 turns


@dataclass(frozen=True, slots=True, eq=False)
class Round:
    """The round after some moves. Each state knows the one before, so history costs nothing."""

    rules: Rules
    deal: RoundStarted
    racks: Mapping[str, int]  # each player's number of tiles, clockwise
    to_play: str
    tile_count: int  # in this set
    table: Table = ()
    opened: frozenset[str] = frozenset()  # who has made the initial meld
    unseen: int = 0  # tiles on the table that are not in `table`
    discards: Row = ()  # the latest last
    trump: Tile | None = None
    passes: int = 0  # in a row
    last_to_meld: str | None = None
    eased: Mapping[str, Rules] = field(default_factory=dict)  # for the players with a handicap
    length: int = 0  # in moves
    move: Move | None = None  # what led here
    previous: "Round | None" = field(default=None, repr=False)

    @classmethod
    def dealt(cls, deal: RoundStarted, players: tuple[str, ...], rules: Rules, lost: Row) -> Self:
        racks = {name: deal.racks.get(name, rules.rack_size) for name in players}
        start = cls(
            rules,
            deal,
            racks,
            deal.starter,
            rules.tile_count - len(lost),
            deal.table,
            frozenset(deal.opened),
            discards=deal.discards,
            trump=deal.trump,
        )
        for name in (deal.starter, *deal.racks, *deal.opened):
            start._check_player(name)
        return start._checked()

    def with_handicaps(self, handicaps: Mapping[str, Handicap]) -> "Round":
        eased = {name: handicap.easing(self.rules) for name, handicap in handicaps.items()}
        return replace(self, eased=eased)

    def rules_for(self, player: str) -> Rules:
        """Those by which this player's turns are judged and timed."""
        return self.eased.get(player, self.rules)

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.racks)

    @property
    def pool(self) -> int:
        """Whatever is nowhere else, so that no correction can create or lose a tile."""
        return self.tile_count - self.down - len(self.discards) - sum(self.racks.values())

    @property
    def down(self) -> int:
        """How many tiles are on the table, seen or only counted."""
        return sum(map(len, self.table)) + self.unseen

    @property
    def laid(self) -> int:
        """How many tiles the latest move added to the table."""
        return self.down - self.previous.down if self.previous else 0

    @property
    def accepted(self) -> Table:
        """The rows that are no melds, and stand because the players overruled the referee."""
        return tuple(row for row in self.table if not self.rules.melds.is_meld(row))

    @property
    def gone_out(self) -> str | None:
        return next((name for name, size in self.racks.items() if size == 0), None)

    @property
    def is_blocked(self) -> bool:
        is_stuck = self.rules.turn.is_blocked(self.pool, self.passes, len(self.racks))
        return is_stuck and self.gone_out is None

    @property
    def is_over(self) -> bool:
        return self.gone_out is not None or self.is_blocked

    @property
    def played(self) -> Row:
        """The tiles that the latest move added to the table."""
        return without(tiles_of(self.table), tiles_of(self.previous.table)) if self.previous else ()

    def back(self) -> Iterator["Round"]:
        """This state and each before it, back to the deal."""
        state: Round | None = self
        while state:
            yield state
            state = state.previous

    @property
    def history(self) -> tuple["Round", ...]:
        """The state at the deal and after each move, so that a state's `length` is its index."""
        return tuple(self.back())[::-1]

    @property
    def tables(self) -> list[Table]:
        return [state.table for state in self.history]

    @property
    def last_turn(self) -> "Round | None":
        """The state just after the latest turn, passing over corrections."""
        return next((state for state in self.back() if isinstance(state.move, Turn)), None)

    def after_player(self, name: str) -> str:
        return self.players[(self.players.index(name) + 1) % len(self.racks)]

    def other_racks(self, name: str) -> tuple[int, ...]:
        """The sizes of the others' racks, in the order in which they play after this player."""
        seat, sizes = self.players.index(name), tuple(self.racks.values())
        return sizes[seat + 1 :] + sizes[:seat]

    def after(self, move: Move) -> "Round":
        if isinstance(move, Turn) and move.player != self.to_play and not self.is_over:
            raise BadInput(
                Message(
                    "out-of-turn",
                    "It is {player}'s turn, not that of {other}.",
                    player=self.to_play,
                    other=quoted(move.player),
                )
            )
        return self._after(move)

    def amended(self, start: int, stop: int, moves: tuple[Move, ...]) -> "Round":
        """Replayed with other moves. The players know best, so they may be out of turn."""
        if not 0 <= start <= stop <= self.length:
            raise BadInput(
                Message.plural(
                    "no-such-turn",
                    "The round has {count} move: there is no such turn.",
                    "The round has {count} moves: there is no such turn.",
                    self.length,
                )
            )
        state, later = self, list[Move]()
        while state.length > start and state.previous and state.move:
            if state.length > stop:
                later.append(state.move)
            state = state.previous
        state = state.followed_by(*moves, *reversed(later))
        return state if state.eased is self.eased else replace(state, eased=self.eased)

    def followed_by(self, *moves: Move) -> "Round":
        """As `after`, for moves that may be out of turn."""
        state = self
        for move in moves:
            state = state._after(move)
        return state

    def _after(self, move: Move) -> "Round":
        if self.length >= MOST_MOVES:
            raise BadInput(
                Message(
                    "round-too-long",
                    "A round has {most:,} moves at most. Score this one.",
                    most=MOST_MOVES,
                )
            )
        if isinstance(move, Turn):
            self._check_player(move.player)
            if self.is_over:
                raise BadInput(Message("round-over", "The round is over, so no turn can follow."))
            state = replace(self._after_turn(move), to_play=self.after_player(move.player))
        else:
            state = self._after_correction(move)
        return replace(state, length=self.length + 1, move=move, previous=self)._checked()

    def _after_turn(self, turn: Turn) -> "Round":
        if type(turn) not in self.rules.turn.moves:
            raise BadInput(
                Message("wrong-game", "That is no turn of the {rules} game.", rules=self.rules.name)
            )
        match turn:
            case events.Played():
                return self._melding(turn)
            case events.Discarded():
                return self._discarding(turn)
            case events.Drew():
                if not self.pool:
                    raise BadInput(
                        Message("pool-empty", "The pool is empty, so there is nothing to draw.")
                    )
                return self._drawing(turn.player, 1)
            case events.Passed():
                if self.pool:
                    raise BadInput(
                        Message(
                            "must-draw", "A player who doesn't play draws, until the pool is empty."
                        )
                    )
                return self._drawing(turn.player, 0)
            case events.Penalised():
                return self._drawing(turn.player, min(self.rules.penalty_tiles, self.pool))
        assert_never(turn)

    def _drawing(self, player: str, count: int) -> "Round":
        passes = 0 if self.pool else self.passes + 1
        return replace(self, racks=self._racks_with(player, count), passes=passes)

    def _melding(self, turn: events.Played | events.Discarded) -> "Round":
        if turn.unseen < 0:
            raise BadInput(Message("negative-play", "A turn can't play fewer tiles than none."))
        count = self._growth(turn.table) + turn.unseen
        return replace(
            self,
            table=turn.table,
            racks=self._racks_with(turn.player, -count),
            unseen=self.unseen + turn.unseen,
            opened=self.opened | {turn.player} if count > 0 else self.opened,
            last_to_meld=turn.player if count > 0 else self.last_to_meld,
            passes=0,
        )

    def _discarding(self, turn: events.Discarded) -> "Round":
        discards, trump = self.discards, self.trump
        if turn.source is Source.DISCARD:
            if not discards:
                raise BadInput(Message("no-discard-to-take", "There is no discard to take."))
            discards = discards[:-1]
        elif turn.source is Source.TRUMP:
            trump = None
        thrown = (turn.discard,) if turn.discard else ()
        racks = self._racks_with(turn.player, 1 - len(thrown))
        return replace(self, racks=racks, discards=discards + thrown, trump=trump)._melding(turn)

    def _after_correction(
        self, move: events.TableCorrected | events.RackCounted | events.PoolCounted
    ) -> "Round":
        match move:
            case events.TableCorrected(table, whole, named):
                unseen = 0 if whole else self.unseen - min(max(named, 0), self.unseen)
                player, growth = self.last_to_meld, self._growth(table) + unseen - self.unseen
                racks = self._racks_with(player, -growth) if player else self.racks
                return replace(self, table=table, racks=racks, unseen=unseen)
            case events.RackCounted(player, size, opened):
                self._check_player(player)
                melded = self.opened | {player} if opened else self.opened - {player}
                return replace(self, racks={**self.racks, player: size}, opened=melded)
            case events.PoolCounted(size):
                if size > self.rules.tile_count:
                    raise BadInput(
                        Message(
                            "pool-too-large",
                            "The whole set has only {most} tiles.",
                            most=self.rules.tile_count,
                        )
                    )
                return replace(self, tile_count=self.tile_count + size - self.pool)
        assert_never(move)

    def _growth(self, table: Table) -> int:
        return sum(map(len, table)) - sum(map(len, self.table))

    def _racks_with(self, player: str, more: int) -> dict[str, int]:
        return {**self.racks, player: self.racks[player] + more}

    def _check_player(self, name: str) -> None:
        if name not in self.racks:
            raise BadInput(
                Message("not-playing", "{name} is not playing in this round.", name=quoted(name))
            )

    def _checked(self) -> Self:
        for name, size in self.racks.items():
            if size < 0:
                raise BadInput(
                    Message.plural(
                        "rack-too-small",
                        "That is {count} tile more than {player} had. "
                        "If a draw was not recorded, correct the number of tiles first.",
                        "That is {count} tiles more than {player} had. "
                        "If a draw was not recorded, correct the number of tiles first.",
                        -size,
                        player=name,
                    )
                )
        if self.pool < 0:
            raise BadInput(
                Message.plural(
                    "set-too-small",
                    "That takes {count} tile more than the set has.",
                    "That takes {count} tiles more than the set has.",
                    -self.pool,
                )
            )
        if sum(size == 0 for size in self.racks.values()) > 1:
            raise BadInput(Message("two-out", "Only one player can go out."))
        return self
