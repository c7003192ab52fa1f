"""Practice without tiles: positions to solve, from self-play or from one's own missed moves."""

from dataclasses import dataclass
from enum import StrEnum, auto
from random import Random

from engine.errors import BadInput
from engine.game import events
from engine.hints import Hint, Position, hint
from engine.messages import Message, joined
from engine.referee import Verdict, check_played
from engine.rules import STANDARD, Rules
from engine.scores import rack_value
from engine.selfplay.rounds import DealtRound
from engine.selfplay.strategies import simplest
from engine.tiles import JOKER, Table, sorted_tiles, tiles_of

# What is comfortable on a phone's screen.
MOST_TABLE_TILES = 45
MOST_RACK_TILES = 14
MOST_STEPS = 9
MOST_ROUNDS = 50  # of self-play for one puzzle; one or two nearly always do
MOST_EASY_STEPS, MOST_MEDIUM_STEPS = 2, 4


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"

    @classmethod
    def of(cls, solution: Hint) -> "Grade":
        steps = len(solution.steps)
        if steps <= MOST_EASY_STEPS:
            return cls.EASY
        return cls.MEDIUM if steps <= MOST_MEDIUM_STEPS else cls.HARD


class Aim(StrEnum):
    """What a legal move has to do to solve a puzzle."""

    TILES = auto()  # play as many as the solution
    POINTS = auto()  # shed as many
    OPENING = auto()  # nothing more, as only an initial meld is legal


@dataclass(frozen=True, slots=True)
class Attempt:
    solved: bool
    text: str
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Puzzle:
    position: Position
    solution: Hint  # one of perhaps many
    aim: Aim = Aim.TILES

    @property
    def grade(self) -> Grade:
        return Grade.of(self.solution)

    @property
    def task(self) -> str:
        count = len(self.solution.played)
        if self.aim is Aim.POINTS:
            return Message.plural(
                "puzzle-shed",
                "Shed {count} point from the rack.",
                "Shed {count} points from the rack.",
                rack_value(self.solution.played, self.position.rules),
            )
        if self.aim is Aim.OPENING:
            return Message("puzzle-any-opening", "Make the initial meld.")
        if count == self.position.rack_size:
            return Message("puzzle-go-out", "Go out: play every tile on the rack.")
        if self.position.opening:
            return Message.plural(
                "puzzle-open",
                "Make the initial meld, playing {count} tile.",
                "Make the initial meld, playing {count} tiles.",
                count,
            )
        return Message.plural(
            "puzzle-play",
            "Play {count} tile from the rack.",
            "Play {count} tiles from the rack.",
            count,
        )

    def attempt(self, table: Table) -> Attempt:
        try:
            verdict = verdict_on(self.position, table)
        except BadInput as refusal:
            return Attempt(False, refusal.message, Verdict())
        if not verdict.legal:
            return Attempt(False, joined(*(fault.message for fault in verdict.faults)), verdict)
        if self.aim is Aim.POINTS:
            return self._by_points(verdict)
        played = len(verdict.played)
        wanted = len(self.solution.played) if self.aim is Aim.TILES else 1
        if played < wanted:
            text = Message.plural(
                "puzzle-too-few",
                "That is legal, and plays {count} tile. It can be done with {wanted}.",
                "That is legal, and plays {count} tiles. It can be done with {wanted}.",
                played,
                wanted=wanted,
            )
        else:
            text = Message.plural(
                "puzzle-solved",
                "Solved: you played {count} tile.",
                "Solved: you played {count} tiles.",
                played,
            )
        return Attempt(played >= wanted, text, verdict)

    def _by_points(self, verdict: Verdict) -> Attempt:
        rules = self.position.rules
        shed, wanted = rack_value(verdict.played, rules), rack_value(self.solution.played, rules)
        if shed < wanted:
            text = Message.plural(
                "puzzle-too-few-points",
                "That is legal, and sheds {count} point. It can be done with {wanted}.",
                "That is legal, and sheds {count} points. It can be done with {wanted}.",
                shed,
                wanted=wanted,
            )
        else:
            text = Message.plural(
                "puzzle-solved",
                "Solved: you shed {count} point.",
                "Solved: you shed {count} points.",
                shed,
            )
        return Attempt(shed >= wanted, text, verdict)

    def attempt_to_draw(self) -> Attempt:
        if self.solution.played:
            text = Message("puzzle-has-a-move", "You needn't draw: there is a move here.")
        else:
            text = Message("puzzle-has-no-move", "Right: none of your tiles fits, so you draw.")
        return Attempt(not self.solution.played, text, Verdict())


def verdict_on(at: Position, table: Table) -> Verdict:
    """On a table that was made from the position. Tiles that the rack lacks are refused."""
    table = tuple(filter(None, table))
    turn, left = at.rules.turn, len(tiles_of(at.table)) + at.rack_size - len(tiles_of(table))
    verdict = turn.judge(
        at.table,
        table,
        opening=at.opening,
        accepted=at.accepted,
        rack=at.rack_size,
        # Only the melding is asked for: any tile will do as a discard, if one is left.
        discard=JOKER if min(left, turn.kept_back) > 0 else None,
    )
    check_played(verdict.played, at.rack)
    return verdict


def tile_game(rules: Rules) -> Rules:
    """On the screen, the discard games borrow the tile game."""
    return rules if events.Played in rules.turn.moves else STANDARD


def puzzle_from(position: Position) -> Puzzle:
    puzzle = Puzzle(position, hint(position))
    if not puzzle.solution.played:
        raise BadInput(
            Message("no-puzzle", "There is no move in this position, so it makes no puzzle.")
        )
    return puzzle


def puzzle_from_seed(seed: int, rules: Rules = STANDARD, grade: Grade = Grade.EASY) -> Puzzle:
    """A position that arose in self-play."""
    rules = tile_game(rules)
    random = Random(seed)
    for _ in range(MOST_ROUNDS):
        # Players who make the simplest move leave the harder ones lying.
        game = DealtRound(rules, ("One", "Other"), random.getrandbits(32))
        fewest_down = random.randint(0, MOST_TABLE_TILES * 2 // 3)  # so that tables vary in size
        while not game.state.is_over and game.state.down <= MOST_TABLE_TILES:
            game.play_turn(simplest)
            position = game.turns[-1].position
            fits = len(position.rack) <= MOST_RACK_TILES and not position.opening
            if fits and game.turns[-1].move.played and len(tiles_of(position.table)) >= fewest_down:
                puzzle = puzzle_from(position.holding(sorted_tiles(position.rack)))
                if puzzle.grade == grade and len(puzzle.solution.steps) <= MOST_STEPS:
                    return puzzle
    raise BadInput(
        Message(
            "no-puzzle-arose",
            "No puzzle of that grade arose under the {rules} rules. Try another grade.",
            rules=rules.name,
        )
    )
