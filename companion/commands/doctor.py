"""`tilesight doctor`: what Tilesight needs of this computer. It sends nothing over the network."""

import argparse
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from companion import folder
from companion.commands.arguments import add_data_dir_argument
from companion.commands.terminal import in_words, json_line
from engine.errors import MEGABYTE, BadInput
from engine.messages import Message, joined, phrase

LITTLE_SPACE = 50 * MEGABYTE
FEW_PIXELS = 1280  # across a frame; with fewer, a full table's tiles are too small


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # Tilesight works, but not all of it
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    part: Message
    health: Health
    message: str


Findings = Iterator[tuple[Health, str]]

_LABELS = {
    Health.OK: Message("health", "OK"),
    Health.NOTE: Message("health", "NOTE"),
    Health.FAILED: Message("health", "FAILED"),
}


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
    width = max(len(in_words(label)) for label in _LABELS.values())
    for finding in _checkup(args.data_dir, repair=args.repair):
        failed |= finding.health is Health.FAILED
        if args.json:
            line = json_line(asdict(finding) | {"part": finding.part.wordings[0]})  # a code
        else:
            label, part = in_words(_LABELS[finding.health]), in_words(finding.part)
            line = f"{label:<{width}} {part}: {in_words(finding.message)}"
        print(line, flush=True)
    return int(failed)


def _checkup(data_dir: Path, *, repair: bool) -> Iterator[Finding]:
    """Each check imports what it checks, so that a broken library fails only its own."""
    checks: dict[Message, Callable[[], Findings]] = {
        Message("checked-part", "models"): partial(_models, data_dir),
        Message("checked-part", "screens"): _screens,
        Message("checked-part", "cameras"): _cameras,
        Message("checked-part", "data folder"): partial(_data_folder, data_dir, repair),
        Message("checked-part", "network"): _network,
    }
    for part, check in checks.items():
        try:
            yield from (Finding(part, *found) for found in check())
        except BadInput as error:
            yield Finding(part, Health.FAILED, error.message)
        except ImportError as error:
            broken = Message(
                "library-will-not-load",
                "A library won't load ({error}). "
                "Install Tilesight again; on Windows, the Visual C++ Redistributable too.",
                error=str(error),
            )
            yield Finding(part, Health.FAILED, broken)


def _models(data_dir: Path) -> Findings:
    from companion.calibration import open_reader
    from vision.photo import decode_photo

    reader = open_reader(data_dir)
    example = (files("companion") / "examples" / "table.jpg").read_bytes()
    reading = reader.read(decode_photo(example, phrase("The example photo")))
    count, is_right = len(reading.tiles), reading.tiles and not any(reading.faults)
    if is_right and reader.profile:
        yield (
            Health.OK,
            Message(
                "models-read-taught",
                "They read the example's {count} tiles, with your own set taught.",
                count=count,
            ),
        )
    elif is_right:
        yield (
            Health.OK,
            Message("models-read", "They read the example's {count} tiles.", count=count),
        )
    elif reader.profile:
        yield (
            Health.NOTE,
            Message(
                "taught-set-misreads",
                "With your taught set they misread the example, which is another set.",
            ),
        )
    else:
        yield (
            Health.FAILED,
            Message("models-misread", "They misread the example photo. Install Tilesight again."),
        )


def _screens() -> Findings:
    from flet_web import get_package_web_dir

    flet, web = version("flet"), version("flet-web")
    if flet == web and (Path(get_package_web_dir()) / "index.html").exists():
        yield (
            Health.OK,
            Message(
                "flet-installed",
                "Flet {flet} is installed, with the files to run offline.",
                flet=flet,
            ),
        )
    else:
        yield (
            Health.FAILED,
            Message(
                "flet-mismatch",
                "flet {flet} and flet-web {web} don't fit. Install Tilesight again.",
                flet=flet,
                web=web,
            ),
        )


