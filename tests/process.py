"""The real `tilesight` command, in a process of its own."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from companion.folder import LINK_FILE
from tests.browser import api_client

TILESIGHT = [sys.executable, "-X", "utf8", "-m", "companion"]
IN_FULL = "TILESIGHT_TEST_IN_FULL" in os.environ  # 200 kills and 300 damaged files, not a sample


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def app_process(data_dir, *flags):
    """The running app, which is killed outright afterwards."""
    command = [*TILESIGHT, "--no-browser", "--port", "0", "--data-dir", data_dir, *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as app:
        try:
            app.stdout.readline()
            link = Path(data_dir, LINK_FILE).read_text()
            with api_client(link) as api:
                yield SimpleNamespace(url=link.partition("/?")[0], link=link, api=api, pid=app.pid)
        finally:
            app.kill()
