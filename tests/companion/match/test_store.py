"""Nothing that was shown as recorded is lost, whatever happens to the process or the disk."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from companion.match import exchange
from companion.match.database import NotSaved
from companion.match.evening import Evening
from companion.match.ledger import Ledger
from companion.match.store import FILE, Store
from engine.errors import BadInput
from engine.game import events
from tests.companion.match.family import Family, played

FORMAT_1 = Path(__file__).parent / "format-1"

# Each child plays until it is killed, and reports each revision once it would be on the screen.
KILLED_PLAYERS = """
import os, random, signal, sys, time
from pathlib import Path
from companion.match.evening import Evening
from companion.match.store import Store

chance = random.Random(1)
for _ in range(200):
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        umpire = Evening(Store(Path(sys.argv[1]))).umpire
        while True:
            os.write(writing, b"%d " % umpire.ledger.revision)
            umpire.undo() if umpire.game.round.length else umpire.end_turn()
    os.close(writing)
    with os.fdopen(reading, "rb") as reports:
        first = reports.read(1)
        time.sleep(chance.random() / 200)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        revisions = (first + reports.read()).split()
    print(int(revisions[0]), int(revisions[-1]))
"""


def reopened(folder):
    with closing(Store(folder)) as store:
        return Evening(store)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs fork and SIGKILL")
def test_killed_at_200_moments_every_shown_turn_survives_and_none_is_doubled(tmp_path):
    played(tmp_path, turns=0)
    command = [sys.executable, "-c", KILLED_PLAYERS, tmp_path]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lives = [tuple(map(int, line.split())) for line in report.splitlines()]
    assert len(lives) == 200 and lives[-1][1] > lives[0][0]
    for (_, shown), (resumed, _) in pairwise(lives):
        assert resumed in (shown, shown + 1)
    assert not list(tmp_path.glob("*damaged*"))


def test_on_a_full_disk_the_turn_is_refused_and_can_be_tried_again(store, tmp_path):
    umpire = Family(store, camera=False).umpire
    store._db.execute("PRAGMA max_page_count = 1")  # as many as it has now
    with pytest.raises(NotSaved, match="disk is full"):
        for _ in range(60):
            umpire.end_turn()
    assert reopened(tmp_path).umpire.game.round.racks == umpire.game.round.racks
    store._db.execute("PRAGMA max_page_count = 100000")
    umpire.end_turn()
    assert reopened(tmp_path).umpire.ledger.log == umpire.ledger.log


def test_a_file_that_cannot_be_written_gets_a_way_forward(store):
    umpire = Family(store, camera=False).umpire
    store._db.execute("PRAGMA query_only = ON")  # permissions would not stop root
    with pytest.raises(NotSaved, match="--data-dir"):
        umpire.end_turn()
    assert umpire.game.round.to_play == "Ann"


def test_a_second_copy_cannot_double_a_turn(store, tmp_path):
    first = Family(store, camera=False).umpire
    with closing(Store(tmp_path)) as other:
        second = Evening(other).umpire
        first.end_turn()
        with pytest.raises(NotSaved, match="Another copy"):
            second.end_turn()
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
    with closing(Store(tmp_path)) as store:
        Evening(store)
        store.summaries(10), store.records(10)
        if store.notice:
            assert (tmp_path / "games-damaged-1.sqlite3").read_bytes() == damaged
        umpire = Family(store, camera=False).umpire
        umpire.end_turn()
    assert reopened(tmp_path).umpire.ledger.log == umpire.ledger.log


def test_damage_in_the_middle_of_a_match_costs_it_no_turn(store, tmp_path):
    umpire = Family(store, camera=False).umpire
    umpire.end_turn()
    with (tmp_path / FILE).open("r+b") as file:
        file.write(bytes(os.fstat(file.fileno()).st_size))
    umpire.end_turn()
    assert store.notice
    assert reopened(tmp_path).umpire.ledger.log == umpire.ledger.log


def test_start_up_and_a_turn_cost_no_more_after_1000_matches(store):
    def steps_of_an_evening():
        steps = []
        store._db.set_progress_handler(lambda: steps.append(1), 10)
        Evening(store).umpire.end_turn()
        store.summaries(1)
        store._db.set_progress_handler(None, 0)
        return len(steps)

    ledger = Family(store, camera=False).umpire.ledger
    store._db.execute("PRAGMA synchronous = OFF")
    with_one = steps_of_an_evening()
    for _ in range(1000):
        store.add(ledger.log, ledger.game)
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
    with closing(Store(tmp_path)) as store:
        evening = Evening(store)
        assert (store.notice, evening.preferences.house) == ("", {"initial_meld": 50})
        assert evening.umpire.game.round.racks == {"Ann": 14, "Ben": 11}
        log, _ = exchange.parse_match((FORMAT_1 / "match.json").read_bytes())
        assert Ledger.loaded(store, 1).log == log
        assert store.summaries(2)[1].points == {"Ann": 31, "Zoë": 7, "Ben": -38}
