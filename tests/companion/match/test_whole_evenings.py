"""Seeded evenings: one played properly, and others in which anything is tapped at any time."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from companion.layout import Layout
from companion.match import commands as do
from companion.match import report
from companion.match.score_sheet import ScoreSheet
from companion.snapshot import Snapshot
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import amendments, events
from engine.notation import format_table, parse_table
from engine.rules import STANDARD
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import most_tiles
from tests.companion.match.family import PLAYERS, Family, layout

TABLES = ("", "r1", "k11 b11 r11", "k11 b11 r11 | r1-3", "r1-13 | J", "k1-7 | b1-7", "k1-8 | b1-7")


@pytest.mark.parametrize("seed", range(2))
def test_a_self_played_round_needs_no_tap_but_for_draws_and_scores_the_same(store, seed):
    truth = SelfPlayedRound(STANDARD, [most_tiles] * 3, seed)
    seats = dict(zip(truth.score.scores, PLAYERS, strict=True))
    deal = events.RoundStarted(seats[truth.turns[0].event.player])
    family = Family(store, preset="standard", deal=deal)
    for turn in truth.turns:
        if isinstance(turn.event, events.Played):
            family.move(format_table(turn.event.table), wait=5)
        else:
            family.press(do.EndTurn())
    assert family.round.is_over
    racks = {seats[name]: Snapshot(Layout.of([rack])) for name, rack in truth.racks.items()}
    sheet = replace(ScoreSheet.of(family.match.game, 1), racks=racks)
    assert not sheet.is_doubtful
    assert list(sheet.score(family.match.game).scores.values()) == list(truth.score.scores.values())


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_tapped_the_stored_log_gives_the_game_on_the_screen(store, seed):
    chance = Random(seed)
    family = Family(store, camera=seed % 2, preset="american" if seed % 4 == 3 else "standard")
    pick = chance.choice

    def amendment(make, *arguments):
        turns = family.round.history[1:] or [family.round]
        return do.RecordEvent(make(family.round, pick(turns), *arguments))

    anytime = [
        lambda: family.move(pick(TABLES), pick((0, 6, 30)), pick(("", "o1", "o1 o2"))),
        lambda: pick((family.camera_drops, family.camera_returns, family.restart))(),
        lambda: do.GivePlay(pick(PLAYERS), chance.random() < 0.2),
        lambda: do.CountPlay(chance.randrange(1, 6)),
        lambda: pick((do.Pause, do.OpenScoreSheet))(chance.random() < 0.2),
        lambda: do.RecordEvent(events.RoundStarted(pick(PLAYERS))),
        lambda: do.SettlePenalty(pick((None, events.Penalised(pick(PLAYERS))))),
        lambda: do.AcceptTable(chance.random() < 0.5),
        *(do.EndTurn, do.EndTurn, do.Overrule, do.PutBack, do.CarryOn, do.TrustRecord),
        *(do.Undo, do.Redo, do.ReopenTurn, do.HoldTurn),
    ]
    in_a_round = [
        lambda: pick((do.LayTiles, do.ShowPhoto, do.CorrectReading))(layout(pick(TABLES))),
        lambda: amendment(pick((amendments.removed, amendments.made_a_draw))),
        lambda: amendment(pick((amendments.reassigned, amendments.renamed)), pick(PLAYERS)),
        lambda: amendment(amendments.counted, chance.randrange(1, 6)),
        lambda: do.RecordEvent(amendments.table_mended(family.round, parse_table(pick(TABLES)))),
        lambda: do.RecordEvent(events.PoolCounted(pick((0, 2, 40)))),
    ]
    for _ in range(300):
        with suppress(BadInput):
            if command := pick(anytime + in_a_round if family.round else anytime)():
                family.press(command)
        shown = report.match_state(family.app.view)["match"]["round"]
        assert (family.turn and family.turn.play.round) is family.round
        assert (shown and shown["racks"]) == (family.round and family.round.racks)
    stored = Ledger.loaded(store, family.match.id).game.round
    assert family.match.revision > 10
    assert (stored and (stored.racks, stored.table, stored.pool, stored.to_play)) == (
        (state := family.round) and (state.racks, state.table, state.pool, state.to_play)
    )
