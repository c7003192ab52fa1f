"""Putting right the turn in hand: a misreading, a mismatch, whose play it is, undo and redo."""

from dataclasses import replace

from companion.layout import Layout
from companion.match.descriptions import last_event_in_words
from companion.match.keeper import TurnKeeper, who_did_what
from companion.match.play import Play
from companion.match.turn import Signal, Stage
from engine.errors import BadInput
from engine.game import amendments, events
from engine.game.provenance import as_shown, mended
from engine.messages import Message, phrase

_BY_HAND = phrase("the last change to the table")


class Corrections:
    def __init__(self, keeper: TurnKeeper) -> None:
        self._keeper = keeper
        self._left: list[Play] = []  # the move that was under way at each undo, the latest last

    def correct_reading(self, layout: Layout) -> None:
        """A recorded tile that is renamed or removed was misread when it was laid, too."""
        keeper, turn = self._keeper, self._keeper.current
        play, state = turn.play, turn.play.round
        tables, now = state.tables, state.length + 1
        *recorded, _ = mended([*tables, play.layout.table], now, layout.table, since=now)
        if recorded == tables:
            keeper.turn = turn.edited(play.pictured(layout))
        else:
            keeper.ledger.record(amendments.retabled(state, recorded))
            keeper.corrected.add(keeper.round)
            corrected = replace(play, round=keeper.round).pictured(layout)
            keeper.turn = replace(turn, undoable=(), redoable=()).showing(corrected)
        keeper.camera.correct(play.layout, layout)

    def fill_in_counted(self) -> None:
        """The one mismatch that needs no question."""
        keeper, turn = self._keeper, self._keeper.turn
        if turn and turn.stage is Stage.MISMATCH and turn.play.shows_counted_tiles:
            try:
                self.accept_table(as_play=False)
            except BadInput as refusal:
                keeper.turn = replace(turn, problem=refusal.message)

    def accept_table(self, *, as_play: bool) -> None:
        keeper, turn = self._keeper, self._keeper.current
        play = turn.play
        keeper.ledger.record(play.as_record(as_play=as_play))
        if len(who_did_what(keeper.round)) > len(who_did_what(play.round)):
            keeper.next_turn()
        else:
            rest = Play(keeper.round, play.layout, 0, play.source, play.discard)
            keeper.turn = turn.released(rest.pictured(play.layout)).after(Signal.HOLD)

    def trust_record(self) -> None:
        """The recorded tiles are there after all. Any others on the table are a move."""
        turn = self._keeper.current
        play, recorded = turn.play, turn.play.round.table
        *_, table = mended([as_shown(recorded, play.layout.table), play.layout.table], 0, recorded)
        layout = play.layout.retold(table)
        self._keeper.camera.correct(play.layout, layout)
        released = turn.released(play.pictured(layout)).after(Signal.HOLD)
        self._keeper.turn = replace(released, undoable=(play,))

    def give_play(self, player: str, *, onward: bool) -> None:
        """It is judged afresh. If it is not legal as theirs, it is their move that is under way."""
        keeper, turn = self._keeper, self._keeper.current
        play, state = turn.play, turn.play.round
        last = state.last_turn if play.only_tidied else None
        if play.only_tidied:
            if not (last and last.previous and isinstance(last.move, events.Played)):
                raise BadInput(Message("no-play", "There is no play to give to anyone."))
            play = Play(last.previous, Layout.of(last.table), last.move.unseen)
        start, moves = amendments.handed_to(play.round, player, onward=onward)
        carried = play.round.unseen - start.unseen
        theirs = Play(start.followed_by(*moves), play.layout, play.unseen + carried)
        if last and (theirs.verdict.legal or not play.verdict.legal):  # or was allowed anyway
            keeper.record(amendments.reassigned(state, last, player, onward=onward))
        elif theirs.verdict.legal:
            moves = (*moves, theirs.as_turn())
            keeper.ledger.record(events.MovesAmended(start.length, state.length, moves))
            keeper.next_turn()
        else:
            moves += amendments.counts_since(state, last, player) if last else ()
            keeper.ledger.record(events.MovesAmended(start.length, state.length, moves))
            keeper.take_up(replace(theirs, round=keeper.round, layout=turn.play.layout))
            if turn.stage is not Stage.REARRANGING:
                keeper.turn = keeper.current.after(Signal.CHALLENGE)

    def reopen(self) -> None:
        keeper, play = self._keeper, self._keeper.current.play
        state, last = play.round, play.round.last_turn
        if not (last and isinstance(last.move, events.Turn)):
            raise BadInput(amendments.NO_TURN_YET)
        start, moves = amendments.handed_to(state, last.move.player)
        keeper.ledger.record(events.MovesAmended(start.length, state.length, moves))
        play = Play(keeper.round, play.layout, play.unseen + state.unseen - start.unseen)
        if isinstance(last.move, events.Discarded):
            play = replace(play, source=last.move.source, discard=last.move.discard)
        keeper.take_up(play)

    @property
    def to_undo(self) -> str:
        """What an undo would take back, in words; empty if nothing."""
        game = self._keeper.game
        if self._undoes_move:
            return _BY_HAND
        return last_event_in_words(game) if game.before else ""

    @property
    def to_redo(self) -> str:
        turn, undone = self._keeper.turn, self._keeper.game.undone
        if turn and turn.redoable:
            return _BY_HAND
        return last_event_in_words(undone) if undone else ""

    def undo(self) -> None:
        keeper, turn = self._keeper, self._keeper.turn
        if turn and self._undoes_move:
            *earlier, play = turn.undoable or [Play.unbegun(turn.play.round)]
            self._step(play, tuple(earlier), (*turn.redoable, turn.play))
            return
        left = self._left if keeper.game.undone else []
        keeper.record(events.Undone(), is_replay=True)
        self._left = [*left, turn.play] if turn else left

    def redo(self) -> None:
        keeper, turn, undone = self._keeper, self._keeper.turn, self._keeper.game.undone
        if turn and turn.redoable:
            self._step(turn.redoable[-1], (*turn.undoable, turn.play), turn.redoable[:-1])
            return
        if not (undone and undone.event):
            raise BadInput(Message("nothing-to-redo", "There is nothing to redo."))
        keeper.record(undone.event, is_replay=True)
        left = next((play for play in reversed(self._left) if play.round is undone.round), None)
        if left and left.is_begun and keeper.camera.sight is None:
            keeper.take_up(left)

    @property
    def _undoes_move(self) -> bool:
        """Tiles laid by touch come off before the turn under them is undone."""
        turn, game = self._keeper.turn, self._keeper.game
        if turn is None or turn.undoable:
            return turn is not None
        by_touch = self._keeper.camera.sight is None and turn.play.is_begun
        is_under_them = isinstance(game.event, events.Turn | events.RoundStarted)
        return by_touch and (is_under_them or game.undone is not None)

    def _step(self, play: Play, undoable: tuple[Play, ...], redoable: tuple[Play, ...]) -> None:
        turn = self._keeper.current
        self._keeper.camera.correct(turn.play.layout, play.layout)
        self._keeper.turn = replace(turn.released(play), undoable=undoable, redoable=redoable)
