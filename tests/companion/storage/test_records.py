"""Records, seasons and spreadsheets, and the names that they go by."""

import csv
import io
import json
from datetime import date, datetime, timedelta

import pytest

from companion.history import seasons, spreadsheets
from companion.history.records import RankedBy, ranked
from companion.history.seasons import Season
from companion.match import commands as do
from companion.match.app_state import AppState
from companion.screens.history import printed_records
from companion.screens.setup.names import Names
from companion.storage import exchange
from companion.storage.ledger import Ledger
from companion.storage.matches import Outcome
from engine.errors import BadInput
from engine.game import events
from engine.messages import ENGLISH
from engine.rules import preset
from tests.companion.match.family import Family, PretendFeed
from tests.companion.storage.histories import MATCH, changed, imported, play, served


def record_of(store, player):
    return next(record for record in ranked(store.summaries()) if record.player == player)


def rename(store, old, new):
    AppState(store, PretendFeed()).submit(do.RenamePlayer(old, new, tuple(store.matches_of(old))))


def played_on(store, began, *rounds):
    """Each round is the minutes since the start, its number and its points."""
    start = datetime.fromisoformat(began).astimezone()
    first = {
        "type": "match-started",
        "players": list(rounds[0][2]),
        "rules": {},
        "score_only": True,
    }
    log = [first | {"at": start.isoformat()}]
    for minutes, number, points in rounds:
        at = (start + timedelta(minutes=minutes)).isoformat()
        log.append({"at": at, "type": "points-entered", "round": number, "points": points})
    imported(store, changed(events=log))


def lines_of(sheet):
    return list(csv.reader(io.StringIO(sheet.decode("utf-8-sig"))))


def test_records_have_matches_rounds_points_and_averages(store):
    play(store, {"Ann": -1, "Ben": 1}, {"Ann": -9, "Ben": 9})
    play(store, {"Ann": -5, "Ben": 5}, ended=False)
    best = ranked(store.summaries())[0]
    assert (best.player, best.matches, best.matches_won, best.rounds_won) == ("Ben", 2, 1, 3)
    assert [(each.total, each.average) for each in best.points] == [(15, 5)]


def test_ties_are_broken_by_points_and_equals_share_a_place(store):
    for winner, points, loser in (("Ann", 106, "Eve"), ("Ben", 168, "Fay"), ("Cy", 106, "Dee")):
        play(store, {winner: points, loser: -points})
    places = [(each.place, each.player) for each in ranked(store.summaries())]
    assert places == [(1, "Ben"), (2, "Ann"), (2, "Cy"), (4, "Dee"), (4, "Eve"), (6, "Fay")]


@pytest.mark.parametrize(
    ("by", "first"), [(RankedBy.MATCHES, "Ann"), (RankedBy.ROUNDS, "Ben"), (RankedBy.POINTS, "Cy")]
)
def test_a_table_is_ranked_by_what_was_chosen(store, by, first):
    play(store, {"Ann": 1, "Dee": -1})
    play(store, {"Ben": 1, "Dee": -1}, {"Ben": 1, "Dee": -1}, ended=False)
    play(store, {"Cy": 50, "Dee": -50}, ended=False)
    assert ranked(store.summaries(), by)[0].player == first


def test_points_of_a_game_where_low_is_good_are_kept_apart(store):
    play(store, {"Ann": -10, "Ben": 10})
    play(store, {"Ann": 40, "Ben": -100}, rules="international")
    points = record_of(store, "Ben").points
    assert [(each.total, each.low_score_wins) for each in points] == [(10, False), (-100, True)]
    assert lines_of(spreadsheets.table_csv(ranked(store.summaries())))[1][-2:] == ["10", "-100"]


