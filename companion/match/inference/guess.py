"""What the likeliest account says of the round, and what is worth asking the players."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from statistics import median_low

from companion.layout import LaidTile, Layout
from companion.match.inference.accounts import MISCOUNT, Account, Period
from companion.match.inference.acts import Lay
from companion.match.inference.racks import Racks, assigned, is_swept, laid_since
from companion.match.inference.seating import Seating
from engine.errors import BadInput
from engine.game import Round, events
from engine.messages import Message
from engine.tiles import Row, sorted_tiles
from vision.live.players import Lying, Point

# Costs, as in `accounts`.
A_RACK_SHOWN = 6.0  # is won back for each loser, once all have laid one
PLAIN_MISFIT, MORE_MISFIT = 4, 0.2  # beyond so many tiles, each costs only this
CLOSE_CALL = 1.5  # another account this near makes it worth asking who played
UNREADABLE = 0.5  # of a rack; with more unsure or missing, the score waits for the players
SLIP = 1  # tiles by which a wrong count may leave the racks short; more are out of sight


class Topic(StrEnum):
    WHO_PLAYED = "who-played"
    ILLEGAL_TURN = "illegal-turn"
    WENT_OUT = "went-out"
    RACK = "rack"
    RACK_UNREAD = "rack-unread"  # it takes more than a yes


@dataclass(frozen=True)
class Question:
    topic: Topic
    player: str  # whom it is about
    message: Message
    turn: int | None = None  # the round's length after the move that it is about
    rack: Layout = field(default_factory=Layout)  # as it was read, if it is about that

    @classmethod
    def who_played(cls, player: str, turn: int | None = None) -> "Question":
        message = Message("who-played", "Was that {player}'s turn?", player=player)
        return cls(Topic.WHO_PLAYED, player, message, turn)


@dataclass(frozen=True, eq=False)
class Guess:
    round: Round  # with the turns as they are now best shown
    seating: Seating
    counts_are_low: bool = False  # racks hold at least so many tiles
    racks: dict[str, Layout] = field(default_factory=dict)  # as far as they are laid down
    are_racks_down: bool = False
    unread: tuple[Question, ...] = ()  # about racks; no score is guessed without a yes to each
    questions: tuple[Question, ...] = ()
    side: Point | None = None  # that the latest turn's arm came from


def guessed(
    accounts: Sequence[Account], lays: Sequence[Lay], hands_off: float, lull: float, in_lull: bool
) -> Guess:
    """`hands_off` and `lull` are the times of the latest.

    Racks that are only half laid down say nothing of the counts, so they wait for a lull, or
    for the sweeping up."""
    is_swept_up = bool(lays) and is_swept(accounts[0].lay, lays[-1])
    at_rest = [lay for lay in lays if is_swept_up or lay.seen < lull]
    ranked = sorted(
        (replace(each, cost=each.cost + _racks_cost(each, at_rest)) for each in accounts),
        key=lambda account: account.cost,
    )
    best = ranked[0]
    guess = Guess(_shown(best, hands_off), best.seating, best.counts_are_low)
    if best.turn:
        guess = replace(guess, side=best.seating.seats.get(best.turn.player))
    questions = [*_about_turns(guess.round, best), *_about_who(guess.round, ranked)]
    if best.period is Period.SHOWING:
        racks = _racks(best, lays)
        adds_up = not (best.counts_are_low or _misfit(best, racks))
        rested = _racks(best, at_rest)
        racks = racks if adds_up or not rested else rested
        is_final = adds_up or bool(rested)
        in_lull |= bool(rested) and _faces(racks) == _faces(rested)  # it stays while they sweep up
        questions = list(_about_racks(best, racks))
        guess = replace(
            guess,
            racks={name: _as_layout(rack) for name, rack in racks.items()},
            are_racks_down=is_final,
            unread=tuple(q for q in questions if not _can_be_scored(best, racks, q.player)),
        )
    # Most doubts are answered by the next sign, so they are voiced only if none comes.
    return replace(guess, questions=tuple(questions)) if in_lull else guess


def _shown(account: Account, hands_off: float) -> Round:
    """The open turn is shown once it could be a whole one, and its player's hands have left it."""
    turn, verdict = account.turn, account.verdict
    is_draw = turn and turn.takes and not account.round.rules.has_discards
    if (verdict.legal and hands_off >= account.time) if verdict else is_draw:
        is_out = verdict is not None and account.left == 0 and not account.counts_are_low
        with suppress(BadInput):
            return account.closed(out=is_out).round
    return account.round


def _losers(account: Account) -> list[str]:
    return [name for name in account.round.players if name != account.round.gone_out]


