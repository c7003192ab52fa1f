"""The likeliest hypotheses, given all that has been observed since the last press."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from companion.following.explanations import Explanations, is_clear
from companion.following.guessed_turn import same_tiles
from companion.following.hypothesis import Hypothesis
from companion.following.outcomes import State
from companion.following.probabilities import Probabilities, fitted
from companion.following.seats import Chairs, Naming, Shares
from companion.following.timeline import Act, Placement, Timeline, likeliest
from engine.game import Round, events
from engine.tiles import tiles_of
from vision.live.observing.observations import Arrangement, Gap, Observation, Point, Reach

BEAM = 16  # hypotheses for each naming
HOPELESS = 16.0  # log probability below the likeliest
REVISED = 24  # of the latest acts, whose arms are weighed anew as the chairs become clearer
NAMED = 0.8  # the probability at which a lap of turns settles who sits where
ANTICLOCKWISE = 0.02  # the probability that the players were named so
DEALT_LATE = 0.1  # the probability that the players deal only after they have started the round
BAG = 0.1  # the least probability, at a deal or a press, of a bag, and of a pool in view
# Tiles that are only knocked about, or held while rearranging, end no round.
FEWEST_CLEARED, LEFT_OVER = 9, 1 / 3  # tiles, and the share of them that may still lie face up
MOST_OBSERVATIONS = 30_000  # hours of them; a camera left on all night must not fill the memory

Beam = tuple[Hypothesis, ...]  # the likeliest first


@dataclass(frozen=True)
class Seating:
    """What is known of the players that outlasts a press, and a round."""

    players: tuple[str, ...]
    chairs: Chairs
    namings: Mapping[Naming, float] | None = None  # with their odds; None if nothing is known
    first: int | None = None  # the player who has been said to sit in chair 0
    bag: float = BAG

    @classmethod
    def unknown(cls, players: tuple[str, ...]) -> Self:
        return cls(players, Chairs(len(players)))

    def told(self, seats: Mapping[str, Point]) -> Self:
        """The others follow from the first of these."""
        first, chairs = self.players.index(next(iter(seats))), self.chairs.told(seats.values())
        return replace(self, chairs=chairs, first=first, namings=None)

    def prior(self, *, is_mirrored: bool) -> Mapping[Naming, float]:
        usual, count = -1 if is_mirrored else 1, len(self.players)
        steps = {usual: 1 - ANTICLOCKWISE, -usual: ANTICLOCKWISE} if count > 2 else {1: 1.0}
        firsts = range(count) if self.first is None else [self.first]
        return self.namings or {Naming(at, step): p for at in firsts for step, p in steps.items()}


class Belief:
    def __init__(
        self,
        start: Round,
        arrangement: Arrangement,
        seating: Seating,
        probabilities: Probabilities | None = None,
        allows: Callable[[Hypothesis], bool] = lambda hypothesis: True,
        *,
        is_dealt: bool = True,
    ) -> None:
        """`allows` is for fitting, when the turns are known. `is_dealt`: so the players say."""
        self.start, self.timeline = start, Timeline(arrangement, start.rules.melds)
        self.acts: list[Act] = []
        self._seating = seating
        self._probabilities = probabilities or fitted()
        self._allows, self._is_dealt = allows, is_dealt
        self._observed = 0
        self._first_table = self.timeline.table, arrangement.discards
        self._steps: list[tuple[Act, Shares, Beam]] = []
        self.beam = self._first_beam()

    @property
    def best(self) -> Hypothesis:
        return self.beam[0]

    @property
    def chairs(self) -> Chairs:
        return self._seating.chairs

    @property
    def is_named(self) -> bool:
        """Whether it is known who sits where, rather than only in what order."""
        return len({each.naming.first for each in self.beam}) == 1

    @property
    def seating(self) -> Seating:
        odds = dict.fromkeys((each.naming for each in self.beam), 0.0)
        for each in self.beam:
            odds[each.naming] += math.exp(each.log_probability - self.best.log_probability)
        bag = min(max(probability(lambda each: each.has_bag, self.beam), BAG), 1 - BAG)
        return replace(
            self._seating, namings=odds if self._steps else self._seating.namings, bag=bag
        )

    @property
    def seats(self) -> dict[str, Point]:
        """Of those whose arms have been seen, by the likeliest naming."""
        players, places = self.start.players, self.chairs.places
        chairs = (self.best.naming.chair(at, len(players)) for at in range(len(players)))
        is_anchored = self.chairs.first is not None
        named = zip(players, chairs, strict=True)
        return {name: places[chair] for name, chair in named if chair in places and is_anchored}

    @property
    def swept_after(self) -> float | None:
        """When the table was last whole, if it has been cleared with no end of the round seen."""
        timeline = self.timeline
        if self.best.shown_from is not None or not is_clear(timeline.table):
            return None
        tables = [(act.table, act.time) for act in self.acts if isinstance(act, Placement)]
        tables.append((self._first_table[0], timeline.start))
        most, time = max((len(tiles_of(table)), time) for table, time in tables)
        is_gone = most >= FEWEST_CLEARED and len(timeline.latest.tiles) < LEFT_OVER * most
        return time if is_gone else None

    def observe(self, observation: Observation) -> None:
        """It counts from the next `update`."""
        self._observed += 1
        if self._observed > MOST_OBSERVATIONS:
            return
        if isinstance(observation, Reach):
            chairs = self.chairs.reached_from(observation.entry)
            self._seating = replace(self._seating, chairs=chairs)
        was_mirrored = self.timeline.latest.is_mirrored
        self.timeline.add(observation)
        if was_mirrored != self.timeline.latest.is_mirrored:
            self._steps = []

    def begin_after_gap(self) -> None:
        """As after a restart, when nobody saw who laid the tiles beyond the record."""
        self._first_table = self.timeline.begin_after_gap(self.start.table), self._first_table[1]
        self.beam = self._first_beam()

    def tell_seat(self, player: str, seat: Point) -> None:
        self._seating, self._steps = self._seating.told({player: seat}), []

    def update(self) -> None:
        """An observation may tell of something done before others, so steps are taken anew."""
        self.acts = acts = self.timeline.acts(self._order_in_gap)
        entries = (act.entries for act in acts if not isinstance(act, Gap) and act.entries)
        if self.chairs.first is None and (first := likeliest(next(entries, ()))) is not None:
            self._seating = replace(self._seating, chairs=replace(self.chairs, first=first))
        old, steps, beam = self._steps, list[tuple[Act, Shares, Beam]](), self._first_beam()
        for at, act in enumerate(acts):
            is_same = at < len(old) and old[at][0] == act
            if not is_same or at >= len(acts) - REVISED:
                shares = () if isinstance(act, Gap) else self.chairs.shares(act.entries)
                if not (is_same and _are_close(shares, old[at][1])):
                    old = []
            steps.append(old[at] if old else (act, shares, self._after(beam, act, shares)))
            beam = steps[-1][2]
        self._steps, self.beam = steps, beam

    @property
    def _order_in_gap(self) -> tuple[str, ...]:
        """The players, from the one whose turn it was when the camera was last lost."""
        gaps = (beam for act, _, beam in reversed(self._steps) if isinstance(act, Gap))
        then, players = next(gaps, self.beam)[0], self.start.players
        is_open = then.state in (State.UNFINISHED, State.PUT_BACK)
        at = players.index((is_open and then.turns[-1].player) or then.due)
        return players[at:] + players[:at]

    def _first_beam(self) -> Beam:
        """What lies on the table beyond the record is the next player's."""
        start, (table, discards), time = self.start, self._first_table, self.timeline.start
        last = start.last_turn.move if start.last_turn else None
        prior = self._seating.prior(is_mirrored=self.timeline.latest.is_mirrored)
        beam = []
        for naming, probability in prior.items():
            for has_bag, bag in ((True, self._seating.bag), (False, 1 - self._seating.bag)):
                first = Hypothesis(start, naming, has_bag, table, discards, time)
                first = replace(first, log_probability=math.log(probability * bag))
                if first.is_unbegun and all(len(row) == 1 for row in table):
                    late = first.log_probability + math.log(DEALT_LATE)
                    beam.append(replace(first, is_dealing=True, log_probability=late))
                    beam += [first] * self._is_dealt
                elif not same_tiles(table, start.table) and not start.is_over:
                    turn = replace(first.begun(start.to_play, (), time), table=table, is_tried=True)
                    beam.append(replace(first, turns=(turn,)))
                else:
                    beam.append(first)
                    if isinstance(last, events.Drew | events.Penalised):  # the hand may follow
                        turn = replace(first.begun(last.player, (), time), is_recorded=True)
                        beam.append(replace(first, turns=(turn,)))
        return self._likeliest(beam)

    def _after(self, beam: Beam, act: Act, shares: Shares) -> Beam:
        if isinstance(act, Gap):
            return tuple(replace(each, was_away=True) for each in beam)
        is_named = len({each.naming.first for each in beam}) == 1
        following: Iterator[Hypothesis] = (
            after
            for each in beam
            for after in Explanations(each, act, shares, self._probabilities, is_named)
        )
        beam = self._likeliest(filter(self._allows, following)) or beam
        best = beam[0]
        alike = tuple(each for each in beam if each.naming.first == best.naming.first)
        is_lap_seen = len(best.turns) > len(self.start.racks) and not best.has_bag
        return alike if is_lap_seen and probability(alike.__contains__, beam) >= NAMED else beam

    @staticmethod
    def _likeliest(hypotheses: Iterable[Hypothesis]) -> Beam:
        ranked = sorted(hypotheses, key=lambda each: -each.log_probability)
        kept: dict[Hashable, Hypothesis] = {}
        counts = dict.fromkeys((each.naming for each in ranked), 0)
        for each in ranked:
            if each.log_probability < ranked[0].log_probability - HOPELESS:
                break
            if counts[each.naming] < BEAM and kept.setdefault(each.merge_key, each) is each:
                counts[each.naming] += 1
        return tuple(kept.values())


def probability(holds: Callable[[Hypothesis], bool], beam: Sequence[Hypothesis]) -> float:
    """Among these, of which the likeliest is first."""
    weights = [math.exp(each.log_probability - beam[0].log_probability) for each in beam]
    held = sum(weight for weight, each in zip(weights, beam, strict=True) if holds(each))
    return held / sum(weights)


def _are_close(one: Shares, other: Shares) -> bool:
    return all(abs(a - b) <= 0.3 * min(a, b) + 0.02 for a, b in zip(one, other, strict=True))
