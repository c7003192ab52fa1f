"""Whose turn it is, and in what phase.

A press is certain: it confirms what was shown, and the belief begins again from the record as the
press leaves it. With no camera, or with following off, presses are all there is.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Protocol

from companion.following.belief import Seating
from companion.following.explanations import is_clear
from companion.following.guess import Guess, Question, Topic, seat_of
from companion.following.play import Play, Sight
from companion.following.scribe import Scribe
from companion.following.turn import UNFOLLOWED, Stage, TurnState
from companion.layout import Layout
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, Round, events
from engine.game.events import Event
from engine.game.players import NOT_IN_MATCH
from engine.tiles import Row, Table, tiles_of, without
from vision.live.observing.observations import (
    Arrangement,
    Observation,
    Point,
    Watermark,
)

Shares = tuple[float, float]  # of the picture's width and height


class Camera(Protocol):
    sight: Sight | None

    def correct(self, was: Layout, layout: Layout) -> None: ...
    def deal(self, game: Game) -> None: ...
    def seat_at(self, place: Shares) -> Point: ...


class Follower:
    def __init__(self, ledger: Ledger, camera: Camera) -> None:
        self.ledger = ledger
        self.camera = camera
        self.turn: TurnState | None = None  # None between rounds
        self.scribe: Scribe | None = None  # while the players are observed
        self.old_rows: Table | None = ()  # that may lie there from before; None if nobody knows
        self.owed: Row = ()  # tiles of a play that was taken back, until they leave the table
        # The states that a misreading's correction led to. Undoing one also tells the camera.
        self.corrected: set[Round] = set()
        self.told_seats: Mapping[str, Shares] = {}  # until there is a picture to place them in
        self._seating = Seating.unknown(ledger.game.players)
        self._arrangement: Arrangement | None = None
        self._last_play: Point | None = None  # where its arm came from
        self._is_tapped = False  # a seat, on the picture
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
        """As it is recorded."""
        assert self.game.round is not None
        return self.game.round

    @property
    def guess(self) -> Guess:
        return self.scribe.guess if self.scribe else Guess()

    @property
    def is_guessing(self) -> bool:
        """Whether the turn in hand follows others that are only guessed."""
        return self.turn is not None and self.turn.play.round.length > self.round.length

    @property
    def is_observing(self) -> bool:
        return self._arrangement is not None and self.camera.sight is not None

    # What the camera says

    def see(self, *, after_gap: bool) -> None:
        """Take in what the camera shows. `after_gap`: nobody saw how the table came to be so."""
        turn, sight = self.turn, self.camera.sight
        if turn is None or turn.play.round.is_over:
            return
        if sight is None:
            self.turn = turn.without_camera()
            return
        if turn.stage in UNFOLLOWED:  # following goes on from this table, not from the last
            self._seating, self.scribe = self._seating_now, None
        play = turn.play.pictured(sight.with_rows_outside(turn.play.round.table))
        if turn.is_dealing and play.shows_leftovers(self.old_rows):
            self.turn = turn.waiting(Stage.DEALING)
            return
        if sight.discards is not None and events.Source.DISCARD in play.round.rules.turn.sources:
            turn, play = turn.with_discard_area(sight.discards, play)
        if self.owed and len(without(self.owed, play.verdict.played)) == len(self.owed):
            self.owed, turn = (), turn.released(turn.play)
        if play.entered == turn.play.entered and not (turn.is_dealing or self.owed):
            self.turn = replace(turn, play=play)
            return
        turn = replace(turn.showing(play), undoable=(), redoable=())
        if self.owed:
            turn = turn.waiting(Stage.RESTORING)
        elif after_gap and play.missing and not play.is_swept:
            turn = turn.waiting(Stage.MISMATCH)
        self.turn = turn.held() if after_gap else turn

    def observe(self, observation: Observation, *, may_score: bool) -> None:
        is_first = self._arrangement is None
        if isinstance(observation, Arrangement):
            self._arrangement = observation
        elif self._arrangement:
            self._arrangement = replace(self._arrangement, time=observation.time)
        if self.scribe is None or (self.turn and self.turn.stage in UNFOLLOWED):
            self._begin_anew(after_gap=is_first)
            return
        self.scribe.belief.observe(observation)
        if isinstance(observation, Watermark):
            self._follow(may_score=may_score)

    def look_away(self) -> None:
        """From now on only presses count."""
        if self._arrangement:
            with suppress(BadInput), self.press():
                pass
            self._arrangement = None
            self._begin_anew()

    # What the players say

    @contextmanager
    def press(self, *, confirms: bool = True) -> Iterator[None]:
        """Around anything that the players do to the record, or to the turn in hand."""
        if self.scribe and self.turn:
            plays = (turn for turn in reversed(self.scribe.belief.best.turns) if turn.is_play)
            if play := next(plays, None):
                self._last_play = seat_of(self.scribe.belief, play) or self._last_play
            if confirms:
                self.scribe.confirm()
            self._go_on_from(self.round)
        game = self.game
        try:
            yield
        finally:
            if self.game is not game:
                self._begin_anew()
            elif self.scribe and self.scribe.round and self.turn:
                self._go_on_from(self.scribe.round)

    def tell_seat(self, player: str, place: Shares) -> None:
        """The others follow from it, and the turns since the last press are weighed again."""
        if player not in self.game.players:
            raise BadInput(NOT_IN_MATCH)
        self._is_tapped = True
        if self.scribe:
            self._seat(player, self.camera.seat_at(place))
        else:
            self.told_seats = {player: place}

    def give_play(self, player: str) -> None:
        """The latest play was this player's. In the first lap it was the name that was wrong, and
        later on the arm."""
        turns = len(who_did_what(self.round))
        is_early = not self.game.results and turns <= 2 * len(self.game.players)
        if self._last_play is not None and is_early and not self._is_tapped:
            self._seating, self.scribe = self._seating_now.told({player: self._last_play}), None

    def answer(self, question: Question, player: str | None, *, may_score: bool) -> None:
        scribe = self.scribe
        if scribe is None or question not in scribe.questions:
            return  # a later observation has answered it
        belief, player = scribe.belief, player or question.player
        if question.topic is Topic.WHO_LAID and player:
            belief.timeline.told |= dict.fromkeys(question.ids, player)
        elif question.topic is Topic.WHO_PLAYED and player:
            if seat := seat_of(belief, scribe.guess.shown[question.turn]):
                belief.tell_seat(player, seat)
        elif question.topic is not Topic.RACK_UNREAD:  # only the tiles can answer that
            scribe.answered.add(question)
        self._follow(may_score=may_score)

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
                self.camera.deal(self.game)
                self._arrangement = None
            self.see(after_gap=True)
        elif isinstance(event, events.Turn):
            self.next_turn()
        else:
            amended = before if isinstance(event, events.Undone) else after
            self._follow_amendment(before, is_misread=not is_replay or amended in self.corrected)

    def next_turn(self, state: Round | None = None) -> None:
        sight = self.camera.sight
        area = sight.discards if sight else None
        play = Play.unbegun(state or self.round)
        self.turn = TurnState(play, discards_before=area, discards_seen=area)
        self.see(after_gap=False)

    def take_up(self, play: Play) -> None:
        """Begin a turn that is already under way. It waits for the players."""
        sight = self.camera.sight
        area = sight.discards if sight else None
        turn = TurnState(play, discards_before=play.round.discards, discards_seen=area)
        self.turn = turn.showing(play).held()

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

    # From the belief to the turn in hand

    @property
    def _seating_now(self) -> Seating:
        """When somebody joins or leaves, the others shift their chairs."""
        seating = self.scribe.belief.seating if self.scribe else self._seating
        return (
            seating if seating.players == self.game.players else Seating.unknown(self.game.players)
        )

    def _seat(self, player: str, seat: Point) -> None:
        assert self.scribe is not None
        self.scribe.belief.tell_seat(player, seat)
        self._follow(may_score=False)

    def _begin_anew(self, *, after_gap: bool = False) -> None:
        self._seating, self.scribe, game = self._seating_now, None, self.game
        if (arrangement := self._arrangement) is None or game.is_ended:
            return
        if seats := {n: self.camera.seat_at(at) for n, at in self.told_seats.items()}:
            is_theirs = set(seats) <= set(game.players)
            self._seating = self._seating.told(seats) if is_theirs else self._seating
            self.told_seats = {}
        if game.round or (game.results and is_clear(arrangement.table)):
            is_unseen = after_gap and bool(game.round and game.round.length)
            with suppress(BadInput):  # a match has only so many rounds
                self.scribe = Scribe(self.ledger, arrangement, self._seating)
            if self.scribe and is_unseen:
                self.scribe.belief.begin_after_gap()

    def _follow(self, *, may_score: bool) -> None:
        scribe = self.scribe
        assert scribe is not None
        try:
            scribe.update(may_score=may_score)
        except BadInput as refusal:  # the next observation tries again
            self.turn = self.turn and replace(self.turn, problem=refusal.message)
            return
        if scribe.is_done:
            self.turn = None
            self._begin_anew()
        elif scribe.round is None:
            self.turn = None
        else:
            self._go_on_from(scribe.round)
            if scribe.guess.has_fault:
                self.turn = self.current.challenged()

    def _go_on_from(self, state: Round) -> None:
        """A guess that only revises the past, or is stored, leaves the turn's clocks running."""
        was = self.turn
        if was and was.play.round is state:
            return
        if was and who_did_what(was.play.round) == who_did_what(state):
            self.turn = replace(was, play=replace(was.play, round=state))
            return
        self.next_turn(state)

    def _enter_round(self) -> None:
        state, self.owed = self.game.round, ()
        self.turn = TurnState(Play.unbegun(state)) if state else None
        if state and not state.table and state.last_turn is None:
            earlier, sight = round_before(self.game), self.camera.sight
            lying = sight.layout.table if sight else ()
            self.old_rows = (
                (*(earlier.table if earlier else ()), *lying) if earlier or sight else None
            )
            self.turn = replace(self.current, wait=Stage.JUST_DEALT)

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


def round_before(game: Game) -> Round | None:
    """The round before the one in play, scored or not."""
    earlier, deal = game.before, game.round and game.round.deal
    while earlier and (earlier.round is None or earlier.round.deal is deal):
        earlier = earlier.before
    return earlier.round if earlier else None
