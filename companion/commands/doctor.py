"""Check what Tilesight needs of this computer, and say what to do about whatever is wrong."""

import argparse
from dataclasses import asdict

from companion.checkup import Health, checkup
from companion.commands.arguments import add_data_dir_argument
from companion.commands.terminal import in_words, json_line
from engine.messages import phrase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_dir_argument(parser)
    parser.add_argument(
        "--repair", action="store_true", help=phrase("rescue the games from a damaged file")
    )
    parser.add_argument(
        "--json", action="store_true", help=phrase("print a line of JSON for each check")
    )


def run(args: argparse.Namespace) -> int:
    failed = False
    for finding in checkup(args.data_dir, repair=args.repair):
        failed |= finding.health is Health.FAILED
        words = f"{finding.health.upper():<7}{in_words(finding.part)}: {in_words(finding.message)}"
        print(json_line(asdict(finding)) if args.json else words, flush=True)
    return int(failed)
