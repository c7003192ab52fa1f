"""The round's turns so far. Each can be put right, and a correction says first what it will do."""

from collections.abc import Callable, Mapping
from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.app_state import Outdated
from companion.match.descriptions import effects, move_in_words
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Sheet
from engine.errors import BadInput
from engine.game import Round, amendments, events
from engine.messages import Message, phrase, plural_phrase

PAGE = 12  # turns

Amend = Callable[[Round, Round], events.MovesAmended]  # from the round as it is, and the turn


def count_keys(presses: Mapping[int, Action]) -> ft.Control:
    """A key for each number of tiles. The last is the whole rack."""
    held = max(presses, default=0)

    def key(count: int) -> ft.Control:
        if count == held:
            return c.button(phrase("All {count}: out!", count=count), presses[count], size=20)
        name = plural_phrase("{count} tile", "{count} tiles", count)
        return c.button(str(count), presses[count], size=20, name=name)

    return w.flow(*map(key, presses))


def open_turns(host: Host, shown: int = PAGE) -> None:
    def entry(state: Round) -> ft.Control:
        is_turn = isinstance(state.move, events.Turn)
        played = tiles.row(state.played, 26) if state.played and is_turn else None
        number = ft.Container(w.quiet(str(state.length)), width=28)
        words = w.column(w.text(move_in_words(state), 16), played, gap=4, expand=True)
        row = w.line(number, words, ft.Icon(ft.Icons.EDIT_OUTLINED, color=theme.QUIET, size=20))
        name = phrase("Turn {number}: {move}", number=state.length, move=move_in_words(state))
        return c.list_entry(row, name, partial(open_turn, host, state))

    def draw() -> list[ft.Control]:
        state = host.view.match and host.view.match.game.round
        moves = [each for each in state.back() if each.move] if state else []
        if not moves:
            return [w.text(phrase("No turn has been played yet."))]
        older = c.button(phrase("Earlier turns"), partial(open_turns, host, shown + PAGE))
        listing = w.column(*map(entry, moves[:shown]), older if moves[shown:] else None, gap=6)
        return [w.quiet(phrase("The latest first. Tap one to put it right.")), listing]

    host.page_state.open(Sheet(phrase("Turns"), draw))


def open_turn(host: Host, turn: Round) -> None:
    _TurnSheet(host, turn).open()


