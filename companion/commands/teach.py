"""`tilesight teach`: learn the user's own set from photos, or forget it."""

import argparse
from dataclasses import asdict

from companion.calibration import forget_set, open_reader, teach_from_photos
from companion.commands.arguments import add_data_dir_argument, expanded
from companion.commands.terminal import json_line
from engine.errors import BadInput
from engine.messages import Message, joined, phrase
from vision.photo import load_photo
from vision.teaching.lessons import HOW_TO_LAY_OUT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = HOW_TO_LAY_OUT
    parser.add_argument("photos", nargs="*", metavar="PHOTO", help=phrase("one or two"))
    parser.add_argument("--forget", action="store_true", help=phrase("remove the taught set"))
    parser.add_argument("--json", action="store_true", help=phrase("print JSON"))
    add_data_dir_argument(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.photos) == args.forget:
        raise BadInput(
            joined(Message("teach-what", "Give photos of your set, or --forget."), HOW_TO_LAY_OUT)
        )
    if args.forget:
        outcome = forget_set(None, args.data_dir)
    else:
        pictures = [load_photo(name) for name in expanded(args.photos)]
        outcome = teach_from_photos(open_reader(args.data_dir), pictures, args.data_dir)
    print(json_line(asdict(outcome)) if args.json else outcome.text)
    return 0 if outcome.accepted or args.forget else 1