def test_everyone_is_remembered_latest_first(store):
    for number in range(12):
        play(store, {f"A{number}": 1, f"B{number}": -1})
    Ledger.begun(store, events.MatchStarted(("New", "A0"), preset("standard")))
    assert (len(ranked(store.summaries())), store.players()[:4]) == (
        24,
        ["New", "A0", "A11", "B11"],
    )


def test_a_capital_letter_makes_no_second_player(store):
    play(store, {"Ann": 4, "Ben": -4})
    play(store, {"ann": 3, "Ben": -3})
    assert (store.players(), record_of(store, "Ann").points[0].total) == (["Ann", "Ben"], 7)
    assert Names(("ann", "BEN", "cy"), store.players()).players == ("Ann", "BEN", "cy")


def test_who_comes_back_to_a_match_with_no_capital_has_their_score_again(store):
    family = Family(store, camera=False)
    family.record(events.PointsEntered(1, {"Ann": 2, "Ben": -1, "Cy": -1}))
    for seat in (lambda names: do.RecordEvent(events.PlayersChanged(names)), do.SeatPlayers):
        family.press(seat(("Ben", "Cy")), seat(("Ben", "Cy", "ann")))
        assert store.summaries()[0].points == {"Ann": 2, "Ben": -1, "Cy": -1}


def test_mending_a_spelling_makes_one_player_of_two(store):
    play(store, {"Ann": -3, "Bem": 3})
    play(store, {"Ann": -4, "Ben": 4})
    rename(store, "Bem", "Ben")
    assert (store.players(), record_of(store, "Ben").points[0].total) == (["Ben", "Ann"], 7)


@pytest.mark.parametrize(
    ("new", "reason"), [("ann", "same match"), ("\u200b", "can be seen"), ("x" * 25, "1 to 24")]
)
def test_a_name_that_cannot_be_changes_no_match(store, new, reason):
    play(store, {"Cy": -3, "Ben": 3})
    play(store, {"Ann": -4, "Ben": 4})
    with pytest.raises(BadInput, match=reason):
        rename(store, "Ben", new)
    assert record_of(store, "Ben").matches == 2


def test_a_change_of_players_that_is_refused_renames_nobody(store):
    family = Family(store, camera=False)
    family.record(events.RoundAbandoned())
    before, renames = served(store), (do.RenamePlayer("Ben", "Benn", (1,)),)
    with pytest.raises(BadInput, match="Two players"):
        family.press(do.SeatPlayers(("Ann", "Benn", "ANN"), renames))
    assert (served(store), family.app.view.preferences.players[1]) == (before, "Ben")
    family.press(do.SeatPlayers(("Benn", "Ann"), renames))
    assert store.summaries()[0].named == ("Ann", "Benn", "Cy")
    assert family.app.view.players == ("Benn", "Ann")


def test_a_phones_link_follows_its_player_through_renames_departures_and_restarts(store):
    def holders():
        return [family.app.seats.holder(seat) for seat in range(4)]

    family = Family(store, camera=False)
    family.record(events.RoundAbandoned())
    family.vacated.clear()
    family.press(do.RenamePlayer("Cy", "Cyd", (1,)), do.SeatPlayers(("Cyd", "Ben")))
    family.restart(killed=True)
    assert (holders(), family.vacated) == ([None, "Ben", "Cyd", None], [0])
    family.press(do.SeatPlayers(("Cyd", "Dee", "Ben")))
    assert (holders(), family.vacated) == (["Dee", "Ben", "Cyd", None], [0, 0])


def test_a_seat_that_changes_hands_is_nobodys_until_its_old_link_is_ended(store):
    Family(store).record(events.RoundAbandoned())
    vacated, disk = [], ["full"]

    def vacate(seats):
        if disk:
            raise BadInput("The disk is full.")
        vacated.extend(seats)

    app = AppState(store, PretendFeed(), vacate)
    app.submit(do.SeatPlayers(("Ann", "Dee", "Cy")))
    assert [app.seats.holder(seat) for seat in range(3)] == ["Ann", None, "Cy"]
    disk.clear()
    app.submit(do.Tick(0))
    assert (vacated, app.seats.holder(1)) == ([1], "Dee")


