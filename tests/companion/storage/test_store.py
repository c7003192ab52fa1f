"""Nothing that was shown as recorded is lost or served wrongly, whatever happens to the file."""

import json
import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from companion import folder as data_folder
from companion.match import commands as do
from companion.storage import exchange, snapshots
from companion.storage import store as stores
from companion.storage.contents import Contents
from companion.storage.database import NotSaved
from companion.storage.ledger import Ledger
from companion.storage.matches import Match, Outcome, new_uid
from companion.storage.snapshots import Reason
from companion.storage.store import FILE, Store
from engine.errors import BadInput
from engine.game import events
from tests.companion.match.family import Family, reopened
from tests.companion.storage.histories import (
    BACKUP,
    FORMAT_1,
    FORMAT_2,
    MATCH,
    begun,
    draw,
    imported,
    opened,
    play,
    resumed,
    score,
    served,
)
from tests.process import IN_FULL

CASES = Path(__file__).parents[4] / "shared" / "cases" / "files"
FIRST = (FORMAT_1 / FILE).read_bytes()
SECOND, SECONDS_BACKUP = ((FORMAT_2 / name).read_bytes() for name in (FILE, BACKUP))
ROUND = {"Ann": 3, "Ben": -3}


@pytest.fixture
def rare_snapshots(monkeypatch):
    """As with a long history, where the last snapshot is some turns behind."""
    monkeypatch.setattr(stores, "COPIED_PER_TURN", 0)


def edited(content, *statements):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(content)
        db.executescript(";".join(statements))
        return db.serialize()


def files_with(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text in path.read_bytes()]


# Writing


def test_on_a_full_disk_the_turn_is_refused_and_can_be_tried_again(store, tmp_path, on_connect):
    ledger = begun(store)
    on_connect.append(lambda db: db.execute("PRAGMA max_page_count = 1"))  # as many as it has
    with pytest.raises(NotSaved, match="disk is full"):
        for _ in range(60):
            draw(ledger)
    on_connect.clear()
    assert resumed(tmp_path) == ledger.log
    draw(ledger)
    assert resumed(tmp_path) == ledger.log


def test_a_file_that_cannot_be_written_gets_a_way_forward(store, on_connect):
    ledger = begun(store)
    on_connect.append(lambda db: db.execute("PRAGMA query_only = ON"))  # root ignores permissions
    with pytest.raises(NotSaved, match="--data-dir"):
        draw(ledger)
    assert ledger.game.round.to_play == "Ann"


def test_with_no_room_for_a_snapshot_the_games_go_on(store, tmp_path, monkeypatch, caplog):
    def refuse(db, target):
        raise NotSaved("The disk is full.")

    monkeypatch.setattr(snapshots, "copy", refuse)
    ledger = begun(store, turns=1)
    assert "No snapshot" in caplog.text
    assert resumed(tmp_path) == ledger.log


def test_several_events_are_recorded_all_or_none(store, tmp_path):
    ledger = begun(store)
    scored = events.PointsEntered(1, {"Ann": 2, "Ben": -1, "Cy": -1})
    with pytest.raises(BadInput, match="No round"):
        ledger.record(scored, events.Drew("Ann"))
    assert (len(ledger.log), len(resumed(tmp_path))) == (2, 2)
    ledger.record(scored, events.MatchEnded())
    assert (store.summaries()[0].ended, resumed(tmp_path)) == (True, ledger.log)


def test_a_second_copy_cannot_double_a_turn(store, tmp_path):
    first = begun(store)
    second = Ledger.loaded(Store(tmp_path), first.id)
    draw(first)
    with pytest.raises(NotSaved, match="changed meanwhile"):
        second.record(events.Penalised("Ann"))
    assert resumed(tmp_path) == first.log


def test_a_mistake_in_the_program_is_not_taken_for_damage(store, tmp_path):
    with pytest.raises(sqlite3.ProgrammingError):
        store.summaries(object())
    assert not list(tmp_path.glob("*damaged*"))


# Other formats


@pytest.mark.parametrize("version", [4, 99])
def test_a_newer_format_is_refused_untouched(store, tmp_path, version):
    store.path.write_bytes(
        newer := edited(store.path.read_bytes(), f"PRAGMA user_version={version}")
    )
    for use in (lambda: Store(tmp_path), lambda: begun(store), lambda: exchange.parse_file(newer)):
        with pytest.raises(BadInput, match="newer Tilesight"):
            use()
    assert store.path.read_bytes() == newer


