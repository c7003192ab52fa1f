"""An account of the round so far, and the ways in which it can explain one more act.

A cost is minus the logarithm of a probability: 0.7 is one time in two, 2.3 one in ten, 7 one in a
thousand. They are judgements of how families play, checked only on simulated rounds.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from companion.match.inference.acts import Act, Lay, Take, by_seat, faces
from companion.match.inference.racks import is_swept, laid_since, middle
from companion.match.inference.seating import ANYONE, Seating
from engine.errors import BadInput
from engine.game import Round, amendments, events
from engine.game.events import Move, Source
from engine.game.provenance import rows_without
from engine.melds import is_meld
from engine.referee import FaultCode, Verdict, judge, judge_discard_turn
from engine.rules import Rules
from engine.tiles import Row, Table, Tile, tiles_of, without
from vision.live.players import Point, Settings

IDLE_REACH, IDLE_CHANGE, LATE_REACH = 3.5, 6.0, 2.0  # in the pool: changing it; after the round
A_TURN = 0.6  # to be a play, or to be a draw
# In a turn that went unseen, by whether its player has melded. These two are from self-play.
NO_PLAY = {False: 0.35, True: 0.95}
MISSED_DRAW = 3.2  # at most, however many were seen
A_HANDFUL = 2.0  # taken for a draw
SECOND_TAKE = 1.5  # in one turn
DREW_AND_PLAYED = 1.5  # or twice that, if the pool did change
WENT_ON = 0.2  # after the table was legal, which is nearly as common as stopping there
LONG_PAUSE, PAUSE_SECONDS = 2.0, 12.0  # a pause this long before going on costs this much more
QUICK_TURN = 3.5  # seconds; few that go unseen are quicker
HALF_MADE = 1.0
NOT_YET_OPENED = 1.5  # and changing the melds, for each act that leaves them so
MISREAD = 6.0  # a table that never lay so
LEFT_ILLEGAL = 7.0
NO_DISCARD = 8.0  # a skipped turn of a discard game, or one that goes on after its discard
ANOTHER_STARTER = 3.0
SLOW_DEAL, DEAL_SECONDS, HANDFUL = 3.0, 2.0, 2.0  # one tile, long after the last; tiles at once
MISCOUNT, WORST_MISCOUNT = 3.0, 12.0  # for each tile
UNSEEN_LAP = 0.1  # of draws from a bag
NOT_A_RACK = 5.0  # what is laid after the round is a meld, or joins one
FAR_FROM_SEAT, RACK_REACH = 3.0, 0.3  # and the long sides of the picture that count as far
# Draws that count as unseen and as seen before there are any, by whether the pool is in view.
UNSEEN_AND_SEEN = {True: (0.1, 4.0), None: (1.0, 2.0), False: (4.0, 0.1)}
UNKNOWN_ARM = 0.005  # at least: that the act was by none of the arms that were seen
SURE_ARM = 0.9  # a probability
UNSEATED = 0.3  # to go on not knowing a seat
CHANGED = Settings().least_change


class Period(Enum):
    DEALING = auto()
    PLAYING = auto()
    SHOWING = auto()  # the round is over, and racks are laid down


@dataclass(frozen=True)
class OpenTurn:
    """The latest turn, which its player may yet go on with."""

    player: str
    since: Lay  # how things lay when it began
    takes: tuple[Take, ...] = ()
    tried: bool = False  # the table was changed, if only for a while
    took_discard: bool = False
    pressed: bool = False  # it is in the record already


@dataclass(frozen=True)
class Account:
    round: Round  # after the turns that are closed
    seating: Seating
    lay: Lay  # how things lie; while racks are shown, how they lay after the last turn
    period: Period = Period.PLAYING
    turn: OpenTurn | None = None
    cost: float = 0.0
    time: float = -math.inf  # of the last act that was part of a turn
    tidied_at: float = -math.inf
    longest_pause: float = 0.0  # between that act and those that have only moved tiles since
    pool_in_view: bool | None = None
    draws_seen: int = 0
    draws_unseen: int = 0
    topped_up: tuple[tuple[str, int], ...] = ()  # tiles that players had beyond their counts

    @property
    def counts_are_low(self) -> bool:
        """Whether whole laps of draws may have left no trace."""
        return not self.round.rules.has_discards and self._unseen_draw < math.log(2)

    @property
    def counted(self) -> dict[str, int]:
        """The racks' sizes by the turns alone, which may come to less than nothing."""
        sizes = dict(self.round.racks)
        for name, count in self.topped_up:
            sizes[name] -= count
        return sizes

    @property
    def verdict(self) -> Verdict | None:
        """Of the open turn, if it has done anything but draw."""
        turn, state = self.turn, self.round
        if turn is None or turn.pressed:
            return None
        discard = self._discard
        if discard is None and _same_tiles(state.table, self.lay.table):
            return None
        rack = state.racks[turn.player] + 1 if state.rules.has_discards else 0
        opening = turn.player not in state.opened
        return _judged(state.table, self.lay.table, state.rules, opening, discard, rack)

    @property
    def left(self) -> int:
        """On the open turn's rack, by the count. It may be below nothing."""
        assert self.turn is not None
        laid = len(tiles_of(self.lay.table)) - len(tiles_of(self.round.table))
        drawn = self.round.rules.has_discards and self._discard is None
        return self.round.racks[self.turn.player] - laid + drawn

    def after(self, act: Act) -> Iterator["Account"]:
        if act.pool_in_view != self.pool_in_view:
            yield from replace(self, pool_in_view=act.pool_in_view).after(act)
            return
        yield from self._without_a_turn(act)
        if self.period is Period.SHOWING:
            return
        with suppress(BadInput):
            if isinstance(act, Lay) and (ended := self._ended(act)):
                yield from ended._showing(act)
        if isinstance(act, Lay) and not self._changes(act):
            return
        for player in self.round.players:
            for seen in self._seeing(act, player):
                if self.turn and self.turn.player == player:
                    yield from seen._going_on(act)
                with suppress(BadInput):  # the engine refuses what can't be
                    yield from seen._beginning(act, player)

    def closed(self, *, out: bool = False) -> "Account":
        """With the open turn in the round. Unless its player went `out`, they have a tile left."""
        turn, verdict = self.turn, self.verdict
        if turn is None or turn.pressed:
            return replace(self, turn=None)
        if verdict is None:
            return self._idle(turn)
        state, player = self.round, turn.player
        short = -self.left if out else max(1 - self.left, 0)
        size, opened = state.racks[player] + short, player in state.opened
        recount = [events.RackCounted(player, size, opened)] * (short != 0)
        each = UNSEEN_LAP if self.counts_are_low and short > 0 else MISCOUNT
        cost = min(each * abs(short), WORST_MISCOUNT) + (0 if verdict.legal else LEFT_ILLEGAL)
        move: Move = events.Played(player, self.lay.table, overruled=not verdict.legal)
        if state.rules.has_discards:
            source = Source.DISCARD if turn.took_discard else Source.POOL
            win = verdict.win if out else None
            move = events.Discarded(
                player, self.lay.table, self._discard, source, 0, win, not verdict.legal
            )
        return replace(
            self,
            round=state.followed_by(*recount, move),
            turn=None,
            cost=self.cost + cost,
            topped_up=self.topped_up + ((player, short),) * (short != 0),
        )

    @property
    def _unseen_draw(self) -> float:
        """The cost of one, going by whether the pool is in view and how many were seen so far."""
        in_view = self.pool_in_view
        if in_view and self.draws_unseen > self.draws_seen:  # it may be the cloth's pattern
            in_view = None
        unseen, seen = UNSEEN_AND_SEEN[in_view]
        unseen, seen = unseen + self.draws_unseen, seen + self.draws_seen
        return min(-math.log(unseen / (unseen + seen)), MISSED_DRAW)

    @property
    def _discard(self) -> Tile | None:
        if self.turn is None or not self.round.rules.has_discards:
            return None
        before = self.turn.since.discards
        new = without(self.lay.discards, before[: len(before) - self.turn.took_discard])
        return new[-1] if new else None

    def _changes(self, lay: Lay) -> bool:
        return not _same_tiles(self.lay.table, lay.table) or lay.discards != self.lay.discards

    def _paused(self, act: Act) -> float:
        """For how long, at most, nobody touched the table between the last act and this."""
        earlier = self.longest_pause if self.tidied_at > self.time else 0.0
        return max(earlier, act.began - max(self.time, self.tidied_at), 0)

    def _costing(self, cost: float) -> "Account":
        return replace(self, cost=self.cost + cost)

    def _seeing(self, act: Act, player: str) -> Iterator["Account"]:
        """With the act's arm taken for this player's. If it is their first and may be either of
        two, each gives an account: a seat that is learnt wrongly misleads for long."""
        seating, anyone = self.seating, self._anyone(act)
        unknown = max(1 - sum(share for _, share in act.arms), UNKNOWN_ARM)
        for arms in [act.arms] if player in seating.seats else by_seat(act.arms):
            likelihood, best, theirs = unknown, unknown, tuple[Point, ...]()
            for sides, share in arms:
                each = share * seating.likelihood(player, sides) / seating.likelihood_of_any(sides)
                likelihood += each
                best, theirs = max((best, theirs), (each, sides), key=lambda pair: pair[0])
            if arms and arms[0][1] > SURE_ARM:  # then it is the seat that is in doubt
                theirs = arms[0][0]
            cost = anyone.cost - math.log(likelihood)
            yield replace(self, seating=seating.learning(player, theirs), cost=cost)

    def _anyone(self, act: Act) -> "Account":
        """With the act's arm taken for anyone's. Seats that explain it well are still likelier."""
        sides = act.arms[0][0] if act.arms else ()
        return self._costing(-math.log(self.seating.likelihood_of_any(sides) / ANYONE))

    def _without_a_turn(self, act: Act) -> Iterator["Account"]:
        if isinstance(act, Take):
            yield self._anyone(act)._costing(self._no_draw(act))
            if self.period is Period.DEALING:
                is_quick = act.time - self.time < DEAL_SECONDS or (act.changed or 0) > HANDFUL
                yield replace(self._anyone(act), time=act.time)._costing(SLOW_DEAL * (not is_quick))
        elif self.period is Period.SHOWING:
            yield from self._showing(act)
        elif not self._changes(act):
            # Anyone may tidy. A legal turn stays as it was while the next player pulls it apart.
            timed = replace(self, tidied_at=act.time, longest_pause=self._paused(act))
            tidied = replace(timed, lay=act)
            is_spoilt = self._is_legal and not tidied._is_legal
            cost = HALF_MADE * (
                len(tiles_of(faces(act.aside))) > len(tiles_of(faces(self.lay.aside)))
            )
            yield (timed if is_spoilt else tidied)._anyone(act)._costing(cost)
        elif self.period is Period.DEALING and self._is_clearing(act):
            yield replace(self, lay=act)._anyone(act)
        else:
            yield self._anyone(act)._costing(MISREAD)

    def _is_clearing(self, lay: Lay) -> bool:
        """The last round's melds go, and single tiles are turned up to settle who starts."""
        is_less = not without(tiles_of(lay.table), tiles_of(self.lay.table))
        return (is_less or all(len(row) == 1 for row in lay.table)) and not lay.discards

    @property
    def _is_legal(self) -> bool:
        verdict = self.verdict
        return verdict.legal if verdict else not _loose(self.lay.table, self.round)

    def _no_draw(self, take: Take) -> float:
        """The cost of a hand in the pool that was no draw."""
        if self.period is Period.SHOWING:
            return LATE_REACH * take.backs
        return take.backs * (IDLE_CHANGE if (take.changed or 0) > CHANGED else IDLE_REACH)

    def _going_on(self, act: Act) -> Iterator["Account"]:
        turn, verdict = self.turn, self.verdict
        assert turn is not None
        if isinstance(act, Take):
            if verdict is None:
                cost = SECOND_TAKE * bool(turn.takes and not turn.tried)
                yield self._doing(act)._costing(cost)
            return
        if turn.pressed:
            return
        cost = 0.0
        if self.round.rules.has_discards:
            cost = NO_DISCARD * (self._discard is not None)
        elif verdict is None and turn.takes:
            cost = DREW_AND_PLAYED * (1 + any((t.changed or 0) > CHANGED for t in turn.takes))
        elif verdict and verdict.legal:
            # With a bag, a long enough pause is a lap of draws, which would otherwise be seen.
            pause = min(self._paused(act) / PAUSE_SECONDS, 2 if self.counts_are_low else 1)
            cost = WENT_ON + LONG_PAUSE * pause**3
        yield self._doing(act)._costing(cost)

    def _beginning(self, act: Act, player: str) -> Iterator["Account"]:
        account, skipped = self.closed(), 0
        begun = replace(account, period=Period.PLAYING, turn=OpenTurn(player, self.lay))
        are_seated = len(self.seating.seats) == len(self.round.players)
        if self.period is Period.DEALING and player != self.round.to_play and are_seated:
            state = replace(self.round, to_play=player)
            yield replace(begun, round=state)._doing(act)._costing(A_TURN + ANOTHER_STARTER)
        while account.round.to_play != player:
            account, skipped = account._skipping(), skipped + 1
        each = max(act.began - self.time, 1) / (skipped + 1)
        haste = skipped * math.log(1 + (QUICK_TURN / each) ** 3)
        if not account.round.is_over:
            begun = replace(account, period=Period.PLAYING, turn=begun.turn)
            yield begun._doing(act)._costing(A_TURN + haste)

    def _doing(self, act: Act) -> "Account":
        turn = self.turn
        assert turn is not None
        if isinstance(act, Take):
            done = replace(self, turn=replace(turn, takes=(*turn.takes, act)), time=act.time)
            return done._costing(A_HANDFUL * ((act.changed or 0) > HANDFUL and not turn.tried))
        pile = turn.since.discards
        took = turn.took_discard or bool(pile and pile[-1] in without(pile, act.discards))
        took = took and bool(self.round.discards)
        turn = replace(turn, tried=True, took_discard=took)
        done = replace(self, turn=turn, lay=act, time=act.time)
        faults = [fault.code for fault in verdict.faults] if (verdict := done.verdict) else []
        cost = HALF_MADE * min(len(_loose(act.table, self.round)), 2)
        return done._costing(cost + NOT_YET_OPENED * (FaultCode.OPENING_USES_TABLE in faults))

    def _skipping(self) -> "Account":
        """After a turn of which nothing was seen."""
        player = self.round.to_play
        return self._idle(OpenTurn(player, self.lay))._costing(NO_PLAY[player in self.round.opened])

    def _idle(self, turn: OpenTurn) -> "Account":
        """After a turn that left no tile on the table."""
        state = self.round
        if state.rules.has_discards:
            state = replace(state, to_play=state.after_player(turn.player))
            return replace(self, round=state, turn=None, cost=self.cost + NO_DISCARD)
        moves: list[Move] = [amendments.idle_turn(state, turn.player)]
        taken = max(len(turn.takes), sum(take.changed or 0 for take in turn.takes))
        if turn.tried and state.pool and taken >= state.rules.penalty_tiles > 1:
            moves = [events.Penalised(turn.player)]
        table = self.lay.table
        is_tidied = _same_tiles(state.table, table) and rows_without(table, state.table)
        if is_tidied and not _loose(table, state):
            moves.insert(0, events.TableCorrected(table))
        unseen = bool(state.pool and not turn.takes)
        return replace(
            self,
            round=state.followed_by(*moves),
            turn=None,
            cost=self.cost + self._unseen_draw * unseen,
            draws_seen=self.draws_seen + bool(turn.takes),
            draws_unseen=self.draws_unseen + unseen,
        )

    def _ended(self, lay: Lay) -> "Account | None":
        """With the round over before this, by a player's going out or by everyone's passing."""
        if self.period is not Period.PLAYING or not laid_since(self.lay, lay):
            return None
        verdict, account = self.verdict, self
        if verdict and verdict.played and (self.left <= 0 or self.round.pool):
            is_plain = self.left <= 0 and not self.counts_are_low
            account = self.closed(out=True)._costing(0 if is_plain else MISCOUNT)
        elif not (account := self.closed()).round.is_over:
            if account.round.pool:
                return None
            while not account.round.is_over:
                account = account._skipping()
        return replace(account, period=Period.SHOWING)

    def _showing(self, lay: Lay) -> Iterator["Account"]:
        if is_swept(self.lay, lay):
            yield self._anyone(lay)
            return
        rows, seats = laid_since(self.lay, lay), self.seating.seats.values()
        is_play = not _same_tiles(self.lay.table, lay.table) and not _loose(lay.table, self.round)
        is_built_on = bool(rows_without(self.lay.table, faces(lay.rows + lay.aside)))
        is_far = len(seats) == len(self.round.players) and any(
            all(abs(middle(row) - seat) > RACK_REACH for seat in seats) for row in rows
        )
        cost = NOT_A_RACK * (is_play or is_built_on) + FAR_FROM_SEAT * is_far
        yield self._anyone(lay)._costing(cost + UNSEATED * (len(seats) < len(self.round.players)))
        for player in self.round.players:  # one who only ever drew from a bag has no seat yet
            if player not in self.seating.seats:
                yield from (seen._costing(cost) for seen in self._seeing(lay, player))


@lru_cache(maxsize=512)
def _judged(
    before: Table, after: Table, rules: Rules, opening: bool, discard: Tile | None, rack: int
) -> Verdict:
    accepted = tuple(row for row in before if not is_meld(row, rules.high_one))
    if not rules.has_discards:
        return judge(before, after, rules, opening=opening, accepted=accepted)
    return judge_discard_turn(
        before, after, rules, opening=opening, discard=discard, rack=rack, accepted=accepted
    )


def _loose(table: Table, state: Round) -> list[Row]:
    """The rows that are no melds, and were not accepted as they are."""
    return [r for r in table if not is_meld(r, state.rules.high_one) and r not in state.table]


@lru_cache(maxsize=512)
def _same_tiles(one: Table, other: Table) -> bool:
    return sum(map(len, one)) == sum(map(len, other)) and not without(
        tiles_of(one), tiles_of(other)
    )
