from contextlib import nullcontext

import httpx
import pytest

from companion.screens.flet_support import relay
from companion.server.site import Site
from tests.browser import PATIENCE, running_server


async def echo(scope, receive, send):
    while (message := await receive())["type"] != "websocket.disconnect":
        if "bytes" in message:
            await send({"type": "websocket.send", "bytes": message["bytes"]})


@pytest.fixture
def page(tmp_path):
    site = Site(main=print, player_main=print, routes=relay.relay_routes(echo))
    with (
        running_server(tmp_path, lambda _: nullcontext(site)) as server,
        httpx.Client(
            base_url=server.url, cookies=server.api.cookies, trust_env=False, timeout=PATIENCE
        ) as client,
    ):
        yield client


def test_a_message_counts_once_and_is_kept_until_it_has_arrived(page):
    line = f"/relay/{page.post('/relay').text}"
    for number, message in [(0, b"a"), (0, b"a"), (1, b"bc")]:
        page.post(f"{line}?number={number}", content=message)
    polls = [page.get(f"{line}?arrived={count}&hold=false").content for count in (0, 0, 1, 2)]
    assert polls == [b"\0\0\0\1a\0\0\0\2bc"] * 2 + [b"\0\0\0\2bc", b""]
    assert page.get(f"{line}?arrived=1&hold=false").status_code == 409


def test_a_line_ends_when_it_is_replaced_crowded_out_or_too_far_behind(page, monkeypatch):
    def are_open(*names):
        return [page.get(f"/relay/{name}?arrived=0&hold=false").is_success for name in names]

    monkeypatch.setattr(relay, "MOST_LINES", 2)
    monkeypatch.setattr(relay, "MOST_WAITING_BYTES", 3)
    first = page.post("/relay").text
    second = page.post(f"/relay?replaces={first}").text
    assert are_open(first, second) == [False, True]
    third, fourth = page.post("/relay").text, page.post("/relay").text
    assert are_open(second, third, fourth) == [False, True, True]
    for number in range(2):
        page.post(f"/relay/{third}?number={number}", content=b"four")
    assert are_open(third, fourth) == [False, True]
