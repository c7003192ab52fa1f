"""`tilesight review`: what each player held and could have played, turn by turn."""

import argparse
from pathlib import Path

from companion.commands.terminal import json_line
from companion.commands.text_files import in_file, opened
from companion.storage.exchange import MOST_BYTES, parse_match
from engine.errors import BadInput
from engine.game.match import Result
from engine.messages import Message, joined, phrase, plural_phrase
from engine.moments import moments
from engine.notation import row_as_list
from engine.review import ReviewedTurn, review_round
from engine.words import tiles_in_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "match", type=Path, metavar="MATCH.json", help=phrase("a match, as History exports it")
    )
    parser.add_argument("--round", type=int, metavar="N", help=phrase("only this round"))
    parser.add_argument("--json", action="store_true", help=phrase("print JSON, a line a turn"))


def run(args: argparse.Namespace) -> int:
    for number, result in _rounds(args.match, args.round).items():
        if not args.json:
            print(phrase("Round {number}", number=number))
        turns = review_round(result)
        for turn in turns:
            print(json_line(_as_json(number, turn)) if args.json else _in_words(turn))
        for moment in () if args.json else moments(result, turns, result.round.players):
            print(joined(phrase("Turn {turn}", turn=moment.turn.number), moment.text, between=": "))
    return 0


def _rounds(path: Path, only: int | None) -> dict[int, Result]:
    with opened(path) as file:
        content = file.read(MOST_BYTES + 1)
    try:
        results = parse_match(content).game.results
    except BadInput as error:
        raise BadInput(in_file(path, error.message)) from error
    rounds = {number: each for number, each in enumerate(results, 1) if only in (None, number)}
    if only is not None and not rounds:
        raise BadInput(
            Message("no-round-to-review", "The match has no finished round {number}.", number=only)
        )
    rounds = {number: each for number, each in rounds.items() if each.round.last_turn}
    if not rounds:
        raise BadInput(
            Message("nothing-to-review", "There is no finished round whose turns were recorded.")
        )
    return rounds


def _as_json(number: int, turn: ReviewedTurn) -> dict[str, object]:
    return {
        "round": number,
        "number": turn.number,
        "player": turn.player,
        "rack": row_as_list(turn.rack.certain),
        "unknown": turn.rack.unknown,
        "played": row_as_list(turn.played),
        "best": row_as_list(turn.best.played),
        "could_go_out": turn.best.goes_out,
    }


def _in_words(turn: ReviewedTurn) -> str:
    who = {"number": turn.number, "player": turn.player}
    if turn.played:
        did = phrase("{number}. {player} played {tiles}.", **who, tiles=tiles_in_words(turn.played))
    elif turn.laid:
        did = plural_phrase(
            "{number}. {player} played {count} tile.",
            "{number}. {player} played {count} tiles.",
            turn.laid,
            **who,
        )
    else:
        did = phrase("{number}. {player} played nothing.", **who)
    if len(turn.best.played) <= turn.laid:
        return did
    tiles = tiles_in_words(turn.best.played)
    if turn.best.goes_out:
        return joined(did, phrase("Playing {tiles} would have won the round.", tiles=tiles))
    return joined(did, phrase("It was possible to play {tiles}.", tiles=tiles))
