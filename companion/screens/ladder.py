"""The hint ladder: a rack, the questions that can be asked about it, and the answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import flet as ft

from companion.cameras.feed import Feed
from companion.layout import Layout, Place
from companion.match.desk import Desk
from companion.screens import moves
from companion.screens.kit import picture, theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.visit import Sheet, Visit
from companion.screens.shown import Shown
from companion.snapshot import Snapshot, table_close_up
from engine.game import Round
from engine.hints import Advice, Position, Rung, advise_draw, distance_to_opening, ladder, why_not
from engine.tiles import Table, Tile, sorted_tiles
from engine.words import counted

RUNGS = {
    Rung.IS_THERE_A_MOVE: "Is there a move?",
    Rung.WHICH_TILE: "Which tile?",
    Rung.SIMPLEST_MOVE: "Simplest move",
    Rung.BEST_MOVE: "Best move",
}

Question = Callable[[Position], Advice]


@dataclass(frozen=True)
class Answer:
    position: Position
    asked: str
    advice: Advice
    table: Snapshot  # the camera's picture of it, if there is one
    step: int = 0  # the one that is marked on the table


class Ladder:
    def __init__(self, feed: Feed, widest: float) -> None:
        self.feed = feed
        self.widest = widest
        self.answer: Answer | None = None

    def draw(self, desk: Desk, state: Round) -> ft.Control:
        width = min(Visit.current().width, self.widest) - 2 * w.CARD_PADDING - 2
        snapshot = desk.rack(state)
        rack, keep = snapshot.layout.tiles, partial(desk.show, state)
        shown = Shown(snapshot, keep, self.feed, "your rack", True, state.rules.copies)
        answer = self.answer
        if answer and (answer.position.table, answer.position.rack) != (state.table, rack):
            answer = None
        marks = tiles.marks_on(snapshot.layout, answer.advice.tiles if answer else ())
        rack_card = w.card(
            w.line(w.grow(w.heading("Rack", 20)), shown.buttons()),
            shown.tiles(width, marks=marks)
            or w.quiet("Photograph your rack. Only you will see it."),
            *shown.doubts(),
            _miscount(desk.player, state, len(rack)),
        )
        questions = self._questions(desk, state, answer) if rack else None
        return w.column(rack_card, questions, self._answer(answer, width) if answer else None)

    def _questions(self, desk: Desk, state: Round, answer: Answer | None) -> ft.Control:
        def ask(label: str, question: Question, weight: w.Weight = w.Weight.USUAL) -> ft.Control:
            weight = w.Weight.MAIN if answer and answer.asked == label else weight
            return w.button(
                label, partial(self._ask, desk, state, label, question), None, weight, size=15
            )

        rungs = [w.grow(ask(label, partial(ladder, rung=rung))) for rung, label in RUNGS.items()]
        more: list[ft.Control] = [
            w.button(
                "Why not this tile?",
                partial(self._which_tile, desk, state),
                None,
                w.Weight.SLIGHT,
                size=15,
            )
        ]
        if desk.player not in state.opened and state.rules.initial_meld:
            more.append(
                ask(
                    f"How far from {state.rules.initial_meld}?",
                    distance_to_opening,
                    w.Weight.SLIGHT,
                )
            )
        if state.rules.has_discards:
            discard = state.discards[-1] if state.discards else None
            more.insert(
                0,
                ask(
                    "Take the discard?",
                    partial(advise_draw, discard=discard, trump=state.trump),
                    w.Weight.SLIGHT,
                ),
            )
        return w.card(
            w.line(*rungs[:2], gap=8), w.line(*rungs[2:], gap=8), w.flow(*more, gap=0), gap=8
        )

    def _which_tile(self, desk: Desk, state: Round) -> None:
        def key(tile: Tile) -> ft.Control:
            ask = partial(self._ask, desk, state, "", partial(why_not, tile=tile))
            return tiles.tile(tile, 44, ask, name=f"Why not {tile.words}?")

        faces = dict.fromkeys(sorted_tiles(desk.rack(state).layout.tiles))
        Visit.current().open(Sheet("Which tile?", lambda: [w.flow(*map(key, faces), gap=5)]))

    async def _ask(self, desk: Desk, state: Round, label: str, question: Question) -> None:
        visit, position = Visit.current(), desk.position(state)

        def work() -> Answer:
            frame, view = self.feed.picture(), self.feed.view()
            seen = (
                table_close_up(frame, view)
                if frame is not None and view and view.tiles
                else Snapshot()
            )
            return Answer(position, label, question(position), seen)

        visit.close()
        self.answer = await visit.wait_for("Thinking…", work)

    def _answer(self, answer: Answer, width: float) -> ft.Control:
        said = w.announced(w.strong(answer.advice.text, 19))
        hint = answer.advice.hint
        if not (hint and hint.steps):
            return w.card(said)

        def choose(step: int) -> None:
            self.answer = replace(answer, step=step)

        before, step = answer.position.table, hint.steps[answer.step]
        marks = {Place(*at): theme.NEW_MARK for at in step.beside}
        marks |= {Place(*at): theme.DOUBT_MARK for at in step.marks}
        where = [
            w.quiet(f"Where step {answer.step + 1} happens"),
            _table(answer.table, before, marks, width),
        ]
        steps = moves.steps(hint.steps, answer.step, choose)
        return w.card(said, steps, *(where if marks else ()), *moves.outcome(hint, before, width))


def _table(seen: Snapshot, table: Table, marks: tiles.Marks, width: float) -> ft.Control:
    """The marks on the camera's picture if that shows their rows, or else on a drawing."""
    found = {seen.layout.place_like(table, place): colour for place, colour in marks.items()}
    on_picture = {place: colour for place, colour in found.items() if place}
    if len(on_picture) < len(marks):
        return tiles.felt(Layout.of(table), width, marks=marks, largest=34)
    size = picture.fitted(seen.aspect, width, width)
    image = picture.still(seen.jpeg, size, "The table, with this step's tiles marked")
    return picture.marked(image, size, picture.outlines(seen.layout, None, on_picture))


def _miscount(player: str, state: Round, shown: int) -> ft.Control | None:
    held = state.racks.get(player, 0)
    if not shown or 0 <= shown - held <= state.rules.has_discards:
        return None
    advice = "Tap in what you drew." if shown < held else "Tap a tile to remove it."
    return w.notice(f"You hold {counted(held, 'tile')}, and this shows {shown}. {advice}")
