import pytest

from engine.errors import BadInput
from engine.game import amendments, apply
from engine.game import events as ev
from engine.notation import format_table, parse_row, parse_table, parse_tile
from engine.rules import preset
from tests.engine.game.test_fold import PLAYERS, game_after, played

ANNS, BENS, CYS = "k11 b11 r11", "r10 r11 r12", "o9 o10 o11 o12"
LAP = (
    played("Ann", ANNS),
    played("Ben", f"{ANNS} | {BENS}"),
    played("Cy", f"{ANNS} | {BENS} | {CYS}"),
)


def amended(log, amendment, number, *arguments, **options):
    """The round after amending the move of that number."""
    game = game_after(*log)
    turn = game.round.history[number]
    return apply(game, amendment(game.round, turn, *arguments, **options)).round


def mended(log, table, /, **deal):
    game = game_after(*log, **deal)
    return apply(game, amendments.table_mended(game.round, parse_table(table))).round


def counts(state):
    return (*state.racks.values(), state.pool, state.to_play)


def rows(table):
    return sorted(format_table([row]) for row in table)


def test_a_removed_play_goes_back_to_its_own_player():
    state = amended(LAP, amendments.removed, 2)
    assert (counts(state), rows(state.table)) == ((11, 14, 10, 64, "Ann"), [ANNS, CYS])
    assert state.opened == {"Ann", "Cy"}


def test_a_removed_play_puts_back_the_rows_that_it_rearranged():
    log = [played("Ann", "r4-8"), played("Ben", "r4-6 | r6-8"), played("Cy", f"r4-6|r6-8|{CYS}")]
    assert rows(amended(log, amendments.removed, 2).table) == [CYS, "r4 r5 r6 r7 r8"]


@pytest.mark.parametrize("amendment", [amendments.removed, amendments.made_a_draw])
def test_a_play_that_has_been_built_on_stays_and_says_why(amendment):
    log = [*LAP[:2], played("Cy", f"{ANNS} | {BENS} r13")]
    with pytest.raises(BadInput, match="Cy has since built on red 10-11-12"):
        amended(log, amendment, 2)


def test_a_turn_whose_discard_was_taken_stays():
    red, blue = parse_row("r1 b2")
    log = [ev.Discarded("Ann", (), red), ev.Discarded("Ben", (), blue, ev.Source.DISCARD)]
    state = game_after(*log, rules=preset("american")).round
    with pytest.raises(BadInput, match="Ben took its discard"):
        amendments.removed(state, state.previous)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (f"k11 b11 | {BENS} | {CYS}", (12, 11, 10)),
        (f"{ANNS} | r10 r12 | {CYS}", (11, 12, 10)),  # the other red 11
        (f"{ANNS} o11 | {BENS} | {CYS}", (10, 11, 10)),
        (f"{ANNS} | r9 {BENS} | {CYS}", (11, 10, 10)),
        (f"k11 b11 o11 | {BENS} | {CYS}", (11, 11, 10)),
        (f"{BENS} | {CYS}", (14, 11, 10)),
        (f"{ANNS} | {BENS} | {CYS} | k1-3", (11, 11, 7)),
        (f"{ANNS} | {BENS} | o9 o10 | o11 o12", (11, 11, 10)),
    ],
)
def test_a_tile_more_or_fewer_is_that_of_whoever_laid_its_meld(table, expected):
    state = mended([*LAP, ev.Drew("Ann"), ev.Undone()], table)
    assert (counts(state), state.table) == ((*expected, 64, "Ann"), parse_table(table))


def test_a_tile_is_followed_through_a_rearrangement():
    log = [played("Ann", "r4-8"), played("Ben", "r4-6 | r8 k8 b8 | r7 k7 b7"), ev.Drew("Cy")]
    assert counts(mended(log, "r4-6 | k8 b8 | r7 k7 b7"))[:2] == (10, 10)
    assert counts(mended(log, "r4-6 | r8 b8 | r7 k7 b7"))[:2] == (9, 11)


def test_a_renamed_tile_was_so_all_along():
    state = mended(LAP, f"k11 b11 o11 | {BENS} | {CYS}")
    assert [format_table([turn.played]) for turn in state.history[1:]] == ["k11 b11 o11", BENS, CYS]


def test_a_tile_that_lay_there_when_the_round_was_joined_is_nobodys():
    log = [played("Ann", f"r1-4 | {ANNS}")]
    state = mended(log, f"r1-3 | {ANNS}", table=parse_table("r1-4"), opened=PLAYERS)
    assert counts(state) == (11, 14, 14, 61, "Ben")


