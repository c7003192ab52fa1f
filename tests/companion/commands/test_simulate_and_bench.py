from types import SimpleNamespace

from companion.benchmarks import TIMES, Figure, hints
from companion.commands import bench
from engine.messages import phrase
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


def test_the_filmed_rounds_are_run_only_when_named(monkeypatch):
    suite = SimpleNamespace(run=lambda short: [Figure(phrase("median"), 1)])
    monkeypatch.setattr(bench, "import_module", lambda name: suite)
    plain = [figure["suite"] for figure in tilesight("bench", "--json").answers]
    assert plain == ["live", "hints", "history", "reading"]
    assert tilesight("bench", "rounds", "--json").answer["suite"] == "rounds"


def test_a_figure_is_in_the_language_asked_for_but_keeps_its_name_in_json(monkeypatch):
    figure = Figure(phrase("speed-up"), 2.5, TIMES, at_least=10)
    monkeypatch.setattr(hints, "run", lambda short: [figure])
    words = "bench", "hints", "--lang", "de"
    assert "2,5 mal    Beschleunigung  (Ziel: mindestens 10; VERFEHLT)" in tilesight(*words).out
    answer = tilesight(*words, "--json").answer
    assert (answer["name"], answer["unit"], answer["met"]) == ("speed-up", "times", False)


def test_a_figure_knows_when_it_misses_its_aim():
    assert Figure("time", 5, at_most=5).is_met
    assert not Figure("time", 6, at_most=5).is_met
    assert not Figure("speed-up", 9, at_least=10).is_met
