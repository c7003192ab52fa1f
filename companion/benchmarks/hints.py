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

from companion.benchmarks import TIMES, Figure, milliseconds
from engine.coach import advise, draw_odds
from engine.game import events
from engine.game.match import Result
from engine.hints import Position, hint
from engine.melds import CLASSIC
from engine.messages import Message, joined, phrase
from engine.moments import moments
from engine.notation import format_row, format_table
from engine.review import review_round
from engine.rules import PRESETS, STANDARD, Rules, preset
from engine.selfplay.positions import crowded, self_played
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import beginner
from engine.tiles import tiles_of

SEED = 2024
POSITIONS, FEW_POSITIONS = 150, 6  # for each rule set
POSITIONS_PER_HARDEST = 15
HARDEST_RACK, HARDEST_TABLE = 50, 90  # tiles
REVIEWED_TURNS = 50
FULL_HINT_MS, BIG_BOX_HINT_MS = 200, 1000  # aims for the 95th percentile

MEDIAN, P95 = phrase("median"), phrase("95th percentile")


def run(short: bool) -> Iterator[Figure]:
    count = FEW_POSITIONS if short else POSITIONS
    yield from _against_peer(count)
    yield from _twist(count)
    yield _review(count)
    hardest: list[Position] = []
    for rules in PRESETS.values():
        times = _times(hint, _positions(rules, count))
        aim = FULL_HINT_MS if rules.tile_count <= STANDARD.tile_count else BIG_BOX_HINT_MS
        name = phrase("full hint, {rules}", rules=rules.name)
        yield Figure(_of(name, MEDIAN), median(times), "ms")
        yield Figure(_of(name, P95), _p95(times), "ms", at_most=aim)
        hardest += _hardest(rules, max(count // POSITIONS_PER_HARDEST, 1))
    times = _times(hint, hardest)
    yield Figure(phrase("50-tile rack and every joker, slowest"), max(times), "ms", at_most=2000)
    slowest = hardest[times.index(max(times))]
    yield Figure(phrase("its peak allocation"), _peak_megabytes(slowest), "MB", at_most=300)
    positions = _positions(STANDARD, count)
    times = _times(partial(advise, rack_sizes=(7,), pool=20), positions)
    yield Figure(phrase("the coach's advice, slowest"), max(times), "ms", at_most=1000)
    yield Figure(_of(phrase("draw odds"), P95), _p95(_times(draw_odds, positions)), "ms")
    yield Figure(
        phrase("a typed hint from a cold start"), _cold_start(positions[0]), "ms", at_most=1000
    )


def _against_peer(count: int) -> Iterator[Figure]:
    """The peer knows no joker rules, so both play `relaxed`, after the initial meld."""
    positions = [p for p in _positions(PRESETS["relaxed"], count) if not p.opening]
    ours = _times(hint, positions)
    has_peer = find_spec("rummikub_solver") and find_spec("highspy")
    theirs = _peer_times(positions) if has_peer else []
    for name, measure in ((MEDIAN, median), (P95, _p95)):
        yield Figure(
            _of(phrase("full hint after the initial meld, relaxed"), name), measure(ours), "ms"
        )
        if theirs:
            yield Figure(_of(phrase("rummikub-solver with HiGHS"), name), measure(theirs), "ms")
            yield Figure(
                _of(phrase("speed-up"), name), measure(theirs) / measure(ours), TIMES, at_least=10
            )


def _twist(count: int) -> Iterator[Figure]:
    """After the initial meld, as the positions before it are all easy."""
    opened = (position for position in self_played(preset("twist"), SEED) if not position.opening)
    times = _times(hint, list(islice(opened, count)))
    name = phrase("full hint, self-played Twist")
    yield Figure(_of(name, MEDIAN), median(times), "ms")
    yield Figure(_of(name, P95), _p95(times), "ms", at_most=BIG_BOX_HINT_MS)


def _review(count: int) -> Figure:
    """The slowest of some rounds between beginners, who leave the most moves to be found."""
    times = []
    for seed in range(SEED, SEED + max(count // POSITIONS_PER_HARDEST, 1)):
        game = SelfPlayedRound(STANDARD, [beginner] * STANDARD.most_players, seed)
        result = Result(game.state, game.score, events.RoundScored(1, game.racks))
        times.append(
            milliseconds(partial(_review_with_moments, result)) * REVIEWED_TURNS / len(game.turns)
        )
    name = phrase("a review of {count} turns, slowest", count=REVIEWED_TURNS)
    return Figure(name, max(times), "ms", at_most=2000)


def _review_with_moments(result: Result) -> None:
    moments(result, review_round(result), result.round.players)


def _peer_times(positions: Sequence[Position]) -> list[float]:
    peer = import_module("rummikub_solver")
    rule_set = peer.RuleSet(solver_backend=peer.MILPSolver.HIGHS)
    tiles = dict(zip(CLASSIC.faces, rule_set.tiles, strict=True))  # colours differ only by name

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
    """With fewer tiles down where the set has too few beside the rack."""
    down = min(HARDEST_TABLE, rules.tile_count - HARDEST_RACK - 2)
    return [crowded(rules, SEED + index, down, HARDEST_RACK) for index in range(count)]


def _times(work: Callable[[Position], object], positions: Sequence[Position]) -> list[float]:
    return [milliseconds(partial(work, position)) for position in positions]


def _of(what: Message, statistic: Message) -> Message:
    return joined(what, statistic, between=", ")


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
