"""Who is a learner, and what is made easier for them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import flet as ft

from companion.match.commands import MarkLearner
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Sheet
from engine.game.events import Handicap
from engine.messages import phrase
from engine.words import listed

INITIAL_MELDS = {None: phrase("Usual"), 20: "20", 10: "10", 0: phrase("Any")}

Names = Callable[[], Sequence[str]]  # asked at the tap, as they may still be being typed


def learners_button(host: Host, names: Names, weight: c.Weight = c.Weight.SLIGHT) -> ft.Control:
    label = phrase("Learners")
    if marked := [name for name in names() if name in host.view.preferences.learners]:
        label = phrase("Learners: {players}", players=listed(marked))
    opening = partial(open_learners, host, names)
    return c.button(label, opening, ft.Icons.SCHOOL_ROUNDED, weight, size=15)


def open_learners(host: Host, names: Names) -> None:
    players = names()

    def draw() -> list[ft.Control]:
        if not players:
            return [w.text(phrase("Type the players' names first."))]
        why = phrase("A learner gets hints, and sees how far they are from the initial meld.")
        done = c.button(phrase("Done"), host.page_state.close, weight=c.Weight.MAIN)
        return [w.quiet(why), *(_entry(host, name) for name in players), w.flow(done)]

    host.page_state.open(Sheet(phrase("Learners"), draw))


def _entry(host: Host, name: str) -> ft.Control:
    def mark(handicap: Handicap | None) -> None:
        host.app.submit(MarkLearner(name, handicap))

    given = host.view.handicaps([name])
    is_learner = name in given or name in host.view.preferences.learners
    label = phrase("{player} is a learner", player=name)
    switch = c.toggle(label, is_learner, lambda on: mark(Handicap() if on else None))
    if not is_learner:
        return switch
    handicap, meld = given.get(name, Handicap()), phrase("{player}'s initial meld", player=name)
    return w.card(
        switch,
        w.quiet(meld),
        c.choices(
            INITIAL_MELDS,
            handicap.initial_meld,
            lambda worth: mark(replace(handicap, initial_meld=worth)),
            meld,
        ),
        c.toggle(
            phrase("No timer for {player}", player=name),
            handicap.untimed,
            lambda on: mark(replace(handicap, untimed=on)),
        ),
        gap=6,
    )
