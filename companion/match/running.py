"""The match being played: what each command does to the turn, and what becomes an event.

The camera proposes and the players decide: what they press stands, whatever is guessed later.
"""

import math
from dataclasses import replace
from enum import StrEnum, auto

from companion.layout import Layout
from companion.match import commands as do
from companion.match.camera_link import CameraLink
from companion.match.descriptions import last_event_in_words
from companion.match.follower import Follower
from companion.match.inference import Topic
from companion.match.play import Play
from companion.match.preferences import Preferences
from companion.match.score_sheet import ScoreSheet
from companion.match.turn import HABIT, HANDOVER, LONGEST_WAIT, PLAYING, Signal, Stage, TurnState
from companion.match.view import PHASES, MatchView, Phase, TurnView
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, Round, amendments, events
from engine.game.events import Event
from engine.game.match import MOST_ROUNDS, NO_ROUND
from engine.game.players import check_names
from engine.game.provenance import mended
from engine.messages import Message, phrase
from engine.tiles import Table
from vision.live.players import Sign

_NOT_NOW = Message("not-now", "A turn can't end just now: the screen says what it is waiting for.")


class Activity(StrEnum):
    PLAYING = auto()
    PAUSED = auto()
    SCORING = auto()


class RunningMatch:
    def __init__(self, ledger: Ledger, camera: CameraLink) -> None:
        self.ledger = ledger
        self.activity = Activity.PLAYING
        self.sheet: ScoreSheet | None = None
        self.turn: TurnState | None = None
        self._camera = camera
        self._follower = Follower()
        self._old_rows: Table = ()  # that may still lie there from the round before
        self._enter_round()
        self._turn_pad()

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def phase(self) -> Phase:
        if self.turn is None:
            return Phase.ENDED if self.game.is_ended else Phase.BETWEEN_ROUNDS
        if self.turn.play.round.is_over:
            return Phase.ROUND_OVER
        return PHASES[self.turn.stage] if self.activity is Activity.PLAYING else Phase.PAUSED

    @property
    def is_interrupted(self) -> bool:
        """If so no clock runs."""
        return self.phase in (Phase.PAUSED, Phase.ROUND_OVER)

    @property
    def wants_pictures(self) -> bool:
        """Racks shown for scoring must not be taken for the table, which a follower knows."""
        is_followed = self._follower.is_watching and self.activity is Activity.PLAYING
        return is_followed or not self.is_interrupted

    def view(self, preferences: Preferences) -> MatchView:
        game, turn, shown = self.game, self.turn, None
        if turn:
            left, passes_in = turn.seconds_left, self._passes_in(turn, preferences.countdown)
            shown = TurnView(
                turn.play,
                turn.stage,
                turn.problem,
                is_out_of_time=turn.is_out_of_time and not self.is_interrupted,
                is_counting_down=passes_in is not None,
                is_handing_over=turn.seconds_old < HANDOVER,
                is_waiting=turn.pressed_at is not None,
                seconds_left=None if left is None else math.ceil(left),
                passes_in=None if passes_in is None else math.ceil(passes_in),
            )
        by_hand = phrase("the last change to the table")
        undo = by_hand if self._undoes_move else game.before and last_event_in_words(game)
        redo = (
            by_hand if turn and turn.redoable else game.undone and last_event_in_words(game.undone)
        )
        sheet = self.sheet if self.activity is Activity.SCORING or game.is_score_only else None
        ledger, following = self.ledger, self._follower.view(turn, self._camera.as_shares)
        return MatchView(
            ledger.id,
            ledger.revision,
            game,
            self.phase,
            shown,
            sheet,
            undo or "",
            redo or "",
            following,
        )

    def carry_out(self, command: do.MatchCommand) -> None:
        match command:
            case do.Record(event):
                if isinstance(event, events.PlayersChanged):
                    check_names(event.players)
                self._record(event)
            case do.Undo():
                self._undo()
            case do.Redo():
                self._redo()
            case do.FillScoreSheet(sheet) if self.sheet:
                self.sheet = sheet
            case do.Answer():
                self._answer(command)
            case do.TellSeat(player, place):
                self._follower.tell_seat(player, self._camera.as_point(place))
                self._follow()
            case _ if self.turn is None:
                raise BadInput(NO_ROUND)
            case do.Pause(paused):
                self.activity = Activity.PAUSED if paused else Activity.PLAYING
                self.turn = replace(self._turn, seconds_still=0.0)
            case do.OpenScoreSheet(is_open):
                sheet = ScoreSheet.of(self.game, self.game.round_number, self.sheet)
                self.sheet = self._follower.filled_in(sheet)
                self.activity = Activity.SCORING if is_open else Activity.PLAYING
            case _:
                self._in_turn(command, self._turn)

    def tick(self, seconds: float, preferences: Preferences) -> None:
        if self.turn is None:
            return
        if self.is_interrupted:
            self.turn = replace(self.turn, seconds_old=self.turn.seconds_old + seconds)
            return
        camera = self._camera
        turn = self.turn.later(seconds, watched=camera.sight is not None, moving=camera.moving)
        if turn.is_left_illegal and not self._follower.doubts(turn):
            turn = turn.after(Signal.CHALLENGE)
        self.turn = turn
        # Whoever goes out may sweep up before the countdown ends.
        finished = turn.before_sweeping if turn.stage is Stage.SWEPT else None
        finished = turn.play if self._passes_in(turn, preferences.countdown) == 0 else finished
        try:
            if finished:
                self._record(finished.as_turn())
            elif turn.pressed_at is not None:
                self._end_turn(turn)
        except BadInput as refusal:
            held = replace(turn.after(Signal.HOLD), before_sweeping=None, pressed_at=None)
            self.turn = replace(held, problem=refusal.message)

    def hear(self, sign: Sign) -> None:
        """Take in a sign of what the players are doing, unless they are being waited for."""
        self._follower.hear(sign, self.game)
        if self.turn is None or self.turn.stage in (*PLAYING, Stage.FAULT, Stage.SWEPT):
            self._follow()
        else:
            self._follower.fix(self.game)

    def keep_up(self, *, is_followed: bool) -> None:
        """After any command: what it recorded is no guess."""
        if is_followed:
            self._follower.keep_up(self.game)
        else:
            self._follower.look_away(self.game)

    def see(self, *, after_gap: bool) -> None:
        """Take in what the camera shows. `after_gap`: nobody saw how the table came to be so."""
        turn, sight = self.turn, self._camera.sight
        if turn is None or turn.play.round.is_over:
            return
        state = turn.play.round
        if sight is None:
            self.turn = turn.without_camera()
            return
        if turn.stage is Stage.DEALING:  # following begins with the table that is clear
            self._follower.look_away(self.game)
        play = turn.play.pictured(sight.with_rows_outside(state.table))
        if turn.is_dealing and play.shows_leftovers(self._old_rows):
            self.turn = turn.after(Signal.LEFTOVERS)
            return
        if state.rules.has_discards and sight.discards not in (None, turn.discards_seen):
            play = play.with_discards(turn.discards_before, sight.discards or ())
            turn = replace(turn, discards_seen=sight.discards)
        if play.entered == turn.play.entered and not turn.is_dealing:
            self.turn = replace(turn, play=play)
            return
        is_unexplained = after_gap and play.missing and not play.is_swept
        turn = turn.showing(play, Signal.UNEXPLAINED if is_unexplained else None)
        turn = replace(turn, undoable=(), redoable=())
        self.turn = turn.after(Signal.HOLD) if after_gap else turn

    def fill_in_counted(self) -> None:
        play = self.turn.play if self.turn and self.turn.stage is Stage.MISMATCH else None
        if play and play.shows_counted_tiles:
            try:
                self._accept_table(play, as_play=False)
            except BadInput as refusal:
                self.turn = replace(self._turn, problem=refusal.message)

    def _in_turn(self, command: do.MatchCommand, turn: TurnState) -> None:
        play, state = turn.play, turn.play.round
        match command:
            case do.LayTiles(layout):
                self.turn = turn.edited(play.laid_by_touch(layout))
                self.fill_in_counted()
            case do.ShowPhoto(layout):
                self.turn = turn.edited(play.pictured(layout))
                self.fill_in_counted()
            case do.CorrectReading(layout):
                self._correct_reading(turn, layout)
                self.fill_in_counted()
            case do.TellDiscard(source, discard, unseen):
                self.turn = turn.edited(
                    replace(play, source=source, discard=discard, unseen=unseen)
                )
            case do.EndTurn():
                if self._follower.has_guessed and turn.seconds_old < HABIT and not play.is_begun:
                    self._follower.fix(self.game)
                else:
                    self._end_turn(turn)
            case do.CountPlay(count):
                self._check_can_end(turn)
                entered = play if play.verdict.legal else Play.unbegun(state)
                amendments.check_count(state, state.to_play, entered.count + count)
                table, unseen = entered.layout.table, entered.unseen + count
                self._record(events.Played(state.to_play, table, unseen))
            case do.Overrule():
                if not play.is_begun:
                    raise BadInput(Message("nothing-to-allow", "There is no move to allow."))
                self._record(play.as_turn())
            case do.PutBack():
                has_penalty = not state.rules.has_discards and turn.stage is not Stage.SWEPT
                self.turn = turn.after(Signal.OFFER_PENALTY if has_penalty else Signal.RESTORE)
            case do.SettlePenalty(ending):
                if ending:
                    self._record(ending)
                self._carry_on()
                self._await_restoring()
            case do.CarryOn():
                self._carry_on()
            case do.HoldTurn():
                self.turn = turn.after(Signal.HOLD)
            case do.AddTime():
                self.turn = turn.with_extra_time()
            case do.AcceptTable(as_play):
                self._accept_table(play, as_play=as_play)
            case do.TrustRecord():
                recorded = play.layout.retold(state.table)
                self._camera.correct(play.layout, recorded)
                self.turn = turn.edited(Play(state, recorded))
            case do.GivePlay(player, onward):
                self._give_play(turn, player, onward=onward)
            case do.ReopenTurn():
                self._reopen(play)
            case _:
                raise TypeError(f"{command} is no command of a turn")

    def _end_turn(self, turn: TurnState) -> None:
        """Tiles that were laid just now may be yet to be seen, so it waits for hands to leave."""
        self._check_can_end(turn)
        play, state, camera = turn.play, turn.play.round, self._camera
        pressed_at = turn.seconds_old if turn.pressed_at is None else turn.pressed_at
        if camera.sight and camera.moving and turn.seconds_old - pressed_at < LONGEST_WAIT:
            self.turn = replace(turn, pressed_at=pressed_at)
            return
        turn = replace(turn, pressed_at=None)
        if play.verdict.legal:
            self._record(play.as_turn())
        elif not play.only_tidied:
            if not play.is_begun:  # as a discard game's turn with no discard
                raise BadInput(play.verdict.faults[0].message)
            self.turn = turn.after(Signal.CHALLENGE)
        elif play.table_changed:
            moves = events.TableCorrected(play.layout.table), amendments.idle_turn(state)
            self.ledger.record(events.MovesAmended(state.length, state.length, moves))
            self._next_turn()
        else:
            self._record(amendments.idle_turn(state))

    def _follow(self) -> None:
        """Record what the follower now takes to have happened."""
        follower, sheet = self._follower, self.sheet
        is_by_hand = bool(sheet and sheet.racks and sheet.number == self.game.round_number)
        may_score = self.activity is Activity.PLAYING and not is_by_hand
        try:
            while event := follower.next_event(self.game, may_score=may_score):
                was = self.turn
                self.ledger.record(event)
                follower.recorded(self.game)
                self._go_on_from(was)
        except BadInput as refusal:  # the next sign tries again
            self.turn = self.turn and replace(self.turn, problem=refusal.message)

    def _go_on_from(self, was: TurnState | None) -> None:
        """After a guess. One that only revises the past leaves the turn's clocks running."""
        if self.game.round is None:
            self.turn = None
            return
        self._next_turn()
        if was and was.play.round.to_play == self._round.to_play:
            self.turn = replace(
                self._turn,
                seconds_used=was.seconds_used,
                seconds_old=was.seconds_old,
                pressed_at=was.pressed_at,
            )

    def _answer(self, answer: do.Answer) -> None:
        question, follower = answer.question, self._follower
        if question not in follower.questions(self.turn):
            return  # a later sign has answered it
        follower.dismiss(question)
        if question.topic is Topic.WHO_PLAYED and question.turn is None:
            if answer.player not in (None, question.player):
                self._in_turn(do.GivePlay(answer.player), self._turn)
            else:
                self.turn = self._turn.after(Signal.CHALLENGE)
        elif question.topic is Topic.WHO_PLAYED and (answer.yes or answer.player):
            follower.tell_who(answer.player or question.player)
            self._follow()
        elif question.topic is Topic.WENT_OUT and answer.yes:
            self._record(events.RackCounted(question.player, 0, opened=True))

    def _check_can_end(self, turn: TurnState) -> None:
        if self.phase is Phase.PAUSED or turn.stage not in (*PLAYING, Stage.FAULT):
            raise BadInput(_NOT_NOW)

    def _carry_on(self) -> None:
        """With no camera, the table is taken to be as it was recorded."""
        turn, sight = self._turn, self._camera.sight
        state = turn.play.round
        if sight:
            play = turn.play.pictured(sight.with_rows_outside(state.table))
        else:
            play = turn.play if turn.stage is Stage.MISMATCH else Play.unbegun(state)
        self.turn = turn.released(play)

    def _await_restoring(self) -> None:
        if self._camera.sight and self._turn.play.table_changed:
            self.turn = self._turn.after(Signal.RESTORE)

    def _correct_reading(self, turn: TurnState, layout: Layout) -> None:
        """A recorded tile that is renamed or removed was misread when it was laid, too."""
        play, state = turn.play, turn.play.round
        tables, now = state.tables, state.length + 1
        *recorded, _ = mended([*tables, play.layout.table], now, layout.table, since=now)
        if recorded == tables:
            self.turn = turn.edited(play.pictured(layout))
        else:
            self.ledger.record(amendments.retabled(state, recorded))
            corrected = replace(play, round=self._round).pictured(layout)
            self.turn = replace(turn, undoable=(), redoable=()).showing(corrected)
        self._camera.correct(play.layout, layout)

    def _accept_table(self, play: Play, *, as_play: bool) -> None:
        self.ledger.record(play.as_record(as_play=as_play))
        if as_play:
            self._next_turn()
        else:
            accepted = Play(self._round, play.layout, 0, play.source, play.discard)
            self.turn = self._turn.released(accepted)

    def _give_play(self, turn: TurnState, player: str, *, onward: bool) -> None:
        """It is judged afresh. If it is not legal as theirs, it is their move that is under way."""
        play, state = turn.play, turn.play.round
        last, is_recorded = state.last_turn, play.only_tidied
        if is_recorded:
            if not (last and last.previous and isinstance(last.move, events.Played)):
                raise BadInput(Message("no-play", "There is no play to give to anyone."))
            play = Play(last.previous, Layout.of(last.table), last.move.unseen)
        start, moves = amendments.handed_to(play.round, player, onward=onward)
        carried = play.round.unseen - start.unseen
        theirs = Play(start.followed_by(*moves), play.layout, play.unseen + carried)
        was_allowed = is_recorded and not play.verdict.legal
        if is_recorded and last and (theirs.verdict.legal or was_allowed):
            self._record(amendments.reassigned(state, last, player, onward=onward))
        elif theirs.verdict.legal:
            moves = (*moves, theirs.as_turn())
            self.ledger.record(events.MovesAmended(start.length, state.length, moves))
            self._next_turn()
        else:
            self.ledger.record(events.MovesAmended(start.length, state.length, moves))
            self._take_up(replace(theirs, round=self._round, layout=turn.play.layout))
            if turn.stage is not Stage.REARRANGING:
                self.turn = self._turn.after(Signal.CHALLENGE)

    def _reopen(self, play: Play) -> None:
        state, last = play.round, play.round.last_turn
        if not (last and isinstance(last.move, events.Turn)):
            raise BadInput(Message("no-turn-yet", "No turn has been played yet."))
        start, moves = amendments.handed_to(state, last.move.player)
        self.ledger.record(events.MovesAmended(start.length, state.length, moves))
        play = Play(self._round, play.layout, play.unseen + state.unseen - start.unseen)
        if isinstance(last.move, events.Discarded):
            play = replace(play, source=last.move.source, discard=last.move.discard)
        self._take_up(play)

    @property
    def _undoes_move(self) -> bool:
        """Tiles laid by touch come off before the turn under them is undone."""
        turn = self.turn
        if turn is None or turn.undoable:
            return turn is not None
        by_touch = self._camera.sight is None and turn.play.is_begun
        is_amended = self.game.undone is None and not isinstance(self.game.event, events.Turn)
        return by_touch and not (is_amended and self.game.round and self.game.round.length)

    def _undo(self) -> None:
        if not self._undoes_move:
            self._record(events.Undone())
            return
        turn = self._turn
        *earlier, play = turn.undoable or [Play.unbegun(turn.play.round)]
        self._step(play, tuple(earlier), (*turn.redoable, turn.play))

    def _redo(self) -> None:
        if (turn := self.turn) and turn.redoable:
            self._step(turn.redoable[-1], (*turn.undoable, turn.play), turn.redoable[:-1])
        elif self.game.undone and (event := self.game.undone.event):
            self._record(event)
        else:
            raise BadInput(Message("nothing-to-redo", "There is nothing to redo."))

    def _step(self, play: Play, undoable: tuple[Play, ...], redoable: tuple[Play, ...]) -> None:
        turn = self._turn
        self._camera.correct(turn.play.layout, play.layout)
        self.turn = replace(turn.released(play), undoable=undoable, redoable=redoable)

    def _record(self, event: Event) -> None:
        """Store the event, and go on from the round as it then is."""
        before = self.game.round
        self.ledger.record(event)
        self._turn_pad()
        after = self.game.round
        if after is before:
            return
        if before is None or after is None:
            self._enter_round()
            if isinstance(event, events.RoundStarted) and not event.table:
                self._deal()
            self.see(after_gap=True)
        elif isinstance(event, events.Turn):
            self._next_turn()
        else:
            self._follow_amendment(before, after, is_undo=isinstance(event, events.Undone))

    def _turn_pad(self) -> None:
        """Where only the score is kept, the next round's sheet always lies open."""
        game = self.game
        if game.is_score_only:
            is_over = game.is_ended or len(game.results) >= MOST_ROUNDS
            self.sheet = None if is_over else ScoreSheet.of(game, game.round_number, self.sheet)

    def _enter_round(self) -> None:
        state, self.activity = self.game.round, Activity.PLAYING
        self.turn = (
            TurnState(Play.unbegun(state), discards_before=state.discards) if state else None
        )
        if state and not state.table and state.last_turn is None:
            earlier, sight = _round_before(self.game), self._camera.sight
            self._old_rows = (earlier.table if earlier else ()) + (
                sight.layout.table if sight else ()
            )
            self.turn = replace(self._turn, stage=Stage.JUST_DEALT)

    def _deal(self) -> None:
        camera = self._camera
        # A video has been running since it was chosen, but its game begins only now.
        if camera.video and _round_before(self.game) is None:
            camera.use(camera.video)
        camera.restart(self.game.rules)

    def _next_turn(self) -> None:
        state, sight = self._round, self._camera.sight
        area = state.discards if sight is None or sight.discards is None else sight.discards
        self.turn = TurnState(Play.unbegun(state), discards_before=area)
        self.see(after_gap=False)

    def _take_up(self, play: Play) -> None:
        """Begin a turn that is already under way. It waits for the players."""
        sight = self._camera.sight
        turn = TurnState(
            play,
            discards_before=play.round.discards,
            discards_seen=sight.discards if sight else None,
        )
        self.turn = turn.showing(play).after(Signal.HOLD)

    def _follow_amendment(self, before: Round, after: Round, *, is_undo: bool) -> None:
        turn = replace(self._turn, undoable=(), redoable=())
        was, now = _turns_of(before), _turns_of(after)
        if (was, before.unseen) == (now, after.unseen):
            # Only tiles or counts were wrong, so the camera has misread the same tiles.
            play = turn.play.rebased(after)
            self._camera.correct(turn.play.layout, play.layout)
            self.turn = replace(turn, play=play) if turn.is_dealing else turn.showing(play)
            return
        is_same_mover = before.to_play == after.to_play
        if self._camera.sight:
            self.turn = TurnState(Play.unbegun(after), discards_before=after.discards)
            self.see(after_gap=True)
            if after.down < before.down and was[: len(now)] != now and not is_undo:
                self._await_restoring()  # an earlier play was taken back, and its tiles lie there
        else:
            play = turn.play.rebased(after)
            self._take_up(play if is_same_mover else Play(after, play.layout))
        if is_same_mover:
            self.turn = replace(self._turn, seconds_used=turn.seconds_used)

    def _passes_in(self, turn: TurnState, countdown: int) -> float | None:
        """Seconds until the turn passes by itself, if it is going to."""
        is_watched = self._camera.sight is not None and not self._camera.moving
        countdown *= not self._follower.is_watching
        if countdown and is_watched and turn.stage is Stage.READY and not self.is_interrupted:
            return max(countdown - turn.seconds_still, 0)
        return None

    @property
    def _turn(self) -> TurnState:
        assert self.turn is not None
        return self.turn

    @property
    def _round(self) -> Round:
        assert self.game.round is not None
        return self.game.round


def _turns_of(state: Round) -> list[tuple[type, str]]:
    moves = (step.move for step in state.history)
    return [(type(move), move.player) for move in moves if isinstance(move, events.Turn)]


def _round_before(game: Game) -> Round | None:
    """The round before the one in play, scored or not."""
    earlier, deal = game.before, game.round and game.round.deal
    while earlier and (earlier.round is None or earlier.round.deal is deal):
        earlier = earlier.before
    return earlier.round if earlier else None
