"""Readings held against the truth, tile by tile and place by place."""

from collections import Counter

import numpy as np

from datasets.trials import Trial
from engine.melds import is_meld
from vision.reading import Reading

Tally = Counter[str]


def tally(trial: Trial, reading: Reading) -> Tally:
    """A tile is right if found in its place and named rightly. One half hidden may be left."""
    count = Tally(photos=1, warned=bool(reading.warnings))
    unmatched = list(reading.tiles)
    for label in trial.labels:
        centre = label.corners.mean(axis=0)
        near = (s for s in unmatched if np.linalg.norm(s.centre - centre) < 0.45 * s.width)
        if seen := next(near, None):
            unmatched.remove(seen)
        if not label.readable:
            continue
        count["tiles"] += 1
        if seen is None:
            count.update(missed=1, silent=not reading.warnings)
        else:
            wrong = seen.tile != label.tile
            count.update(misread=wrong, unsure=seen.unsure, silent=wrong and not seen.unsure)
    count.update(invented=len(unmatched), silent=sum(not seen.unsure for seen in unmatched))
    count["errors"] = count["missed"] + count["misread"] + count["invented"]
    read = Counter(min(row, row[::-1], key=str) for row in reading.table)
    for row in trial.rows:
        count.update(rows=1, rows_right=read[min(row, row[::-1], key=str)] > 0)
    count["illegal"] = sum(not is_meld(row) for row in trial.rows)
    truths = {*trial.rows, *(row[::-1] for row in trial.rows)}
    count["made_legal"] = sum(
        is_meld(row) and row not in truths and any(reading.tiles[at].inferred for at in places)
        for row, places in zip(reading.table, reading.rows, strict=True)
    )
    return count
