"""A club's season, its roster, and the ways to move games and get them back."""

from datetime import date

from companion.storage import exchange
from companion.storage.ledger import Ledger
from companion.storage.store import Store
from engine.game import events
from tests.browser import running_server
from tests.companion.screens.driving import button, gone, match_state, sees, tap, type_in, upload
from tests.companion.storage.histories import MATCH, imported, play, score
from tests.waiting import eventually

CLUB = "Ann Ben Cy Dee Eve Fay Gil Hana Ivo Jo Kit Lev Mo Noor".split()  # noqa: SIM905


def downloaded(page, name):
    with page.expect_download() as download:
        tap(page, name)
    return download.value.path()


def test_a_club_names_a_season_gets_its_table_and_picks_tonights_four(tmp_path, visit):
    store = Store(tmp_path)
    imported(store, MATCH.replace(b'"2026-', b'"2020-'))
    for night in range(7):
        play(store, {CLUB[2 * night]: 10 + night, CLUB[2 * night + 1]: -10 - night})
    with running_server(tmp_path) as server:
        page = visit(server.url)
        tap(page, "History", "New season")
        type_in(page, "Name of the season", "Winter")
        type_in(page, "First day", "2/3/2021")
        tap(page, "Save")
        sees(page, "not one day for certain")
        type_in(page, "First day", "2021-03-02")
        tap(page, "Points", "Save")
        sees(page, "Since 2 March 2021 · Ranked by points")
        sees(page, "+16.0 a round. Place 1")
        gone(page, "Zoë")
        table = downloaded(page, "Table (CSV)").read_text(encoding="utf-8").splitlines()
        assert (table[1], len(table)) == ("1,Mo,1,1,1,1,16", 15)
        assert str(date.today()) in downloaded(page, "Every round (CSV)").read_text("utf-8")
        with page.expect_popup() as popup:
            button(page, "Print").click()
        sees(popup.value, "Winter")

        tap(page, "Back", "Just keep score", "Seat Ann", "Seat Noor", "Seat Gil", "Take Ann off")
        tap(page, "Seat Kit", "Seat Ben", "Start scoring")
        assert eventually(lambda: match_state(server))["players"] == ["Kit", "Noor", "Gil", "Ben"]


def test_games_are_saved_as_one_file_added_from_one_and_got_back(tmp_path, visit):
    home, laptop = Store(tmp_path / "home"), Store(tmp_path / "laptop")
    ledger = play(home, {"Ann": 3, "Ben": -3}, ended=False)
    (early := tmp_path / "early.json").write_bytes(exchange.match_json(ledger))
    imported(laptop, early.read_bytes())
    Ledger.loaded(laptop, 1).record(events.MatchEnded())
    play(laptop, {"Dee": 5, "Eve": -5})
    score(ledger, *[{"Ann": 3, "Ben": -3}] * 7)
    with running_server(tmp_path / "home") as server:
        page = visit(server.url)
        tap(page, "History")
        upload(page, "Import a match", early)
        sees(page, "1 match is older in the file than here")
        tap(page, "Done", "Back")
        upload(page, "Add from a file", laptop.path)
        sees(page, "after 8 rounds")
        tap(page, "Keep the history's")
        sees(page, "1 match was added.")
        tap(page, "Done")
        saved = exchange.parse_file(downloaded(page, "Save all games").read_bytes())[0]
        assert [len(each.game.results) for each in saved] == [8, 1]

        tap(page, "Snapshots")
        page.get_by_role("button", name="At the day's first start").dispatch_event("click")
        sees(page, "Rounds in all: 8.")
        tap(page, "Go back to it")
        sees(page, "The games are as they were")
        gone(page, "Dee")
        assert len(server.api.get("/matches").json()["matches"]) == 1
