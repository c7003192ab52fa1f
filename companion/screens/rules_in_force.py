"""The rules that a screen judges by: their name, and a tap away, all of them in words."""

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Sheet
from companion.screens.setup.rule_books import title_of
from engine.messages import phrase
from engine.rules import BOXES, PRESETS, Box, Rules, describe, settings_of

# Chosen for an evening, whatever the rule book.
_NO_HOUSE_RULES = {"name", "summary", "turn_seconds", *BOXES[Box.CLASSIC]}


def rules_button(rules: Rules) -> ft.Control:
    name = _name_of(rules)
    sheet = Sheet(name, lambda: [w.text(each, 16) for each in describe(rules).values()])
    return c.button(
        name,
        lambda: PageState.current().open(sheet),
        ft.Icons.MENU_BOOK_ROUNDED,
        c.Weight.SLIGHT,
        size=13,
    )


def _name_of(rules: Rules) -> str:
    book, title = settings_of(PRESETS.get(rules.name, rules)), title_of(rules.name)
    changed = {field for field, value in settings_of(rules).items() if value != book[field]}
    if changed - _NO_HOUSE_RULES:
        return phrase("{title} with house rules", title=title)
    return phrase("{title} rules", title=title)
