import csv
import io
import json
import re
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.history.spreadsheets import scores_csv
from companion.storage import exchange
from companion.storage.ledger import Ledger
from companion.storage.matches import Keep, Outcome
from companion.storage.snapshots import Reason
from companion.storage.store import FILE, Store
from engine.errors import BadInput
from engine.game import events, standings
from engine.notation import parse_row
from engine.rules import STANDARD, house_rules, settings_of
from tests.companion.storage.histories import FORMAT_2, MATCH, changed, imported, served

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["Ann", "r1 r2 r3", "J", "drew", "0001-01-01T00:00:00+23:00"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["Ann", "type"]), inner)
    ),
    max_leaves=4,
)


def test_an_exported_match_of_format_1_is_honoured():
    log, game, _ = exchange.parse_match(MATCH)
    assert len({type(entry.event) for entry in log}) == 17
    assert [(s.player, s.rounds) for s in standings(game)] == [
        ("Ann", (35, -4)),
        ("Zoë", (None, 7)),
        ("Ben", (-35, -3)),
    ]


def test_the_example_in_the_manual_imports():
    manual = (Path(__file__).parents[3] / "docs" / "api.md").read_text(encoding="utf-8")
    example = manual.split("```json")[-1].split("```")[0]
    assert exchange.parse_match(example.encode())[1].round.racks == {"Ann": 11, "Ben": 14}


def test_a_match_comes_back_from_its_export_and_is_not_imported_twice(store):
    match = imported(store, MATCH).id
    exported = exchange.match_json(Ledger.loaded(store, match))
    assert exchange.parse_match(exported)[0] == exchange.parse_match(MATCH)[0]
    assert imported(store, exported) == (match, Outcome.SAME)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_another_system_is_imported(encoding):
    decomposed = MATCH.decode().replace("ë", "e\u0308", 1)
    saved = decomposed.replace("\n", "\r\n").encode(encoding)
    assert exchange.parse_match(saved)[0] == exchange.parse_match(MATCH)[0]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not whole JSON"),
        (MATCH[:500], "not whole JSON"),
        (b"[" * 100_000, "not whole JSON"),
        (b"[]", "not a match"),
        (changed(format=4), "newer Tilesight"),
        (changed(events=[]), "no events"),
        (changed(events=[0] * 20_001), "20,000 events at most"),
        (b" " * 10_000_001, "the limit is 10 MB"),
        (MATCH.replace(b'"Ben"', b'"' + b"x" * 25 + b'"'), "Event 1 .* 1 to 24 characters"),
        (MATCH.replace(b"k11", b"k14"), "k14"),
        (MATCH.replace(b'"unseen"', b'"unsen"'), 'Event 3 .* "unsen" .* mean unseen'),
        (MATCH.replace(b'"drew", "player"', b'"drew", "playr"'), '"playr" .* mean player'),
        (MATCH.replace(b'"jokers"', b'"jokerz"'), '"jokerz"'),
        (changed(event=[]), '"event" .* mean events'),
        (MATCH.replace(b'"size": 2', b'"size": 2, "size": 3'), '"size" twice'),
        (MATCH.replace(b'"size": 2', b'"size": "2"'), 'In "size": Expected a whole number'),
        (MATCH.replace(b'"win": null', b'"win": "big"'), "one of open, foot, hand"),
        (MATCH.replace(b', "size": 0', b""), '"pool-counted" event needs "size"'),
        (MATCH.replace(b'"Ann"', b'"Ben "'), "Event 1 .* Two players"),
        (MATCH.replace("Zoë".encode(), "\u200b".encode()), "Event 14 .* can be seen"),
        (MATCH.replace(b"k11 b11 r11", b"r1 r1 r1 r1 r1"), "Event 3 .* 5 red 1s"),
        (MATCH.replace(b"b1 b2 J", b"b1 b2 JD"), "Event 18 .*twist"),
        (MATCH.replace(b'"drew"', b'"drow"'), '"drow" is no type of event'),
        (changed(id="../x"), '"id" that Tilesight did not give'),
        (MATCH.replace(b'"hand_value": null', b'"hand_value": 500'), '"hand_value" would have no'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause_and_adds_nothing(store, content, reason):
    with pytest.raises(BadInput, match=reason):
        imported(store, content)
    assert store.summaries(1) == []


def test_a_file_cannot_buy_endless_work_with_amendments():
    start = json.loads(MATCH)["events"][:2]
    count = {"at": start[0]["at"], "type": "pool-counted", "size": 9}
    amend = {"at": start[0]["at"], "type": "moves-amended", "start": 0, "stop": 0}
    with pytest.raises(BadInput, match="more amendments"):
        exchange.parse_match(changed(events=start + [count] * 1000 + [amend] * 5000))


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.data())
def test_any_value_anywhere_is_either_taken_or_refused_in_one_line(data):
    log = json.loads(MATCH)["events"]
    event = data.draw(st.sampled_from(log))
    event[data.draw(st.sampled_from(sorted(event)))] = data.draw(JSON)
    try:
        game = exchange.parse_match(changed(events=log)).game
    except BadInput as refusal:
        assert str(refusal).startswith("Event ") and "\n" not in str(refusal)
    else:
        assert scores_csv(game)


