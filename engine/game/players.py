"""Who may sit at the table, under which name, and who starts."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from random import Random
from typing import Any

from engine.errors import BadInput, quoted
from engine.game.events import Event
from engine.messages import Message
from engine.rules import Rules
from engine.tiles import Tile
from engine.words import is_one_line

LONGEST_NAME = 24  # characters
NOT_IN_MATCH = Message("not-in-match", "That player is not in this match.")

# Letters and signs by their category, but drawn as nothing; and the variation selectors.
_BLANK = re.compile("[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0f]")
# These turn round the text that follows the name, too.
_OVERRIDE = re.compile("[\u202a-\u202e\u2066-\u2069]")


def tidy_name(typed: str) -> str:
    """As it is kept. Joiners stay: Persian and Indic names and emoji need them."""
    return unicodedata.normalize("NFC", " ".join(_OVERRIDE.sub("", typed).split()))


def name_key(name: str) -> str:
    """The same for two spellings that a reader would take for one name."""
    shown = "".join(char for char in _BLANK.sub("", name) if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", shown).casefold().split())


def check_names(names: Iterable[str]) -> None:
    """For names that are newly typed or imported: each can be seen, and told from the others."""
    names = list(names)
    for name in names:
        if all(unicodedata.category(char)[0] in "MZ" for char in name_key(name)):
            raise BadInput(
                Message(
                    "invisible-name",
                    "A name needs a letter or sign that can be seen, unlike {name}.",
                    name=quoted(name),
                )
            )
        if _OVERRIDE.search(name):
            raise _not_plain(name)
    _check_apart(names, name_key)


def check_players(players: Sequence[str], rules: Rules) -> None:
    """What any match needs. Stored matches pass through it, so it must never grow stricter."""
    rules.scoring.check_players(len(players))
    for name in players:
        if not name.strip() or len(name) > LONGEST_NAME:
            raise BadInput(
                Message(
                    "name-length",
                    "A name has 1 to {most} characters, unlike {name}.",
                    most=LONGEST_NAME,
                    name=quoted(name),
                )
            )
    _check_apart(players, str.casefold)


def _check_apart(names: Sequence[str], key: Callable[[str], str]) -> None:
    taken = set()
    for name in names:
        if not is_one_line(name):
            raise _not_plain(name)
        if key(name) in taken:
            raise BadInput(
                Message(
                    "name-taken",
                    "Two players are called {name}. Add an initial to one.",
                    name=quoted(name),
                )
            )
        taken.add(key(name))


def _not_plain(name: str) -> BadInput:
    return BadInput(
        Message(
            "name-not-plain", "A name is one line of plain text, unlike {name}.", name=quoted(name)
        )
    )


def with_name_changed(event: Event, old: str, new: str) -> Event:
    """Every plain text in an event is a player's name, so no kind of event needs its own case."""

    def within(value: Any) -> Any:
        if type(value) is str:
            return new if name_key(value) == name_key(old) else value
        if isinstance(value, tuple):
            return tuple(map(within, value))
        if isinstance(value, dict):
            return {within(key): within(each) for key, each in value.items()}
        return with_name_changed(value, old, new) if isinstance(value, Event) else value

    changes = {field.name: within(getattr(event, field.name)) for field in fields(event)}
    return replace(event, **changes)


def draws_to_start(
    players: Sequence[str], rules: Rules, chance: Random
) -> Iterator[tuple[dict[str, Tile], tuple[str, ...]]]:
    """Each turning-up of tiles, with who had the highest. Ties draw again until one is left."""
    numbered = [tile for tile in rules.tiles if not tile.is_joker]
    while len(players) > 1:
        drawn = dict(zip(players, chance.sample(numbered, len(players)), strict=True))
        highest = max(tile.number for tile in drawn.values())
        players = tuple(name for name, tile in drawn.items() if tile.number == highest)
        yield drawn, players
