import pytest

from companion.server.roles import CAMERA, SCREEN, player


@pytest.fixture(autouse=True)
def pictures(server, monkeypatch):
    monkeypatch.setattr("companion.server.live_picture.HOLD_SECONDS", 0.2)
    monkeypatch.setattr(server.services.feed, "preview", lambda: pictures[-1])
    pictures = [b"first"]
    return pictures


def test_a_picture_is_sent_once_and_the_next_when_there_is_one(server, client, pictures):
    client.get(server.host_link)
    address = f"{server.url}/live-picture"
    first = client.get(address)
    shown = {"shown": first.headers["etag"]}
    assert (first.content, client.get(address, params=shown).status_code) == (b"first", 204)
    pictures.append(b"second")
    assert client.get(address, params=shown).content == b"second"


@pytest.mark.parametrize("plain", [False, True], ids=["https", "plain"])
@pytest.mark.parametrize("role", [SCREEN, CAMERA, player(0)], ids=lambda role: role.path)
def test_of_the_other_devices_only_a_main_screen_gets_it(server, client, role, plain):
    home, key = server.link(role, plain).split("?")
    origin = home.removesuffix(role.path)
    paths = {"/", SCREEN.path, role.path}
    served = {at for at in paths if client.get(f"{origin}{at}live-picture?{key}").is_success}
    assert served == ({SCREEN.path} if role == SCREEN else set())


def test_a_screen_whose_code_is_withdrawn_while_it_waits_gets_none(server, client, monkeypatch):
    def withdrawn_meanwhile():
        server.call(server.services.phones.revoke, SCREEN)
        return b"picture"

    monkeypatch.setattr(server.services.feed, "preview", withdrawn_meanwhile)
    assert client.get(server.link(SCREEN).replace("?", "live-picture?")).status_code == 403
