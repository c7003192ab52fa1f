"""Training pictures on disk, made once and mapped into memory by each trainer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from tqdm import tqdm

from datasets.render.labels import Labelled
from datasets.render.paint import Array
from vision.poses import poses_of
from vision.reading import Floats, Picture

SHARD = 250  # pictures
DECOY = -1  # in place of an index into FACES


@dataclass(frozen=True, eq=False)
class Sample:
    """One picture, with a row in each array for each tile and decoy."""

    picture: Picture
    poses: Floats
    faces: Array
    shown: Floats
    racked: Array
    hard_negatives: Floats = field(default_factory=lambda: np.empty((0, 3, 2), np.float32))


def samples(folder: Path, count: int, make: Callable[[int], Labelled]) -> list[Sample]:
    """The pictures that `make` gives for the seeds below count, made only if not yet on disk."""
    folder.mkdir(parents=True, exist_ok=True)
    shards = {
        folder / f"{start}-{min(start + SHARD, count)}": range(start, min(start + SHARD, count))
        for start in range(0, count, SHARD)
    }
    missing = [path for path in shards if not path.with_suffix(".npz").exists()]
    total = sum(len(shards[path]) for path in missing)
    with tqdm(total=total, desc=f"{folder.name} pictures", disable=not missing) as progress:
        for path in missing:
            _write(path, [make(seed) for seed in shards[path]])
            progress.update(len(shards[path]))
    return [sample for path in shards for sample in _read(path)]


def _write(path: Path, pictures: list[Labelled]) -> None:
    corners, facts = [], []
    for number, each in enumerate(pictures):
        corners += [label.corners for label in each.labels] + list(each.decoys)
        facts += [(number, label.tile.face, label.shown, label.racked) for label in each.labels]
        facts += [(number, DECOY, 0, False)] * len(each.decoys)
    np.save(path.with_suffix(".npy"), np.stack([each.picture for each in pictures]))
    # The labels go last and whole, since they mark the shard as done.
    with path.with_suffix(".part").open("wb") as file:
        np.savez(file, poses=poses_of(np.array(corners)), facts=np.reshape(facts, (-1, 4)))
    path.with_suffix(".part").replace(path.with_suffix(".npz"))


def _read(path: Path) -> list[Sample]:
    with np.load(path.with_suffix(".npz")) as labels:
        poses, (owners, faces, shown, racked) = labels["poses"], labels["facts"].T
    pictures = np.asarray(np.load(path.with_suffix(".npy"), mmap_mode="r"))
    return [
        Sample(
            picture, poses[own], faces[own].astype(int), shown[own].astype("f4"), racked[own] > 0
        )
        for number, picture in enumerate(pictures)
        for own in [owners == number]
    ]
