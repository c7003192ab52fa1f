import asyncio
import mimetypes
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import reload

import httpx
import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

from companion.screens.flet_support import static_files, system_fonts
from tests.browser import running_server
from tests.companion.server.small_site import small_site


def test_a_page_opens_with_no_room_for_temporary_files(tmp_path, visit, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "not there"))
    with running_server(tmp_path, small_site) as server:
        expect(visit(server.url).get_by_text("The screen of the host")).to_be_visible()


def test_scripts_are_served_as_scripts_whatever_windows_says(server):
    mimetypes.add_type("text/plain", ".js")
    reload(static_files)
    kind = server.api.get(f"{server.url}/flutter_bootstrap.js").headers["content-type"]
    assert kind.startswith("text/javascript")


def test_a_script_that_the_apps_font_lacks_gets_the_nearest_installed(
    server, tmp_path, monkeypatch
):
    installed = {name: tmp_path / f"{name}.ttf" for name in ("msyh", "arial")}
    for name, font in installed.items():
        font.write_text(name)
    monkeypatch.setattr(system_fonts, "_installed", lambda: installed)
    for family, font in (("notosanssc", "msyh"), ("notosanshebrew", "arial")):
        assert server.api.get(f"{server.url}/fallback/{family}/v1/part.woff2").text == font


@pytest.mark.parametrize("base", ["/", "/screen/"])
@pytest.mark.parametrize(
    ("wanted", "status", "part"),
    [
        ("bytes=0-1", 206, slice(2)),
        ("bytes=10-", 206, slice(10, None)),
        ("bytes=9999-", 200, slice(None)),
        ("", 200, slice(None)),
    ],
)
def test_a_chime_is_sent_in_the_parts_that_safari_asks_for(base, wanted, status, part):
    app, sound = FastAPI(), bytes(range(250)) * 8
    static_files.add_static_files(app, base, {"turn.wav": sound})
    safari = httpx.AsyncClient(transport=httpx.ASGITransport(app), headers={"range": wanted})
    with ThreadPoolExecutor() as pool:  # Playwright has this thread's event loop
        answer = pool.submit(asyncio.run, safari.get("http://localhost/own/turn.wav")).result()
    assert (answer.status_code, answer.content) == (status, sound[part])
    if status == 206:
        assert answer.headers["content-range"].endswith(f"-{part.indices(2000)[1] - 1}/2000")
        assert answer.headers["content-length"] == str(len(sound[part]))