def test_a_database_of_format_1_opens_whole(tmp_path):
    store = opened(tmp_path, FIRST)
    assert (store.notice, store.note("preferences")["house"]) == ("", {"initial_meld": 50})
    assert store.load(store.note("current")).game.round.racks == {"Ann": 14, "Ben": 11}
    assert store.load(1).log == exchange.parse_match(MATCH).log
    assert store.summaries()[1].points == {"Ann": 31, "Zoë": 7, "Ben": -38}


@pytest.mark.parametrize(
    ("content", "backup", "said"),
    [
        (SECOND, SECONDS_BACKUP, ""),
        (SECOND, None, ""),
        (SECOND, SECONDS_BACKUP[:9000], ""),
        (None, SECONDS_BACKUP, "moved or deleted"),
        (SECOND.replace(b"Ben", b"Bem"), SECONDS_BACKUP, "was damaged"),
    ],
    ids=["both", "no backup", "damaged backup", "only the backup", "damaged file"],
)
def test_a_database_of_format_2_opens_whole(tmp_path, content, backup, said):
    store = opened(tmp_path, content, backup)
    assert [(each.id, list(each.points.items())) for each in store.summaries()] == [
        (3, [("Ann", -40), ("Ben", 91), ("Cy", -51)]),  # by rounds won, as that release ranked it
        (1, [("Ann", 173), ("Ben", 12), ("Cy", -185)]),
        (2, [("Ann", 31), ("Zoey", 7), ("Ben", -38)]),
    ]
    assert said in store.notice and bool(said) == bool(store.notice)
    view = reopened(tmp_path).view
    assert tuple(view.match.game.round.racks.values()) == (16, 15, 15)
    assert (view.preferences.learners, view.notice) == (("Ben",), "")
    assert imported(store, MATCH) == (2, Outcome.SAME)  # exported before Zoë was renamed
    assert not (tmp_path / BACKUP).exists()


def test_games_that_are_only_in_an_old_backup_are_taken_in(tmp_path):
    older = edited(
        SECOND,
        *(f"DELETE FROM {rows} = 3" for rows in ("matches WHERE id", "events WHERE match")),
        "DELETE FROM events WHERE match = 2 AND number > 12",
        "UPDATE sqlite_sequence SET seq = 2",
    )
    whole = served(opened(tmp_path / "whole", SECOND))
    store = opened(tmp_path / "older", older, SECONDS_BACKUP)
    assert (served(store), "have been added" in store.notice) == (whole, True)


def test_a_match_that_was_deleted_does_not_return_from_an_old_backup(tmp_path):
    without = edited(SECOND, "DELETE FROM matches WHERE id=1", "DELETE FROM events WHERE match=1")
    assert set(served(opened(tmp_path, without, SECONDS_BACKUP))) == {2, 3}


@pytest.mark.parametrize("was_released", [False, True])
def test_a_streams_password_is_only_in_a_private_file(tmp_path, was_released):
    preferences = {"camera": "rtsp://gran:hunter2@camera.invalid/1", "countdown": 5}
    if was_released:
        notes = {"camera": "http://a:hunter2@old.invalid", "x": "-" * 999}, preferences
        keep = (f"REPLACE INTO notes VALUES ('preferences', '{json.dumps(n)}')" for n in notes)
        opened(tmp_path, edited(FIRST, "PRAGMA secure_delete = OFF", *keep))
    else:
        Store(tmp_path).keep("preferences", preferences)
    store = Store(tmp_path)
    assert files_with(tmp_path, b"hunter2") == ["stream-addresses.json"]
    assert store.note("preferences") == preferences
    store.keep("preferences", {"camera": ""})
    assert Store(tmp_path).note("preferences") == {"camera": ""}


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
@pytest.mark.parametrize("has_other_uses", [False, True])
def test_the_files_are_the_owners_alone_old_ones_too(tmp_path, has_other_uses):
    (tmp_path / "recordings").mkdir(0o755)
    others = ["games.txt"] * has_other_uses
    for name in (FILE, BACKUP, "games-damaged-1.sqlite3", "my-set.npz", *others):
        (tmp_path / name).write_bytes(SECOND)
        (tmp_path / name).chmod(0o666)
    tmp_path.chmod(0o755)
    with data_folder.claim(tmp_path):
        draw(Ledger.loaded(Store(tmp_path), 3))
        paths = (tmp_path, *tmp_path.rglob("*"))
        shared = [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]
    assert shared == [tmp_path.name, *others] * has_other_uses


