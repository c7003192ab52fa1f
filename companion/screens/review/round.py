"""The review's screen: the moments that mattered, and the round replayed turn by turn."""

from collections.abc import Awaitable, Callable
from functools import partial

import flet as ft

from companion.layout import Layout
from companion.match.descriptions import move_in_words
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen, Sheet
from companion.screens.learning.puzzles import PuzzleScreen, show_move
from companion.screens.review.chart import racks_chart
from companion.screens.review.keepsake import Share, open_keepsake
from companion.screens.review.racks import held_rack
from companion.screens.review.story import Story
from companion.screens.rules_in_force import rules_button
from engine.hints import hint
from engine.messages import phrase, plural_phrase
from engine.moments import Kind, Moment
from engine.review import ReviewedTurn
from engine.tiles import Row, Tile
from engine.words import tiles_in_words

WIDEST = 1400  # pixels
MOMENTS_WIDTH = 420  # pixels, beside the replay
LOOKING_BACK = phrase("Looking back over the round…")
TABS = {False: phrase("Moments"), True: phrase("Turn by turn")}
ICONS = {
    Kind.MISSED_WIN: ft.Icons.EMOJI_EVENTS_ROUNDED,
    Kind.POINTS_KEPT: ft.Icons.TRENDING_DOWN_ROUNDED,
    Kind.MISSED_OPENING: ft.Icons.LOCK_OPEN_ROUNDED,
    Kind.MISSED_PLAY: ft.Icons.LIGHTBULB_ROUNDED,
    Kind.BIG_PLAY: ft.Icons.STAR_ROUNDED,
}


async def open_review(tell: Callable[[], Story], back: Action, share: Share | None = None) -> None:
    page_state = PageState.current()
    page_state.go(ReviewScreen(await page_state.wait_for(LOOKING_BACK, tell), back, share))


