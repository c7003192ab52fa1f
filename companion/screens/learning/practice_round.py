"""A round against the computer, with hints at hand."""

import asyncio
import secrets
from functools import partial

import flet as ft

from companion.board import Board
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState
from companion.screens.learning.ladder import Ladder
from companion.screens.learning.puzzles import show_move
from companion.screens.learning.tile_screen import HOW_TO_MOVE, Status, TileScreen, Tool, idle_tool
from companion.screens.review.buttons import ICON, open_practice_review
from companion.screens.rules_in_force import rules_button
from engine.coach import Situation
from engine.game import events
from engine.game.provenance import Known
from engine.messages import joined, phrase, plural_phrase
from engine.practice import COMPUTER, PLAYER, PracticeRound, Strength
from engine.referee import Verdict
from engine.rules import Rules
from engine.rules.describe import blocked_in_words
from engine.scores import rack_value
from engine.tiles import Row, Table, sorted_tiles, without
from engine.words import signed

STRENGTHS = {
    Strength.GENTLE: (phrase("Gentle"), phrase("It makes one plain move a turn.")),
    Strength.STEADY: (phrase("Steady"), phrase("It plays every tile that it can.")),
    Strength.STRONG: (phrase("Strong"), phrase("It plays as the coach would.")),
}
PAUSE = 0.6  # seconds before the computer plays, so that its turn is seen to be one


