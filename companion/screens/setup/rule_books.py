"""Choosing the rule book, the box and the house rules, each apart from the others."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import flet as ft

from companion.match.preferences import Preferences
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Sheet
from engine.messages import Message, joined, phrase, plural_phrase
from engine.notation import parse_table
from engine.rules import (
    BOXES,
    PRESETS,
    Box,
    JokerRelease,
    JokerReuse,
    MatchRanking,
    Rules,
    Trump,
    describe,
    in_box,
    preset,
)
from engine.tiles import Table, jokers_in, tiles_of, without

MOST_SEATS = max(contents["most_players"] for contents in BOXES.values())
_TITLES = {
    "relaxed": phrase("Relaxed"),
    "standard": phrase("Standard"),
    "twist": phrase("Twist"),
    "six-players": phrase("Six players"),
    "league": phrase("League"),
    "american": phrase("American"),
    "international": phrase("International"),
    "locked-jokers": phrase("Locked jokers"),
}
_USUAL_BOOKS = ("relaxed", "standard", "twist", "six-players", "american", "international")
_APART_FROM_THE_BOOK = ("box", "turn_seconds")
_NONE = phrase("No bonus")
_YES_OR_NO = {False: phrase("No"), True: phrase("Yes")}


def time_in_words(seconds: int) -> str:
    if seconds % 60:
        return phrase("{seconds} s", seconds=seconds)
    return phrase("{minutes} min", minutes=seconds // 60) if seconds else phrase("No timer")


TIMERS = {seconds: time_in_words(seconds) for seconds in (0, 30, 60, 120, 180)}


def _numbers(*numbers: int) -> dict[int, str]:
    return {number: str(number) for number in numbers}


# By field: the question, and the answers that families give. A game asks those that it has.
_HOUSE_RULES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "initial_meld": (phrase("Initial meld"), {0: phrase("Any"), **_numbers(25, 30, 50, 101)}),
    "joker_in_initial_meld": (phrase("A joker may be in the initial meld"), _YES_OR_NO),
    "table_play_on_opening": (phrase("Use the table in the turn of the initial meld"), _YES_OR_NO),
    "high_one": (phrase("A 1 may follow 13, as in 12-13-1"), _YES_OR_NO),
    "penalty_tiles": (phrase("Tiles drawn for a failed rearrangement"), _numbers(1, 2, 3)),
    "joker_swap": (phrase("A table joker may be swapped for its tile"), _YES_OR_NO),
    "trump": (
        phrase("The trump may be drawn"),
        {
            Trump.TO_GO_OUT: phrase("To go out"),
            Trump.ANY_TURN: phrase("In any turn"),
            Trump.NEVER: phrase("Never"),
        },
    ),
    "joker_penalty": (phrase("A joker left on the rack costs"), _numbers(25, 30, 50, 100)),
    "never_opened_penalty": (
        phrase("Never making the initial meld costs"),
        {0: phrase("The rack"), 100: phrase("100, or 200 if it was possible")},
    ),
    "whole_racks_when_blocked": (
        phrase("If nobody goes out, the losers pay"),
        {False: phrase("The difference"), True: phrase("Their whole rack")},
    ),
    "never_melded_score": (
        phrase("Never melding scores"),
        {0: phrase("The rack"), **_numbers(100)},
    ),
    "blocked_bonus": (
        phrase("Not having melded when the pool runs out"),
        {0: _NONE, 100: phrase("100 off")},
    ),
    "round_up_racks": (phrase("Racks are rounded up to ten"), _YES_OR_NO),
    "partners": (phrase("Partners sit opposite, and score together"), _YES_OR_NO),
    "going_out_bonus": (phrase("Bonus for going out"), {0: _NONE, **_numbers(25, 50, 100)}),
    "second_place_bonus": (phrase("Bonus for second place"), {0: _NONE, **_numbers(5, 10)}),
    "loss_cap": (
        phrase("The most that a round can cost"),
        {0: phrase("No limit"), **_numbers(25, 50, 100)},
    ),
    "match_ranking": (
        phrase("The match goes to"),
        {
            MatchRanking.WINS: phrase("Most rounds won"),
            MatchRanking.POINTS: phrase("Best total"),
            MatchRanking.LOWEST_TOTAL: phrase("Lowest total"),
        },
    ),
}

_OF_SCORING = (
    "joker_penalty",
    "never_opened_penalty",
    "whole_racks_when_blocked",
    "never_melded_score",
    "blocked_bonus",
    "round_up_racks",
    "partners",
    "going_out_bonus",
    "second_place_bonus",
    "loss_cap",
)


@dataclass(frozen=True)
class JokerQuestion:
    """A move that some families allow and others don't."""

    words: str
    before: Table
    after: Table
    field: str
    allowing: tuple[object, ...]  # the field's values that allow the move, the strictest first
    forbidding: tuple[object, ...]  # the mildest first

    def is_allowed(self, rules: Rules) -> bool:
        return getattr(rules, self.field) in self.allowing

    def value(self, rules: Rules, allow: bool) -> object:
        """The least change to the field that gives this answer."""
        if allow == self.is_allowed(rules):
            return getattr(rules, self.field)
        return (self.allowing if allow else self.forbidding)[0]


