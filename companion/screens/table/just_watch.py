"""A referee with no match: is the table legal, and how did it lie before this rearranging?"""

from collections.abc import Set
from functools import partial

import flet as ft

from companion.following.play import same_rows
from companion.layout import Layout
from companion.match import commands as do
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.page_state import Screen
from companion.screens.learning import moves
from companion.screens.rules_in_force import rules_button
from companion.screens.setup.camera import CameraChoice, open_camera
from companion.screens.table.faults import MOST_FAULTS_SHOWN
from companion.screens.table.felt import Mark, laid_out
from companion.screens.table.screen import FELT_PADDING, GAP, SIDE_SHARE, picture
from engine.hints import steps_between
from engine.messages import phrase
from engine.referee import check_table


class JustWatchScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.camera = CameraChoice(host)
        self.shows_way_back = False
        host.app.submit(do.UseCamera())
        if host.is_computer and not host.has_camera and self.camera.webcams:
            host.app.submit(do.UseCamera(self.camera.webcams[0].lasting_source))
        host.app.submit(do.JustWatch())

    def watching(self) -> object:
        return self.host.view.camera

    def draw(self) -> ft.Control:
        host, page_state, sight = self.host, self.host.page_state, self.host.view.camera.sight
        settings = c.button(phrase("Camera"), partial(open_camera, host), ft.Icons.VIDEOCAM_ROUNDED)
        title = c.titled(phrase("Just watch"), host.go_home, settings if host.is_computer else None)
        if not host.has_camera:
            ask = w.heading(phrase("Which camera sees the table?"))
            return w.column(title, w.card(ask, self.camera.draw() if host.is_computer else None))
        editor = Editor(
            sight.layout if sight else Layout(),
            lambda layout: host.app.submit(do.CorrectReading(layout)),
            melds=host.view.preferences.rules.melds,
        )
        rules = w.flow(rules_button(host.view.preferences.rules))
        if page_state.narrow and not w.is_on_its_side():
            width = page_state.width
            return w.column(
                title, *self._tables(editor, width), picture(host, editor, width), rules
            )
        side = max(240, page_state.width * SIDE_SHARE)
        main = w.column(*self._tables(editor, page_state.width - side - GAP))
        aside = ft.Container(w.column(picture(host, editor, side), rules), width=side)
        return w.column(title, w.line(w.grow(main), aside, gap=GAP, top=True))

    def _tables(self, editor: Editor, width: float) -> list[ft.Control]:
        view, now = self.host.view, editor.layout
        if not view.has_picture:
            return [w.notice(phrase("Waiting for the table to lie still."), theme.PLAIN)]
        verdict, before = check_table(now.table, view.preferences.rules), view.camera.last_legal
        size = 30 if w.is_a_phone() else 56
        height = self.host.page_state.height * (0.55 if verdict.legal else 0.36)

        def felt_of(
            layout: Layout, editor: Editor | None = None, marked: Set[int] = frozenset()
        ) -> ft.Control:
            inner = width - 2 * FELT_PADDING
            return ft.Container(
                laid_out(layout, inner, height, editor, None, marked, Mark.AT_FAULT),
                bgcolor=theme.FELT,
                padding=FELT_PADDING,
                border_radius=w.RADIUS,
            )

        felt = felt_of(now, editor, verdict.faulty_rows)
        if verdict.legal:
            return [w.announced(w.heading(phrase("The table is legal"), size, theme.ACCENT)), felt]
        parts = [
            w.announced(w.heading(phrase("Not legal yet"), size)),
            *(w.notice(fault.message) for fault in verdict.faults[:MOST_FAULTS_SHOWN]),
            felt,
        ]
        if before is None or same_rows(before.table, now.table):
            return parts
        show = partial(setattr, self, "shows_way_back", not self.shows_way_back)
        steps = c.button(phrase("The steps back"), show, ft.Icons.UNDO_ROUNDED, c.Weight.SLIGHT)
        parts += [
            w.line(w.grow(w.heading(phrase("How it lay before"))), steps),
            felt_of(before),
        ]
        if self.shows_way_back:
            parts.append(w.card(moves.steps(steps_between(now.table, before.table))))
        return parts
