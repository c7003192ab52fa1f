"""The files that a browser loads to show Flet's screens.

Flet's own way of serving them writes to the temporary folder, so on a full disk no page would open.
"""

import asyncio
import mimetypes
import re
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from string import Template

import deflate
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse, HTMLResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from flet_web import get_package_web_dir
from starlette.datastructures import Headers
from starlette.types import Scope

from companion.screens.flet_support.system_fonts import system_font
from companion.server.language import for_browser, request_language
from companion.server.roles import HOST
from engine.messages import Message, phrase

STATIC = Path(__file__).parent / "static"
FLET_FILES = Path(get_package_web_dir())
# Without these a browser gives Flutter no threads.
ISOLATED = {
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
}

# Flet's own list has twenty more. Unless listed, Roboto is sought on the internet.
FONTS: list[object] = [
    {"family": "MaterialIcons", "fonts": [{"asset": "fonts/MaterialIcons-Regular.otf"}]},
    {"family": "Roboto", "fonts": [{"asset": "fonts/roboto.woff2"}]},
]

COMPRESSION = 10  # of 12; all the files that a browser loads then take about two seconds, once
QUICK_COMPRESSION = 3  # of 9, for what is compressed anew each time
PART = 2**17  # bytes

LOADING = phrase("Tilesight is loading")
STOPPED = Message(
    "app-stopped",
    "Tilesight has stopped.\n\nEvery recorded turn is safe. You can close this page, "
    "or start Tilesight again and it carries on.",
)
UNREACHABLE = Message(
    "app-unreachable",
    "Tilesight can't be reached.\n\nEvery recorded turn is safe. This page carries on by itself "
    "once it has the same Wi-Fi as the computer.\n\nIf it stays here, ask for its code again.",
)
MAY_SLEEP = Message(
    "may-sleep",
    "This browser can't keep the screen on here, so it may go dark during the match. "
    "Lengthen the device's screen timeout, or use a secure link.",
)

Assets = Mapping[str, bytes]  # by their paths under the page's own

# Python takes these from Windows' registry, where other programs often leave "text/plain", and a
# browser won't run a script of that type.
for suffix, kind in {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".wasm": "application/wasm",
}.items():
    mimetypes.add_type(kind, suffix)


def add_static_files(app: FastAPI, base: str, assets: Assets) -> None:
    """Add them last: they take every path that the app, mounted at `base`, has no route for."""
    is_hosts = base == HOST.path
    page = Template((STATIC / "page.html").read_text(encoding="utf-8"))

    @app.get("/")
    async def index() -> Response:
        cut_off = STOPPED if is_hosts else UNREACHABLE
        words = {"loading": LOADING, "cut_off": cut_off, "may_sleep": MAY_SLEEP}
        said = {name: escape(for_browser(text)) for name, text in words.items()}
        html = page.substitute(said, base=base, language=request_language().code)
        return HTMLResponse(html, headers=ISOLATED)

    @app.get("/assets/FontManifest.json")
    def fonts() -> list[object]:
        return FONTS

    @app.get("/fallback/{family}/{part:path}")
    def fallback(family: str) -> Response:
        if font := system_font(family):
            return FileResponse(font)
        raise HTTPException(404)

    @app.get("/own/{name:path}")
    async def own(name: str, request: Request) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return _in_range(assets[name], name, request.headers.get("range", ""))

    if not is_hosts:  # for the fonts and the screens' own messages
        app.add_middleware(GZipMiddleware, compresslevel=QUICK_COMPRESSION)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/", (StaticFiles if is_hosts else _CompressedFiles)(directory=FLET_FILES))


def _in_range(content: bytes, name: str, wanted: str) -> Response:
    """Safari plays a sound only from a server that sends parts of it. A server may always send
    the whole instead, as this does for any other form of range."""
    kind, size = mimetypes.guess_type(name)[0], len(content)
    if asked := re.fullmatch(r"bytes=([0-9]{1,9})-([0-9]{0,9})", wanted):
        first, last = int(asked[1]), min(int(asked[2] or size), size - 1)
        if first <= last:
            headers = {
                "content-range": f"bytes {first}-{last}/{size}",
                "content-encoding": "identity",  # or the part would be compressed on its way
            }
            return Response(content[first : last + 1], 206, headers, kind)
    return Response(content, 200, {"accept-ranges": "bytes"}, kind)


class _CompressedFiles(StaticFiles):
    """Behind a certificate's warning a browser caches nothing, so each load crosses the Wi-Fi."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        accepted = Headers(scope=scope).get("accept-encoding", "")
        if not isinstance(response, FileResponse) or "gzip" not in accepted:
            return response
        content = await asyncio.to_thread(_compressed, str(response.path))
        headers = {
            "content-encoding": "gzip",
            "content-length": str(len(content)),
            "vary": "accept-encoding",
            "etag": response.headers["etag"],
            "cache-control": "no-cache",
        }
        # In parts, so that a slow phone's connection counts as busy for as long as it is.
        parts = (content[start : start + PART] for start in range(0, len(content), PART))
        return StreamingResponse(parts, 200, headers, response.media_type)


@cache
def _compressed(file: str) -> bytes:
    """With zlib, Safari's first load would be just over 6 MB."""
    return bytes(deflate.gzip_compress(Path(file).read_bytes(), COMPRESSION))
