import json
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import models
from companion import folder
from companion.cameras import sources, webcams
from companion.cli import main
from companion.server import network
from companion.storage.store import FILE
from tests.companion.match.family import played
from vision.live.frame import Frame


@pytest.fixture
def doctor(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(webcams, "list_webcams", list)
    monkeypatch.setattr(network, "lan_addresses", lambda: ["192.168.1.20", "10.0.0.7"])

    def run(data_dir=tmp_path, *flags):
        status = main(["doctor", "--json", "--data-dir", str(data_dir), *flags])
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return status, "\n".join(f"{f['part']} {f['health']}: {f['message']}" for f in lines)

    return run


def test_a_sound_computer_with_no_webcam_passes(doctor):
    status, said = doctor()
    assert status == 0
    for finding in ("models ok", "screens ok", "cameras note", "data folder ok", "network ok"):
        assert finding in said
    assert "would use 192.168.1.20" in said
    assert "--lan-address with 10.0.0.7" in said


def test_a_missing_model_fails_and_the_other_checks_still_run(doctor, monkeypatch):
    monkeypatch.setattr(models, "DETECTOR", "gone.onnx")
    status, said = doctor()
    assert (status, "models failed: The model" in said, "network ok" in said) == (1, True, True)


def test_a_library_that_will_not_load_is_named(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "flet_web", None)
    assert "screens failed: A library won't load" in doctor()[1]


def test_each_webcam_is_tried(doctor, monkeypatch):
    def frames_of(source):
        if source == "1":
            raise sources.CameraTrouble("Busy camera gives no picture.")
        yield Frame(np.zeros((480, 640, 3), np.uint8), 0)

    found = [webcams.Webcam("0", "Old camera"), webcams.Webcam("1", "Busy camera")]
    monkeypatch.setattr(webcams, "list_webcams", lambda: found)
    monkeypatch.setattr(sources, "frames_of", frames_of)
    said = doctor()[1]
    assert "Old camera, gives 640 by 480 pixels, too few" in said
    assert "Busy camera gives no picture" in said


def test_trouble_with_the_data_folder_is_found(doctor, tmp_path, monkeypatch):
    with folder.claim(tmp_path):
        assert "data folder note: Tilesight is already running" in doctor()[1]
    assert "data folder failed: Games can't be saved" in doctor(__file__)[1]
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert "only 0 MB free" in doctor()[1]


def test_damaged_games_are_found_and_repaired_only_when_asked(doctor, tmp_path):
    played(tmp_path, turns=3)
    assert "is sound. Matches in it: 1." in doctor()[1]
    damaged = (tmp_path / FILE).read_bytes().replace(b'"player":"Cy"', b'"player":"Cz"')
    (tmp_path / FILE).write_bytes(damaged)
    status, said = doctor()
    assert (status, "--repair" in said, (tmp_path / FILE).read_bytes()) == (1, True, damaged)
    assert "set aside as games-damaged-1" in doctor(tmp_path, "--repair")[1]
    assert "is sound. Matches in it: 1." in doctor()[1]


def test_the_labels_are_in_the_language_asked_for_but_not_in_json(doctor, tmp_path, capsys):
    assert "cameras note: Keine Webcam" in doctor(tmp_path, "--lang", "de")[1]
    main(["doctor", "--data-dir", str(tmp_path), "--lang", "de"])
    assert "HINWEIS Kameras: Keine Webcam" in capsys.readouterr().out