# Another file in its place


@pytest.mark.parametrize("is_running", [False, True])
def test_a_copy_that_is_put_back_is_restored_and_what_it_replaces_is_kept(tmp_path, is_running):
    family = Family(store := Store(tmp_path), camera=False)
    own_copy, then = store.path.read_bytes(), served(store)
    family.press(do.EndTurn(), do.EndTurn())
    later = served(store)
    store.path.write_bytes(own_copy)
    if is_running:
        with pytest.raises(NotSaved, match="changed meanwhile"):
            family.press(do.EndTurn())
    else:
        family.restart(killed=True)
    store = family.app.store
    assert (served(store), family.racks) == (then, (14, 14, 14))
    assert "has been replaced" in family.app.view.notice
    assert not Store(tmp_path).notice

    family.press(do.GoBack(*store.snapshots.dated(Reason.REPLACED)))
    assert (served(store), family.racks, family.app.view.notice) == (later, (15, 15, 14), "")
    family.press(do.EndTurn(), do.GoBack(*store.snapshots.dated(Reason.WENT_BACK)))
    assert (served(store), family.racks) == (then, (14, 14, 14))


@pytest.mark.parametrize("earlier_matches", [0, 1], ids=["same numbers", "other numbers"])
def test_a_laptops_file_copied_home_costs_no_round_and_doubles_none(tmp_path, earlier_matches):
    home, laptop = Store(tmp_path / "home"), Store(tmp_path / "laptop")
    for _ in range(earlier_matches):
        play(laptop, {"Dee": 1, "Eve": -1})
    ledger = play(home, ROUND, ended=False)
    Ledger.loaded(laptop, imported(laptop, exchange.match_json(ledger)).id).record(
        events.MatchEnded()
    )
    for _ in range(2):
        play(laptop, ROUND)
    score(ledger, *[ROUND] * 7)

    home.path.write_bytes(laptop.path.read_bytes())
    home = Store(tmp_path / "home")
    assert (served(home), "has been replaced" in home.notice) == (served(laptop), True)
    [before] = home.snapshots.dated(Reason.REPLACED)
    home.go_back(before)
    for news in (Outcome.ADDED, Outcome.SAME):
        added = home.add(exchange.parse_file(laptop.as_one_file())[0])
        assert sorted(each.outcome for each in added if each.outcome != news) == [Outcome.DIVERGED]
        assert sorted(each.rounds for each in home.summaries()) == [1] * (2 + earlier_matches) + [8]


def test_a_later_copy_put_in_its_place_needs_no_notice(store, tmp_path):
    begun(store, turns=1)
    laptop = opened(tmp_path / "laptop", store.path.read_bytes())
    draw(ledger := Ledger.loaded(laptop, 1))
    store.path.write_bytes(laptop.as_one_file())
    assert (store.load(1).log, store.notice) == (ledger.log, "")


def test_each_day_of_use_gets_a_snapshot_and_ten_are_kept(store, tmp_path):
    play(store, ROUND)
    for day in range(1, 13):
        shutil.copy(store.path, store.snapshots.folder / f"2020-01-{day:02}-190000_daily.sqlite3")
    shutil.copy(store.path, store.snapshots.folder / "2019-01-01-190000_replaced.sqlite3")
    for _ in range(2):
        kept = Store(tmp_path).snapshots.dated()
        assert [each.taken.day for each in kept[1:]] == [*range(12, 3, -1), 1]
    assert kept[0].summaries() == store.summaries()


# Deleting


