"""Check what Tilesight needs of this computer, and say what to do about whatever is wrong."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from companion.checkup import Health, checkup
from companion.folder import default_data_dir


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir", type=Path, default=default_data_dir(), help="where games are kept"
    )
    parser.add_argument(
        "--repair", action="store_true", help="rescue the games from a damaged file"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each check")


def run(args: argparse.Namespace) -> int:
    failed = False
    for finding in checkup(args.data_dir.expanduser(), repair=args.repair):
        failed |= finding.health is Health.FAILED
        words = f"{finding.health.upper():<7}{finding.part}: {finding.message}"
        print(json.dumps(asdict(finding)) if args.json else words, flush=True)
    return int(failed)
