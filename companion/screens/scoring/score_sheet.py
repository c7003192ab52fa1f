"""Scoring a round from the racks that are left, or scoring a past one again."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.match.tally import Tally, typed_points
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen, Sheet
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.table.live_view import live_view
from companion.snapshot import Snapshot
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game.events import Event
from engine.referee import Win
from engine.scores import rack_value
from engine.words import counted, scored

WIDEST = 860  # pixels


class ScoringScreen(Screen):
    def __init__(self, host: Host, ledger: Ledger, number: int, back: Callable[[], object]) -> None:
        self.host = host
        self.ledger = ledger
        self.tally = Tally.of(ledger.game, number)
        self.back = back
        self.is_past = number < ledger.game.round_number

    def draw(self) -> ft.Control:
        tally = self.tally
        who: dict[str | None, str] = {name: name for name in tally.round.players}
        who[None] = "Nobody: blocked"
        chosen = tally.gone_out if tally.ending_is_known else ""
        went_out = c.choices(who, chosen, tally.went_out, "Went out")
        page = w.column(
            c.titled(f"Score round {tally.number}", self.back),
            w.card(w.heading("Who went out?", 19), went_out, *self._kind_of_win()),
            self._camera(),
            *map(self._rack, tally.holders if tally.ending_is_known else ()),
            *self._outcome(),
            w.flow(c.button("Type the points instead", self._type_points, weight=c.Weight.SLIGHT)),
        )
        return w.centred(page, WIDEST)

    def _camera(self) -> ft.Control | None:
        if self.is_past or not (self.host.has_camera and self.tally.ending_is_known):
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
        tally, rules, feed = self.tally, self.tally.round.rules, self.host.services.feed
        keep = partial(tally.racks.__setitem__, player)
        name = f"{player}'s rack"
        shown = TilePanel(tally.racks.get(player, Snapshot()), keep, feed, name, True, rules.copies)
        rack, expected = tally.rack(player), tally.expected(player)

        async def from_camera() -> None:
            read = self.host.following.read_rack
            keep(Snapshot(await self.host.page_state.wait_for("Reading the rack…", read)))

        def never_opened(so: bool) -> None:
            (tally.never_opened.add if so else tally.never_opened.discard)(player)

        summary = f"Should have {counted(expected, 'tile')}" if expected else "No tiles yet"
        if rack:
            summary = f"{counted(len(rack), 'tile')}, worth {rack_value(rack, rules)}"
        camera = c.button(
            "Camera", from_camera, ft.Icons.VIDEOCAM_ROUNDED, name=f"Read {name} from the camera"
        )
        title = w.column(w.heading(player), w.quiet(summary), gap=0)
        buttons = shown.buttons(camera if self.host.has_camera and not self.is_past else None)
        unopened = c.toggle(f"{player} never melded", player in tally.never_opened, never_opened)
        return w.card(
            *(
                [title, buttons]
                if self.host.page_state.narrow
                else [w.line(w.grow(title), buttons)]
            ),
            shown.tiles(w.inside_card(min(self.host.page_state.width, WIDEST))),
            *shown.doubts(),
            *map(w.notice, tally.doubts(player)),
            unopened if tally.asks_who_opened else None,
        )

    def _kind_of_win(self) -> list[ft.Control | None]:
        tally = self.tally
        if not tally.asks_how_it_was_won:
            return []

        def typed(value: str) -> None:
            digits = value.strip().lstrip("-\u2212")[:9]
            tally.hand_value = int(digits) if digits.isdecimal() else None
            self.host.page_state.redraw()

        kinds = {win: win.title() for win in Win}
        value = c.entry(
            "What the Hand's pattern is worth", str(tally.hand_value or ""), typed, key="hand"
        )
        return [
            w.quiet(
                "Open: over several turns. Foot: all at once, using others' melds. "
                "Hand: all at once, in melds of their own."
            ),
            c.choices(kinds, tally.win, partial(setattr, tally, "win"), "Won by"),
            w.line(value) if tally.win is Win.HAND else None,
            c.toggle(
                "The last discard was a joker, which doubles the round",
                tally.joker_discard,
                partial(setattr, tally, "joker_discard"),
            ),
        ]

    def _outcome(self) -> list[ft.Control]:
        tally, save = self.tally, None
        try:
            scores = tally.score(self.ledger.game).scores
        except BadInput as refusal:
            said = w.notice(str(refusal), theme.PLAIN)
        else:
            sums = ",  ".join(scored(name, points) for name, points in scores.items())
            said, save = w.notice(sums, theme.GOOD), partial(self._save, tally.event())
        label = "Save the scores" + (" anyway" if save and tally.is_doubtful else "")
        return [said, c.button(label, save, ft.Icons.CHECK_ROUNDED, c.Weight.MAIN, size=20)]

    def _type_points(self) -> None:
        game, number = self.ledger.game, self.tally.number
        past = game.results[number - 1].score.scores if self.is_past else {}
        typed = {name: str(past.get(name, "")) for name in self.tally.round.players}
        words = (
            "Type what each loser's rack is worth, and leave the winner blank. "
            "Or type every score, with a minus for a loss."
        )

        def save() -> None:
            self._save(typed_points(game, number, typed))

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

    def _save(self, event: Event) -> None:
        self.host.evening.record(self.ledger, event)
        self.back()
