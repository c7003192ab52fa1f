"""How well filmed games are followed: `python -m datasets.film.measure`."""

import argparse
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np
from tqdm import tqdm

from datasets.film.film import Film
from datasets.film.games import filmed_game
from datasets.film.studio import HD, Studio
from datasets.render.held_out import HELD_OUT
from datasets.render.paint import pick
from datasets.render.style import Style
from datasets.render.surface import SURFACES
from engine.melds import CLASSIC
from engine.notation import format_table
from engine.tiles import Table, from_either_end, tiles_of
from vision.live.settled import same_table
from vision.live.tracker import Tracker
from vision.reader import Reader
from vision.reading import Picture, Reading


@dataclass(frozen=True)
class Outcome:
    """How one take was followed."""

    kind: str
    time: float
    mistake: str  # how the settled table at its end differs from the true one, if it does
    phantoms: int  # tables reported on the way, though those tiles never lay there
    delay: float | None  # from the hand leaving to the report, in the film's seconds


def followed(film: Film, seed: int, read: Callable[[Picture], Reading]) -> Iterator[Outcome]:
    tracker = Tracker(read)
    shown: Table = ()
    for take in filmed_game(film, seed):
        reports = []
        for frame in take.frames:
            if (settled := tracker.see(frame)) and not same_table(settled.table, shown):
                shown = settled.table
                reports.append(settled)
        mistake = _difference(shown, take.table)
        # A move that is misread counts once, as a mistake.
        moved = take.kind in ("turn", "tried", "take-back", "half-made") and bool(reports)
        # Of a move that stops halfway, the hand may hide some tiles.
        halfway = Counter(placed.tile for placed in film.halfway)
        phantoms = sum(
            not same_table(r.table, take.table) and not Counter(tiles_of(r.table)) <= halfway
            for r in reports[: len(reports) - moved]
        )
        delay = reports[-1].time - film.hands_left if moved and not mistake else None
        yield Outcome(take.kind, film.time, mistake, phantoms, delay)


def studio_for(seed: int) -> Studio:
    """The sets that training never saw, on every kind of table, some with a rack in view."""
    rng, styles = np.random.default_rng([2, seed]), (Style(), *HELD_OUT.values())
    rack = tuple(
        tuple(pick(rng, CLASSIC.faces) for _ in range(7)) for _ in range(2 * (seed % 4 == 1))
    )
    return Studio(HD, styles[seed % len(styles)], pick(rng, SURFACES), rack=rack, seed=seed)


def game_outcomes(seed: int) -> list[Outcome]:
    cv2.setNumThreads(1)
    film = Film(seed, studio_for(seed))
    film.change(hand_held=seed % 5 == 3)
    return list(followed(film, seed, Reader(threads=1).read))


def _difference(shown: Table, truth: Table) -> str:
    read, true = from_either_end(shown), from_either_end(truth)
    if read == true:
        return ""
    return f"[{format_table(read - true)}] for [{format_table(true - read)}]"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m datasets.film.measure", description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the first game's seed")
    parser.add_argument("--jobs", type=int, help="games at once (default: one for each core)")
    args = parser.parse_args()
    seeds, outcomes = range(args.first, args.first + args.games), []
    with ProcessPoolExecutor(args.jobs) as workers:
        games = tqdm(workers.map(game_outcomes, seeds), total=args.games, unit="game", disable=None)
        for seed, game in zip(seeds, games, strict=True):
            outcomes += game
            for earlier, each in zip([None, *game], game, strict=False):
                if each.phantoms or each.mistake not in ("", earlier and earlier.mistake):
                    fault = each.mistake or f"{each.phantoms} phantom"
                    tqdm.write(f"game {seed}, {each.kind} before {each.time:.1f} s: {fault}")
    turns = [each for each in outcomes if each.kind == "turn"]
    exact = sum(not each.mistake for each in turns)
    delays = [each.delay for each in outcomes if each.delay is not None]
    print(f"turns read exactly  {exact} of {len(turns)} ({exact / len(turns):.1%})")
    print(f"phantom tables      {sum(each.phantoms for each in outcomes)} in {len(outcomes)} takes")
    if delays:
        usual, worst = statistics.median(delays), max(delays)
        print(f"delay               {usual:.1f} s median, {worst:.1f} s at worst")


if __name__ == "__main__":
    main()
