"""The match being played: what each command does to the turn, and what becomes an event.

The camera proposes and the players decide: what they press stands, whatever is guessed later.
"""

import math
from dataclasses import replace
from enum import StrEnum, auto

from companion.match import commands as do
from companion.match.camera_link import CameraLink
from companion.match.corrections import Corrections
from companion.match.follower import Follower
from companion.match.inference import Topic
from companion.match.keeper import TurnKeeper
from companion.match.play import Play
from companion.match.preferences import Preferences
from companion.match.score_sheet import ScoreSheet
from companion.match.turn import HABIT, HANDOVER, LONGEST_WAIT, PLAYING, Signal, Stage, TurnState
from companion.match.view import PHASES, MatchView, Phase, TurnView
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, amendments, events
from engine.game.match import MOST_ROUNDS, NO_ROUND
from engine.game.players import check_names
from engine.messages import Message
from vision.live.players import Sign

RETRY = 5.0  # seconds before a play that has been swept up is offered to the store again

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
        self.keeper = TurnKeeper(ledger, camera)
        self._corrections = Corrections(self.keeper)
        self._camera = camera
        self._follower = Follower()
        self._turn_pad()

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def turn(self) -> TurnState | None:
        return self.keeper.turn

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
        sheet = self.sheet if self.activity is Activity.SCORING or game.is_score_only else None
        ledger, following = self.ledger, self._follower.view(turn, self._camera.as_shares)
        return MatchView(
            ledger.id,
            ledger.revision,
            game,
            self.phase,
            shown,
            sheet,
            self._corrections.to_undo,
            self._corrections.to_redo,
            following,
        )

    def carry_out(self, command: do.MatchCommand) -> None:
        was_on = self.turn is not None
        self._carry_out(command)
        self._turn_pad()
        if was_on != (self.turn is not None):
            self.activity = Activity.PLAYING

    def _carry_out(self, command: do.MatchCommand) -> None:
        match command:
            case do.RecordEvent(event):
                if isinstance(event, events.PlayersChanged):
                    check_names(event.players)
                self.keeper.record(event)
            case do.Undo():
                self._corrections.undo()
            case do.Redo():
                self._corrections.redo()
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
                self.keeper.turn = replace(self.keeper.current, seconds_still=0.0)
            case do.OpenScoreSheet(is_open):
                self._fill_in_sheet()
                self.activity = Activity.SCORING if is_open else Activity.PLAYING
            case _:
                self._in_turn(command, self.keeper.current)

    def tick(self, seconds: float, preferences: Preferences) -> None:
        if self.turn is None:
            return
        if self.is_interrupted:
            self.keeper.turn = replace(self.turn, seconds_old=self.turn.seconds_old + seconds)
            return
        camera = self._camera
        turn = self.turn.later(seconds, watched=camera.sight is not None, moving=camera.moving)
        if turn.is_left_illegal and not self._follower.doubts(turn):
            turn = turn.after(Signal.CHALLENGE)
        self.keeper.turn = turn
        # Whoever goes out may sweep up before the countdown ends.
        may_try = not turn.problem or turn.seconds_still >= RETRY
        finished = turn.before_sweeping if turn.stage is Stage.SWEPT and may_try else None
        finished = turn.play if self._passes_in(turn, preferences.countdown) == 0 else finished
        try:
            if finished:
                self.keeper.record(finished.as_turn())
            elif turn.pressed_at is not None:
                self._end_turn(turn)
        except BadInput as refusal:
            held = replace(turn.after(Signal.HOLD), seconds_still=0.0, pressed_at=None)
            self.keeper.turn = replace(held, problem=refusal.message)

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
            if self._follower.keep_up(self.game) and self.turn is None:  # play may have gone on
                self._follow()
        else:
            if self.turn and (guess := self._follower.guess) and guess.racks:
                self._fill_in_sheet()  # the camera may be picked up to show a rack more closely
            self._follower.look_away(self.game)

    def see(self, *, after_gap: bool) -> None:
        """Take in what the camera shows. `after_gap`: nobody saw how the table came to be so."""
        if self.turn and self.turn.stage is Stage.DEALING and self._camera.sight:
            self._follower.look_away(self.game)  # following begins with the table that is clear
        self.keeper.see(after_gap=after_gap)
        self._corrections.fill_in_counted()

    def _in_turn(self, command: do.MatchCommand, turn: TurnState) -> None:
        play, state = turn.play, turn.play.round
        match command:
            case do.LayTiles(layout):
                self.keeper.turn = turn.edited(play.laid_by_touch(layout))
                self._corrections.fill_in_counted()
            case do.ShowPhoto(layout):
                self.keeper.turn = turn.edited(play.pictured(layout))
                self._corrections.fill_in_counted()
            case do.CorrectReading(layout):
                self._corrections.correct_reading(layout)
                self._corrections.fill_in_counted()
            case do.TellDiscard(source, discard, unseen):
                self.keeper.turn = turn.edited(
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
                self.keeper.record(events.Played(state.to_play, table, unseen))
            case do.Overrule():
                if not play.is_begun:
                    raise BadInput(Message("nothing-to-allow", "There is no move to allow."))
                self.keeper.record(play.as_turn())
            case do.PutBack():
                has_penalty = not state.rules.has_discards and turn.stage is not Stage.SWEPT
                self.keeper.turn = turn.after(
                    Signal.OFFER_PENALTY if has_penalty else Signal.RESTORE
                )
            case do.SettlePenalty(ending):
                if ending:
                    self.keeper.record(ending)
                self.keeper.carry_on()
                if self.keeper.current.play.table_changed:
                    self.keeper.turn = self.keeper.current.after(Signal.RESTORE)
            case do.CarryOn():
                self.keeper.carry_on()
            case do.HoldTurn():
                self.keeper.turn = turn.after(Signal.HOLD)
            case do.AddTime():
                self.keeper.turn = turn.with_extra_time()
            case do.AcceptTable(as_play):
                self._corrections.accept_table(as_play=as_play)
            case do.TrustRecord():
                self._corrections.trust_record()
            case do.GivePlay(player, onward):
                self._corrections.give_play(player, onward=onward)
                self._follower.give_play(player)
            case do.ReopenTurn():
                self._corrections.reopen()
            case _:
                raise TypeError(f"{command} is no command of a turn")

    def _end_turn(self, turn: TurnState) -> None:
        """Tiles that were laid just now may be yet to be seen, so it waits for hands to leave."""
        self._check_can_end(turn)
        play, state, camera = turn.play, turn.play.round, self._camera
        pressed_at = turn.seconds_old if turn.pressed_at is None else turn.pressed_at
        if camera.sight and camera.moving and turn.seconds_old - pressed_at < LONGEST_WAIT:
            self.keeper.turn = replace(turn, pressed_at=pressed_at)
            return
        turn = replace(turn, pressed_at=None)
        if play.verdict.legal:
            self.keeper.record(play.as_turn())
        elif not play.only_tidied:
            if not play.is_begun:  # as a discard game's turn with no discard
                raise BadInput(play.verdict.faults[0].message)
            self.keeper.turn = turn.after(Signal.CHALLENGE)
        elif play.table_changed:
            moves = events.TableCorrected(play.layout.table), amendments.idle_turn(state)
            self.ledger.record(events.MovesAmended(state.length, state.length, moves))
            self.keeper.next_turn()
        else:
            self.keeper.record(amendments.idle_turn(state))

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
            self.keeper.turn = self.turn and replace(self.turn, problem=refusal.message)

    def _go_on_from(self, was: TurnState | None) -> None:
        """After a guess. One that only revises the past leaves the turn's clocks running."""
        if self.game.round is None:
            self.keeper.turn = None
            return
        self.keeper.next_turn()
        if was and was.play.round.to_play == self.keeper.round.to_play:
            self.keeper.turn = replace(
                self.keeper.current,
                seconds_used=was.seconds_used,
                seconds_old=was.seconds_old,
                pressed_at=was.pressed_at,
            )

    def _answer(self, answer: do.Answer) -> None:
        question, follower = answer.question, self._follower
        if question not in follower.questions(self.turn):
            return  # a later sign has answered it
        if question.topic is Topic.RACK_UNREAD or (question.topic is Topic.RACK and not answer.yes):
            return  # only the tiles can answer it
        follower.dismiss(question)
        if question.topic is Topic.WHO_PLAYED and question.turn is None:
            if answer.player not in (None, question.player):
                self._in_turn(do.GivePlay(answer.player), self.keeper.current)
            else:
                self.keeper.turn = self.keeper.current.after(Signal.CHALLENGE)
        elif question.topic is Topic.WHO_PLAYED and (answer.yes or answer.player):
            follower.tell_who(answer.player or question.player)
            self._follow()
        elif question.topic is Topic.WENT_OUT and answer.yes:
            self.keeper.record(events.RackCounted(question.player, 0, opened=True))
        elif question.topic is Topic.RACK:
            self._follow()

    def _fill_in_sheet(self) -> None:
        sheet = ScoreSheet.of(self.game, self.game.round_number, self.sheet)
        self.sheet = self._follower.filled_in(sheet)

    def _check_can_end(self, turn: TurnState) -> None:
        if self.phase is Phase.PAUSED or turn.stage not in (*PLAYING, Stage.FAULT):
            raise BadInput(_NOT_NOW)

    def _turn_pad(self) -> None:
        """Where only the score is kept, the next round's sheet always lies open."""
        game = self.game
        if game.is_score_only:
            is_over = game.is_ended or len(game.results) >= MOST_ROUNDS
            self.sheet = None if is_over else ScoreSheet.of(game, game.round_number, self.sheet)

    def _passes_in(self, turn: TurnState, countdown: int) -> float | None:
        """Seconds until the turn passes by itself, if it is going to."""
        is_watched = self._camera.sight is not None and not self._camera.moving
        countdown *= not self._follower.is_watching
        if countdown and is_watched and turn.stage is Stage.READY and not self.is_interrupted:
            return max(countdown - turn.seconds_still, 0)
        return None