def test_names_stay_text_in_a_spreadsheet(store):
    names = ("=1+1", '<b>Zoë</b>, "Z"', "@x", "-2")
    ledger = Ledger.begun(store, events.MatchStarted(names, STANDARD), events.RoundStarted("@x"))
    ledger.record(events.PointsEntered(1, dict(zip(names, (6, -1, -2, -3), strict=True))))
    rows = list(csv.reader(io.StringIO(scores_csv(ledger.game).decode("utf-8-sig"))))
    assert [row[1] for row in rows] == ["Player", "'=1+1", names[1], "'@x", "'-2"]
    assert rows[2][2:] == ["0", "-1", "-1"]


def test_a_match_timed_in_milliseconds_is_not_added_twice(store):
    start = {"at": "2026-01-01T10:00:00.123Z", "type": "match-started", "players": ["A", "B"]}
    content = json.dumps({"kind": exchange.KIND, "format": 1, "events": [start | {"rules": {}}]})
    assert [imported(store, content.encode()).id for _ in "12"] == [1, 1]


def test_an_export_still_has_every_key_and_value_that_the_first_release_gave_it(store):
    exported = json.loads(exchange.match_json(Ledger.loaded(store, imported(store, MATCH).id)))
    for now, then in zip(exported["events"], json.loads(MATCH)["events"], strict=True):
        assert now.pop("rules", {}).items() >= then.pop("rules", {}).items()
        assert len(now.pop("moves", ())) == len(then.pop("moves", ()))
        assert now.items() >= then.items()


def test_a_match_keeps_its_scores_though_its_preset_has_changed():
    racks = {"Ann": "", "Ben": "r5 k9", "Cy": "b2"}
    log = [
        {"type": "match-started", "players": list(racks), "rules": {"base": "international"}},
        {"type": "round-started", "starter": "Ann"},
        {"type": "round-scored", "round": 1, "racks": racks, "never_opened": ["Ben"]},
    ]
    content = changed(events=[{"at": "2026-01-01T10:00:00Z", **event} for event in log])
    game = exchange.parse_match(content)[1]
    assert (game.results[0].score.scores["Ben"], settings_of(game.rules)["high_one"]) == (14, False)


def test_a_third_copy_that_the_players_let_stand_is_imported(store):
    ledger = Ledger.begun(
        store,
        events.MatchStarted(("Ann", "Ben"), STANDARD),
        events.RoundStarted("Ann", (parse_row("r1 r1 r1"),)),
        events.Played("Ann", (parse_row("r1 r1 r1"), parse_row("r1 r2 r3"))),
        events.Played("Ben", (parse_row("r1 r1 r1 r1"), parse_row("r1 r2 r3")), overruled=True),
    )
    assert exchange.parse_match(exchange.match_json(ledger))[0] == ledger.log


@pytest.mark.parametrize("name", ["twist", "six-players", "international"])
def test_rules_and_tiles_come_back_from_the_store_and_from_an_export(store, name):
    rules = house_rules({"base": name, "joker_penalty": 0})
    table = (tuple(dict.fromkeys(tile for tile in rules.tiles if tile.is_joker)),)
    start = events.MatchStarted(("Ann", "Ben"), rules)
    ledger = Ledger.begun(store, start, events.RoundStarted("Ann"), events.TableCorrected(table))
    assert store.load(1).log == exchange.parse_match(exchange.match_json(ledger)).log == ledger.log


