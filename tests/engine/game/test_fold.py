from random import Random

import pytest

from engine.errors import BadInput
from engine.game import apply, fold, standings
from engine.game import events as ev
from engine.game.players import draws_to_start
from engine.notation import parse_row, parse_table, parse_tile
from engine.referee import Win
from engine.rules import STANDARD, preset

PLAYERS = ("Ann", "Ben", "Cy")
ELEVENS = "k11 b11 r11"


def game_after(*log, rules=STANDARD, lost=(), **deal):
    start = ev.MatchStarted(PLAYERS, rules, lost)
    return fold([start, ev.RoundStarted("Ann", **deal), *log])


def played(player, table):
    return ev.Played(player, parse_table(table))


def scored(number, **racks):
    return ev.RoundScored(number, {name: parse_row(rack) for name, rack in racks.items()})


def test_turns_go_clockwise_and_move_tiles_between_pool_racks_and_table():
    state = game_after(played("Ann", ELEVENS), ev.Drew("Ben"), ev.Penalised("Cy")).round
    assert state.racks == {"Ann": 11, "Ben": 15, "Cy": 17}
    assert (state.to_play, state.pool, state.opened) == ("Ann", 60, {"Ann"})


def test_lost_tiles_are_missing_from_the_pool():
    assert game_after(lost=parse_row("r1 J")).round.pool == 62


def test_a_penalty_takes_what_is_left_of_the_pool():
    state = game_after(ev.PoolCounted(2), ev.Penalised("Ann")).round
    assert (state.racks["Ann"], state.pool) == (16, 0)


def test_the_game_is_blocked_only_when_everyone_has_passed_in_a_row():
    log = [ev.PoolCounted(1), ev.Drew("Ann"), ev.Passed("Ben"), played("Cy", ELEVENS)]
    log += [ev.Passed("Ann"), ev.Passed("Ben")]
    assert not game_after(*log).round.is_over
    assert game_after(*log, ev.Passed("Cy")).round.is_blocked


def test_a_round_joined_halfway_ends_when_a_rack_is_empty():
    deal = {"table": parse_table(ELEVENS), "racks": {"Ann": 1, "Ben": 5}, "opened": ("Ann",)}
    state = game_after(played("Ann", ELEVENS + " o11"), **deal).round
    assert (state.gone_out, state.pool) == ("Ann", 83)


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        ([ev.Drew("Ben")], "Ann's turn"),
        ([ev.Passed("Ann")], "until the pool is empty"),
        ([ev.PoolCounted(0), ev.Drew("Ann")], "pool is empty"),
        ([ev.Played("Ann", (), unseen=15)], "1 tile more than Ann had"),
        ([ev.Played("Ann", (), unseen=14), ev.Drew("Ben")], "round is over"),
        ([ev.RackCounted("Ann", 90, False)], "more than the set has"),
        ([ev.RackCounted("Di", 3, False)], "not playing"),
        ([ev.PlayersChanged(("Ann", "Ben"))], "has to wait"),
        ([ev.Discarded("Ann", (), parse_tile("r1"))], "no turn of the standard game"),
        ([ev.MovesAmended(0, 1)], "no such turn"),
        ([scored(2, Ann="", Ben="r1", Cy="r2")], "no round 2"),
        ([scored(1, Ann="", Ben="", Cy="r2")], "Only one player"),
        ([scored(1, Ann="", Ben="r1")], "each of its players"),
        ([ev.MatchEnded(), ev.RoundStarted("Ann")], "has ended"),
        ([ev.Undone(), ev.Undone()], "nothing to undo"),
    ],
)
def test_what_cannot_happen_is_refused(log, reason):
    with pytest.raises(BadInput, match=reason):
        game_after(*log)


@pytest.mark.parametrize("players", [("A",), ("A", "a"), ("A", " "), ("A", "x" * 25), ("A", "B\n")])
def test_players_need_distinct_plain_names(players):
    with pytest.raises(BadInput):
        fold([ev.MatchStarted(players, STANDARD)])


