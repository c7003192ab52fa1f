"""Nothing that was shown as recorded is lost or served wrongly, whatever happens to the file."""

import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from companion.storage import exchange, logs, recovery
from companion.storage.database import DamageError, NotSaved, backup_of, on_both, transaction
from companion.storage.ledger import Ledger
from companion.storage.recovery import examine
from companion.storage.store import FILE, Store
from engine.errors import BadInput
from engine.game import events
from engine.rules import STANDARD, preset

FORMAT_1 = Path(__file__).parents[1] / "match" / "format-1"
CASES = Path(__file__).parents[4] / "shared" / "cases" / "files"
RELEASED = (FORMAT_1 / FILE).read_bytes()


def begun(store, turns=0, rules=STANDARD):
    """A match in play, kept as the app keeps it."""
    start = events.MatchStarted(("Ann", "Ben", "Cy"), rules)
    ledger = Ledger.begun(store, start, events.RoundStarted("Ann"))

    def save_again():
        store.restore(ledger.id, ledger.log, ledger.game)
        store.keep("current", ledger.id)

    store.after_loss = save_again
    store.keep("current", ledger.id)
    for _ in range(turns):
        draw(ledger)
    return ledger


def draw(ledger):
    ledger.record(events.Drew(ledger.game.round.to_play))


def resumed(folder):
    store = Store(folder)
    return store.load(store.note("current"))[0]


def served(store):
    summaries = store.summaries(10)
    return summaries, store.records(10), [store.load(each.id)[0] for each in summaries]


def released(folder, content=RELEASED):
    """A folder as the first release left it, with no backup."""
    (folder / FILE).write_bytes(content)
    backup_of(folder / FILE).unlink(missing_ok=True)
    return Store(folder)


def version_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_on_a_full_disk_the_turn_is_refused_and_can_be_tried_again(store, tmp_path, on_connect):
    ledger = begun(store)
    on_connect.append(lambda db: db.execute("PRAGMA max_page_count = 1"))  # as many as it has
    with pytest.raises(NotSaved, match="disk is full"):
        for _ in range(60):
            draw(ledger)
    assert resumed(tmp_path) == ledger.log
    on_connect.clear()
    draw(ledger)
    assert resumed(tmp_path) == ledger.log


def test_a_file_that_cannot_be_written_gets_a_way_forward(store, on_connect):
    ledger = begun(store)
    on_connect.append(lambda db: db.execute("PRAGMA query_only = ON"))  # root ignores permissions
    with pytest.raises(NotSaved, match="--data-dir"):
        draw(ledger)
    assert ledger.game.round.to_play == "Ann"


def test_with_no_room_for_a_backup_the_games_go_on_without(tmp_path, monkeypatch, caplog):
    def refuse(path, content):
        raise BadInput("No space left on device")

    monkeypatch.setattr(recovery, "write_private", refuse)
    ledger = begun(released(tmp_path), turns=1)
    assert "keeps no backup" in caplog.text
    monkeypatch.undo()
    assert resumed(tmp_path) == ledger.log
    assert examine(backup_of(tmp_path / FILE)) == 3


def test_a_second_copy_cannot_double_a_turn(store, tmp_path):
    first = begun(store)
    second = Ledger.loaded(Store(tmp_path), first.id)
    draw(first)
    with pytest.raises(NotSaved, match="Another copy"):
        second.record(events.Penalised("Ann"))
    assert resumed(tmp_path) == first.log


def test_a_newer_format_is_refused_untouched(store, tmp_path):
    with closing(sqlite3.connect(store.path)) as db:
        db.execute("PRAGMA user_version = 3")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for use in (lambda: Store(tmp_path), lambda: begun(store)):
        with pytest.raises(BadInput, match="newer Tilesight"):
            use()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_file_stays_format_1_until_it_holds_what_the_first_release_would_misread(tmp_path):
    store = released(tmp_path)
    begun(store, turns=2)
    assert version_of(store.path) == 1
    begun(store, rules=preset("american"))
    assert version_of(store.path) == 2
    store.path.unlink()
    assert (len(store.summaries(9)), version_of(store.path)) == (4, 2)


def test_a_database_of_format_1_is_honoured(tmp_path):
    store = released(tmp_path)
    assert (store.notice, store.note("preferences")["house"]) == ("", {"initial_meld": 50})
    assert store.load(store.note("current"))[1].round.racks == {"Ann": 14, "Ben": 11}
    assert store.load(1)[0] == exchange.parse_match((FORMAT_1 / "match.json").read_bytes())[0]
    assert store.summaries(2)[1].points == {"Ann": 31, "Zoë": 7, "Ben": -38}
    assert store.path.read_bytes() == RELEASED


