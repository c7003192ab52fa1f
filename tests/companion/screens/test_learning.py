from dataclasses import replace

from playwright.sync_api import expect

from engine.game import Round
from engine.hints import Position
from engine.lesson import LESSON
from engine.notation import parse_row, parse_table
from engine.practice import COMPUTER, PLAYER, PracticeRound
from engine.puzzles import puzzle_from
from engine.rules import STANDARD
from tests.browser import PHONE
from tests.companion.screens.driving import (
    Table,
    gone,
    save_photo,
    sees,
    tap,
    upload,
)

# For each exercise, the tiles to pick up and where to put them, as often as is needed.
SOLUTIONS = [
    [("Your red 4", "Your red 5", "Your red 6", "New row")],
    [("Your black 8", "Your blue 8", "Your orange 8", "New row")],
    [
        ("Your black 9", "Your blue 9", "Your orange 9", "New row"),
        ("Your red 1", "Your red 2", "Your red 3", "New row"),
    ],
    [("Your blue 7", "Put on blue 4-5-6"), ("Your orange 11", "Put on black-blue-red 11s")],
    [],
    [("red 5", "Your red 6", "Your red 7", "New row")],
    [
        ("orange 3", "Your black 3", "Your blue 3", "New row"),
        ("Your orange 6", "Put on orange 4-5"),
    ],
    [("blue 7", "blue 8", "Your blue 6", "New row")],
    [("Your black 7", "Your black 9", "Your joker", "New row")],
    [
        ("Your red 5", "Put on red 4-joker-6"),
        ("joker", "Your black 10", "Your blue 10", "New row"),
    ],
    [
        ("blue 9", "Your blue 10", "Your blue 11", "New row"),
        ("black 5", "black 6", "Your black 4", "Your black 7", "New row"),
    ],
]


def move(page, *names):
    """Pick tiles up, the rack's last, and put them down."""
    *tiles, place = names
    tap(page, *tiles)
    sees(page, f"{tiles[-1]}, picked up")
    tap(page, place)
    gone(page, "picked up")


def test_the_lesson_is_finished_by_touch(server, visit):
    page = visit(server.url, viewport=PHONE)
    tap(page, "Learn to play", "Start the lesson")
    for number, moves in enumerate(SOLUTIONS, start=1):
        sees(page, f"{number} of {len(LESSON)}")
        if number == len(LESSON):
            tap(page, "Draw")
            sees(page, "there is a move here")
        for names in moves:
            move(page, *names)
        tap(page, "Check" if moves else "Draw", "Next" if number < len(LESSON) else "Finish")
    sees(page, "You have finished the lesson")


def test_a_practice_round_is_played_with_the_ladder_and_reviewed(server, visit, monkeypatch):
    def short_round(rules, strength, seed):
        game = PracticeRound(STANDARD, strength, seed)
        game.racks = {PLAYER: parse_row("r10-13"), COMPUTER: parse_row("k11 b11 o11 k2")}
        deal = replace(game.state.deal, racks=dict.fromkeys(game.racks, 4))
        game.state = Round.dealt(deal, (PLAYER, COMPUTER), STANDARD, ())
        game.pool = list(parse_row("o1 r9"))
        return game

    monkeypatch.setattr("companion.screens.learning.practice_round.PracticeRound", short_round)
    page = visit(server.url)
    tap(page, "Learn to play", "Steady", "Deal", "Sort by number", "Draw")
    sees(page, "You drew red 9. The computer played 3 tiles.")
    tap(page, "Best move")
    sees(page, "That wins the round")
    move(page, "Your red 9", "Your red 10", "New row")
    tap(page, "End turn")
    sees(page, "Red 9-10 is not a meld")
    move(page, "Your red 11", "Your red 12", "Your red 13", "Put on red 9-10")
    tap(page, "End turn")
    sees(page, "You win the round: +2.")
    tap(page, "Review my round")
    sees(page, "Turn 1: a missed win")


def test_a_table_is_repaired_from_a_photo_and_from_the_camera(server, visit, tmp_path):
    page = visit(server.url)
    tap(page, "More", "Repair the table")
    upload(page, "Photo of the table", save_photo(tmp_path / "t.png", "r1 r2 | r3-6 | k8-10 k12"))
    sees(page, "1 must go back to the rack: black 12.")
    sees(page, "Move red 3 from red 3-4-5-6 to red 1-2.")
    sees(page, "Step 2 of 2")  # it plays by itself
    tap(page, "Previous step")
    sees(page, "Step 1 of 2")

    Table(server).shows("b4 b5 | k6 b6 r6 o6", "")
    tap(page, "Camera")
    sees(page, "1 step makes the table legal.")
    sees(page, "The table, with this step's tiles marked")


def test_check_a_photo_on_a_phone_answers_truly_in_sight_and_keeps_the_work(
    server, visit, tmp_path
):
    page = visit(server.url, viewport=PHONE)
    tap(page, "Check a photo")
    upload(page, "Photo of the rack", save_photo(tmp_path / "r.png", "r1 r2 r3 k9"))
    expect(page.get_by_text("24 short of 30").first).to_be_in_viewport()
    upload(page, "Photo of the rack", save_photo(tmp_path / "none.png", ""))
    sees(page, "No tiles found")
    tap(page, "Back", "Check a photo")
    sees(page, "24 short of 30")


def test_a_puzzle_is_solved_by_moving_tiles_and_judged_by_the_referee(server, visit, monkeypatch):
    page = visit(server.url, viewport=PHONE)
    puzzle = puzzle_from(Position(parse_table("b4-8"), parse_row("b6 r1"), STANDARD))
    with monkeypatch.context() as patch:
        patch.setattr("companion.screens.learning.puzzles.puzzle_from_seed", lambda *_: puzzle)
        tap(page, "More", "Practice")
        sees(page, "Play 1 tile from the rack")

    tap(page, "Your red 1", "Put on blue 4-5-6-7-8", "Check")
    sees(page, "red 1 is not blue")
    tap(page, "Undo")
    sees(page, "Your red 1")
    move(page, "blue 7", "blue 8", "Your blue 6", "New row")
    tap(page, "Check")
    sees(page, "Solved")

    tap(page, "Next puzzle")
    gone(page, "Solved")
    tap(page, "Show me")
    sees(page, "Step 1 of")
