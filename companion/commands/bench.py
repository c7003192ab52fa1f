"""`tilesight bench`: measure the product on this computer."""

import argparse
import os
import platform
from dataclasses import asdict
from importlib import import_module

from companion.benchmarks import SUITES, Figure
from companion.commands.terminal import in_words, json_line
from engine.errors import BadInput, quoted
from engine.messages import Message, phrase
from engine.words import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "suites",
        nargs="*",
        metavar="SUITE",
        help=phrase("{suites}; default all", suites=listed(SUITES, "or")),
    )
    parser.add_argument(
        "--short", action="store_true", help=phrase("few samples: a quick, rough run")
    )
    parser.add_argument(
        "--json", action="store_true", help=phrase("print a line of JSON for each figure")
    )


def run(args: argparse.Namespace) -> int:
    for name in args.suites:
        if name not in SUITES:
            raise BadInput(
                Message(
                    "no-such-suite",
                    "There is no suite {name}. Choose {suites}.",
                    name=quoted(name),
                    suites=listed(SUITES, "or"),
                )
            )
    if not args.json:
        print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in args.suites or SUITES:
        try:
            suite = import_module(f"companion.benchmarks.{name}")
        except ModuleNotFoundError as error:
            reason = Message(
                "suite-needs-checkout",
                "The {suite} suite needs {module}: run it in a checkout of the project.",
                suite=name,
                module=error.name,
            )
            if args.suites:
                raise BadInput(reason) from error
            print(
                json_line({"suite": name, "skipped": reason})
                if args.json
                else f"\n{in_words(reason)}"
            )
            continue
        if not args.json:
            print(f"\n{name}", flush=True)
        for figure in suite.run(args.short):
            as_json = json_line({"suite": name, **asdict(figure), "met": figure.is_met})
            print(as_json if args.json else _line(figure), flush=True)
    return 0


def _line(figure: Figure) -> str:
    bounds = {"at least": figure.at_least, "at most": figure.at_most}
    aim = listed(f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None)
    note = f"(aim: {aim}{'' if figure.is_met else '; MISSED'})" if aim else ""
    return f"  {figure.name:<58} {figure.value:>9.4g} {figure.unit:<6} {note}".rstrip()
