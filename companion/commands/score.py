"""`tilesight score`: the scores of a finished round."""

import argparse
from dataclasses import replace

from companion.commands.answers import Answer, say
from companion.commands.arguments import add_common_arguments, chosen_rules
from companion.commands.tile_source import TileSource
from engine.errors import BadInput, quoted
from engine.game.players import check_names, name_key
from engine.messages import Message, phrase, plural_phrase
from engine.referee import Win
from engine.rules import Rules
from engine.scores import Finish, score_round
from engine.tiles import Row
from engine.words import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "racks",
        nargs="+",
        metavar="NAME=RACK",
        help=phrase('in seat order, such as Ann= "Bo=r5 J" Cy=rack.jpg; an empty rack went out'),
    )
    parser.add_argument(
        "--never-opened",
        action="append",
        default=[],
        metavar="NAME",
        help=phrase(
            "this player melded nothing: a flat 100, or in the tile game 200 if they could have"
        ),
    )
    parser.add_argument("--table", default="", help=phrase("the table, to check the racks against"))
    international = parser.add_argument_group(phrase("the International game"))
    international.add_argument("--win", type=str.lower, choices=list(map(str, Win)))
    international.add_argument(
        "--value", type=int, metavar="N", help=phrase("what a Hand is worth")
    )
    international.add_argument(
        "--joker-discard", action="store_true", help=phrase("the last discard was a joker")
    )
    add_common_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = chosen_rules(args)
    if args.never_opened and not rules.scoring.heeds_who_melded:
        rules = _with_flat_score(rules)
    source = TileSource(rules, args.data_dir)
    racks = _racks(args.racks, source)
    by_key = {name_key(name): name for name in racks}
    result = score_round(
        racks,
        rules,
        never_opened=[by_key.get(name_key(name), name) for name in args.never_opened],
        table=source.table(args.table),
        finish=_finish(args, rules, is_blocked=all(racks.values())),
    )
    width = max(map(len, result.scores))
    lines = [
        plural_phrase(
            "{names} wins.",
            "{names} share the win.",
            len(result.winners),
            names=listed(result.winners),
        ),
        *(f"{name:<{width}} {score:>5}" for name, score in result.scores.items()),
    ]
    answer: Answer = {"winners": result.winners, "scores": result.scores}
    say(answer, lines, source.warnings, as_json=args.json)
    return 0


def _racks(words: list[str], source: TileSource) -> dict[str, Row]:
    racks = {}
    for word in words:
        name, equals, rack = (part.strip() for part in word.partition("="))
        if not (name and equals):
            raise BadInput(
                Message(
                    "not-name-and-rack",
                    '{word} is not NAME=RACK. Write it like "Bo=r5 J", in quotes.',
                    word=quoted(word),
                )
            )
        if name in racks:
            raise BadInput(Message("given-twice", "{name} is given twice.", name=quoted(name)))
        racks[name] = source.rack(rack)
    check_names(racks)
    return racks


def _with_flat_score(rules: Rules) -> Rules:
    if not (usual := rules.scoring.usual_flat_score):
        raise BadInput(Message("no-effect", "--never-opened has no effect under these rules."))
    return replace(rules, never_opened_penalty=usual, trusted=True)


def _finish(args: argparse.Namespace, rules: Rules, *, is_blocked: bool) -> Finish | None:
    if not args.win and args.value is None and not args.joker_discard:
        return None
    finish = Finish(
        Win(args.win or (Win.OPEN if args.value is None else Win.HAND)),
        args.value,
        args.joker_discard,
    )
    wins = rules.scoring.wins
    if len(wins) < 2 and finish != Finish():
        raise BadInput(
            Message(
                "needs-international",
                "--win, --value and --joker-discard need --rules international.",
            )
        )
    if args.win and (is_blocked or not wins):
        raise BadInput(
            Message("no-effect", "--win has no effect unless someone went out in a discard game.")
        )
    return finish
