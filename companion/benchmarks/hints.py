"""How long hints and the coach take, on seeded positions."""

import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from random import Random
from statistics import median, quantiles

from companion.benchmarks import Figure, milliseconds
from engine.coach import advise, draw_odds
from engine.hints import Position, hint
from engine.notation import format_row, format_table
from engine.rules import PRESETS, STANDARD, Rules
from engine.selfplay.positions import crowded, self_played
from engine.tiles import FACES, tiles_of

SEED = 2024
POSITIONS, FEW_POSITIONS = 150, 6  # for each rule set
POSITIONS_PER_HARDEST = 15


def run(short: bool) -> Iterator[Figure]:
    count = FEW_POSITIONS if short else POSITIONS
    yield from _against_peer(count)
    hardest: list[Position] = []
    for rules in PRESETS.values():
        times = _times(hint, _positions(rules, count))
        aim = 200 if rules.tile_count <= STANDARD.tile_count else 1000
        yield Figure(f"full hint, {rules.name}, median", median(times), "ms")
        yield Figure(f"full hint, {rules.name}, 95th percentile", _p95(times), "ms", at_most=aim)
        hardest += _hardest(rules, max(count // POSITIONS_PER_HARDEST, 1))
    times = _times(hint, hardest)
    yield Figure("50-tile rack and every joker, slowest", max(times), "ms", at_most=2000)
    slowest = hardest[times.index(max(times))]
    yield Figure("its peak allocation", _peak_megabytes(slowest), "MB", at_most=300)
    positions = _positions(STANDARD, count)
    times = _times(partial(advise, rack_sizes=(7,), pool=20), positions)
    yield Figure("the coach's advice, slowest", max(times), "ms", at_most=1000)
    yield Figure("draw odds, 95th percentile", _p95(_times(draw_odds, positions)), "ms")
    yield Figure("a typed hint from a cold start", _cold_start(positions[0]), "ms", at_most=1000)


def _against_peer(count: int) -> Iterator[Figure]:
    """The peer knows no joker rules, so both play `relaxed`, after the initial meld."""
    positions = [p for p in _positions(PRESETS["relaxed"], count) if not p.opening]
    ours = _times(partial(hint, quick=True), positions)
    has_peer = find_spec("rummikub_solver") and find_spec("highspy")
    theirs = _peer_times(positions) if has_peer else []
    for name, measure in (("median", median), ("95th percentile", _p95)):
        yield Figure(f"quick hint, relaxed, {name}", measure(ours), "ms")
        if theirs:
            yield Figure(f"rummikub-solver with HiGHS, {name}", measure(theirs), "ms")
            yield Figure(f"speed-up, {name}", measure(theirs) / measure(ours), "times", at_least=10)


def _peer_times(positions: Sequence[Position]) -> list[float]:
    peer = import_module("rummikub_solver")
    rule_set = peer.RuleSet(solver_backend=peer.MILPSolver.HIGHS)
    tiles = dict(zip(FACES, rule_set.tiles, strict=True))  # colours differ only by name

    def solve(position: Position) -> None:
        state = rule_set.new_game()
        state.add_rack(*(tiles[tile] for tile in position.rack))
        state.add_table(*(tiles[tile] for tile in tiles_of(position.table)))
        rule_set.solve(state, peer.SolverMode.TILE_COUNT)

    return _times(solve, positions)


def _positions(rules: Rules, count: int) -> list[Position]:
    """Half from self-play, where many are easy, and half dealt with every joker in sight."""
    random = Random(SEED)
    dealt = [
        crowded(rules, SEED + index, random.randint(15, 80), random.randint(2, 20))
        for index in range(count // 2)
    ]
    return [*islice(self_played(rules, SEED), count - len(dealt)), *dealt]


def _hardest(rules: Rules, count: int) -> list[Position]:
    """90 tiles down where the set has that many beside the rack."""
    down = min(90, rules.tile_count - 52)
    return [crowded(rules, SEED + index, down, 50) for index in range(count)]


def _times(work: Callable[[Position], object], positions: Sequence[Position]) -> list[float]:
    return [milliseconds(partial(work, position)) for position in positions]


def _p95(times: Sequence[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def _peak_megabytes(position: Position) -> float:
    tracemalloc.start()
    hint(position)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _cold_start(position: Position) -> float:
    tiles = ["--table", format_table(position.table), "--rack", format_row(position.rack)]
    command = [sys.executable, "-m", "companion", "hint", *tiles]
    return milliseconds(partial(subprocess.run, command, check=True, capture_output=True))
