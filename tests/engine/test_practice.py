from dataclasses import replace

import pytest

from engine.errors import BadInput
from engine.hints import hint
from engine.lesson import LESSON, Exercise
from engine.notation import parse_row, parse_table
from engine.practice import COMPUTER, PLAYER, PracticeRound, Strength
from engine.rules import PRESETS, STANDARD
from engine.rules.describe import blocked_in_words
from engine.tiles import sorted_tiles, tiles_of

EXERCISES = [topic for topic in LESSON if isinstance(topic, Exercise)]


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.title)
def test_each_exercise_is_solved_by_its_move_or_by_drawing_but_not_both(exercise):
    puzzle = exercise.puzzle
    by_playing, by_drawing = (
        puzzle.attempt(puzzle.solution.table),
        exercise.attempt_to_play_nothing(),
    )
    assert by_playing.solved != by_drawing.solved
    assert by_drawing.solved == (exercise.title in ("Drawing", "The empty pool"))


def test_the_lesson_asks_for_as_many_tiles_as_its_words_say():
    counts = [len(exercise.puzzle.solution.played) for exercise in EXERCISES]
    assert counts == [3, 3, 6, 2, 1, 0, 2, 3, 1, 3, 3, 3, 0, 4]
    assert [each.title for each in EXERCISES if each.puzzle.solution.goes_out] == ["Going out"]


def test_the_box_of_the_lesson_is_the_whole_set_and_its_deal_a_whole_rack():
    box, deal = LESSON[:2]
    assert sorted_tiles(tiles_of(parse_table(box.table))) == STANDARD.tiles
    assert len(parse_row(deal.rack)) == STANDARD.rack_size


@pytest.mark.parametrize("strength", Strength)
def test_a_practice_round_is_played_to_its_score_and_loses_no_tile(strength):
    game = PracticeRound(PRESETS["american"], strength, seed=4)
    while not game.state.is_over:
        if (move := hint(game.position(PLAYER), quick=True)).played:
            assert game.play(move.table).legal
        else:
            game.draw()
        game.computers_turn()
    everywhere = tiles_of((*game.state.table, *game.racks.values(), game.pool))
    assert sorted_tiles(everywhere) == STANDARD.tiles
    assert sum(game.score.scores.values()) == 0
    assert any(turn.move.played for turn in game.turns if turn.event.player == COMPUTER)


def test_an_illegal_turn_or_a_second_draw_changes_nothing():
    game = PracticeRound(STANDARD, Strength.GENTLE, seed=4)
    assert not game.play((game.racks[PLAYER][:2],)).legal
    assert (game.turns, game.computers_turn()) == ([], None)
    game.draw()
    with pytest.raises(BadInput, match="not your turn"):
        game.draw()
    assert len(game.racks[PLAYER]) == 15


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (STANDARD, "has passed. Whoever's tiles add up to the least wins. The others lose the"),
        (replace(STANDARD, whole_racks_when_blocked=True), "lose what their tiles add up to"),
        (PRESETS["international"], "before anybody went out. Each scores their own rack"),
    ],
)
def test_a_blocked_round_is_explained_by_the_rules_in_force(rules, said):
    assert said in blocked_in_words(rules)
