"""The first screen: the ways to start an evening, with all the rest under More."""

from functools import partial

import flet as ft

from companion.match.commands import ResumeMatch
from companion.screens.history.matches import HistoryScreen
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Screen, Sheet
from companion.screens.learning.lesson import LearnScreen
from companion.screens.learning.photos import PhotosScreen
from companion.screens.learning.puzzles import open_practice
from companion.screens.learning.repair import RepairScreen
from companion.screens.setup.again import is_being_played, play_again
from companion.screens.setup.camera import open_camera
from companion.screens.setup.match import SetupScreen
from companion.screens.setup.pad import PadSetupScreen
from companion.screens.setup.phones import open_phones
from companion.screens.setup.settings import open_settings
from companion.screens.setup.teach import TeachScreen
from companion.screens.table.just_watch import JustWatchScreen
from engine.messages import phrase
from engine.notation import parse_row
from engine.words import listed

WIDEST = 1040  # pixels

_Icons = ft.Icons


class HomeScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host

    def watching(self) -> object:
        return self.host.view.match, self.host.view.notice

    def draw(self) -> ft.Control:
        host = self.host
        door = partial(c.menu_entry, ground=theme.CARD)
        doors = [
            door(
                phrase("Check a photo"),
                phrase("Is it legal? What can I play?"),
                _Icons.PHOTO_CAMERA_ROUNDED,
                lambda: host.go_to_kept(_photos),
            ),
            door(
                phrase("Learn to play"),
                phrase("A short lesson, and a round to practise"),
                _Icons.MENU_BOOK_ROUNDED,
                lambda: host.go_to_kept(_lesson),
            ),
            *([self._history(theme.CARD)] if self._has_history else []),
            door(
                phrase("More"),
                phrase("Puzzles, an example, and other tools"),
                _Icons.MORE_HORIZ_ROUNDED,
                partial(host.page_state.open, Sheet(phrase("More"), self._more, 460)),
            ),
        ]
        history = c.button(phrase("Open History"), self._open_history, size=15)
        notice = (
            w.notice(host.storage_notice, theme.DOUBT, history) if host.storage_notice else None
        )
        if w.is_on_its_side():
            body = w.beside(self._welcome(), w.column(*doors, gap=8), even_on_its_side=True)
        else:
            rows = (doors[:2], doors[2:]) if self._has_history else (doors,)
            body = w.column(self._welcome(), *(w.beside(*row, gap=8) for row in rows), gap=8)
        top = 0 if w.is_a_phone() else max(host.page_state.height - 640, 0) / 2
        return w.centred(
            ft.Container(w.column(notice, body), padding=ft.Padding.only(top=top)), WIDEST
        )

    @property
    def _has_history(self) -> bool:
        return bool(self.host.app.store.summaries(limit=1))

    def _open_history(self) -> None:
        self.host.page_state.go(HistoryScreen(self.host))

    def _history(self, ground: ft.ColorValue = theme.WELL) -> ft.Control:
        words, icon = phrase("Past matches and players' records"), _Icons.EMOJI_EVENTS_ROUNDED
        return c.menu_entry(phrase("History"), words, icon, self._open_history, ground)

    def _more(self) -> list[ft.Control]:
        host, go = self.host, self.host.page_state.go
        entries = w.menu(
            c.menu_entry(
                phrase("Practice"),
                phrase("Puzzles to solve on the screen"),
                _Icons.EXTENSION_ROUNDED,
                lambda: open_practice(host.view.preferences.rules, host.go_home),
            ),
            c.menu_entry(
                phrase("Try an example"),
                phrase("See it work, with no tiles at hand"),
                _Icons.AUTO_AWESOME_ROUNDED,
                self._example,
            ),
            c.menu_entry(
                phrase("Just watch"),
                phrase("A referee, with no match and no scores"),
                _Icons.VISIBILITY_ROUNDED,
                lambda: go(JustWatchScreen(host)),
            ),
            c.menu_entry(
                phrase("Repair the table"),
                phrase("When nobody remembers how it lay"),
                _Icons.BUILD_ROUNDED,
                lambda: go(_repair(host)),
            ),
            None if self._has_history else self._history(),
            *(self._own_entries() if host.is_computer else ()),
        )
        return [entries]

    def _own_entries(self) -> list[ft.Control | None]:
        """Only for the device that holds the games."""
        host = self.host
        return [
            c.menu_entry(
                phrase("Teach it my set"),
                phrase("If your tiles are often misread"),
                _Icons.SCHOOL_ROUNDED,
                lambda: host.page_state.go(TeachScreen(host)),
            ),
            c.menu_entry(
                phrase("Phones and tablets"),
                phrase("For the players, or as the main screen"),
                _Icons.QR_CODE_ROUNDED,
                lambda: open_phones(host),
            ),
            _quit(stop) if (stop := host.platform.quit) else None,
        ]

    def _welcome(self) -> ft.Control:
        host, is_small = self.host, w.is_a_phone()
        last, unfinished = host.view.match, host.view.unfinished
        words = phrase("Referee, scorekeeper and coach for Rummikub with real tiles.")
        starts: list[tuple[str, Action, ft.IconData]] = []
        if last and not is_being_played(host):
            words = phrase("Last time: {players}.", players=listed(last.game.players))
            starts.append((phrase("Play again"), partial(play_again, host), _Icons.REPLAY_ROUNDED))
        if unfinished:
            words = phrase(
                "{players} are in round {number}.",
                players=listed(unfinished.game.players),
                number=unfinished.game.round_number,
            )
            starts.insert(
                0, (phrase("Continue the match"), self._carry_on, _Icons.PLAY_ARROW_ROUNDED)
            )
        go = host.page_state.go
        starts += [
            (phrase("New match"), lambda: go(SetupScreen(host)), _Icons.ADD_ROUNDED),
            (phrase("Just keep score"), lambda: go(PadSetupScreen(host)), _Icons.EDIT_ROUNDED),
        ]
        size = 16 if w.is_on_its_side() else 18
        buttons = [
            c.button(*start, c.Weight.ON_FELT if rank else c.Weight.IVORY, size=size)
            for rank, start in enumerate(starts)
        ]
        settings = c.icon_button(
            phrase("Settings"), _Icons.SETTINGS_ROUNDED, partial(open_settings, host), "#FFFFFF"
        )
        emblem = tiles.row(parse_row("k7 b7 r7 o7 J"), 40 if is_small else 64)
        has_room = not is_small or (len(starts) < 3 and not w.is_on_its_side())
        return ft.Container(
            w.column(
                ft.Semantics(content=emblem, exclude_semantics=True) if has_room else None,
                w.line(w.grow(w.heading("Tilesight", 38 if is_small else 64, "#FFFFFF")), settings),
                w.text(words, 16 if is_small else 20, theme.ON_FELT),
                ft.Container(height=0 if is_small else 8),
                w.column(*buttons, gap=8) if is_small else w.flow(*buttons, gap=10),
                gap=6 if is_small else 10,
            ),
            bgcolor=theme.FELT,
            padding=20 if is_small else 44,
            border_radius=28,
        )

    def _carry_on(self) -> None:
        if match := self.host.view.unfinished:
            self.host.switch_match(partial(ResumeMatch, match.id))

    async def _example(self) -> None:
        screen = _photos(self.host)
        self.host.page_state.go(screen)
        await screen.try_example()


def _quit(stop: Action) -> ft.Control:
    words = phrase(
        "The camera and the phones stop too. A match carries on when you start it again."
    )
    ask = partial(c.confirm, phrase("Quit Tilesight?"), words, phrase("Yes, quit"), stop)
    return c.menu_entry(phrase("Quit"), "", _Icons.POWER_SETTINGS_NEW_ROUNDED, ask)


def _photos(host: Host) -> PhotosScreen:
    viewfinder, rules = host.viewfinder, host.view.preferences.rules
    teach_into = host.platform.set_folder if host.is_computer else None
    return PhotosScreen(viewfinder, rules, host.go_home, teach_into)


def _repair(host: Host) -> Screen:
    camera = partial(open_camera, host) if host.is_computer else None
    return RepairScreen(host.viewfinder, host.view.preferences.rules, host.go_home, camera)


def _lesson(host: Host) -> Screen:
    return LearnScreen(host.view.preferences.rules, host.go_home)
