"""A round against the computer, with the hint ladder at hand."""

import asyncio
import secrets
from functools import partial

import flet as ft

from companion.layout import Layout
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.learning.ladder import Ladder
from companion.screens.learning.puzzles import HOW_TO_MOVE, show_move
from companion.screens.learning.review import open_review
from companion.screens.learning.touch_table import TouchTable
from engine.coach import Situation
from engine.game import events
from engine.messages import joined, phrase, plural_phrase
from engine.practice import COMPUTER, PLAYER, PracticeRound, Strength
from engine.referee import Verdict
from engine.rules import Rules
from engine.tiles import Row, Table, without
from engine.words import signed

STRENGTHS = {
    Strength.GENTLE: (phrase("Gentle"), phrase("It makes one plain move a turn.")),
    Strength.STEADY: (phrase("Steady"), phrase("It plays every tile that it can.")),
    Strength.STRONG: (phrase("Strong"), phrase("It plays as the coach would.")),
}
LADDER_WIDTH = 400  # pixels, beside the table
AROUND_THE_FELT = 400  # pixels of the page's height
PAUSE = 0.5  # seconds before the computer plays, so that its turn is seen to be one


class PracticeRoundScreen(Screen):
    def __init__(self, rules: Rules, strength: Strength, back: Action, again: Action) -> None:
        self.game = PracticeRound(rules, strength, secrets.randbits(32))
        self.back, self.again = back, again
        self.ladder = Ladder()
        self.by_number = False  # how the rack is sorted
        self._is_waiting = False
        self._refused: tuple[Table, Verdict] | None = None
        self._take_stock(drawn=())

    def draw(self) -> ft.Control:
        page_state, state = PageState.current(), self.game.state
        counts = joined(
            plural_phrase(
                "Computer: {count} tile", "Computer: {count} tiles", state.racks[COMPUTER]
            ),
            phrase("Pool: {count}", count=state.pool),
            between="  \u00b7  ",
        )
        title = c.titled(phrase("Practice round"), self.back)
        if page_state.narrow:
            width = page_state.width
            return w.column(title, w.quiet(counts), self._table(width), self._aside(width))
        width = page_state.width - LADDER_WIDTH - w.COLUMN_GAP
        aside = ft.Container(w.grouped(self._aside(LADDER_WIDTH)), width=LADDER_WIDTH)
        return w.column(
            w.line(w.grow(title), w.strong(counts, 17, theme.QUIET)),
            w.line(w.grow(w.grouped(self._table(width))), aside, gap=w.COLUMN_GAP, top=True),
        )

    def _table(self, width: float) -> ft.Control:
        table, marks, refused = self._tiles.table, None, Verdict()
        for last in self.game.turns[-1:]:
            marks = tiles.marks_on(Layout.of(table), last.move.played, last.position.table)
        if self._refused and self._refused[0] == table:
            refused = self._refused[1]
        height = PageState.current().height - AROUND_THE_FELT
        is_over = self.game.state.is_over
        sort = c.button(
            phrase("Sort by colour") if self.by_number else phrase("Sort by number"),
            partial(setattr, self, "by_number", not self.by_number),
            weight=c.Weight.SLIGHT,
        )
        return w.column(
            self._result() if is_over else self._news(),
            self._tiles.felt(width, height, refused.faulty_rows, marks),
            self._tiles.rack(
                self.ladder.pointed_at(self._situation) or self._drawn, by_number=self.by_number
            ),
            *(w.notice(fault.message, theme.FAULT) for fault in refused.faults),
            None if is_over else w.flow(self._end_of_turn(), *self._tiles.undo_buttons(), sort),
        )

    def _aside(self, width: float) -> ft.Control:
        if not self.game.state.is_over:
            return self.ladder.draw(self._situation, width)
        left = self.game.racks[COMPUTER]
        turns = list(self.game.players_turns())
        back = partial(PageState.current().go, self)
        look_back = partial(open_review, phrase("Your round"), turns, back)
        return w.card(
            w.quiet(phrase("The computer was left with:")) if left else None,
            tiles.row(left, 30) if left else None,
            c.button(phrase("Review my round"), look_back, ft.Icons.SCHOOL_ROUNDED),
            c.button(phrase("Deal again"), self.again, ft.Icons.STYLE_ROUNDED, c.Weight.MAIN),
        )

    def _news(self) -> ft.Control:
        if self._is_waiting:
            return w.notice(phrase("The computer is thinking…"), theme.PLAIN)
        if not self.game.turns:
            return w.notice(joined(phrase("You start."), HOW_TO_MOVE), theme.PLAIN)
        last = self.game.turns[-1]
        drew = phrase("You drew {tile}.", tile=self._drawn[0]) if self._drawn else ""
        if isinstance(last.event, events.Drew):
            did = phrase("The computer drew a tile.")
        elif isinstance(last.event, events.Passed):
            did = phrase("The computer passed.")
        else:
            did = plural_phrase(
                "The computer played {count} tile.",
                "The computer played {count} tiles.",
                len(last.move.played),
            )
        return w.notice(joined(drew, did), theme.PLAIN, self._replay())

    def _result(self) -> ft.Control:
        score = self.game.score
        points = signed(score.scores[PLAYER])
        if PLAYER in score.winners:
            return w.notice(phrase("You win the round: {points}.", points=points), theme.GOOD)
        words = phrase("The computer wins the round. You score {points}.", points=points)
        return w.notice(words, theme.DOUBT, self._replay())

    def _replay(self) -> ft.Control | None:
        last = self.game.turns[-1]
        if not last.move.steps:
            return None
        show = partial(
            show_move, phrase("As the computer saw it"), last.position.table, last.move.steps
        )
        return c.button(phrase("Show how"), show, weight=c.Weight.SLIGHT, size=14)

    def _end_of_turn(self) -> ft.Control:
        label = phrase("Draw") if self.game.state.pool else phrase("Pass")
        if self._tiles.is_changed:
            label = phrase("End turn")
        end = None if self._is_waiting else partial(self._end_turn, self._tiles)
        return c.button(label, end, None, c.Weight.MAIN, size=18)

    async def _end_turn(self, made: TouchTable) -> None:
        game, before = self.game, self.game.racks[PLAYER]
        if self._is_waiting or made is not self._tiles:  # the second half of a double press
            return
        if not made.is_changed:
            game.draw()
        elif not (verdict := game.play(made.table)).legal:
            self._refused = made.table, verdict
            return
        drawn = without(game.racks[PLAYER], before)
        self._take_stock(drawn)
        if not game.state.is_over:
            self._is_waiting = True
            PageState.current().redraw()
            await asyncio.gather(asyncio.to_thread(game.computers_turn), asyncio.sleep(PAUSE))
            self._is_waiting = False
            self._take_stock(drawn)

    def _take_stock(self, drawn: Row) -> None:
        position = self.game.position(PLAYER)
        self._situation = Situation(position, self.game.state.other_racks(PLAYER))
        self._tiles, self._drawn = TouchTable(position), drawn
        self._refused = None
