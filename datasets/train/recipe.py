"""How each network is made: rendered scenes first, then real photos mixed in if there are any."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

import models
from datasets.render.paint import Array
from datasets.train import classifier, detector, warm_start
from datasets.train.export import export
from datasets.train.loop import Loss, Stage, train
from datasets.train.networks import Classifier, Detector
from datasets.train.quantise import quantise
from datasets.train.shards import Sample

SCENES = 16_000
REAL_WINDOWS = 2_000
WARM_SHARE = 0.5  # of those, when carrying on from trained models
SCOUT_EFFORT = 0.06  # of the detector's steps, for a copy that finds hard negatives
_RATE, _TUNING_RATE = 4e-3, 8e-4
_WARM_RATE, _WARM_REAL_SHARE = 1.6e-3, 0.1  # when carrying on from trained models
_TUNING = 0.12  # steps with real photos, as a share of those without
_REAL_SHARE = 0.19  # of a batch; more would teach the one set that the photos show


@dataclass(frozen=True)
class Recipe:
    file: str
    network: Callable[[], nn.Module]
    loss: Loss[Sample]
    batch: int
    steps: int
    warm_steps: int  # when carrying on from a trained model
    inputs: Callable[[Sequence[Sample]], Array]
    free_axes: tuple[int, ...]
    outputs: tuple[str, ...]

    def make(
        self,
        rendered: Sequence[Sample],
        real: Sequence[Sample],
        work: Path,
        out: Path,
        effort: float,
    ) -> None:
        """Also leaves the network that saw rendered scenes alone in work/rendered-only."""
        work.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(0)
        network, name = self.network(), Path(self.file).stem
        stage = Stage(
            checkpoint=work / f"{name}.pt",
            steps=max(1, round(self.steps * effort)),
            rate=_RATE,
            batch=self.batch,
            rendered=rendered,
        )
        train(network, self.loss, stage)
        self._export(network, rendered, work / "rendered-only")
        if real:
            steps, checkpoint = max(1, round(stage.steps * _TUNING)), work / f"{name}-real.pt"
            stage = replace(stage, checkpoint=checkpoint, steps=steps, rate=_TUNING_RATE)
            train(network, self.loss, replace(stage, real=real, real_share=_REAL_SHARE))
        self._ship(network, rendered, work, out)

    def tune(
        self,
        start: Path,
        rendered: Sequence[Sample],
        real: Sequence[Sample],
        work: Path,
        out: Path,
        effort: float,
    ) -> None:
        """Carry on from the model in a folder, with any real photos mixed in throughout."""
        work.mkdir(parents=True, exist_ok=True)
        network = self.network()
        warm_start.load(network, start / self.file, torch.from_numpy(self.inputs(rendered)))
        stage = Stage(
            checkpoint=work / f"{Path(self.file).stem}-tuned.pt",
            steps=max(1, round(self.warm_steps * effort)),
            rate=_WARM_RATE,
            batch=self.batch,
            rendered=rendered,
            real=real,
            real_share=_WARM_REAL_SHARE if real else 0,
        )
        train(network, self.loss, stage)
        self._ship(network, rendered, work, out)

    def _ship(self, network: nn.Module, samples: Sequence[Sample], work: Path, out: Path) -> None:
        """The float32 model stays in work/float32, as only that can be trained further."""
        self._export(network, samples, work / "float32")
        out.mkdir(parents=True, exist_ok=True)
        quantise(work / "float32" / self.file, self.inputs(samples), out / self.file)

    def _export(self, network: nn.Module, samples: Sequence[Sample], folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        export(network, self.inputs(samples), self.free_axes, [*self.outputs], folder / self.file)


DETECTOR = Recipe(
    models.DETECTOR,
    Detector,
    detector.loss,
    detector.BATCH,
    16_000,
    2_400,
    lambda samples: np.stack([sample.picture[:320] for sample in samples[:32]]),
    (0, 1, 2),
    ("cells",),
)
CLASSIFIER = Recipe(
    models.CLASSIFIER,
    Classifier,
    classifier.loss,
    classifier.BATCH,
    10_000,
    3_600,
    lambda samples: classifier.examples(samples[:128], np.random.default_rng(0))[0],
    (0,),
    ("shape", "colour", "nudge", "features"),
)
