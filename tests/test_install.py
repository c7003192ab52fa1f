"""Installing as a stranger would. These fetch packages and take minutes: `pytest -m install`."""

import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import new_page, wake

CHECKOUT = Path(__file__).parents[1]
PLATFORMS = ("x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-apple-darwin")

pytestmark = pytest.mark.install


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*words, **options):
    return run(sys.executable, "-m", "uv", *words, **options)


def built_wheel(folder):
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, CHECKOUT)
    (wheel,) = folder.glob("*.whl")
    assert not any(
        name.startswith(("datasets", "tests")) for name in zipfile.ZipFile(wheel).namelist()
    )
    return wheel


def git_url(_):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("This is not a git checkout")
    return f"tilesight @ git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("package", [built_wheel, git_url])
def test_an_installed_copy_reads_a_photo_and_serves_the_app(package, tmp_path, chromium):
    home, venv = tmp_path / "Zoë's home", tmp_path / "Zoë's home" / "env"
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, package(tmp_path / "dist"))
    assert "torch" not in uv("pip", "list", "--python", venv)
    program = venv / ("Scripts" if os.name == "nt" else "bin") / "tilesight"
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    there, games = {"cwd": home, "env": clean}, ("--data-dir", home / "games")

    photo = home / "table.jpg"
    photo.write_bytes((CHECKOUT / "companion" / "examples" / "table.jpg").read_bytes())
    reading = json.loads(run(program, "read", "--json", photo, *games, **there))
    assert [row["legal"] for row in reading["rows"]] == [True] * 5

    serve = [program, "--no-browser", "--port", "0", *games]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, **there) as app:
        try:
            page = wake(new_page(chromium, re.search(r"http://\S+", app.stdout.readline())[0]))
            with closing(page.context):
                expect(page.get_by_role("button", name="Try an example")).to_be_visible()
        finally:
            app.terminate()


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_dependency_has_a_wheel_for_other_systems(platform):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    choice = ["--python", sys.executable, "--python-platform", platform, "--only-binary", ":all:"]
    pinned = uv("pip", "compile", "-", *choice, input="\n".join(project["dependencies"]))
    assert "onnxruntime==" in pinned
