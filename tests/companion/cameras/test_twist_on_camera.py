"""Twist in front of the camera, with rendered tiles."""

import json
from dataclasses import replace

from companion.cli import main
from datasets.film import Studio, write_video
from datasets.film.rounds import RoundFilm
from datasets.render.camera import Camera
from datasets.render.style import Style
from engine.notation import parse_row, parse_table
from engine.rules import preset
from engine.tiles import DOUBLE
from tests.vision.live.rig import Rig, rows

ANN, BEN, CY = range(3)
TWIST_SET = Style(red_jokers=True)


def test_a_round_follows_itself_to_the_right_scores(tmp_path, capsys):
    camera = Camera(896, 560, 27, tilt=12, focal=1.4)
    film = RoundFilm(3, Studio(camera, TWIST_SET, pool=0, seed=1), pace=1.3)
    acting = film.acting
    acting.wait(2)
    acting.play(ANN, parse_table("r6 JD r9"))
    acting.wait(2)
    acting.play(BEN, parse_table("r6 JD r9 | k9 k10 JM k10 k9"))
    acting.wait(2)
    acting.draw(CY)
    acting.wait(2)
    acting.play(ANN, parse_table("r6 JD r9 JC b11 J b13 | k9 k10 JM k10 k9"))
    acting.wait(2)
    acting.show([(), parse_row("o4 JC"), parse_row("k1 b3 o12 JD r2 k5 o1 b7")])
    acting.wait(6)
    write_video(film.frames(), video := tmp_path / "round.avi")
    (rules := tmp_path / "short.toml").write_text('base = "twist"\nrack_size = 7\n')

    words = ["watch", str(video), "--players", "Ann,Ben,Cy", "--rules", str(rules), "--json"]
    assert main([*words, "--data-dir", str(tmp_path)]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    turns = {line["number"]: line for line in lines if line["event"] == "turn"}
    assert [(turn.get("player"), sorted(turn.get("played", ()))) for turn in turns.values()] == [
        ("Ann", ["JD", "r6", "r9"]),
        ("Ben", ["JM", "k10", "k10", "k9", "k9"]),
        ("Cy", []),
        ("Ann", ["J", "JC", "b11", "b13"]),
    ]
    assert not [line for line in lines if line["event"] == "question"]
    assert lines[-1]["scores"] == {"Ann": 95, "Ben": -34, "Cy": -61}


def test_an_edition_with_other_inks_is_asked_about_once():
    """Its double joker is red, as a plain one is thought to be."""
    rig = Rig("k4 J k7 | b1 b2 b3", style=replace(TWIST_SET, seed=1))
    rig.tracker.restart(melds=preset("twist").melds)
    rig.play(rig.film.rest(2))
    assert [seen.tile.notation for seen in rig.tracker.settled.reading.tiles if seen.unsure] == [
        "J"
    ]

    rig.tracker.correct(rig.index("J"), DOUBLE)
    moved = rig.move("k4 k5 k6 k7 | b1 b2 b3 | o9 r9 J | r1 J r4")
    assert moved[-1] == rows("k4 k5 k6 k7 | b1 b2 b3 | o9 r9 JD | r1 JD r4")
    assert not any(seen.unsure for seen in rig.tracker.settled.reading.tiles)
