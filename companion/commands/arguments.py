"""The arguments that several commands share."""

import argparse
import glob
import os
from pathlib import Path

from companion.commands.terminal import warn
from companion.commands.text_files import in_file, is_path, opened, text_in
from companion.folder import default_data_dir
from engine.errors import BadInput
from engine.messages import Message, phrase
from engine.rules import PRESETS, STANDARD, Box, Rules, idle_fields, in_box, parse_rule_file, preset


def add_rules_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        default=STANDARD.name,
        metavar="NAME",
        help=phrase(
            "a rule set (see tilesight rules) or a TOML file of house rules; default %(default)s"
        ),
    )
    add_box_argument(parser)


def add_box_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--box",
        type=str.lower,
        choices=list(map(str, Box)),
        help=phrase("the tiles to play these rules with: the classic 106, or 160 with four jokers"),
    )


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_argument(parser)
    parser.add_argument("--json", action="store_true", help=phrase("print one line of JSON"))
    add_data_dir_argument(parser)


def add_data_dir_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=lambda text: Path(os.path.expanduser(text)),  # noqa: PTH111
        default=default_data_dir(),
        metavar="DIR",
        help=phrase("where games and a taught tile set are kept"),
    )


def chosen_rules(args: argparse.Namespace) -> Rules:
    rules = load_rules(args.rules)
    return in_box(rules, Box(args.box)) if args.box else rules


def load_rules(name: str) -> Rules:
    """A preset by its name, or house rules from the file at that path."""
    if name in PRESETS or not is_path(name):
        return preset(name)
    with opened(Path(name)) as file:
        text = text_in(file)
    try:
        rules = parse_rule_file(text)
    except BadInput as error:
        raise BadInput(in_file(name, error.message)) from error
    for field in idle_fields(rules):
        warn(
            in_file(name, Message("idle-rule", "{field} has no effect in this game.", field=field))
        )
    return rules


def expanded(names: list[str]) -> list[str]:
    """With patterns such as *.jpg filled in, which Windows' shells leave to the program."""

    def matches(name: str) -> list[str]:
        return [] if os.path.lexists(name) else sorted(glob.glob(name))  # noqa: PTH207

    return [match for name in names for match in matches(name) or [name]]
