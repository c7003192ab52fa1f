from engine.hints import Position
from engine.notation import parse_row, parse_table
from engine.puzzles import puzzle_from
from engine.rules import STANDARD
from tests.browser import PHONE
from tests.companion.screens.driving import gone, save_photo, sees, tap, upload


def test_a_puzzle_is_solved_by_moving_tiles_and_judged_by_the_referee(server, visit, monkeypatch):
    page = visit(server.url, viewport=PHONE)
    puzzle = puzzle_from(Position(parse_table("b4-8"), parse_row("b6 r1"), STANDARD))
    with monkeypatch.context() as patch:
        patch.setattr("companion.screens.learning.practice.puzzle_from_seed", lambda *_: puzzle)
        tap(page, "Practice")
        sees(page, "Play 1 tile from the rack")

    tap(page, "Your red 1", "Put on blue 4-5-6-7-8", "Check")
    sees(page, "red 1 is not blue")
    tap(page, "Undo")
    sees(page, "Your red 1")
    tap(page, "blue 7", "blue 8", "Your blue 6")
    sees(page, "Your blue 6, picked up")
    tap(page, "New row", "Check")
    sees(page, "Solved")

    tap(page, "Next puzzle")
    gone(page, "Solved")
    tap(page, "Show me")
    sees(page, "The table afterwards")


def test_a_set_is_taught_from_two_photos_and_forgotten(server, visit, tmp_path):
    page = visit(server.url)
    tap(page, "Teach it my set")
    upload(page, "Photo of my set", save_photo(tmp_path / "1.png", "k1-13 | b1-13"))
    sees(page, "Found 2 full rows")
    upload(page, "Add a second photo", save_photo(tmp_path / "2.png", "r1-13 | o1-13 | J J"))
    sees(page, "Learnt your set")
    tap(page, "Forget my set", "Forget it")
    sees(page, "Your set is forgotten")
