"""A learner's hint, in one tap, and the rack that it is about, on a phone or the main screen."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import flet as ft

from companion.cameras.jobs import read_rack, settled_table
from companion.layout import Layout
from companion.match.commands import MarkLearner, ShowRack
from companion.match.learner_rack import KnownRack, LearnerRack
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import choose_tile
from companion.screens.kit.page_state import Screen
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.learning.ladder import HINT, Ladder
from companion.snapshot import Snapshot
from engine.coach import Situation
from engine.errors import BadInput
from engine.game import Round
from engine.game.events import Handicap
from engine.hints.questions import opening_progress
from engine.messages import phrase, plural_phrase
from engine.tiles import Row, Tile

WIDEST = 1100  # pixels


async def open_hint(host: Host) -> None:
    """On the main screen, for the player to move. A rack that is under the camera is read."""
    if not (state := host.view.round):
        return
    player = state.to_play
    if player not in host.view.preferences.learners:

        async def mark() -> None:
            host.app.submit(MarkLearner(player, Handicap()))
            await open_hint(host)

        question = phrase("Is {player} a learner?", player=player)
        why = phrase("A learner gets hints, and sees how far they are from the initial meld.")
        c.confirm(question, why, phrase("Yes, give hints"), mark)
        return
    rack = LearnersTiles(host, player, on_phone=False)
    screen = HintScreen(rack)
    if rack.has_camera and rack.known(state).is_wanting:
        with suppress(BadInput):  # the screen offers the other ways to show it
            await rack.read_from_camera(only_if_it_fits=True)
    host.page_state.go(screen)


@dataclass(frozen=True)
class LearnersTiles:
    """One learner's rack on one device, and the ways to show it."""

    host: Host
    player: str
    on_phone: bool

    @property
    def learner(self) -> LearnerRack:
        return self.host.app.learner_rack(self.player, on_phone=self.on_phone)

    @property
    def has_camera(self) -> bool:
        """Not on a phone, which could be shown another player's rack by it."""
        return self.host.view.has_picture and not self.on_phone

    def known(self, state: Round) -> KnownRack:
        return self.learner.known(state)

    def situation(self, state: Round) -> Situation:
        assert self.host.view.match is not None
        game = self.host.view.match.game
        return replace(self.learner.situation(state), lost=game.lost, ranking=game.ranking)

    async def read_from_camera(self, *, only_if_it_fits: bool = False) -> None:
        """The camera may see other racks too, so unasked it is believed only if the count fits."""
        host, asked_in = self.host, self.host.view.round
        refusal = None
        try:
            reading = read_rack(host.viewfinder)
            apart = await host.page_state.wait_for(phrase("Reading the rack…"), reading)
        except BadInput as nothing_apart:
            apart, refusal = Layout(), nothing_apart
        match = host.view.match
        if not (match and match.turn and asked_in and asked_in.to_play == self.player):
            return
        # Tiles that have lain on the table for a moment are followed as a move.
        play = match.turn.play
        seen = Snapshot(Layout((*apart.rows, *play.new_tiles.rows)))
        if refusal and not seen.layout.rows:
            raise refusal
        rack = self.known(play.round)
        if play.round.to_play == self.player and (rack.fits(seen) or not only_if_it_fits):
            self._keep(rack.with_drawn(seen))

    def card(self, state: Round, width: float, pointed_at: Row = ()) -> ft.Control:
        rack, shown = self.known(state), self._panel(state)
        progress = ""
        with suppress(BadInput):
            progress = opening_progress(self.situation(state).position)
        how = phrase("Photograph your rack, or tap it in.")
        if self.has_camera:
            how = phrase("Show your rack to the camera, photograph it, or tap it in.")
        marks = tiles.marks_on(rack.snapshot.layout, pointed_at)
        return w.card(
            w.line(
                w.grow(w.heading(phrase("Your rack"), 20)),
                w.strong(progress, 20, theme.ACCENT) if progress else None,
            ),
            shown.tiles(w.inside_card(width), marks=marks) or w.text(how),
            *shown.doubts(),
            w.flow(self._camera_button(), shown.buttons()),
        )

    def question(self, state: Round) -> ft.Control | None:
        """About the tiles that the record counts and that were not shown, or the other way."""
        rack, drawn_first = self.known(state), state.rules.turn.drawn_first
        if rack.problem:
            return w.notice(rack.problem) if rack.tiles else None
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
        if rack.missing and not self.learner.has_drawn_since_shown(state):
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
            replace(self._panel(state), changed=add, name=phrase("the new tile")).photo_button(),
        )

    def _panel(self, state: Round) -> TilePanel:
        rack, name = self.known(state).snapshot, phrase("your rack")
        return TilePanel(rack, self._keep, self.host.viewfinder, name, True, state.rules)

    def _camera_button(self) -> ft.Control | None:
        if not self.has_camera:
            return None
        name = phrase("Read {rack} from the camera", rack=phrase("your rack"))
        icon = ft.Icons.VIDEOCAM_ROUNDED
        return c.button(phrase("Camera"), self.read_from_camera, icon, name=name)

    def _keep(self, rack: Snapshot) -> None:
        self.host.app.submit(ShowRack(self.player, self.on_phone, rack))


class HintScreen(Screen):
    """It gives way to the match when the learner's turn ends, so that the rack is not left open."""

    def __init__(
        self, rack: LearnersTiles, asked: str = HINT, is_theirs: Callable[[], bool] = lambda: True
    ) -> None:
        """`is_theirs`: the device is still that learner's."""
        self.rack, self.host, self._is_theirs = rack, rack.host, is_theirs
        self.ladder = Ladder(partial(settled_table, self.host.viewfinder), asked)
        self._opened_in = self._turn

    @property
    def _turn(self) -> object:
        view, player = self.host.view, self.rack.player
        state = view.round
        if not state or state.is_over or player not in state.racks:
            return None
        if player not in view.preferences.learners or not self._is_theirs():
            return None
        return state.deal, len(self.rack.learner.turns(state)), self.rack.on_phone or state.to_play

    def watching(self) -> object:
        view = self.host.view
        return view.round, self._turn, view.racks_shown, view.has_picture

    def draw(self) -> ft.Control:
        host, rack, state = self.host, self.rack, self.host.view.round
        if not (state and self._turn and self._turn == self._opened_in):
            host.page_state.go(match := host.match_screen(host))
            return match.draw()
        width = min(host.page_state.width, WIDEST)
        answer: ft.Control | None
        try:
            situation = rack.situation(state)
            answer, pointed_at = (
                self.ladder.draw(situation, width),
                self.ladder.pointed_at(situation),
            )
        except BadInput as refusal:
            answer, pointed_at = (
                None if rack.known(state).problem else w.notice(refusal.message),
                (),
            )
        page = w.column(
            c.titled(phrase("A hint for {player}", player=rack.player), host.go_to_match),
            rack.question(state),
            answer,
            rack.card(state, width, pointed_at),
        )
        return w.centred(page, WIDEST)