JOKER_QUESTIONS = (
    JokerQuestion(
        phrase("May a joker slide along its run?"),
        parse_table("r4 r5 J"),
        parse_table("r4 r5 r6 J"),
        "joker_reuse",
        (JokerReuse.ANY_MELD,),
        (JokerReuse.NEW_MELD, JokerReuse.TWO_RACK_TILES),
    ),
    JokerQuestion(
        phrase("May a freed joker make a new meld with tiles from the table?"),
        parse_table("r4 J r6 | k7-11"),
        parse_table("r4-6 | k7-9 | k10 k11 J"),
        "joker_reuse",
        (JokerReuse.NEW_MELD, JokerReuse.ANY_MELD),
        (JokerReuse.TWO_RACK_TILES,),
    ),
    JokerQuestion(
        phrase("May a joker be taken without playing its tile?"),
        parse_table("k9 b9 r9 J"),
        parse_table("k9 b9 r9 | o2 o3 J"),
        "joker_release",
        (JokerRelease.FREE,),
        (JokerRelease.RACK_TILE,),
    ),
    JokerQuestion(
        phrase("May a tile be taken from a meld that has a joker?"),
        parse_table("r3 r4 J r6"),
        parse_table("r4 J r6 | r3 k3 b3"),
        "locked_joker_melds",
        (False,),
        (True,),
    ),
)


class RulesChoice:
    """The rules as they are being chosen. `chosen` has them as its `preset` and `house`."""

    def __init__(self, preferences: Preferences) -> None:
        self.chosen = preferences

    def choose_book(self, name: str) -> None:
        if name != self.chosen.preset:
            kept = {key: to for key, to in self.chosen.house.items() if key in _APART_FROM_THE_BOOK}
            if preset(name).box is not Box.CLASSIC:  # the book comes in a box of its own
                kept.pop("box", None)
            self.chosen = replace(self.chosen, preset=name, house=kept)

    def change(self, field: str, value: Any) -> None:
        house = self.chosen.house | {field: value}
        if (
            field not in _APART_FROM_THE_BOOK
            and getattr(preset(self.chosen.preset), field) == value
        ):
            del house[field]
        self.chosen = replace(self.chosen, house=house)

    def make_room_for(self, seats: int) -> None:
        if seats > self.chosen.rules.most_players:
            self.change("box", Box.SIX_PLAYERS)

    def draw(self) -> ft.Control:
        name, rules = self.chosen.preset, self.chosen.rules
        questions = self._joker_questions()
        changed = len(self.chosen.house.keys() & _HOUSE_RULES.keys())
        house = plural_phrase("{count} house rule", "{count} house rules", changed)
        other = partial(choose_preset, name, self.choose_book)
        return w.card(
            w.line(
                w.grow(w.heading(phrase("{title} rules", title=title_of(name)))),
                c.button(phrase("Change"), other, name=phrase("Change the rule set")),
            ),
            w.text(preset(name).summary) if rules.game.in_words else None,
            self._joker_question(questions[0]) if questions else None,
            w.flow(
                c.button(phrase("More about jokers"), self._ask_about_jokers)
                if questions
                else None,
                c.button(house if changed else phrase("House rules"), self._ask_for_house_rules),
            ),
        )

    @property
    def in_words(self) -> str:
        """The rule book, and how many of its rules the family has changed."""
        changed = len(self.chosen.house.keys() & _HOUSE_RULES.keys())
        house = plural_phrase("{count} house rule", "{count} house rules", changed)
        book = phrase("{title} rules", title=title_of(self.chosen.preset))
        return joined(book, house if changed else "", between=" · ")

    def draw_scoring(self) -> ft.Control:
        """Only what bears on the score, for a match with no referee."""
        book = phrase("{title} rules", title=title_of(self.chosen.preset))
        other = partial(choose_preset, self.chosen.preset, self.choose_book)
        return w.flow(
            c.button(book, other, name=phrase("Change the rule set")),
            c.button(phrase("House rules"), partial(self._ask_for_house_rules, _OF_SCORING)),
        )

    def draw_box(self, seats: int, beside: ft.Control) -> ft.Control:
        rules, question = self.chosen.rules, phrase("The box")
        boxes = {box: contents_of(in_box(preset(self.chosen.preset), box)) for box in Box}
        too_small = Message(
            "box-too-small", "This box is for up to {most} players.", most=rules.most_players
        )
        return w.card(
            w.line(w.grow(w.heading(question)), beside),
            c.choices(boxes, rules.box or Box.CLASSIC, partial(self.change, "box"), question),
            w.notice(too_small) if seats > rules.most_players else None,
        )

    def _joker_questions(self) -> list[JokerQuestion]:
        return [each for each in JOKER_QUESTIONS if each.field in self.chosen.rules.turn.fields]

    def _joker_question(self, question: JokerQuestion) -> ft.Control:
        rules = self.chosen.rules

        def answer(allow: bool) -> None:
            self.change(question.field, question.value(self.chosen.rules, allow))

        return w.column(
            w.strong(question.words, 16),
            _move(question.before, question.after),
            c.choices(_YES_OR_NO, question.is_allowed(rules), answer, question.words),
            gap=8,
        )

    def _ask_about_jokers(self) -> None:
        def questions() -> list[ft.Control]:
            key = w.quiet(phrase("The tiles with a ring come from the rack."))
            return [key, *map(self._joker_question, self._joker_questions())]

        _ask(phrase("Jokers"), questions)

    def _ask_for_house_rules(self, fields: Collection[str] = tuple(_HOUSE_RULES)) -> None:
        def questions() -> list[ft.Control]:
            rules = self.chosen.rules
            return [
                w.column(
                    w.quiet(question),
                    c.choices(
                        answers, getattr(rules, field), partial(self.change, field), question
                    ),
                    gap=4,
                )
                for field, (question, answers) in _HOUSE_RULES.items()
                if field in fields and field in describe(rules)
            ]

        _ask(phrase("House rules"), questions)