@pytest.mark.parametrize(
    ("accident", "said"),
    [
        (lambda path: path.write_bytes(b""), "was damaged"),
        (lambda path: path.write_bytes(bytes(path.stat().st_size)), "was damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"Cy"', b'"Cz"')), "was damaged"),
        (Path.unlink, "moved or deleted"),
    ],
)
@pytest.mark.parametrize("is_running", [False, True])
def test_a_lost_file_comes_back_whole_and_with_a_notice(tmp_path, accident, said, is_running):
    store = released(tmp_path)
    begun(store, turns=3)
    before = served(store)
    accident(store.path)
    store = store if is_running else Store(tmp_path)
    assert served(store) == before
    assert said in store.notice
    assert not Store(tmp_path).notice


def test_an_emptied_file_with_no_backup_gets_a_notice(tmp_path):
    assert released(tmp_path, b"").notice.endswith("in part: 0.")


@pytest.mark.parametrize("turns_since", [0, 1])
def test_after_an_older_copy_is_put_back_the_right_match_resumes(store, tmp_path, turns_since):
    deleted = begun(store, turns=1)
    older = store.path.read_bytes()
    store.delete(deleted.id)
    ledger = begun(store, turns=2, rules=preset("relaxed"))
    store.path.write_bytes(older)
    for _ in range(turns_since):
        draw(ledger)
    assert resumed(tmp_path) == ledger.log
    assert store.load(deleted.id)[0] == deleted.log
    assert (tmp_path / "games-replaced-1.sqlite3").read_bytes() == older


@pytest.mark.parametrize("is_put_back", [False, True])
def test_the_match_in_play_outlasts_the_whole_folder(tmp_path, is_put_back):
    store = Store(folder := tmp_path / "games")
    begun(store)
    shutil.copytree(folder, tmp_path / "older")
    ledger = begun(store, turns=2)
    shutil.rmtree(folder)
    if is_put_back:
        shutil.copytree(tmp_path / "older", folder)
    draw(ledger)
    assert resumed(folder) == ledger.log
    assert "while Tilesight was running" in store.notice


def test_another_history_copied_in_costs_neither_of_them_a_match(store, tmp_path):
    ledger = begun(store, turns=1)
    store.path.write_bytes(RELEASED)
    histories = served(Store(tmp_path))[2]
    assert (len(histories), ledger.log in histories) == (3, True)


def test_a_backup_that_is_damaged_or_behind_is_made_anew_in_silence(store, tmp_path):
    ledger, backup = begun(store), backup_of(store.path)
    for content in (backup.read_bytes(), b"", backup.read_bytes().replace(b"Ben", b"Bem")):
        draw(ledger)
        backup.write_bytes(content)
        assert (resumed(tmp_path), store.notice) == (ledger.log, "")
        assert backup.read_bytes() == store.path.read_bytes()


def test_no_flipped_bit_is_served_as_good(tmp_path):
    right, chance = served(released(tmp_path)), Random(1)
    used = [at for at, byte in enumerate(RELEASED) if byte and at not in range(60, 64)]
    mended = 0
    for at in chance.sample(used, 40):
        flipped = bytearray(RELEASED)
        flipped[at] ^= 1 << chance.randrange(8)
        (tmp_path / FILE).write_bytes(flipped)
        backup_of(tmp_path / FILE).write_bytes(RELEASED)
        store = Store(tmp_path)
        assert served(store) == right
        mended += bool(store.notice)
    assert mended > 20


@pytest.mark.skipif(not CASES.is_dir(), reason="../shared/cases is absent")
@pytest.mark.parametrize(
    ("name", "points"),
    [("games-index-bit", [-77, 20, 10]), ("games-standings-bit", [26, 25, 24, 23, 22, 21])],
)
def test_a_flipped_bit_is_found_with_no_backup_to_compare(tmp_path, name, points):
    store = released(tmp_path, (CASES / f"{name}.sqlite3").read_bytes())
    summaries = store.summaries(9)
    assert [each.points["Ann"] for each in summaries] == points
    assert [store.load(each.id)[1].results[0].score.scores["Ann"] for each in summaries] == points
    assert "was damaged" in store.notice


def test_with_no_backup_the_turns_before_a_changed_event_are_rescued(store, tmp_path):
    log = begun(store, turns=3).log
    damaged = store.path.read_bytes().replace(b'"player":"Cy"', b'"player":"Cz"')
    for number in (1, 2):
        assert f"games-damaged-{number}.sqlite3" in released(tmp_path, damaged).notice
        assert resumed(tmp_path) == log[:-1]
    assert [path.read_bytes() for path in tmp_path.glob("*damaged*")] == [damaged, damaged]


@pytest.mark.parametrize("seed", range(15))
def test_any_damage_is_survived_and_the_file_is_never_overwritten(tmp_path, seed):
    chance, damaged = Random(seed), bytearray(RELEASED)
    at = chance.randrange(100, len(damaged)) if seed else 0
    if seed % 3 == 1:
        del damaged[at:]
    else:
        damaged[at : at + 600] = chance.randbytes(600)
    store = released(tmp_path, damaged)
    served(store)
    if store.notice:
        assert (tmp_path / "games-damaged-1.sqlite3").read_bytes() == damaged
    log = begun(store, turns=1).log
    assert resumed(tmp_path) == log


def test_turns_that_a_damaged_index_hides_are_missed_and_rescued(store, tmp_path):
    log = begun(store, turns=3).log
    with closing(sqlite3.connect(store.path)) as db:
        ask = "SELECT rootpage FROM sqlite_master WHERE type = 'index' AND tbl_name = 'events'"
        start = (db.execute(ask).fetchone()[0] - 1) * db.execute("PRAGMA page_size").fetchone()[0]
    content = bytearray(store.path.read_bytes())
    content[start + 4] -= 2  # the page's count of rows
    assert released(tmp_path, content).notice
    assert resumed(tmp_path) == log


@pytest.mark.parametrize("length", [16, 4096])
def test_every_match_is_rescued_from_a_file_whose_first_page_is_lost(tmp_path, length):
    store = released(tmp_path, bytes(length) + RELEASED[length:])
    assert store.notice.endswith("in part: 2.")
    assert store.load(2)[1].round.racks == {"Ann": 14, "Ben": 11}


@pytest.mark.parametrize("writes", [0, 1])
def test_a_rescue_that_is_cut_short_is_finished_at_the_next_start(
    store, tmp_path, monkeypatch, writes
):
    log = begun(store, turns=3).log
    damaged = store.path.read_bytes().replace(b'"player":"Cy"', b'"player":"Cz"')
    allowed = iter([Path.replace] * writes)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", lambda *paths: next(allowed, lambda *_: sys.exit())(*paths))
        released(tmp_path, damaged)
    assert resumed(tmp_path) == log[:-1]
    assert [path.read_bytes() for path in tmp_path.glob("*damaged*")] == [damaged]


def test_a_mistake_in_the_program_is_not_taken_for_damage(store, tmp_path):
    with pytest.raises(sqlite3.ProgrammingError):
        store.summaries(object())
    assert not list(tmp_path.glob("*damaged*"))


def test_a_summary_that_does_not_follow_from_its_log_is_damage(tmp_path):
    (tmp_path / FILE).write_bytes(RELEASED)
    assert examine(tmp_path / FILE) == 2
    with transaction(tmp_path / FILE) as db:
        db.execute("UPDATE standings SET points = points + 1")
    with pytest.raises(DamageError):
        examine(tmp_path / FILE)


@pytest.mark.parametrize("was_released", [False, True])
def test_a_streams_password_is_only_in_a_private_file(tmp_path, was_released):
    preferences = {"camera": "rtsp://gran:hunter2@camera.invalid/1", "countdown": 5}
    if was_released:
        (tmp_path / FILE).write_bytes(RELEASED)
        with transaction(tmp_path / FILE) as db:
            db.execute("PRAGMA secure_delete = OFF")
            for note in ({"camera": "http://a:hunter2@old.invalid", "x": "-" * 999}, preferences):
                text = str(note).replace("'", '"')
                db.execute("REPLACE INTO notes VALUES ('preferences', ?)", (text,))
        Store(tmp_path)
    else:
        Store(tmp_path).keep("preferences", preferences)
    [holder] = (path for path in tmp_path.iterdir() if b"hunter2" in path.read_bytes())
    assert holder.name == "stream-addresses.json"
    assert os.name == "nt" or stat.S_IMODE(holder.stat().st_mode) == 0o600
    store = Store(tmp_path)
    assert store.note("preferences") == preferences
    store.keep("preferences", {"camera": ""})
    assert Store(tmp_path).note("preferences") == {"camera": ""}


def test_a_turn_costs_no_more_in_a_match_ten_times_as_long(store):
    def calls_in_a_turn():
        calls = []
        sys.setprofile(lambda *_: calls.append(1))
        draw(ledger)
        sys.setprofile(None)
        return len(calls)

    ledger, costs = begun(store), []
    for number in range(1, 41):
        costs.append([calls_in_a_turn() for _ in range(3)][-1])
        ledger.record(events.PointsEntered(number, {"Ann": -1, "Ben": 3, "Cy": -2}))
        ledger.record(events.RoundStarted("Ann"))
    assert costs[39] <= 1.1 * costs[3]


def test_start_up_a_turn_and_a_note_cost_no_more_after_1000_matches(store, tmp_path, on_connect):
    def steps_of_an_evening():
        steps = []
        on_connect.append(lambda db: db.set_progress_handler(lambda: steps.append(1), 10))
        again = Store(tmp_path)
        draw(Ledger.loaded(again, again.note("current")))
        again.keep("timer", len(steps))
        again.summaries(1)
        on_connect.clear()
        return len(steps)

    ledger = begun(store)
    with_one = steps_of_an_evening()
    on_both(
        store.path, lambda db: [logs.write(db, None, ledger.log, ledger.game) for _ in range(1000)]
    )
    assert steps_of_an_evening() <= with_one + 10
