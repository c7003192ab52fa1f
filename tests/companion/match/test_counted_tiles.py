"""Tiles that "Played tiles" recorded by their number, and that are tapped in afterwards."""

import pytest

from companion.match import commands as do
from companion.match.view import Phase
from engine.game import amendments
from tests.companion.match.family import Family


@pytest.mark.parametrize(("tapped_in", "left"), [("r1-3 | k10-12", 0), ("r1-3", 3)])
def test_counted_tiles_that_are_tapped_in_are_nobodys_move(store, tapped_in, left):
    family = Family(store, camera=False)
    family.press(do.CountPlay(6))
    family.lay_by_touch(tapped_in)
    family.record(amendments.table_mended(family.round, family.turn.play.layout.table))
    assert (family.racks, family.round.unseen, family.phase) == ((8, 14, 14), left, Phase.THINKING)
    family.lay_by_touch(f"{tapped_in} | b11-13")
    family.press(do.EndTurn())
    assert (family.racks, family.round.to_play) == ((8, 11, 14), "Cy")
