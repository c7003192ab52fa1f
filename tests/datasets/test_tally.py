import numpy as np
import pytest

from datasets.measure.tally import tally
from datasets.measure.trials import Trial
from datasets.render.labels import Label
from engine.notation import parse_tile
from engine.tiles import FACES
from vision.reading import Reading, SeenTile

CORNERS = np.array([[0, 0], [40, 0], [40, 56], [0, 56]], np.float32)


@pytest.mark.parametrize(("warnings", "silent"), [((), 1), (("A tile is covered.",), 0)])
def test_the_top_of_a_pile_is_not_held_against_the_tile_under_it(warnings, silent):
    top = Label(parse_tile("b6"), CORNERS + np.array([16, 0]))
    pile = Label(parse_tile("k8"), CORNERS), top
    seen = SeenTile(top.tile, 1.0, False, top.corners, np.eye(len(FACES))[top.tile.face])
    trial = Trial(np.zeros((60, 60, 3), np.uint8), pile, pile=pile)
    count = tally(trial, Reading(60, 60, (seen,), ((0,),), warnings))
    assert (count["missed"], count["misread"], count["silent_in_pile"]) == (1, 0, silent)
