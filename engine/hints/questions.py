"""True answers to "Why can't I play this tile?" and "How far am I from 30?"."""

from dataclasses import replace

from engine.errors import BadInput
from engine.hints.position import Advice, Position, not_all_shown
from engine.hints.simplest import least_move
from engine.messages import Message, joined
from engine.openings import can_open, most_valuable, table_value
from engine.possible_melds import possible_melds
from engine.referee import FaultCode
from engine.rules import Rules, unrestricted
from engine.solver import best_move
from engine.tiles import Tile, jokers_in, tiles_of, without
from engine.words import listed, row_in_words

A_JOKER = Message("a-joker", "a joker")


def why_not(position: Position, tile: Tile) -> Advice:
    if tile not in position.rack:
        raise BadInput(Message("not-on-rack", "There is no {tile} on the rack.", tile=tile))
    if not (move := least_move(position, tile)):
        if position.unshown:
            return not_all_shown(position)
        return Advice(_obstacle(position, tile), (tile,))
    if len(move.played) > position.most_playable:
        return Advice(
            Message(
                "leaves-no-discard",
                "Playing {tile} takes all your tiles, and one must be discarded.",
                tile=tile,
            )
        )
    hint = position.in_steps(position.solve(rack=move.played, tidy=True))
    return Advice(Message("can-play", "You can play {tile}.", tile=tile), hint.played, hint)


def distance_to_opening(position: Position) -> Advice:
    rules, needed = position.rules, position.rules.initial_meld
    if not position.opening:
        return Advice(Message("has-opened", "You have made your initial meld."))
    if can_open(position.rack, rules):
        plain = tuple(tile for tile in position.rack if not tile.is_joker)
        rack = plain if can_open(plain, rules) else position.rack
        laid = best_move((), rack, position.rules, opening=True).table
        move = position.laying(laid)
        text = Message(
            "can-open",
            "You can open: your rack has melds worth {worth}.",
            worth=table_value(laid, rules.melds),
        )
        return Advice(text, move.played, position.in_steps(move))
    if position.unshown:
        return not_all_shown(position)
    if not (laid := most_valuable(rules.for_initial_meld(position.rack), rules.melds)):
        if not needed:
            return Advice(Message("no-meld", "Your rack has no meld yet."))
        return Advice(
            Message(
                "no-meld-of", "Your rack has no meld yet, and you need {needed}.", needed=needed
            )
        )
    worth = table_value(laid, rules.melds)
    text = Message(
        "short-of-opening",
        "The most that you can lay is {melds}, worth {worth}: {short} short of {needed}.",
        melds=listed(map(row_in_words, laid)),
        worth=worth,
        short=needed - worth,
        needed=needed,
    )
    return Advice(text, tiles_of(laid))


def opening_progress(position: Position) -> str:
    """What the rack's melds are worth, for as long as an initial meld needs a worth."""
    rules = position.rules
    if not (position.opening and rules.initial_meld):
        return ""
    rack = rules.for_initial_meld(position.rack)
    if can_open(rack, rules):
        return Message("enough-to-open", "Enough for {needed}", needed=rules.initial_meld)
    if position.unshown:
        return ""
    return progress_in_words(table_value(most_valuable(rack, rules.melds), rules.melds), rules)


def progress_in_words(worth: int, rules: Rules) -> Message:
    return Message("worth-of-needed", "{worth} of {needed}", worth=worth, needed=rules.initial_meld)


def _obstacle(position: Position, tile: Tile) -> str:
    rules, opened = position.rules, replace(position, opening=False)
    if position.opening and least_move(opened, tile):
        if can_open(position.rack, rules):
            return Message(
                "not-in-opening",
                "{tile:capital} fits no move that makes your initial meld. "
                "It can wait until after that.",
                tile=tile,
            )
        wait = Message("open-first", "{tile:capital} must wait for your initial meld.", tile=tile)
        return joined(wait, distance_to_opening(position).text)
    if move := least_move(replace(opened, rules=unrestricted(rules)), tile):
        faults = rules.turn.judge(position.melds, move.table, opening=False).faults
        if any(fault.code is FaultCode.TABLE_REARRANGED for fault in faults):
            return Message(
                "needs-rearranging",
                "{tile:capital} fits only if melds are rearranged, and in this game they are not.",
                tile=tile,
            )
        text = Message(
            "breaks-joker-rules",
            "{tile:capital} fits only in ways that break the joker rules.",
            tile=tile,
        )
        examples = (Message("example", "For example: {fault}", fault=f.message) for f in faults[:1])
        return joined(text, *examples)
    if tile.is_joker:
        return Message(
            "no-room-for-joker",
            "No meld has room for the joker, and no two tiles can be spared to go with it.",
        )
    in_sight = tiles_of(position.melds) + position.rack
    if not (homes := [meld for meld in possible_melds(in_sight, rules.melds) if tile in meld]):
        return Message(
            "no-partners",
            "{tile:capital} has nothing to meld with, on the table or on your rack.",
            tile=tile,
        )
    home = min(homes, key=lambda meld: (len(jokers_in(meld)), len(without(meld, position.rack))))
    return Message(
        "table-cannot-spare",
        "{tile:capital} could make {meld}, but the table can't spare {tiles}: "
        "however the tiles are arranged, some are left outside a meld.",
        tile=tile,
        meld=row_in_words(home),
        tiles=listed(t.words if t.colour else A_JOKER for t in without(home, position.rack)),
    )
