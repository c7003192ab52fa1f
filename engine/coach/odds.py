"""Which draws would help, and how likely they are."""

from dataclasses import dataclass

from engine.hints import Position
from engine.messages import Message
from engine.solver import helpful_tiles
from engine.tiles import Row, Tile, tiles_of
from engine.unseen import unseen_tiles


@dataclass(frozen=True, slots=True)
class DrawOdds:
    tiles: dict[Tile, int]  # each tile that would help, with its unseen copies
    chance: float  # that the next draw is one of them
    text: str


def draw_odds(position: Position, also_seen: Row = ()) -> DrawOdds:
    """The unseen tiles with which the rack would play, or play more, on the table as it lies.

    A player can't tell the pool from the other racks, so every unseen tile is as likely a draw.
    `also_seen` are tiles known to be in neither: discards, and tiles lost from the set.
    """
    if position.pool == 0:
        return DrawOdds(
            {}, 0.0, Message("odds-no-pool", "The pool is empty: nothing can be drawn.")
        )
    unseen = unseen_tiles(tiles_of(position.table) + position.rack + also_seen, position.rules)
    playable = len(position.solve().played)
    found = helpful_tiles(
        position.melds, position.rack, tuple(unseen), position.rules, opening=position.opening
    )
    tiles = {tile: copies for tile, copies in unseen.items() if tile in found}
    helpful, total = sum(tiles.values()), unseen.total()
    if not helpful:
        text = Message("odds-none", "No single draw would help on the table as it lies.")
        return DrawOdds({}, 0.0, text)
    odds = {"helpful": helpful, "total": total, "percent": round(100 * helpful / total)}
    if playable:
        text = Message(
            "odds-to-play-more",
            "{helpful} of the {total} tiles that you can't see would let you play more: "
            "{percent}%.",
            **odds,
        )
    elif position.opening:
        text = Message(
            "odds-to-open",
            "{helpful} of the {total} tiles that you can't see would let you open: {percent}%.",
            **odds,
        )
    else:
        text = Message(
            "odds-to-play",
            "{helpful} of the {total} tiles that you can't see would let you play: {percent}%.",
            **odds,
        )
    return DrawOdds(tiles, helpful / total, text)
