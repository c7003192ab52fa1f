"""Who may sit at the table, and who starts."""

import unicodedata
from collections.abc import Iterator, Sequence
from random import Random

from engine.errors import BadInput, quoted
from engine.rules import Rules
from engine.rules.rule_set import FEWEST_PLAYERS
from engine.tiles import Tile
from engine.words import is_one_line

LONGEST_NAME = 24  # characters


def tidy_name(typed: str) -> str:
    return unicodedata.normalize("NFC", " ".join(typed.split()))


def check_players(players: Sequence[str], rules: Rules) -> None:
    if not FEWEST_PLAYERS <= len(players) <= rules.most_players:
        raise BadInput(
            f"These rules are for {FEWEST_PLAYERS} to {rules.most_players} players, "
            f"not {len(players)}."
        )
    taken = set()
    for name in players:
        if not name.strip() or len(name) > LONGEST_NAME:
            raise BadInput(f"A name has 1 to {LONGEST_NAME} characters, unlike {quoted(name)}.")
        if not is_one_line(name):
            raise BadInput(f"A name is one line of plain text, unlike {quoted(name)}.")
        if name.casefold() in taken:
            raise BadInput(f"Two players are called {quoted(name)}. Add an initial to one.")
        taken.add(name.casefold())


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
