"""Trying the built site on this computer: a plain host for it, and its vision by itself."""

import base64
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TypeVar

from playwright.sync_api import Page

from companion.web.messages import Done, Job
from vision.photo_file import PhotoFile

Result = TypeVar("Result")

_ASK = """async (orders) => {
    window.vision ??= new Worker("static/vision_worker.js", { type: "module" });
    const answer = await new Promise((done, fail) => {
        vision.onmessage = ({ data: [what, content] }) => {
            if (what === "failed") fail(new Error(content));
            if (what === "jobDone") done(content);
        };
        vision.postMessage(["fromApp", Uint8Array.fromBase64(orders)]);
    });
    return answer.toBase64();
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def hosted(site: Path, port: int = 0) -> Iterator[str]:
    """Its address on loopback: under a folder, and with no special headers."""
    with ThreadingHTTPServer(("127.0.0.1", port), partial(_Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


def run_job(page: Page, job: Callable[..., Result], *photos: PhotoFile) -> Result:
    """As `Viewfinder.run`, in a worker of its own. The page must be one in the site's folder."""
    orders = base64.b64encode(pickle.dumps([Job(0, job, photos)])).decode()
    done: Done = pickle.loads(base64.b64decode(page.evaluate(_ASK, orders)))
    if isinstance(done.result, Exception):
        raise done.result
    return done.result  # type: ignore[return-value]