def test_a_later_export_of_the_running_match_is_played_on_from(store):
    family = Family(store, camera=False)
    exported = json.loads(exchange.match_json(family.ledger))
    exported["events"].append({"at": "2026-01-31T19:30:00Z", "type": "drew", "player": "Ann"})
    family.app.import_matches([exchange.parse_match(json.dumps(exported).encode())])
    family.press(do.EndTurn())
    family.restart(killed=True)
    assert family.racks == (15, 15, 14)


def test_a_renamed_match_differs_only_in_the_name_and_its_old_exports_are_recognised(store):
    match = imported(store, changed(events=json.loads(MATCH)["events"][:13])).id
    rename(store, "Ben", "standard")  # also the name of its rules
    assert imported(store, MATCH) == (match, Outcome.UPDATED)
    assert store.load(match).log == exchange.parse_match(MATCH.replace(b"Ben", b"standard")).log


def test_a_season_has_the_matches_that_began_on_its_days(store):
    for began in ("2026-01-31 23:59", "2026-02-01 00:00", "2026-02-28 23:59", "2026-03-01 00:00"):
        played_on(store, began, (30, 1, {"Ann": 1, "Ben": -1}))
    february = Season("February", date(2026, 2, 1), date(2026, 2, 28), RankedBy.POINTS)
    both = seasons.restored(seasons.stored([february, Season("Spring", date(2026, 2, 2))]))
    assert [[each.id for each in season.matches(store.summaries())] for season in both] == [
        [4, 3],
        [3, 2],
    ]
    assert seasons.named("february", both) == february


@pytest.mark.parametrize(
    ("name", "last", "reason"),
    [(" ", None, "a name of"), ("WINTER", None, "already"), ("x", date(2025, 1, 1), "end before")],
)
def test_a_season_that_cannot_be_is_refused(name, last, reason):
    with pytest.raises(BadInput, match=reason):
        seasons.check(Season(name, date(2026, 1, 1), last), [Season("Winter", date(2026, 1, 1))])


def test_a_day_is_taken_as_people_type_it_unless_it_could_be_two():
    typed = ("2026-01-31", " 2026/1/31 ", "31.1.2026", "31. 01. 2026", "31-01-2026", "1/31/2026")
    assert set(map(seasons.parse_day, typed)) == {date(2026, 1, 31)}
    for unclear in ("2/3/2026", "2026-02-30", "", "tomorrow"):
        with pytest.raises(BadInput, match="as in 2026-01-31"):
            seasons.parse_day(unclear)


def test_every_round_is_in_one_spreadsheet_with_the_time_that_was_played(store):
    week = 7 * 24 * 60
    scores = [{"=Ann": points, "Ben": -points} for points in (5, -7, 1, 2)]
    played_on(store, "2026-01-31 19:30", (20, 1, scores[0]), (45, 2, scores[1]), (60, 1, scores[2]))
    played_on(store, "2026-02-01 10:00", (10, 1, scores[2]), (week, 2, scores[3]))
    lines = lines_of(spreadsheets.rounds_csv(store.summaries()))
    assert lines[1] == ["1", "2026-01-31 19:30", "45", "standard", "0", "1", "Ben", "-1", "0", "1"]
    assert (lines[-1][:3], len(lines)) == (["2", "2026-02-01 10:00", "10"], 9)
    assert {line[6] for line in lines[1:]} == {"'=Ann", "Ben"}


def test_names_stay_text_on_the_printed_table(store):
    play(store, {"<b>$title": 1, "Ben": -1})
    page = printed_records.page(Season("<i>", date.min.replace(2026)), store.summaries(), ENGLISH)
    assert ("&lt;b&gt;$title" in page, "&lt;i&gt;" in page, "<b>" in page) == (True, True, False)
