"""Seeded evenings: one played properly, and others in which anything is tapped at any time."""

from contextlib import suppress
from random import Random

import pytest

from companion.layout import Layout
from companion.match import report
from companion.match.tally import Tally
from companion.snapshot import Snapshot
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import amendments, events
from engine.notation import format_table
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
            family.umpire.end_turn()
    assert family.round.is_over
    tally = Tally.of(family.umpire.game, 1)
    tally.racks = {seats[name]: Snapshot(Layout.of([rack])) for name, rack in truth.racks.items()}
    assert not tally.is_doubtful
    assert list(tally.score(family.umpire.game).scores.values()) == list(
        truth.score.scores.values()
    )


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_tapped_the_stored_log_gives_the_game_on_the_screen(store, seed):
    chance = Random(seed)
    family = Family(store, camera=seed % 2, preset="american" if seed % 4 == 3 else "standard")
    umpire, pick = family.umpire, chance.choice

    def some_turn():
        return pick([state for state in family.round.back() if state.move] or [family.round])

    anytime = [
        lambda: family.move(pick(TABLES), pick((0, 6, 30)), pick(("", "o1", "o1 o2"))),
        lambda: umpire.see(None),
        lambda: umpire.give_to(pick(PLAYERS)),
        lambda: umpire.count_played(chance.randrange(1, 6)),
        lambda: umpire.turn.pause(chance.random() < 0.2),
        lambda: umpire.record(events.RoundStarted(pick(PLAYERS))),
        lambda: umpire.settle_penalty(pick((None, events.Penalised(pick(PLAYERS))))),
        *(
            umpire.end_turn,
            umpire.end_turn,
            umpire.overrule,
            umpire.turn.put_back,
            umpire.turn.carry_on,
        ),
        *(umpire.undo, umpire.still_my_turn, umpire.turn.hold),
    ]
    in_a_round = [
        lambda: umpire.edit(umpire.play.layout, layout(pick(TABLES))),
        lambda: umpire.record(pick((amendments.removed, amendments.joined))(some_turn())),
        lambda: umpire.record(amendments.reassigned(some_turn(), pick(PLAYERS))),
        lambda: umpire.record(events.PoolCounted(pick((0, 2, 40)))),
    ]
    for _ in range(300):
        with suppress(BadInput):
            pick(anytime + in_a_round if family.round else anytime)()
        assert (umpire.play and umpire.play.round) is family.round
        assert report.match_state(umpire)["match"]["phase"]
    stored = Ledger.loaded(store, umpire.ledger.id).game.round
    assert umpire.ledger.revision > 10
    assert (stored and (stored.racks, stored.table, stored.pool, stored.to_play)) == (
        (state := family.round) and (state.racks, state.table, state.pool, state.to_play)
    )
