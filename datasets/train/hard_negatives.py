"""Hard negatives for the classifier: whatever a detector half takes for a tile."""

from collections.abc import Sequence
from dataclasses import replace

from tqdm import tqdm

from datasets.train.shards import DECOY, Sample
from vision.detection import gathered
from vision.network import Network
from vision.poses import distances

_CLEAR = 1.0  # half-axes from a tile's middle; a find within this may be the tile
_LEAST = 0.02  # score of a find; a trained detector makes few plain mistakes


def with_hard_negatives(samples: Sequence[Sample], scout: Network) -> list[Sample]:
    mined = []
    for sample in tqdm(samples, "false finds", mininterval=2):
        finds = gathered(scout(sample.picture[None])[0][0], _LEAST).poses
        clear = (distances(sample.poses[sample.faces != DECOY], finds[:, 0]) > _CLEAR).all(axis=0)
        mined.append(replace(sample, hard_negatives=finds[clear]))
    return mined
