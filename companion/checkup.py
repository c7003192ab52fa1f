"""What `tilesight doctor` checks. Nothing here sends anything over the network."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from companion import folder
from engine.errors import MEGABYTE, BadInput

LITTLE_SPACE = 50 * MEGABYTE
FEW_PIXELS = 1280  # across a frame; with fewer, a full table's tiles are too small


class Health(StrEnum):
    OK = "ok"
    NOTE = "note"  # Tilesight works, but not all of it
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    part: str
    health: Health
    message: str


Findings = Iterator[tuple[Health, str]]


def checkup(data_dir: Path, *, repair: bool = False) -> Iterator[Finding]:
    """Each check imports what it checks, so that a broken library fails only its own."""
    checks: dict[str, Callable[[], Findings]] = {
        "models": partial(_models, data_dir),
        "screens": _screens,
        "cameras": _cameras,
        "data folder": partial(_data_folder, data_dir, repair),
        "network": _network,
    }
    for part, check in checks.items():
        try:
            yield from (Finding(part, *found) for found in check())
        except BadInput as error:
            yield Finding(part, Health.FAILED, str(error))
        except ImportError as error:
            cure = "Install Tilesight again; on Windows, the Visual C++ Redistributable too."
            yield Finding(part, Health.FAILED, f"A library won't load ({error}). {cure}")


def _models(data_dir: Path) -> Findings:
    from companion.calibration import open_reader
    from vision.photo import decode_photo

    reader = open_reader(data_dir)
    example = (files("companion") / "examples" / "table.jpg").read_bytes()
    reading = reader.read(decode_photo(example, "The example photo"))
    if reading.tiles and not any(reading.faults):
        taught = ", with your own set taught" if reader.profile else ""
        yield Health.OK, f"They read the example's {len(reading.tiles)} tiles{taught}."
    elif reader.profile:
        yield Health.NOTE, "With your taught set they misread the example, which is another set."
    else:
        yield Health.FAILED, "They misread the example photo. Install Tilesight again."


def _screens() -> Findings:
    from flet_web import get_package_web_dir

    flet, web = version("flet"), version("flet-web")
    if flet == web and (Path(get_package_web_dir()) / "index.html").exists():
        yield Health.OK, f"Flet {flet} is installed, with the files to run offline."
    else:
        yield Health.FAILED, f"flet {flet} and flet-web {web} don't fit. Install Tilesight again."


def _cameras() -> Findings:
    from companion.cameras.sources import frames_of
    from companion.cameras.webcams import list_webcams

    webcams = list_webcams()
    if not webcams:
        yield Health.NOTE, "No webcam is connected. A phone will do, and so will no camera at all."
    for webcam in webcams:
        try:
            with closing(frames_of(webcam.source)) as frames:
                height, width = next(frames).picture.shape[:2]
        except BadInput as trouble:
            yield Health.NOTE, str(trouble)
            continue
        gives = f"Camera {webcam.source}, {webcam.name}, gives {width} by {height} pixels"
        if max(width, height) < FEW_PIXELS:
            yield Health.NOTE, f"{gives}, too few for a full table. A phone will do better."
        else:
            yield Health.OK, f"{gives}."


def _data_folder(data_dir: Path, repair: bool) -> Findings:
    try:
        with folder.claim(data_dir):
            yield Health.OK, f"Games can be saved in {data_dir}."
            yield from _games(data_dir, repair)
    except folder.AlreadyRunning as running:
        yield Health.NOTE, str(running)
    free = shutil.disk_usage(data_dir).free
    if free < LITTLE_SPACE:
        yield Health.FAILED, f"Its disk has only {free // MEGABYTE} MB free. Make some room."


def _games(data_dir: Path, repair: bool) -> Findings:
    from companion.server.keys import Keys
    from companion.storage.database import DamageError
    from companion.storage.recovery import examine, rescue
    from companion.storage.store import FILE

    path = data_dir / FILE
    Keys(data_dir)  # refuses a newer format, as it would at the app's start
    if not os.path.lexists(path):
        return
    if not os.access(path, os.W_OK):
        raise BadInput(f"{path} can't be written. Make it writable, or use another --data-dir.")
    try:
        yield Health.OK, f"{FILE} is sound. Matches in it: {examine(path)}."
    except DamageError:
        if repair:
            yield Health.NOTE, rescue(path)
        else:
            cure = "`tilesight doctor --repair` sets it aside and rescues all that it can."
            yield Health.FAILED, f"{FILE} is damaged. {cure}"


def _network() -> Findings:
    from companion.server.network import DEFAULT_PORT, LOOPBACK, lan_addresses, listen
    from companion.server.phones import NO_NETWORK

    with listen(LOOPBACK, DEFAULT_PORT) as probe:
        port = probe.getsockname()[1]
    busy = "" if port == DEFAULT_PORT else f", as port {DEFAULT_PORT} is busy"
    yield Health.OK, f"The app would be at http://{LOOPBACK}:{port}{busy}."
    addresses = lan_addresses()
    if not addresses:
        yield Health.NOTE, f"Phones can't join. {NO_NETWORK}"
        return
    best, *others = addresses
    advice = f"If they can't connect, let Python use port {port + 1} in the firewall"
    advice += f", or try --lan-address with {' or '.join(others)}." if others else "."
    yield Health.OK, f"Phones on the same Wi-Fi would use {best}. {advice}"
