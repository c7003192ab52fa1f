from dataclasses import replace

from playwright.sync_api import expect

from engine.game import Round
from engine.hints import Position
from engine.lesson import LESSON
from engine.notation import parse_row, parse_table
from engine.practice import COMPUTER, PLAYER, PracticeRound
from engine.puzzles import puzzle_from
from engine.rules import STANDARD
from tests.companion.screens.driving import button, gone, sees, shown, tap
from tests.companion.screens.moving import drag, middle, move, swipe

SMALL_PHONE = {"width": 390, "height": 720}

# For each topic, its drags: a tile, what it is dropped on, and the row that this makes.
DRAGS = {
    "In the box": "Next",
    "The deal": """Your red 4 + Your red 5 + Your red 6 > Your red 9 > Your red 6
        Next""",
    "A run": """Your red 4 > New row > red 4
        Your red 6 > red 4 > red 4, red 6
        Your red 5 > red 6 > red 4-5-6""",
    "A group": """Your black 8 + Your blue 8 + Your orange 8 > New row > black-blue-orange 8s""",
    "The initial meld": """Your black 9 + Your blue 9 + Your orange 9 > New row > worth 27
        Your red 1 + Your red 2 + Your red 3 > New row > worth 33""",
    "Adding to melds": """Your blue 7 > blue 6 > blue 4-5-6-7
        Your orange 11 > black 11 > orange-black-blue-red 11s""",
    "No 1 after 13": "Your blue 10 > blue 13 > blue 10-11-12-13",
    "Drawing": "Draw",
    "Borrowing a tile": "red 5 + Your red 6 + Your red 7 > New row > red 5-6-7",
    "Shifting a run": """Your orange 6 > orange 5 > orange 3-4-5-6
        orange 3 + Your black 3 + Your blue 3 > New row > black-blue-orange 3s""",
    "Splitting a run": "Your blue 6 > blue 7 > blue 6-7-8",
    "The joker": "Your black 7 + Your black 9 + Your joker > New row > black 7-joker-9",
    "What a joker is worth": "Your black 10 + Your blue 10 + Your joker > New row > worth 30",
    "Freeing a joker": """joker + Your black 10 + Your blue 10 > New row > Put in the gap
        Your red 5 > Put in the gap of red 4, red 6 > red 4-5-6""",
    "The empty pool": "Pass",
    "Going out": """blue 9 + Your blue 10 + Your blue 11 > New row > blue 9-10-11
        Your black 4 > black 4 > black 4-5-6
        Your black 7 > black 6 > black 4-5-6-7""",
}


def test_the_lesson_and_a_puzzle_are_dragged_through_on_a_phone(server, visit, monkeypatch):
    page = visit(server.url, viewport=SMALL_PHONE, has_touch=True)
    tap(page, "Learn to play", "Start the lesson")
    for number, topic in enumerate(LESSON, start=1):
        sees(page, f"{number} of {len(LESSON)}")
        lines = [line.strip().split(" > ") for line in DRAGS[topic.title].splitlines()]
        for line in lines:
            if len(line) > 1:
                drag(page, line[0].split(" + "), *line[1:])
        if topic.title == "The deal":
            assert middle(button(page, "Your red 6"))[0] < middle(button(page, "Your red 9"))[0]
        if (main := "Check" if len(lines[-1]) > 1 else lines[-1][0]) != "Next":
            expect(button(page, main)).to_be_in_viewport(ratio=1)
            tap(page, main)
            sees(page, "Solved" if main == "Check" else "Right")
        tap(page, "Next" if number < len(LESSON) else "Finish")
    sees(page, "You have finished the lesson")

    # So full a table that the felt has to scroll.
    runs = " | ".join(f"{ink}{n}-{n + 2}" for ink in "kbro" * 2 for n in (1, 4, 7, 10))
    puzzle = puzzle_from(Position(parse_table(runs), parse_row("k13 J"), STANDARD))
    monkeypatch.setattr("companion.screens.learning.puzzles.puzzle_from_seed", lambda *_: puzzle)
    tap(page, "Back", "More", "Practice")
    drag(page, ["Your joker"], "black 1", "black 1-2-3-joker")
    drag(page, ["Your black 13"], "blue 4", "blue 6, black 13")
    top, main = middle(button(page, "black 1")), middle(button(page, "Check"))
    tap(page, "Check")
    sees(page, "black 13 is not blue")
    tap(page, "Undo")
    drag(page, ["Your black 13"], "black 12", "black 10-11-12-13")
    assert middle(button(page, "black 1")) == top  # no drag has scrolled it
    swipe(page, (18, 450), (18, 250))  # at the felt's edge
    expect(shown(page, "Go out")).not_to_be_in_viewport()
    assert middle(button(page, "Check")) == main
    monkeypatch.setattr("companion.screens.learning.puzzles.DOUBLE_PRESS", 60)
    tap(page, "Check")
    sees(page, "Solved")
    expect(button(page, "Next puzzle")).to_be_disabled()  # it is where Check was


def short_round(monkeypatch, own, computers, pool):
    def dealt(rules, strength, seed):
        game = PracticeRound(STANDARD, strength, seed)
        game.racks = {PLAYER: parse_row(own), COMPUTER: parse_row(computers)}
        game.pool = list(parse_row(pool))
        deal = replace(game.state.deal, racks={name: len(it) for name, it in game.racks.items()})
        state = Round.dealt(deal, (PLAYER, COMPUTER), STANDARD, ())
        game.state = replace(state, tile_count=state.tile_count - state.pool + len(game.pool))
        return game

    monkeypatch.setattr("companion.screens.learning.practice_round.PracticeRound", dealt)


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def test_a_practice_round_is_won_by_keyboard_and_another_is_blocked(server, visit, monkeypatch):
    monkeypatch.setattr("companion.screens.kit.page_state.SPACE_ECHO", 0)  # taps follow keys fast
    short_round(monkeypatch, "r10-13", "k11 b11 o11 k2", "o1 r9")
    page = visit(server.url)
    tap(page, "Learn to play", "Steady", "Deal")
    sees(page, "You start")
    sees(page, "Standard rules")
    keys(page, "ArrowDown", "ArrowDown", "Enter")
    sees(page, "You drew red 9. The computer played 3 tiles.")
    tap(page, "Back", "Deal")
    sees(page, "will be lost")
    tap(page, "Not now", "Go on with the round")
    sees(page, "You drew red 9.")
    tap(page, "Hint")
    sees(page, "That wins the round")
    keys(page, "ArrowLeft", "Space", "n")
    sees(page, "worth 0. You need 30.")
    keys(page, "ArrowDown", "Enter")
    sees(page, "Red 9 is not a meld")
    keys(page, *["ArrowLeft", "Space"] * 4, "ArrowLeft", "ArrowUp")
    sees(page, "Your red 10, picked up")
    keys(page, "Enter")
    sees(page, "worth 55")
    keys(page, "ArrowDown", "Enter")
    sees(page, "You win the round: +2.")
    expect(button(page, "red 9")).to_have_count(0)  # nothing can be moved any more
    tap(page, "Review my round")
    sees(page, "Player could have gone out 1 turn earlier.")

    short_round(monkeypatch, "r1 b5 k9", "k2 o13 b7", "")
    tap(page, "Back", "Deal again")
    move(page, "Your red 1", "Put on the rack, place 5")
    tap(page, "Pass")
    sees(page, "The round is blocked")
    sees(page, "Yours add up to 15, and the computer's to 22.")
    gone(page, "New row")
