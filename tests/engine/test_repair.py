from itertools import combinations, permutations
from random import Random

import pytest

from engine.errors import BadInput
from engine.notation import format_row, format_table, parse_table
from engine.repair import repair
from engine.rules import STANDARD
from engine.selfplay.positions import crowded
from engine.steps import steps_between
from engine.tiles import JOKER, sorted_tiles, tiles_of, without
from tests.companion.commands.running import tilesight
from tests.engine.positions import RULE_SETS
from tests.engine.test_steps import carry_out, laid


def jumbled(table, random, moves):
    """With tiles moved one at a time to any row, or to a new one."""
    rows = [list(row) for row in table]
    for _ in range(moves):
        source = random.choice([row for row in rows if row])
        tile = source.pop(random.randrange(len(source)))
        rows.append([])
        target = random.choice(rows)
        target.insert(random.randint(0, len(target)), tile)
    return tuple(tuple(row) for row in rows if row)


def every_table(tiles, melds):
    """Each legal table of all these tiles, by trying every subset."""
    if not tiles:
        yield ()
        return
    first, rest = tiles[0], tiles[1:]
    subsets = {c for size in range(2, len(tiles)) for c in combinations(rest, size)}
    for others in subsets:
        if melds.is_meld(row := (first, *others)):
            orders = set(permutations(row)) if JOKER in row and len(row) < 5 else {row}
            ways = {m.tiles for order in orders for m in melds.readings(order) if m.is_run}
            ways |= {m.tiles for m in melds.readings(row[:1] + row[:0:-1])}
            for table in every_table(without(rest, others), melds):
                yield from ((meld, *table) for meld in ways)


def by_brute_force(table, melds):
    """The fewest tiles to take back, and then the fewest steps."""
    tiles = sorted_tiles(tiles_of(table))
    sound = {sorted_tiles(row): row for row in table if melds.is_meld(row)}
    for count in range(len(tiles) + 1):
        goals = [
            tuple(sound.get(sorted_tiles(row), row) for row in goal)
            for back in set(combinations(tiles, count))
            for goal in every_table(without(tiles, back), melds)
        ]
        if goals:
            return count, min(len(steps_between(table, goal, melds)) for goal in goals)
    raise AssertionError("The empty table is always legal.")


@pytest.mark.parametrize(
    ("rules", "legal"),
    [
        ("standard", "k1-3 | b1-3 | r1-3"),
        ("standard", "k4-7 | k5-7 | b6 r6 J"),
        ("standard", "o2-8 | k5 b5 o5"),
        ("high-one", "r11-13 r1 | k1 b1 r1 | r2 r3 J"),
    ],
)
def test_repairs_agree_with_brute_force_on_small_tables(rules, legal):
    random, rules = Random(0), RULE_SETS[rules]
    for _ in range(12):
        table = jumbled(parse_table(legal), random, random.randint(1, 4))
        table = (table[0][random.randint(0, 1) :], *table[1:])  # a tile may be on a rack
        mended = repair(table, rules)
        assert mended.proven
        assert (len(mended.taken_back), len(mended.steps)) == by_brute_force(table, rules.melds)


@pytest.mark.parametrize("seed", range(3))
def test_a_full_table_is_repaired_in_no_more_steps_than_spoilt_it(seed):
    legal = crowded(STANDARD, seed, 106, 0).table
    table = jumbled(legal, Random(seed), 3)
    mended = repair(table, STANDARD)
    assert all(map(STANDARD.melds.is_meld, mended.table))
    assert mended.taken_back == ()
    assert carry_out(table, mended.steps) == laid(mended.table)
    assert 0 < len(mended.steps) <= len(steps_between(table, legal))


@pytest.mark.parametrize(
    ("table", "back", "steps"),
    [
        ("k4 JD | k7", "", 1),
        ("r2 r3 JM r3 | r2 | b1-3", "", 1),
        ("o2 o3 r5 | JC | k9", "k9", 2),
        ("r2 r3 JM r2 r3", "", 1),
        ("k1-3 | JM", "JM", 1),
    ],
)
def test_a_twist_table_is_repaired_with_its_jokers(table, back, steps):
    rules, table = RULE_SETS["twist"], parse_table(table)
    mended = repair(table, rules)
    assert (format_row(mended.taken_back), len(mended.steps)) == (back, steps)
    assert all(map(rules.melds.is_meld, mended.table))
    assert carry_out(table, mended.steps) == laid(mended.table)


def test_a_tile_of_a_sound_meld_goes_back_if_that_saves_two_others():
    mended = repair(parse_table("k5 b5 r5 | r6 r7 | b3 b4"), STANDARD)
    assert format_row(mended.taken_back) == "k5"
    assert "1 must go back to the rack: black 5." in mended.text


def test_a_legal_table_is_left_as_it_lies():
    mended = repair(parse_table("o3 o5 o4 | r9-7"), STANDARD)
    assert (format_table(mended.table), mended.steps) == ("o3 o5 o4 | r9 r8 r7", ())


def test_tiles_that_no_set_has_are_a_misreading_to_correct():
    with pytest.raises(BadInput, match="3 red 1s"):
        repair(parse_table("r1 r1 r1"), STANDARD)


def test_the_command_gives_the_steps_and_the_tiles_to_take_back():
    run = tilesight("repair", "--table", "r1 r2 | r3-6 | k9", "--json")
    assert (run.status, run.answer["taken_back"], len(run.answer["steps"])) == (0, ["k9"], 2)
    assert sorted(tiles_of(run.answer["table"])) == ["r1", "r2", "r3", "r4", "r5", "r6"]
