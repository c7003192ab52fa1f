"""The reader that every command and screen uses: the models, and what the user has taught them."""

import argparse
from pathlib import Path

from companion.folder import default_data_dir
from vision.profile import load_profile
from vision.reader import Reader


def add_data_dir_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where a taught set is kept")


def profile_path(data_dir: Path | None = None) -> Path:
    return (data_dir or default_data_dir()) / "my-set.npz"


def open_reader(data_dir: Path | None = None, *, threads: int = 0) -> Reader:
    return Reader(threads=threads, profile=load_profile(profile_path(data_dir)))
