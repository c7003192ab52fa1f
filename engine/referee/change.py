"""A turn, as the difference between two tables, and the checks that every game shares."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from engine.melds import CLASSIC, Melds
from engine.messages import Message
from engine.referee.verdict import Fault, FaultCode
from engine.rules import Rules
from engine.rules.rule_set import LIMITS, OF_EACH_SPECIAL_JOKER
from engine.tiles import JOKERS, Row, Table, sorted_tiles, tiles_of, without
from engine.words import tiles_in_words

_MOST_OF_A_FACE = max(LIMITS["copies"][-1], LIMITS["jokers"][-1])
_TRACEABLE = Counter(
    dict.fromkeys(JOKERS, OF_EACH_SPECIAL_JOKER) | dict.fromkeys(CLASSIC.faces, _MOST_OF_A_FACE)
)


@dataclass(frozen=True)
class TableChange:
    before: Table
    after: Table
    opening: bool
    melds: Melds

    @cached_property
    def played(self) -> Row:
        return self._net(self.changed_rows.values(), self.disturbed)

    @cached_property
    def taken(self) -> Row:
        return self._net(self.disturbed, self.changed_rows.values())

    @cached_property
    def is_traceable(self) -> bool:
        """Whether some set could hold these tiles. If not, that is a fault already, and following
        so many look-alike copies through the turn could take for ever."""
        return all(Counter(tiles_of(table)) <= _TRACEABLE for table in (self.before, self.after))

    @property
    def disturbed(self) -> Table:
        """The old rows that no longer lie as they did."""
        return self._difference[0]

    @property
    def changed_rows(self) -> dict[int, Row]:
        """The rows that were not there before, by their index."""
        return self._difference[1]

    @cached_property
    def _difference(self) -> tuple[Table, dict[int, Row]]:
        changed, missing = dict(enumerate(self.after)), self.before
        for is_same in (tuple.__eq__, self._is_same_meld):
            unmatched = []
            for old in missing:
                index = next((i for i, row in changed.items() if is_same(old, row)), None)
                if index is None:
                    unmatched.append(old)
                else:
                    del changed[index]
            missing = tuple(unmatched)
        return missing, changed

    @staticmethod
    def _net(rows: Iterable[Row], less: Iterable[Row]) -> Row:
        return without(tiles_of(rows), tiles_of(less))

    def _is_same_meld(self, old: Row, new: Row) -> bool:
        """Whether the rows differ in no more than order, with each joker's meaning kept."""
        if len(old) != len(new) or sorted_tiles(old) != sorted_tiles(new):
            return False
        was, now = (
            {
                (m.colour, m.number, frozenset(zip(m.jokers, m.joker_meanings, strict=True)))
                for m in self.melds.readings(row)
            }
            for row in (old, new)
        )
        return not was or bool(was & now)


def tiles_taken(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if change.taken:
        message = Message(
            "tile-taken",
            "The table has lost {tiles}: no tile may go to a rack.",
            tiles=tiles_in_words(change.taken),
        )
        yield Fault(FaultCode.TILE_TAKEN, message, tiles=change.taken)
