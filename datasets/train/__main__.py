"""Rebuild the ONNX models. Run it again after a stop, and it carries on where it was."""

import argparse
import sys
from pathlib import Path

import cv2
import torch

import models
from datasets.render.fonts import missing_packages
from datasets.render.variety import training_picture
from datasets.train.hard_negatives import with_hard_negatives
from datasets.train.real_photos import load_photos, window
from datasets.train.recipe import (
    CLASSIFIER,
    DETECTOR,
    REAL_WINDOWS,
    SCENES,
    SCOUT_EFFORT,
    WARM_SHARE,
    Recipe,
)
from datasets.train.shards import Sample, samples
from engine.errors import BadInput
from vision.network import Network


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m datasets.train", description=__doc__)
    parser.add_argument("--photos", type=Path, help="a listing of real photos, or its folder")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for checkpoints")
    parser.add_argument("--out", type=Path, default=models.FOLDER, help="for the ONNX files")
    parser.add_argument("--start", type=Path, help="a folder of float32 models to carry on from")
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

    real, share = [], args.effort * (WARM_SHARE if args.start else 1)
    if args.photos:
        listing = args.photos / "train.jsonl" if args.photos.is_dir() else args.photos
        try:
            photos = list(load_photos(listing))
            if not photos:
                raise BadInput(f"{listing} lists no photos.")
        except BadInput as error:
            print(error, file=sys.stderr)
            return 2
        # A crowded photo has more to teach, so it gives more windows.
        deck = [photo for photo in photos for _ in range(1 + len(photo.labels) // 8)]
        count = max(1, round(REAL_WINDOWS * share))
        real = samples(args.work / "real", count, lambda seed: window(deck[seed % len(deck)], seed))
    rendered = samples(args.work / "rendered", max(1, round(SCENES * share)), training_picture)

    def make(recipe: Recipe, rendered: list[Sample], real: list[Sample]) -> None:
        if args.start:
            recipe.tune(args.start, rendered, real, args.work, args.out, args.effort)
        else:
            recipe.make(rendered, real, args.work, args.out, args.effort)

    if args.only != "detector":
        folder = args.start or args.work / "scout"
        if not args.start:
            DETECTOR.make(rendered, (), folder, folder, args.effort * SCOUT_EFFORT)
        scout, least = Network(folder / DETECTOR.file, args.threads), 0.01 if args.start else 0.2
        mined = (with_hard_negatives(each, scout, least) for each in (rendered, real))
        make(CLASSIFIER, *mined)
    if args.only != "classifier":
        make(DETECTOR, rendered, real)
    return 0


if __name__ == "__main__":
    sys.exit(main())
