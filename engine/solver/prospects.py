"""What can be told about each table joker before searching, to spare the search dead ends."""

from itertools import combinations

from engine.jokers import RACK_TILES_NEEDED, Duty, JokerDuties, TableJoker
from engine.melds import Meld
from engine.tiles import JOKER, NUMBERS, Row, Table


class Prospects:
    def __init__(self, table: Table, rack: Row, asked: Duty) -> None:
        self.duties = duties = JokerDuties(table if asked else (), rack, asked)
        self._rack, self._rack_jokers = set(rack), rack.count(JOKER)
        self._old_tiles = {joker: set(table[joker.row]) - {JOKER} for joker in duties.jokers}
        freeable = [
            joker
            for joker in duties.jokers
            if Duty.REPLACED not in asked or not joker.meanings.isdisjoint(rack)
        ]
        # Once freed, these are as good as jokers from the rack, and the sweep can place them.
        self._unbound = [
            joker
            for joker in freeable
            if Duty.IN_NEW_MELD not in asked and not self._has_twin(joker)
        ]
        self._bound = [joker for joker in freeable if joker not in self._unbound]
        duties.rack[JOKER] += len(self._unbound)

    def outsets(self) -> list[tuple[int, int]]:
        """For each choice of jokers to free: the duties to meet, and the jokers left unplaced."""
        duties = self.duties
        return [
            (duties.required - duties.bits(Duty.PLACED, freed), len(duties.jokers) - count)
            for count in range(len(self._unbound) + 1)
            for freed in combinations(self._unbound, count)
        ]

    def due(self) -> dict[int, int]:
        """For each number, the duties that no meld which starts higher can meet."""
        due = dict.fromkeys(NUMBERS, 0)
        for joker, old_tiles in self._old_tiles.items():
            due[min(tile.number for tile in old_tiles)] |= joker.bit(Duty.MELD_TOGETHER)
            here = Duty.REPLACED if joker in self._bound else Duty.REPLACED | Duty.PLACED
            due[max(tile.number for tile in joker.meanings)] |= joker.bit(here)
        return due

    def may_help(self, meld: Meld) -> bool:
        """False only if the meld can meet no duty. Far quicker than tracing it."""
        tiles, asked = meld.tiles, self.duties.asked
        slots = tiles.count(JOKER)
        stood_for = {tile for meanings in meld.joker_meanings for tile in meanings}
        staying = serves = 0
        for joker, old_tiles in self._old_tiles.items():
            if not old_tiles.isdisjoint(tiles) or (slots and self._has_twin(joker)):
                staying += not joker.meanings.isdisjoint(stood_for)
                serves += Duty.MELD_TOGETHER in asked and old_tiles.issubset(tiles)
                serves += Duty.REPLACED in asked and bool(joker.meanings & self._rack & set(tiles))
        freed = min(len(self._bound), slots)
        if freed and Duty.WITH_RACK_TILES in asked:
            numbered = sum(tile in self._rack for tile in tiles if tile is not JOKER)
            freed *= numbered + min(self._rack_jokers, slots - 1) >= RACK_TILES_NEEDED
        return (
            bool(staying or serves or freed) and slots <= staying + freed + self.duties.rack[JOKER]
        )

    def _has_twin(self, joker: TableJoker) -> bool:
        """Whether another joker can count as a tile of this one's old meld."""
        is_locked = Duty.MELD_TOGETHER in self.duties.asked
        return not is_locked and self.duties.before[joker.row].count(JOKER) > 1