def test_a_deleted_match_and_its_players_are_in_no_file(tmp_path):
    (tmp_path / "games-replaced-1.sqlite3").write_bytes(SECOND)
    (tmp_path / "games-damaged-1.sqlite3").write_bytes(bytes(50) + FIRST[50:])
    store = opened(tmp_path, SECOND, SECONDS_BACKUP)
    app = reopened(tmp_path)
    app.submit(do.StartMatch(app.view.preferences.with_name("Ben", "Quentin"), replacing=3))
    app.submit(do.RenamePlayer("Quentin", "Xavier", (4,)))
    app.store.keep("any note", {"Xavier": 1})
    app.store.snapshots.take(Reason.WENT_BACK)
    (recordings := tmp_path / "recordings").mkdir()
    records = {f"{app.ledger(n).uid}-round-1": n for n in (3, 4)} | {"2026-12-25-190000-round-1": 2}
    for stem, number in records.items():
        exported = json.loads(exchange.match_json(app.ledger(number)))
        (recordings / f"{stem}.json").write_text(json.dumps({"match": exported}))
        (recordings / f"{stem}.avi").touch()
    assert len(files_with(tmp_path, b"Zo")) > 5

    for number in (2, 4):
        app.submit(do.DeleteMatch(number))
    app.submit(do.Prefer())
    app.close()
    assert [files_with(tmp_path, name) for name in (b"Zoey", b"Zo\\u", b"Quentin", b"Xavier")] == [
        []
    ] * 4
    assert {path.stem for path in recordings.iterdir()} == {f"{app.ledger(3).uid}-round-1"}
    assert len(Contents.read(tmp_path / "games-replaced-1.sqlite3").replayed()) == 2
    assert app.view.preferences.players == ("Ann", "Cy")
    store.path.unlink()
    assert set(served(Store(tmp_path))) == {1, 3}


def test_a_match_is_not_deleted_while_a_snapshot_cannot_let_go_of_it(store, tmp_path, on_connect):
    def fill_disk(db):
        if "snapshots" in db.execute("PRAGMA database_list").fetchone()[2]:
            db.execute("PRAGMA query_only = ON")

    play(store, ROUND)
    on_connect.append(fill_disk)
    with pytest.raises(NotSaved):
        store.delete(1)
    on_connect.clear()
    assert set(served(store)) == {1}
    store.delete(1)
    store.path.write_bytes(b"")
    assert served(Store(tmp_path)) == {}


# Damage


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
    store = opened(tmp_path, FIRST)
    begun(store, turns=3)
    before = served(store)
    accident(store.path)
    store = store if is_running else Store(tmp_path)
    assert served(store) == before
    assert said in store.notice
    assert not Store(tmp_path).notice


def test_the_match_in_play_outlasts_the_whole_folder(tmp_path, rare_snapshots):
    family = Family(Store(folder := tmp_path / "games"), camera=False)
    family.press(do.EndTurn())
    shutil.rmtree(folder)
    family.press(do.EndTurn())
    assert (resumed(folder), family.racks) == (family.ledger.log, (15, 15, 14))


def test_turns_since_the_snapshot_are_rescued_from_the_damaged_file(
    store, tmp_path, rare_snapshots
):
    log = begun(store, turns=3).log
    store.path.write_bytes(damaged := store.path.read_bytes().replace(b"starter", b"startle"))
    assert resumed(tmp_path) == log
    assert (tmp_path / "games-damaged-1.sqlite3").read_bytes() == damaged


def test_damage_that_came_unnoticed_into_the_last_snapshot_too_is_mended_from_a_days(tmp_path):
    before = served(store := opened(tmp_path, FIRST))
    for path in (store.path, store.snapshots.latest):
        times = path.stat().st_mtime_ns
        path.write_bytes(path.read_bytes().replace(b"k11", b"k12"))
        os.utime(path, ns=(times, times))
    store = Store(tmp_path)
    assert served(store) == before
    assert "was damaged" in store.notice


