import os
import re
import select
import socket
import stat
import subprocess
from pathlib import Path

import httpx
import pytest

from companion import folder
from companion.cli import main
from companion.server import network
from engine.errors import BadInput
from tests.browser import PATIENCE, running_server
from tests.companion.server.small_site import small_site
from tests.process import TILESIGHT


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken.getsockname()[1]


def test_the_command_serves_on_the_next_port_logs_no_secret_and_stops_cleanly(tmp_path, busy_port):
    words = ["--no-browser", "--port", busy_port, "--data-dir", tmp_path / "Zoë's games"]
    words += ["--lan", "--lan-address", "127.0.0.1"]
    command = [*TILESIGHT, *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as app:
        try:
            assert f"Port {busy_port} is busy" in app.stdout.readline()
            url = re.search(r"http://\S+", app.stdout.readline())[0]
            link = Path(app.stdout.readline().partition("by the link in ")[2].strip())
            with httpx.Client(trust_env=False, timeout=PATIENCE, follow_redirects=True) as client:
                assert client.get(url).status_code == 403
                assert "<title>Tilesight" in client.get(link.read_text()).text
            assert os.name != "posix" or stat.S_IMODE(link.stat().st_mode) == 0o600
        finally:
            app.terminate()
        said, complaints = app.stdout.read(), app.stderr.read()
    assert said == "For the camera's QR code, choose A phone as the camera in the app.\n"
    assert "key=" not in url
    assert complaints == ""


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_link_then_the_warning_then_the_code(tmp_path):
    words = ["--no-browser", "--port", "0", "--data-dir", tmp_path]
    words += ["--lan", "--lan-address", "127.0.0.1"]
    screen, terminal = os.openpty()
    with subprocess.Popen([*TILESIGHT, *words], stdout=terminal) as app:
        os.close(terminal)
        said = b""
        while "█".encode() not in said and select.select([screen], [], [], PATIENCE)[0]:
            said += os.read(screen, 2**16)
        app.kill()
    os.close(screen)
    assert said.index(b"key=") < said.index(b"not private") < said.index("█".encode())


def test_when_every_port_is_busy_the_way_forward_is_named(busy_port, monkeypatch):
    monkeypatch.setattr(network, "PORTS_TO_TRY", 1)
    with pytest.raises(BadInput, match="--port"):
        network.listen("127.0.0.1", busy_port)


def test_a_second_copy_is_sent_to_the_first(tmp_path, capsys):
    with running_server(tmp_path, small_site) as first:
        assert main(["--no-browser", "--data-dir", str(tmp_path)]) == 2
    assert f"already running at {first.url} with" in capsys.readouterr().err
    with folder.claim(tmp_path):
        pass


def test_a_read_only_data_folder_gets_a_way_forward(tmp_path, monkeypatch, capsys):
    def refuse(_):
        raise PermissionError(13, "Permission denied")

    # Permissions alone would not stop a test that runs as root.
    monkeypatch.setattr(Path, "touch", refuse)
    assert main(["--no-browser", "--data-dir", str(tmp_path)]) == 2
    assert "(Permission denied). Choose another folder" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--port", "70000"], "not a port"),
        (["--lan-address", "0.0.0.0"], "not an address"),
        (["--data-dir", __file__], "it is a file"),
    ],
)
def test_bad_flags_get_one_line(words, cause, capsys):
    assert main(["--no-browser", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
