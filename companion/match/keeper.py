"""Keeping the turn in step with the record and with the camera, whichever of them changes."""

from dataclasses import replace

from companion.match.camera_link import CameraLink
from companion.match.play import Play
from companion.match.turn import Signal, Stage, TurnState
from companion.storage.ledger import Ledger
from engine.game import Game, Round, events
from engine.game.events import Event
from engine.tiles import Row, Table, tiles_of, without


class TurnKeeper:
    def __init__(self, ledger: Ledger, camera: CameraLink) -> None:
        self.ledger = ledger
        self.camera = camera
        self.turn: TurnState | None = None  # None between rounds
        self.old_rows: Table | None = ()  # that may lie there from before; None if nobody knows
        self.owed: Row = ()  # tiles of a play that was taken back, until they leave the table
        # The states that a misreading's correction led to. Undoing one also tells the camera.
        self.corrected: set[Round] = set()
        self._enter_round()

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def current(self) -> TurnState:
        assert self.turn is not None
        return self.turn

    @property
    def round(self) -> Round:
        assert self.game.round is not None
        return self.game.round

    def see(self, *, after_gap: bool) -> None:
        """Take in what the camera shows. `after_gap`: nobody saw how the table came to be so."""
        turn, sight = self.turn, self.camera.sight
        if turn is None or turn.play.round.is_over:
            return
        if sight is None:
            self.turn = turn.without_camera()
            return
        play = turn.play.pictured(sight.with_rows_outside(turn.play.round.table))
        if turn.is_dealing and play.shows_leftovers(self.old_rows):
            self.turn = turn.after(Signal.LEFTOVERS)
            return
        if play.round.rules.has_discards and sight.discards is not None:
            turn, play = turn.with_discard_area(sight.discards, play)
        if self.owed and len(without(self.owed, play.verdict.played)) == len(self.owed):
            self.owed, turn = (), turn.released(turn.play)
        if play.entered == turn.play.entered and not (turn.is_dealing or self.owed):
            self.turn = replace(turn, play=play)
            return
        signal = Signal.RESTORE if self.owed else None
        if after_gap and play.missing and not (play.is_swept or signal):
            signal = Signal.UNEXPLAINED
        turn = replace(turn.showing(play, signal), undoable=(), redoable=())
        self.turn = turn.after(Signal.HOLD) if after_gap else turn

    def record(self, event: Event, *, is_replay: bool = False) -> None:
        """Store the event, and go on from the round as it then is. `is_replay`: undo or redo."""
        before = self.game.round
        self.ledger.record(event)
        after = self.game.round
        if after is before:
            return
        if before is None or after is None:
            self._enter_round()
            if isinstance(event, events.RoundStarted) and not event.table:
                self._deal()
            self.see(after_gap=True)
        elif isinstance(event, events.Turn):
            self.next_turn()
        else:
            amended = before if isinstance(event, events.Undone) else after
            self._follow_amendment(before, is_misread=not is_replay or amended in self.corrected)

    def next_turn(self) -> None:
        sight = self.camera.sight
        area = sight.discards if sight else None
        self.turn = TurnState(Play.unbegun(self.round), discards_before=area, discards_seen=area)
        self.see(after_gap=False)

    def take_up(self, play: Play) -> None:
        """Begin a turn that is already under way. It waits for the players."""
        sight = self.camera.sight
        area = sight.discards if sight else None
        turn = TurnState(play, discards_before=play.round.discards, discards_seen=area)
        self.turn = turn.showing(play).after(Signal.HOLD)

    def carry_on(self) -> None:
        """Stop waiting. With no camera, the table is taken to be as it was recorded."""
        turn, sight = self.current, self.camera.sight
        state, self.owed = turn.play.round, ()
        if turn.stage is Stage.MISMATCH:
            # Where tiles were only counted, no move can be made out: go on by the counts.
            play = Play.unbegun(state) if state.unseen else turn.play
        elif sight:
            play = turn.play.pictured(sight.with_rows_outside(state.table))
        else:
            play = Play.unbegun(state)
        self.turn = turn.released(play)

    def _enter_round(self) -> None:
        state, self.owed = self.game.round, ()
        self.turn = TurnState(Play.unbegun(state)) if state else None
        if state and not state.table and state.last_turn is None:
            earlier, sight = _round_before(self.game), self.camera.sight
            lying = sight.layout.table if sight else ()
            self.old_rows = (
                (*(earlier.table if earlier else ()), *lying) if earlier or sight else None
            )
            self.turn = replace(self.current, stage=Stage.JUST_DEALT)

    def _deal(self) -> None:
        camera = self.camera
        # A video has been running since it was chosen, but its game begins only now.
        if camera.video and _round_before(self.game) is None:
            camera.use(camera.video)
        camera.restart(self.game.rules)

    def _follow_amendment(self, before: Round, *, is_misread: bool) -> None:
        after, sight = self.round, self.camera.sight
        turn = replace(self.current, undoable=(), redoable=())
        was, now = who_did_what(before), who_did_what(after)
        is_mending = (was, before.unseen) == (now, after.unseen)
        if is_mending and (is_misread or sight is None or before.table == after.table):
            play = turn.play.rebased(after)
            self.camera.correct(turn.play.layout, play.layout)
            self.corrected.add(after)
            is_waiting = turn.is_dealing or turn.stage is Stage.RESTORING
            self.turn = replace(turn, play=play) if is_waiting else turn.showing(play)
            return
        is_cut_short = was[: len(now)] == now  # so the last turn's tiles are a move again
        if is_misread and not is_cut_short:
            self.owed += without(tiles_of(before.table), tiles_of(after.table))
        play = Play.unbegun(after) if sight else turn.play.rebased(after)
        undone = before.move if before.previous is after else None
        if isinstance(undone, events.Discarded) and sight:
            play = replace(play, source=undone.source, discard=undone.discard)
        elif len(was) != len(now) and (is_cut_short or not is_misread):
            play = Play(after, play.layout)  # what was entered was of another turn
        self.take_up(play)
        if sight:
            self.see(after_gap=True)
        if before.to_play == after.to_play:
            self.turn = replace(self.current, seconds_used=turn.seconds_used)


def who_did_what(state: Round) -> list[tuple[type, str]]:
    moves = (step.move for step in state.history)
    return [(type(move), move.player) for move in moves if isinstance(move, events.Turn)]


def _round_before(game: Game) -> Round | None:
    """The round before the one in play, scored or not."""
    earlier, deal = game.before, game.round and game.round.deal
    while earlier and (earlier.round is None or earlier.round.deal is deal):
        earlier = earlier.before
    return earlier.round if earlier else None
