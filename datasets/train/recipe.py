"""How the detector and the classifier are made, from pictures to the files that ship."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import nn

import models
from datasets.render.paint import Array
from datasets.train import classifier, detector
from datasets.train.export import export, save_weights
from datasets.train.loop import Loss, Stage, train
from datasets.train.networks import Classifier, Detector
from datasets.train.quantise import quantise
from datasets.train.shards import Sample

SHIPPED = Path(__file__).parent  # holds the weights of the models that ship
_RATE, _LATER_RATE = 3e-3, 1.4e-3  # from nothing, and from trained weights
_REAL_SHARE = 0.25  # of a batch; more would teach the one set that the photos show


@dataclass(frozen=True)
class Recipe:
    file: str
    network: Callable[[], nn.Module]
    loss: Loss[Sample]
    batch: int
    steps: int
    inputs: Callable[[Sequence[Sample]], Array]
    free_axes: tuple[int, ...]
    outputs: tuple[str, ...]
    exact_layers: int  # see quantise

    @property
    def weights(self) -> Path:
        return Path(self.file).with_suffix(".safetensors")

    def trained(self, folder: Path) -> nn.Module:
        network = self.network()
        network.load_state_dict(load_file(folder / self.weights))
        return network.eval()

    def make(
        self,
        start: Path | None,
        rendered: Sequence[Sample],
        real: Sequence[Sample],
        work: Path,
        out: Path,
        effort: float,
    ) -> None:
        """Train on from the weights in a folder, or from nothing. The new ones stay in work."""
        for folder in (work, out):
            folder.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(0)
        network = self.trained(start) if start else self.network()
        stage = Stage(
            checkpoint=work / self.weights.with_suffix(".pt"),
            steps=max(1, round(self.steps * effort)),
            rate=_LATER_RATE if start else _RATE,
            batch=self.batch,
            rendered=rendered,
            real=real,
            real_share=_REAL_SHARE,
        )
        train(network, self.loss, stage)
        save_weights(network, work / self.weights)
        pictures = self.inputs(rendered)
        export(network, pictures, self.free_axes, [*self.outputs], work / self.file)
        quantise(work / self.file, pictures, out / self.file, self.exact_layers)


DETECTOR = Recipe(
    models.DETECTOR,
    Detector,
    detector.loss,
    detector.BATCH,
    18_000,
    lambda samples: np.stack([sample.picture[:320] for sample in samples[:64]]),
    (0, 1, 2),
    ("cells",),
    exact_layers=0,
)
CLASSIFIER = Recipe(
    models.CLASSIFIER,
    Classifier,
    classifier.loss,
    classifier.BATCH,
    18_000,
    lambda samples: classifier.examples(samples[:256], np.random.default_rng(0))[0],
    (0,),
    ("shape", "colour", "nudge", "features"),
    exact_layers=1,  # on three channels float32 is no slower, and it leaves the inks exact
)
