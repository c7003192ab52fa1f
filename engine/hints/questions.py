"""True answers to "Why can't I play this tile?" and "How far am I from 30?"."""

from dataclasses import replace

from engine.errors import BadInput
from engine.hints.position import Advice, Position
from engine.hints.simplest import least_move
from engine.openings import can_open, melds_in, most_valuable, table_value
from engine.referee import judge
from engine.rules import JokerRelease, JokerReuse, Variant
from engine.solver import Move, best_move
from engine.tiles import JOKER, Tile, sorted_tiles, tiles_of, without
from engine.words import listed, row_in_words, sentence


def why_not(position: Position, tile: Tile) -> Advice:
    if tile not in position.rack:
        raise BadInput(f"There is no {tile.words} on the rack.")
    if move := least_move(position, tile):
        if position.rules.has_discards and len(move.played) == len(position.rack):
            return Advice(f"Playing {tile.words} takes all your tiles, and one must be discarded.")
        hint = position.in_steps(position.solve(rack=move.played, tidy=True))
        return Advice(f"You can play {tile.words}.", hint.played, hint)
    return Advice(_obstacle(position, tile), (tile,))


def distance_to_opening(position: Position) -> Advice:
    needed = position.rules.initial_meld
    if not position.opening:
        return Advice("You have made your initial meld.")
    if can_open(position.rack, needed):
        laid = best_move((), position.rack, position.rules, opening=True).table
        move = Move(sorted_tiles(tiles_of(laid)), position.melds + laid)
        text = f"You can open: your rack has melds worth {table_value(laid)}."
        return Advice(text, move.played, position.in_steps(move))
    laid = most_valuable(position.rack)
    if not laid:
        return Advice(
            "Your rack has no meld yet" + (f", and you need {needed}." if needed else ".")
        )
    worth = table_value(laid)
    return Advice(
        f"The most that you can lay is {listed(map(row_in_words, laid))}, "
        f"worth {worth}: {needed - worth} short of {needed}.",
        tiles_of(laid),
    )


def _obstacle(position: Position, tile: Tile) -> str:
    rules, name = position.rules, sentence(tile.words)
    opened = replace(position, opening=False)
    if position.opening and least_move(opened, tile):
        if can_open(position.rack, rules.initial_meld):
            return (
                f"{name} fits no move that makes your initial meld. It can wait until after that."
            )
        return f"{name} must wait for your initial meld. {distance_to_opening(position).text}"
    free_rules = replace(
        rules,
        variant=Variant.TILE,
        joker_release=JokerRelease.FREE,
        joker_reuse=JokerReuse.ANY_MELD,
        locked_joker_melds=False,
    )
    if move := least_move(replace(opened, rules=free_rules), tile):
        if rules.has_discards:
            return f"{name} fits only if melds are rearranged, and in this game they are not."
        faults = judge(position.melds, move.table, rules, opening=False).faults
        example = f" For example: {faults[0].message}" if faults else ""
        return f"{name} fits only in ways that break the joker rules.{example}"
    if tile is JOKER:
        return "No meld has room for the joker, and no two tiles can be spared to go with it."
    in_sight = tiles_of(position.melds) + position.rack
    homes = [meld for meld in melds_in(in_sight) if tile in meld]
    if not homes:
        return f"{name} has nothing to meld with, on the table or on your rack."
    home = min(homes, key=lambda meld: (meld.count(JOKER), len(without(meld, position.rack))))
    needs = listed(t.words if t.colour else "a joker" for t in without(home, position.rack))
    return (
        f"{name} could make {row_in_words(home)}, but the table can't spare {needs}: "
        "however the tiles are arranged, some are left outside a meld."
    )
