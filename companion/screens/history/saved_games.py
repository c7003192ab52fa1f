"""All the games as one file: saving them, adding those of another file, and the snapshots."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import partial

import flet as ft

from companion.history import seasons
from companion.match import commands as do
from companion.screens.history.wording import outline, time_of
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import FileWanted, Sheet
from companion.screens.scoring.wording import day_of
from companion.storage import exchange
from companion.storage.database import diagnosed
from companion.storage.matches import Added, Keep, Match, Outcome
from companion.storage.snapshots import Reason, Snapshot
from engine.messages import joined, phrase, plural_phrase

_SHOWN_BY_ITSELF = (Outcome.ADDED, Outcome.UPDATED)  # when the file has just that match
_REASONS = {
    Reason.DAILY: phrase("At the day's first start"),
    Reason.REPLACED: phrase("Before the file was replaced"),
    Reason.WENT_BACK: phrase("Before going back to a snapshot"),
    Reason.IMPORTED: phrase("Before a file's match was taken"),
    Reason.UPGRADED: phrase("The backup of an earlier Tilesight"),
}


class SavedGames:
    """`show` goes to one match, or with None to the history as it now is."""

    def __init__(self, host: Host, show: Callable[[int | None], object]) -> None:
        self._host, self._show = host, show

    def draw(self) -> ft.Control:
        wanted, icons = FileWanted(self._add_file, exchange.MOST_FILE_BYTES), ft.Icons
        return w.card(
            w.heading(phrase("Saved games")),
            w.quiet(phrase("Keep a copy somewhere safe, or bring matches from another device.")),
            w.flow(
                c.button(phrase("Save all games"), self._save_all, icons.DOWNLOAD_ROUNDED),
                c.file_button(phrase("Add from a file"), wanted, icons.UPLOAD_ROUNDED),
                c.button(phrase("Snapshots"), self.list_snapshots, icons.HISTORY_ROUNDED),
            ),
        )

    def import_button(self) -> ft.Control:
        wanted = FileWanted(self._add_file, exchange.MOST_BYTES)
        return c.file_button(phrase("Import a match"), wanted, ft.Icons.UPLOAD_ROUNDED)

    def list_snapshots(self) -> None:
        snapshots = self._host.app.store.snapshots.dated()

        def entry(snapshot: Snapshot) -> ft.Control:
            when, why = _when(snapshot), _REASONS[snapshot.reason]
            words = w.column(w.strong(when, 17), w.quiet(why), gap=2)
            return c.list_entry(
                words, joined(why, when, between=". "), partial(self._offer, snapshot)
            )

        def draw() -> list[ft.Control]:
            about = phrase(
                "Tilesight keeps your games as they were on each of the last ten days of use."
            )
            return [w.quiet(about), *map(entry, snapshots)]

        self._host.page_state.open(Sheet(phrase("Snapshots"), draw))

    async def _save_all(self) -> None:
        name = f"tilesight-games-{date.today()}.sqlite3"
        await self._host.page_state.download(name, self._host.app.store.as_one_file())

    def _offer(self, snapshot: Snapshot) -> None:
        host = self._host
        held = snapshot.summaries()

        def go_back() -> None:
            host.app.submit(do.GoBack(snapshot))
            self._show(None)
            host.page_state.say(
                phrase("The games are as they were on {when}.", when=_when(snapshot))
            )

        async def add() -> None:
            with diagnosed(snapshot.path):
                content = snapshot.path.read_bytes()
            await self._add_file(content, "")

        def draw() -> list[ft.Control]:
            counts = plural_phrase("It has {count} match.", "It has {count} matches.", len(held))
            rounds = phrase("Rounds in all: {rounds}.", rounds=sum(each.rounds for each in held))
            return [
                w.text(joined(counts, rounds) if held else phrase("No match can be listed in it.")),
                w.quiet(phrase("If you go back, the games as they are now become a snapshot too.")),
                w.flow(
                    c.button(phrase("Add its matches to these"), add, weight=c.Weight.MAIN),
                    c.button(phrase("Go back to it"), go_back),
                ),
            ]

        host.page_state.open(Sheet(_when(snapshot), draw))

    async def _add_file(self, content: bytes, name: str) -> None:
        host, store = self._host, self._host.app.store
        parse = partial(exchange.parse_file, content)
        given, contents = await host.page_state.wait_for(phrase("Importing…"), parse)
        added = host.app.import_matches(given)
        ours = seasons.restored(store.note(seasons.NOTE))
        theirs = seasons.restored(contents.notes.get(seasons.NOTE))
        if new := [each for each in theirs if not seasons.named(each.name, ours)]:
            store.keep(seasons.NOTE, seasons.stored((*ours, *new)))
        damage = phrase("The file is damaged, so these are only what could be read.")
        self._settle(given, added, "" if contents.is_sound else damage)

    def _settle(self, given: list[Match], added: list[Added], remark: str, start: int = 0) -> None:
        """Ask about each match that has diverged, from `start` on, and then say what was done."""
        host = self._host
        self._show(added[0].id if len(added) == 1 else None)
        open_ones = (n for n in range(start, len(added)) if added[n].outcome is Outcome.DIVERGED)
        if (index := next(open_ones, None)) is None:
            if len(added) == 1 and added[0].outcome in _SHOWN_BY_ITSELF and not remark:
                return
            said = _account([each.outcome for each in added])
            done = partial(c.button, phrase("Done"), host.page_state.close, weight=c.Weight.MAIN)
            lines = [*filter(None, [remark]), *said]
            sheet = Sheet(
                phrase("What the file had"), lambda: [*map(w.text, lines), w.flow(done())]
            )
            host.page_state.open(sheet)
            return
        stored = host.app.ledger(added[index].id)

        def choose(keep: Keep | None) -> None:
            if keep:
                [added[index]] = host.app.import_matches([given[index]], keep)
            self._settle(given, added, remark, index + 1)

        def draw() -> list[ft.Control]:
            words = phrase(
                "The match of {day} is in the history, but it went on differently there.",
                day=day_of(stored.started),
            )
            return [
                w.text(words),
                w.section(phrase("In the history"), w.text(outline(stored.game))),
                w.section(phrase("In the file"), w.text(outline(given[index].game))),
                w.flow(
                    c.button(phrase("Keep the history's"), partial(choose, None)),
                    c.button(phrase("Take the file's"), partial(choose, Keep.FILE)),
                    c.button(phrase("Keep both"), partial(choose, Keep.BOTH)),
                ),
            ]

        host.page_state.open(Sheet(phrase("Which is right?"), draw))


def _when(snapshot: Snapshot) -> str:
    return joined(day_of(snapshot.taken), time_of(snapshot.taken), between=", ")


def _account(outcomes: list[Outcome]) -> list[str]:
    counts = Counter(outcomes)
    said = {
        Outcome.ADDED: plural_phrase(
            "{count} match was added.", "{count} matches were added.", counts[Outcome.ADDED]
        ),
        Outcome.UPDATED: plural_phrase(
            "{count} match is now as the file has it.",
            "{count} matches are now as the file has them.",
            counts[Outcome.UPDATED],
        ),
        Outcome.SAME: plural_phrase(
            "{count} match was here already.",
            "{count} matches were here already.",
            counts[Outcome.SAME],
        ),
        Outcome.OLDER: plural_phrase(
            "{count} match is older in the file than here, and was left as it is.",
            "{count} matches are older in the file than here, and were left as they are.",
            counts[Outcome.OLDER],
        ),
        Outcome.DIVERGED: plural_phrase(
            "{count} match went on differently, and was left as it is.",
            "{count} matches went on differently, and were left as they are.",
            counts[Outcome.DIVERGED],
        ),
    }
    return [words for outcome, words in said.items() if counts[outcome]]
