import http.client
import logging
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from companion.server.limits import MOST_BODY_BYTES
from companion.server.roles import CAMERA, player
from tests.companion.server.small_site import trusting

PATHS = ["/", "/api/scores", "/main.dart.js", "/camera/", "/player/1/", "/player/1/rack"]


def parts(link):
    address = urlsplit(link)
    return f"https://{address.netloc}", address.query


def open_socket(server, url, **options):
    tls = trusting(server) if url.startswith("https") else None
    return connect(url.replace("http", "ws", 1), ssl=tls, proxy=None, **options)


def test_this_computer_needs_no_secret(server, client):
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


def test_a_revoked_link_stops_working_even_on_an_open_websocket(server, client):
    phones, key = parts(server.link(player(3)))
    with open_socket(server, f"{phones}/player/3/ws?{key}") as socket:
        server.call(server.services.phones.revoke, player(3))
        socket.send(b"")
        with pytest.raises(ConnectionClosed):
            socket.recv(30)
    assert client.get(f"{phones}/player/3/rack?{key}").status_code == 403
    assert parts(server.link(player(3)))[1] != key


@pytest.mark.parametrize(
    ("header", "status"),
    [(("content-length", MOST_BODY_BYTES + 1), 413), (("transfer-encoding", "chunked"), 411)],
)
def test_a_body_that_may_be_too_large_is_refused_before_it_is_sent(server, header, status):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)
    connection.putrequest("POST", "/api/scores")
    connection.putheader(*header)
    connection.endheaders()
    assert connection.getresponse().status == status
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


def test_a_players_link_opens_that_seats_screen_offline(server, visit):
    page = visit(server.link(player(1)))
    expect(page.get_by_text("The screen of seat 1")).to_be_visible()
    blocked = """() => new Promise(done => {
        document.addEventListener("securitypolicyviolation", event => done(event.blockedURI));
        setTimeout(done, 30000);
        fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => {});
    })"""
    assert page.evaluate(blocked)
