"""The best table where melds are only added to, and their jokers perhaps swapped."""

from functools import partial

from engine.jokers import joker_meanings
from engine.possible_melds import possible_melds
from engine.rules import Rules
from engine.solver.arrange import TableSearch
from engine.solver.catalogue import Catalogue
from engine.solver.shapes import continuing
from engine.solver.stock import stocks
from engine.solver.sweep import Column, Sweep
from engine.tiles import JOKER, Row, Table, tiles_of, without


class AddingSearch(TableSearch):
    """Every old meld is laid whole. Those that nothing can be joined to are left out first."""

    def __init__(self, table: Table, rack: Row, rules: Rules, sweep: Sweep) -> None:
        in_play, usable, self._aside = _within_reach(table, rack, rules)
        super().__init__(in_play, usable, rules, sweep)

    def best(self, *, tidy: bool) -> Table:
        return super().best(tidy=False) + self._aside

    def _stocks(self, rack: Row) -> list[int]:
        return stocks(self.table, rack, self.rules.melds, whole=True)

    def _unbound(self, floor: int, columns: list[Column], *, tidy: bool) -> None:
        """The sweep's own table rearranges melds."""

    def _leaving_jokers_alone(self, *, tidy: bool) -> Table:
        if not self.table:
            return ()
        return self.table + AddingSearch((), self.rack, self.rules, Sweep(self.weights)).best(
            tidy=tidy
        )

    def _fitted_from(self, catalogue: Catalogue, floor: int, *, tidy: bool) -> Table | None:
        rack, rules = catalogue.rack, self.rules
        catalogue.add_keepers(
            partial(
                continuing,
                faces=set(rack),
                jokers=catalogue.jokers,
                melds=rules.melds,
                swap=rules.joker_swap,
            )
        )
        return super()._fitted_from(catalogue, floor, tidy=tidy)


def _within_reach(table: Table, rack: Row, rules: Rules) -> tuple[Table, Row, Table]:
    """The melds of any use, the rack's tiles of any use, and the other melds.

    The sweep would rearrange all of them, and so be a poor bound.
    """
    melds, faces = rules.melds, set(rack)
    meanings = (each for row in table for each in joker_meanings(row, melds))
    swapped = rules.joker_swap * sum(not each.isdisjoint(faces) for each in meanings)
    spare = rack.count(JOKER) + swapped
    usable = {JOKER, *tiles_of(possible_melds(rack + (JOKER,) * swapped, melds))}
    in_play, aside, rooms = list[Row](), list[Row](), 0
    for old in sorted(table, key=lambda row: JOKER in row):
        grown = continuing(old, faces, old.count(JOKER) + spare, melds, swap=rules.joker_swap)
        added = {tile for meld in grown for tile in without(meld.tiles, old)}
        usable |= added
        is_room = added == {JOKER} and rooms < spare  # a spare joker needs one place, anywhere
        rooms += is_room
        (in_play if is_room or added - {JOKER} else aside).append(old)
    return tuple(in_play), tuple(tile for tile in rack if tile in usable), tuple(aside)
