"""`tilesight simulate`: seeded self-play between named strategies."""

import argparse
import os
import signal
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from multiprocessing import get_context

from tqdm import tqdm

from companion.commands.arguments import add_rules_argument, chosen_rules
from companion.commands.terminal import PROGRESS_BAR, json_line, warn
from engine.errors import BadInput, quoted
from engine.messages import Message, phrase
from engine.rules import Rules
from engine.rules.rule_set import FEWEST_PLAYERS
from engine.selfplay.contest import (
    CONFIDENCE,
    DealResult,
    Performance,
    deal_seeds,
    performances,
    play_deal,
)
from engine.selfplay.strategies import STRATEGIES
from engine.words import listed

FEWEST_DEALS = 2  # for an interval
MOST_GAMES = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "strategies",
        nargs="*",
        default=["coach", "most-tiles"],
        metavar="STRATEGY",
        help=phrase(
            "one for each player: {names}; default coach most-tiles", names=listed(STRATEGIES, "or")
        ),
    )
    parser.add_argument("--games", type=int, default=200, help=phrase("rounded up to whole deals"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help=phrase("processes; default one for each core"))
    add_rules_argument(parser)
    parser.add_argument("--json", action="store_true", help=phrase("print one line of JSON"))


def run(args: argparse.Namespace) -> int:
    rules, names = chosen_rules(args), args.strategies
    _check(args, rules)
    seeds = deal_seeds(args.seed, max(-(-args.games // len(names)), FEWEST_DEALS))
    games, deals = len(seeds) * len(names), []
    jobs = min(args.jobs or _cores(), _cores(), len(seeds))
    if (args.jobs or 0) > _cores():
        warn(
            Message("too-many-jobs", "--jobs is cut to {cores}, one for each core.", cores=_cores())
        )
    # None shows the bar on a terminal only.
    with tqdm(total=games, bar_format=PROGRESS_BAR, leave=False, disable=None) as progress:
        for deal in _play(names, rules, seeds, jobs):
            deals.append(deal)
            progress.update(len(names))
    results = performances(names, deals)
    if args.json:
        setting = {"rules": rules.name, "games": games, "deals": len(seeds), "seed": args.seed}
        print(json_line({**setting, "confidence": CONFIDENCE, "players": [*map(asdict, results)]}))
    else:
        print(
            phrase(
                "{games:,} games on {deals:,} deals, {rules} rules, seed {seed}.",
                games=games,
                deals=len(seeds),
                rules=rules.name,
                seed=args.seed,
            )
        )
        print(phrase("In brackets: {level:.0%} confidence intervals.", level=CONFIDENCE))
        print(*map(_line, results), sep="\n")
    return 0


def _check(args: argparse.Namespace, rules: Rules) -> None:
    for name in args.strategies:
        if name not in STRATEGIES:
            raise BadInput(
                Message(
                    "no-such-strategy",
                    "There is no strategy {name}. Choose {names}.",
                    name=quoted(name),
                    names=listed(STRATEGIES, "or"),
                )
            )
    if not FEWEST_PLAYERS <= len(args.strategies) <= rules.most_players:
        raise BadInput(
            Message(
                "strategy-count",
                "Name a strategy for each of {fewest} to {most} players.",
                fewest=FEWEST_PLAYERS,
                most=rules.most_players,
            )
        )
    if not 1 <= args.games <= MOST_GAMES:
        raise BadInput(
            Message("game-count", "--games must be from 1 to {most:,}.", most=MOST_GAMES)
        )
    if args.jobs is not None and args.jobs < 1:
        raise BadInput(Message("job-count", "--jobs must be 1 or more."))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play(
    names: Sequence[str], rules: Rules, seeds: list[int], jobs: int
) -> Iterator[list[DealResult]]:
    play = partial(play_deal, names, rules)
    if jobs == 1:
        yield from map(play, seeds)
        return
    # Only this process answers Ctrl-C; leaving the pool ends the others.
    ignoring_interrupts = (signal.SIGINT, signal.SIG_IGN)
    with get_context("spawn").Pool(jobs, signal.signal, ignoring_interrupts) as pool:
        yield from pool.imap(play, seeds)


def _line(performance: Performance) -> str:
    wins, points = performance.win_rate, performance.points
    return phrase(
        "{name:<12} wins {wins:6.1%} ({fewest:.1%} to {most:.1%})"
        "   points a game {points:+6.1f} ({low:+.1f} to {high:+.1f})",
        name=performance.strategy,
        wins=wins.mean,
        fewest=wins.low,
        most=wins.high,
        points=points.mean,
        low=points.low,
        high=points.high,
    )
