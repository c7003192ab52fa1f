"""Seeded positions to measure and test the solver on."""

from collections.abc import Iterator
from random import Random

from engine.hints import Hint, Position
from engine.melds import CLASSIC
from engine.openings import melds_in
from engine.rules import Rules
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import most_tiles, simplest
from engine.tiles import JOKER, Row, tiles_of, without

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
    own = (JOKER,) * random.randint(0, rules.jokers // 2)
    pool = without(random.sample(rules.tiles, rules.tile_count), own)
    melds = melds_in(CLASSIC.faces) * rules.copies
    random.shuffle(melds)
    table: list[Row] = []
    for meld in sorted(melds, key=lambda meld: JOKER not in meld):
        if len(tiles_of(table)) < table_size and all(tile in pool for tile in meld):
            table.append(meld)
            pool = without(pool, meld)
    return Position(tuple(table), (own + pool)[:rack_size], rules)


def _holding_back(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    if pool > HOARDS_UNTIL and not position.rules.has_discards:
        return Hint((), position.table)
    return most_tiles(position, rack_sizes, pool)
