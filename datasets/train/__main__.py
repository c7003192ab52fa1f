"""Rebuild the ONNX models. Run it again after a stop, and it carries on where it was."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import torch

import models
from datasets.render.fonts import missing_packages
from datasets.render.labels import Labelled
from datasets.render.variety import training_picture
from datasets.train import classifier
from datasets.train.hard_negatives import with_hard_negatives
from datasets.train.real_photos import backdrop, load_clutter, load_photos, window
from datasets.train.recipe import CLASSIFIER, DETECTOR, SHIPPED
from datasets.train.shards import Sample, samples
from engine.errors import BadInput
from vision.network import Network

SCENES, PHOTO_WINDOWS, CLUTTER_WINDOWS = 14_000, 7_000, 1_000


def _windows(folder: Path, count: float, photos: Sequence[Labelled]) -> list[Sample]:
    """A crowded photo has more to teach, so it gives more windows."""
    deck = [photo for photo in photos for _ in range(1 + len(photo.labels) // 4)]
    wanted = max(1, round(count)) if deck else 0
    return samples(folder, wanted, lambda seed: window(deck[seed % len(deck)], seed))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m datasets.train", description=__doc__)
    parser.add_argument("--photos", type=Path, help="a listing of real photos, or its folder")
    parser.add_argument("--clutter", type=Path, help="a folder of real photos with no tiles")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for checkpoints")
    parser.add_argument("--out", type=Path, default=models.FOLDER, help="for the ONNX files")
    parser.add_argument("--start", type=Path, default=SHIPPED, help="a folder of weights")
    parser.add_argument("--anew", action="store_const", const=None, dest="start", help="from none")
    parser.add_argument("--teacher", type=Path, help="a classifier in ONNX to distil")
    parser.add_argument("--only", choices=("detector", "classifier"), help="train one network")
    parser.add_argument("--effort", type=float, default=1, help="scales the pictures and steps")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    args = parser.parse_args(argv)
    if not args.effort > 0 or args.threads < 1:
        parser.error("--effort and --threads must be above 0")
    torch.set_num_threads(args.threads)
    cv2.setNumThreads(1)
    if missing := missing_packages():
        print("Some fonts are missing, so the models will know fewer sets.", file=sys.stderr)
        print("On Debian: apt-get install", *missing, file=sys.stderr)

    try:
        photos = list(load_photos(args.photos)) if args.photos else []
        clutter = load_clutter(args.clutter) if args.clutter else []
        teacher = Network(args.teacher, args.threads) if args.teacher else None
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    # Photos of empty tables are kept for staging films, and for measuring.
    photos = [photo for photo in photos if photo.labels]
    real = _windows(args.work / "real", PHOTO_WINDOWS * args.effort, photos)
    real += _windows(args.work / "clutter", CLUTTER_WINDOWS * args.effort, clutter)
    draw = partial(training_picture, backdrops=[partial(backdrop, photo) for photo in clutter])
    rendered = samples(args.work / "rendered", max(1, round(SCENES * args.effort)), draw)

    if args.only != "classifier":
        DETECTOR.make(args.start, rendered, real, args.work, args.out, args.effort)
    if args.only != "detector":
        scout = Network((models.FOLDER if args.only else args.out) / DETECTOR.file, args.threads)
        rendered, real = (with_hard_negatives(each, scout) for each in (rendered, real))
        recipe = replace(CLASSIFIER, loss=partial(classifier.loss, teacher=teacher))
        recipe.make(args.start, rendered, real, args.work, args.out, args.effort)
    return 0


if __name__ == "__main__":
    sys.exit(main())