def test_a_table_that_was_mended_to_five_copies_of_a_tile_comes_back_from_its_export(store):
    five = (parse_row("r1 r1 r1 r1 r1"),)
    ledger = Ledger.begun(
        store,
        events.MatchStarted(("Ann", "Ben"), STANDARD),
        events.RoundStarted("Ann"),
        events.Played("Ann", (parse_row("r1 r2 r3"),)),
        events.TableCorrected(five),
        events.Played("Ben", (*five, parse_row("k11 b11 r11"))),
        events.MovesAmended(1, 2, (events.TableCorrected(five),)),
    )
    assert exchange.parse_match(exchange.match_json(ledger)).log == ledger.log


def test_a_later_export_brings_the_match_up_to_date_and_an_earlier_is_said_to_be_so(store):
    early = changed(events=json.loads(MATCH)["events"][:13])
    outcomes = [imported(store, content).outcome for content in (early, MATCH, early)]
    assert outcomes == [Outcome.ADDED, Outcome.UPDATED, Outcome.OLDER]
    assert [(each.rounds, each.ended) for each in store.summaries()] == [(2, True)]


def test_all_games_saved_as_one_file_are_the_same_games_elsewhere(store, tmp_path):
    store.add(exchange.parse_file((FORMAT_2 / FILE).read_bytes())[0])
    other = Store(tmp_path / "other")
    other.add(exchange.parse_file(store.as_one_file())[0])
    assert (served(other), len(served(other))) == (served(store), 3)


def test_a_database_that_is_not_tilesights_is_refused_without_running_its_queries():
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i rowid FROM n"
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE VIEW events AS {endless}")
        with pytest.raises(BadInput, match="holds no match"):
            exchange.parse_file(db.serialize())


@pytest.mark.parametrize(("keep", "points"), [(Keep.FILE, [8]), (Keep.BOTH, [8, 7])])
def test_an_export_that_has_diverged_asks(store, keep, points):
    other = MATCH.replace('"Zoë": 7'.encode(), '"Zoë": 8'.encode())
    imported(store, MATCH)
    assert imported(store, other) == (1, Outcome.DIVERGED)
    assert [each.points["Zoë"] for each in store.summaries()] == [7]
    assert imported(store, other, keep).id == imported(store, other).id
    assert [each.points["Zoë"] for each in store.summaries()] == points
    kept = [each.summaries()[0].points["Zoë"] for each in store.snapshots.dated(Reason.IMPORTED)]
    assert kept == [7] * (keep is Keep.FILE)


def test_other_players_who_began_in_the_same_second_played_another_match(store):
    assert imported(store, MATCH).id != imported(store, MATCH.replace(b"Ann", b"Dee")).id


@pytest.mark.parametrize("value", [b"[]", b"{}", b'"ab"', b"1.5"])
def test_ten_megabytes_of_nothing_are_refused_unparsed(value):
    content = changed(events=[]).replace(b"[]", b"[%b]" % b",".join([value] * 1_900_000))
    tracemalloc.start()
    with pytest.raises(BadInput, match="more values than any match"):
        exchange.parse_match(content)
    assert tracemalloc.get_traced_memory()[1] < len(content)
    tracemalloc.stop()


def test_no_formula_begins_where_a_spreadsheet_splits_at_semicolons(store):
    names = ("x;=1+1;", 'y; "@z', "a;b")
    game = Ledger.begun(store, events.MatchStarted(names, STANDARD)).game
    sheet = scores_csv(game).decode("utf-8-sig")
    assert not [cell for cell in re.split("[;,]", sheet) if cell.lstrip(' "')[:1] in ("=", "@")]
    assert [row[1] for row in csv.reader(io.StringIO(sheet))][1::2] == ["x;'=1+1;", "a;b"]


def test_an_exported_match_of_format_2_is_honoured():
    content = (FORMAT_2 / "match.json").read_bytes()
    game = exchange.parse_match(content)[1]
    assert game.is_ended
    assert {each.player: each.rounds for each in standings(game)} == {
        "Ann": (212, -9, -30),
        "Ben": (-12, 29, -5),
        "Cy": (-200, -20, 35),
    }
