"""The order in which a hand does things. A row is left alone until it is needed."""

from itertools import pairwise
from typing import NamedTuple

from engine.jokers import joker_meanings
from engine.melds import Melds
from engine.steps.pieces import Line, Offer, Piece, Target, Tracing, row_of
from engine.steps.step import Action
from engine.tiles import JOKER, Table, jokers_in

MOST_TRACINGS = 12  # of one goal; each further one is a plan made and nearly always thrown away

Change = tuple[Line, list[Line]]  # a line, and those that take its place


class Handful(NamedTuple):
    """A step, before it is put into words. The last change is where the pieces go."""

    action: Action
    pieces: Line
    own: Line  # those that come off the rack now
    changes: list[Change]
    beside: Line
    lines: tuple[Line, ...]  # the table afterwards


class Effort(NamedTuple):
    steps: int
    tiles_moved: int  # of those on the table


def plainest_plan(table: Table, goal: Table, melds: Melds, tracings: int = MOST_TRACINGS) -> "Plan":
    """The least effort among some ways to tell look-alike tiles apart."""
    best = Plan(Tracing(table, goal, melds))
    favoured: list[Offer] = []
    tried: set[Offer] = set()
    while len(tried) + 1 < tracings and len(best.handfuls) > 1:
        if (offer := next((each for each in best.thwarted if each not in tried), None)) is None:
            break
        tried.add(offer)
        if (other := Plan(Tracing(table, goal, melds, [*favoured, offer]))).effort < best.effort:
            best = other
            favoured.append(offer)
    best.tracings = len(tried) + 1
    return best


