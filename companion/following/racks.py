"""The racks that the losers lay face up, and whether they fit all that is known."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product
from statistics import mode

from companion.following.belief import Belief
from companion.following.causes import GRIP
from companion.following.hypothesis import Hypothesis
from companion.following.seats import Chairs
from companion.following.timeline import Lying, Placement
from companion.layout import LaidTile, Layout
from engine.game.provenance import rows_without
from engine.tiles import Table, tiles_of

MOST_STRAYS = 8  # heaps, whose owners the counts may decide
TOGETHER = 2.5  # tile widths from one tile of a rack to the next, at most

Rack = tuple[Lying, ...]


@dataclass(frozen=True)
class Racks:
    laid: dict[str, Layout]  # of each loser, as far as they are down
    counted: dict[str, int] | None  # what the turns come to, unless some were missed
    doubtful: tuple[str, ...]  # whose rack doesn't fit
    time: float  # of the latest tile
    is_swept: bool

    @property
    def are_several_down(self) -> bool:
        return sum(bool(rack.tiles) for rack in self.laid.values()) >= min(2, len(self.laid))

    @classmethod
    def seen_by(cls, belief: Belief, best: Hypothesis) -> "Racks | None":
        """One that was picked up again is remembered, so they can be shown one at a time."""
        if best.shown_from is None:
            return None
        table = best.turns[-1].table if best.turns else best.start.table
        losers = [name for name in best.start.players if name != best.winner]
        # Laps of draws that went unseen gave everyone the same, and the winner had just enough.
        laps = -best.racks[best.winner] if best.winner else 0
        counted = {name: best.racks[name] + laps for name in losers}
        racks: dict[str, Rack] = dict.fromkeys(losers, ())
        time, is_swept = best.shown_from, False
        for act in belief.acts:
            if isinstance(act, Placement) and act.time >= best.shown_from:
                if is_swept := _is_swept(table, act.table):
                    break
                new = [each for each in act.lying if each.laid.time >= best.shown_from]
                owners = _owners(new, belief.chairs, best, counted)
                for name in losers:
                    rack = tuple(e for e, owner in zip(new, owners, strict=True) if owner == name)
                    remembered = [each for each in racks[name] if each in rack or each not in new]
                    if len(rack) >= len(remembered) and rack != racks[name]:
                        racks[name], time = rack, act.time
        is_known = all(turn.player for turn in best.turns)
        laid = {name: _as_layout(rack) for name, rack in racks.items()}
        doubtful = tuple(_doubtful(laid, counted if is_known else {}, table, belief))
        return cls(laid, counted if is_known else None, doubtful, time, is_swept)


def _owners(
    new: list[Lying], chairs: Chairs, best: Hypothesis, counted: dict[str, int]
) -> list[str]:
    """A tile that lay under the hand is known by that arm, and by where it lies. A tipped rack
    spreads far from the hand, so the others go with the nearest tile that has an owner. A heap goes
    to a neighbour if that is the one way to make all the counts come right."""
    players = best.start.players

    def ranked(lying: Lying) -> list[str]:
        arm, place = chairs.shares(lying.laid.entries), chairs.nearness(lying.tile.place)
        at = {name: best.naming.chair(players.index(name), len(players)) for name in counted}
        return sorted(counted, key=lambda name: -(arm[at[name]] + 0.02) * (place[at[name]] + 0.1))

    def from_hand(at: int) -> float:
        reach = new[at].laid.reach
        return new[at].tile.widths_to(reach.place) if reach else math.inf

    heaps = {at: at for at in range(len(new)) if from_hand(at) < GRIP}  # each by its first tile
    options = {at: ranked(new[at])[:1] for at in heaps}
    while rest := [at for at in range(len(new)) if at not in heaps]:
        links = ((new[a].tile.widths_to(new[b].tile.place), a, b) for a in rest for b in heaps)
        distance, at, neighbour = min(links, default=(math.inf, 0, 0))
        if distance < TOGETHER:
            heaps[at] = heaps[neighbour]
        else:
            at, strays = min(rest, key=from_hand), sum(len(each) > 1 for each in options.values())
            heaps[at], options[at] = at, ranked(new[at])[: 2 if strays < MOST_STRAYS else 1]
    choices = (dict(zip(options, names, strict=True)) for names in product(*options.values()))
    ways = [[owners[heaps[at]] for at in range(len(new))] for owners in choices]
    if len(fitting := [way for way in ways if Counter(way) == counted]) == 1:
        return fitting[0]
    likeliest = ways[0], _by_majority(new, ways[0])
    return min(likeliest, key=lambda way: (Counter[str](way) - Counter(counted)).total())


def _by_majority(new: list[Lying], owners: list[str]) -> list[str]:
    """Tiles that lie together, as one rack: a neighbour's hand may have passed over its end."""
    heaps: list[list[int]] = []
    for at, each in enumerate(new):
        near = [
            h for h in heaps if any(each.tile.widths_to(new[i].tile.place) < TOGETHER for i in h)
        ]
        heaps = [heap for heap in heaps if heap not in near] + [[at, *chain(*near)]]
    voted = {at: mode(owners[i] for i in heap) for heap in heaps for at in heap}
    return [voted[at] for at in range(len(new))]


def _doubtful(
    laid: dict[str, Layout], counted: dict[str, int], table: Table, belief: Belief
) -> Iterator[str]:
    in_view = Counter(tiles_of((*table, *(rack.tiles for rack in laid.values()))))
    for name, rack in laid.items():
        has_extra = any(in_view[tile] > belief.start.rules.copies_of(tile) for tile in rack.tiles)
        if len(rack.tiles) != counted.get(name) or rack.unsure or has_extra or not rack.tiles:
            yield name


def _is_swept(table: Table, later: Table) -> bool:
    """Whether most of the last turn's melds have been broken up or taken away."""
    return 2 * len(rows_without(table, later)) > len(table)


def _as_layout(rack: Rack) -> Layout:
    tiles = tuple(LaidTile(each.tile.tile, each.tile.unsure) for each in rack)
    return Layout((tiles,) if tiles else ())
