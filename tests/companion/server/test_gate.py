import http.client
import logging
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from companion.folder import OPENING_FILE
from companion.server.roles import CAMERA, SCREEN, player
from engine.errors import BadInput
from tests.browser import PATIENCE, running_server
from tests.companion.server.small_site import client_of, small_site, trusting

PATHS = ["/", "/api/scores", "/main.dart.js", "/camera/", "/screen/", "/player/1/"]
PATHS += ["/player/1/rack"]


@pytest.fixture(params=[False, True], ids=["https", "plain"])
def plain(request):
    return request.param


def parts(link):
    address = urlsplit(link)
    return f"{address.scheme}://{address.netloc}", address.query


def open_socket(server, url, **options):
    tls = trusting(server) if url.startswith("https") else None

    # The threaded client reads and writes one TLS socket at once, and may then lose the answer.
    async def opened():
        address = url.replace("http", "ws", 1)
        async with connect(address, ssl=tls, proxy=None, open_timeout=PATIENCE, **options):
            pass

    server.call(opened)


def test_the_link_that_a_browser_is_started_with_works_once(tmp_path):
    with running_server(tmp_path, small_site) as server:
        for _ in range(2):
            link = (tmp_path / OPENING_FILE).read_text()
            with client_of(server) as browser, client_of(server) as onlooker:
                browser.get(link)
                assert browser.get(f"{server.url}/api/scores").json() == "scores"
                assert onlooker.get(link).status_code == 403
        assert server.link_for_once not in (link, server.host_link)


def test_on_a_full_disk_the_app_starts_and_still_asks_for_its_key(tmp_path, monkeypatch):
    def refuse(path, content):
        raise BadInput("The disk is full.")

    monkeypatch.setattr("companion.server.keys.write_private", refuse)
    with running_server(tmp_path, small_site) as server:
        assert [server.api.get(f"/scores{q}").status_code for q in ("", "?key=")] == [200, 403]


def test_no_other_site_may_read_or_frame_a_page(server, client):
    headers = client.get(server.host_link).headers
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
    assert server.api.get("/scores", headers=headers).status_code == status
    assert client.get(f"{phones}/player/0/rack?{key}", headers=headers).status_code == status


def test_another_sites_page_gets_no_websocket(server):
    with pytest.raises(InvalidStatus):
        open_socket(
            server, f"{server.url}/ws?{parts(server.host_link)[1]}", origin="https://other.example"
        )


@pytest.mark.parametrize("query", ["", "key=", "key=wrong", "key=Zoë"])
def test_a_phone_without_the_secret_gets_nothing(server, client, query, plain):
    phones, _ = parts(server.link(player(1), plain))
    assert {client.get(f"{phones}{path}?{query}").status_code for path in PATHS} == {403}
    for path in ("/ws", "/player/1/ws"):
        with pytest.raises(InvalidStatus):
            open_socket(server, f"{phones}{path}?{query}")


@pytest.mark.parametrize("role", [CAMERA, SCREEN, player(0)], ids=lambda role: role.path)
def test_a_link_does_its_own_job_and_no_other(server, client, role, plain):
    links = [server.link(each, plain) for each in (CAMERA, SCREEN, player(1), role)]
    _, key = parts(links[-1])
    assert client.get(links[-1]).is_success
    others = [path for path in PATHS if path != role.path] + [f"{role.path}%2e%2e/1/rack"]
    others += ["/relay", "/screens/", "/screen"]
    for phones in {parts(link)[0] for link in links}:
        assert {client.get(f"{phones}{path}?{key}").status_code for path in others} == {403}
        assert client.get(f"{phones}{role.path}api/scores?{key}").status_code in (403, 404)
        for path in ("/ws", f"{role.path}ws"):
            with pytest.raises(InvalidStatus):
                open_socket(server, f"{phones}{path}?{key}")


def test_plain_links_have_secrets_of_their_own_and_are_never_the_cameras(server, client):
    secure, secure_key = parts(server.link(player(2)))
    plain, plain_key = parts(server.link(player(2), plain=True))
    camera, cameras_key = parts(server.link(CAMERA, plain=True))
    assert (plain[:5], secure[:5], camera) == ("http:", "https", secure)

    def opens(url, key):
        return client.get(f"{url}/player/2/rack?{key}").is_success

    assert opens(plain, plain_key) and opens(secure, secure_key)
    assert not (opens(plain, secure_key) or opens(secure, plain_key))
    assert not opens(server.url, plain_key)
    assert client.get(f"{plain}/camera/?{cameras_key}").status_code == 403
    server.call(server.services.phones.use_plain_links, False)
    assert parts(server.link(player(2), plain=True))[1] != plain_key


def test_the_secret_moves_from_the_address_to_a_cookie(server, client, plain):
    phones, _ = parts(link := server.link(player(2), plain))
    assert client.get(link).url == f"{phones}/player/2/"
    assert client.get(f"{phones}/player/2/rack").json() == "rack 2"


def test_a_withdrawn_link_stops_working_and_a_new_one_does_not_revive_its_page(
    server, client, plain
):
    phones, key = parts(server.link(player(3), plain))
    line = client.post(f"{phones}/player/3/relay?{key}").text
    poll = f"{phones}/player/3/relay/{line}?arrived=0&hold=false&"
    assert client.get(poll + key).is_success
    server.call(server.services.phones.revoke, player(3))
    _, new_key = parts(server.link(player(3), plain))
    assert client.get(f"{phones}/player/3/rack?{key}").status_code == 403
    assert [client.get(poll + each).status_code for each in (key, new_key)] == [403, 410]


@pytest.mark.parametrize(
    "path",
    ["/screen/", "/player/1/", "/player/1/rack", "/camera/", "/player/01/rack", "/player/+1/rack"],
)
def test_a_phones_routes_need_its_secret_on_this_computer_too(server, client, path):
    assert client.get(f"{server.url}{path}").status_code == 403
    with pytest.raises(InvalidStatus):
        open_socket(server, f"{server.url}/player/1/ws")


def test_every_route_needs_its_own_secret(tmp_path):
    with running_server(tmp_path, small_site) as server, client_of(server) as client:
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


def test_the_hosts_link_opens_the_main_screen(tmp_path, visit):
    with running_server(tmp_path, small_site) as server:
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
