"""Learning to play: one idea at a time, each with a move to make."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

from engine.hints import Position, hint
from engine.messages import phrase
from engine.notation import parse_row, parse_table
from engine.puzzles import Attempt, Puzzle
from engine.rules import STANDARD, Rules, preset


@dataclass(frozen=True)
class Topic:
    """Something to read, with tiles to look at. Nothing is judged."""

    title: str
    teaching: str
    task: str
    table: str  # in the notation
    rack: str
    rules: Rules = STANDARD


@dataclass(frozen=True, kw_only=True)
class Exercise(Topic):
    opening: bool = False
    pool_is_empty: bool = False

    @cached_property
    def puzzle(self) -> Puzzle:
        position = Position(parse_table(self.table), parse_row(self.rack), self.rules, self.opening)
        return Puzzle(position, hint(position))

    def attempt_to_play_nothing(self) -> Attempt:
        attempt = self.puzzle.attempt_to_draw()
        if self.pool_is_empty and attempt.solved:
            return replace(attempt, text=phrase("Right: none of your tiles fits, so you pass."))
        return attempt


LESSON = (
    Topic(
        phrase("In the box"),
        phrase(
            "There are 106 tiles: the numbers 1 to 13 in four colours, each of them twice, and two "
            "jokers."
        ),
        phrase("Here they all are. Can you find both red 7s?"),
        "k1-13 | k1-13 | b1-13 | b1-13 | r1-13 | r1-13 | o1-13 | o1-13 | J J",
        "",
    ),
    Topic(
        phrase("The deal"),
        phrase(
            "Mix the tiles face down: they are the pool. Each player takes 14 and stands them on a "
            "rack, where the others can't see them."
        ),
        phrase("Arrange your rack as you like. Drag a tile along it, or tap Sort."),
        "",
        "r9 k2 o12 b5 r4 k11 b13 o1 r5 b11 k7 o11 r6 b2",
    ),
    Exercise(
        phrase("A run"),
        phrase(
            "You win by getting every tile off your rack. Tiles are laid in melds, of two kinds. "
            "A run is three or more numbers in a row, all of one colour."
        ),
        phrase("Find the three tiles that make a run. Lay them side by side on the table."),
        "",
        "k9 b7 r4 r5 r6",
    ),
    Exercise(
        phrase("A group"),
        phrase("A group is three or four tiles of one number, each of a different colour."),
        phrase("Lay a group. One of your 8s can't be in it."),
        "r4-6",
        "k8 b8 b8 r2 o8",
    ),
    Exercise(
        phrase("The initial meld"),
        phrase(
            "In a real round, the first tiles that you lay must add up to 30 or more. They may be "
            "several melds, but all from your own rack. Until then you leave the table alone."
        ),
        phrase("Lay melds worth 30 or more, each as a new row."),
        "b10-12",
        "k9 b9 b13 r1 r2 r3 o9",
        opening=True,
    ),
    Exercise(
        phrase("Adding to melds"),
        phrase("From your next turn on, every meld on the table is yours to add to."),
        phrase("Play two tiles. Drag each to the meld that it fits."),
        "b4-6 | k11 b11 r11",
        "b7 r2 o11",
    ),
    Exercise(
        phrase("No 1 after 13"),
        phrase("A run stops at 13. It never goes round to 1 again: a 1 comes only before a 2."),
        phrase("Only one of your blue tiles fits. Play it."),
        "b11-13",
        "b1 b10 r4",
    ),
    Exercise(
        phrase("Drawing"),
        phrase(
            "If you can't play, or would rather not, you draw one tile from the pool. "
            "That ends your turn."
        ),
        phrase("Does any tile fit? If none does, draw."),
        "b4-6 | k11 b11 r11",
        "k7 b9 r11",
    ),
    Exercise(
        phrase("Borrowing a tile"),
        phrase(
            "You may take tiles from a meld to make another, as long as every row is a meld when "
            "your turn ends. A group of four can always spare one."
        ),
        phrase("Take a 5 from the table, and make a new run with it and two of your tiles."),
        "k5 b5 r5 o5",
        "k12 r6 r7",
    ),
    Exercise(
        phrase("Shifting a run"),
        phrase("Add a tile at one end of a run, and the tile at its other end comes free."),
        phrase("Play three tiles."),
        "o3-5",
        "k3 b3 r10 o6",
    ),
    Exercise(
        phrase("Splitting a run"),
        phrase("A long run can be split in two, to make room for a tile that it already has."),
        phrase("Play your blue 6, so that the run becomes two."),
        "b4-8",
        "b6 r1",
    ),
    Exercise(
        phrase("The joker"),
        phrase("A joker stands for any tile that you choose, in a run or in a group."),
        phrase("Make a run, with the joker filling its gap."),
        "k1 b1 r1",
        "k7 k9 o12 J",
    ),
    Exercise(
        phrase("What a joker is worth"),
        phrase(
            "In the initial meld, a joker is worth the tile that it stands for. Don't keep it too "
            "long: left on your rack at the end, it costs 30 points."
        ),
        phrase("Make your initial meld. Where is the joker worth enough?"),
        "o5-7",
        "k10 b10 r2 r3 J",
        opening=True,
    ),
    Exercise(
        phrase("Freeing a joker"),
        phrase(
            "Put the tile that a joker stands for in its place, and the joker is yours. "
            "You must use it in a new meld in the same turn."
        ),
        phrase("Lay the joker with your 10s, and fill the gap that it leaves."),
        "r4 J r6",
        "k10 b2 b10 r5",
    ),
    Exercise(
        phrase("The empty pool"),
        phrase(
            "When the pool is empty, you pass instead of drawing. If everybody passes, the round "
            "is blocked, and whoever's tiles add up to the least wins."
        ),
        phrase("The pool is empty. Does any tile fit? If none does, pass."),
        "r7-9 | k3 b3 o3",
        "k5 b9 r12",
        pool_is_empty=True,
    ),
    Exercise(
        phrase("Going out"),
        phrase(
            "Whoever empties their rack calls \u201cRummikub!\u201d and wins the round. "
            "The others lose what their tiles add up to, and the winner gains it all."
        ),
        phrase("Play all four tiles."),
        "k2-6 | k9 b9 r9 o9",
        "k4 b10 b11 k7",
    ),
)
DRAWING = [exercise.title for exercise in LESSON].index("Drawing")  # where that is taught

_of_twist = partial(Exercise, rules=preset("twist"))
TWIST_LESSON = (
    _of_twist(
        phrase("The double joker"),
        phrase(
            "A double joker stands for two tiles: two numbers that follow each other in a run, or "
            "two colours in a group. A meld still needs three tiles that you can pick up."
        ),
        phrase("Make a run, with the double joker filling a gap of two."),
        "o8 b8 r8",
        "k4 k7 b12 JD",
    ),
    _of_twist(
        phrase("The mirror joker"),
        phrase(
            "A mirror joker lies in the middle of a meld, whose two sides reflect each other in "
            "number and colour. It stands for no tile, and counts nothing."
        ),
        phrase("Lay five tiles as a new row, with the mirror in the middle."),
        "k11 b11 o11",
        "b9 r2 r2 r3 r3 JM",
    ),
    _of_twist(
        phrase("The colour-change joker"),
        phrase(
            "A colour-change joker is one number of a run, which goes on after it in another "
            "colour. It is never in a group. Any joker left on your rack costs 30 points."
        ),
        phrase("Play three tiles, so that the red run goes on in black."),
        "r3-5",
        "k7 k8 o12 JC",
    ),
)
