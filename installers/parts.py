"""What the builds share: running other programs, and the licences of the parts that they ship."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import Distribution
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|^ofl\.", re.IGNORECASE)


class Part(NamedTuple):
    name: str
    version: str
    licence: str
    texts: list[Path]


def part_of(library: Distribution) -> Part:
    about = library.metadata.json
    classes = [each for each in about.get("classifier", ()) if each.startswith("License")]
    names = about.get("license_expression"), *classes, about.get("license"), "see its folder"
    licence = str(next(filter(None, names))).splitlines()[0].rpartition(" :: ")[2]
    texts = [
        Path(file.locate())
        for file in library.files or ()
        if LICENCE_FILE.search(file.name) and file.suffix != ".py"
    ]
    return Part(library.name, library.version, licence, texts)


def need(programs: dict[str, str]) -> None:
    """Each program, with what to install in order to have it."""
    if missing := [package for program, package in programs.items() if not shutil.which(program)]:
        sys.exit(f"Install {' and '.join(missing)} first.")


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)