class PracticeRoundScreen(TileScreen):
    def __init__(self, rules: Rules, strength: Strength, back: Action, again: Action) -> None:
        self.game = game = PracticeRound(rules, strength, secrets.randbits(32))
        super().__init__(Board.of((), sorted_tiles(game.racks[PLAYER]), game.rules.melds))
        self.back, self.again = back, again
        self.ladder = Ladder()
        self._shows_hints = False  # in place of the felt, on a phone
        self._refused: tuple[Table, Verdict] | None = None
        self._drawn: Row = ()
        self._new: set[Known] = set()  # the computer's last tiles
        self._take_stock()

    def draw(self) -> ft.Control:
        state, icons = self.game.state, ft.Icons
        title = c.titled(phrase("Practice round"), self.back)
        counts = joined(
            plural_phrase(
                "Computer: {count} tile", "Computer: {count} tiles", state.racks[COMPUTER]
            ),
            phrase("Pool: {count}", count=state.pool),
            between="  \u00b7  ",
        )
        words = w.flow(w.strong(counts, 15, theme.QUIET), rules_button(self.game.rules), gap=0)
        words.alignment = ft.MainAxisAlignment.SPACE_BETWEEN
        if state.is_over:
            back = partial(PageState.current().go, self)
            look_back = partial(open_practice_review, self.game, back)
            review = Tool(phrase("Review my round"), ICON, look_back)
            again = Tool(phrase("Deal again"), icons.STYLE_ROUNDED, self.again)
            ending = w.column(words, *self._ending(), gap=6)
            # A double press of End turn must not deal the result away.
            return self.page(title, ending, self._result(), review, [again], new=self._new)
        self._shows_hints &= not self.hand.picked
        tools = []
        if not self.is_wide:
            ask = None if self.tiles.is_locked else self._ask_for_hint
            hint = Tool(phrase("Hint"), icons.LIGHTBULB_OUTLINE_ROUNDED, ask)
            hide = partial(setattr, self, "_shows_hints", False)
            table = Tool(phrase("Table"), icons.GRID_VIEW_ROUNDED, hide)
            tools.append(table if self._shows_hints else hint)
        return self.page(
            title,
            words,
            self._status(),
            self._end_of_turn(),
            tools,
            aside=self.ladder.draw(self._situation, self.aside_width),
            in_place_of_felt=self._shows_hints,
            new=() if self.hand.is_changed else self._new,
            pointed_at=self.ladder.pointed_at(self._situation) or self._drawn,
        )

    def _ask_for_hint(self) -> None:
        self.hand.let_go()
        self.ladder.ask_for_hint(self._situation)
        self._shows_hints = True

    def _status(self) -> Status:
        position = self._situation.position
        if self.tiles.is_locked:
            return Status(phrase("The computer is thinking…"))
        if self._refused and self._refused[0] == self.hand.board.table:
            return self.refusal(self._refused[1])
        if progress := self.progress(position.rules.initial_meld * position.opening):
            return progress
        if not self.game.turns:
            needed = position.rules.initial_meld
            needs = phrase("Lay melds worth {needed}, or draw.", needed=needed)
            return Status(joined(phrase("You start."), needs if needed else HOW_TO_MOVE))
        return Status(self._news(), tool=self._replay())

    def _news(self) -> str:
        last = self.game.turns[-1]
        drew = phrase("You drew {tile}.", tile=self._drawn[0]) if self._drawn else ""
        if isinstance(last.event, events.Passed):
            did = phrase("The computer passed. If you pass too, the round is blocked.")
        elif isinstance(last.event, events.Drew):
            did = phrase("The computer drew a tile.")
        else:
            did = plural_phrase(
                "The computer played {count} tile.",
                "The computer played {count} tiles.",
                len(last.move.played),
            )
        return joined(drew, did)

    def _ending(self) -> list[ft.Control]:
        game, said = self.game, []
        if game.state.is_blocked:
            own, other = (rack_value(game.racks[name], game.rules) for name in (PLAYER, COMPUTER))
            sums = phrase(
                "Yours add up to {own}, and the computer's to {other}.", own=own, other=other
            )
            said.append(w.announced(w.text(joined(blocked_in_words(game.rules), sums), 15)))
        if left := sorted_tiles(game.racks[COMPUTER]):
            said += [w.quiet(phrase("The computer was left with:")), tiles.row(left, 24)]
        return said

    def _result(self) -> Status:
        score = self.game.score
        points = signed(score.scores[PLAYER])
        if PLAYER in score.winners:
            return Status(phrase("You win the round: {points}.", points=points), theme.GOOD)
        words = phrase("The computer wins the round. You score {points}.", points=points)
        return Status(words, theme.DOUBT, tool=self._replay())

    def _replay(self) -> Tool | None:
        last = self.game.turns[-1]
        if not last.move.steps:
            return None
        show = partial(
            show_move, phrase("As the computer saw it"), last.position.table, last.move.steps
        )
        return Tool(phrase("Show how"), ft.Icons.REPLAY_ROUNDED, show)

    def _end_of_turn(self) -> Tool:
        end = None if self.tiles.is_locked else partial(self._end_turn, len(self.game.turns))
        if self.hand.is_changed:
            return Tool(phrase("End turn"), ft.Icons.CHECK_ROUNDED, end)
        return idle_tool(bool(self.game.state.pool), end)

    async def _end_turn(self, turn: int) -> None:
        game, before, table = self.game, self.game.racks[PLAYER], self.hand.board.table
        if turn != len(game.turns):  # the second half of a double press
            return
        self._shows_hints = False
        if not self.hand.is_changed:
            game.draw()
        elif not (verdict := game.play(table)).legal:
            self._refused = table, verdict
            return
        self._drawn, self._new = without(game.racks[PLAYER], before), set()
        self._take_stock()
        if not game.state.is_over:
            PageState.current().redraw()
            await asyncio.sleep(PAUSE)
            await asyncio.to_thread(game.computers_turn)
            lay = set(self.hand.felt.cells)
            self._take_stock()
            self._new = set(self.hand.felt.cells) - lay

    def _take_stock(self) -> None:
        state, position = self.game.state, self.game.position(PLAYER)
        self._situation = Situation(position, state.other_racks(PLAYER))
        self._refused = None
        self.hand.next_turn(position.table, position.rack)
        self.tiles.is_locked = state.is_over or state.to_play != PLAYER
