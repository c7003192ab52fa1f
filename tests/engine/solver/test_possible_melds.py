from random import Random

from engine.possible_melds import LONGEST_WHOLE_RUN, possible_melds
from engine.rules import PRESETS
from engine.tiles import jokers_in, sorted_tiles, tiles_of
from tests.engine.brute_force import every_meld, small_twist_position


def test_the_melds_offered_are_the_referees_and_no_short_one_is_missing():
    rules, random, kinds = PRESETS["twist"], Random(0), set()
    for _ in range(40):
        table, rack = small_twist_position(random, rules, most_tiles=7)
        tiles = tiles_of(table) + rack
        offered, legal = possible_melds(tiles, rules.melds), every_meld(tiles, rules.melds)
        short = {sorted_tiles(row) for row in legal if len(row) <= LONGEST_WHOLE_RUN}
        assert all(map(rules.melds.is_meld, offered)), tiles
        assert short <= set(map(sorted_tiles, offered)) <= set(map(sorted_tiles, legal)), tiles
        kinds.update(jokers_in(tiles_of(offered)))
    assert kinds == set(rules.melds.jokers)
