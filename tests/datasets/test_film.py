from itertools import islice, pairwise

import numpy as np

from datasets.film import Film, Studio
from datasets.film.games import RULES, self_played
from datasets.film.lanes import Lanes
from datasets.film.measure import followed
from datasets.film.studio import SMALL
from engine.referee import check_table
from engine.tiles import tiles_of
from tests.pictures import reader


def test_a_self_played_game_is_legal_and_finds_room_without_overlaps():
    lanes, laid = Lanes(*Studio().playing_area, np.random.default_rng(0)), []
    tables = list(self_played(0))
    assert len(tables) > 5
    assert all(len(tiles_of(a)) < len(tiles_of(b)) for a, b in pairwise(tables))
    for table in tables:
        assert check_table(table, RULES).legal
        laid = lanes.arrange(table, laid)
        places = np.array([complex(tile.x, tile.y) for row in laid for tile in row.tiles])
        assert len(places) == len(tiles_of(table))
        assert np.sort(np.abs(places[:, None] - places), axis=1)[:, 1].min() > 0.95


def test_the_opening_of_a_filmed_game_is_followed_exactly():
    outcomes = list(islice(followed(Film(7, Studio(SMALL)), 7, reader().read), 12))
    assert sum(each.kind == "turn" for each in outcomes) >= 5
    assert [each for each in outcomes if each.mistake or each.phantoms] == []