def _cameras() -> Findings:
    from companion.cameras.sources import NO_FFMPEG, frames_of, plays_videos
    from companion.cameras.webcams import list_webcams

    if not plays_videos():
        yield Health.NOTE, NO_FFMPEG
    webcams = list_webcams()
    if not webcams:
        yield (
            Health.NOTE,
            Message(
                "no-webcam",
                "No webcam is connected. A phone will do, and so will no camera at all.",
            ),
        )
    for webcam in webcams:
        try:
            with closing(frames_of(webcam.source)) as frames:
                height, width = next(frames).picture.shape[:2]
        except BadInput as trouble:
            yield Health.NOTE, trouble.message
            continue
        gives = {"number": webcam.source, "name": webcam.name, "width": width, "height": height}
        if max(width, height) < FEW_PIXELS:
            yield (
                Health.NOTE,
                Message(
                    "webcam-too-small",
                    "Camera {number}, {name}, gives {width} by {height} pixels, "
                    "too few for a full table. A phone will do better.",
                    **gives,
                ),
            )
        else:
            yield (
                Health.OK,
                Message(
                    "webcam-works",
                    "Camera {number}, {name}, gives {width} by {height} pixels.",
                    **gives,
                ),
            )


def _data_folder(data_dir: Path, repair: bool) -> Findings:
    try:
        with folder.claim(data_dir):
            yield (
                Health.OK,
                Message("folder-works", "Games can be saved in {folder}.", folder=data_dir),
            )
            yield from _games(data_dir, repair)
    except folder.AlreadyRunning as running:
        yield Health.NOTE, running.message
    free = shutil.disk_usage(data_dir).free
    if free < LITTLE_SPACE:
        yield (
            Health.FAILED,
            Message(
                "disk-nearly-full",
                "Its disk has only {free} MB free. Make some room.",
                free=free // MEGABYTE,
            ),
        )


def _games(data_dir: Path, repair: bool) -> Findings:
    from companion.server.keys import Keys
    from companion.storage.contents import Contents
    from companion.storage.store import FILE, Store

    path = data_dir / FILE
    Keys(data_dir)  # refuses a newer format, as it would at the app's start
    if not os.path.lexists(path):
        return
    if not os.access(path, os.W_OK):
        raise BadInput(
            Message(
                "games-read-only",
                "{path} can't be written. Make it writable, or use another --data-dir.",
                path=path,
            )
        )
    contents = Contents.read(path)
    count = len(contents.replayed())
    if contents.is_sound:
        yield (
            Health.OK,
            Message(
                "games-sound",
                "{file} is sound. Matches in it: {matches}.",
                file=FILE,
                matches=count,
            ),
        )
    elif repair:
        yield Health.NOTE, Store(data_dir, check=True).notice
    else:
        yield (
            Health.FAILED,
            Message(
                "games-damaged",
                "{file} is damaged. "
                "`tilesight doctor --repair` sets it aside and rescues all that it can.",
                file=FILE,
            ),
        )


def _network() -> Findings:
    from companion.server.network import DEFAULT_PORT, LOOPBACK, lan_addresses, listen
    from companion.server.phones import NO_NETWORK

    with listen(LOOPBACK, DEFAULT_PORT) as probe:
        port = probe.getsockname()[1]
    url = f"http://{LOOPBACK}:{port}"
    if port == DEFAULT_PORT:
        yield Health.OK, Message("app-address", "The app would be at {url}.", url=url)
    else:
        yield (
            Health.OK,
            Message(
                "app-address-moved",
                "The app would be at {url}, as port {usual} is busy.",
                url=url,
                usual=DEFAULT_PORT,
            ),
        )
    addresses = lan_addresses()
    if not addresses:
        yield Health.NOTE, joined(phrase("Phones can't join."), NO_NETWORK)
        return
    best, *others = addresses
    advice = Message(
        "phones-address",
        "Phones on the same Wi-Fi would use {address}. "
        "If they can't connect, let Python use ports {secure} and {plain} in the firewall.",
        address=best,
        secure=port + 1,
        plain=port + 2,
    )
    choice = Message(
        "other-addresses",
        "Or try --lan-address with {addresses}.",
        addresses=", ".join(others),
    )
    yield Health.OK, joined(advice, choice if others else "")