class _TurnSheet:
    def __init__(self, host: Host, turn: Round) -> None:
        self.host = host
        self.turn = turn
        self.later: set[int] = set()  # the played tiles that a split gives to the second turn

    def open(self) -> None:
        title = phrase("Turn {number}", number=self.turn.length)
        self.host.page_state.open(Sheet(title, self._draw, 600))

    def _draw(self) -> list[ft.Control]:
        turn, move = self.turn, self.turn.move
        parts = [w.text(phrase("{move}.", move=move_in_words(turn)))]
        if isinstance(move, events.Turn):
            others = (name for name in turn.players if name != move.player)
            keys = (
                c.button(
                    name,
                    partial(self._give_to, name),
                    name=phrase("It was {player}'s", player=name),
                )
                for name in others
            )
            parts.append(w.section(phrase("It was really the turn of"), w.flow(*keys)))
            parts.append(w.section(phrase("What they really did"), w.flow(*self._deeds(move))))
        if isinstance(move, events.Played) and len(turn.played) > 1:
            parts.append(self._splitting())
        if events.Drew in turn.rules.turn.moves:
            drawers = (
                c.button(
                    name,
                    partial(self._propose, partial(amendments.draw_added, player=name)),
                    name=phrase("Add a draw by {player}", player=name),
                )
                for name in turn.players
            )
            parts.append(w.section(phrase("Just before it, a tile was drawn by"), w.flow(*drawers)))
        to_all = partial(open_turns, self.host)
        back = c.button(phrase("All turns"), to_all, ft.Icons.ARROW_BACK_ROUNDED, c.Weight.SLIGHT)
        remove = partial(self._propose, amendments.removed)
        bin_ = c.button(phrase("Remove this turn"), remove, ft.Icons.DELETE_OUTLINE_ROUNDED)
        return [*parts, w.flow(back, bin_, gap=4)]

    def _deeds(self, move: events.Turn) -> list[ft.Control]:
        count = partial(self._ask_how_many, move.player)
        label = phrase("Played tiles")
        if self.turn.played:
            label = phrase("Played more tiles, not tapped in")
        elif self.turn.laid:
            label = phrase("Played another number")
        deeds: list[ft.Control] = [c.button(label, count)]
        if isinstance(move, events.Played | events.Penalised):
            drew = partial(self._propose, amendments.made_a_draw)
            deeds.append(c.button(phrase("Drew a tile"), drew))
        return deeds

    def _ask_how_many(self, player: str) -> None:
        assert self.turn.previous is not None
        held = self.turn.previous.racks[player] - len(self.turn.played)
        presses: dict[int, Action] = {
            n: partial(self._propose, partial(amendments.counted, count=n))
            for n in range(0 if self.turn.played else 1, held + 1)
        }
        title = phrase("How many did {player} play?", player=player)
        if self.turn.played:
            title = phrase("How many more did {player} play?", player=player)
        self.host.page_state.open(Sheet(title, lambda: [count_keys(presses)]))

    def _give_to(self, player: str) -> None:
        self._propose(
            partial(amendments.reassigned, player=player),
            partial(amendments.reassigned, player=player, onward=True),
            partial(amendments.renamed, player=player),
        )

    def _splitting(self) -> ft.Control:
        played = self.turn.played
        keys = (
            tiles.tile(
                tile,
                38,
                partial(self.later.symmetric_difference_update, {index}),
                ring=theme.DOUBT_MARK if index in self.later else None,
                name=c.chosen_if(index in self.later, tile.words),
            )
            for index, tile in enumerate(played)
        )
        later = tuple(played[index] for index in sorted(self.later))
        players = (
            c.button(
                name,
                partial(self._propose, partial(amendments.split, later_tiles=later, player=name)),
                name=phrase("Played later by {player}", player=name),
            )
            for name in self.turn.players
        )
        return w.section(
            phrase("It was two turns"),
            w.quiet(phrase("Tap the tiles of the second, and then who played them.")),
            w.flow(*keys, gap=4),
            w.flow(*players) if later else None,
        )

    def _propose(self, *ways: Amend) -> None:
        """Show each different outcome, the likeliest first. If there is none, say why."""
        host = self.host
        state = host.view.match and host.view.match.game.round
        if not state or self.turn not in state.back():
            raise Outdated(Message("turn-changed", "That turn has been changed meanwhile."))
        options: list[events.MovesAmended] = []
        refusals = []
        for way in ways:
            try:
                options += [option for option in [way(state, self.turn)] if option not in options]
            except BadInput as refusal:
                refusals.append(refusal)
        if not options:
            raise refusals[0]
        presses = [
            host.press(do.RecordEvent(option), partial(open_turns, host)) for option in options
        ]

        def draw() -> list[ft.Control]:
            cards = map(partial(_outcome, state), options, presses, range(len(options)))
            return [*cards, w.flow(c.button(phrase("Not now"), self.open))]

        title = phrase("Is this right?") if len(options) == 1 else phrase("Which is right?")
        host.page_state.open(Sheet(title, draw, 600))


def _outcome(state: Round, amendment: events.MovesAmended, press: Action, rank: int) -> ft.Control:
    after = state.amended(amendment.start, amendment.stop, amendment.moves)
    steps = after.history[amendment.start + 1 :][:4]
    turns = (
        w.quiet(phrase("Turn {number}: {move}", number=step.length, move=move_in_words(step)))
        for step in steps
    )
    weight = c.Weight.USUAL if rank else c.Weight.MAIN
    label = phrase("No, like this") if rank else phrase("Yes, change it")
    return w.card(
        *(w.text(effect) for effect in effects(state, after)),
        *turns,
        w.flow(c.button(label, press, weight=weight)),
        gap=4,
        ground=theme.WELL,
    )
