"""Scoring a round from the racks that are left, or scoring a past one again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.score_sheet import ScoreSheet, typed_points
from companion.match.view import MatchView
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Screen, Sheet
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.table.live_view import live_view
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Game
from engine.game.events import Event
from engine.referee import Win
from engine.scores import rack_value
from engine.words import counted, scored

WIDEST = 860  # pixels


Change = Callable[[ScoreSheet], ScoreSheet]


def draw_running_sheet(host: Host, match: MatchView, sheet: ScoreSheet) -> ft.Control:
    """The sheet of the round in play, which every page shares and a restart keeps."""

    def change(how: Change) -> None:
        if (now := host.view.match) and now.sheet:
            host.app.submit(do.FillScoreSheet(how(now.sheet)))

    def save(event: Event) -> Action:
        return host.press(do.Record(event), host.page_state.close)

    close = host.press(do.OpenScoreSheet(False))
    return _Scoring(host, match.game, sheet, change, save, close).draw()


class PastRoundScreen(Screen):
    def __init__(self, host: Host, match: int, number: int, back: Action) -> None:
        self.host = host
        self.match = match
        self.game = host.app.ledger(match).game
        self.sheet = ScoreSheet.of(self.game, number)
        self.back = back

    def draw(self) -> ft.Control:
        def change(how: Change) -> None:
            self.sheet = how(self.sheet)

        def save(event: Event) -> Action:
            return self.host.press(do.Record(event, self.match), self.back)

        return _Scoring(self.host, self.game, self.sheet, change, save, self.back).draw()


@dataclass(frozen=True)
class _Scoring:
    host: Host
    game: Game
    sheet: ScoreSheet
    change: Callable[[Change], None]
    save: Callable[[Event], Action]
    back: Action

    @property
    def is_past(self) -> bool:
        return self.sheet.number < self.game.round_number

    def draw(self) -> ft.Control:
        sheet = self.sheet
        who: dict[str | None, str] = {name: name for name in sheet.round.players}
        who[None] = "Nobody: blocked"
        chosen = sheet.gone_out if sheet.ending_is_known else ""
        went_out = c.choices(
            who, chosen, lambda name: self.change(lambda it: it.went_out(name)), "Went out"
        )
        page = w.column(
            c.titled(f"Score round {sheet.number}", self.back),
            w.card(w.heading("Who went out?", 19), went_out, *self._kind_of_win()),
            self._camera(),
            *map(self._rack, sheet.holders if sheet.ending_is_known else ()),
            *self._outcome(),
            w.flow(c.button("Type the points instead", self._type_points, weight=c.Weight.SLIGHT)),
        )
        return w.centred(page, WIDEST)

    def _camera(self) -> ft.Control | None:
        if self.is_past or not (self.host.has_camera and self.sheet.ending_is_known):
            return None
        view = live_view(self.host.services.feed, 280, 158)
        words = w.text(
            "Lay one rack at a time face up beside the melds, and tap its Camera button."
        )
        return (
            w.card(w.middle(view), words)
            if self.host.page_state.narrow
            else w.card(w.line(view, w.grow(words), gap=18))
        )

    def _rack(self, player: str) -> ft.Control:
        sheet, rules, feed = self.sheet, self.sheet.round.rules, self.host.services.feed

        def keep(rack: Snapshot) -> None:
            self.change(lambda it: it.with_rack(player, rack))

        name = f"{player}'s rack"
        shown = TilePanel(sheet.racks.get(player, Snapshot()), keep, feed, name, True, rules)
        rack, expected = sheet.rack(player), sheet.expected(player)

        async def from_camera() -> None:
            read = self.host.app.camera.read_rack
            keep(Snapshot(await self.host.page_state.wait_for("Reading the rack…", read)))

        def never_opened(so: bool) -> None:
            self.change(
                lambda it: replace(
                    it, never_opened=it.never_opened - {player} | ({player} if so else set())
                )
            )

        summary = f"Should have {counted(expected, 'tile')}" if expected else "No tiles yet"
        if rack:
            summary = f"{counted(len(rack), 'tile')}, worth {rack_value(rack, rules)}"
        camera = c.button(
            "Camera", from_camera, ft.Icons.VIDEOCAM_ROUNDED, name=f"Read {name} from the camera"
        )
        title = w.column(w.heading(player), w.quiet(summary), gap=0)
        buttons = shown.buttons(camera if self.host.has_camera and not self.is_past else None)
        unopened = c.toggle(f"{player} never melded", player in sheet.never_opened, never_opened)
        return w.card(
            *(
                [title, buttons]
                if self.host.page_state.narrow
                else [w.line(w.grow(title), buttons)]
            ),
            shown.tiles(w.inside_card(min(self.host.page_state.width, WIDEST))),
            *shown.doubts(),
            *map(w.notice, sheet.doubts(player)),
            unopened if sheet.asks_who_opened else None,
        )

    def _kind_of_win(self) -> list[ft.Control | None]:
        sheet = self.sheet
        if not sheet.asks_how_it_was_won:
            return []

        def typed(value: str) -> None:
            digits = value.strip().lstrip("-\u2212")[:9]
            worth = int(digits) if digits.isdecimal() else None
            self.change(lambda it: replace(it, hand_value=worth))
            self.host.page_state.redraw()

        kinds = {win: win.title() for win in Win}
        value = c.entry(
            "What the Hand's pattern is worth", str(sheet.hand_value or ""), typed, key="hand"
        )
        return [
            w.quiet(
                "Open: over several turns. Foot: all at once, using others' melds. "
                "Hand: all at once, in melds of their own."
            ),
            c.choices(
                kinds, sheet.win, lambda win: self.change(lambda it: replace(it, win=win)), "Won by"
            ),
            w.line(value) if sheet.win is Win.HAND else None,
            c.toggle(
                "The last discard was a joker, which doubles the round",
                sheet.joker_discard,
                lambda so: self.change(lambda it: replace(it, joker_discard=so)),
            ),
        ]

    def _outcome(self) -> list[ft.Control]:
        sheet, save = self.sheet, None
        try:
            scores = sheet.score(self.game).scores
        except BadInput as refusal:
            said = w.notice(refusal.message, theme.PLAIN)
        else:
            sums = ",  ".join(scored(name, points) for name, points in scores.items())
            said, save = w.notice(sums, theme.GOOD), self.save(sheet.event())
        label = "Save the scores" + (" anyway" if save and sheet.is_doubtful else "")
        return [said, c.button(label, save, ft.Icons.CHECK_ROUNDED, c.Weight.MAIN, size=20)]

    def _type_points(self) -> None:
        game, number = self.game, self.sheet.number
        past = game.results[number - 1].score.scores if self.is_past else {}
        typed = {name: str(past.get(name, "")) for name in self.sheet.round.players}
        words = (
            "Type what each loser's rack is worth, and leave the winner blank. "
            "Or type every score, with a minus for a loss."
        )

        def save() -> None:
            self.save(typed_points(game, number, typed))()

        def draw() -> list[ft.Control]:
            fields = (
                w.line(
                    c.entry(f"{name}'s points", text, partial(typed.__setitem__, name), key=name)
                )
                for name, text in typed.items()
            )
            return [
                w.text("Fill in every score." if game.rules.low_score_wins else words),
                *fields,
                c.button("Save the points", save, weight=c.Weight.MAIN),
            ]

        self.host.page_state.open(Sheet(f"Points for round {number}", draw))