@pytest.mark.parametrize("format_", [1, 2, 3])
def test_no_flipped_bit_in_the_header_costs_a_match_or_makes_the_file_newer(tmp_path, format_):
    right = opened(tmp_path, SECOND if format_ > 1 else FIRST)
    content = [FIRST, SECOND, right.path.read_bytes()][format_ - 1]
    logs = [each.log for each in Contents.read(content).replayed().values()]
    bits = range(800) if IN_FULL else [*range(0, 800, 61), *range(496, 512)]
    for bit in bits:
        flipped = bytearray(content)
        flipped[bit // 8] ^= 1 << bit % 8
        assert [each.log for each in Contents.read(bytes(flipped)).replayed().values()] == logs, bit
    flipped = content[:63] + bytes([format_ ^ 64]) + content[64:]
    assert "was damaged" in opened(tmp_path / "flipped", flipped).notice


@pytest.mark.skipif(not CASES.is_dir(), reason="../shared/cases is absent")
@pytest.mark.parametrize(
    ("name", "points"),
    [("games-index-bit", [-77, 20, 10]), ("games-standings-bit", [26, 25, 24, 23, 22, 21])],
)
def test_an_old_file_with_a_flipped_bit_and_no_backup_has_its_scores(tmp_path, name, points):
    store = opened(tmp_path, (CASES / f"{name}.sqlite3").read_bytes())
    assert [each.points["Ann"] for each in store.summaries()] == points


def damaged(content, chance):
    harmed, at = bytearray(content), chance.choice([n for n, byte in enumerate(content) if byte])
    match chance.randrange(5):
        case 0:
            del harmed[at:]
        case 1:
            harmed[at : at + 600] = chance.randbytes(600)
        case 2:
            harmed[at // 4096 * 4096 : at // 4096 * 4096 + 4096] = bytes(4096)
        case _:
            harmed[at] ^= 1 << chance.randrange(8)
    return bytes(harmed)


def test_no_damage_loses_a_turn_without_saying_so(tmp_path, rare_snapshots):
    """By turns: with a snapshot that is nine turns behind, with none, and in format 2."""
    store = opened(sound := tmp_path / "sound", SECOND)
    begun(store, turns=9)
    rights = [served(store), served(store), served(opened(tmp_path / "old", SECOND))]
    noticed = 0
    for seed in range(300 if IN_FULL else 24):
        kind, folder = seed % 3, tmp_path / str(seed)
        if kind == 0:
            shutil.copytree(sound, folder)
        content = damaged(SECOND if kind == 2 else store.path.read_bytes(), Random(seed))
        after = opened(folder, content)
        found, right = served(after), rights[kind]
        assert found == right or "damaged" in after.notice, seed
        for number, (_, log) in found.items():
            assert log == right[number][1][: len(log)], seed
        if kind == 0:
            assert [found[number] for number in (1, 2, 3)] == [right[n] for n in (1, 2, 3)], seed
        if after.notice:
            noticed += 1
            assert (folder / "games-damaged-1.sqlite3").read_bytes() == content
        log = begun(after, turns=1).log
        assert resumed(folder) == log
    assert noticed > seed / 2


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_rescue_that_is_cut_short_is_finished_at_the_next_start(
    store, tmp_path, monkeypatch, writes
):
    log = begun(store, turns=3).log
    store.path.write_bytes(store.path.read_bytes().replace(b'"player":"Cy"', b'"player":"Cz"'))
    allowed = iter([Path.replace] * writes)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", lambda *paths: next(allowed, lambda *_: sys.exit())(*paths))
        Store(tmp_path)
    assert resumed(tmp_path) == log


# Cost


def test_a_turn_costs_no_more_in_a_match_ten_times_as_long(store):
    def calls_in_a_turn():
        calls = []
        sys.setprofile(lambda *_: calls.append(1))
        draw(ledger)
        sys.setprofile(None)
        return len(calls)

    ledger, costs = begun(store), []
    for number in range(1, 41):
        if number in (4, 40):
            costs.append([calls_in_a_turn() for _ in range(3)][-1])
        points = events.PointsEntered(number, {"Ann": -1, "Ben": 3, "Cy": -2})
        ledger.record(points, events.RoundStarted("Ann"))
    assert costs[1] <= 1.1 * costs[0]


def test_start_up_a_turn_and_a_note_cost_no_more_after_1000_matches(store, tmp_path, on_connect):
    def steps_of_an_evening():
        steps = []
        Store(tmp_path)  # the day's first start checks the whole file
        on_connect.append(lambda db: db.set_progress_handler(lambda: steps.append(1), 10))
        again = Store(tmp_path)
        draw(Ledger.loaded(again, again.note("current")))
        again.keep("timer", len(steps))
        again.summaries(1)
        on_connect.clear()
        return len(steps)

    ledger = begun(store)
    with_one = steps_of_an_evening()
    store.replace({n: Match(ledger.log, ledger.game, new_uid()) for n in range(2, 1002)})
    assert steps_of_an_evening() <= with_one + 10
