"""The hint ladder: a rack, the questions that can be asked about it, and the answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import flet as ft

from companion.cameras.feed import Feed
from companion.layout import Layout, Place
from companion.match.learner_rack import LearnerRack
from companion.screens.kit import controls as c
from companion.screens.kit import picture, theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Sheet
from companion.screens.kit.tile_panel import TALLEST_PICTURE, TilePanel
from companion.screens.learning import moves
from companion.snapshot import Snapshot, table_close_up
from engine.coach import advise, draw_odds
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
DRAWS = "What could I draw?"  # its answer names unseen tiles, not the rack's

Question = Callable[[Position], Advice]


@dataclass(frozen=True)
class Answer:
    state: Round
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

    def draw(
        self, learner: LearnerRack, state: Round, keep: Callable[[Snapshot], object]
    ) -> ft.Control:
        width = w.inside_card(min(PageState.current().width, self.widest))
        snapshot = learner.rack(state)
        rack = snapshot.layout.tiles
        shown = TilePanel(snapshot, keep, self.feed, "your rack", True, state.rules)
        answer = self.answer
        if answer and (answer.state, answer.position.rack) != (state, rack):
            answer = None
        marks = tiles.marks_on(
            snapshot.layout, answer.advice.tiles if answer and answer.asked != DRAWS else ()
        )
        rack_card = w.card(
            w.line(w.grow(w.heading("Rack", 20)), shown.buttons()),
            shown.tiles(width, marks=marks)
            or w.quiet("Photograph your rack. Only you will see it."),
            *shown.doubts(),
            _miscount(learner.player, state, len(rack)),
        )
        questions = self._questions(learner, state, answer) if rack else None
        return w.column(rack_card, questions, self._answer(answer, width) if answer else None)

    def _questions(self, learner: LearnerRack, state: Round, answer: Answer | None) -> ft.Control:
        def ask(label: str, question: Question, weight: c.Weight = c.Weight.USUAL) -> ft.Control:
            weight = c.Weight.MAIN if answer and answer.asked == label else weight
            return c.button(
                label, partial(self._ask, learner, state, label, question), None, weight, size=15
            )

        rungs = [w.grow(ask(label, partial(ladder, rung=rung))) for rung, label in RUNGS.items()]
        more = (ask(*each, c.Weight.SLIGHT) for each in _further_questions(learner, state).items())
        which = partial(self._which_tile, learner, state)
        why = c.button("Why not this tile?", which, None, c.Weight.SLIGHT, size=15)
        return w.card(
            w.line(*rungs[:2], gap=8), w.line(*rungs[2:], gap=8), w.flow(*more, why, gap=0), gap=8
        )

    def _which_tile(self, learner: LearnerRack, state: Round) -> None:
        def key(tile: Tile) -> ft.Control:
            ask = partial(self._ask, learner, state, "", partial(why_not, tile=tile))
            return tiles.tile(tile, 44, ask, name=f"Why not {tile.words}?")

        faces = dict.fromkeys(sorted_tiles(learner.rack(state).layout.tiles))
        PageState.current().open(Sheet("Which tile?", lambda: [w.flow(*map(key, faces), gap=5)]))

    async def _ask(
        self, learner: LearnerRack, state: Round, label: str, question: Question
    ) -> None:
        page_state, position = PageState.current(), learner.position(state)

        def work() -> Answer:
            frame, view = self.feed.picture(), self.feed.view()
            seen = (
                table_close_up(frame, view)
                if frame is not None and view and view.tiles
                else Snapshot()
            )
            return Answer(state, position, label, question(position), seen)

        page_state.close()
        self.answer = await page_state.wait_for("Thinking…", work)

    def _answer(self, answer: Answer, width: float) -> ft.Control:
        said = w.announced(w.strong(answer.advice.text, 19))
        hint = answer.advice.hint
        if not (hint and hint.steps):
            wanted = answer.advice.tiles if answer.asked == DRAWS else ()
            return w.card(said, tiles.row(wanted) if wanted else None)

        def choose(step: int) -> None:
            self.answer = replace(answer, step=step)

        before, step = answer.position.table, hint.steps[answer.step]
        marks = {Place(*at): theme.NEW_MARK for at in step.beside}
        marks |= {Place(*at): theme.DOUBT_MARK for at in step.marks}
        where = _table(answer.table, before, marks, width) if marks else None
        steps = moves.steps(hint.steps, answer.step, choose, where)
        tip = w.quiet("Tap a step to see where it happens.") if len(hint.steps) > 1 else None
        return w.card(said, tip, steps, *moves.outcome(hint, before, width))


def _further_questions(learner: LearnerRack, state: Round) -> dict[str, Question]:
    def odds(position: Position) -> Advice:
        found = draw_odds(position, state.discards)
        return Advice(found.text, sorted_tiles(found.tiles))

    questions: dict[str, Question] = {}
    if state.rules.has_discards:
        discard = state.discards[-1] if state.discards else None
        questions["Take the discard?"] = partial(advise_draw, discard=discard, trump=state.trump)
    questions["Ask the coach"] = partial(
        advise, rack_sizes=state.other_racks(learner.player), pool=state.pool
    )
    questions[DRAWS] = odds
    if learner.player not in state.opened and state.rules.initial_meld:
        questions[f"How far from {state.rules.initial_meld}?"] = distance_to_opening
    return questions


def _table(seen: Snapshot, table: Table, marks: tiles.Marks, width: float) -> ft.Control:
    """The marks on the camera's picture if that shows their rows, or else on a drawing."""
    found = {seen.layout.place_like(table, place): colour for place, colour in marks.items()}
    on_picture = {place: colour for place, colour in found.items() if place}
    if len(on_picture) < len(marks):
        return tiles.felt(Layout.of(table), width, marks=marks, largest=34)
    size = picture.fitted(seen.aspect, width, TALLEST_PICTURE)
    image = picture.still(seen.jpeg, size, "The table, with this step's tiles marked")
    shapes = [(seen.layout[place].outline, colour) for place, colour in on_picture.items()]
    return picture.marked(image, size, shapes)


def _miscount(player: str, state: Round, shown: int) -> ft.Control | None:
    held = state.racks.get(player, 0)
    if not shown or 0 <= shown - held <= state.rules.has_discards:
        return None
    advice = "Tap in what you drew." if shown < held else "Tap a tile to remove it."
    return w.notice(f"You hold {counted(held, 'tile')}, and this shows {shown}. {advice}")
