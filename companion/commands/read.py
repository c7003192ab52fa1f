"""`tilesight read`: the tiles and rows in photos."""

import argparse
import sys
import time
from pathlib import Path

import cv2
from tqdm import tqdm

from companion.calibration import open_reader
from companion.commands.arguments import (
    add_data_dir_argument,
    add_rules_argument,
    chosen_rules,
    expanded,
)
from companion.commands.terminal import BAD_INPUT, PROGRESS_BAR, json_line
from engine.errors import BadInput, system_cause
from engine.messages import Message, joined, phrase, plural_phrase
from engine.notation import format_row, row_as_list
from vision.drawing import draw_reading
from vision.photo import load_photo
from vision.reading import Picture, Reading, SeenTile

_PROGRESS_FROM = 4  # photos


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", metavar="PHOTO")
    parser.add_argument(
        "--rack", action="store_true", help=phrase("the photos show racks, not melds")
    )
    parser.add_argument("--draw", type=Path, metavar="DIR", help=phrase("save marked copies there"))
    parser.add_argument(
        "--json", action="store_true", help=phrase("print a line of JSON for each photo")
    )
    add_rules_argument(parser)
    add_data_dir_argument(parser)


def run(args: argparse.Namespace) -> int:
    rules, reader, status = chosen_rules(args), open_reader(args.data_dir, threads=0), 0
    names = expanded(args.photos)
    # None shows the bar on a terminal only, so that scripts get nothing but errors on stderr.
    hidden = None if len(names) >= _PROGRESS_FROM else True
    for name in tqdm(names, bar_format=PROGRESS_BAR, leave=False, disable=hidden):
        start = time.perf_counter()
        try:
            picture = load_photo(name)
            reading = reader.read(picture, rack=args.rack, copies=rules.copies, melds=rules.melds)
            ms = 1000 * (time.perf_counter() - start)
            if args.draw:
                _save(draw_reading(picture, reading), args.draw, Path(name).stem)
        except BadInput as error:
            status = BAD_INPUT
            tqdm.write(joined("tilesight", error.message, between=": "), sys.stderr)
            if args.json:
                tqdm.write(json_line({"image": name, "error": error.message}), sys.stdout)
            continue
        said = json_line(_as_json(name, reading, ms)) if args.json else _as_text(name, reading)
        tqdm.write(said, sys.stdout)
    return status


def _save(picture: Picture, folder: Path, stem: str) -> None:
    """Never over another file, which might be the photo itself or another of the same name."""
    path, copy = folder / f"{stem}.png", 1
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while path.exists():
            copy += 1
            path = folder / f"{stem}-{copy}.png"
        path.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
    except OSError as error:
        raise BadInput(
            Message(
                "cannot-save-drawing",
                "Cannot save a drawing in {folder}: {cause}.",
                folder=folder,
                cause=system_cause(error),
            )
        ) from None


def _as_json(name: str, reading: Reading, ms: float) -> dict[str, object]:
    tiles = [
        {
            "tile": str(seen.tile),
            "confidence": round(seen.confidence, 4),
            "unsure": seen.unsure,
            "corners": [[round(x, 1), round(y, 1)] for x, y in seen.corners.tolist()],
            "inferred": seen.inferred,
            "alternatives": row_as_list(seen.alternatives if seen.unsure else ()),
        }
        for seen in reading.tiles
    ]
    rows = [
        {"tiles": list(row), "legal": None if reading.is_rack else not fault, "reason": fault}
        for row, fault in zip(reading.rows, reading.faults, strict=True)
    ]
    return {
        "image": name,
        "width": reading.width,
        "height": reading.height,
        "ms": round(ms, 1),
        "warnings": list(reading.warnings),
        "tiles": tiles,
        "rows": rows,
    }


def _as_text(name: str, reading: Reading) -> str:
    lines: list[str] = [
        plural_phrase(
            "{name}: {count} tile", "{name}: {count} tiles", len(reading.tiles), name=name
        )
    ]
    for row, fault in zip(reading.table, reading.faults, strict=True):
        lines.append(joined(format_row(row), fault or "", between="   <- "))
    lines += [_doubt(seen) for seen in reading.tiles if seen.unsure]
    return joined(*lines, *reading.warnings, between="\n  ")


def _doubt(seen: SeenTile) -> str:
    tiles = {"tile": str(seen.tile), "other": str(seen.alternatives[0])}
    if seen.inferred:
        return phrase("Unsure of {tile}, which its row suggests: it may be {other}.", **tiles)
    return phrase("Unsure of {tile}: it may be {other}.", **tiles)
