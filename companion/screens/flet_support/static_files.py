"""The files that a browser loads to show Flet's screens.

Flet's own way of serving them writes to the temporary folder, so on a full disk no page would open.
"""

import json
import mimetypes
from collections.abc import Mapping
from pathlib import Path
from string import Template

from fastapi import FastAPI, HTTPException, Response
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles
from flet_web import get_package_web_dir

from companion.screens.flet_support.system_fonts import system_font

STATIC = Path(__file__).parent / "static"
FLET_FILES = Path(get_package_web_dir())
# Without these a browser gives Flutter no threads.
ISOLATED = {
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
}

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
    page = Template((STATIC / "page.html").read_text(encoding="utf-8")).substitute(base=base)

    @app.get("/")
    async def index() -> Response:
        return HTMLResponse(page, headers=ISOLATED)

    @app.get("/assets/FontManifest.json")
    def fonts() -> list[object]:
        """Flutter would fetch Roboto from the internet if it were not listed."""
        listed = json.loads((FLET_FILES / "assets" / "FontManifest.json").read_bytes())
        return [*listed, {"family": "Roboto", "fonts": [{"asset": "fonts/roboto.woff2"}]}]

    @app.get("/fallback/{family}/{part:path}")
    def fallback(family: str) -> Response:
        if font := system_font(family):
            return FileResponse(font)
        raise HTTPException(404)

    @app.get("/own/{name:path}")
    async def own(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return Response(assets[name], media_type=mimetypes.guess_type(name)[0])

    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/", StaticFiles(directory=FLET_FILES))
