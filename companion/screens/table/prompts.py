"""What the players can do now: the big button, and the few choices that go with it."""

import math
from dataclasses import dataclass
from functools import partial

import flet as ft

from companion.match.phase import Phase
from companion.match.play import Play
from companion.match.progress import EXTRA_TIME
from companion.match.umpire import Umpire
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import ticking
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.table.faults import (
    MOST_FAULTS_SHOWN,
    fault_card,
    putting_back_card,
    whose_play,
    whose_play_overflow,
)
from companion.screens.table.menu import abandon, score_now
from companion.screens.table.turns import turn_in_words
from engine.game import events
from engine.hints import steps_between
from engine.words import counted

BIG = 25  # the big button's type, in pixels

_Icons = ft.Icons


@dataclass
class Prompts:
    host: Host
    umpire: Umpire
    play: Play

    def big_button(self) -> tuple[str, Action | None]:
        """Its words and what it does. The space bar does the same."""
        umpire, state = self.umpire, self.play.round
        end = None if umpire.turn.handing_over else partial(umpire.end_turn, umpire.ledger.revision)
        match umpire.phase:
            case Phase.ROUND_OVER | Phase.SWEPT:
                return "Score the round", partial(score_now, self.host, umpire)
            case Phase.PAUSED:
                return "Carry on", partial(umpire.turn.pause, False)
            case Phase.THINKING if not state.rules.has_discards:
                return f"{state.to_play} {'draws a tile' if state.pool else 'passes'}", end
            case Phase.THINKING | Phase.REARRANGING | Phase.READY:
                return "End turn", end
        return "", None

    def height(self, width: float) -> float:
        """About how many pixels this takes on a laptop, so that the felt can have the rest."""
        wrapped = whose_play_overflow(self.play, width)
        if self.umpire.phase is Phase.FAULT:
            faults = self.play.verdict.faults[: MOST_FAULTS_SHOWN + 1]
            letters = self.host.page_state.width / 17  # to a line
            return (
                152
                + wrapped
                + sum(8 + 24 * math.ceil(len(fault.message) / letters) for fault in faults)
            )
        if self.umpire.phase is Phase.PUTTING_BACK:
            return 100 + 104 * min(
                len(steps_between(self.play.layout.table, self.play.round.table)), 3
            )
        return 3 * BIG + (72 if self.umpire.turn.out_of_time else 56 + wrapped)

    def draw(self) -> ft.Control:
        umpire = self.umpire
        match umpire.phase:
            case Phase.FAULT:
                return fault_card(umpire, self.play)
            case Phase.PUTTING_BACK:
                return putting_back_card(umpire, self.play)
            case Phase.DEALING:
                begin = c.button(
                    "These tiles are in play", umpire.turn.carry_on, weight=c.Weight.SLIGHT
                )
                return w.notice(
                    "Tiles are still face up. Nothing counts as a turn yet.", theme.PLAIN, begin
                )
        label, action = self.big_button()
        size = 21 if self.host.page_state.narrow else BIG
        big: ft.Control = c.button(label, action, weight=c.Weight.BIG, size=size)
        if umpire.turn.passes_in is not None:
            big = ticking(
                "countdown", self._seconds_to_pass, partial(self._countdown, action, size)
            )
        beside = self._beside_it()
        if self.host.page_state.narrow:
            return w.column(big, beside, self._under_it(), gap=8)
        return w.column(
            w.line(w.grow(big), beside),
            ft.Container(self._under_it() or ft.Container(height=48)),
            gap=8,
        )

    def _seconds_to_pass(self) -> int:
        return math.ceil(self.umpire.turn.passes_in or 0)

    def _countdown(self, action: Action | None, size: float) -> ft.Control:
        state = self.play.round
        out = len(self.play.verdict.played) >= state.racks[state.to_play]
        what = "The round ends" if out else f"{state.after_player(state.to_play)} is next"
        label = f"{what} in {max(self._seconds_to_pass(), 1)}"
        return c.button(
            label,
            action,
            _Icons.TIMELAPSE_ROUNDED,
            c.Weight.BIG,
            size=size,
            name=f"End turn. {label}",
        )

    def _beside_it(self) -> ft.Control | None:
        umpire = self.umpire
        usual = partial(c.button, size=17 if self.host.page_state.narrow else BIG)
        if umpire.turn.passes_in is not None:
            return usual("Not yet", umpire.turn.hold)
        if umpire.phase is Phase.SWEPT:
            return usual("Deal again", partial(abandon, umpire))
        if umpire.phase is Phase.THINKING and not (
            umpire.turn.has_camera or self.play.round.rules.has_discards
        ):
            return usual("Played tiles", self._ask_how_many)
        return None

    def _under_it(self) -> ft.Control | None:
        umpire, state = self.umpire, self.play.round
        if umpire.turn.out_of_time:
            more = c.button(f"{EXTRA_TIME:.0f} more seconds", umpire.turn.add_time, size=14)
            if umpire.phase is Phase.REARRANGING or state.rules.has_discards:
                back = (
                    c.button("Put it back", umpire.turn.put_back, size=14)
                    if self.play.table_changed
                    else None
                )
                return w.notice("Time is up. End the turn, or allow more?", theme.DOUBT, back, more)
            ask = "Did they draw?" if state.pool else "Do they pass?"
            return w.notice(f"{state.to_play}'s time is up. {ask}", theme.DOUBT, more)
        if umpire.phase in (Phase.READY, Phase.REARRANGING):
            return whose_play(umpire, self.play, state.to_play)
        if umpire.phase is Phase.SWEPT:
            return w.flow(
                c.button("Put the tiles back", umpire.turn.put_back, weight=c.Weight.SLIGHT)
            )
        last = state.last_turn
        if umpire.phase is Phase.PAUSED or not (last and isinstance(last.move, events.Turn)):
            return None
        said = w.quiet(turn_in_words(last) + ".", 16)
        if isinstance(last.move, events.Played):
            return whose_play(umpire, self.play, last.move.player, said)
        return ft.Container(said, height=48, alignment=ft.Alignment.CENTER_LEFT)

    def _ask_how_many(self) -> None:
        page_state, state = self.host.page_state, self.play.round
        held = state.racks[state.to_play]

        def played(count: int) -> None:
            page_state.close()
            self.umpire.count_played(count, revision)

        def draw() -> list[ft.Control]:
            numbers = (
                c.button(str(n), partial(played, n), size=20, name=counted(n, "tile"))
                for n in range(1, held)
            )
            return [
                w.flow(*numbers, c.button(f"All {held}: out!", partial(played, held), size=20)),
                w.quiet("To have the turn checked, use Add tiles on the table instead."),
            ]

        revision = self.umpire.ledger.revision
        page_state.open(Sheet(f"How many did {state.to_play} play?", draw))
