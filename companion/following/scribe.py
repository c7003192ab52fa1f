"""Writing down what the belief has settled: turns, scores, and the next deal."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from companion.following.belief import Belief, Seating
from companion.following.explanations import is_clear
from companion.following.guess import AT_REST, Guess, Question, Topic, guessed
from companion.following.guessed_turn import Turn
from companion.layout import Layout
from companion.match.score_sheet import ScoreSheet
from companion.snapshot import Snapshot
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, Round, apply, events
from vision.live.observing.observations import Arrangement


class Scribe:
    """Of one round, from the last press on. Each turn is one event, so it can take back its own."""

    def __init__(self, ledger: Ledger, arrangement: Arrangement, seating: Seating) -> None:
        game = ledger.game
        self._ledger, self.number, self._is_dealt = ledger, game.round_number, bool(game.round)
        start = game.round or apply(game, events.RoundStarted(game.next_starter)).round
        assert start is not None
        self.belief = Belief(start, arrangement, seating, is_dealt=self._is_dealt)
        self.guess = Guess()
        self.round = game.round  # with the turns that are only guessed
        self.answered: set[Question] = set()
        self._stored: tuple[Turn, ...] = ()
        self._shown: object = ()

    @property
    def questions(self) -> tuple[Question, ...]:
        is_scored = len(self._ledger.game.results) >= self.number
        asked = () if is_scored else self.guess.questions
        return tuple(each for each in asked if each not in self.answered)

    @property
    def racks(self) -> Mapping[str, Layout]:
        return self.guess.racks.laid if self.guess.racks else {}

    @property
    def is_done(self) -> bool:
        """Whether its round is over and the table has been cleared for the next."""
        is_past = self._is_dealt and self._ledger.game.round is None
        return is_past and is_clear(self.belief.timeline.table)

    def update(self, *, may_score: bool) -> None:
        self.belief.update()
        if self._ledger.game.round and (whole := self.belief.swept_after) is not None:
            self._leave_unfinished(whole)
            return
        self.guess = guess = guessed(self.belief, self._stored)
        if not self._is_dealt and guess.is_dealt:
            starter = guess.shown[0].player if guess.shown else None
            self._ledger.record(events.RoundStarted(starter or self.belief.start.to_play))
            self._is_dealt = True
        if self._ledger.game.round:
            self._take_back(len(guess.kept))
            self._store(guess.settled)
        if may_score and self._is_dealt and guess.are_racks_at_rest:
            self._score()
        self._show()

    def confirm(self) -> None:
        """The players have acted on what they were shown, so it is a guess no longer."""
        if self._ledger.game.round:
            self._store(self.guess.shown)
            self._show()

    def filled_in(self, sheet: ScoreSheet) -> ScoreSheet:
        """With the racks that were seen, for those who have entered none."""
        racks = {name: Snapshot(rack) for name, rack in self.racks.items() if rack.tiles}
        return replace(sheet, racks={**racks, **sheet.racks})

    def _take_back(self, kept: int) -> None:
        while len(self._stored) > kept:
            self._ledger.record(events.Undone())
            self._stored = self._stored[:-1]

    def _leave_unfinished(self, whole: float) -> None:
        """The round was given up, or its last play was missed. Shuffling and dealing are no turns
        of it, so it keeps those that were shown by the time that the table was `whole`."""
        timeline = self.belief.timeline
        if timeline.watermark > timeline.latest.time + AT_REST:
            turns = tuple(takewhile(lambda turn: turn.time <= whole, self.guess.shown))
            self._take_back(len(turns))
            self._store(turns)
            self._ledger.record(events.RoundLeftOpen(self.number))

    def _store(self, turns: tuple[Turn, ...]) -> None:
        for turn in turns[len(self._stored) :]:
            state = self._ledger.game.round
            if state and not state.is_over:  # a blocked round may end before all have passed again
                self._ledger.record(turn.event(state))
                self._stored += (turn,)

    def _show(self) -> None:
        game, guesses = self._ledger.game, self.guess.shown[len(self._stored) :]
        shown = game.round, [turn.deed for turn in guesses]
        if shown != self._shown:
            self._shown, self.round = shown, _followed(game, guesses)

    def _score(self) -> None:
        """Only if the racks fit all that is known, or the players have said that they are right."""
        game, racks = self._ledger.game, self.guess.racks
        assert racks is not None
        vouched = {each.player for each in self.answered if each.topic is Topic.RACK}
        if self.belief.is_named and vouched.issuperset(racks.doubtful):
            with suppress(BadInput):  # they need the players, as a win by Hand does
                sheet = self.filled_in(ScoreSheet.of(game, self.number))
                sheet = sheet if game.round else self.filled_in(replace(sheet, racks={}))
                if game.round or sheet.score(game) != game.results[self.number - 1].score:
                    sheet.score(game)
                    self._ledger.record(sheet.event())
                return
        if game.round and racks.is_swept:
            read = {name: rack.tiles for name, rack in racks.laid.items()}
            self._ledger.record(events.RoundLeftOpen(self.number, read))


def _followed(game: Game, turns: tuple[Turn, ...]) -> Round | None:
    """As far as the rules let them follow."""
    with suppress(BadInput):
        for turn in turns:
            game = apply(game, turn.event(game.round)) if game.round else game
    return game.round
