import pytest

from engine.errors import BadInput
from engine.notation import parse_table
from engine.puzzles import Grade, puzzle_from, puzzle_from_seed
from engine.rules import PRESETS
from tests.engine.positions import position


@pytest.mark.parametrize(
    ("grade", "steps"), [(Grade.EASY, (1, 2)), (Grade.MEDIUM, (3, 4)), (Grade.HARD, range(5, 10))]
)
def test_a_seed_gives_the_same_solvable_puzzle_of_the_grade(grade, steps):
    puzzle = puzzle_from_seed(0, grade=grade)
    assert len(puzzle.solution.steps) in steps
    assert puzzle.attempt(puzzle.solution.table).solved
    assert puzzle == puzzle_from_seed(0, grade=grade)


@pytest.mark.parametrize(
    ("table", "solved", "text"),
    [
        ("b4-6 | b6-9", True, "Solved"),
        ("b4-9", False, "It can be done with 2"),
        ("b4-8 | b6 b9", False, "not a meld"),
        ("b4-10", False, "The rack has no blue 10"),
        ("b4-8", False, "No tile was played"),
    ],
)
def test_an_attempt_is_judged_by_the_referee(table, solved, text):
    attempt = puzzle_from(position("b4-8", "b6 b9 r1")).attempt(parse_table(table))
    assert attempt.solved == solved
    assert text in attempt.text


def test_a_puzzle_of_a_discard_game_keeps_a_tile_to_discard():
    puzzle = puzzle_from(position("b4-8", "b3 b9", "american"))
    assert puzzle.attempt(parse_table("b4-9")).solved
    assert not puzzle.attempt(parse_table("b3-9")).solved


def test_a_puzzle_of_twist_is_played_by_its_rules():
    puzzle = puzzle_from(position("r3 JM r3", "r2 r2 k9", "twist"))
    assert puzzle.attempt(parse_table("r2 r3 JM r3 r2")).solved
    assert not puzzle.attempt(parse_table("r2 r2 r3 JM r3")).solved
    assert puzzle_from_seed(0, PRESETS["twist"]).position.rules is PRESETS["twist"]


def test_a_position_with_no_move_is_no_puzzle():
    with pytest.raises(BadInput, match="no move"):
        puzzle_from(position("b4-8", "r1"))
