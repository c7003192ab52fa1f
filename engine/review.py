"""A round in review: each rack worked out backwards, and what could have been played from it.

The rack before a turn is the rack after it, with what was played and without what was drawn. Which
tile a draw gave is not known, so before it one copy of each tile is in doubt. Only what holds
whichever it was is claimed.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

from engine.errors import BadInput
from engine.game import Round, events
from engine.game.match import Result
from engine.hints import Hint, Position, hint
from engine.tiles import Row, Tile, sorted_tiles, tiles_of, without


@dataclass(frozen=True, slots=True)
class Recalled:
    """What the record lacks and a player knows, by the number of moves that came before a turn."""

    drawn: Mapping[int, Row] = field(default_factory=dict)  # in that turn
    racks: Mapping[int, Row] = field(default_factory=dict)  # whole, as `ReviewedTurn.rack`


@dataclass(frozen=True, slots=True)
class Held:
    """A rack, as far as it is known."""

    certain: Row
    unknown: int = 0  # how many tiles it had besides
    doubtful: Row = ()  # those are all among these; empty if they could be any

    @property
    def size(self) -> int:
        return len(self.certain) + self.unknown

    @property
    def drawn_later(self) -> int:
        """How many of the doubtful tiles it did not have yet."""
        return max(len(self.doubtful) - self.unknown, 0)


@dataclass(frozen=True, slots=True)
class Draw:
    """The tiles that a turn drew face down."""

    count: int = 0
    told: Row = ()
    choices: Row = ()  # that the others may have been


@dataclass(frozen=True, slots=True)
class ReviewedTurn:
    number: int  # from 1
    player: str
    before: Round
    after: Round
    racks: Mapping[str, Held]  # as it began; in a discard game, its player's is after the draw
    played: Row  # as far as they were seen
    draw: Draw
    position: Position | None  # with the certain tiles; None if the table is not known
    best: Hint  # from the certain tiles; on an empty table, if the true one is not known

    @property
    def rack(self) -> Held:
        return self.racks[self.player]

    @property
    def laid(self) -> int:
        """How many tiles were played, seen or only counted."""
        return self.after.laid


def review_round(result: Result, recalled: Recalled | None = None) -> list[ReviewedTurn]:
    """Each turn of a finished round, in order."""
    return list(_Rewind(result, recalled or Recalled()).turns())[::-1]


class _Rack:
    """One player's tiles, on the way from the end of the round to its start."""

    def __init__(self, tiles: Row, *, is_whole: bool) -> None:
        self.certain, self.possible = Counter(tiles), Counter(tiles)
        self.is_whole = is_whole  # it held no tile but those that are possible
        self.uncounted = 0  # tiles that were drawn at some unknown time

    def held(self, size: int) -> Held:
        certain, doubtful = self.certain.elements(), (self.possible - self.certain).elements()
        unknown = max(size + self.uncounted - self.certain.total(), 0)
        is_among = self.is_whole and 0 < unknown < (self.possible - self.certain).total()
        return Held(sorted_tiles(certain), unknown, sorted_tiles(doubtful) if is_among else ())

    def gave(self, tiles: Row) -> None:
        self.certain.update(tiles)
        self.possible.update(tiles)

    def took(self, tiles: Row) -> None:
        self.certain -= Counter(tiles)
        self.possible -= Counter(tiles)

    def drew(self, count: int, told: Row = ()) -> Draw:
        """A tile that is told, and can't have been drawn, is passed over."""
        if count <= 0:
            return Draw()
        told = without(told, without(told, self.possible.elements()))[:count]
        self.took(told)
        self.certain -= Counter[Tile](dict.fromkeys(self.certain, count - len(told)))
        return Draw(count, told, sorted_tiles(self.possible) if len(told) < count else ())

    def miscounted(self, more: int) -> None:
        self.drew(more)
        self.uncounted += max(more, 0)
        self.is_whole &= not more


