import re
import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from companion.cameras import camera, sources, webcams
from companion.cameras.feed import Feed
from companion.cameras.names import Webcam
from companion.cameras.sources import frames_of
from engine.errors import BadInput
from tests.pictures import EXAMPLES, reader
from tests.waiting import eventually
from vision.photo import load_photo

GREY = np.full((90, 160, 3), 120, np.uint8)


@pytest.fixture
def feed(monkeypatch):
    monkeypatch.setattr(camera, "RETRY_SECONDS", 0.02)
    with closing(Feed(reader)) as feed:
        yield feed


def has_problem(feed, words):
    return eventually(lambda: words in (feed.status.problem or "") and feed.status.problem)


def has_picture(feed):
    return eventually(lambda: feed.status.problem is None and feed.preview())


def grey_video(path, fps, seconds):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (160, 90))
    for _ in range(round(fps * seconds)):
        writer.write(GREY)
    writer.release()
    return path


@pytest.mark.parametrize(("fps", "count"), [(4, 12), (10, 30), (15, 30), (25, 30), (60, 30)])
def test_a_file_gives_up_to_ten_frames_a_second_at_its_own_times(tmp_path, fps, count):
    video = grey_video(tmp_path / "game.avi", fps, 3).rename(tmp_path / "Zoë's game: 100%d.avi")
    times = [frame.time for frame in frames_of(str(video))]
    assert len(times) == pytest.approx(count, abs=1)
    assert (times[0], times[-1]) == pytest.approx((0, 2.87), abs=0.13)


def test_a_video_with_too_many_pixels_is_refused_before_its_first_frame(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MOST_PIXELS", 160 * 90 - 1)
    with pytest.raises(BadInput, match="160 by 90 pixels; the limit"):
        next(frames_of(str(grey_video(tmp_path / "game.avi", 10, 0.3))))


def test_motion_jpeg_is_decoded_only_where_it_is_looked_at_and_as_ffmpeg_would(
    tmp_path, monkeypatch
):
    video, picture = tmp_path / "game.avi", load_photo(EXAMPLES / "table.jpg")[:360, :640].copy()
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 360))
    for shift in range(4):
        writer.write(np.roll(picture, 50 * shift, axis=1))
    writer.release()
    decode = Mock(wraps=sources.simplejpeg.decode_jpeg)
    monkeypatch.setattr(sources.simplejpeg, "decode_jpeg", decode)
    first, *_ = frames_of(str(video))
    assert decode.call_count == 0
    assert cv2.absdiff(first.picture, cv2.VideoCapture(str(video)).read()[1]).mean() < 1
    assert (first.picture.shape, decode.call_count) == (picture.shape, 1)


@pytest.mark.parametrize("marker", [b"\xff\xc0", b"\xff\xc4", b"\xff\xda"], ids=bytes.hex)
def test_a_damaged_frame_does_not_end_a_video(tmp_path, marker):
    video = grey_video(tmp_path / "game.avi", 10, 1)
    content = bytearray(video.read_bytes())
    third = [found.end() for found in re.finditer(marker, content)][2]
    content[third + 2 : third + 20] = b"\x7f" * 18
    video.write_bytes(content)
    frames = list(frames_of(str(video)))
    assert {frame.picture.shape for frame in frames} == {GREY.shape}
    assert (len(frames) >= 9, frames[-1].time) == (True, pytest.approx(0.9))


def test_a_file_plays_in_the_app_and_says_when_it_ends(feed, tmp_path):
    feed.use(str(grey_video(tmp_path / "game.avi", 10, 0.3)))
    assert has_problem(feed, "has ended")
    assert feed.picture().shape == GREY.shape


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("missing.avi", "no video file"),
        ("", "no video file"),
        ("x" * 5000, "no video file"),
        ("a\0b", "no video file"),
        ("700", "no camera"),
        ("file:///game.avi", "looks like http"),
        ("http://[", "looks like http"),
        (__file__, "not a video"),
    ],
    ids=lambda text: repr(text[-20:]),
)
def test_a_source_that_could_never_work_is_refused_by_its_cause(source, cause):
    with pytest.raises(BadInput, match=cause):
        next(frames_of(source))


@pytest.mark.parametrize(
    "address",
    ["me:hunter2@cam/live", "192.168.1.9:554/hunter2", "cam.local/hunter2", "cam?key=hunter2"],
)
def test_an_address_without_its_scheme_is_explained_and_not_repeated(address):
    with pytest.raises(BadInput, match="looks like http") as refusal:
        sources.check_source(address)
    assert "hunter2" not in str(refusal.value)


def test_without_ffmpeg_videos_and_streams_are_refused_with_the_reason(monkeypatch):
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda _: False)
    sources.check_source("0")
    for source in (__file__, "rtsp://127.0.0.1/live"):
        with pytest.raises(BadInput, match="can't play videos or streams"):
            sources.check_source(source)


class FakeWebcam:
    """Stands in for OpenCV's capture and for the system's list of cameras."""

    def __init__(self):
        self.plugged = self.free = self.allowed = False

    def listed(self):
        return [Webcam("0", "Desk camera")] if self.plugged else []

    def isOpened(self):  # noqa: N802
        return self.plugged and self.free

    def grab(self):
        time.sleep(0.01)
        return self.plugged

    def retrieve(self):
        return True, GREY

    def get(self, what):
        return GREY.shape[1 if what == cv2.CAP_PROP_FRAME_WIDTH else 0]

    def set(self, *_):
        return True

    def release(self):
        pass


