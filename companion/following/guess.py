"""What the belief is sure enough of to store, to show, and to ask about."""

import math
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial

from companion.following.belief import Belief, probability
from companion.following.guessed_turn import Slip, Turn
from companion.following.hypothesis import Hypothesis
from companion.following.outcomes import State
from companion.following.racks import Racks
from companion.following.timeline import Placement, Timeline, likeliest
from companion.layout import Layout
from engine.messages import Message
from engine.words import tiles_in_words
from vision.live.observing.observations import Point

# Probabilities.
STORED = 0.95
SHOWN = 0.85
FAULTY = 0.6
STRUCK_OUT = 0.1
# Seconds with no tile moved.
HANDS_OFF = 1.5  # after which a legal play is shown as over
AT_REST = 6.0  # after which a doubt about the racks is voiced; most are answered by the next tile


class Topic(StrEnum):
    WHO_PLAYED = "who-played"  # it settles who sits where
    WHO_LAID = "who-laid"  # while the camera was away
    SLIP = "slip"
    ILLEGAL_TURN = "illegal-turn"
    RACK = "rack"
    RACK_UNREAD = "rack-unread"  # it takes more than a yes


@dataclass(frozen=True)
class Question:
    topic: Topic
    message: Message
    player: str | None = None  # whom it is about
    turn: int = 0  # which of the turns since the last press
    rack: Layout = field(default_factory=Layout)  # the tiles that it is about, as they were read
    ids: frozenset[int] = frozenset()  # of tiles that are nobody's


@dataclass(frozen=True)
class Guess:
    """The turns are those since the last press, and each list begins with the one before it."""

    kept: tuple[Turn, ...] = ()  # of those that are stored already
    settled: tuple[Turn, ...] = ()
    shown: tuple[Turn, ...] = ()
    mover: str | None = None  # who seems to be at work on the next
    has_fault: bool = False  # the next was ended illegally
    is_dealt: bool = False
    racks: Racks | None = None
    are_racks_at_rest: bool = False
    questions: tuple[Question, ...] = ()


def guessed(belief: Belief, stored: tuple[Turn, ...]) -> Guess:
    """Names that are in doubt are shown as the likeliest, and stored once the round is over."""
    named = [each for each in belief.beam if each.naming.first == belief.best.naming.first]
    while stored and probability(partial(_has, stored), named) < STRUCK_OUT:
        stored = stored[:-1]
    beam = [each for each in named if _has(stored, each)]
    best, now = beam[0], belief.timeline.watermark
    racks = Racks.seen_by(belief, best)
    still = now - max((a.time for a in belief.acts if isinstance(a, Placement)), default=-math.inf)
    closed, ended = _extent(best, racks, belief.timeline, still)

    def prefix(given: int, most: int, least: float, *, must_be_past: bool) -> tuple[Turn, ...]:
        """Of the best turns, those that are `given` and as many more as are likely enough."""
        given = max(given, len(stored))
        among = [each for each in beam if _has(best.record[:given], each)]
        for count in range(most, given, -1):
            has = partial(_has, best.record[:count], past=count * must_be_past)
            if probability(has, among) >= least:
                return best.record[:count]
        return best.record[:given]

    is_over = racks is not None and (racks.is_swept or now - racks.time > HANDS_OFF)
    lap = 0 if is_over else len(best.start.racks)  # after which little is ever revised
    settled = prefix(closed - lap, closed, STORED, must_be_past=True)
    settled = settled if belief.is_named or is_over else stored
    shown = prefix(max(closed - 1, len(settled)), ended, SHOWN, must_be_past=False)
    is_whole = len(shown) == len(best.record)

    ending = math.inf if best.fault is None else best.turns[best.fault :][:2][-1].time
    is_faulty = probability(lambda each: each.fault is not None, beam) >= FAULTY
    questions = [*_about_names(belief, shown)]
    if racks and is_whole and (racks.is_swept or now - racks.time > AT_REST):
        questions += _about_racks(racks)
    else:
        questions += _about_turns(belief, shown[: max(min(closed, len(best.record) - 2), 0)])
    has_dealt = best.dealer is not None and best.time < now - AT_REST
    return Guess(
        kept=stored,
        settled=settled,
        shown=shown,
        mover=None if is_whole else best.record[len(shown)].player,
        has_fault=is_faulty and ending <= now and still > 0 and len(shown) == closed,
        is_dealt=has_dealt or any(turn.is_play for turn in shown) or (is_whole and bool(shown)),
        racks=racks if is_whole else None,
        are_racks_at_rest=is_over and len(settled) == len(best.record),
        questions=(*questions, *_about_gaps(belief)),
    )