class _Rewind:
    def __init__(self, result: Result, recalled: Recalled) -> None:
        self._end, self._recalled = result.round, recalled
        shown = result.racks.racks if result.racks else {}
        self._racks = {
            name: _Rack(shown.get(name, ()), is_whole=name in shown or not size)
            for name, size in self._end.racks.items()
        }
        self._misread: Row = ()  # tiles of the recorded table that were not really there
        self._is_table_short = False  # it lacks tiles of the latest play
        for name, rack in shown.items():
            self._racks[name].miscounted(len(rack) - self._end.racks[name])

    def turns(self) -> Iterator[ReviewedTurn]:
        states = list(self._end.back())
        number = sum(isinstance(state.move, events.Turn) for state in states)
        for after, before in pairwise(states):
            if isinstance(after.move, events.Turn):
                yield self._turn(number, after.move, before, after)
                number -= 1
            else:
                self._correction(before, after)

    def _correction(self, before: Round, after: Round) -> None:
        removed = without(tiles_of(before.table), tiles_of(after.table))
        self._misread = without(self._misread, after.played) + removed
        self._is_table_short |= len(after.played) > len(removed)
        for name, size in after.racks.items():
            self._racks[name].miscounted(size - before.racks[name])

    def _turn(self, number: int, turn: events.Turn, before: Round, after: Round) -> ReviewedTurn:
        name, drawn_first = turn.player, before.rules.turn.drawn_first
        played = without(after.played, self._misread)
        self._misread = without(self._misread, after.played)
        self._is_table_short &= after.laid <= 0
        thrown, picked_up = _discard_and_draw(turn, before)
        rack, told = self._racks[name], self._recalled.drawn.get(before.length, ())
        rack.gave(played + thrown)
        rack.took(without(tiles_of(before.table), tiles_of(after.table)))
        rack.is_whole &= len(played) == after.laid
        gained = after.racks[name] - before.racks[name] + after.laid + len(thrown)
        draw = rack.drew(gained - drawn_first, told)
        whole = self._recalled.racks.get(before.length)
        if whole and rack.certain <= Counter(whole):  # or else one of the two was misread
            rack = self._racks[name] = _Rack(whole, is_whole=True)
            draw = Draw()
        # A tile that was drawn face up was held for certain.
        rack.certain |= Counter(picked_up)
        rack.possible |= Counter(picked_up)
        racks = {each: self._racks[each].held(size) for each, size in before.racks.items()}
        racks[name] = rack.held(before.racks[name] + drawn_first)
        rack.took(picked_up)
        if drawn_first:
            draw = rack.drew(drawn_first - len(picked_up), told)
        position, best = self._best(before, name, racks[name])
        return ReviewedTurn(
            number, name, before, after, racks, sorted_tiles(played), draw, position, best
        )

    def _best(self, before: Round, name: str, rack: Held) -> tuple[Position | None, Hint]:
        rules, opening = before.rules_for(name), name not in before.opened
        # A position is refused if no set holds its tiles, so that one of them was misread.
        with suppress(BadInput):
            alone = Position((), rack.certain, rules, opening, unshown=rack.unknown)
            with suppress(BadInput):
                if not (before.unseen or self._misread or self._is_table_short):
                    at = replace(alone, table=before.table, accepted=before.accepted)
                    return at, hint(at, quick=True)
            return None, hint(alone, quick=True)
        return None, Hint((), ())


def _discard_and_draw(turn: events.Turn, before: Round) -> tuple[Row, Row]:
    """The tile that a turn discarded and the one that it drew face up, if there were any."""
    if not isinstance(turn, events.Discarded):
        return (), ()
    face_up = {
        events.Source.DISCARD: before.discards[-1:],
        events.Source.TRUMP: (before.trump,) if before.trump else (),
    }
    return (turn.discard,) if turn.discard else (), face_up.get(turn.source, ())
