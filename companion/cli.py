"""The `tilesight` command: finds the module of a sub-command and runs it."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from engine.errors import BadInput

# Each is a module of companion.commands, imported only when it is run: the rule book must not
# wait for OpenCV or Flet to load.
COMMANDS = {
    "serve": "Start the app and open it in the browser (the default)",
    "read": "Find the tiles and rows in photos",
    "teach": "Learn your own set of tiles from a photo",
    "check": "Say whether a table is legal, and if not, why",
    "judge": "Say whether a turn was legal",
    "hint": "Show the best move, in steps",
    "repair": "Show the fewest steps that make a table legal again",
    "score": "Score a finished round",
    "watch": "Follow a camera, a stream or a video, and print each settled table",
    "doctor": "Check the models, cameras, data folder and network",
    "rules": "List the rule sets, or explain one",
    "simulate": "Compare strategies in seeded self-play",
    "bench": "Measure the speed and accuracy on this computer",
}
DEFAULT_COMMAND = "serve"

BAD_INPUT = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)
    except BadInput as error:
        print("tilesight:", " ".join(str(error).splitlines()), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        with suppress(OSError, ValueError):  # Python would complain again as it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader has gone, as `head` does
            return 0
        print("tilesight:", error, file=sys.stderr)
        return BAD_INPUT
    return status


def _run(words: list[str]) -> int:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, DEFAULT_COMMAND)
    if words[0] == "--version":
        print("tilesight", import_module("importlib.metadata").version("tilesight"))
        return 0
    parser = _Parser(
        prog="tilesight",
        description="A camera referee, scorekeeper and coach for Rummikub played with real tiles.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, job in COMMANDS.items():
        command_parser = commands.add_parser(name, help=job, description=f"{job}.")
        if name == words[0]:
            command = import_module(f"companion.commands.{name}")
            command.add_arguments(command_parser)
            command_parser.set_defaults(run=command.run)
    args = parser.parse_args(words)
    return int(args.run(args))
