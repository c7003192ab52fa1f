import os
import socket
import stat
import sys
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import cv2
import httpx
import numpy as np
import pytest
from websockets.sync.client import connect

from companion.screens.flet_support import disconnect_guard
from companion.server import listener, network, phones
from companion.server.certificate import ensure_certificate
from companion.server.keys import FILE as KEYS_FILE
from companion.server.keys import Keys
from companion.server.phones import CERTIFICATE_FILE, Link, Phones
from companion.server.roles import CAMERA, player
from engine.errors import BadInput
from tests.browser import running_server
from tests.companion.server.small_site import client_of, small_site
from tests.process import free_port
from tests.waiting import eventually


def test_nothing_listens_for_phones_before_they_are_let_in_or_after(tmp_path):
    with running_server(tmp_path, small_site) as server:
        assert not server.services.phones.are_let_in
        assert not (tmp_path / CERTIFICATE_FILE).exists()
        with client_of(server) as client:
            link = server.link(CAMERA)
            assert client.get(link).is_success
            server.call(server.services.phones.shut_out)
            with pytest.raises(httpx.TransportError):
                client.get(link)


def test_phones_that_were_shut_out_stay_out_when_another_is_let_in(tmp_path):
    with running_server(tmp_path, small_site) as server, client_of(server) as client:
        old = server.link(player(0))
        server.call(server.services.phones.shut_out)
        assert client.get(server.link(player(1))).is_success
        assert client.get(old).status_code == 403


def test_a_phone_is_here_from_its_first_admitted_request_until_it_falls_silent(
    server, client, monkeypatch
):
    link, is_here = server.link(player(4)), server.services.phones.is_here
    client.get(f"{link}wrong")
    assert not is_here(player(4))
    client.get(link)
    assert is_here(player(4)) and not is_here(player(5))
    monkeypatch.setattr(phones, "ABSENT_SECONDS", 0)
    assert not is_here(player(4))


@pytest.mark.parametrize(
    ("wanted", "network", "come_back"),
    [(True, "127.0.0.1", True), (False, "127.0.0.1", False), (True, "localhost", False)],
)
def test_phones_come_back_after_a_restart_if_wanted_and_on_their_own_network_only(
    tmp_path, wanted, network, come_back
):
    port = free_port()
    with running_server(tmp_path, small_site, port) as server:
        link = server.link(player(0), plain=True)
        server.call(server.services.phones.let_come_back, wanted)
    with running_server(tmp_path, small_site, port, lan=network) as server:
        assert server.services.phones.are_let_in == come_back
        if come_back:
            assert httpx.get(link, trust_env=False).status_code == 303


@pytest.mark.skipif(sys.platform == "darwin", reason="needs a second loopback address")
def test_after_a_change_of_network_codes_have_the_new_address(tmp_path, monkeypatch):
    with running_server(tmp_path, small_site, lan=None) as server:
        for address in ("127.0.0.1", "127.0.0.2"):
            monkeypatch.setattr(phones, "lan_addresses", [address].copy)
            link = server.link(CAMERA)
            with client_of(server) as client:
                assert urlsplit(link).hostname == address and client.get(link).is_success


def test_links_and_the_certificate_outlast_a_restart_in_private_files(tmp_path):
    def first_use():
        with running_server(tmp_path, small_site) as server:
            return urlsplit(server.link(CAMERA)).query, (tmp_path / CERTIFICATE_FILE).read_bytes()

    assert first_use() == first_use()
    if os.name == "posix":
        modes = {(tmp_path / name).stat().st_mode for name in (CERTIFICATE_FILE, KEYS_FILE)}
        assert set(map(stat.S_IMODE, modes)) == {0o600}


def test_a_certificate_is_made_anew_for_a_new_address_or_a_damaged_file(tmp_path):
    file = tmp_path / "certificate.pem"
    ensure_certificate(file, "192.168.1.20")
    first = file.read_bytes()
    ensure_certificate(file, "192.168.1.21")
    assert file.read_bytes() != first
    file.write_bytes(first[:300])
    ensure_certificate(file, "192.168.1.20")
    assert file.read_bytes().endswith(b"END CERTIFICATE-----\n")