def test_undo_takes_back_one_event_at_a_time_even_a_score():
    log = [played("Ann", ELEVENS), scored(1, Ann="", Ben="r1", Cy="r2"), ev.Undone()]
    assert game_after(*log).round.table == parse_table(ELEVENS)
    assert game_after(*log, ev.Undone()).round.table == ()


def test_a_row_that_is_no_meld_stands_as_accepted():
    assert game_after(played("Ann", ELEVENS + " | r1 r2")).round.accepted == parse_table("r1 r2")


def test_a_tile_that_the_camera_missed_comes_off_the_last_players_rack():
    log = [played("Ann", ELEVENS), ev.Drew("Ben"), ev.TableCorrected(parse_table(ELEVENS + " o11"))]
    state = game_after(*log).round
    assert (state.racks["Ann"], state.pool, state.to_play) == (10, 63, "Cy")


def test_what_was_undone_can_be_redone_step_by_step_until_something_else_happens():
    game = game_after(played("Ann", ELEVENS), ev.Drew("Ben"), ev.Undone(), ev.Undone())
    once = apply(game, game.undone.event)
    twice = apply(once, once.undone.event)
    assert (twice.round.racks, twice.undone) == ({"Ann": 11, "Ben": 15, "Cy": 14}, None)
    assert apply(game, ev.Drew("Ann")).undone is None


def test_standings_rank_by_wins_or_by_points_and_keep_those_who_left():
    log = [
        scored(1, Ann="", Ben="r1", Cy="r2"),
        ev.PlayersChanged(("Ann", "Ben", "Di")),
        ev.RoundStarted("Ann"),
        scored(2, Ann="", Ben="r1", Di="r2"),
        ev.RoundStarted("Ann"),
        scored(3, Ann="J", Ben="", Di="r13"),
    ]
    table = [(s.player, s.wins, s.points) for s in standings(game_after(*log))]
    assert table == [("Ann", 2, -24), ("Ben", 1, 41), ("Cy", 0, -2), ("Di", 0, -15)]
    by_points = standings(game_after(*log, rules=preset("pressman-2009")))
    assert [s.player for s in by_points] == ["Ben", "Cy", "Di", "Ann"]
    assert by_points[1].rounds == (-2, None, None)


def test_a_past_round_can_be_scored_again_while_another_is_played():
    log = [scored(1, Ann="", Ben="r1", Cy="r2"), ev.RoundStarted("Ben"), ev.Drew("Ben")]
    game = game_after(*log, ev.PointsEntered(1, {"Ann": -4, "Ben": 9, "Cy": -5}))
    assert (game.results[0].score.winners, game.round.to_play) == (("Ben",), "Cy")


def test_a_discard_game_counts_draws_and_discards_and_low_scores_lead():
    red, blue = parse_row("r1 b2")
    log = [ev.Discarded("Ann", (), red), ev.Discarded("Ben", (), blue, ev.Source.DISCARD, unseen=3)]
    state = game_after(*log, rules=preset("international")).round
    assert (state.racks, state.discards, state.pool) == (
        {"Ann": 14, "Ben": 11, "Cy": 14},
        (blue,),
        63,
    )
    end = ev.RoundScored(1, {"Ann": (red,), "Ben": (), "Cy": (blue,)}, win=Win.FOOT)
    leader = standings(game_after(*log, end, rules=preset("international")))[0]
    assert (leader.player, leader.points) == ("Ben", -200)


def test_the_highest_tile_starts_and_only_ties_draw_again():
    ties = 0
    for seed in range(50):
        still_in = PLAYERS
        for drawn, highest in draws_to_start(PLAYERS, STANDARD, Random(seed)):
            assert tuple(drawn) == still_in
            assert all(drawn[highest[0]].number >= tile.number for tile in drawn.values())
            ties += len(highest) > 1
            still_in = highest
        assert len(still_in) == 1
    assert ties