def _extent(
    best: Hypothesis, racks: Racks | None, timeline: Timeline, still: float
) -> tuple[int, int]:
    """How many of its turns are past, and how many are over. None is, from a fault on."""
    if best.fault is not None:
        count = sum(not turn.is_recorded for turn in best.turns[: best.fault])
        return count, count
    ended = sum(turn.time <= timeline.watermark for turn in best.record)
    if racks and best.winner and best.racks[best.winner] and not racks.are_several_down:
        ended = min(ended, len(best.record) - 1)  # it may be a play that looks like a rack
    closed = min(_closed(best), ended)
    is_resting = best.state not in (State.LEGAL, State.OUT) or still > HANDS_OFF
    is_open = best.state in (State.UNFINISHED, State.PUT_BACK) or not is_resting
    was_undone = best.time == timeline.start  # and nobody has acted since
    return closed, closed if is_open or was_undone else ended


def seat_of(belief: Belief, turn: Turn) -> Point | None:
    """Where the arm of a turn's latest act came from."""
    acts = (a for a in belief.acts if isinstance(a, Placement) and a.time == turn.time)
    return likeliest(tuple(entry for act in acts for entry in act.entries))


def _has(turns: Sequence[Turn], hypothesis: Hypothesis, past: int = 0) -> bool:
    is_same = hypothesis.deeds[: len(turns)] == tuple(turn.deed for turn in turns)
    return is_same and _closed(hypothesis) >= past


def _closed(hypothesis: Hypothesis) -> int:
    """How many of its turns are past, since another player has acted."""
    return max(len(hypothesis.record) - (hypothesis.state is not State.SHOWING), 0)


def _about_names(belief: Belief, shown: Sequence[Turn]) -> Iterator[Question]:
    """With the pool in view, the first lap answers it."""
    plays = [(at, turn) for at, turn in enumerate(shown) if turn.player and turn.played]
    is_late = len(belief.best.record) > len(belief.start.racks) + 1 or belief.seating.bag > SHOWN
    if plays and is_late and not belief.is_named:
        at, turn = plays[0]
        message = Message(
            "who-played",
            "Was it {player} who played {tiles}?",
            player=turn.player,
            tiles=tiles_in_words(turn.played),
        )
        yield Question(Topic.WHO_PLAYED, message, turn.player, at)


def _about_turns(belief: Belief, past: Sequence[Turn]) -> Iterator[Question]:
    """Only of the last lap: what the players have let stand longer, they have accepted."""
    for at, turn in list(enumerate(past))[-len(belief.start.racks) :]:
        if turn.player and turn.is_play and not turn.is_sound:
            message = Message(
                "turn-unclear",
                "Was {player}'s turn all right? It didn't look legal from here.",
                player=turn.player,
            )
            yield Question(Topic.ILLEGAL_TURN, message, turn.player, at)
        elif turn.player and turn.slip:
            yield Question(Topic.SLIP, _slip_in_words(turn.slip, turn.player), turn.player, at)


def _about_gaps(belief: Belief) -> Iterator[Question]:
    for act in belief.acts:
        if isinstance(act, Placement) and act.is_in_gap and act.player is None:
            yield from _about_gap(act, belief.timeline.told)


def _about_gap(act: Placement, told: Container[int]) -> Iterator[Question]:
    """Row by row, since the gap may have held several turns."""
    new = {each.first: each.tile for each in act.lying if each.laid.time == act.time}
    for row in act.rows:
        if ids := [each for each in row if each in new and each not in told]:
            tiles = tuple(new[each].tile for each in ids)
            message = Message(
                "who-laid",
                "Who laid {tiles} while the camera was away?",
                tiles=tiles_in_words(tiles),
            )
            yield Question(Topic.WHO_LAID, message, rack=Layout.of([tiles]), ids=frozenset(ids))


def _slip_in_words(slip: Slip, player: str) -> Message:
    match slip:
        case Slip.OUT_OF_TURN:
            return Message("out-of-turn-seen", "Did {player} go out of turn?", player=player)
        case Slip.DREW_AND_PLAYED:
            return Message("drew-and-played", "Did {player} both draw and play?", player=player)
        case Slip.DREW_TWICE:
            return Message("drew-twice", "Did {player} draw more than one tile?", player=player)


def _about_racks(racks: Racks) -> Iterator[Question]:
    for name in racks.doubtful:
        rack, topic = racks.laid[name], Topic.RACK
        seen, counted = len(rack.tiles), racks.counted[name] if racks.counted else None
        if not seen or (counted and 2 * seen < counted):
            topic = Topic.RACK_UNREAD
            message = Message(
                "rack-unread",
                "Which tiles does {player} have left? Lay them nearer the camera, or tap them in.",
                player=name,
            )
        elif counted is not None and 0 < counted != seen:
            message = Message.plural(
                "rack-miscounted",
                "Does {player} have {count} tile left? The turns came to {counted}.",
                "Does {player} have {count} tiles left? The turns came to {counted}.",
                seen,
                player=name,
                counted=counted,
            )
        else:
            message = Message("rack-unsure", "Are {player}'s tiles read rightly?", player=name)
        yield Question(topic, message, name, rack=rack)
