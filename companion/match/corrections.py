"""Putting right the turn in hand: a misreading, a mismatch, whose play it is, undo and redo."""

from dataclasses import replace

from companion.following.follower import Follower, who_did_what
from companion.following.play import Play
from companion.following.turn import Stage
from companion.layout import Layout
from companion.match.descriptions import last_event_in_words
from engine.errors import BadInput
from engine.game import amendments, events
from engine.game.provenance import as_shown, mended
from engine.messages import Message, phrase

_BY_HAND = phrase("the last change to the table")


class Corrections:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._left: list[Play] = []  # the move that was under way at each undo, the latest last

    def correct_reading(self, layout: Layout) -> None:
        """A recorded tile that is renamed or removed was misread when it was laid, too."""
        follower, turn = self._follower, self._follower.current
        play, state = turn.play, turn.play.round
        tables, now = state.tables, state.length + 1
        *recorded, _ = mended([*tables, play.layout.table], now, layout.table, since=now)
        if recorded == tables:
            follower.turn = turn.edited(play.pictured(layout))
        else:
            follower.ledger.record(amendments.retabled(state, recorded))
            follower.corrected.add(follower.round)
            corrected = replace(play, round=follower.round).pictured(layout)
            follower.turn = replace(turn, undoable=(), redoable=()).showing(corrected)
        follower.camera.correct(play.layout, layout)

    def fill_in_counted(self) -> None:
        """The one mismatch that needs no question."""
        follower, turn = self._follower, self._follower.turn
        if turn and turn.stage is Stage.MISMATCH and turn.play.shows_counted_tiles:
            try:
                self.accept_table(as_play=False)
            except BadInput as refusal:
                follower.turn = replace(turn, problem=refusal.message)

    def accept_table(self, *, as_play: bool) -> None:
        follower, turn = self._follower, self._follower.current
        play = turn.play
        follower.ledger.record(play.as_record(as_play=as_play))
        if len(who_did_what(follower.round)) > len(who_did_what(play.round)):
            follower.next_turn()
        else:
            rest = Play(follower.round, play.layout, 0, play.source, play.discard)
            follower.turn = turn.released(rest.pictured(play.layout)).held()

    def trust_record(self) -> None:
        """The recorded tiles are there after all. Any others on the table are a move."""
        turn = self._follower.current
        play, recorded = turn.play, turn.play.round.table
        *_, table = mended([as_shown(recorded, play.layout.table), play.layout.table], 0, recorded)
        layout = play.layout.retold(table)
        self._follower.camera.correct(play.layout, layout)
        released = turn.released(play.pictured(layout)).held()
        self._follower.turn = replace(released, undoable=(play,))

    def give_play(self, player: str, *, onward: bool) -> None:
        """It is judged afresh. If it is not legal as theirs, it is their move that is under way."""
        follower, turn = self._follower, self._follower.current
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
            follower.record(amendments.reassigned(state, last, player, onward=onward))
        elif theirs.verdict.legal:
            moves = (*moves, theirs.as_turn())
            follower.ledger.record(events.MovesAmended(start.length, state.length, moves))
            follower.next_turn()
        else:
            moves += amendments.counts_since(state, last, player) if last else ()
            follower.ledger.record(events.MovesAmended(start.length, state.length, moves))
            follower.take_up(replace(theirs, round=follower.round, layout=turn.play.layout))
            if turn.stage is not Stage.REARRANGING:
                follower.turn = follower.current.challenged()

    def reopen(self) -> None:
        follower, play = self._follower, self._follower.current.play
        state, last = play.round, play.round.last_turn
        if not (last and isinstance(last.move, events.Turn)):
            raise BadInput(amendments.NO_TURN_YET)
        start, moves = amendments.handed_to(state, last.move.player)
        follower.ledger.record(events.MovesAmended(start.length, state.length, moves))
        play = Play(follower.round, play.layout, play.unseen + state.unseen - start.unseen)
        if isinstance(last.move, events.Discarded):
            play = replace(play, source=last.move.source, discard=last.move.discard)
        follower.take_up(play)

    @property
    def to_undo(self) -> str:
        """What an undo would take back, in words; empty if nothing."""
        game = self._follower.game
        if self._undoes_move:
            return _BY_HAND
        if self._follower.is_guessing and (last := self._follower.current.play.round.move):
            return last_event_in_words(replace(game, event=last))
        return last_event_in_words(game) if game.before else ""

    @property
    def to_redo(self) -> str:
        turn, undone = self._follower.turn, self._follower.game.undone
        if turn and turn.redoable:
            return _BY_HAND
        return last_event_in_words(undone) if undone and not self._follower.is_guessing else ""

    def undo(self) -> None:
        follower, turn = self._follower, self._follower.turn
        if turn and self._undoes_move:
            *earlier, play = turn.undoable or [Play.unbegun(turn.play.round)]
            self._step(play, tuple(earlier), (*turn.redoable, turn.play))
            return
        left = self._left if follower.game.undone else []
        follower.record(events.Undone(), is_replay=True)
        self._left = [*left, turn.play] if turn else left

    def redo(self) -> None:
        follower, turn, undone = self._follower, self._follower.turn, self._follower.game.undone
        if turn and turn.redoable:
            self._step(turn.redoable[-1], (*turn.undoable, turn.play), turn.redoable[:-1])
            return
        if not (undone and undone.event):
            raise BadInput(Message("nothing-to-redo", "There is nothing to redo."))
        follower.record(undone.event, is_replay=True)
        left = next((play for play in reversed(self._left) if play.round is undone.round), None)
        if left and left.is_begun and follower.camera.sight is None:
            follower.take_up(left)

    @property
    def _undoes_move(self) -> bool:
        """Tiles laid by touch come off before the turn under them is undone."""
        turn, game = self._follower.turn, self._follower.game
        if turn is None or turn.undoable:
            return turn is not None
        by_touch = self._follower.camera.sight is None and turn.play.is_begun
        is_under_them = isinstance(game.event, events.Turn | events.RoundStarted)
        return by_touch and (is_under_them or game.undone is not None)

    def _step(self, play: Play, undoable: tuple[Play, ...], redoable: tuple[Play, ...]) -> None:
        turn = self._follower.current
        self._follower.camera.correct(turn.play.layout, play.layout)
        self._follower.turn = replace(turn.released(play), undoable=undoable, redoable=redoable)