@pytest.mark.parametrize(
    "content",
    ["", "[]", '{"format": 1, "secrets": 1}', '{"format": 1, "secrets": {"/camera/": ""}}'],
)
def test_a_damaged_key_file_opens_nothing(tmp_path, content):
    (tmp_path / KEYS_FILE).write_text(content)
    keys = Keys(tmp_path)
    assert not keys.opens(CAMERA, "")
    assert keys.opens(CAMERA, keys.link("", CAMERA).removeprefix("/camera/?key="))


def test_keys_of_format_1_are_honoured_and_newer_ones_refused_untouched(tmp_path):
    stored = '{"format": 1, "secrets": {"/camera/": "0123456789abcdefghijkl"}}'
    (tmp_path / KEYS_FILE).write_text(stored)
    assert Keys(tmp_path).opens(CAMERA, "0123456789abcdefghijkl")
    (tmp_path / KEYS_FILE).write_text(newer := stored.replace(": 1,", ": 2,"))
    with pytest.raises(BadInput, match="newer Tilesight"):
        Keys(tmp_path)
    assert (tmp_path / KEYS_FILE).read_text() == newer


def test_the_qr_code_holds_the_link():
    link = Link("https://192.168.1.20:8551/camera/?key=abc-DEF_0123456789xyz")
    code = cv2.imdecode(np.frombuffer(link.qr_png, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.QRCodeDetector().detectAndDecode(code)[0] == link.url
    assert "abc-DEF" not in repr(link)


def test_the_home_network_is_preferred_to_virtual_ones_and_a_public_one_never_used(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "vEthernet (WSL)": "192.168.80.1",
        "docker0": "172.17.0.1",
        "eth0": "1.2.3.4",
        "Ethernet": "169.254.3.4",
        "Hotspot": "100.64.0.5",
        "Wi-Fi": "10.0.0.7",
    }
    listed = [
        SimpleNamespace(
            nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in (four, ("::1", 0, 0))]
        )
        for name, four in adapters.items()
    ]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: listed)
    assert "10.0.0.7" not in network.lan_addresses()  # as for an adapter that is disconnected
    monkeypatch.setattr(network, "_is_usable", lambda _: True)
    assert network.lan_addresses() == [
        "10.0.0.7",
        "100.64.0.5",
        "192.168.80.1",
        "172.17.0.1",
        "169.254.3.4",
    ]


def test_without_a_network_the_user_is_told_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(phones, "lan_addresses", list)
    with pytest.raises(BadInput, match="hotspot"):
        Phones(None, Keys(tmp_path), tmp_path, 0, None).link(CAMERA)


def test_connections_beyond_the_limit_are_refused_until_others_close(tmp_path, monkeypatch):
    monkeypatch.setattr(listener, "MOST_CONNECTIONS", 4)
    with running_server(tmp_path, small_site) as server:

        def status():
            return server.api.get("/scores", headers={"connection": "close"}).status_code

        with ExitStack() as idle:
            for _ in range(4):
                idle.enter_context(
                    socket.create_connection(("127.0.0.1", urlsplit(server.url).port))
                )
            assert eventually(lambda: status() == 503)
        assert eventually(lambda: status() == 200)


def test_a_connection_that_says_nothing_is_dropped(server, monkeypatch):
    monkeypatch.setattr(listener, "SILENCE_TIMEOUT", 0)
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60) as silent:
        assert silent.recv(1) == b""


def test_a_kept_alive_connection_that_falls_silent_in_its_next_request_is_dropped(
    server, monkeypatch
):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=60)) as kept:
        kept.request("GET", f"/api/scores?{urlsplit(server.host_link).query}")
        assert kept.getresponse().read() == b'"scores"'
        monkeypatch.setattr(listener, "SILENCE_TIMEOUT", 0.5)
        kept.request("GET", f"/api/scores?{urlsplit(server.host_link).query}")
        assert kept.getresponse().read() == b'"scores"'
        kept.sock.sendall(b"GET /api/sco")
        assert kept.sock.recv(1) == b""


def test_websockets_that_close_at_once_do_not_use_up_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(listener, "MOST_CONNECTIONS", 4)
    monkeypatch.setattr(disconnect_guard, "GRACE_SECONDS", 0)
    with running_server(tmp_path, small_site) as server:
        for _ in range(6):
            with connect(
                server.host_link.replace("http", "ws", 1).replace("/?", "/ws?"), proxy=None
            ):
                pass
        assert eventually(lambda: server.api.get("/scores").is_success)
