"""`tilesight bench`: measure the product on this computer."""

import argparse
import json
import os
import platform
from dataclasses import asdict
from importlib import import_module

from companion.benchmarks import SUITES, USUAL_SUITES, Figure
from companion.commands.terminal import in_words, json_line
from engine.errors import BadInput, quoted
from engine.messages import Message, joined, phrase, plural_phrase
from engine.words import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "suites",
        nargs="*",
        metavar="SUITE",
        help=phrase(
            "{suites}; default all but the last two, which take long", suites=listed(SUITES, "or")
        ),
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
        print(
            plural_phrase(
                "{system}, {count} core, Python {python}",
                "{system}, {count} cores, Python {python}",
                os.cpu_count() or 1,
                system=platform.platform(),
                python=platform.python_version(),
            )
        )
    for name in args.suites or USUAL_SUITES:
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
            print(_as_json(name, figure) if args.json else _line(figure), flush=True)
    return 0


def _as_json(suite: str, figure: Figure) -> str:
    """In English whatever the language, since programs know a figure by its name."""
    return json.dumps({"suite": suite, **asdict(figure), "met": figure.is_met})


def _line(figure: Figure) -> str:
    value, unit = in_words(phrase("{value:.4g}", value=figure.value)), in_words(figure.unit)
    return f"{value:>9} {unit:<6} {in_words(joined(figure.name, _aim(figure), between='  '))}"


def _aim(figure: Figure) -> str:
    bounds = []
    if figure.at_least is not None:
        bounds.append(phrase("at least {bound:g}", bound=figure.at_least))
    if figure.at_most is not None:
        bounds.append(phrase("at most {bound:g}", bound=figure.at_most))
    if not figure.is_met:
        return phrase("(aim: {aim}; MISSED)", aim=listed(bounds))
    return phrase("(aim: {aim})", aim=listed(bounds)) if bounds else ""
