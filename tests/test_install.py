"""Installing as a stranger would. These fetch packages and take minutes: `pytest -m install`."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.folder import LINK_FILE
from tests.browser import new_page, wake
from tests.waiting import eventually

CHECKOUT = Path(__file__).parents[1]
DEPENDENCIES = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
# uv takes a Mac to run macOS 13, which has the fewest wheels.
PLATFORMS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin")

pytestmark = pytest.mark.install


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*words, **options):
    return run(sys.executable, "-m", "uv", *words, **options)


def oldest_libraries(home):
    """The built wheel, with each dependency at its lower bound."""
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", home, CHECKOUT)
    (wheel,) = home.glob("*.whl")
    unwanted = "datasets", "installers", "tests"
    assert not any(name.startswith(unwanted) for name in zipfile.ZipFile(wheel).namelist())
    uv("venv", "--python", sys.executable, home / "env")
    oldest = "--resolution", "lowest-direct", "--only-binary", ":all:"
    uv("pip", "install", "--python", home / "env", *oldest, wheel, *DEPENDENCIES)
    program = home / "env" / ("Scripts" if os.name == "nt" else "bin") / "tilesight"
    return program, [program]


def pasted_line(home):
    """install.sh with a git URL. The app is then started as its icon starts it."""
    if sys.platform != "linux" or not (CHECKOUT / ".git").exists():
        pytest.skip("This is not a git checkout on Linux")
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    user = {"HOME": str(home), "XDG_DATA_HOME": str(home / "data"), "PATH": programs}
    user["UV_CACHE_DIR"] = uv("cache", "dir").strip()
    run("sh", CHECKOUT / "install.sh", CHECKOUT.as_uri(), env=os.environ | user)
    assert not list(home.glob("data/tilesight-app/env/lib/*/site-packages/torch"))
    entry = (home / "data" / "applications" / "tilesight.desktop").read_text(encoding="utf-8")
    return home / ".local" / "bin" / "tilesight", shlex.split(re.search("Exec=(.*)", entry)[1])


@pytest.mark.parametrize("install", [oldest_libraries, pasted_line])
def test_an_installed_copy_reads_a_photo_and_serves_the_app(install, tmp_path, chromium):
    (home := tmp_path / "Zoë's home").mkdir()
    program, start = install(home)
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    there, games = {"cwd": home, "env": clean}, ("--data-dir", home / "games")

    photo = home / "table.jpg"
    photo.write_bytes((CHECKOUT / "companion" / "examples" / "table.jpg").read_bytes())
    reading = json.loads(run(program, "read", "--json", photo, *games, **there))
    assert [row["legal"] for row in reading["rows"]] == [True] * 5

    link = home / "games" / LINK_FILE
    with subprocess.Popen([*start, "--no-browser", "--port", "0", *games], **there) as app:
        try:
            eventually(lambda: link.exists() or app.poll() is not None)
            page = wake(new_page(chromium, link.read_text()))
            with closing(page.context):
                expect(page.get_by_role("button", name="New match")).to_be_visible()
        finally:
            app.terminate()


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_resolved_as_install_sh_does_nothing_needs_a_compiler(platform, python):
    script = (CHECKOUT / "install.sh").read_text(encoding="utf-8")
    flags = re.search(r'"\$uv" pip install --python "\$python" (.*)\\', script)[1].split()
    system = "--python", sys.executable, "--python-platform", platform, "--python-version", python
    wanted = "\n".join(DEPENDENCIES)
    lock = uv("pip", "compile", "-", "--format", "pylock.toml", *system, *flags, input=wanted)
    wheels = {each["name"]: each.get("wheels") for each in tomllib.loads(lock)["packages"]}
    assert "onnxruntime" in wheels
    assert [name for name in wheels if not wheels[name]] == []
