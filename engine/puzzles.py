"""Practice without tiles: positions to solve, from self-play or from one's own missed moves."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from engine.errors import BadInput
from engine.hints import Hint, Position, hint
from engine.referee import Verdict, judge, judge_discard_turn
from engine.rules import STANDARD, Rules
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import simplest
from engine.tiles import JOKER, Table, sorted_tiles, tiles_of, without
from engine.words import counted, tiles_in_words

# What is comfortable on a phone's screen.
MOST_TABLE_TILES = 45
MOST_RACK_TILES = 14
MOST_STEPS = 9
MOST_ROUNDS = 50  # of self-play for one puzzle; one or two nearly always do


class Grade(StrEnum):
    EASY = "easy"  # one or two steps
    MEDIUM = "medium"  # three or four
    HARD = "hard"

    @classmethod
    def of(cls, solution: Hint) -> "Grade":
        steps = len(solution.steps)
        return cls.EASY if steps <= 2 else cls.MEDIUM if steps <= 4 else cls.HARD


@dataclass(frozen=True, slots=True)
class Attempt:
    solved: bool
    text: str
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Puzzle:
    """Any legal move that plays as many tiles as the solution solves it."""

    position: Position
    solution: Hint

    @property
    def grade(self) -> Grade:
        return Grade.of(self.solution)

    @property
    def task(self) -> str:
        count = len(self.solution.played)
        if count == len(self.position.rack):
            return "Go out: play every tile on the rack."
        if self.position.opening:
            return f"Make the initial meld, playing {counted(count, 'tile')}."
        return f"Play {counted(count, 'tile')} from the rack."

    def attempt(self, table: Table) -> Attempt:
        verdict = self._verdict(tuple(filter(None, table)))
        played, wanted = len(verdict.played), len(self.solution.played)
        if strangers := without(verdict.played, self.position.rack):
            text = f"The rack has no {tiles_in_words(strangers)}."
        elif not verdict.legal:
            text = " ".join(fault.message for fault in verdict.faults)
        elif played < wanted:
            text = (
                f"That is legal, and plays {counted(played, 'tile')}. It can be done with {wanted}."
            )
        else:
            return Attempt(True, f"Solved: you played {counted(played, 'tile')}.", verdict)
        return Attempt(False, text, verdict)

    def _verdict(self, table: Table) -> Verdict:
        at = self.position
        if not at.rules.has_discards:
            return judge(at.table, table, at.rules, opening=at.opening, accepted=at.accepted)
        # Only the melding is asked for, but it must leave some tile to discard.
        is_left = len(tiles_of(table)) < len(tiles_of(at.table)) + len(at.rack)
        return judge_discard_turn(
            at.table,
            table,
            at.rules,
            opening=at.opening,
            discard=JOKER if is_left else None,
            rack=len(at.rack),
            accepted=at.accepted,
        )


def puzzle_from(position: Position) -> Puzzle:
    puzzle = Puzzle(position, hint(position))
    if not puzzle.solution.played:
        raise BadInput("There is no move in this position, so it makes no puzzle.")
    return puzzle


def puzzle_from_seed(seed: int, rules: Rules = STANDARD, grade: Grade = Grade.EASY) -> Puzzle:
    """A position that arose in self-play. The discard games borrow the tile game's puzzles."""
    rules = STANDARD if rules.has_discards else rules
    random = Random(seed)
    for _ in range(MOST_ROUNDS):
        # Players who make the simplest move leave the harder ones lying.
        turns = SelfPlayedRound(rules, (simplest, simplest), random.getrandbits(32)).turns
        for turn in random.sample(turns, len(turns)):
            position = turn.position
            fits = len(tiles_of(position.table)) <= MOST_TABLE_TILES
            fits &= len(position.rack) <= MOST_RACK_TILES
            if fits and turn.move.played and not position.opening:
                puzzle = puzzle_from(position.holding(sorted_tiles(position.rack)))
                if puzzle.grade == grade and len(puzzle.solution.steps) <= MOST_STEPS:
                    return puzzle
    raise BadInput(f"No {grade} puzzle arose under the {rules.name} rules. Try another grade.")
