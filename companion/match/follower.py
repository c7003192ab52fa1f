"""Following a match with nobody pressing anything: the inference's guesses, as events to record.

The guesses are the round's last moves, and are amended as they change. Whatever anyone else records
fixes the round as it then stands, and guessing begins again from there.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from companion.match.head_start import HeadStart, is_clear
from companion.match.inference import Guess, Inference, Question, Seating
from companion.match.score_sheet import ScoreSheet
from companion.match.turn import TurnState
from companion.match.view import FollowingView
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Game, Round, apply, events
from engine.game.events import Event, Move
from engine.game.players import NOT_IN_MATCH
from vision.live.players import Arrangement, Lull, Point, PoolSeen, Sign


class Follower:
    def __init__(self) -> None:
        self._inference: Inference | None = None  # of the round in play, or of the one just scored
        self._next: Inference | None = None  # of the round to come, once the table is clear
        self._head_start: HeadStart | None = None  # on that round, while the last awaits its score
        self._game: Game | None = None  # as it was last left here
        self._seating = Seating.unknown(())
        self._arrangement: Arrangement | None = None
        self._pool: PoolSeen | None = None
        self._answered: set[Question] = set()

    @property
    def is_watching(self) -> bool:
        return self._arrangement is not None

    @property
    def guess(self) -> Guess | None:
        return self._inference.guess if self._inference else None

    @property
    def seating(self) -> Seating:
        return self.guess.seating if self.guess else self._seating

    @property
    def has_guessed(self) -> bool:
        """Whether the round's last move is only a guess."""
        inference = self._inference
        return inference is not None and inference.guess.round is not inference.start.round

    def view(
        self, turn: TurnState | None, as_shares: Callable[[Point], tuple[float, float]]
    ) -> FollowingView | None:
        if not self.is_watching:
            return None
        seats = {name: as_shares(seat) for name, seat in self.seating.seats.items()}
        if (guess := self.guess) is None:
            return FollowingView(seats)
        return FollowingView(seats, guess.counts_are_low, self.questions(turn), guess.racks)

    def questions(self, turn: TurnState | None) -> tuple[Question, ...]:
        asked = self.guess.questions if self.guess else ()
        asked = tuple(question for question in asked if question not in self._answered)
        if turn and turn.is_left_illegal and self.doubts(turn):
            return (Question.who_played(turn.play.round.to_play), *asked)
        return asked

    def doubts(self, turn: TurnState) -> bool:
        """Whether the turn's faults rest on a guess about whose it is."""
        return self.is_watching and turn.play.depends_on_who

    def hear(self, sign: Sign, game: Game) -> None:
        self.keep_up(game)
        if isinstance(sign, PoolSeen):
            self._pool = sign
        elif isinstance(sign, Arrangement):
            self._arrangement = sign
        if self._next:
            self._next = self._next.seeing(sign)
        elif self._head_start and not isinstance(sign, Lull):  # which brings the racks' questions
            self._head_start = self._head_start.seeing(sign)
        elif self._inference:
            self._inference = self._inference.seeing(sign)
        elif game.round:
            self._inference = self._begun(game.round)
        if self._arrangement and is_clear(self._arrangement) and _is_played_out(game):
            self._head_start = self._head_start or HeadStart(self._arrangement)
        self._catch_up(game)

    def keep_up(self, game: Game) -> bool:
        """Whether anyone else had recorded something."""
        if is_behind := game is not self._game:
            self.fix(game)
        return is_behind

    def fix(self, game: Game) -> None:
        """The record stands as it is."""
        self._seating, self._game = self.seating, game
        self._inference, self._next = self._begun(game.round), None
        self._catch_up(game)

    def look_away(self, game: Game) -> None:
        """What happens from now until the next table is not seen."""
        if self.is_watching:
            self._arrangement = None
            self.fix(game)

    def tell_seat(self, player: str, side: Point) -> None:
        """The turns that were only guessed are guessed again."""
        if self._game is None or player not in self._game.players:
            raise BadInput(NOT_IN_MATCH)
        self._seating = self.seating.among(self._game.players).told(player, side)
        if self._inference:
            self._inference = self._inference.with_seating(self._seating)

    def tell_who(self, player: str) -> None:
        """The latest turn was this player's, and so is the seat that it was made from."""
        if self.guess and self.guess.side is not None:
            self.tell_seat(player, self.guess.side)

    def give_play(self, player: str) -> None:
        """The players give the latest play to this one. While the seats are still being learnt, it
        was the name that was wrong; later on, it was the arm."""
        guess = self.guess
        if (
            guess
            and guess.side is not None
            and len(guess.seating.seats) < len(guess.seating.players)
        ):
            self._seating, self._inference = guess.seating.told(player, guess.side), None

    def dismiss(self, question: Question) -> None:
        self._answered.add(question)

    def filled_in(self, sheet: ScoreSheet) -> ScoreSheet:
        """With the racks that were seen, for those who have entered none."""
        seen = self.guess.racks if self.guess else {}
        racks = {name: Snapshot(rack) for name, rack in seen.items() if rack.tiles}
        return replace(sheet, racks={**racks, **sheet.racks})

    def next_event(self, game: Game, *, may_score: bool) -> Event | None:
        """What brings the record nearer to the guess. Once it is stored, say so by `recorded`."""
        if self._next:
            is_dealt = self._next.steps and isinstance(self._next.signs[-1], Lull)
            return (
                self._next.start.round.deal if is_dealt or self._next.guess.round.length else None
            )
        guess = self.guess
        if guess is None:
            return None
        if game.round is None:  # scored from here, or there would be no guess
            assert game.before is not None
            stands = _amendment(game.results[-1].round, guess.round) is None
            return None if stands and self._scores(game.before) == game.event else events.Undone()
        return _amendment(game.round, guess.round) or (self._scores(game) if may_score else None)

    def recorded(self, game: Game) -> None:
        self._game = game
        if self._next:
            self._inference, self._next, self._answered = self._next, None, set()
        self._catch_up(game)

    def _catch_up(self, game: Game) -> None:
        """With the next round, as soon as the last is scored."""
        head_start = self._head_start
        if game.round and game.round.is_over:
            return
        self._head_start = None
        if head_start and not self._next and _is_played_out(game):
            with suppress(BadInput):  # a match has only so many rounds
                dealt = apply(game, events.RoundStarted(game.next_starter)).round
                assert dealt is not None
                self._next = head_start.followed(dealt, self.seating, self._pool)

    def _begun(self, state: Round | None) -> Inference | None:
        if state is None or self._arrangement is None:
            return None
        return Inference.of(state, self.seating, self._arrangement, self._pool)

    def _scores(self, game: Game) -> events.Scoring | None:
        """None if they need the players, as a win by Hand does, or if the racks can't be so."""
        guess = self.guess
        if not (guess and guess.are_racks_down and self._answered.issuperset(guess.unread)):
            return None
        with suppress(BadInput):
            sheet = self.filled_in(ScoreSheet.of(game, game.round_number))
            sheet.score(game)
            return sheet.event()
        return None


def _is_played_out(game: Game) -> bool:
    """Whether a clear table now means that the tiles were swept up for another round."""
    if game.round:
        return game.round.is_over and bool(game.round.table)
    return bool(game.results) and not game.is_ended


def _amendment(recorded: Round, guessed: Round) -> Move | events.MovesAmended | None:
    old, new = ([step.move for step in each.history if step.move] for each in (recorded, guessed))
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    same = min(len(old), len(new)) if same is None else same
    if same == len(old):
        move = new[same] if same < len(new) else None
        if not isinstance(move, events.Turn) or move.player == recorded.to_play:
            return move
    return events.MovesAmended(same, len(old), tuple(new[same:]))
