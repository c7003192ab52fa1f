import http.client
import logging
from itertools import islice
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from companion.screens.flet_support import relay
from companion.server.roles import CAMERA, player
from tests.browser import running_server
from tests.companion.server.small_site import client_of, small_site, trusting

PATHS = ["/", "/api/scores", "/main.dart.js", "/camera/", "/player/1/", "/player/1/rack"]


def parts(link):
    address = urlsplit(link)
    return f"https://{address.netloc}", address.query


def open_socket(server, url, **options):
    tls = trusting(server) if url.startswith("https") else None
    return connect(url.replace("http", "ws", 1), ssl=tls, proxy=None, **options)


def test_unless_locked_the_main_screens_routes_need_no_secret(server, client):
    answer = client.get(f"{server.url}/api/scores")
    assert answer.json() == "scores"


def test_no_other_site_may_read_or_frame_a_page(server, client):
    headers = client.get(server.url).headers
    assert "access-control-allow-origin" not in headers
    assert headers["x-frame-options"] == "DENY"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "other.example"}, 421),
        ({"host": "127.0.0.1.other.example"}, 421),
        ({"host": "[1"}, 421),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}, 403),
        ({"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 200),
    ],
)
def test_host_and_origin_are_checked_on_both_listeners(server, client, headers, status):
    phones, key = parts(server.link(player(0)))
    assert client.get(f"{server.url}/api/scores", headers=headers).status_code == status
    assert client.get(f"{phones}/player/0/rack?{key}", headers=headers).status_code == status


def test_another_sites_page_gets_no_websocket(server):
    with pytest.raises(InvalidStatus):
        open_socket(server, f"{server.url}/ws", origin="https://other.example")


@pytest.mark.parametrize("query", ["", "key=", "key=wrong", "key=Zoë"])
def test_a_phone_without_the_secret_gets_nothing(server, client, query):
    phones, _ = parts(server.link(player(1)))
    assert {client.get(f"{phones}{path}?{query}").status_code for path in PATHS} == {403}
    for path in ("/ws", "/player/1/ws"):
        with pytest.raises(InvalidStatus):
            open_socket(server, f"{phones}{path}?{query}")


@pytest.mark.parametrize("role", [CAMERA, player(0)])
def test_a_link_does_only_its_own_job(server, client, role):
    server.link(player(1))
    phones, key = parts(server.link(role))
    others = [path for path in PATHS if path != role.path] + [f"{role.path}%2e%2e/1/rack"]
    assert {client.get(f"{phones}{path}?{key}").status_code for path in others} == {403}
    for path in ("/ws", "/player/1/ws"):
        with pytest.raises(InvalidStatus):
            open_socket(server, f"{phones}{path}?{key}")


def test_the_secret_moves_from_the_address_to_a_cookie(server, client):
    phones, _ = parts(server.link(player(2)))
    assert client.get(server.link(player(2))).url == f"{phones}/player/2/"
    assert client.get(f"{phones}/player/2/rack").json() == "rack 2"


def test_a_revoked_link_stops_working_even_on_an_open_connection(server, client, monkeypatch):
    monkeypatch.setattr(relay, "HEARTBEAT", 0.05)
    phones, key = parts(server.link(player(3)))
    with client.stream("GET", f"{phones}/player/3/relay?{key}") as events:
        lines = events.iter_lines()
        assert next(lines) == "event: line"
        server.call(server.services.phones.revoke, player(3))
        assert len(list(islice(lines, 400))) < 400
    assert client.get(f"{phones}/player/3/rack?{key}").status_code == 403
    assert parts(server.link(player(3)))[1] != key


@pytest.mark.parametrize(
    "path", ["/camera/", "/player/1/", "/player/1/rack", "/player/01/rack", "/player/+1/rack"]
)
def test_a_phones_routes_need_its_secret_on_this_computer_too(server, client, path):
    assert client.get(f"{server.url}{path}").status_code == 403
    with pytest.raises(InvalidStatus):
        open_socket(server, f"{server.url}/player/1/ws")


def test_when_locked_every_route_needs_its_own_secret(tmp_path):
    with running_server(tmp_path, small_site, locked=True) as server, client_of(server) as client:
        phones, players_key = parts(server.link(player(0)))
        _, hosts_key = parts(server.host_link)
        for query in ("", players_key):
            answers = {client.get(f"{server.url}{path}?{query}").status_code for path in PATHS}
            assert answers == {403}
            with pytest.raises(InvalidStatus):
                open_socket(server, f"{server.url}/ws?{query}")
        assert {client.get(f"{phones}{path}?{hosts_key}").status_code for path in PATHS} == {403}
        assert client.get(server.host_link).url == f"{server.url}/"
        assert client.get(f"{server.url}/api/scores").json() == "scores"
        assert client.get(f"{server.url}/player/1/rack").status_code == 403


def test_the_hosts_link_opens_a_locked_main_screen(tmp_path, visit):
    with running_server(tmp_path, small_site, locked=True) as server:
        expect(visit(server.host_link).get_by_text("The screen of the host")).to_be_visible()


def test_a_body_of_unknown_length_is_refused_before_it_is_sent(server):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)
    connection.putrequest("POST", "/api/scores")
    connection.putheader("transfer-encoding", "chunked")
    connection.endheaders()
    assert connection.getresponse().status == 411
    connection.close()


def test_secrets_stay_out_of_the_servers_logs(server, client, caplog):
    caplog.set_level(logging.DEBUG)
    link = server.link(player(0))
    phones, key = parts(link)
    client.get(link)
    client.get(f"{phones}/api/scores?{key}")
    with pytest.raises(InvalidStatus):
        open_socket(server, f"{phones}/ws?{key}")
    clients = ("httpx", "httpcore", "websockets.client")
    logged = [
        record.getMessage() for record in caplog.records if not record.name.startswith(clients)
    ]
    assert key.removeprefix("key=") not in "".join(logged)


def test_a_players_link_opens_that_seats_screen_offline_and_with_no_websocket(server, visit):
    page = visit(server.link(player(1)))
    expect(page.get_by_text("The screen of seat 1")).to_be_visible()
    phones, key = parts(server.link(player(1)))
    with pytest.raises(InvalidStatus):
        open_socket(server, f"{phones}/player/1/ws?{key}")
    blocked = """() => new Promise(done => {
        document.addEventListener("securitypolicyviolation", event => done(event.blockedURI));
        setTimeout(done, 30000);
        fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => {});
    })"""
    assert page.evaluate(blocked)
