"""Try the built installer under Wine, in a prefix of its own. Wine is not Windows."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import pillow_heif
from PIL import Image

from companion.desktop.shortcut import LAUNCH
from companion.folder import LINK_FILE
from installers.parts import ROOT, need, run
from installers.windows import BUILD, INSTALLER

PREFIX = BUILD.with_name("wine")
MATCH = ROOT / "tests" / "companion" / "match" / "format-1" / "match.json"
COMPILER = "x86_64-w64-mingw32-gcc"
TIMEOUT = 600  # seconds

ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;wbemprox=;winedbg.exe=;winemenubuilder.exe=;ucrtbase=n,b",
}
# Windows has this library and Wine 8 doesn't. Extensions written in Rust import it.
RANDOM_SOURCE = """#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE out, SIZE_T size) {
    return SystemFunction036(out, size);
}"""


def check() -> None:
    _make_prefix()
    wine(INSTALLER, "/S")
    (app,) = PREFIX.glob("drive_c/users/*/AppData/Local/Programs/Tilesight")
    games = app.parents[1] / "tilesight"
    (shortcut,) = PREFIX.glob("drive_c/users/*/AppData/Roaming/**/Tilesight.lnk")
    confirm("It installs silently, with an icon", b"pythonw.exe" in shortcut.read_bytes())
    licences = (app / "licences" / "README.txt").read_text(encoding="utf-8")
    confirm("It lists its licences", "onnxruntime" in licences and "pillow_heif" not in licences)

    photos = [ROOT / "companion" / "examples" / "table.jpg", PREFIX / "drive_c" / "Zoë.heic"]
    pillow_heif.from_pillow(Image.open(photos[0])).save(photos[1])
    read = wine(app / "tilesight.cmd", "read", "--json", *(f"Z:{photo}" for photo in photos))
    legal = [
        [row["legal"] for row in json.loads(line)["rows"]] for line in read.stdout.splitlines()
    ]
    confirm("It reads a JPEG and a HEIC photo", legal == [[True] * 5] * 2)

    with _running(app, games) as site:
        confirm("It serves its page", "<title>Tilesight" in site.get("/").text)
        number = site.post("/api/matches", content=MATCH.read_bytes()).json()["id"]
        scores = site.get(f"/api/matches/{number}/scores.csv").raise_for_status().text
        refused = wine(INSTALLER, "/S", may_fail=True)
        confirm("It is not upgraded while it runs", refused.returncode != 0)
    wine(INSTALLER, "/S")
    with _running(app, games) as site:
        kept = site.get(f"/api/matches/{number}/scores.csv").text == scores
        confirm("A match survives a kill and an upgrade", kept)

    wine(app / "uninstall.exe", "/S")
    _wait_for(lambda: not app.exists())
    confirm("It uninstalls", not app.exists() and not shortcut.exists())
    confirm("The games are left", (games / "games.sqlite3").exists())


def confirm(claim: str, holds: bool) -> None:
    print(f"{'OK' if holds else 'FAILED':<7}{claim}", flush=True)
    if not holds:
        sys.exit(1)


def wine(*command: object, may_fail: bool = False) -> subprocess.CompletedProcess[bytes]:
    words = ["wine", *map(str, command)]
    done = subprocess.run(words, env=ENVIRONMENT, input=b"", capture_output=True, timeout=TIMEOUT)
    if done.returncode and not may_fail:
        sys.exit(f"{command[0]} failed:\n{(done.stdout + done.stderr).decode(errors='replace')}")
    return done


def _make_prefix() -> None:
    shutil.rmtree(PREFIX, ignore_errors=True)
    PREFIX.mkdir(parents=True)
    wine("winecfg", "-v", "win10")
    (source := PREFIX / "random.c").write_text(RANDOM_SOURCE, encoding="utf-8")
    library = PREFIX / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    if not library.exists():
        run(COMPILER, "-shared", "-o", library, source, "-ladvapi32")


@contextmanager
def _running(app: Path, games: Path) -> Iterator[httpx.Client]:
    """As the icon starts it. It is killed outright afterwards."""
    link = games / LINK_FILE
    link.unlink(missing_ok=True)
    command = ["wine", str(app / "python" / "pythonw.exe"), *LAUNCH, "--no-browser", "--port", "0"]
    pipe = subprocess.PIPE  # under Wine, Python can't start with a file for one of its streams
    with subprocess.Popen(
        command, env=ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=pipe
    ) as process:
        try:
            _wait_for(lambda: link.exists() or process.poll() is not None)
            url = httpx.URL(link.read_text(encoding="utf-8"))
            with httpx.Client(
                base_url=url.copy_with(query=None),
                params=url.params,
                follow_redirects=True,
                trust_env=False,
                timeout=TIMEOUT,
            ) as site:
                yield site
        finally:
            process.kill()


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.5)


if __name__ == "__main__":
    need({"wine": "Debian's wine and wine64", COMPILER: "Debian's gcc-mingw-w64-x86-64-win32"})
    try:
        check()
    finally:
        subprocess.run(["wineserver", "--kill"], env=ENVIRONMENT, check=False)  # this prefix's
