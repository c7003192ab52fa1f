"""Seeded positions to measure and test the solver on."""

from collections.abc import Iterator
from random import Random

from engine.game import events
from engine.hints import Hint, Position
from engine.possible_melds import possible_melds
from engine.rules import Rules
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import most_tiles, simplest
from engine.tiles import NUMBERED, Row, jokers_in, tiles_of, without

TURNS_PER_ROUND = 12  # taken from each, so that the positions come from many deals
HOARDS_UNTIL = 10  # tiles left in the pool


def self_played(rules: Rules, seed: int) -> Iterator[Position]:
    """Positions without end, from full tables of players with short racks and with long ones."""
    random = Random(seed)
    while True:
        strategies = [most_tiles, _holding_back, simplest, most_tiles, most_tiles, _holding_back]
        turns = SelfPlayedRound(
            rules, strategies[: rules.most_players], random.getrandbits(32)
        ).turns
        yield from (
            turn.position for turn in random.sample(turns, min(TURNS_PER_ROUND, len(turns)))
        )


def crowded(rules: Rules, seed: int, table_size: int, rack_size: int) -> Position:
    """About so many tiles down in random melds, with every joker on the table or the rack."""
    random = Random(seed)
    jokers = jokers_in(rules.tiles)
    own = tuple(random.sample(jokers, random.randint(0, len(jokers) // 2)))
    pool = without(random.sample(rules.tiles, rules.tile_count), own)
    melds = possible_melds(NUMBERED * 2 + jokers, rules.melds, most_jokers=1) * rules.copies
    random.shuffle(melds)
    table: list[Row] = []
    for meld in sorted(melds, key=lambda meld: not jokers_in(meld)):
        if len(tiles_of(table)) < table_size and not without(meld, pool):
            table.append(meld)
            pool = without(pool, meld)
    return Position(tuple(table), (own + pool)[:rack_size], rules)


def _holding_back(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    if pool > HOARDS_UNTIL and events.Drew in position.rules.turn.moves:
        return Hint((), position.table)
    return most_tiles(position, rack_sizes, pool)
