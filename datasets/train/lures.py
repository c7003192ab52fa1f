"""Hard negatives for the classifier: whatever a detector half takes for a tile."""

from collections.abc import Sequence
from dataclasses import replace

from tqdm import tqdm

from datasets.train.shards import DECOY, Sample
from vision.finder import gathered
from vision.network import Network
from vision.poses import distances

_CLEAR = 1.0  # half-axes from a tile's middle; a find within this may be the tile


def with_lures(samples: Sequence[Sample], scout: Network, least: float) -> list[Sample]:
    lured = []
    for sample in tqdm(samples, "false finds", mininterval=2):
        finds = gathered(scout(sample.picture[None])[0][0], least).poses
        clear = (distances(sample.poses[sample.faces != DECOY], finds[:, 0]) > _CLEAR).all(axis=0)
        lured.append(replace(sample, lures=finds[clear]))
    return lured
