"""Readings held against the truth, tile by tile and place by place."""

from collections import Counter

import numpy as np

from datasets.measure.trials import Trial
from engine.tiles import from_either_end
from vision.reading import Reading

Tally = Counter[str]


def tally(trial: Trial, reading: Reading, marks: list[tuple[float, bool]] | None = None) -> Tally:
    """A tile is right if found in its place and named rightly. One half hidden may be left.

    Each reported tile's confidence, and whether it was right, is added to marks.
    """
    count = Tally()
    unmatched, marks = list(reading.tiles), [] if marks is None else marks
    truth = {}
    for label in trial.labels:
        centre = label.corners.mean(axis=0)
        near = (s for s in unmatched if np.linalg.norm(s.centre - centre) < 0.45 * s.width)
        if seen := next(near, None):
            unmatched.remove(seen)
            truth[seen] = label.tile
        if not label.readable:
            continue
        count["tiles"] += 1
        if seen is None:
            silent = not reading.warnings
            count.update(missed=1)
        else:
            wrong = seen.tile != label.tile
            silent = wrong and not seen.unsure
            count.update(misread=wrong, unsure=seen.unsure)
            if label.tile.is_joker and seen.tile.is_joker:
                count.update(jokers=1, wrong_kind=wrong, asked=seen.unsure)
                count.update(wrong_unasked=wrong and not seen.unsure)
            marks.append((seen.confidence, not wrong))
        count.update(silent=silent, silent_in_pile=silent and label in trial.pile)
    marks += [(seen.confidence, False) for seen in unmatched]
    count.update(invented=len(unmatched), silent=sum(not seen.unsure for seen in unmatched))
    count["errors"] = count["missed"] + count["misread"] + count["invented"]

    read, is_meld = from_either_end(reading.table), reading.melds.is_meld
    for row in trial.rows:
        count.update(rows=1, rows_right=from_either_end([row]) <= read, illegal=not is_meld(row))
    for row, places in zip(reading.table, reading.rows, strict=True):
        there = tuple(truth[seen] for at in places if (seen := reading.tiles[at]) in truth)
        count["made_legal"] += is_meld(row) and not is_meld(there)
    return count
