"""The real `tilesight` command, in a process of its own."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx

from tests.browser import PATIENCE

TILESIGHT = [sys.executable, "-X", "utf8", "-m", "companion"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def api_client(url):
    return httpx.Client(base_url=f"{url}/api", trust_env=False, timeout=PATIENCE, verify=False)


@contextmanager
def app_process(data_dir, *flags):
    """The running app, which is killed outright afterwards."""
    command = [*TILESIGHT, "--no-browser", "--port", "0", "--data-dir", data_dir, *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as app:
        try:
            url = re.search(r"http://\S+", app.stdout.readline())[0]
            with api_client(url) as api:
                yield SimpleNamespace(url=url, api=api, pid=app.pid)
        finally:
            app.kill()