def _racks(account: Account, lays: Sequence[Lay]) -> Racks:
    """As they last lay before the sweeping up. One that was picked up again is remembered."""
    seats, racks = account.seating.seats, Racks()
    seats = {name: seats[name] for name in _losers(account) if name in seats}
    for lay in (lay for lay in lays if lay.time >= account.lay.time):
        if is_swept(account.lay, lay):
            break
        now = assigned(laid_since(account.lay, lay), lay.laid_from, seats, account.round.racks)
        lost = sum(map(len, racks.values())) - sum(map(len, now.values()))
        racks = now if lost < 2 else {n: max(racks[n], now[n], key=len) for n in now}
    return racks if any(racks.values()) else {}


def _surplus(account: Account, racks: Racks) -> dict[str, int]:
    """How many more tiles each player had than the turns explain. Laps of draws from a bag leave
    no trace, but they give everyone the same."""
    more = {name: len(racks.get(name, ())) - size for name, size in account.counted.items()}
    laps = max(median_low(more.values()), 0) if account.counts_are_low else 0
    return {name: count - laps for name, count in more.items()}


def _misfit(account: Account, racks: Racks) -> int:
    return sum(map(abs, _surplus(account, racks).values()))


def _racks_cost(account: Account, lays: Sequence[Lay]) -> float:
    if account.period is not Period.SHOWING:
        return 0.0
    racks, losers = _racks(account, lays), _losers(account)
    if not all(racks.get(name) for name in losers):
        return 0.0
    misfit = _misfit(account, racks)
    cost = MISCOUNT * min(misfit, PLAIN_MISFIT) + MORE_MISFIT * misfit
    return cost - A_RACK_SHOWN * len(losers)


def _is_readable(account: Account, racks: Racks, name: str) -> bool:
    rack = racks.get(name, ())
    missing = max(account.round.racks[name] - len(rack), 0)
    unread = sum(each.unsure for each in rack) + missing
    return bool(rack) and unread <= max(UNREADABLE * (len(rack) + missing), 1)


def _can_be_scored(account: Account, racks: Racks, name: str) -> bool:
    """Not if it is short of tiles that no other rack has either: they would count for nothing."""
    short = {
        each: account.round.racks[each] - len(racks.get(each, ())) for each in _losers(account)
    }
    is_partly_hidden = short[name] > 0 and sum(short.values()) > SLIP
    return _is_readable(account, racks, name) and not is_partly_hidden


def _faces(racks: Racks) -> dict[str, Row]:
    return {name: sorted_tiles(each.tile for each in rack) for name, rack in racks.items()}


def _as_layout(rack: Sequence[Lying]) -> Layout:
    return Layout((tuple(LaidTile(each.tile, each.unsure) for each in rack),) if rack else ())


def _about_racks(account: Account, racks: Racks) -> Iterator[Question]:
    for name in _losers(account):
        rack, topic = _as_layout(racks.get(name, ())), Topic.RACK
        seen, counted = len(rack.tiles), account.round.racks[name]
        if seen < counted and not _is_readable(account, racks, name):
            topic = Topic.RACK_UNREAD
            message = Message(
                "rack-unread",
                "Which tiles does {player} have left? Lay them nearer the camera, or tap them in.",
                player=name,
            )
        elif seen < counted or (seen > counted and not account.counts_are_low):
            message = Message.plural(
                "rack-miscounted",
                "Does {player} have {count} tile left? The turns came to {counted}.",
                "Does {player} have {count} tiles left? The turns came to {counted}.",
                seen,
                player=name,
                counted=counted,
            )
        elif rack.unsure:
            message = Message("rack-unsure", "Are {player}'s tiles read rightly?", player=name)
        else:
            continue
        yield Question(topic, name, message, rack=rack)


def _about_turns(shown: Round, account: Account) -> Iterator[Question]:
    """Only of the last lap: what the players have let stand for longer, they have accepted."""
    turn, verdict = account.turn, account.verdict
    if turn and verdict and verdict.legal and account.left < 0 and not account.counts_are_low:
        message = Message(
            "went-out-maybe",
            "That is more tiles than {player} had by the count. Did {player} go out?",
            player=turn.player,
        )
        yield Question(Topic.WENT_OUT, turn.player, message, shown.length)
    for state, _ in zip(shown.back(), shown.players, strict=False):
        move = state.move
        if isinstance(move, events.Played | events.Discarded) and move.overruled:
            message = Message(
                "turn-unclear",
                "Was {player}'s turn all right? It didn't look legal from here.",
                player=move.player,
            )
            yield Question(Topic.ILLEGAL_TURN, move.player, message, state.length)


def _about_who(shown: Round, ranked: Sequence[Account]) -> Iterator[Question]:
    """Asked only of a player's first play, where the answer settles a seat for good."""
    best, turn = ranked[0], ranked[0].turn
    if not (turn and best.verdict and best.verdict.legal) or turn.player in best.round.opened:
        return
    rivals = (each.turn for each in ranked if each.cost < best.cost + CLOSE_CALL)
    is_first = not (best.round.opened or best.draws_seen)
    if is_first and any(rival and rival.player != turn.player for rival in rivals):
        yield Question.who_played(turn.player, shown.length)
