"""Train the network that marks arms, hands and face-down tiles on a thumbnail."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

import models
from datasets.render.paint import Array, Rng, pick
from datasets.train import arm_scenes
from datasets.train.arm_scenes import Person, Sample, Size
from datasets.train.export import export, save_weights
from datasets.train.hand_photos import Cutout, OutlinedFrame, cut_out, load_cutouts, load_frames
from datasets.train.loop import Stage, train
from datasets.train.mobilenet import Segmenter
from datasets.train.quantise import quantise
from datasets.train.tabletops import FINE, SIDE, Tabletop, tabletop
from engine.errors import BadInput
from vision.live.arms import Output

WEIGHTS = Path(__file__).with_name("segmenter.safetensors")  # of the shipped model
TABLES, PEOPLE, STEPS, BATCH, RATE = 2500, 2500, 6000, 20, 0.002
CALIBRATING = 6  # batches, from which int8 takes its ranges
REAL_SHARE = 0.25  # of a batch: whole frames, where the rest are staged
SIZES = ((160, 160), (160, 160), (224, 128), (192, 192))
EMPHASIS = (2, 1.5, 1, 4, 12, 2, 4, 4, 3, 3)  # of each output, in the loss


@dataclass(frozen=True)
class Cast:
    people: Sequence[Person]
    hands: Sequence[Cutout]

    def sample(self, place: Tabletop | OutlinedFrame, size: Size, rng: Rng) -> Sample:
        if isinstance(place, OutlinedFrame):
            return arm_scenes.filmed(place, size, rng)
        return arm_scenes.staged(place, self.people, self.hands, size, rng)

    def loss(
        self, network: nn.Module, places: Sequence[Tabletop | OutlinedFrame], rng: Rng
    ) -> Tensor:
        size = pick(rng, SIZES)
        samples = [self.sample(place, size, rng) for place in places]
        pictures, wanted, weights = (
            torch.from_numpy(np.stack(each))
            for each in zip(*((s.picture, s.wanted, s.weights) for s in samples), strict=True)
        )
        given, split = network(pictures).float(), Output.SIZE
        marks = functional.binary_cross_entropy_with_logits(
            given[:, :split], wanted[:, :split], reduction="none"
        )
        measures = functional.smooth_l1_loss(
            given[:, split:], wanted[:, split:], reduction="none", beta=0.2
        )
        errors = (torch.cat([marks, measures], dim=1) * weights).mean(dim=(0, 2, 3))
        return (errors * torch.tensor(EMPHASIS)).sum()


def surfaces(listing: Path) -> list[Array]:
    """The photos that show tiles. Those of empty tables are kept for staging films."""
    lines = map(json.loads, listing.read_text(encoding="utf-8").splitlines())
    photos = (cv2.imread(str(listing.parent / line["image"])) for line in lines if line["tiles"])
    size = (SIDE * FINE,) * 2
    return [cv2.resize(np.asarray(photo), size, interpolation=cv2.INTER_AREA) for photo in photos]


def write(network: Segmenter, pictures: Array, work: Path, out: Path) -> None:
    save_weights(network, work / WEIGHTS.name)
    export(network, pictures, (0, 1, 2), ["cells"], work / models.SEGMENTER)
    quantise(work / models.SEGMENTER, pictures, out / models.SEGMENTER, exact_layers=1)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m datasets.train.segmenter", description=__doc__)
    parser.add_argument("--hands", type=Path, required=True, help="a folder of cut-outs of hands")
    parser.add_argument("--frames", type=Path, required=True, help="a listing of outlined hands")
    parser.add_argument("--photos", type=Path, help="a listing of photos of tiles, as surfaces")
    parser.add_argument("--imagenet", type=Path, help="start anew, from these weights of timm's")
    parser.add_argument("--start", type=Path, default=WEIGHTS, help="the weights to go on from")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for checkpoints")
    parser.add_argument("--out", type=Path, default=models.FOLDER, help="for the ONNX file")
    parser.add_argument("--effort", type=float, default=1, help="scales the pictures and steps")
    args = parser.parse_args(argv)
    try:
        hands = load_cutouts(args.hands)
    except BadInput as error:
        print(error.message, file=sys.stderr)
        return 2
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    table_count, people, steps = (max(2, round(n * args.effort)) for n in (TABLES, PEOPLE, STEPS))
    rng = np.random.default_rng(steps)
    frames, photos = load_frames(args.frames), surfaces(args.photos) if args.photos else []
    tables = [tabletop(rng, photos) for _ in range(table_count)]
    # A frame's wrists are guessed, and not always well, so the photos are picked more often.
    grasping = [hand for frame in frames for hand in cut_out(frame)]
    cast = Cast([arm_scenes.person(rng) for _ in range(people)], 5 * hands + grasping)
    network = Segmenter()
    if args.imagenet:
        network.start_from_imagenet(load_file(args.imagenet))
    else:
        network.load_state_dict(load_file(args.start))
    for folder in (args.work, args.out):
        folder.mkdir(parents=True, exist_ok=True)
    stage = Stage[Tabletop | OutlinedFrame](
        checkpoint=args.work / "segmenter.pt",
        steps=steps,
        rate=RATE,
        batch=BATCH,
        rendered=tables,
        real=frames,
        real_share=REAL_SHARE,
    )
    train(network, cast.loss, stage)
    places = [place for _ in range(CALIBRATING) for place in stage.draw(rng)]
    samples = [cast.sample(place, SIZES[-1], rng) for place in places]
    write(network, np.stack([sample.picture for sample in samples]), args.work, args.out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
