"""Nothing that was shown as recorded is lost, whatever happens to the file."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from companion.match.evening import Evening
from companion.storage import exchange, logs
from companion.storage.database import DamageError, NotSaved, transaction
from companion.storage.ledger import Ledger
from companion.storage.recovery import examine
from companion.storage.store import FILE, Store
from engine.errors import BadInput
from engine.game import events
from tests.companion.match.family import Family, played

FORMAT_1 = Path(__file__).parents[1] / "match" / "format-1"


def reopened(folder):
    return Evening(Store(folder))


def test_on_a_full_disk_the_turn_is_refused_and_can_be_tried_again(store, tmp_path, on_connect):
    umpire = Family(store, camera=False).umpire
    on_connect.append(lambda db: db.execute("PRAGMA max_page_count = 1"))  # as many as it has
    with pytest.raises(NotSaved, match="disk is full"):
        for _ in range(60):
            umpire.end_turn()
    assert reopened(tmp_path).umpire.game.round.racks == umpire.game.round.racks
    on_connect.clear()
    umpire.end_turn()
    assert reopened(tmp_path).umpire.ledger.log == umpire.ledger.log


def test_a_file_that_cannot_be_written_gets_a_way_forward(store, on_connect):
    umpire = Family(store, camera=False).umpire
    on_connect.append(lambda db: db.execute("PRAGMA query_only = ON"))  # root ignores permissions
    with pytest.raises(NotSaved, match="--data-dir"):
        umpire.end_turn()
    assert umpire.game.round.to_play == "Ann"


def test_a_second_copy_cannot_double_a_turn(store, tmp_path):
    first = Family(store, camera=False).umpire
    other = Store(tmp_path)
    second = Evening(other).umpire
    first.end_turn()
    with pytest.raises(NotSaved, match="Another copy"):
        second.count_played(3)
    assert reopened(tmp_path).umpire.game.round.racks == {"Ann": 15, "Ben": 14, "Cy": 14}


def test_a_newer_format_is_refused_untouched(tmp_path):
    played(tmp_path)
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        db.execute("PRAGMA user_version = 2")
    before = (tmp_path / FILE).read_bytes()
    with pytest.raises(BadInput, match="newer Tilesight"):
        Store(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_changed_event_is_noticed_and_the_turns_before_it_are_rescued(tmp_path):
    log = played(tmp_path, turns=3)
    damaged = (tmp_path / FILE).read_bytes().replace(b'"player":"Cy"', b'"player":"Cz"')
    for number in (1, 2):
        (tmp_path / FILE).write_bytes(damaged)
        evening = reopened(tmp_path)
        assert evening.umpire.ledger.log == log[:-1]
        assert f"games-damaged-{number}.sqlite3" in evening.store.notice
    assert [path.read_bytes() for path in tmp_path.glob("*damaged*")] == [damaged, damaged]


@pytest.mark.parametrize("seed", range(30))
def test_any_damage_is_survived_and_the_file_is_never_overwritten(tmp_path, seed):
    chance, damaged = Random(seed), bytearray((FORMAT_1 / FILE).read_bytes())
    at = chance.randrange(100, len(damaged)) if seed else 0
    if seed % 3 == 1:
        del damaged[at:]
    else:
        damaged[at : at + 600] = chance.randbytes(600)
    (tmp_path / FILE).write_bytes(damaged)
    store = Store(tmp_path)
    Evening(store)
    store.summaries(10), store.records(10)
    if store.notice:
        assert (tmp_path / "games-damaged-1.sqlite3").read_bytes() == damaged
    umpire = Family(store, camera=False).umpire
    umpire.end_turn()
    assert reopened(tmp_path).umpire.ledger.log == umpire.ledger.log


def test_turns_that_a_damaged_index_hides_are_missed_and_rescued(tmp_path):
    log = played(tmp_path, turns=3)
    with closing(sqlite3.connect(tmp_path / FILE)) as db:
        ask = "SELECT rootpage FROM sqlite_master WHERE type = 'index' AND tbl_name = 'events'"
        start = (db.execute(ask).fetchone()[0] - 1) * db.execute("PRAGMA page_size").fetchone()[0]
    content = bytearray((tmp_path / FILE).read_bytes())
    content[start + 4] -= 2  # the page's count of rows
    (tmp_path / FILE).write_bytes(content)
    evening = reopened(tmp_path)
    assert (bool(evening.store.notice), evening.umpire.ledger.log) == (True, log)


def test_damage_in_the_middle_of_a_match_costs_it_no_turn(store, tmp_path):
    umpire = Family(store, camera=False).umpire
    umpire.end_turn()
    with (tmp_path / FILE).open("r+b") as file:
        file.write(bytes(os.fstat(file.fileno()).st_size))
    umpire.end_turn()
    assert store.notice
    assert reopened(tmp_path).umpire.ledger.log == umpire.ledger.log


@pytest.mark.parametrize("renames", [0, 1])
def test_a_rescue_that_is_cut_short_is_finished_at_the_next_start(tmp_path, monkeypatch, renames):
    log = played(tmp_path, turns=3)
    damaged = (tmp_path / FILE).read_bytes().replace(b'"player":"Cy"', b'"player":"Cz"')
    (tmp_path / FILE).write_bytes(damaged)
    allowed = iter([Path.rename] * renames)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "rename", lambda *paths: next(allowed, lambda *_: sys.exit())(*paths))
        reopened(tmp_path)
    assert reopened(tmp_path).umpire.ledger.log == log[:-1]
    assert [path.read_bytes() for path in tmp_path.glob("*damaged*")] == [damaged]


def test_a_mistake_in_the_program_is_not_taken_for_damage(store, tmp_path):
    with pytest.raises(sqlite3.ProgrammingError):
        store.summaries(object())
    assert not list(tmp_path.glob("*damaged*"))


def test_a_file_that_is_deleted_or_set_back_during_a_match_costs_it_no_turn(store, tmp_path):
    umpire = Family(store, camera=False).umpire
    backup = store.path.read_bytes()
    for accident in (store.path.unlink, lambda: store.path.write_bytes(backup)):
        accident()
        umpire.end_turn()
        assert reopened(tmp_path).umpire.ledger.log == umpire.ledger.log
    assert "moved or deleted" in store.notice


def test_another_file_copied_in_during_a_match_is_not_overwritten(store):
    umpire = Family(store, camera=False).umpire
    theirs = (FORMAT_1 / FILE).read_bytes()
    for content, cause in ((theirs, "replaced"), (theirs[:63] + b"\2" + theirs[64:], "newer")):
        store.path.write_bytes(content)
        with pytest.raises(BadInput, match=cause):
            umpire.end_turn()
        assert store.path.read_bytes() == content


@pytest.mark.parametrize("length", [16, 4096])
def test_every_match_is_rescued_from_a_file_whose_first_page_is_lost(tmp_path, length):
    (tmp_path / FILE).write_bytes(bytes(length) + (FORMAT_1 / FILE).read_bytes()[length:])
    evening = reopened(tmp_path)
    assert evening.store.notice.endswith("in part: 2.")
    assert evening.umpire.game.round.racks == {"Ann": 14, "Ben": 11}


def test_a_summary_that_does_not_follow_from_its_log_is_damage(tmp_path):
    (tmp_path / FILE).write_bytes((FORMAT_1 / FILE).read_bytes())
    assert examine(tmp_path / FILE) == 2
    with transaction(tmp_path / FILE) as db:
        db.execute("UPDATE standings SET points = points + 1")
    with pytest.raises(DamageError):
        examine(tmp_path / FILE)


def test_a_turn_costs_no_more_in_a_match_ten_times_as_long(store):
    def calls_in_a_turn():
        calls = []
        sys.setprofile(lambda *_: calls.append(1))
        umpire.end_turn()
        umpire.tick()
        sys.setprofile(None)
        return len(calls)

    umpire, costs = Family(store, camera=False).umpire, []
    for number in range(1, 41):
        costs.append([calls_in_a_turn() for _ in range(60)][-1])
        umpire.record(events.PointsEntered(number, {"Ann": -1, "Ben": 3, "Cy": -2}))
        umpire.record(events.RoundStarted("Ann"))
    assert costs[39] <= 1.1 * costs[3]


def test_start_up_and_a_turn_cost_no_more_after_1000_matches(store, on_connect):
    def steps_of_an_evening():
        steps = []
        on_connect.append(lambda db: db.set_progress_handler(lambda: steps.append(1), 10))
        Evening(store).umpire.end_turn()
        store.summaries(1)
        on_connect.clear()
        return len(steps)

    ledger = Family(store, camera=False).umpire.ledger
    with_one = steps_of_an_evening()
    with transaction(store.path) as db:
        for _ in range(1000):
            logs.write(db, None, ledger.log, ledger.game)
    assert steps_of_an_evening() <= with_one + 5


def test_records_count_the_rounds_and_the_ended_matches_of_each_player(store):
    for ended in (True, False):
        umpire = Family(store).umpire
        umpire.record(events.PointsEntered(1, {"Ann": -1, "Ben": 3, "Cy": -2}))
        if ended:
            umpire.record(events.MatchEnded())
    best = store.records(1)[0]
    assert (best.player, best.matches, best.matches_won, best.rounds_won) == ("Ben", 2, 1, 2)
    assert [summary.ended for summary in store.summaries(5)] == [False, True]


def test_a_database_of_format_1_is_honoured(tmp_path):
    (tmp_path / FILE).write_bytes((FORMAT_1 / FILE).read_bytes())
    store = Store(tmp_path)
    evening = Evening(store)
    assert (store.notice, evening.preferences.house) == ("", {"initial_meld": 50})
    assert evening.umpire.game.round.racks == {"Ann": 14, "Ben": 11}
    log, _ = exchange.parse_match((FORMAT_1 / "match.json").read_bytes())
    assert Ledger.loaded(store, 1).log == log
    assert store.summaries(2)[1].points == {"Ann": 31, "Zoë": 7, "Ben": -38}
