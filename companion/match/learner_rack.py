"""A learner's rack. It is kept in memory only, and follows their recorded turns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.layout import Layout
from companion.snapshot import Snapshot
from engine.coach import Situation
from engine.errors import BadInput
from engine.game import Round, events
from engine.hints import Position
from engine.messages import Message
from engine.tiles import Row, without


class _Shown(NamedTuple):
    deal: events.RoundStarted
    turns: int  # that the player had taken; unlike the others' moves, these are seldom amended
    rack: Snapshot


@dataclass(frozen=True, slots=True)
class KnownRack:
    """What is known of a rack, beside how many tiles the record says that it holds."""

    snapshot: Snapshot
    held: int
    may_have_drawn: int = 0  # tiles, in a turn that is not yet recorded
    gone: int = 0  # tiles that are still shown, and were played unnamed

    @property
    def tiles(self) -> Row:
        return self.snapshot.layout.tiles

    @property
    def missing(self) -> int:
        return max(self.held - len(self.tiles), 0)

    @property
    def problem(self) -> str:
        """Why no hint about it could be trusted, if so."""
        if not self.tiles:
            return Message("no-rack", "Photograph your rack or tap it in first.")
        if self.gone:
            return Message.plural(
                "rack-out-of-date",
                "You have played {count} of these tiles. Remove it, or take a new photo.",
                "You have played {count} of these tiles. Remove them, or take a new photo.",
                self.gone,
            )
        return ""

    @property
    def is_wanting(self) -> bool:
        return bool(self.problem or self.missing)

    def fits(self, seen: Snapshot) -> bool:
        """Whether these are as many tiles as the whole rack, or can only be those that it lacks."""
        tiles = seen.layout.tiles
        is_rest = len(tiles) == self.missing and set(tiles).isdisjoint(self.tiles)
        return 0 <= len(tiles) - self.held <= self.may_have_drawn or (is_rest and not self.problem)

    def with_drawn(self, drawn: Snapshot) -> Snapshot:
        """A photo of just the new tiles is added. One of more is the whole rack again."""
        if self.problem or len(drawn.layout.tiles) > max(self.missing, self.may_have_drawn):
            return drawn
        *rows, last = self.snapshot.layout.rows or ((),)
        return Snapshot(Layout((*rows, last + tuple(laid for _, laid in drawn.layout))))


@dataclass
class LearnerRack:
    player: str
    _shown: list[_Shown] = field(default_factory=list, repr=False)

    def show(self, state: Round, rack: Snapshot) -> None:
        """The rack as it is at this point of the round. Only the round before is remembered."""
        turns = len(self.turns(state))
        other = [shown.deal for shown in self._shown if shown.deal is not state.deal][-1:]

        def still_counts(shown: _Shown) -> bool:
            if shown.deal is not state.deal:
                return shown.deal is other[0]
            # The rack as the turn began is kept beside the one with the drawn tile.
            is_other_size = len(shown.rack.layout.tiles) != len(rack.layout.tiles)
            return shown.turns < turns or (shown.turns == turns and is_other_size)

        earlier = filter(still_counts, self._shown)
        self._shown = [
            *(shown._replace(rack=shown.rack.without_picture()) for shown in earlier),
            _Shown(state.deal, turns, rack),
        ]

    def rack(self, state: Round) -> Snapshot:
        """The rack last shown, less what the player has played since."""
        return self.known(state).snapshot

    def known(self, state: Round) -> KnownRack:
        return next(self._versions(state), KnownRack(Snapshot(), state.racks[self.player]))

    def situation(self, state: Round) -> Situation:
        position = self._position(state, self.known(state))
        return Situation(position, state.other_racks(self.player), state.discards, state.trump)

    def whole_racks(self, state: Round) -> dict[int, Row]:
        """As the player's turns began, where that is known, by the number of moves before each."""
        racks = {}
        for before in filter(None, (turn.previous for turn in self.turns(state))):
            size = before.racks[self.player] + state.rules.turn.drawn_first
            whole = (r.tiles for r in self._versions(before) if len(r.tiles) == size and not r.gone)
            if rack := next(whole, None):
                racks[before.length] = rack
        return racks

    def has_drawn_since_shown(self, state: Round) -> bool:
        shown = [each.turns for each in self._shown if each.deal is state.deal]
        since = self.turns(state)[shown[-1] :] if shown else []
        return any(not isinstance(turn.move, events.Played | events.Passed) for turn in since)

    def turns(self, state: Round) -> list[Round]:
        """The round just after each of the player's turns, the earliest first."""
        return [each for each in state.back() if self._is_mine(each)][::-1]

    def _is_mine(self, state: Round) -> bool:
        return isinstance(state.move, events.Turn) and state.move.player == self.player

    def _position(self, state: Round, rack: KnownRack) -> Position:
        if rack.problem:
            raise BadInput(rack.problem)
        if state.unseen:
            text = Message(
                "table-unseen", "Hints need the whole table. Give the main screen a photo of it."
            )
            raise BadInput(text)
        return Position(
            state.table,
            rack.tiles,
            state.rules_for(self.player),
            opening=self.player not in state.opened,
            accepted=state.accepted,
            unshown=max(rack.held + state.rules.turn.drawn_first - len(rack.tiles), 0),
            pool=state.pool,
        )

    def _versions(self, state: Round) -> Iterator[KnownRack]:
        """The rack now, as it follows from each time that it was shown, the latest first."""
        turns, history = self.turns(state), list(state.back())[::-1]
        is_my_turn = state.to_play == self.player and not state.is_over
        for shown in reversed(self._shown):
            if shown.deal is state.deal and shown.turns <= len(turns):
                layout, gone = shown.rack.layout, 0
                since = history.index(turns[shown.turns]) if turns[shown.turns :] else len(history)
                for later in history[since:]:
                    layout, gone = self._followed(layout, gone, later)
                snapshot = shown.rack if layout is shown.rack.layout else Snapshot(layout)
                yield KnownRack(snapshot, state.racks[self.player], int(is_my_turn), gone)

    def _followed(self, rack: Layout, gone: int, state: Round) -> tuple[Layout, int]:
        """The rack after a move, and how many of its tiles have left it unnamed."""
        move, before = state.move, state.previous
        if isinstance(move, events.TableCorrected):
            mine = without(state.played, without(state.played, rack.tiles))
            return (_less(rack, mine), 0) if len(mine) == gone else (rack, gone)
        if not (before and self._is_mine(state)):
            return rack, gone
        if not isinstance(move, events.Played | events.Discarded):
            return rack, gone
        leaving = state.played
        if isinstance(move, events.Discarded):
            leaving += (move.discard,) if move.discard else ()
            if (
                move.source is events.Source.DISCARD
                and len(rack.tiles) == before.racks[self.player]
            ):
                rack = Layout((*rack.rows, *Layout.of([before.discards[-1:]]).rows))
        elif len(rack.tiles) == state.racks[self.player] and without(leaving, rack.tiles):
            return rack, gone  # it was shown with the tiles already down
        not_shown, rack = len(without(leaving, rack.tiles)), _less(rack, leaving)
        # A played tile that a whole rack lacked was misread, on the table or on the rack.
        misread = min(not_shown, max(len(rack.tiles) - gone - state.racks[self.player], 0))
        return rack, min(gone + move.unseen + misread, len(rack.tiles))


def _less(rack: Layout, tiles: Row) -> Layout:
    for tile in tiles:
        if place := next((place for place, each in rack if each.tile == tile), None):
            rack = rack.without(place)
    return rack
