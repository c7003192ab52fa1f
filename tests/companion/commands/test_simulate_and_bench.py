from companion.benchmarks import Figure, hints
from tests.companion.commands.running import tilesight


def test_a_simulation_is_the_same_on_one_core_and_on_two():
    words = "simulate", "most-points", "most-tiles", "--games", 5, "--seed", 7, "--json"
    alone, shared = (tilesight(*words, "--jobs", jobs).answer for jobs in (1, 2))
    assert alone == shared
    assert (alone["games"], alone["deals"]) == (6, 3)
    first, second = alone["players"]
    assert first["win_rate"]["mean"] + second["win_rate"]["mean"] == 1
    assert first["points"]["low"] <= -second["points"]["mean"] <= first["points"]["high"]


def test_the_benchmark_reports_figures_beside_their_aims(monkeypatch):
    monkeypatch.setattr(hints, "PRESETS", {"relaxed": hints.PRESETS["relaxed"]})
    monkeypatch.setattr(hints, "find_spec", lambda name: None)
    figures = {f["name"]: f for f in tilesight("bench", "hints", "--short", "--json").answers}
    assert figures["full hint, relaxed, 95th percentile"]["at_most"] == 200
    assert all(figure["value"] > 0 for figure in figures.values())


def test_a_figure_knows_when_it_misses_its_aim():
    assert Figure("time", 5, at_most=5).is_met
    assert not Figure("time", 6, at_most=5).is_met
    assert not Figure("speed-up", 9, at_least=10).is_met
