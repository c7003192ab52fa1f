import json
from collections import Counter

import pytest

from engine.game import events, fold
from engine.game.match import Result
from engine.notation import format_row, parse_row, parse_table
from engine.review import Held, Recalled, review_round
from engine.rules import PRESETS, house_rules
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import beginner, most_tiles
from engine.tiles import sorted_tiles, without
from tests.companion.commands.running import tilesight

FOUR_EACH = house_rules({"base": "relaxed", "rack_size": 4, "initial_meld": 0})


def reviewed(*moves, **racks):
    scored = events.RoundScored(1, {name: parse_row(rack) for name, rack in racks.items()})
    log = [events.MatchStarted(("Ann", "Ben"), FOUR_EACH), events.RoundStarted("Ann"), *moves]
    return [
        (
            format_row(turn.rack.certain),
            turn.rack.unknown,
            format_row(turn.best.played),
            turn.best.goes_out,
        )
        for turn in review_round(fold([*log, scored]).results[0])
    ]


def played(player, table, unseen=0):
    return events.Played(player, parse_table(table), unseen)


@pytest.mark.parametrize("name", ["standard", "twist", "american", "international"])
def test_all_that_is_claimed_of_a_self_played_round_is_true(name):
    game = SelfPlayedRound(PRESETS[name], [beginner, most_tiles, most_tiles], seed=4)
    log = [events.MatchStarted(game.state.players, game.rules), game.state.deal]
    log += [*(turn.event for turn in game.turns), events.RoundLeftOpen(1)]
    win = game.turns[-1].move.win if len(game.rules.scoring.wins) > 1 else None
    turns = review_round(fold([*log, events.RoundScored(1, game.racks, win=win)]).results[0])
    for said, real in zip(turns, game.turns, strict=True):
        rack, held = said.rack, Counter(real.position.rack)
        assert Counter(rack.certain) <= held <= Counter(rack.certain + rack.doubtful)
        assert rack.size == held.total()
        assert said.played == real.move.played
        assert len(said.played) <= len(said.best.played) <= len(real.position.solve().played)
    assert turns[-1].best.goes_out == game.turns[-1].move.goes_out
    assert turns[-1].rack.unknown == 0


def test_each_tile_that_is_told_makes_the_racks_before_its_draw_surer():
    game = SelfPlayedRound(PRESETS["relaxed"], [beginner, most_tiles], seed=1)
    result = Result(game.state, game.score, events.RoundScored(1, game.racks))
    later = [turn.position.rack for turn in game.turns[2:]]
    later += [game.racks[turn.event.player] for turn in game.turns[-2:]]
    drawn = {
        at: without(then, turn.position.rack)
        for at, (turn, then) in enumerate(zip(game.turns, later, strict=True))
    }
    assert review_round(result)[0].rack.drawn_later > 1
    for said, real in zip(review_round(result, Recalled(drawn)), game.turns, strict=True):
        assert said.rack == Held(sorted_tiles(real.position.rack))
        assert not said.draw.choices


def test_a_chance_to_go_out_is_certain_only_after_the_last_draw():
    turns = reviewed(
        played("Ann", "r1-3"),
        events.Drew("Ben"),
        played("Ann", "r1-4"),
        Ann="",
        Ben="k5 k5 k6 k7 k8",
    )
    assert turns == [
        ("r1 r2 r3 r4", 0, "r1 r2 r3 r4", True),
        ("k5", 3, "", False),
        ("r4", 0, "r4", True),
    ]


def test_a_misread_tile_is_not_said_to_have_been_held_or_to_have_lain_there():
    turns = reviewed(
        played("Ann", "k7 b7 r7"),
        played("Ben", "k7 b7 r7 | b1-3"),
        events.TableCorrected(parse_table("k7 b7 o7 | b1-3")),
        played("Ann", "k7 b7 o7 | b1-4"),
        Ann="",
        Ben="o7",
    )
    assert turns[:2] == [("k7 b4 b7", 1, "", False), ("b1 b2 b3 o7", 0, "b1 b2 b3", False)]


def test_no_win_is_claimed_for_a_player_whose_draw_went_unrecorded():
    moves = played("Ann", "r1-3"), played("Ben", "r1-3 | b1-3"), played("Ann", "r1-4 | b1-3")
    assert reviewed(*moves, Ann="", Ben="b4")[1] == ("b1 b2 b3 b4", 0, "b1 b2 b3 b4", True)
    assert reviewed(*moves, Ann="", Ben="b4 b4")[1] == ("b1 b2 b3 b4", 1, "b1 b2 b3 b4", False)


def test_the_command_reviews_an_exported_match(tmp_path):
    log = [
        {"type": "match-started", "players": ["Ann", "Ben"], "rules": {"rack_size": 4}},
        {"type": "round-started", "starter": "Ann"},
        {"type": "played", "player": "Ann", "table": "r10 r11 r12"},
        {"type": "drew", "player": "Ben"},
        {"type": "played", "player": "Ann", "table": "r10 r11 r12 r13"},
        {"type": "round-scored", "round": 1, "racks": {"Ann": "", "Ben": "k1 k2 b5 b9 o3"}},
    ]
    log = [{"at": "2026-01-01T19:00:00+00:00", **event} for event in log]
    path = tmp_path / "match.json"
    path.write_text(json.dumps({"kind": "tilesight-match", "format": 1, "events": log}))
    first, *_ = tilesight("review", str(path), "--json").out.splitlines()
    assert json.loads(first) == {
        "round": 1,
        "number": 1,
        "player": "Ann",
        "rack": ["r10", "r11", "r12", "r13"],
        "unknown": 0,
        "played": ["r10", "r11", "r12"],
        "best": ["r10", "r11", "r12", "r13"],
        "could_go_out": True,
    }
    plain = tilesight("review", str(path)).out
    assert plain.count("would have won the round") == 1
    assert plain.endswith("Turn 1: Ann could have gone out 1 turn earlier.\n")
    refused = tilesight("review", str(path), "--round", "2")
    assert (refused.status, "no finished round 2" in refused.err) == (2, True)
