"""A learner's rack and hints: on their own phone, or on the shared screen when asked for."""

from dataclasses import replace
from functools import partial

import flet as ft

from companion.cameras.host import Viewfinder
from companion.cameras.jobs import settled_table
from companion.layout import Layout
from companion.match.app_state import AppState
from companion.match.commands import ShowRack
from companion.match.learner_rack import KnownRack, LearnerRack
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import choose_tile
from companion.screens.kit.page_state import Action, Screen
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.learning.ladder import Ladder
from companion.screens.learning.review import review_button
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Game, Round
from engine.messages import phrase, plural_phrase
from engine.tiles import Tile

WIDEST = 720  # pixels


class HintsPanel:
    """One player's rack, the ladder, and the review of their last round. Keep it between draws."""

    def __init__(
        self, app: AppState, viewfinder: Viewfinder, player: str, *, on_phone: bool
    ) -> None:
        self.app, self.viewfinder, self.player, self.on_phone = app, viewfinder, player, on_phone
        self.ladder = Ladder(partial(settled_table, viewfinder))

    @property
    def game(self) -> Game | None:
        return self.app.view.match.game if self.app.view.match else None

    def watching(self) -> object:
        return self.game, self.app.view.preferences.learners, self.app.view.racks_shown

    def draw(self, width: float, back: Action) -> ft.Control:
        """`back` leads from the review to the screen that holds this panel."""
        try:
            learner = self.app.learner_rack(self.player, on_phone=self.on_phone)
        except BadInput as refusal:
            return w.notice(refusal.message, theme.PLAIN)
        game = self.game
        assert game is not None
        reviews = [review_button(learner, each.round, back) for each in game.results[-1:]]
        if game.round is None:
            waiting = phrase("Your rack can be shown once a round starts.")
            return w.column(w.notice(waiting, theme.PLAIN), *reviews)
        return w.column(*self._in_round(learner, game, game.round, width), *reviews)

    def _in_round(
        self, learner: LearnerRack, game: Game, state: Round, width: float
    ) -> list[ft.Control | None]:
        rack = learner.known(state)
        shown = TilePanel(
            rack.snapshot, self._keep, self.viewfinder, phrase("your rack"), True, state.rules
        )
        marks, below = None, None
        try:
            situation = learner.situation(state, game.lost)
            marks = tiles.marks_on(rack.snapshot.layout, self.ladder.pointed_at(situation))
            below = self.ladder.draw(situation, width)
        except BadInput as refusal:
            below = w.notice(refusal.message) if rack.tiles else None
        rack_card = w.card(
            w.line(w.grow(w.heading(phrase("Rack"), 20)), shown.buttons()),
            shown.tiles(w.inside_card(width), marks=marks)
            or w.quiet(phrase("Photograph your rack. Only you will see it.")),
            *shown.doubts(),
            None if rack.problem else self._about_draws(rack, shown, learner, state),
        )
        return [rack_card, below]

    def _about_draws(
        self, rack: KnownRack, shown: TilePanel, learner: LearnerRack, state: Round
    ) -> ft.Control | None:
        drawn_first = state.rules.turn.drawn_first
        if len(rack.tiles) > rack.held + rack.may_have_drawn:
            too_many = plural_phrase(
                "You hold {count} tile, and this shows {shown}. Tap a tile to remove it, "
                "or have your count corrected at the main screen.",
                "You hold {count} tiles, and this shows {shown}. Tap a tile to remove it, "
                "or have your count corrected at the main screen.",
                rack.held,
                shown=len(rack.tiles),
            )
            return w.notice(too_many)
        if len(rack.tiles) > rack.held:
            ahead = phrase("This is one tile more than you hold: the one that you have just drawn?")
            return None if drawn_first else w.notice(ahead, theme.PLAIN)
        if rack.missing and not learner.has_drawn_since_shown(state):
            words = phrase(
                "You hold {held} tiles, and this shows {shown}. Hints know only these.",
                held=rack.held,
                shown=len(rack.tiles),
            )
        elif count := rack.missing or rack.may_have_drawn * drawn_first:
            words = plural_phrase(
                "Which tile did you draw?", "Which {count} tiles did you draw?", count
            )
        else:
            return None

        def add(drawn: Snapshot) -> None:
            self._keep(rack.with_drawn(drawn))

        def tapped(tile: Tile) -> None:
            add(Snapshot(Layout.of([[tile]])))

        by_tap = partial(choose_tile, phrase("Which tile?"), tapped, state.rules.melds.jokers)
        return w.notice(
            words,
            theme.DOUBT,
            c.button(phrase("Tap it in"), by_tap, ft.Icons.TOUCH_APP_ROUNDED, c.Weight.MAIN),
            replace(shown, changed=add, name=phrase("the new tile")).photo_button(),
        )

    def _keep(self, rack: Snapshot) -> None:
        self.app.submit(ShowRack(self.player, self.on_phone, rack))


class SharedLearnerScreen(Screen):
    def __init__(self, host: Host, player: str) -> None:
        self.host, self.player = host, player
        self.panel = HintsPanel(host.app, host.viewfinder, player, on_phone=False)
        self.asked_in: object = None  # the turn for which the rack was uncovered

    def watching(self) -> object:
        return self.panel.watching()

    def draw(self) -> ft.Control:
        state = self.panel.game and self.panel.game.round
        turn = (state.deal, state.last_turn) if state else ()
        uncover = partial(setattr, self, "asked_in", turn)
        covered = w.card(
            w.heading(phrase("For {player}'s eyes only", player=self.player)),
            w.text(
                phrase(
                    "Turn the screen away from the others. "
                    "The rack is hidden again when the turn ends."
                )
            ),
            c.button(
                phrase("Show my rack"), uncover, ft.Icons.VISIBILITY_ROUNDED, c.Weight.MAIN, size=20
            ),
        )
        title = c.titled(phrase("Hints for {player}", player=self.player), self.host.go_to_match)
        page_state = self.host.page_state
        width, back = min(page_state.width, WIDEST), partial(page_state.go, self)
        body = self.panel.draw(width, back) if self.asked_in == turn else covered
        return w.centred(w.column(title, body), WIDEST)
