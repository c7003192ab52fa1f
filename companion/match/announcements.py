"""What is said aloud, so that nobody has to watch the screen.

It is made from the view, which holds no rack and no hint, so neither can ever be spoken.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from companion.match.descriptions import move_in_words
from companion.match.view import MatchView, Phase, TurnView
from engine.game import Game, standings
from engine.messages import Message, joined, phrase, plural_phrase
from engine.words import listed

NEARLY_UP = 10  # seconds
# Seconds for which a turn must stand before it is called, as the camera may yet think again.
TURN_SETTLES = 1.0
QUESTION_SETTLES = 5.0  # most are answered by what happens next


class Voice(StrEnum):
    QUIET = auto()
    BRIEF = auto()
    FULL = auto()


class Chime(StrEnum):
    TURN = auto()
    TIMER = auto()
    FAULT = auto()
    SCORE = auto()


ALARMS = (Chime.TIMER, Chime.FAULT)  # these sound even if the voice is quiet


@dataclass(frozen=True)
class Announcement:
    about: object  # it is made once for as long as this stays the same
    chime: Chime  # for a device that has no voice
    brief: str
    full: str = ""
    delay: float = 0.0  # seconds

    def words(self, voice: Voice) -> str:
        return {Voice.BRIEF: self.brief, Voice.FULL: self.full or self.brief}.get(voice, "")


class Announcer:
    """Gives each announcement once. What was already so when it began goes unsaid."""

    def __init__(self, match: MatchView | None) -> None:
        self._made = {each.about for each in _standing(match)}
        self._since: dict[object, float] = {}

    def due(self, match: MatchView | None, now: float) -> list[Announcement]:
        standing = list(_standing(match))
        self._since = {each.about: self._since.get(each.about, now) for each in standing}
        self._made &= self._since.keys()
        due = [
            each
            for each in standing
            if each.about not in self._made and now - self._since[each.about] >= each.delay
        ]
        self._made |= {each.about for each in due}
        return due


def _standing(match: MatchView | None) -> Iterator[Announcement]:
    if match is None:
        return
    for question in match.following.questions[:1] if match.following else ():
        yield Announcement(question, Chime.TURN, question.message, delay=QUESTION_SETTLES)
    if timer := match.pad_timer:
        whose = phrase("{player}'s turn.", player=timer.player)
        yield Announcement(("turn", timer.player), Chime.TURN, whose)
        yield from _of_time(timer.player, timer.seconds_left, timer.limit)
    if match.turn is None:
        if match.game.results and not match.game.results[-1].is_open:
            yield _scores(match.game)
    elif match.phase is Phase.ROUND_OVER:
        out = match.turn.play.round.gone_out
        words = phrase("{player} is out!", player=out) if out else phrase("Nobody can go on.")
        then = phrase("Lay your racks face up.")
        yield Announcement(("out", out), Chime.SCORE, words, joined(words, then))
    elif match.phase not in (Phase.PAUSED, Phase.DEALING):
        yield from _of_turn(match, match.turn)


def _of_turn(match: MatchView, turn: TurnView) -> Iterator[Announcement]:
    state, player = turn.play.round, turn.play.round.to_play
    whose = phrase("{player}'s turn.", player=player)
    last = phrase("{move}.", move=move_in_words(state.last_turn)) if state.last_turn else ""
    yield Announcement(("turn", player), Chime.TURN, whose, joined(last, whose), TURN_SETTLES)
    if match.phase is Phase.FAULT:
        faults = [fault.message for fault in turn.play.verdict.faults]
        yield Announcement(("fault", *faults), Chime.FAULT, joined(*faults[:1]), joined(*faults))
    elif match.phase is Phase.MISMATCH:
        differ = phrase("The table and the record differ.")
        yield Announcement("mismatch", Chime.FAULT, differ, delay=TURN_SETTLES)
    elif turn.is_out_of_time or turn.seconds_left:
        yield from _of_time(player, turn.seconds_left or 0, turn.play.rules.turn_seconds)


def _of_time(player: str, left: int, limit: int) -> Iterator[Announcement]:
    if not left:
        up = phrase("{player}, your time is up.", player=player)
        yield Announcement(("time", player), Chime.TIMER, up)
    elif left <= NEARLY_UP < limit:
        nearly = plural_phrase(
            "{player}, {count} second left.", "{player}, {count} seconds left.", left, player=player
        )
        yield Announcement(("nearly", player), Chime.TURN, nearly)


def _scores(game: Game) -> Announcement:
    score, ranked = game.results[-1].score, standings(game)
    first = [each.player for each in ranked if each.place == 1]
    won = plural_phrase(
        "{players} wins the round.",
        "{players} win the round.",
        len(score.winners),
        players=listed(score.winners),
    )
    points = joined(*(_points(name, points) for name, points in score.scores.items()))
    leads = plural_phrase("{players} leads.", "{players} lead.", len(first), players=listed(first))
    totals = joined(phrase("In all:"), *(_points(each.player, each.points) for each in ranked))
    if game.is_decided:
        champions = plural_phrase(
            "{players} wins the match!",
            "{players} win the match!",
            len(first),
            players=listed(first),
        )
        return Announcement(("ended", *first), Chime.SCORE, champions, joined(champions, totals))
    full = joined(won, points, totals if len(game.results) > 1 else "", leads)
    about = "scores", len(game.results), *score.scores.items()
    return Announcement(about, Chime.SCORE, joined(won, points), full)


def _points(player: str, points: int) -> Message:
    """A voice may drop a minus sign, or read it as a dash."""
    if points < 0:
        return phrase("{player}: minus {points}.", player=player, points=-points)
    return phrase("{player}: {points}.", player=player, points=points)
