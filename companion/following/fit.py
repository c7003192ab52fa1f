"""Fit the follower's probabilities to recorded rounds: python -m companion.following.fit FOLDER...

Each log is followed with its turns known, and the choices of the likeliest hypothesis that agrees
with them are counted. The first pass starts from today's counts, and the next from those.
"""

import argparse
import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

from companion.following.belief import Belief, Seating
from companion.following.guessed_turn import Slip
from companion.following.hypothesis import Hypothesis
from companion.following.probabilities import FILE, Probabilities, fitted
from companion.match.recording import RecordedRound
from engine.game import events, fold
from vision.live.observing.observations import Arrangement, Watermark

PASSES = 2


def recorded_in(folder: Path) -> Iterator[RecordedRound]:
    for path in sorted([*folder.glob("*.json"), *folder.glob("*.json.gz")]):
        content = path.read_bytes()
        yield RecordedRound.parsed(gzip.decompress(content) if path.suffix == ".gz" else content)


def aligned(recorded: RecordedRound, probabilities: Probabilities) -> Hypothesis | None:
    """The likeliest hypothesis that has the recorded turns, if any has."""
    start = fold(recorded.start).round
    assert start is not None
    turns = [
        (step.move.player, bool(step.played))
        for step in recorded.round.history[start.length + 1 :]
        if isinstance(step.move, events.Turn)
    ]

    def allows(hypothesis: Hypothesis) -> bool:
        """The last turn may yet go on. Tiles may be given to the wrong play, as they will be."""
        found = _kinds(hypothesis)
        past = found if hypothesis.shown_from else found[:-1]
        are_theirs = [name for name, _ in found] == [name for name, _ in turns[: len(found)]]
        is_early = hypothesis.shown_from is not None and len(found) < len(turns)
        is_plain = all(turn.slip in (None, Slip.OUT_OF_TURN) for turn in hypothesis.turns[-2:])
        return are_theirs and past == turns[: len(past)] and is_plain and not is_early

    observations = iter(recorded.observations)
    first = next((each for each in observations if isinstance(each, Arrangement)), None)
    if first is None:
        return None
    belief = Belief(start, first, Seating.unknown(start.players), probabilities, allows)
    for observation in observations:
        belief.observe(observation)
        if isinstance(observation, Watermark):
            belief.timeline.date_the_latest()
    belief.update()
    return next((each for each in belief.beam if _kinds(each) == turns), None)


def _kinds(hypothesis: Hypothesis) -> list[tuple[str | None, bool]]:
    return [(turn.player, bool(turn.played)) for turn in hypothesis.record]


def fit(rounds: Iterable[RecordedRound]) -> tuple[Probabilities, int]:
    """Also gives how many of the rounds could be followed as they are recorded."""
    rounds, probabilities, found = list(rounds), fitted(), list[Hypothesis]()
    for _ in range(PASSES):
        found = [each for recorded in rounds if (each := aligned(recorded, probabilities))]
        probabilities = Probabilities.counted(c for each in found for c in each.all_choices())
    return probabilities, len(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="of records, as the app saves them")
    rounds = [each for folder in parser.parse_args().folders for each in recorded_in(folder)]
    probabilities, used = fit(rounds)
    if not used:
        parser.error("no round in those folders has a log that gives its turns")
    Path(__file__).with_name(FILE).write_text(probabilities.as_json(), encoding="utf-8")
    print(f"Fitted to {used} of {len(rounds)} rounds.")


if __name__ == "__main__":
    main()
