import io
import socket
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from PIL import Image

from companion.cameras.names import PHONE
from companion.server import bodies, capture
from companion.server.limits import MOST_FRAME_BYTES
from companion.server.roles import CAMERA
from tests.companion.server.small_site import trusting
from tests.pictures import jpeg_claiming
from tests.waiting import eventually


def jpeg(width=160):
    return cv2.imencode(".jpg", np.full((90, width, 3), 120, np.uint8))[1].tobytes()


def png():
    content = io.BytesIO()
    Image.new("RGB", (160, 90)).save(content, "PNG")
    return content.getvalue()


@pytest.fixture
def send(server, client, monkeypatch):
    monkeypatch.setattr(capture, "MOST_FRAMES_PER_SECOND", 10**6)
    monkeypatch.setattr(capture, "HANDOVER_SECONDS", 0)
    server.services.feed.use(PHONE)
    page = client.get(server.link(CAMERA)).url
    return lambda content, phone="a": client.post(f"{page}frame?phone={phone}", content=content)


def test_a_frame_reaches_the_feed(server, send):
    assert send(jpeg()).json().keys() == {"tiles", "moving", "advice", "status"}
    assert server.services.feed.picture().shape == (90, 160, 3)


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"", 400, "not a JPEG"),
        (png(), 400, "not a JPEG"),
        (jpeg()[:-40], 400, "cut off"),
        (jpeg_claiming(60_000), 400, "megapixels at most"),
        (bytes(MOST_FRAME_BYTES + 1), 413, "the limit is 4 MB"),
    ],
    ids=["empty", "png", "cut off", "huge", "heavy"],
)
def test_a_bad_frame_is_refused_by_its_cause(server, send, content, status, cause):
    answer = send(content)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert server.services.feed.picture() is None


def test_frames_beyond_the_rate_are_refused(send, monkeypatch):
    send(jpeg())
    monkeypatch.setattr(capture, "MOST_FRAMES_PER_SECOND", 0.001)
    assert send(jpeg()).status_code == 429


def test_a_second_phone_waits_until_the_first_falls_silent(send, monkeypatch):
    send(jpeg())
    with monkeypatch.context() as patch:
        patch.setattr(capture, "HANDOVER_SECONDS", 1000)
        assert "Another phone" in send(jpeg(), "b").json()["detail"]
    assert send(jpeg(), "b").is_success


def test_a_phone_cannot_take_the_place_of_the_chosen_camera(server, send):
    server.services.feed.use(None)
    assert "Choose the phone" in send(jpeg()).json()["detail"]


@pytest.mark.parametrize("hangs_up", [True, False])
def test_a_phone_dropped_in_mid_frame_costs_only_that_frame(
    server, send, monkeypatch, caplog, hangs_up
):
    monkeypatch.setattr(bodies, "SILENCE_TIMEOUT", 0.2)
    link, half = urlsplit(server.link(CAMERA)), jpeg(320)
    head = f"POST /camera/frame?phone=a&{link.query} HTTP/1.1\r\nHost: {link.netloc}\r\n"
    plain = socket.create_connection((link.hostname, link.port), timeout=30)
    with trusting(server).wrap_socket(plain, server_hostname=link.hostname) as phone:
        phone.sendall(f"{head}Content-Length: {2 * len(half)}\r\n\r\n".encode() + half)
        if not hangs_up:
            assert b" 408 " in phone.recv(100)
    assert server.services.feed.picture() is None
    eventually(lambda: send(jpeg()).is_success)
    assert server.services.feed.picture().shape == (90, 160, 3)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
