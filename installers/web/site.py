"""The site: the libraries, Tilesight's own code, and the page that lists them all."""

import base64
import gzip
import hashlib
import json
import mimetypes
import shutil
import tempfile
from pathlib import Path
from string import Template
from typing import Any

import cv2
from PIL import Image

from companion.languages import CODES, language
from companion.screens.flet_support.static_files import FONTS
from companion.screens.flet_support.static_files import STATIC as FLET_SCRIPTS
from companion.screens.kit.assets import assets, icon
from companion.web.words import WORDS
from engine.messages import translated
from installers.parts import ROOT
from installers.web import libraries

SITE = ROOT / "dist" / "web"
WEB = ROOT / "companion" / "web"
SHARED_SCRIPTS = "browsers.js", "speech.js", "page_scripts.js", "live_canvas.js"
# A browser has no use for these, and most of them could not be imported there.
LEFT_OUT = "__pycache__", "static", "stand_ins", "commands", "desktop", "*.md"
# These are fetched once the score pad is in use.
LATER = "vision.zst", "lib/ort-*", "lib/opencv.*", "lib/jpeg.js", "licences.txt", "own/icon-*"
FELT = "#235646"
MANIFEST = {
    "name": "Tilesight",
    "start_url": "./",
    "scope": "./",
    "display": "standalone",
    "background_color": "#f6f1e6",
    "theme_color": FELT,
    "icons": [
        {"src": "own/icon.png", "sizes": "192x192", "type": "image/png"},
        {"src": "own/icon-large.png", "sizes": "512x512", "type": "image/png"},
        {
            "src": "own/icon-full.png",
            "sizes": "512x512",
            "type": "image/png",
            "purpose": "maskable",
        },
    ],
}


def build(site: Path) -> None:
    fetched = libraries.fetched()
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(fetched / "site", site)
    credits = (ROOT / "models" / "README.md").read_text(encoding="utf-8")
    licences = (fetched / "licences.txt").read_text(encoding="utf-8")
    (site / "licences.txt").write_text(
        f"{licences}\n\n==== The models ====\n\n{credits}", "utf-8-sig"
    )
    _add_python(site, fetched / "for-vision")
    _add_page_files(site)
    write_index(site)


def write_index(site: Path) -> None:
    """The page and build.json list the files as they now are."""
    unlisted = "index.html", "build.json", "service-worker.js"
    paths = sorted(path for path in site.rglob("*") if path.is_file() and path.name not in unlisted)
    files = [_listed(path, site) for path in paths]
    page = Template((WEB / "static" / "index.html").read_text(encoding="utf-8"))
    words = {
        code: {key: translated(text, language(code)) for key, text in WORDS.items()}
        for code in CODES
    }
    name = hashlib.sha256(json.dumps([files, words, page.template]).encode()).hexdigest()[:16]
    index = {"path": "index.html", "size": 0, "hash": "", "type": "text/html", "isVision": False}
    listing = json.dumps({"id": name, "files": [*files, index]})
    (site / "build.json").write_text(listing, encoding="utf-8")
    (site / "index.html").write_text(
        page.substitute(build=listing, words=json.dumps(words)), "utf-8"
    )


def weigh(site: Path) -> tuple[int, int]:
    """The bytes up to the score pad and in all, as a host that compresses sends them."""
    files = json.loads((site / "build.json").read_bytes())["files"]
    sizes = [(len(gzip.compress((site / file["path"]).read_bytes(), 6)), file) for file in files]
    return sum(size for size, file in sizes if not file["isVision"]), sum(size for size, _ in sizes)


def _listed(path: Path, site: Path) -> dict[str, Any]:
    content, name = path.read_bytes(), path.relative_to(site)
    return {
        "path": name.as_posix(),
        "size": len(content),
        "hash": base64.b64encode(hashlib.sha256(content).digest()).decode(),
        "type": mimetypes.guess_type(path)[0] or "application/octet-stream",
        "isVision": any(map(name.match, LATER)),
    }


def _add_python(site: Path, for_vision: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        code, vision = Path(folder, "code"), Path(folder, "vision")
        for package in ("companion", "engine", "models", "vision"):
            shutil.copytree(
                ROOT / package, code / package, ignore=shutil.ignore_patterns(*LEFT_OUT)
            )
        shutil.copytree(for_vision, vision)
        (vision / "models").mkdir()
        for model in (code / "models").glob("*.onnx"):
            model.rename(vision / "models" / model.name)
        constants = (
            f"{name} = {value}\n"
            for name, value in vars(cv2).items()
            if name.isupper() and isinstance(value, int)
        )
        opencv = (WEB / "stand_ins" / "opencv.py").read_text(encoding="utf-8")
        (code / "cv2.py").write_text(opencv + "".join(constants), encoding="utf-8")
        shutil.copy(WEB / "stand_ins" / "runtime.py", code / "onnxruntime.py")
        libraries.pack((code, site / "tilesight.zst", 0), (vision, site / "vision.zst", 2))


def _add_page_files(site: Path) -> None:
    shutil.copytree(WEB / "static", site / "static", ignore=shutil.ignore_patterns("index.html"))
    (site / "static" / "service-worker.js").rename(site / "service-worker.js")
    for script in SHARED_SCRIPTS:
        shutil.copy(FLET_SCRIPTS / script, site / "static")
    (site / "own").mkdir()
    for name, content in assets().items():
        (site / "own" / name).write_bytes(content)
    icon(512).save(site / "own" / "icon-large.png")
    # A home screen cuts its own shape out of this one.
    filled = Image.alpha_composite(Image.new("RGBA", (512, 512), FELT), icon(512))
    filled.save(site / "own" / "icon-full.png")
    (site / "manifest.json").write_text(json.dumps(MANIFEST), encoding="utf-8")
    (site / "assets" / "FontManifest.json").write_text(json.dumps(FONTS), encoding="utf-8")
