"""What the icon runs: `python -m companion.desktop.launcher`, with the flags of `serve`.

There is no terminal to read, so it says all that it has to say in the browser. It imports the app
late, in order to be able to say that a library won't load.
"""

import argparse
import os
import sys
import threading
import time
import traceback
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from companion import folder
from companion.server.language import note_language
from companion.server.notice import notice_page
from engine.errors import BadInput
from engine.messages import Message, phrase

LOG_FILE = "last-start.log"
START_SECONDS = 60.0  # for a copy that is starting to say where it is, or a browser to open
FAILED = 1

NOT_STARTED = Message("not-started", "Tilesight could not start.")
NOT_ANSWERING = Message(
    "not-answering",
    "Another copy is using the games, and has not opened. Wait a moment and try again, or "
    "restart the computer.",
)


def main(words: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--data-dir", type=Path, default=folder.default_data_dir())
    data_dir = parser.parse_known_args(words)[0].data_dir.expanduser()
    try:
        try:
            with folder.claim(data_dir):  # asked first, since the app takes seconds to load
                pass
            with _logged(data_dir / LOG_FILE):
                return _serve(words)
        except folder.AlreadyRunning:
            webbrowser.open(_running_link(data_dir))
            return 0
    except BadInput as error:
        _show(error.message)
    except ImportError as error:
        cure = Message("library-broken", "A part of it won't load. Install Tilesight again.")
        _show(cure, str(error))
    except Exception as error:
        where = phrase("The details are in {file}", file=data_dir / LOG_FILE)
        _show(traceback.format_exception_only(error)[-1], where)
    return FAILED


def _serve(words: Sequence[str]) -> int:
    from companion.commands import serve

    parser = argparse.ArgumentParser(prog="tilesight")
    serve.add_arguments(parser)
    return serve.run(parser.parse_args(words))


@contextmanager
def _logged(file: Path) -> Iterator[None]:
    """Under pythonw there is no output to print to. A full disk is no reason not to start."""
    with ExitStack() as stack:
        try:
            log = file.open("w", encoding="utf-8", errors="backslashreplace")
            print(time.ctime(), file=log, flush=True)
        except OSError:
            log = Path(os.devnull).open("w", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        for context in (log, redirect_stdout(log), redirect_stderr(log)):
            stack.enter_context(context)
        try:
            yield
        except Exception:
            traceback.print_exc()
            raise


def _running_link(data_dir: Path) -> str:
    """One that works once, since other users of the computer can read a browser's arguments."""
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, UnicodeError):
            return (data_dir / folder.OPENING_FILE).read_text(encoding="utf-8")
        time.sleep(0.2)
    raise BadInput(NOT_ANSWERING)


def _show(*paragraphs: str) -> None:
    """Served rather than saved: the disk may be the trouble, and some browsers can't read it."""
    shown = threading.Event()

    class Notice(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            note_language(self.headers.get("accept-language", ""))
            self.send_response_only(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write(notice_page(NOT_STARTED, *paragraphs).encode(errors="replace"))
            shown.set()

    with ThreadingHTTPServer(("127.0.0.1", 0), Notice) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        shown.wait(START_SECONDS)
        server.shutdown()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