def test_a_webcam_is_explained_while_it_fails_and_picked_up_when_it_returns(feed, monkeypatch):
    webcam = FakeWebcam()
    monkeypatch.setattr(sources.cv2, "VideoCapture", lambda *_: webcam)
    monkeypatch.setattr(sources, "list_webcams", webcam.listed)
    monkeypatch.setattr(sources, "is_allowed", lambda _: webcam.allowed)
    feed.use("0")
    assert has_problem(feed, "Camera 0 is not connected")
    webcam.plugged = True
    assert has_problem(feed, "not allowed to use Desk camera")
    webcam.allowed = True
    assert has_problem(feed, "Close any other program")
    webcam.free = True
    assert has_picture(feed)
    webcam.plugged = False
    assert has_problem(feed, "not connected")
    webcam.plugged = True
    assert has_picture(feed)


def test_a_directshow_camera_held_by_another_program_is_given_up_without_spinning(monkeypatch):
    webcam, grabs = FakeWebcam(), []
    webcam.plugged = webcam.free = True
    webcam.grab, webcam.retrieve = lambda: not grabs.append(1), lambda: (False, None)
    monkeypatch.setattr(sources.cv2, "VideoCapture", lambda *_: webcam)
    monkeypatch.setattr(sources, "list_webcams", webcam.listed)
    monkeypatch.setattr(sources, "is_allowed", lambda _: True)
    with pytest.raises(sources.CameraTrouble, match="Close any other program"):
        next(frames_of("0"))
    assert len(grabs) < 400


def test_a_stored_webcam_is_found_again_when_its_number_or_its_socket_changes(monkeypatch):
    stored, twin = Webcam("0", "Desk camera", "usb-1").lasting_source, ("Desk camera", "usb-2")
    for plugged, number in [
        ([Webcam("0", *twin), Webcam("1", "Desk camera", "usb-1")], 1),
        ([Webcam("0", "Built in", "usb-1"), Webcam("2", *twin)], 2),
        ([Webcam("0", "Built in", "usb-1")], None),
    ]:
        for module in (webcams, sources):
            monkeypatch.setattr(module, "list_webcams", plugged.copy)
        assert webcams.number_of(stored) == number
    with pytest.raises(sources.CameraTrouble, match="Desk camera is not connected"):
        next(frames_of(stored))


def test_a_macs_camera_is_given_time_for_its_first_frame(monkeypatch):
    webcam, grabs = FakeWebcam(), iter([False, False, True, True])
    webcam.plugged = webcam.free = True
    webcam.grab = lambda: next(grabs)
    monkeypatch.setattr(sources, "BACKEND", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(sources.cv2, "VideoCapture", lambda *_: webcam)
    assert next(frames_of("0")).picture.shape == GREY.shape


def test_on_macos_a_webcam_is_first_opened_on_the_main_thread(feed, monkeypatch):
    threads = []

    def opened(*_):
        threads.append(threading.current_thread())
        return FakeWebcam()

    monkeypatch.setattr(webcams, "BACKEND", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(cv2, "VideoCapture", opened)
    monkeypatch.setattr(sources, "list_webcams", list)
    feed.use("41")
    assert has_problem(feed, "not connected")
    assert threads[0] is threading.main_thread() is not threads[1]


def test_webcams_are_listed_by_number_and_name(monkeypatch):
    from cv2_enumerate_cameras import CameraInfo

    found = [CameraInfo(2, "", "", 0, 0, 0), CameraInfo(0, "Desk camera", "", 0, 0, 0)]
    monkeypatch.setattr(webcams, "enumerate_cameras", lambda _: found)
    assert webcams.list_webcams() == [Webcam("0", "Desk camera"), Webcam("2", "Camera 2")]


def test_a_stream_is_picked_up_again_and_its_password_is_never_shown(feed, capfd, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    on_air, jpeg = threading.Event(), cv2.imencode(".jpg", GREY)[1].tobytes()
    part = b"--f\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (
        len(jpeg),
        jpeg,
    )

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(200 if on_air.is_set() else 503)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=f")
            self.end_headers()
            with suppress(OSError):
                while on_air.is_set():
                    self.wfile.write(part)
                    time.sleep(0.01)

    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        feed.use(f"http://me:hunter2@127.0.0.1:{server.server_port}/video")
        for _ in range(2):
            assert "hunter2" not in has_problem(feed, "No video is coming from 127.0.0.1")
            on_air.set()
            assert has_picture(feed)
            on_air.clear()
        feed.use(None)
        server.shutdown()
    assert "hunter2" not in "".join(capfd.readouterr())


def test_a_directshow_camera_with_no_1080p_is_asked_again_for_compressed_720p(monkeypatch):
    webcam, asked = FakeWebcam(), []
    webcam.plugged = webcam.free = True
    monkeypatch.setattr(sources, "BACKEND", cv2.CAP_DSHOW)
    monkeypatch.setattr(sources.cv2, "VideoCapture", lambda *it: asked.append(it[2]) or webcam)
    next(frames_of("0"))
    mjpg = cv2.VideoWriter.fourcc(*"MJPG")
    assert [wishes[1::2] for wishes in asked] == [[mjpg, 1920, 1080], [mjpg, 1280, 720]]
