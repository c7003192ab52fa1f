"""Which way up each tile lies. Neighbours mostly agree, which is what tells a plain 6 from a 9."""

from collections.abc import Iterable, Sequence

import numpy as np

from vision.outputs import logit
from vision.poses import half_turned
from vision.reading import Floats

_TURNED_ROUND = 0.03  # odds that a tile lies the other way up from its row
_RACK_UPRIGHT = 2.0  # logits in favour of a rack being the right way up in its photo


def upright(
    poses: Floats, symbols: Floats, groups: Iterable[Sequence[int]], *, rack: bool
) -> tuple[Floats, Floats]:
    """The poses turned the right way up, and N x 14 odds of each symbol.

    Symbols are as `Sightings.symbols` has them; each group's tiles are expected to agree.
    """
    leaders = np.arange(len(poses))
    for group in groups:
        leaders[list(group)] = group[0]
    own = _softened(symbols[:, 0].sum(axis=1))
    votes = logit(own)
    sides = np.sign((poses[:, 2] * poses[leaders, 2]).sum(axis=1))
    totals = np.bincount(leaders, votes * sides)[leaders]
    totals += rack * _RACK_UPRIGHT * np.sign(poses[leaders, 2, 1])
    prior = _softened(1 / (1 + np.exp(-np.clip(totals * sides - votes, -20, 20))))
    joint = symbols * np.stack([prior, 1 - prior], axis=1)[:, :, None]
    joint /= joint.sum(axis=(1, 2), keepdims=True)
    inverted = joint[:, 1].sum(axis=1) > 0.5
    turned = np.where(inverted[:, None, None], half_turned(poses), poses)
    return turned, joint.sum(axis=1, dtype=np.float32)


def _softened(odds: Floats) -> Floats:
    return _TURNED_ROUND + (1 - 2 * _TURNED_ROUND) * odds