COUNTED = (ev.Played("Ann", (), unseen=3), ev.Drew("Ben"), ev.Drew("Cy"))


def test_a_counted_play_can_be_recounted_and_a_draw_can_become_a_play_and_back():
    assert counts(amended(COUNTED, amendments.counted, 1, 5)) == (9, 15, 15, 62, "Ann")
    assert counts(amended(COUNTED, amendments.counted, 2, 4)) == (11, 10, 15, 63, "Ann")
    assert counts(amended(LAP, amendments.made_a_draw, 2)) == (11, 15, 10, 63, "Ann")


def test_one_counted_tile_is_no_initial_meld():
    with pytest.raises(BadInput, match="at least three"):
        amended(COUNTED, amendments.counted, 2, 1)


def test_a_draw_changes_hands_alone_or_with_the_turns_after_it():
    assert counts(amended(COUNTED, amendments.renamed, 2, "Ann")) == (12, 14, 15, 62, "Ann")
    assert counts(amended(COUNTED, amendments.reassigned, 2, "Cy")) == (12, 14, 15, 62, "Ben")


def test_the_turns_after_a_play_that_was_anothers_follow_on_from_them():
    state = amended([LAP[0], ev.Drew("Ben")], amendments.reassigned, 1, "Ben")
    assert [step.move.player for step in state.history[1:]] == ["Ann", "Ben", "Cy"]
    assert counts(state) == (15, 11, 15, 62, "Ann")


def test_a_play_after_an_early_press_takes_the_place_of_the_draw():
    log = [ev.Drew("Ann"), played("Ben", ANNS)]
    assert counts(amended(log, amendments.reassigned, 2, "Ann")) == (11, 14, 14, 64, "Ben")
    lap = amended(log, amendments.reassigned, 2, "Ann", onward=True)
    assert counts(lap) == (12, 15, 15, 61, "Ben")


def test_two_plays_can_be_joined_and_split_again():
    game = game_after(*LAP[:2], ev.Drew("Cy"))
    joined = apply(game, amendments.reassigned(game.round, game.round.previous, "Ann"))
    assert counts(joined.round) == (8, 15, 14, 63, "Cy")
    state = joined.round
    again = apply(joined, amendments.split(state, state.previous, parse_row(BENS), "Ben"))
    assert [step.move for step in again.round.history] == [s.move for s in game.round.history]


def test_a_draw_that_was_added_empties_the_pool_sooner():
    log = [ev.PoolCounted(1), LAP[0], ev.Drew("Ben")]
    state = amended(log, amendments.draw_added, 2, "Cy")
    assert (counts(state), state.move) == ((11, 14, 15, 0, "Cy"), ev.Passed("Ben"))


def test_a_picture_settles_the_number_of_the_counted_play_and_not_of_a_later_one():
    game = game_after(COUNTED[0], played("Ben", BENS))
    game = apply(game, amendments.table_mended(game.round, parse_table(f"{BENS} | {CYS}")))
    assert (counts(game.round), game.round.unseen) == ((10, 11, 14, 64, "Cy"), 0)
    with pytest.raises(BadInput, match="shown since"):
        amendments.counted(game.round, game.round.history[1], 5)
    table = parse_table(f"{BENS} | o9-11")
    state = apply(game, amendments.table_mended(game.round, table)).round
    assert counts(state) == (11, 11, 14, 64, "Cy")
    assert parse_tile("o12") not in state.table[1]


def test_counted_tiles_can_be_tapped_in_a_few_at_a_time_and_no_rack_changes():
    game = game_after(ev.Played("Ann", (), 3), ev.Played("Ben", (), 4))
    for table, unseen in ((ANNS, 4), (f"{ANNS} | o9-11", 1), (f"{ANNS} | {CYS}", 0)):
        game = apply(game, amendments.table_mended(game.round, parse_table(table)))
        assert (counts(game.round), game.round.unseen) == ((11, 10, 14, 64, "Cy"), unseen)
        assert game.round.table == parse_table(table)


def test_a_counted_play_cannot_be_taken_back_once_its_tiles_are_tapped_in():
    game = game_after(ev.Played("Ann", (), 6))
    game = apply(game, amendments.table_mended(game.round, parse_table(ANNS)))
    with pytest.raises(BadInput, match="shown since"):
        amendments.made_a_draw(game.round, game.round.history[1])
