"""Entering the end of a round: who went out, and the others' racks, typed or photographed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import flet as ft

from companion.cameras.jobs import read_rack
from companion.match import commands as do
from companion.match.app_state import Outdated
from companion.match.score_sheet import THE_SAME, WHO_HAS_FEWEST, Key, ScoreSheet
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Screen
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.rules_in_force import rules_button
from companion.screens.scoring import keypad, scoreboard
from companion.screens.scoring.columns import together
from companion.screens.table.live_view import live_view
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Game
from engine.messages import Message, joined, phrase, plural_phrase
from engine.referee import Win
from engine.rules import MatchRanking
from engine.rules.describe import blocked_in_words
from engine.scores import RoundScore
from engine.words import scored, signed

CARD_WIDTH = 470  # pixels

Change = Callable[[ScoreSheet], ScoreSheet]


class PastRoundScreen(Screen):
    def __init__(self, host: Host, match: int, number: int, back: Action) -> None:
        self.host = host
        self.match = match
        self.game = host.app.ledger(match).game
        self.sheet = ScoreSheet.of(self.game, number)
        self.back = back

    def draw(self) -> ft.Control:
        keep = partial(setattr, self, "sheet")
        form = ScoreForm(self.host, self.game, self.sheet, lambda: self.sheet, keep, self._save)
        return form.page(self.back)

    def _save(self, sheet: ScoreSheet) -> None:
        """Never over scores that were saved while it lay open."""
        number, now = sheet.number, self.host.app.ledger(self.match).game
        if _as_entered(now, number) != _as_entered(self.game, number):
            if number < now.round_number:
                self.game, self.sheet = now, ScoreSheet.of(now, number)
            else:
                self.back()
            raise Outdated(
                Message(
                    "round-changed",
                    "Round {number} has been changed meanwhile, so this was not saved. Look again.",
                    number=number,
                )
            )
        self.host.app.submit(do.RecordEvent(sheet.event(), self.match))
        self.back()


def _as_entered(game: Game, number: int) -> object:
    return [
        (each.score, each.racks, each.totals, each.left_open)
        for each in game.results[number - 1 : number]
    ]


@dataclass(frozen=True)
class ScoreForm:
    host: Host
    game: Game
    sheet: ScoreSheet  # as it is drawn
    current: Callable[[], ScoreSheet | None]  # keys may come faster than the page is drawn
    keep: Callable[[ScoreSheet], object]
    save: Callable[[ScoreSheet], object]

    @classmethod
    def running(cls, host: Host, game: Game, sheet: ScoreSheet) -> "ScoreForm":
        """The sheet of the round in play, which every page shares and a restart keeps."""
        drawn_in = host.view.stamp.match

        def current() -> ScoreSheet | None:
            match = host.view.match
            now = match.sheet if match and match.id == drawn_in else None
            return now if now and now.number == sheet.number else None

        return cls(
            host,
            game,
            sheet,
            current,
            lambda changed: host.app.submit(do.FillScoreSheet(changed)),
            lambda whole: host.app.submit(do.RecordEvent(whole.event())),
        )

    def page(self, back: Action) -> ft.Control:
        """On a screen of its own."""
        title = c.titled(phrase("Score round {number}", number=self.sheet.number), back)
        if not (self._has_camera and self.sheet.ending_is_known):
            widest = CARD_WIDTH * (2 if w.is_on_its_side() else 1)
            return w.centred(w.column(title, self.card()), widest)
        width = w.inside_card(w.half(min(self.host.page_state.width, 2 * CARD_WIDTH)))
        camera = w.card(
            w.middle(live_view(self.host.viewfinder, width, width * 9 / 16)),
            w.text(
                phrase(
                    "Lay one rack at a time face up beside the melds, and tap its camera button."
                )
            ),
        )
        body = (w.column if w.is_on_its_side() else w.beside)(self.card(), camera)
        return w.centred(w.column(title, body), 2 * CARD_WIDTH + w.COLUMN_GAP)

    def card(self) -> ft.Control:
        sheet, question = self.sheet, phrase("Who went out?")
        who: dict[str | None, str] = {name: name for name in sheet.round.players}
        who[None] = phrase("Nobody: blocked")
        went_out = c.choices(
            who,
            sheet.gone_out if sheet.ending_is_known else "",
            lambda name: self._change(lambda it: it.went_out(name)),
            phrase("Went out"),
        )
        if not sheet.ending_is_known:
            return w.card(w.heading(question, 20), went_out)
        self.host.page_state.typing = self._action_of
        asked = sheet.fields if sheet.as_scores else (*sheet.fields, *sheet.holders)
        listed = (name for name in sheet.round.players if name in asked)
        rows = (part for name in listed for part in self._player(name))
        # As one part: Flet would make the keys anew, and lose taps, if their index changed.
        racks = [w.heading(question, 20), went_out, w.column(*self._kind_of_win(), *rows, gap=8)]
        keys, rules = [self._status(), self._keys()], sheet.round.rules
        own_scores = c.button(
            phrase("Type what the racks are worth")
            if sheet.as_scores
            else phrase("Type your own scores instead"),
            partial(self._change, lambda it: it.typing_scores(not sheet.as_scores)),
            weight=c.Weight.SLIGHT,
            size=14,
        )
        remarks = [
            *self._remarks(),
            None if sheet.gone_out else w.notice(blocked_in_words(rules), theme.PLAIN),
            w.flow(own_scores, rules_button(rules)),
        ]
        if w.is_on_its_side():
            halves = w.column(*racks, *remarks, gap=8), w.column(*keys, gap=0)
            return w.card(w.line(*map(w.grow, halves), gap=w.COLUMN_GAP, top=True))
        return w.card(*racks, *keys, *remarks, gap=8)

    @cached_property
    def _outcome(self) -> RoundScore | str:
        """The scores, or what stands in their way."""
        try:
            return self.sheet.score(self.game)
        except BadInput as refusal:
            return refusal.message

    @property
    def _has_camera(self) -> bool:
        is_past = self.sheet.number < self.game.round_number
        return self.host.has_camera and not (is_past or self.game.is_score_only)

    def _change(self, how: Change) -> None:
        if now := self.current():
            self.keep(how(now))

    def _set(self, field: str, value: Any) -> None:
        self._change(lambda it: replace(it, **{field: value}))

    def _press(self, key: str) -> None:
        self._change(lambda it: it.pressed(key))

    def _onward(self) -> None:
        if (now := self.current()) is None or now.cursor in now.blanks:
            return  # so a double press skips nobody
        if now.next_blank:
            self.keep(now.select(now.next_blank))
        else:
            self.save(now)

    def _action_of(self, label: str) -> Action | None:
        if label in keypad.ENTER:
            return self._onward
        return partial(self._press, key) if (key := keypad.key_labelled(label)) else None

    def _player(self, player: str) -> list[ft.Control | None]:
        sheet, page_state = self.sheet, self.host.page_state
        has_rack = player in sheet.holders and not sheet.as_scores
        rack_name = phrase("{player}'s rack", player=player)

        def keep(rack: Snapshot) -> None:
            self._change(lambda it: it.with_rack(player, rack))

        rack = sheet.racks.get(player, Snapshot())
        panel = TilePanel(rack, keep, self.host.viewfinder, rack_name, True, sheet.round.rules)

        async def from_camera() -> None:
            read = read_rack(self.host.viewfinder)
            keep(Snapshot(await page_state.wait_for(phrase("Reading the rack…"), read)))

        camera = c.icon_button(
            phrase("Read {rack} from the camera", rack=rack_name),
            ft.Icons.VIDEOCAM_OUTLINED,
            from_camera,
        )
        name = w.column(
            w.strong(self._named(player), 19, scoreboard.colours(self.game)[player], one_line=True),
            w.strong(self._under_name(player), 14, theme.QUIET),
            gap=0,
            expand=True,
        )
        tools = [camera] * self._has_camera + panel.icon_buttons() if has_rack else []
        parts = [w.line(name, *tools, self._number(player), gap=0)]
        if not has_rack:
            return [*parts]
        return [
            *parts,
            panel.tiles(w.inside_card(min(page_state.width, CARD_WIDTH))),
            *panel.doubts(),
            *map(w.notice, sheet.doubts(player) if sheet.rack(player) else ()),
            self._toggle(phrase("{player} never melded", player=player), "never_opened", player)
            if sheet.asks_who_opened
            else None,
            self._toggle(phrase("{player} could have melded", player=player), "could_open", player)
            if sheet.asks_if_could_open(player)
            else None,
        ]

    def _named(self, player: str) -> str:
        return together(self.sheet.side_of(player)) if self.sheet.as_scores else player

    def _under_name(self, player: str) -> str:
        sheet, outcome = self.sheet, self._outcome
        if player == sheet.gone_out and not sheet.as_scores:
            return phrase("The Hand's value")
        text, rack, made_of = sheet.text(player), sheet.rack(player), ""
        if rack:
            made_of = plural_phrase("{count} tile", "{count} tiles", len(rack))
        elif Key.PLUS in text or Key.JOKER in text:
            made_of = text
        if isinstance(outcome, RoundScore):
            score = phrase("Scores {points}", points=signed(outcome.scores[player]))
            return joined(score, made_of, between=" · ")
        if not made_of and (expected := sheet.expected(player)):
            return plural_phrase("Should have {count} tile", "Should have {count} tiles", expected)
        return made_of or (phrase("Score") if sheet.as_scores else phrase("Left on the rack"))

    def _number(self, player: str) -> ft.Control | None:
        sheet = self.sheet
        if player not in sheet.fields:
            return None
        total = sheet.total(player)
        shown = (sheet.text(player) if total is None else str(total)).replace("-", "\u2212")
        label = phrase("{player}'s number: {number}", player=player, number=shown or phrase("none"))
        select = partial(self._change, lambda it: it.select(player))
        return keypad.display(shown, label, select, is_active=player == sheet.cursor)

    def _toggle(self, label: str, field: str, player: str) -> ft.Control:
        def turn(so: bool) -> None:
            if now := self.current():
                self._set(field, getattr(now, field) - {player} | ({player} if so else set()))

        return c.toggle(label, player in getattr(self.sheet, field), turn)

    def _kind_of_win(self) -> list[ft.Control]:
        sheet = self.sheet
        if not sheet.asks_how_it_was_won:
            return []
        kinds = {win: win.words for win in Win}
        return [
            w.quiet(
                phrase(
                    "Open: over several turns. Foot: all at once, using others' melds. "
                    "Hand: all at once, in melds of their own."
                )
            ),
            c.choices(kinds, sheet.win, partial(self._set, "win"), phrase("Won by")),
            c.toggle(
                phrase("The last discard was a joker, which doubles the round"),
                sheet.joker_discard,
                partial(self._set, "joker_discard"),
            ),
        ]

    def _status(self) -> ft.Control:
        """Always one line, so that the keys under it stay where a finger expects them."""
        outcome, cursor = self._outcome, self.sheet.cursor
        if isinstance(outcome, RoundScore):
            sums = {
                name: scored(together(self.sheet.side_of(name)), points)
                for name, points in outcome.scores.items()
                if name == self.sheet.side_of(name)[0]
            }
            shown = joined(*(sums[name] for name in sums if name in outcome.winners), between=", ")
            said: str = joined(*sums.values(), between=", ")
            ink, size = theme.ACCENT, 26
        else:
            shown = phrase("That can't be right")
            if self.sheet.blanks:
                shown = phrase("Type the number for {player}", player=cursor)
            elif outcome == WHO_HAS_FEWEST:
                shown = phrase("A tie: answer below")
            ink, size, said = theme.QUIET, 16, outcome
        line = ft.Container(
            w.strong(shown, size, ink, one_line=True),
            height=40,
            alignment=ft.Alignment.CENTER,
        )
        return w.announced(w.spoken(line, said))

    def _keys(self) -> ft.Control:
        sheet = self.sheet
        label = phrase("Save the scores anyway") if sheet.is_doubtful else phrase("Save the scores")
        can_go_on = sheet.next_blank or isinstance(self._outcome, RoundScore)
        main = c.button(
            phrase("Next") if sheet.next_blank else label,
            self._onward if can_go_on else None,
            weight=c.Weight.MAIN,
            size=17,
        )
        extra = Key.SIGN if sheet.as_scores else Key.JOKER
        return keypad.keys(self._press, extra, main) if sheet.cursor else main

    def _remarks(self) -> Iterator[ft.Control]:
        """What comes and goes as a number is typed."""
        sheet = self.sheet
        if isinstance(self._outcome, str) and self._outcome != WHO_HAS_FEWEST and not sheet.blanks:
            yield w.notice(self._outcome, theme.FAULT)
            if sheet.looks_lowest_wins and self.game.is_score_only and not self.game.results:
                goal = replace(self.game.goal, ranking=MatchRanking.LOWEST_TOTAL)
                yield c.button(
                    phrase("No, the lowest total wins"), self.host.press(do.RecordEvent(goal))
                )
        for player in sheet.holders:
            yield from map(w.notice, () if sheet.rack(player) else sheet.doubts(player))
        if sheet.tied:
            yield from self._tie()

    def _tie(self) -> Iterator[ft.Control]:
        """An answer is chosen only if it is known. A record that stops short is only a help."""
        sheet, fewest = self.sheet, self.sheet.with_fewest
        yield w.notice(WHO_HAS_FEWEST)
        if sheet.round.last_turn:
            counts = (
                plural_phrase(
                    "{player} {count} tile",
                    "{player} {count} tiles",
                    sheet.round.racks[name],
                    player=name,
                )
                for name in sheet.tied
            )
            yield w.quiet(phrase("By the record: {counts}", counts=joined(*counts, between=", ")))
        who: dict[str | None, str] = {name: name for name in sheet.tied}
        who[THE_SAME] = phrase("The same")
        chosen = THE_SAME if fewest == sheet.tied else fewest[0] if len(fewest) == 1 else None

        def choose(name: str | None) -> None:
            self._change(lambda it: it.fewest_is(name))

        yield c.choices(who, chosen, choose, phrase("Fewest tiles"))
