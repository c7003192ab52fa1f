"""The round's turns so far, each of which can be put right."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.match.umpire import Outdated, Umpire
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Sheet
from engine.game import Round, amendments, events
from engine.words import counted

PAGE = 12  # turns


def turn_in_words(state: Round) -> str:
    """The move that led to this state."""
    move, before = state.move, state.previous
    assert before is not None
    match move:
        case events.Played(player, _, unseen, overruled):
            allowed = ", allowed by the players" * overruled
            return f"{player} played {counted(len(state.played) + unseen, 'tile')}{allowed}"
        case events.Discarded(player, _, discard, source, unseen):
            melded = len(state.played) + unseen
            took = f"took the {source}, " * (source is not events.Source.POOL)
            meld = f"melded {counted(melded, 'tile')}, " * bool(melded)
            return f"{player} {took}{meld}discarded {discard.words if discard else 'nothing'}"
        case events.Drew(player):
            return f"{player} drew a tile"
        case events.Passed(player):
            return f"{player} passed"
        case events.Penalised(player):
            return f"{player} put it back and drew {counted(before.pool - state.pool, 'tile')}"
        case events.RackCounted(player, size):
            return f"{player}'s rack was counted: {size}"
        case events.PoolCounted(size):
            return f"The pool was counted: {size}"
    return "The table was corrected"


def open_turns(umpire: Umpire, shown: int = PAGE) -> None:
    def entry(state: Round) -> ft.Control:
        played = (
            tiles.row(state.played, 26)
            if state.played and isinstance(state.move, events.Turn)
            else None
        )
        number = ft.Container(w.quiet(str(state.length)), width=28)
        words = w.column(w.text(turn_in_words(state), 16), played, gap=4, expand=True)
        row = w.line(number, words, ft.Icon(ft.Icons.EDIT_OUTLINED, color=theme.QUIET, size=20))
        name = f"Turn {state.length}: {turn_in_words(state)}"
        return c.list_entry(row, name, _Mending(umpire, state).open)

    def draw() -> list[ft.Control]:
        state = umpire.game.round
        moves = [each for each in state.back() if each.move] if state else []
        if not moves:
            return [w.text("No turn has been played yet.")]
        older = c.button("Earlier turns", partial(open_turns, umpire, shown + PAGE))
        listing = w.column(*map(entry, moves[:shown]), older if moves[shown:] else None, gap=6)
        return [w.quiet("The latest first. Tap one to put it right."), listing]

    PageState.current().open(Sheet("Turns", draw))


class _Mending:
    def __init__(self, umpire: Umpire, turn: Round) -> None:
        self.umpire = umpire
        self.turn = turn
        self.later: set[int] = set()  # the played tiles that a split gives to the second turn

    def open(self) -> None:
        PageState.current().open(Sheet(f"Turn {self.turn.length}", self._draw))

    def _draw(self) -> list[ft.Control]:
        turn = self.turn
        parts = [w.text(f"{turn_in_words(turn)}.")]
        if isinstance(turn.move, events.Played):
            others = self._by_player("Played by", amendments.reassigned, turn.move.player)
            parts.append(w.section("It was really played by", others))
            earlier = turn.previous.last_turn if turn.previous else None
            if earlier and isinstance(earlier.move, events.Played):
                label = f"Join it to {earlier.move.player}'s turn"
                join = c.button(label, partial(self._amend, amendments.joined))
                parts.append(w.section("It was part of the turn before", w.flow(join)))
            if len(turn.played) > 1:
                parts.append(self._splitting())
        if not turn.rules.has_discards:
            who = self._by_player("Add a draw by", amendments.draw_added)
            parts.append(w.section("Just before it, a tile was drawn by", who))
        back = c.button(
            "All turns",
            partial(open_turns, self.umpire),
            ft.Icons.ARROW_BACK_ROUNDED,
            c.Weight.SLIGHT,
        )
        remove = c.button(
            "Remove this turn",
            partial(self._amend, amendments.removed),
            ft.Icons.DELETE_OUTLINE_ROUNDED,
        )
        return [*parts, w.flow(back, remove, gap=4)]

    def _splitting(self) -> ft.Control:
        played = self.turn.played
        keys = (
            tiles.tile(
                tile,
                38,
                partial(self.later.symmetric_difference_update, {index}),
                ring=theme.DOUBT_MARK if index in self.later else None,
                name=tile.words + ", chosen" * (index in self.later),
            )
            for index, tile in enumerate(played)
        )
        later = tuple(played[index] for index in sorted(self.later))
        who = self._by_player(
            "Played later by", lambda turn, name: amendments.split(turn, later, name)
        )
        return w.section(
            "It was two turns",
            w.quiet(
                "Tap the tiles of the second" + ", and then who played them" * bool(later) + "."
            ),
            w.flow(*keys, gap=4),
            who if later else None,
        )

    def _by_player(
        self, what: str, amendment: Callable[[Round, str], events.Event], but: str = ""
    ) -> ft.Control:
        def choose(name: str) -> None:
            self._amend(lambda turn: amendment(turn, name))

        names = (name for name in self.turn.players if name != but)
        return w.flow(
            *(c.button(name, partial(choose, name), name=f"{what} {name}") for name in names)
        )

    def _amend(self, amendment: Callable[[Round], events.Event]) -> None:
        state = self.umpire.game.round
        if state is None or self.turn not in state.back():
            raise Outdated
        self.umpire.record(amendment(self.turn))
        open_turns(self.umpire)
