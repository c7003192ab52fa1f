"""Driving Debian's WebKitGTK and Firefox. Playwright can drive only its own builds of these."""

import json
import os
import shutil
import signal
import socket
import subprocess
from abc import ABC, abstractmethod
from base64 import b64decode
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

import cv2
import httpx
import numpy as np
import pytest
from websockets.exceptions import InvalidHandshake
from websockets.sync.client import connect

from tests.browser import LAPTOP, PATIENCE
from tests.process import free_port
from tests.waiting import eventually

# Flutter gives a control's words as its text or as its label, as it sees fit.
FIND = """[...document.querySelectorAll("flt-semantics-host %s")].findLast(
    part => [part.textContent, part.getAttribute("aria-label") ?? ""].some(words => %s))"""
OFFLINE_FIREFOX = {
    # Loopback bypasses a proxy, and all else goes to one that this test holds and never answers.
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Browser(ABC):
    pid: int  # of the process that all its others descend from

    @abstractmethod
    def run(self, expression):
        """The value of a JavaScript expression, which must fit in JSON."""

    @abstractmethod
    def _go(self, url): ...

    @abstractmethod
    def _png(self): ...

    def open(self, url):
        """A Flet page, with its accessibility tree switched on."""
        self._go(url)
        placeholder = 'document.querySelector("flt-semantics-placeholder")'
        eventually(lambda: self.run(f"{placeholder}?.dispatchEvent(new Event('click')) != null"))

    def tap(self, *names):
        for name in names:
            button = FIND % ("[flt-tappable]", f"words.trim() == {json.dumps(name)}")
            click = f"{button}?.dispatchEvent(new MouseEvent('click')) != null"
            eventually(lambda click=click: self.run(click))

    def type_in(self, label, text):
        """Flutter listens to a field only some frames after it gains the focus."""
        field = f"document.querySelector('input[aria-label={json.dumps(label)}]')"
        eventually(lambda: self.run(f"({field}?.focus(), document.activeElement == {field})"))
        typing = f"""(typed = false, requestAnimationFrame(() => requestAnimationFrame(() => {{
            {field}.value = {json.dumps(text)};
            typed = {field}.dispatchEvent(new Event("input"));
        }})))"""
        self.run(typing)
        eventually(lambda: self.run("typed"))

    def box_of(self, words):
        """Where the words are on the page, once they are: left, top, right and bottom."""
        part = FIND % ("*", f"words.includes({json.dumps(words)})")
        box = eventually(lambda: self.run(f"{part}?.getBoundingClientRect().toJSON() ?? null"))
        return [max(0, round(box[side])) for side in ("left", "top", "right", "bottom")]

    def pixels_of(self, words):
        """As they are painted. The accessibility tree looks right while a picture is blank."""
        left, top, right, bottom = self.box_of(words)
        return self.screenshot()[top:bottom, left:right]

    def screenshot(self):
        return cv2.imdecode(np.frombuffer(b64decode(self._png()), np.uint8), cv2.IMREAD_COLOR)


class WebKit(Browser):
    """Over classic WebDriver."""

    def __init__(self, client, program, proxy):
        self._client, self._session = client, "/session"
        wishes = {
            "acceptInsecureCerts": True,
            "webkitgtk:browserOptions": {"binary": str(program), "args": ["--automation"]},
        }
        if proxy:
            wishes["proxy"] = {"proxyType": "manual", "httpProxy": proxy}
        session = self._ask("POST", "", capabilities={"alwaysMatch": wishes})
        self._session += f"/{session['sessionId']}"
        self._ask("POST", "/window/rect", width=LAPTOP["width"], height=LAPTOP["height"] + 100)

    def run(self, expression):
        return self._ask("POST", "/execute/sync", script=f"return {expression}", args=[])

    def _go(self, url):
        self._ask("POST", "/url", url=url)

    def _png(self):
        return self._ask("GET", "/screenshot")

    def _ask(self, method, path, **body):
        answer = self._client.request(method, self._session + path, json=body or None)
        assert answer.is_success, answer.text
        return answer.json()["value"]


class Firefox(Browser):
    """Over WebDriver BiDi, which needs no geckodriver."""

    def __init__(self, session):
        self._socket, self._numbers = session, count()
        self._ask("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self._tab = {"context": self._ask("browsingContext.create", type="tab")["context"]}
        self._ask("browsingContext.setViewport", viewport=LAPTOP, **self._tab)

    def run(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "awaitPromise": False}
        return json.loads(
            self._ask("script.evaluate", target=self._tab, **script)["result"]["value"]
        )

    def _go(self, url):
        self._ask("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def _png(self):
        return self._ask("browsingContext.captureScreenshot", **self._tab)["data"]

    def _ask(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def webkit(home, proxy=None):
    """With a proxy, such as `127.0.0.1:8552`, every plain address leads there."""
    program = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    if not (program and shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        pytest.skip("Debian's webkit2gtk-driver and xvfb are not installed")
    port = free_port()
    with ExitStack() as stack:
        screen = "-screen", "0", "1400x1000x24"
        display = stack.enter_context(_started(home, "Xvfb", "-displayfd", 1, *screen))
        driver = stack.enter_context(
            _started(
                home,
                *("WebKitWebDriver", "--host=127.0.0.1", f"--port={port}"),
                DISPLAY=f":{int(display.stdout.readline())}",
                LANG="en_US.UTF-8",  # under C.UTF-8 nothing is painted
                LIBGL_ALWAYS_SOFTWARE="1",
            )
        )
        url = f"http://127.0.0.1:{port}"
        client = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=PATIENCE))
        _once_listening(lambda: client.get("/status"))
        browser = WebKit(client, program, proxy)
        browser.pid = driver.pid
        yield browser


@contextmanager
def firefox(home):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not installed")
    port = free_port()
    with socket.create_server(("127.0.0.1", 0)) as nowhere:
        proxy = dict.fromkeys(
            ("network.proxy.http_port", "network.proxy.ssl_port"), nowhere.getsockname()[1]
        )
        settings = (json.dumps(each)[1:-1] for each in (OFFLINE_FIREFOX | proxy).items())
        (home / "user.js").write_text("".join(f"user_pref({each});\n" for each in settings))
        flags = "--headless", "--no-remote", "--profile", home, "--remote-debugging-port", port
        url = f"ws://127.0.0.1:{port}/session"
        with (
            _started(home, program, *flags),
            _once_listening(lambda: connect(url, proxy=None, max_size=None)) as session,
        ):
            yield Firefox(session)


@contextmanager
def _started(home, *command, **environment):
    """In a process group of its own, which is ended whole."""
    kept = {"PATH": os.environ["PATH"], "HOME": str(home)}
    output = subprocess.PIPE if command[0] == "Xvfb" else subprocess.DEVNULL
    with subprocess.Popen(
        list(map(str, command)),
        env=kept | environment,
        stdout=output,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _once_listening(ask):
    def answer():
        with suppress(OSError, httpx.TransportError, InvalidHandshake):
            return ask()

    return eventually(answer)