def contents_of(rules: Rules) -> str:
    jokers = len(jokers_in(rules.tiles))
    return phrase("{tiles} tiles, {jokers} jokers", tiles=rules.tile_count, jokers=jokers)


def title_of(name: str) -> str:
    return _TITLES.get(name) or name.replace("-", " ").capitalize()


def choose_preset(chosen: str, choose: Callable[[str], object]) -> None:
    """The usual rule books. Those that differ only over jokers or scores are one more tap away."""
    page_state = PageState.current()
    offered = list(_USUAL_BOOKS)
    others = [name for name in PRESETS if name not in offered]

    def pick(name: str) -> object:
        page_state.close()
        return choose(name)

    def option(name: str) -> ft.Control:
        ground, ink = theme.GOOD if name == chosen else theme.PLAIN
        title, summary = title_of(name), PRESETS[name].summary
        words = w.column(w.strong(title, 17, ink), w.text(summary, 15, ink), gap=2)
        return c.list_entry(
            words, joined(title, summary, between=". "), partial(pick, name), ground
        )

    def offer_all() -> None:
        offered[len(_USUAL_BOOKS) :] = others

    def draw() -> list[ft.Control]:
        more = w.flow(
            c.button(phrase("Leagues and older leaflets"), offer_all, weight=c.Weight.SLIGHT)
        )
        return [w.column(*map(option, offered), None if others[0] in offered else more, gap=6)]

    if chosen in others:
        offer_all()
    page_state.open(Sheet(phrase("Rule set"), draw, 640))


def _ask(title: str, questions: Callable[[], list[ft.Control]]) -> None:
    page_state = PageState.current()

    def draw() -> list[ft.Control]:
        return [
            *questions(),
            w.flow(c.button(phrase("Done"), page_state.close, weight=c.Weight.MAIN)),
        ]

    page_state.open(Sheet(title, draw, 640))


def _move(before: Table, after: Table) -> ft.Control:
    played = without(tiles_of(after), tiles_of(before))
    arrow = ft.Icon(ft.Icons.ARROW_FORWARD_ROUNDED, color=theme.QUIET, size=20)
    return w.flow(
        w.flow(*(tiles.row(row, 30) for row in before), arrow, gap=12),
        w.flow(*(tiles.row(row, 30, played) for row in after), gap=12),
        gap=12,
    )
