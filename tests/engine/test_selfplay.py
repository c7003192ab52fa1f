import pytest

from engine.game import events, fold
from engine.rules import PRESETS, STANDARD
from engine.selfplay.contest import DealResult, deal_seeds, performances, play_deal
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import coach, hoarder, most_points, most_tiles, simplest
from engine.tiles import sorted_tiles, tiles_of


def verdict_on(turn):
    at, move = turn.position, turn.move
    source = getattr(turn.event, "source", events.Source.POOL)
    return at.rules.turn.judge(
        at.table, move.table, opening=at.opening, rack=at.rack, discard=move.discard, source=source
    )


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
@pytest.mark.parametrize("players", [2, 4])
def test_self_played_rounds_are_legal_lose_no_tile_and_score_to_zero(rules, players):
    strategies = [coach, most_tiles, hoarder, simplest if rules.turn_seconds else most_points][
        :players
    ]
    played = SelfPlayedRound(rules, strategies, seed=list(PRESETS).index(rules.name))
    for turn in played.turns:
        if turn.move.played or turn.move.discard:
            verdict = verdict_on(turn)
            assert verdict.faults == ()
            assert (sorted_tiles(verdict.played), verdict.win) == (turn.move.played, turn.move.win)

    state = played.state
    everywhere = tiles_of((*state.table, *played.racks.values(), state.discards, played.pool))
    assert sorted_tiles(everywhere) == rules.tiles
    assert state.racks == {name: len(rack) for name, rack in played.racks.items()}
    assert rules.low_score_wins or rules.going_out_bonus or sum(played.score.scores.values()) == 0

    log = [events.MatchStarted(state.players, rules), state.deal, *(t.event for t in played.turns)]
    assert fold(log).round.table == state.table


def test_swapping_seats_on_one_deal_cancels_luck_between_equal_players():
    assert play_deal(["most-tiles", "most-tiles"], STANDARD, seed=3) == [DealResult(0.5, 0.0)] * 2


def test_the_hoarder_beats_the_player_of_most_tiles():
    names = ["hoarder", "most-tiles"]
    ours, _ = performances(names, [play_deal(names, STANDARD, seed) for seed in deal_seeds(5, 6)])
    assert ours.win_rate.low > 0.5
    assert ours.points.low > 0


def test_intervals_follow_students_t():
    deals = [[DealResult(0.5, points)] for points in (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)]
    (performance,) = performances(["any"], deals)
    assert (performance.points.low, performance.points.high) == pytest.approx(
        (3.334, 7.666), abs=0.01
    )
    assert performance.win_rate.low < 0.5 < performance.win_rate.high