class Plan:
    def __init__(self, tracing: Tracing) -> None:
        self.handfuls: list[Handful] = []
        self.thwarted, self.tracings = tracing.thwarted, 1
        self._lines = list(tracing.lines)
        self._melds = tracing.melds
        self._line_of = {piece: line for line in tracing.changing for piece in line}
        self._take_back(tracing.changing)
        waiting = list(tracing.targets)
        while waiting:
            target = self._next(waiting)
            waiting.remove(target)
            self._build(target)

    @property
    def effort(self) -> Effort:
        moved = (len(h.pieces) - len(h.own) for h in self.handfuls if h.action is not Action.SPLIT)
        return Effort(len(self.handfuls), sum(moved))

    def _next(self, waiting: list[Target]) -> Target:
        """A row is built once the tiles that leave it have gone; what was just touched, first."""
        changes = self.handfuls[-1].changes if self.handfuls else []
        touched = {piece.target for _, lines in changes for line in lines for piece in line}
        in_turn = sorted(waiting, key=lambda target: target not in touched)
        ready = next((target for target in in_turn if not self._leaving(target)), None)
        # Rows that wait for each other: one takes its new tiles before its old ones leave.
        return ready or min(waiting, key=lambda target: len(target.base) == len(target.pieces))

    def _leaving(self, target: Target) -> Line:
        """The tiles bound elsewhere that lie with the target's base, even after a split."""
        if not target.base:
            return []
        parts = _parts(self._line_of[target.base[0]])
        part = next(part for part in parts if target.base[0] in part)
        return [piece for piece in part if piece.target is not target]

    def _take_back(self, lines: list[Line]) -> None:
        for line in lines:
            if leaving := [piece for piece in line if piece.target is None]:
                self._do(Action.TAKE_BACK, leaving, [(line, [_less(line, leaving)])])

    def _build(self, target: Target) -> None:
        if target.base:
            self._split(self._line_of[target.base[0]])
        for piece in target.pieces:
            if piece not in target.base or self._leaving(target):
                self._free(piece)
        line = self._line_of[target.base[0]] if target.base else self._start(target)
        while coming := _less(target.pieces, line):
            # Tiles arrive next to those in place, so that a run has no gaps on the way.
            places = [piece.place for piece in line if piece.target is target]
            nearest = min(coming, key=lambda piece: min(abs(piece.place - at) for at in places))
            source = self._line_of.get(nearest)
            line = self._bring([p for p in coming if self._line_of.get(p) is source], line, target)
        ordered = _arranged(line, target)
        only_falls = ordered == line[::-1] and self._melds.in_order(row_of(line)) == target.tiles
        if ordered != line and not only_falls:
            self._do(Action.ORDER, line, [(line, [ordered])])

    def _split(self, line: Line) -> None:
        """Part a row on which two or more rows will be built."""
        for low in _parts(line)[:-1]:
            high = line[len(low) :]
            self._do(Action.SPLIT, high, [(line, [low, high])], beside=low)
            line = high

    def _free(self, piece: Piece) -> None:
        """Play the rack tiles that let a piece leave its row, so that the row stays a meld."""
        if piece not in self._line_of:
            return
        self._split(self._line_of[piece])
        line = self._line_of[piece]
        host = next((p.target for p in line if p.target and p in p.target.base), None)
        if not host:
            return
        for joker in self._leaving(host):
            if joker.tile is JOKER:  # no one tile takes the place of another kind
                self._replace(joker, host)
        if self._leaving(host) and (own := self._on_rack(host)):
            line = self._line_of[host.base[0]]
            if not jokers_in(row := row_of(line + own)) and self._melds.is_meld(row):
                order = self._melds.in_order(row)
                longer = sorted(line + own, key=lambda piece: order.index(piece.tile))
                self._do(Action.ADD, own, [(line, [longer])], beside=line)

    def _replace(self, joker: Piece, target: Target) -> None:
        line = self._line_of[joker]
        jokers = [piece for piece in line if piece.tile.is_joker]
        meanings = joker_meanings(row_of(line), self._melds)[jokers.index(joker)]
        if own := next((p for p in self._on_rack(target) if p.tile in meanings), None):
            mended = [own if piece is joker else piece for piece in line]
            self._do(Action.REPLACE, [own, joker], [(line, [mended, [joker]])], beside=mended)

    def _start(self, target: Target) -> Line:
        """Lay a row that has no base."""
        line = sorted(target.pieces, key=lambda piece: piece.place)
        sources = {id(source): source for p in line if (source := self._line_of.get(p))}.values()
        changes = [(source, [_less(source, line)]) for source in sources]
        self._do(Action.LAY, line, [*changes, ([], [line])])
        return line

    def _bring(self, pieces: Line, line: Line, target: Target) -> Line:
        source = self._line_of.get(pieces[0])
        longer = _arranged(line + pieces, target)
        if source is None:
            self._do(Action.ADD, pieces, [(line, [longer])], beside=line)
        else:
            action = Action.JOIN if len(source) == len(pieces) > 1 else Action.MOVE
            changes = [(source, [_less(source, pieces)]), (line, [longer])]
            self._do(action, pieces, changes, beside=line)
        return longer

    def _on_rack(self, target: Target) -> Line:
        return [piece for piece in target.pieces if piece not in self._line_of]

    def _do(
        self, action: Action, pieces: Line, changes: list[Change], beside: Line | None = None
    ) -> None:
        own = [piece for piece in pieces if piece not in self._line_of]
        for old, new in changes:
            index = self._lines.index(old) if old else len(self._lines)
            self._lines[index : index + 1] = filter(None, new)
            for line in new:
                self._line_of.update(dict.fromkeys(line, line))
        self.handfuls.append(
            Handful(action, pieces, own, changes, beside or [], tuple(self._lines))
        )


def _parts(line: Line) -> list[Line]:
    """The line cut after each base but the last."""
    ends = [i for i, p in enumerate(line, 1) if p.target and p.target.base[-1:] == [p]]
    return [line[start:end] for start, end in pairwise([0, *ends[:-1], len(line)])]


def _arranged(line: Line, target: Target) -> Line:
    """In the target's order, and after them any tiles that have yet to leave."""
    if target.is_group:
        return line
    return sorted(line, key=lambda piece: (piece.target is not target, piece.place))


def _less(line: Line, others: Line) -> Line:
    return [piece for piece in line if piece not in others]