class ReviewScreen(Screen):
    def __init__(self, story: Story, back: Action, share: Share | None) -> None:
        self.story, self.back, self.share = story, back, share
        self.number = story.moments[0].turn.number if story.moments else len(story.turns)
        self.is_replaying = False  # a phone has room for the moments or the replay

    @property
    def place(self) -> str:
        return "replay" if self.is_replaying and PageState.current().narrow else "review"

    def draw(self) -> ft.Control:
        page_state, story = PageState.current(), self.story
        width, picture = min(page_state.width, WIDEST), partial(open_keepsake, story, self.share)
        name, icon = phrase("A picture to share"), ft.Icons.IOS_SHARE_ROUNDED
        if page_state.narrow:
            return w.column(
                c.titled(story.title, self.back, c.icon_button(name, icon, picture)),
                c.choices(TABS, self.is_replaying, partial(setattr, self, "is_replaying")),
                self._replay(width) if self.is_replaying else self._moments(width),
            )
        replay = self._replay(width - MOMENTS_WIDTH - w.COLUMN_GAP)
        moments = ft.Container(w.grouped(self._moments(MOMENTS_WIDTH)), width=MOMENTS_WIDTH)
        page = w.column(
            c.titled(story.title, self.back, c.button(name, picture, icon)),
            w.line(moments, w.grow(w.grouped(replay)), gap=w.COLUMN_GAP, top=True),
        )
        return w.centred(page, WIDEST)

    def _moments(self, width: float) -> ft.Control:
        story = self.story
        chosen = None if PageState.current().narrow else self.number
        chart = racks_chart(story, w.inside_card(width), 150, chosen, self._go_to)
        nothing = phrase("No missed chance is certain.")
        if any(turn.draw.choices for turn in story.turns):
            nothing = phrase(
                "No missed chance is certain. Tap the tiles that were drawn, and more is known."
            )
        is_flawless = all(moment.kind is Kind.BIG_PLAY for moment in story.moments)
        return w.column(
            w.card(w.strong(story.outcome), chart, gap=6),
            *map(self._moment, story.moments),
            w.notice(nothing, theme.PLAIN) if is_flawless else None,
            w.flow(rules_button(story.result.round.rules)),
        )

    def _moment(self, moment: Moment) -> ft.Control:
        turn, number = moment.turn, moment.turn.number
        icon = ft.Icon(ICONS[moment.kind], color=self.story.colours[turn.player], size=28)
        see = c.button(
            phrase("Turn {turn}", turn=number),
            partial(self._go_to, number),
            size=15,
            name=phrase("See turn {turn}", turn=number),
        )
        return w.card(
            w.line(icon, w.strong(moment.text, 17, expand=True), top=True),
            w.flow(self._try_it(moment), see),
            gap=10,
        )

    def _try_it(self, moment: Moment) -> ft.Control | None:
        page_state, number = PageState.current(), moment.turn.number
        if not (puzzle := moment.puzzle):
            return None if moment.kind is Kind.BIG_PLAY else self._draw_button(moment.turn)

        def enter() -> None:
            title = phrase("Turn {turn}", turn=number)
            page_state.go(PuzzleScreen(puzzle, partial(page_state.go, self), title=title))

        name = phrase("Try turn {turn} as a puzzle", turn=number)
        icon = ft.Icons.EXTENSION_ROUNDED
        return c.button(phrase("Try it"), enter, icon, c.Weight.MAIN, size=15, name=name)

    def _replay(self, width: float) -> ft.Control:
        story, narrow = self.story, PageState.current().narrow
        turn, count = story.turns[self.number - 1], len(story.turns)

        def arrow(name: str, icon: ft.IconData, to: int) -> ft.Control:
            return c.icon_button(name, icon, partial(self._go_to, to) if 0 < to <= count else None)

        said = w.column(
            w.quiet(phrase("Turn {turn} of {turns}", turn=turn.number, turns=count), 14),
            w.announced(w.strong(move_in_words(turn.after), 18 if narrow else 22)),
            gap=0,
            expand=True,
        )
        stepper = w.line(
            said,
            arrow(phrase("First turn"), ft.Icons.FIRST_PAGE_ROUNDED, 1),
            arrow(phrase("Previous turn"), ft.Icons.CHEVRON_LEFT_ROUNDED, turn.number - 1),
            arrow(phrase("Next turn"), ft.Icons.CHEVRON_RIGHT_ROUNDED, turn.number + 1),
            gap=0,
        )
        table = Layout.of(turn.after.table)
        marks = tiles.marks_on(table, turn.played, turn.before.table)
        unseen = plural_phrase(
            "{count} more tile was only counted.",
            "{count} more tiles were only counted.",
            turn.after.unseen,
        )
        size = 28 if narrow else 32
        racks = {
            name: held_rack(
                name, story.colours[name], held, size, turn.played * (name == turn.player)
            )
            for name, held in turn.racks.items()
        }
        return w.column(
            w.column(stepper, self._slider() if narrow and count > 1 else None, gap=0),
            w.card(racks.pop(turn.player), *self._about(turn), gap=8),
            tiles.felt(table, width, marks=marks, largest=size + 4),
            w.quiet(unseen) if turn.after.unseen else None,
            w.card(*racks.values()),
        )

    def _slider(self) -> ft.Control:
        async def slid(event: ft.Event[ft.Slider]) -> None:
            await PageState.current().perform(partial(self._go_to, round(float(event.data or 1))))

        count = len(self.story.turns)
        slider = ft.Slider(self.number, min=1, max=count, on_change_end=slid, height=32)
        return ft.Semantics(content=slider, exclude_semantics=True)  # the arrows do the same

    def _about(self, turn: ReviewedTurn) -> list[ft.Control | None]:
        """What could have been played, and which tile was drawn."""
        parts: list[ft.Control | None] = []
        moment = next((each for each in self.story.moments if each.turn is turn), None)
        position, most = turn.position, len(turn.best.played)
        if moment and moment.puzzle:
            parts += [w.text(moment.text, 16), self._try_it(moment)]
        elif position and most > turn.laid:

            async def show() -> None:
                move = await PageState.current().wait_for(LOOKING_BACK, partial(hint, position))
                show_move(phrase("One way to do it"), position.table, move.steps)

            words = plural_phrase(
                "It was possible to play {count} tile.",
                "It was possible to play {count} tiles.",
                most,
            )
            parts += [w.text(words, 16), c.button(phrase("Show how"), show, size=15)]
        if told := turn.draw.told:
            words = phrase("Drawn: {tiles}.", tiles=tiles_in_words(told))
            forget = c.button(phrase("Change"), self._telling(turn, ()), None, c.Weight.SLIGHT)
            parts += [w.text(words, 16), forget]
        parts.append(self._draw_button(turn))
        return [w.flow(*parts)] if any(parts) else []

    def _draw_button(self, turn: ReviewedTurn) -> ft.Control | None:
        if not (turn.rack.unknown and (drawing := self.story.next_untold_draw(turn))):
            return None

        def key(tile: Tile) -> ft.Control:
            tell = self._telling(drawing, (*drawing.draw.told, tile))
            return tiles.tile(tile, 44, tell, name=phrase("It was {tile}", tile=tile))

        def draw() -> list[ft.Control]:
            why = phrase("If you remember it, the review can say more.")
            return [w.quiet(why), w.flow(*map(key, drawing.draw.choices), gap=5)]

        title = phrase(
            "Which tile did {player} draw in turn {turn}?", player=turn.player, turn=drawing.number
        )
        ask = partial(PageState.current().open, Sheet(title, draw))
        return c.button(phrase("Tap the drawn tile"), ask, ft.Icons.TOUCH_APP_ROUNDED, size=15)

    def _telling(self, turn: ReviewedTurn, drawn: Row) -> Callable[[], Awaitable[None]]:
        async def tell() -> None:
            page_state = PageState.current()
            page_state.close()
            retold = partial(self.story.with_draw, turn, drawn)
            self.story = await page_state.wait_for(LOOKING_BACK, retold)

        return tell

    def _go_to(self, number: int) -> None:
        self.number, self.is_replaying = number, True
