"""The arguments that several commands share."""

import argparse
import glob
import os
from pathlib import Path

from companion.commands.text_files import is_path, opened, text_in
from companion.folder import default_data_dir
from engine.errors import BadInput
from engine.rules import PRESETS, STANDARD, Rules, parse_rule_file, preset


def add_rules_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        default=STANDARD.name,
        metavar="NAME",
        help="a rule set (see tilesight rules) or a TOML file of house rules; default %(default)s",
    )


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_argument(parser)
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    add_data_dir_argument(parser)


def add_data_dir_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=lambda text: Path(os.path.expanduser(text)),  # noqa: PTH111
        default=default_data_dir(),
        metavar="DIR",
        help="where games and a taught tile set are kept",
    )


def load_rules(name: str) -> Rules:
    """A preset by its name, or house rules from the file at that path."""
    if name in PRESETS or not is_path(name):
        return preset(name)
    with opened(Path(name)) as file:
        text = text_in(file)
    try:
        return parse_rule_file(text)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from error


def expanded(names: list[str]) -> list[str]:
    """With patterns such as *.jpg filled in, which Windows' shells leave to the program."""

    def matches(name: str) -> list[str]:
        return [] if os.path.lexists(name) else sorted(glob.glob(name))  # noqa: PTH207

    return [match for name in names for match in matches(name) or [name]]
