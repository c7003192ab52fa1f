"""The match being played: what each command does to the turn, and what becomes an event.

The camera proposes and the players decide: what they press stands, whatever is guessed later.
"""

import math
from dataclasses import replace
from enum import StrEnum, auto

from companion.following.follower import Follower, Shares
from companion.following.play import Play
from companion.following.turn import HABIT, HANDOVER, LONGEST_WAIT, PLAYING, Stage, TurnState
from companion.match import commands as do
from companion.match.camera_link import CameraLink
from companion.match.corrections import Corrections
from companion.match.pad_timer import PadTimer
from companion.match.preferences import Preferences
from companion.match.score_sheet import ScoreSheet
from companion.match.view import PHASES, FollowingView, MatchView, Phase, TurnView
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, amendments, events
from engine.game.match import MOST_ROUNDS, NO_ROUND
from engine.game.players import check_names
from engine.messages import Message
from vision.live.observing.observations import Observation

RETRY = 5.0  # seconds before a play that has been swept up is offered to the store again

# These say nothing of the turns, so they confirm no guess.
_ASIDES = do.Answer, do.TellSeat, do.AddTime, do.HoldTurn, do.Pause, do.FillScoreSheet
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
        self.pad_timer: PadTimer | None = None
        self.follower = Follower(ledger, camera)
        self._corrections = Corrections(self.follower)
        self._camera = camera
        self._seats: dict[str, Shares] = {}
        self._turn_pad()

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def turn(self) -> TurnState | None:
        return self.follower.turn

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
        is_followed = self.follower.is_observing and self.activity is Activity.PLAYING
        return is_followed or not self.is_interrupted

    @property
    def seats(self) -> dict[str, Shares]:
        """To be kept for a restart. They are rounded, so that they seldom change."""
        scribe = self.follower.scribe
        if scribe and scribe.belief.is_named and (seats := scribe.belief.seats):
            sent = {name: self._camera.as_sent(seat) for name, seat in seats.items()}
            self._seats = {name: (round(x, 1), round(y, 1)) for name, (x, y) in sent.items()}
        return dict(self.follower.told_seats) or self._seats

    def view(self, preferences: Preferences) -> MatchView:
        game, turn, shown = self.game, self.turn, None
        if turn:
            left, passes_in = turn.seconds_left, self._passes_in(turn, preferences.countdown)
            is_learner = turn.play.round.to_play in preferences.learners
            shown = TurnView(
                turn.play,
                turn.stage,
                turn.problem,
                is_out_of_time=turn.is_out_of_time and not self.is_interrupted,
                is_counting_down=passes_in is not None,
                is_handing_over=turn.seconds_old < HANDOVER,
                is_waiting=turn.pressed_at is not None,
                opening_progress=turn.play.opening_progress if is_learner else "",
                seconds_left=None if left is None else math.ceil(left),
                passes_in=None if passes_in is None else math.ceil(passes_in),
            )
        sheet = self.sheet if self.activity is Activity.SCORING or game.is_score_only else None
        ledger, following = self.ledger, self._following()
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
            self.pad_timer,
        )

    def carry_out(self, command: do.MatchCommand) -> None:
        was_on = self.turn is not None
        if isinstance(command, _ASIDES):
            self._carry_out(command)
        else:
            self._press(command)
        self._turn_pad()
        if was_on != (self.turn is not None):
            self.activity = Activity.PLAYING

    def _press(self, command: do.MatchCommand) -> None:
        turn = self.turn
        is_habit = turn and self.follower.is_guessing and turn.seconds_old < HABIT
        is_habit = is_habit and turn and isinstance(command, do.EndTurn) and not turn.play.is_begun
        # An amendment was made from the turns that are stored, and so can't follow a guess.
        event = command.event if isinstance(command, do.RecordEvent) else None
        with self.follower.press(confirms=not isinstance(event, events.MovesAmended)):
            if not is_habit:
                self._carry_out(command)

    def _carry_out(self, command: do.MatchCommand) -> None:
        match command:
            case do.RecordEvent(event):
                if isinstance(event, events.PlayersChanged):
                    check_names(event.players)
                self.follower.record(event)
            case do.Undo():
                self._corrections.undo()
            case do.Redo():
                self._corrections.redo()
            case do.FillScoreSheet(sheet) if self.sheet:
                self.sheet = sheet
            case do.Answer(question, player):
                self.follower.answer(question, player, may_score=self._may_score)
            case do.TellSeat(player, place):
                self.follower.tell_seat(player, place)
            case do.TimeTurn(player, seconds) if self.game.is_score_only:
                if not (seconds and self.pad_timer and self.pad_timer.is_handing_over):
                    self.pad_timer = PadTimer(player, seconds) if seconds else None
            case do.Pause(paused) if self.pad_timer:
                self.pad_timer = replace(self.pad_timer, is_paused=paused)
            case _ if self.turn is None:
                raise BadInput(NO_ROUND)
            case do.Pause(paused):
                self.activity = Activity.PAUSED if paused else Activity.PLAYING
                self.follower.turn = replace(self.follower.current, seconds_still=0.0)
            case do.OpenScoreSheet(is_open):
                self._fill_in_sheet()
                self.activity = Activity.SCORING if is_open else Activity.PLAYING
            case _:
                self._in_turn(command, self.follower.current)

    def tick(self, seconds: float, preferences: Preferences) -> None:
        self.pad_timer = self.pad_timer and self.pad_timer.later(seconds)
        if self.turn is None:
            return
        if self.is_interrupted:
            self.follower.turn = replace(self.turn, seconds_old=self.turn.seconds_old + seconds)
            return
        camera = self._camera
        turn = self.turn.later(seconds, watched=camera.sight is not None, moving=camera.moving)
        self.follower.turn = turn
        # Whoever goes out may sweep up before the countdown ends.
        may_try = not turn.problem or turn.seconds_still >= RETRY
        is_swept = turn.stage is Stage.SWEPT and not self.follower.is_observing
        finished = turn.before_sweeping if is_swept and may_try else None
        finished = turn.play if self._passes_in(turn, preferences.countdown) == 0 else finished
        try:
            if finished or turn.pressed_at is not None:
                with self.follower.press():
                    if finished:
                        self.follower.record(finished.as_turn())
                    else:
                        self._end_turn(self.follower.current)
        except BadInput as refusal:
            held = replace(turn.held(), seconds_still=0.0, pressed_at=None)
            self.follower.turn = replace(held, problem=refusal.message)

    def observe(self, observation: Observation) -> None:
        self.follower.observe(observation, may_score=self._may_score)

    def see(self, *, after_gap: bool) -> None:
        """Take in what the camera shows. `after_gap`: nobody saw how the table came to be so."""
        self.follower.see(after_gap=after_gap)
        self._corrections.fill_in_counted()

    def _in_turn(self, command: do.MatchCommand, turn: TurnState) -> None:
        play, state = turn.play, turn.play.round
        match command:
            case do.LayTiles(layout):
                self.follower.turn = turn.edited(play.laid_by_touch(layout))
                self._corrections.fill_in_counted()
            case do.ShowPhoto(layout):
                self.follower.turn = turn.edited(play.pictured(layout))
                self._corrections.fill_in_counted()
            case do.CorrectReading(layout):
                self._corrections.correct_reading(layout)
                self._corrections.fill_in_counted()
            case do.TellDiscard(source, discard, unseen):
                self.follower.turn = turn.edited(
                    replace(play, source=source, discard=discard, unseen=unseen)
                )
            case do.EndTurn():
                self._end_turn(turn)
            case do.CountPlay(count):
                self._check_can_end(turn)
                entered = play if play.verdict.legal else Play.unbegun(state)
                amendments.check_count(state, state.to_play, entered.count + count)
                table, unseen = entered.layout.table, entered.unseen + count
                self.follower.record(events.Played(state.to_play, table, unseen))
            case do.Overrule():
                if not play.is_begun:
                    raise BadInput(Message("nothing-to-allow", "There is no move to allow."))
                self.follower.record(play.as_turn())
            case do.PutBack():
                has_penalty = events.Penalised in state.rules.turn.moves
                is_penalised = has_penalty and turn.stage in (*PLAYING, Stage.FAULT)
                self.follower.turn = turn.waiting(
                    Stage.PENALTY if is_penalised else Stage.RESTORING
                )
            case do.SettlePenalty(ending):
                if ending:
                    self.follower.record(ending)
                self.follower.carry_on()
                if self.follower.current.play.table_changed:
                    self.follower.turn = self.follower.current.waiting(Stage.RESTORING)
            case do.CarryOn():
                self.follower.carry_on()
            case do.HoldTurn():
                self.follower.turn = turn.held()
            case do.AddTime():
                self.follower.turn = turn.with_extra_time()
            case do.AcceptTable(as_play):
                self._corrections.accept_table(as_play=as_play)
            case do.TrustRecord():
                self._corrections.trust_record()
            case do.GivePlay(player, onward):
                self._corrections.give_play(player, onward=onward)
                self.follower.give_play(player)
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
            self.follower.turn = replace(turn, pressed_at=pressed_at)
            return
        turn = replace(turn, pressed_at=None)
        if play.verdict.legal:
            self.follower.record(play.as_turn())
        elif not play.only_tidied:
            if not play.is_begun:  # as a discard game's turn with no discard
                raise BadInput(play.verdict.faults[0].message)
            self._challenge(turn)
        elif play.table_changed:
            moves = events.TableCorrected(play.layout.table), amendments.idle_turn(state)
            self.ledger.record(events.MovesAmended(state.length, state.length, moves))
            self.follower.next_turn()
        else:
            self.follower.record(amendments.idle_turn(state))

    def _challenge(self, turn: TurnState) -> None:
        """Melds that were tapped in may be those that earlier turns only counted."""
        play, state = turn.play, turn.play.round
        if not (state.unseen and play.table_changed and play.has_only_melds and not play.missing):
            self.follower.turn = turn.challenged()
        elif len(play.verdict.played) <= state.unseen:
            self.ledger.record(amendments.table_mended(state, play.layout.table))
            self.follower.turn = turn.released(Play.unbegun(self.follower.round))
        else:
            self.follower.turn = turn.waiting(Stage.MISMATCH)

    @property
    def _may_score(self) -> bool:
        sheet = self.sheet
        is_by_hand = bool(sheet and sheet.racks and sheet.number == self.game.round_number)
        return self.activity is Activity.PLAYING and not is_by_hand

    def _following(self) -> FollowingView | None:
        follower, scribe = self.follower, self.follower.scribe
        if not follower.is_observing:
            return None
        if scribe is None:
            return FollowingView({})
        belief = scribe.belief
        return FollowingView(
            {name: self._camera.as_shares(seat) for name, seat in belief.seats.items()},
            belief.is_named,
            follower.is_guessing,
            scribe.guess.mover,
            belief.best.has_bag,
            scribe.questions,
            scribe.racks,
        )

    def _fill_in_sheet(self) -> None:
        sheet = ScoreSheet.of(self.game, self.game.round_number, self.sheet)
        self.sheet = scribe.filled_in(sheet) if (scribe := self.follower.scribe) else sheet

    def _check_can_end(self, turn: TurnState) -> None:
        if self.phase is Phase.PAUSED or turn.stage not in (*PLAYING, Stage.FAULT):
            raise BadInput(_NOT_NOW)

    def _turn_pad(self) -> None:
        """Where only the score is kept, the next round's sheet always lies open."""
        game = self.game
        if game.is_score_only:
            is_over = game.is_ended or len(game.results) >= MOST_ROUNDS
            self.sheet = None if is_over else ScoreSheet.of(game, game.round_number, self.sheet)
            is_in_play = self.sheet and not self.sheet.ending_is_known
            if not (is_in_play and self.pad_timer and self.pad_timer.player in game.players):
                self.pad_timer = None

    def _passes_in(self, turn: TurnState, countdown: int) -> float | None:
        """Seconds until the turn passes by itself, if it is going to."""
        is_watched = self._camera.sight is not None and not self._camera.moving
        countdown *= not self.follower.is_observing
        if countdown and is_watched and turn.stage is Stage.READY and not self.is_interrupted:
            return max(countdown - turn.seconds_still, 0)
        return None
