"""Check what Tilesight needs of this computer, and say what to do about whatever is wrong."""

import argparse
import json
from dataclasses import asdict

from companion.checkup import Health, checkup
from companion.commands.arguments import add_data_dir_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_dir_argument(parser)
    parser.add_argument(
        "--repair", action="store_true", help="rescue the games from a damaged file"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each check")


def run(args: argparse.Namespace) -> int:
    failed = False
    for finding in checkup(args.data_dir, repair=args.repair):
        failed |= finding.health is Health.FAILED
        words = f"{finding.health.upper():<7}{finding.part}: {finding.message}"
        print(json.dumps(asdict(finding)) if args.json else words, flush=True)
    return int(failed)
