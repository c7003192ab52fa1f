"""The `tilesight` command: finds the module of a sub-command and runs it."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from companion.commands.terminal import BAD_INPUT, choose_language, in_words, plain_output, warn
from companion.languages import CODES
from engine.errors import BadInput
from engine.messages import Message, phrase
from engine.words import listed

# Each is a module of companion.commands, imported only when it is run: the rule book must not
# wait for OpenCV or Flet to load.
COMMANDS = {
    "serve": phrase("Start the app and open it in the browser (the default)"),
    "read": phrase("Find the tiles and rows in photos"),
    "teach": phrase("Learn your own set of tiles from a photo"),
    "check": phrase("Say whether a table is legal, and if not, why"),
    "judge": phrase("Say whether a turn was legal"),
    "hint": phrase("Show the best move, in steps"),
    "repair": phrase("Show the fewest steps that make a table legal again"),
    "review": phrase("Show what could have been played in a finished round"),
    "score": phrase("Score a finished round"),
    "watch": phrase("Follow a camera, a stream or a video, and print each settled table"),
    "doctor": phrase("Check the models, cameras, data folder and network"),
    "rules": phrase("List the rule sets, or explain one"),
    "simulate": phrase("Compare strategies in seeded self-play"),
    "bench": phrase("Measure the speed and accuracy on this computer"),
}
DEFAULT_COMMAND = "serve"

# Python ships no translations of argparse's own words. These are the ones that people meet.
ARGPARSE_WORDS = (
    phrase("usage: "),
    phrase("positional arguments"),
    phrase("options"),
    phrase("show this help message and exit"),
    phrase("the following arguments are required: %s"),
    phrase("unrecognized arguments: %s"),
    phrase("expected one argument"),
    phrase("not allowed with argument %s"),
    phrase("invalid choice: %(value)r (choose from %(choices)s)"),
    phrase("invalid %(type)s value: %(value)r"),
    phrase("ambiguous option: %(option)s could match %(matches)s"),
    phrase("ignored explicit argument %r"),
)

INTERRUPTED = 130


class _Once(argparse.Action):
    """Stores a flag's value as argparse does, but says so when that drops an earlier one."""

    is_given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if self.is_given and getattr(namespace, self.dest) != values:
            warn(
                Message(
                    "flag-repeated",
                    "{flag} is given more than once; the last one counts.",
                    flag=option_string,
                )
            )
        self.is_given = True
        setattr(namespace, self.dest, values)


class _Group:
    """A group of arguments whose help is in the user's language."""

    def __init__(self, group: Any) -> None:
        self._group = group

    def add_argument(self, *names: str, **options: Any) -> Any:
        return self._group.add_argument(*names, **_worded(options))

    def add_mutually_exclusive_group(self, **options: Any) -> "_Group":
        return _Group(self._group.add_mutually_exclusive_group(**options))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._group, name)


def _worded(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"help": in_words(options["help"])} if "help" in options else options


class _Parser(argparse.ArgumentParser):
    """Help is translated as it is given, since argparse makes mere text of it."""

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        return super().add_argument(*names, **_worded(options))

    def add_argument_group(self, *args: Any, **options: Any) -> Any:
        return _Group(super().add_argument_group(*map(in_words, args), **options))

    def add_mutually_exclusive_group(self, **options: Any) -> Any:
        return _Group(super().add_mutually_exclusive_group(**options))

    def format_help(self) -> str:
        self.description = self.description and in_words(self.description)
        self.epilog = self.epilog and in_words(self.epilog)
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        # argparse has made mere text of the error that it is handling, which may hold a Message.
        if isinstance(error := sys.exception(), argparse.ArgumentError) and error.argument_name:
            message = phrase(
                "argument {name}: {cause}", name=error.argument_name, cause=error.message
            )
        raise BadInput(
            Message("usage", "{cause} (see {command} --help)", cause=message, command=self.prog)
        )


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    vars(argparse)["_"] = _argparse_words
    with plain_output():
        return _status(list(sys.argv[1:] if argv is None else argv))


def _argparse_words(english: str) -> str:
    return in_words(next((words for words in ARGPARSE_WORDS if words == english), english))


def _status(words: list[str]) -> int:
    try:
        status = _run(words)
        print(end="", flush=True)
    except BadInput as error:
        print("tilesight:", " ".join(in_words(error.message).splitlines()), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        with suppress(OSError, ValueError):  # Python would complain again as it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # The reader has gone, as `head` does. Windows has another number for that.
        if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL):
            return 0
        print("tilesight:", error, file=sys.stderr)
        return BAD_INPUT
    return status


def _run(words: list[str]) -> int:
    # The language comes first, since help and errors are in it.
    first = _Parser(prog="tilesight", add_help=False, allow_abbrev=False)
    _add_language_argument(first)
    chosen, words = first.parse_known_args(words)
    is_json = any(word.split("=")[0] in ("--json", "--batch") for word in words)
    choose_language(chosen.lang, is_json=is_json)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, DEFAULT_COMMAND)
    if words[0] == "--version":
        print("tilesight", import_module("importlib.metadata").version("tilesight"))
        return 0
    parser = _Parser(
        prog="tilesight",
        description=phrase(
            "A camera referee, scorekeeper and coach for Rummikub played with real tiles."
        ),
    )
    parser.add_argument("--version", action="store_true", help=phrase("show the version and exit"))
    commands = parser.add_subparsers(title=phrase("commands"), metavar="COMMAND", required=True)
    for name, job in COMMANDS.items():
        about = phrase("{job}.", job=job)
        command_parser = commands.add_parser(name, help=in_words(job), description=about)
        if name == words[0]:
            command = import_module(f"companion.commands.{name}")
            command_parser.register("action", None, _Once)
            command.add_arguments(command_parser)
            _add_language_argument(command_parser)
            command_parser.set_defaults(run=command.run)
    args = parser.parse_args(words)
    if args.lang is not None:  # abbreviated, and so not seen above
        choose_language(args.lang, is_json=is_json)
    return int(args.run(args))


def _add_language_argument(parser: argparse.ArgumentParser) -> None:
    codes = listed(CODES, "or")
    parser.add_argument(
        "--lang",
        metavar="CODE",
        action=_Once,
        help=phrase("{codes}; default the system's language", codes=codes),
    )
