"""What was released of the JSON whose values vary from run to run: its keys, and their types."""

import json
from pathlib import Path

import pytest

from companion.cameras.names import Webcam
from companion.cli import main
from datasets.film import write_video
from engine.notation import parse_table
from tests.pictures import EXAMPLES
from tests.vision.live.rig import small_film

RELEASED = json.loads(Path(__file__).with_name("released-keys.json").read_text())


def keys(value, path=""):
    if isinstance(value, dict):
        return {key for name, part in value.items() for key in keys(part, f"{path}.{name}")}
    if isinstance(value, list) and value:
        return {key for part in value for key in keys(part, f"{path}[]")}
    return {f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"}


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    film = small_film()
    film.lay(parse_table("r1-3 | k7"))
    write_video(film.rest(), tmp_path / "game.avi")
    (tmp_path / "table.jpg").write_bytes((EXAMPLES / "table.jpg").read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("companion.commands.watch.list_webcams", lambda: [Webcam("0", "Desk")])
    monkeypatch.setattr("companion.cameras.webcams.list_webcams", list)

    def run(command):
        main([*command.split(), "--json"])
        return set().union(*map(keys, map(json.loads, capsys.readouterr().out.splitlines())))

    return run


@pytest.mark.parametrize("command", RELEASED)
def test_a_command_keeps_its_keys(printed, command):
    assert printed(command) >= set(RELEASED[command])
