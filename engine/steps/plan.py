"""The order of the steps, and the words for each."""

from itertools import pairwise

from engine.jokers import joker_meanings
from engine.melds import is_meld
from engine.steps.pieces import Line, Piece, Target, row_of, trace
from engine.steps.step import Action, Place, Step
from engine.tiles import JOKER, Table
from engine.words import listed, row_in_words


def steps_between(table: Table, goal: Table) -> tuple[Step, ...]:
    """Steps that turn any table into any other, but for the order of the rows and of groups.

    Tiles that only the goal has come from the rack, and those that it lacks go back there.
    """
    lines, targets = trace(tuple(filter(None, table)), tuple(filter(None, goal)))
    plan = _Plan(lines)
    plan.take_back()
    for line in list(plan.lines):
        plan.split(line)
    for target in targets:
        plan.add_early(target)
    while targets:
        # A row is best built once the tiles that must leave it have gone.
        target = next((t for t in targets if not plan.strangers(t)), targets[0])
        targets.remove(target)
        plan.build(target)
    return tuple(plan.steps)


class _Plan:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.steps: list[Step] = []
        self._rows = [row_of(line) for line in lines]
        self._line_of = {piece: line for line in lines for piece in line}

    def strangers(self, target: Target) -> Line:
        """The tiles of the target's base row that are bound elsewhere."""
        line = self._line_of[target.base[0]] if target.base else []
        return [piece for piece in line if piece.target is not target]

    def take_back(self) -> None:
        for line in list(self.lines):
            if leaving := [piece for piece in line if piece.target is None]:
                what = _name(line) if leaving == line else f"{_each(leaving)} from {_name(line)}"
                text = f"Take {what} back to your rack"
                self._do(Action.TAKE_BACK, text, leaving, [(line, [_less(line, leaving)])])

    def split(self, line: Line) -> None:
        """Part a row on which two or more rows will be built."""
        ends = [p for p in line if p.target and p.target.base and p is p.target.base[-1]]
        for last, _ in pairwise(ends):
            cut = line.index(last) + 1
            low, high = line[:cut], line[cut:]
            in_run = len({piece.tile.colour for piece in line} - {None}) == 1
            where = last.tile.number if in_run and last.tile is not JOKER else last.tile.words
            text = f"Split {_name(line)} after the {where}"
            self._do(Action.SPLIT, text, high, [(line, [low, high])], beside=low)
            line = high

    def add_early(self, target: Target) -> None:
        """Play the rack tiles that free other tiles of the base, so that it stays a meld."""
        for stranger in self.strangers(target):
            if stranger.tile is JOKER:
                self._replace(stranger, target)
        if self.strangers(target) and (own := self._on_rack(target)):
            line = self._line_of[target.base[0]]
            longer = sorted(line + own, key=lambda piece: piece.tile.number)
            if JOKER not in row_of(longer) and is_meld(row_of(longer)):
                text = f"Add your {_each(own)} to {_name(line)}"
                self._do(Action.ADD, text, own, [(line, [longer])], beside=line)

    def build(self, target: Target) -> None:
        if strangers := self.strangers(target):
            line = self._line_of[strangers[0]]
            text = f"Take {_each(strangers)} from {_name(line)} and set {_it(strangers)} aside"
            self._do(Action.SPLIT, text, strangers, [(line, [_less(line, strangers), strangers])])
        line = self._line_of[target.base[0]] if target.base else self._start(target)
        while coming := _less(target.pieces, line):
            # Tiles arrive next to those in place, so that a run has no gaps on the way.
            nearest = min(coming, key=lambda p: min(abs(p.place - there.place) for there in line))
            source = self._line_of.get(nearest)
            line = self._bring([p for p in coming if self._line_of.get(p) is source], line, target)
        if (ordered := _arranged(line, target)) != line:
            text = f"Put {_name(line)} in the order {_name(ordered)}"
            self._do(Action.ORDER, text, line, [(line, [ordered])])

    def _replace(self, joker: Piece, target: Target) -> None:
        line = self._line_of[joker]
        jokers = [piece for piece in line if piece.tile is JOKER]
        meanings = joker_meanings(row_of(line))[jokers.index(joker)]
        if own := next((p for p in self._on_rack(target) if p.tile in meanings), None):
            mended = [own if piece is joker else piece for piece in line]
            text = f"Replace the joker in {_name(line)} with your {own.tile.words}"
            self._do(Action.REPLACE, text, [own, joker], [(line, [mended, [joker]])], beside=mended)

    def _start(self, target: Target) -> Line:
        """Lay a row that has no base."""
        line = sorted(target.pieces, key=lambda piece: piece.place)
        own = [piece for piece in line if piece not in self._line_of]
        sources = {id(source): source for p in line if (source := self._line_of.get(p))}.values()
        taken = [_from([p for p in source if p.target is target], source) for source in sources]
        if not taken:
            text = f"Lay {_name(line)} from your rack"
        elif own:
            them = _it(_less(line, own))
            text = f"Take {listed(taken)}, and lay {them} with your {_each(own)}{_making(line)}"
        else:
            how = "together" if len(line) > 1 else "by itself"
            text = f"Take {listed(taken)}, and lay {_it(line)} {how}{_making(line)}"
        changes = [(source, [_less(source, line)]) for source in sources]
        self._do(Action.LAY, text, line, changes, new=line)
        return line

    def _bring(self, pieces: Line, line: Line, target: Target) -> Line:
        source = self._line_of.get(pieces[0])
        longer = _arranged(line + pieces, target)
        if source is None:
            action, what = Action.ADD, f"Add your {_each(pieces)}"
        elif len(source) == len(pieces) > 1:
            action, what = Action.JOIN, f"Join {_name(source)}"
        else:
            action, what = Action.MOVE, f"Move {_from(pieces, source)}"
        changes = [(source, [_less(source, pieces)])] if source else []
        text = f"{what} to {_name(line)}{_making(longer)}"
        self._do(action, text, pieces, [*changes, (line, [longer])], beside=line)
        return longer

    def _on_rack(self, target: Target) -> Line:
        return [piece for piece in target.pieces if piece not in self._line_of]

    def _do(
        self,
        action: Action,
        text: str,
        moving: Line,
        changes: list[tuple[Line, list[Line]]],
        *,
        beside: Line | None = None,
        new: Line | None = None,
    ) -> None:
        """Record a step in which each old line gives way to its new ones, and `new` is laid."""
        from_rack = row_of([piece for piece in moving if piece not in self._line_of])
        used, made = [], []
        for old, replacements in [*changes, *([([], [new])] if new else [])]:
            index = self.lines.index(old) if old else len(self.lines)
            lines = [line for line in replacements if line]
            rows = [row_of(line) for line in lines]
            used += self._rows[index : index + 1]
            made += rows
            self.lines[index : index + 1], self._rows[index : index + 1] = lines, rows
            for line in lines:
                self._line_of.update(dict.fromkeys(line, line))
        tiles = row_of(moving)
        self.steps.append(
            Step(
                action,
                f"{text}.",
                tiles,
                tuple(self._rows),
                tuple(used),
                tuple(made),
                from_rack,
                to_rack=tiles if action is Action.TAKE_BACK else (),
                marks=_origins(moving),
                beside=_origins(beside or []),
            )
        )


def _arranged(line: Line, target: Target) -> Line:
    return line if target.is_group else sorted(line, key=lambda piece: piece.place)


def _less(line: Line, others: Line) -> Line:
    return [piece for piece in line if piece not in others]


def _origins(line: Line) -> tuple[Place, ...]:
    return tuple([piece.origin for piece in line if piece.origin])


def _name(line: Line) -> str:
    return _the(row_in_words(row_of(line)), line)


def _each(line: Line) -> str:
    return listed([_the(piece.tile.words, [piece]) for piece in line])


def _the(words: str, line: Line) -> str:
    return "the joker" if words == JOKER.words and line[0].origin else words


def _from(pieces: Line, source: Line) -> str:
    if len(pieces) < len(source):
        return f"{_each(pieces)} from {_name(source)}"
    return _name(source) if len(source) > 1 else f"the loose {source[0].tile.words}"


def _it(pieces: Line) -> str:
    return "it" if len(pieces) == 1 else "them"


def _making(line: Line) -> str:
    """Where a joker lies decides what it means, so the result is spelt out."""
    row = row_of(line)
    return f", making {_name(line)}" if JOKER in row and is_meld(row) else ""
