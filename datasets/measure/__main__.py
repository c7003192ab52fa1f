"""Measure the models on rendered sets that training never saw: `python -m datasets.measure`."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

import models
from datasets.measure import trials
from datasets.measure.tally import Tally, tally
from datasets.measure.trials import Trial, trial
from datasets.render.fonts import missing_packages
from datasets.render.held_out import HELD_OUT, ODD_INKS, UNUSUAL_INKS
from datasets.render.style import Style
from engine.rules import preset
from vision.reader import Reader
from vision.teaching.fit import teach
from vision.teaching.lessons import from_layout

# Pictures of each view, for each set.
VIEWS: dict[trials.View, int] = {
    trials.table: 5,
    trials.rack: 8,
    trials.rack_from_side: 3,
    trials.steep: 3,
    trials.laptop: 2,
    trials.white_table: 3,
    trials.random_rows: 4,
    trials.close_up: 3,
    trials.full_table: 1,
    trials.no_tiles: 3,
    trials.look_alikes: 4,
    trials.in_odd_light: 4,
    trials.end_to_end: 2,
    trials.half_covered: 6,
    trials.behind_a_rack: 3,
    trials.heap: 1,
}
_DOUBTFUL: dict[trials.View, int] = {
    trials.no_tiles: 20,
    trials.look_alikes: 30,
    trials.half_covered: 75,
}
_COLUMNS = ("tiles", "missed", "misread", "invented", "silent", "unsure", "rows", "rows_right")
_BANDS = (0, 0.5, 0.9, 0.99, 0.999)


def _print(title: str, tallies: Mapping[str, Tally], columns: Sequence[str] = _COLUMNS) -> None:
    print(f"\n{title:28}accuracy", *(f"{column:>10}" for column in columns))
    for name, count in tallies.items():
        accuracy = f"{1 - count['errors'] / count['tiles']:8.4f}" if count["tiles"] else " " * 8
        print(f"{name:28}{accuracy}", *(f"{count[column]:10}" for column in columns))


def _pictures(
    style: Style, views: Mapping[trials.View, int], first: int = 0
) -> Iterable[tuple[str, Trial]]:
    for view, count in views.items():
        yield from ((view.__name__, trial(view, style, first + seed)) for seed in range(count))


def measure_reading(reader: Reader) -> None:
    by_set, by_view = defaultdict[str, Tally](Tally), defaultdict[str, Tally](Tally)
    marks: list[tuple[float, bool]] = []
    for name, style in tqdm((HELD_OUT | UNUSUAL_INKS).items(), unit="set", leave=False):
        for view, each in _pictures(style, VIEWS):
            reading = reader.read(each.picture, rack=each.is_rack)
            count = tally(each, reading, marks)
            by_view[view].update(count)
            by_set[name].update(count)
            if name == "large-print" and each.is_rack:
                by_set["large-print, racks alone"].update(count)
    _print("set", by_set)
    _print("view", {**by_view, "all": sum(by_view.values(), Tally())})
    illegal, made_legal = (by_view["random_rows"][key] for key in ("illegal", "made_legal"))
    print(f"\nOf {illegal} illegal rows of random tiles, {made_legal} were read as melds.")
    confidence, right = np.array(marks).T
    for band, low in enumerate(_BANDS, 1):
        if (within := np.digitize(confidence, _BANDS) == band).any():
            print(
                f"confidence from {low:5}: {within.sum():5} tiles, {right[within].mean():.4f} right"
            )


def measure_doubts(reader: Reader) -> None:
    """On other pictures than those of `measure_reading`, by which thresholds are set."""
    tallies = defaultdict[str, Tally](Tally)
    for style in tqdm((HELD_OUT | UNUSUAL_INKS).values(), unit="set", leave=False):
        for view, each in _pictures(style, _DOUBTFUL, first=100):
            count = tally(each, reader.read(each.picture))
            tallies[view].update(
                pictures=1,
                silently=count["silent"] > 0,
                in_pile=count["silent_in_pile"] > 0,
                invented=count["invented"],
            )
    _print("view", tallies, ("pictures", "silently", "in_pile", "invented"))


def measure_teaching(reader: Reader) -> None:
    """On racks and rows of random tiles, where the rules cannot help."""
    tallies = defaultdict[str, Tally](Tally)
    views: dict[trials.View, int] = {trials.rack: 6, trials.random_rows: 4}
    for name, style in tqdm({**HELD_OUT, "odd inks": ODD_INKS}.items(), unit="set", leave=False):
        reader.profile = None
        layout = trial(trials.laid_in_order, style, 0).picture
        taught = teach(reader.classifier, from_layout(reader, [layout]))
        states = {"untaught": None, "taught": None if taught.is_worse else taught.profile}
        for _, each in _pictures(style, views):
            for state, reader.profile in states.items():
                reading = reader.read(each.picture, rack=each.is_rack)
                tallies[f"{name}, {state}"].update(tally(each, reading))
    _print("teaching", tallies)


def measure_twist(reader: Reader) -> None:
    tallies, melds = defaultdict[str, Tally](Tally), preset("twist").melds
    for style in tqdm((HELD_OUT | UNUSUAL_INKS).values(), unit="set", leave=False):
        for view, each in _pictures(style, {trials.twist_table: 2, trials.twist_rack: 2}):
            reading = reader.read(each.picture, rack=each.is_rack, melds=melds)
            tallies[view].update(tally(each, reading))
    _print("view", tallies, ("jokers", "asked", "wrong_kind", "wrong_unasked"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m datasets.measure", description=__doc__)
    parser.add_argument("--models", type=Path, default=models.FOLDER, metavar="DIR")
    for flag, measure, what in (
        ("--doubts", measure_doubts, "how often it is sure and wrong of no tile, or a covered one"),
        ("--teaching", measure_teaching, "the gain from teaching"),
        ("--twist", measure_twist, "the kinds of Twist's jokers"),
    ):
        parser.add_argument(
            flag, action="store_const", dest="measure", const=measure, help=f"measure {what}"
        )
    parser.set_defaults(measure=measure_reading)
    args = parser.parse_args()
    if missing := missing_packages():
        parser.error(f"the sets need their fonts: apt-get install {' '.join(missing)}")
    args.measure(Reader(folder=args.models))


if __name__ == "__main__":
    main()
