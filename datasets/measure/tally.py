"""Readings held against the truth, tile by tile and place by place."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from datasets.measure.trials import Trial
from datasets.render.labels import Label
from engine.tiles import from_either_end
from vision.reading import Reading, SeenTile

Tally = Counter[str]

_REACH = 0.45  # tile widths between a reported tile's middle and the true one


def _label_under(seen: SeenTile, labels: Sequence[Label]) -> Label | None:
    """The nearest, since in a pile two are within reach."""
    away = {each: np.linalg.norm(each.corners.mean(axis=0) - seen.centre) for each in labels}
    within = (each for each in labels if away[each] < _REACH * seen.width)
    return min(within, key=away.__getitem__, default=None)


def tally(trial: Trial, reading: Reading, marks: list[tuple[float, bool]] | None = None) -> Tally:
    """A tile is right if found in its place and named rightly. One half hidden may be left.

    Each reported tile's confidence, and whether it was right, is added to marks.
    """
    count = Tally()
    unmatched, marks = list(reading.tiles), [] if marks is None else marks
    truth = {}
    under = {seen: _label_under(seen, trial.labels) for seen in reading.tiles}
    for label in trial.labels:
        if seen := next((each for each in unmatched if under[each] is label), None):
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
