"""Choosing a rule set and house rules."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Sheet
from engine.notation import parse_row
from engine.rules import PRESETS, JokerRelease, JokerReuse, MatchRanking, Rules, Trump, Variant

YES_OR_NO = {False: "No", True: "Yes"}
TIMERS = {0: "No timer", 30: "30 s", 60: "1 min", 120: "2 min", 180: "3 min"}

HouseRule = tuple[str, Mapping[Any, str]]  # the question, and the answers that families give

_EVERY_GAME: dict[str, HouseRule] = {
    "initial_meld": ("Initial meld", {0: "Any", 25: "25", 30: "30", 50: "50"}),
    "joker_penalty": ("A joker left on the rack costs", {n: str(n) for n in (25, 30, 50, 100)}),
    "match_ranking": (
        "The match goes to",
        {MatchRanking.WINS: "Most rounds won", MatchRanking.POINTS: "Best total"},
    ),
}
_TILE_GAME: dict[str, HouseRule] = {
    "never_opened_penalty": (
        "Never making the initial meld costs",
        {0: "The rack", 100: "100, or 200 if it was possible"},
    ),
    "table_play_on_opening": ("Use the table in the turn of the initial meld", YES_OR_NO),
    "joker_release": (
        "A joker is freed by",
        {JokerRelease.FREE: "Any rearranging", JokerRelease.RACK_TILE: "Its tile from the rack"},
    ),
    "joker_reuse": (
        "A freed joker goes into",
        {
            JokerReuse.ANY_MELD: "Any meld",
            JokerReuse.NEW_MELD: "A new meld",
            JokerReuse.TWO_RACK_TILES: "A new meld with two rack tiles",
        },
    ),
    "locked_joker_melds": ("Melds with a joker stay together", YES_OR_NO),
    "penalty_tiles": ("Tiles drawn for a failed rearrangement", {n: str(n) for n in (1, 2, 3)}),
}
_DISCARD_GAMES: dict[str, HouseRule] = {
    "joker_swap": ("A table joker may be swapped for its tile", YES_OR_NO),
    "trump": (
        "The trump may be drawn",
        {Trump.TO_GO_OUT: "To go out", Trump.ANY_TURN: "In any turn", Trump.NEVER: "Never"},
    ),
}
_INTERNATIONAL: dict[str, HouseRule] = {
    "blocked_bonus": ("Not having melded when the pool runs out", {0: "No bonus", 100: "100 off"}),
    "round_up_racks": ("Racks are rounded up to ten", YES_OR_NO),
}


def title_of(name: str) -> str:
    return name.replace("-", " ").capitalize()


def choose_preset(chosen: str, choose: Callable[[str], object]) -> None:
    page_state = PageState.current()

    def pick(name: str) -> None:
        choose(name)
        page_state.close()

    def option(rules: Rules) -> ft.Control:
        ground, ink = theme.GOOD if rules.name == chosen else theme.PLAIN
        words = w.column(
            w.strong(title_of(rules.name), 17, ink), w.text(rules.summary, 15, ink), gap=2
        )
        name = f"{title_of(rules.name)}. {rules.summary}"
        return c.list_entry(words, name, partial(pick, rules.name), ground)

    page_state.open(
        Sheet("Rule set", lambda: [w.column(*map(option, PRESETS.values()), gap=6)], 640)
    )


def choose_house_rules(current: Callable[[], Rules], change: Callable[[str, Any], object]) -> None:
    page_state = PageState.current()

    def draw() -> list[ft.Control]:
        rules = current()
        offered = _EVERY_GAME | (_DISCARD_GAMES if rules.has_discards else _TILE_GAME)
        if rules.variant is Variant.INTERNATIONAL:
            offered |= _INTERNATIONAL
        questions = [
            w.column(
                w.quiet(question),
                c.choices(answers, getattr(rules, field), partial(change, field), question),
                gap=4,
            )
            for field, (question, answers) in offered.items()
        ]
        return [*questions, w.flow(c.button("Done", page_state.close, weight=c.Weight.MAIN))]

    page_state.open(Sheet("House rules", draw, 640))


def sliding_joker(rules: Rules) -> ft.Control | None:
    """The move on which families and rule books most often differ."""
    if rules.has_discards:
        return None
    allowed = rules.joker_reuse is JokerReuse.ANY_MELD
    before, after = parse_row("r4 r5 J"), parse_row("r4 r5 r6 J")
    arrow = ft.Icon(ft.Icons.ARROW_FORWARD_ROUNDED, color=theme.QUIET, size=20)
    return w.column(
        w.flow(tiles.row(before, 30), arrow, tiles.row(after, 30, after[2:3])),
        w.quiet(f"Sliding a joker along its run is {'allowed' if allowed else 'not allowed'}."),
        gap=6,
    )
