from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from companion.storage.store import FILE
from tests.browser import running_server
from tests.companion.match.family import played

FORMAT_1 = Path(__file__).parent / "match" / "format-1"


@pytest.fixture
def api(tmp_path):
    (tmp_path / FILE).write_bytes((FORMAT_1 / FILE).read_bytes())
    with running_server(tmp_path) as server:
        yield server.api


def test_the_state_keeps_its_keys(api):
    match = api.get("/match").json()["match"]
    assert set(match) >= {"id", "revision", "phase", "rules", "players", "results", "standings"}
    expected = {
        "number": 1,
        "to_play": "Ann",
        "racks": {"Ann": 14, "Ben": 11},
        "opened": ["Ben"],
        "pool": 77,
        "table": [["r1", "r2", "r3"]],
        "table_now": [["r1", "r2", "r3"]],
        "unseen": 0,
        "discards": ["o2"],
        "trump": "k5",
        "faults": [],
        "gone_out": None,
        "blocked": False,
    }
    assert match["round"].items() >= expected.items()


def test_history_export_and_import(api):
    assert [match["id"] for match in api.get("/matches").json()["matches"]] == [2, 1]
    assert "Zoë,1,7,,7" in api.get("/matches/1/scores.csv").text
    assert api.post("/matches", content=api.get("/matches/1").content).json() == {
        "id": 1,
        "outcome": "same",
    }
    assert api.get("/matches/9").status_code == 404
    assert api.post("/matches", content=b"{").status_code == 400
    assert api.post("/matches", content=b" " * 10_000_001).status_code == 413


def test_two_end_turns_at_once_make_one_turn(tmp_path):
    revision = len(played(tmp_path, turns=0))
    with running_server(tmp_path) as server, ThreadPoolExecutor() as pool:

        def end_turn(_):
            url = f"{server.url}/api/match/end-turn?{server.host_link.partition('?')[2]}"
            return httpx.post(url, json={"revision": revision}, trust_env=False, timeout=60)

        done, refused = sorted(pool.map(end_turn, range(2)), key=lambda reply: reply.status_code)
    assert (done.status_code, refused.status_code) == (200, 409)
    assert done.json()["match"]["round"]["racks"] == {"Ann": 15, "Ben": 14, "Cy": 14}


def test_a_match_that_has_diverged_is_imported_only_when_told_which_to_keep(api):
    other = api.get("/matches/1").content.replace(b'"Ann": -4', b'"Ann": -5')
    assert api.post("/matches", content=other).status_code == 409
    assert api.post("/matches?keep=neither", content=other).status_code == 422
    assert api.post("/matches?keep=file", content=other).json()["id"] == 1
    assert "Ann,1,30" in api.get("/matches/1/scores.csv").text


def test_every_round_and_the_ranked_table_are_served_as_spreadsheets(api):
    assert len(api.get("/rounds.csv").text.splitlines()) == 6
    assert api.get("/records.csv").text.splitlines()[1] == "1,Ann,1,1,2,1,31"
    assert "<bdi>+31</bdi>" in api.get("/records/sheet").text
    assert api.get("/records.csv?season=Winter").status_code == 404
