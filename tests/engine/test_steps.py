from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from engine.notation import parse_table
from engine.rules import STANDARD
from engine.steps import RACK, steps_between
from engine.steps.wording import ANY_MELDS
from engine.tiles import MIRROR, sorted_tiles, tiles_of


def laid(table):
    """The rows, whichever way a run faces and however a group is ordered."""

    def plain(row):
        readings = ANY_MELDS.readings(row)
        if readings and MIRROR not in row and not any(meld.is_run for meld in readings):
            return sorted_tiles(row)
        return row if ANY_MELDS.is_out_of_order(row) else ANY_MELDS.in_order(row)

    return Counter(map(plain, table))


def carry_out(table, steps):
    """Apply each step's rows as a player would, and check that no tile appears or vanishes."""
    rows = laid(table)
    for step in steps:
        assert not laid(step.used) - rows
        going_in, coming_out = (
            tiles_of(step.used) + step.from_rack,
            tiles_of(step.made) + step.to_rack,
        )
        assert sorted_tiles(going_in) == sorted_tiles(coming_out)
        assert all(table[row][place] in step.tiles for row, place in step.marks)
        rows = rows - laid(step.used) + laid(step.made)
        assert rows == laid(step.table)
        followed = zip(tiles_of(step.table), tiles_of(step.origins), strict=True)
        assert all(row == RACK or table[row][place] is tile for tile, (row, place) in followed)
    return rows


@pytest.mark.parametrize(
    ("table", "goal", "texts"),
    [
        ("r3-5", "r5-3", []),
        ("r5-3", "r3-6", ["Add your red 6 to red 3-4-5."]),
        ("", "k7 b7 J", ["Lay black-blue-joker 7s from your rack."]),
        (
            "b4-8",
            "b4-6 | b6-8",
            ["Split blue 4-5-6-7-8 after the 6.", "Add your blue 6 to blue 7-8."],
        ),
        (
            "o2-5",
            "o2-4 | k5 b5 o5",
            ["Take orange 5 from orange 2-3-4-5, and lay it with your black 5 and blue 5."],
        ),
        (
            "r4 J r6 | k9-11",
            "r4-6 | k9-11 J",
            [
                "Replace the joker in red 4-joker-6 with your red 5.",
                "Move the loose joker to black 9-10-11. The joker moves: it is now black 12.",
            ],
        ),
        ("r4 r5 J", "r3-5 J", ["Add your red 3 to red 4-5-joker. That makes red 3-4-5-joker."]),
        (
            "r4 r5 J",
            "r4-6 J",
            ["Add your red 6 to red 4-5-joker. The joker moves: it is now red 7."],
        ),
        (
            "k8-10 | k9-11",
            "k8-11 | k9-12",
            ["Add your black 11 to black 8-9-10.", "Add your black 12 to black 9-10-11."],
        ),
        ("r12 r13 r11", "r11-13 r1", ["Add your red 1 to red 12-13-11."]),
        (
            "r9 r8 r7 k1",
            "r7-9",
            ["Take black 1 from red 9, red 8, red 7, black 1 back to your rack."],
        ),
        ("o3 o5 o4", "o3-5", ["Put orange 3-5-4 in the order orange 3-4-5."]),
        (
            "b4-6 | b7 b8 k1",
            "b4-8",
            [
                "Take black 1 from blue 7, blue 8, black 1 back to your rack.",
                "Join blue 7-8 to blue 4-5-6.",
            ],
        ),
    ],
)
def test_steps_say_what_a_hand_would_do(table, goal, texts):
    assert [step.text for step in steps_between(parse_table(table), parse_table(goal))] == texts


def test_a_run_is_split_only_when_it_is_about_to_be_used():
    table = parse_table("k1-3 | b1-3 | o4-8")
    steps = steps_between(table, parse_table("o4-6 | k1-4 | b1-4 | o6-8"))
    assert [step.action for step in steps] == ["add", "add", "split", "add"]
    assert steps[-1].used == (steps[-2].made[-1],)


def test_marks_point_into_the_table_as_it_was_given():
    (step,) = steps_between(parse_table("k1 b1 r1 | o4-1"), parse_table("k1 b1 r1 o1 | o2-4"))
    assert step.marks == ((1, 3),)
    assert step.beside == ((0, 0), (0, 1), (0, 2))


def test_steps_lead_from_any_heap_of_rows_to_any_other():
    random = Random(0)
    tiles = [tile for tile in STANDARD.tiles if tile.number < 4]

    def heap():
        chosen = random.sample(tiles, random.randint(0, 20))
        if random.random() < 0.5:
            chosen = list(sorted_tiles(set(chosen)))
        cuts = sorted({0, len(chosen), *random.choices(range(len(chosen) + 1), k=6)})
        return tuple(tuple(chosen[a:b]) for a, b in pairwise(cuts))

    for _ in range(500):
        table, goal = heap(), heap()
        assert carry_out(table, steps_between(table, goal)) == laid(goal)
