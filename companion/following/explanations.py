"""The ways in which a hypothesis can explain one more act.

This is a hidden semi-Markov model over the player and the state of their turn. Each explanation is
a list of choices, such as what the act was for, how long after the last it came, and whose arm made
it. No probability is set here: all are counted in logs.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from companion.following.guessed_turn import Turn, same_tiles
from companion.following.hypothesis import Hypothesis
from companion.following.outcomes import (
    Arm,
    Changed,
    Deed,
    FaceDown,
    Order,
    Pause,
    Result,
    Role,
    Seen,
    State,
    binned,
)
from companion.following.probabilities import Choice, Probabilities
from companion.following.seats import Shares
from companion.following.timeline import Draw, Placement
from engine.melds import SHORTEST_MELD
from engine.tiles import Table, tiles_of, without

Turns = tuple[Turn, ...]


@dataclass(frozen=True)
class Explanations:
    was: Hypothesis
    act: Placement | Draw
    shares: Shares  # whose its arm may be, by chair
    probabilities: Probabilities
    is_named: bool  # the names are known to be right, so anyone may be seen to start

    def __iter__(self) -> Iterator[Hypothesis]:
        was, act = self.was, self.act
        if isinstance(act, Draw):
            is_dealing = was.state is State.DEALING
            yield self._as(Role.HOVER, time=act.time if is_dealing else was.time)  # or stirring
            if is_dealing and self._changed is not Changed.NOTHING:
                yield self._dealt()
            if was.state is not State.SHOWING and self._can_idle:
                yield from self._draws()
        elif was.state is State.SHOWING:
            yield self._shown(act)
        elif was.is_unbegun and is_clear(act.table) and not act.discards:
            yield self._following([], 0.0)  # tiles turned up to settle who starts, or left over
        elif act.is_in_gap and act.player is None:
            yield self._unowned(act)
        else:
            yield from self._placements(act)

    @property
    def _can_idle(self) -> bool:
        return self.was.start.rules.turn.idle(self.was.due, self.was.pool) is not None

    @property
    def _changed(self) -> StrEnum:
        changed = self.act.changed if isinstance(self.act, Draw) else None
        return Changed.UNKNOWN if changed is None else binned(Changed, changed)

    @cached_property
    def _shares(self) -> dict[str, float]:
        players, act = self.was.start.players, self.act
        if isinstance(act, Placement) and act.player:
            return {name: float(name == act.player) for name in players}
        chairs = (self.was.naming.chair(at, len(players)) for at in range(len(players)))
        return {name: self.shares[chair] for name, chair in zip(players, chairs, strict=True)}

    def _dealt(self) -> Hypothesis:
        """Players take their tiles all at once, or one after the other."""
        was, shares = self.was, self._shares
        dealer = max(shares, key=shares.__getitem__)
        due = was.start.after_player(was.dealer) if was.dealer else was.due
        order = Order.IN_TURN if dealer == due else Order.OUT_OF_TURN
        arm = shares[due] if dealer == due else (1 - shares[due]) / (len(shares) - 1)
        choices = [Choice(order, Role.DEAL), *self._common(Role.DEAL, Role.DEAL, Role.DEAL)]
        return self._following(choices, math.log(arm), time=self.act.time, dealer=dealer)

    def _draws(self) -> Iterator[Hypothesis]:
        for turn in self.was.turns[-1:]:
            turns = *self.was.turns[:-1], replace(turn, draws=turn.draws + 1, time=self.act.time)
            yield from self._by(turn.player, Role.OWN_DRAW, turns, self._seen(Seen.YES))
        for turns, choices in self._next_turns(Deed.DRAW):
            turns = *turns[:-1], replace(turns[-1], draws=1)
            choices = *choices, self._seen(Seen.YES)
            yield from self._by(turns[-1].player, Role.NEXT_TURN, turns, *choices)

    def _placements(self, act: Placement) -> Iterator[Hypothesis]:
        was = self.was
        if same_tiles(was.table, act.table) and was.discards == act.discards:
            yield self._tidied(act)
        elif not (act.entries or act.player):
            yield self._as(Role.MISREADING)
        if was.turns and not was.turns[-1].is_recorded:
            turn = was.turns[-1].placed(act)
            yield from self._placing(Role.GO_ON, (*was.turns[:-1], turn), turn)
        for turns, choices in self._next_turns(Deed.PLAY):
            turn = turns[-1].placed(act)
            yield from self._placing(Role.NEXT_TURN, (*turns[:-1], turn), turn, *choices)
        yield from self._mended(act)
        may_be_out = was.state is State.LEGAL and was.turns[-1].played
        may_be_over = may_be_out or (was.pool <= 0 and was.state is not State.UNFINISHED)
        if was.state is State.OUT or (may_be_over and len(act.lying) > len(tiles_of(was.table))):
            yield self._shown(act)

    def _next_turns(self, deed: Deed) -> Iterator[tuple[Turns, tuple[Choice, ...]]]:
        """Any player's, after those before them have drawn unseen or have been passed over."""
        was, time = self.was, self.act.time
        if was.start.is_over:
            return
        turns, choices, player, pool = was.turns, list[Choice](), was.due, was.pool
        last = turns[-1] if turns else None
        if last and last.player and not (last.is_play or last.draws):
            if self._can_idle:
                turns = *turns[:-1], replace(last, draws=int(pool > 0))
                choices += [self._seen(Seen.NO)] * (pool > 0)
            else:
                turns, player = turns[:-1], last.player
        closed, closing = turns, tuple(choices)
        order = "first" if was.is_unbegun else "later"
        for skipped in range(len(was.start.racks)):
            begun = was.begun(player, turns, time)
            opening = "opening" if begun.is_opening else "opened"
            own = Choice(deed, opening)
            if last and last.player is None:
                yield (*closed, was.begun(player, closed, time)), (own,)
            else:
                if self._can_idle or not skipped:
                    yield (*turns, begun), (*choices, Choice(Order.IN_TURN, order), own)
                is_again = last is not None and last.player == player
                if skipped and not is_again and (self.is_named or not was.is_unbegun):
                    early = replace(
                        was.begun(player, closed, time), is_out_of_turn=not was.is_unbegun
                    )
                    yield (*closed, early), (*closing, Choice(Order.OUT_OF_TURN, order), own)
            if not any(turn.is_out_of_turn and turn.player == player for turn in closed[-2:]):
                turns = *turns, replace(begun, draws=int(pool > 0))
                choices += [Choice(Deed.DRAW, opening), *[self._seen(Seen.NO)] * (pool > 0)]
                pool -= 1
            player = was.start.after_player(player)

    def _tidied(self, act: Placement) -> Hypothesis:
        """A legal turn stays as it was while someone pulls its rows apart."""
        turns = self.was.turns
        if turns:
            tidied = replace(turns[-1], table=act.table)
            is_kept = turns[-1].is_sound and not tidied.is_sound
            if same_tiles(turns[-1].table, act.table) and not is_kept:
                turns = *turns[:-1], tidied
        is_whole = all(map(self.was.start.rules.melds.is_meld, act.table))
        result = Result.PUT_BACK if is_whole else Result.HALF_MADE
        result = Result.JUMBLE if act.is_set_aside else result
        return self._as(Role.TIDY, Choice(result, Role.TIDY), turns=turns)

    def _mended(self, act: Placement) -> Iterator[Hypothesis]:
        """The act belongs to the last play. If the next has begun, it takes back a wrong tile."""
        was = self.was
        at = was.fault if was.fault is not None else max(was.plays, default=len(was.turns))
        if not 0 < len(was.turns) - 1 - at < len(was.start.racks):
            return
        old, (*draws, last), table = was.turns[at], was.turns[at + 1 :], act.table
        if last.is_play:
            gone = without(tiles_of(was.table), tiles_of(table))
            rows = (without(row, gone) if row in old.faulty_rows else row for row in old.table)
            table = tuple(row for row in rows if row)
        play = replace(old, table=table)
        play = play if play.is_play else replace(play, draws=max(play.draws, 1))
        later = (replace(turn, before=table, table=table) for turn in draws)
        turns = *was.turns[:at], play, *later, replace(last, before=table, table=act.table)
        yield from self._placing(Role.MEND, turns, play)

    def _unowned(self, act: Placement) -> Hypothesis:
        """A turn that was left half made is lost in the gap with all the rest."""
        was = self.was
        turns = was.turns[:-1] if was.state in (State.UNFINISHED, State.PUT_BACK) else was.turns
        turn = was.begun(None, turns, act.time).placed(act)
        turns = (*turns, turn) if turn.is_play else was.turns
        return self._following([], 0.0, turns=turns, time=act.time, is_dealing=False)

    def _shown(self, act: Placement) -> Hypothesis:
        """The first rack is not laid by whoever has just gone out."""
        was, is_first = self.was, self.was.shown_from is None
        result = was.begun(None, was.turns, act.time).placed(act).result
        given = "first rack" if is_first else Role.SHOW
        choices = [Choice(Result.JUMBLE if act.is_set_aside else result, given)]
        choices += self._common(Role.SHOW, given, Role.SHOW)
        share = 1 / len(self._shares)
        if is_first and was.turns and (last := was.turns[-1]).played and last.player:
            share = max(1 - self._shares[last.player], 0.01) / (len(self._shares) - 1)
        shown_from = act.time if is_first else was.shown_from
        return self._following(choices, math.log(share), shown_from=shown_from, time=act.time)

    def _seen(self, seen: Seen) -> Choice:
        is_hidden = self.was.has_bag or (self.was.was_away and seen is Seen.NO)
        return Choice(seen, "draw from a bag" if is_hidden else "draw from a pool")

    def _placing(self, role: Role, turns: Turns, turn: Turn, *more: Choice) -> Iterator[Hypothesis]:
        held = self.was.racks.get(turn.player or "", 0) + turn.gain
        held -= self.was.turns[-1].gain if role is Role.GO_ON else 0
        if role is not Role.MEND and not self.was.has_bag:
            more = *more, Choice(Seen.YES if held >= 0 else Seen.NO, "so many tiles on the rack")
        is_again = role is Role.GO_ON and self.was.turns[-1].result is Result.UNOPENED
        given = f"{role}, unopened" if is_again else f"{role}, opening" if turn.is_opening else role
        yield from self._by(turn.player, role, turns, *more, Choice(turn.result, given))

    def _as(self, role: Role, *more: Choice, **changes: Any) -> Hypothesis:
        """As an act that may be anyone's."""
        is_stirring = self.was.state is State.DEALING
        choices = [*more, *self._common(role, Role.DEAL if is_stirring else role, role)]
        return self._following(choices, -math.log(len(self.was.start.racks)), **changes)

    def _by(
        self, player: str | None, role: Role, turns: Turns, *more: Choice
    ) -> Iterator[Hypothesis]:
        """As part of this player's turn, made by their own arm or by another's."""
        if player is None:
            return
        was, act = self.was, self.act
        pause = "first turn" if was.state is State.DEALING else role
        kind = "draw" if isinstance(act, Draw) else "placement"
        choices = [*more, *self._common(role, pause, kind, max(len(turns) - len(was.turns), 1))]
        helpers = [helper for helped, helper in was.helpers if helped == player and kind == "draw"]
        given, shares = "helped draw" if helpers else kind, self._shares
        other = max((name for name in shares if name != player), key=shares.__getitem__)
        others = (1 - shares[player]) / (len(shares) - 1) * (getattr(act, "player", None) is None)
        arms = [(Arm.OWN, shares[player]), (Arm.OTHER, others)]
        arms += [(Arm.HELPER, shares[helper]) for helper in helpers]
        log = self.probabilities.log
        weighed = [(log(Arm, Choice(a, given)) + math.log(p), a, p) for a, p in arms if p > 0]
        if weighed:
            _, arm, share = max(weighed)
            helped = {(player, other)} if arm is Arm.OTHER and kind == "draw" else set()
            yield self._following(
                [*choices, Choice(arm, given)],
                math.log(share),
                turns=turns,
                time=act.time,
                is_dealing=False,
                was_away=False,
                helpers=was.helpers | helped,
            )

    def _common(self, role: Role, pause: str, kind: str, turns: int = 1) -> Iterator[Choice]:
        """The choices that every explanation makes. The pause is shared among so many `turns`."""
        was, act = self.was, self.act
        is_in_doubt = was.has_bag and was.state is State.LEGAL
        state = f"{was.state}, bag" if is_in_doubt else was.state
        state = State.OUT if role is Role.SHOW and was.pool <= 0 else state
        yield Choice(role, state if was.fault is None else "fault")
        if not was.was_away:
            yield Choice(binned(Pause, (act.time - was.time) / turns), pause)
        if isinstance(act, Draw):
            yield Choice(binned(FaceDown, act.face_down), role if role is Role.HOVER else "draw")
            yield Choice(self._changed, kind)

    def _following(self, choices: list[Choice], arm: float, **changes: Any) -> Hypothesis:
        was, act, log = self.was, self.act, self.probabilities.log
        if isinstance(act, Placement):
            changes |= {"table": act.table, "discards": act.discards}
        score = was.log_probability + arm + sum(log(type(each.outcome), each) for each in choices)
        return replace(was, **changes, log_probability=score, choices=tuple(choices), parent=was)


def is_clear(table: Table) -> bool:
    return all(len(row) < SHORTEST_MELD for row in table)
