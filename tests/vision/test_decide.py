import numpy as np

from engine.notation import parse_tile
from engine.tiles import FACES
from vision.decide import decide
from vision.rows import upright


def probabilities(*tiles):
    table = np.zeros((len(tiles), len(FACES)), np.float32)
    for row, tile in zip(table, tiles, strict=True):
        for name, share in ({tile: 1} if isinstance(tile, str) else tile).items():
            row[FACES.index(parse_tile(name))] = share
    return table


def test_the_meld_settles_a_doubt_and_the_tile_says_so():
    last = decide(probabilities("r4", "r5", {"r8": 0.7, "r6": 0.3}), [(0, 1, 2)])[2]
    assert (str(last.tile), last.inferred, last.unsure) == ("r6", True, True)


def test_the_meld_confirms_a_likely_reading():
    last = decide(probabilities("r4", "r5", {"r6": 0.7, "r8": 0.3}), [(0, 1, 2)])[2]
    assert (str(last.tile), last.unsure) == ("r6", False)


def test_the_meld_never_overrules_a_clear_reading():
    last = decide(probabilities("k9", "k10", {"k12": 0.998, "k11": 0.002}), [(0, 1, 2)])[2]
    assert (str(last.tile), last.unsure) == ("k12", False)


def test_a_run_as_it_lies_wins_over_one_that_would_have_to_be_put_in_order():
    middle = decide(probabilities("o4", {"o6": 0.7, "o5": 0.3}, "J"), [(0, 1, 2)])[1]
    assert (str(middle.tile), middle.unsure) == ("o5", True)


def test_nothing_is_inferred_without_rows():
    last = decide(probabilities("r4", "r5", {"r8": 0.7, "r6": 0.3}))[2]
    assert (str(last.tile), last.inferred, last.unsure) == ("r8", False, True)


def test_a_doubtful_third_copy_is_another_tile_unless_the_set_has_three():
    seen = probabilities("r7", {"r7": 0.7, "o7": 0.3}, "r7")
    assert [str(each.tile) for each in decide(seen)] == ["r7", "o7", "r7"]
    assert [str(each.tile) for each in decide(seen, copies=3)] == ["r7"] * 3


def test_neighbours_say_whether_a_plain_numeral_is_six_or_nine():
    poses = np.array([[[x, 0], [20, 0], [0, 28]] for x in (0, 40, 80)], np.float32)
    symbols = np.zeros((3, 2, 14), np.float32)
    symbols[0, 1, 4] = symbols[2, 1, 7] = 1
    symbols[1, 0, 6] = symbols[1, 1, 9] = 0.5
    turned, numbers = upright(poses, symbols, [(0, 1, 2)], rack=False)
    assert numbers[1, 9] > 0.9
    assert (turned[:, 2, 1] < 0).all()
