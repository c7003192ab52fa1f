"""The first screen."""

from functools import partial

import flet as ft

from companion.match.commands import ResumeMatch
from companion.screens.history.matches import HistoryScreen
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Screen
from companion.screens.learning.lesson import LearnScreen
from companion.screens.learning.photos import PhotosScreen
from companion.screens.learning.puzzles import open_practice
from companion.screens.learning.repair import RepairScreen
from companion.screens.scoring.pad import PadSetupScreen
from companion.screens.setup.camera import open_camera
from companion.screens.setup.match import SetupScreen
from companion.screens.setup.phones import open_phones
from companion.screens.setup.settings import open_settings
from companion.screens.setup.teach import TeachScreen
from companion.screens.table.just_watch import JustWatchScreen
from engine.messages import phrase
from engine.notation import parse_row
from engine.words import listed


class HomeScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host

    def watching(self) -> object:
        return self.host.view.unfinished, self.host.view.notice

    def draw(self) -> ft.Control:
        host, go, icons = self.host, self.host.page_state.go, ft.Icons
        doors = [
            _door(
                phrase("Check a photo"),
                phrase("Is it legal? What can I play?"),
                icons.PHOTO_CAMERA_ROUNDED,
                lambda: host.go_to_kept(_photos),
            ),
            _door(
                phrase("Try an example"),
                phrase("See it work, with no tiles at hand"),
                icons.AUTO_AWESOME_ROUNDED,
                self._example,
            ),
            _door(
                phrase("Learn to play"),
                phrase("A short lesson, and a round to practise"),
                icons.MENU_BOOK_ROUNDED,
                lambda: host.go_to_kept(_lesson),
            ),
            _door(
                phrase("Practice"),
                phrase("Puzzles to solve on the screen"),
                icons.EXTENSION_ROUNDED,
                lambda: open_practice(host.view.preferences.rules, host.go_home),
            ),
            _door(
                phrase("Repair the table"),
                phrase("When nobody remembers how it lay"),
                icons.BUILD_ROUNDED,
                lambda: go(_repair(host)),
            ),
            _door(
                phrase("History"),
                phrase("Past matches and players' records"),
                icons.EMOJI_EVENTS_ROUNDED,
                lambda: go(HistoryScreen(host)),
            ),
            *(self._computers_doors() if host.is_computer else ()),
            _door(
                phrase("Settings"),
                phrase("Language, voice, light or dark"),
                icons.TUNE_ROUNDED,
                lambda: open_settings(host),
            ),
        ]
        across, widest = (3, 1240) if host.page_state.roomy else (2, 900)
        rows = (w.beside(*doors[at : at + across], gap=12) for at in range(0, len(doors), across))
        history = c.button(phrase("Open History"), lambda: go(HistoryScreen(host)), size=15)
        notice = (
            w.notice(host.storage_notice, theme.DOUBT, history) if host.storage_notice else None
        )
        return w.centred(w.column(notice, self._welcome(), *rows), widest)

    def _computers_doors(self) -> list[ft.Control]:
        host = self.host
        return [
            _door(
                phrase("Teach it my set"),
                phrase("If your tiles are often misread"),
                ft.Icons.SCHOOL_ROUNDED,
                lambda: host.page_state.go(TeachScreen(host)),
            ),
            _door(
                phrase("Phones and tablets"),
                phrase("For the players, or as the main screen"),
                ft.Icons.QR_CODE_ROUNDED,
                lambda: open_phones(host),
            ),
        ]

    def _quit(self, stop: Action) -> ft.Control:
        ask = partial(
            c.confirm,
            phrase("Quit Tilesight?"),
            phrase(
                "The camera and the phones stop too. A match carries on when you start it again."
            ),
            phrase("Yes, quit"),
            stop,
        )
        icon = ft.Icons.POWER_SETTINGS_NEW_ROUNDED
        return c.button(phrase("Quit"), ask, icon, c.Weight.ON_FELT, size=15)

    def _welcome(self) -> ft.Control:
        host, narrow = self.host, self.host.page_state.narrow
        unfinished = host.view.unfinished

        def start(label: str, action: Action, icon: ft.IconData, main: bool) -> ft.Control:
            weight = c.Weight.IVORY if main else c.Weight.ON_FELT
            return c.button(label, action, icon, weight, size=19)

        new = start(
            phrase("New match"),
            lambda: host.page_state.go(SetupScreen(host)),
            ft.Icons.ADD_ROUNDED,
            not unfinished,
        )
        resume = start(
            phrase("Continue the match"), self._carry_on, ft.Icons.PLAY_ARROW_ROUNDED, True
        )
        words = phrase("Referee, scorekeeper and coach for Rummikub with real tiles.")
        pad = start(
            phrase("Just keep score"),
            lambda: host.page_state.go(PadSetupScreen(host)),
            ft.Icons.EDIT_ROUNDED,
            False,
        )
        watch = start(
            phrase("Just watch"),
            lambda: host.page_state.go(JustWatchScreen(host)),
            ft.Icons.VISIBILITY_ROUNDED,
            False,
        )
        if unfinished:
            words = phrase(
                "{players} are in round {number}.",
                players=listed(unfinished.game.players),
                number=unfinished.game.round_number,
            )
        emblem = tiles.row(parse_row("k7 b7 r7 o7 J"), 48 if narrow else 60)
        top = ft.Semantics(content=emblem, exclude_semantics=True)
        leave = self._quit(stop) if host.is_computer and (stop := host.platform.quit) else None
        return ft.Container(
            w.column(
                top if narrow else w.line(top, w.grow(), leave),
                w.heading("Tilesight", 44 if narrow else 60, "#FFFFFF"),
                w.text(words, 19, theme.ON_FELT),
                ft.Container(height=4),
                w.flow(
                    resume if unfinished else None,
                    new,
                    pad,
                    watch,
                    leave if narrow else None,
                    gap=10,
                ),
            ),
            bgcolor=theme.FELT,
            padding=24 if narrow else 44,
            border_radius=28,
        )

    def _carry_on(self) -> None:
        if match := self.host.view.unfinished:
            self.host.switch_match(partial(ResumeMatch, match.id))

    async def _example(self) -> None:
        screen = _photos(self.host)
        self.host.page_state.go(screen)
        await screen.try_example()


def _photos(host: Host) -> PhotosScreen:
    viewfinder, rules = host.viewfinder, host.view.preferences.rules
    teach_into = host.platform.set_folder if host.is_computer else None
    return PhotosScreen(viewfinder, rules, host.go_home, teach_into)


def _repair(host: Host) -> Screen:
    camera = partial(open_camera, host) if host.is_computer else None
    return RepairScreen(host.viewfinder, host.view.preferences.rules, host.go_home, camera)


def _lesson(host: Host) -> Screen:
    return LearnScreen(host.view.preferences.rules, host.go_home)


def _door(title: str, words: str, icon: ft.IconData, action: Action) -> ft.Control:
    ground, ink = theme.GOOD
    badge = ft.Container(
        ft.Icon(icon, color=ink, size=26), bgcolor=ground, padding=12, border_radius=14
    )
    label = w.column(w.strong(title, 19), w.quiet(words), gap=2, expand=True)
    return c.tappable(w.card(w.line(badge, label, gap=14)), title, action)
