"""`tilesight score`: the scores of a finished round."""

import argparse
from dataclasses import replace

from companion.commands.answers import Answer, say
from companion.commands.arguments import add_common_arguments, load_rules
from companion.commands.tile_source import TileSource
from engine.errors import BadInput, quoted
from engine.referee import Win
from engine.rules import Rules, Variant
from engine.scores import Finish, score_round
from engine.tiles import Row
from engine.words import listed

USUAL_NEVER_OPENED_PENALTY = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "racks",
        nargs="+",
        metavar="NAME=RACK",
        help='in seat order, such as Ann= "Bo=r5 J" Cy=rack.jpg; an empty rack went out',
    )
    parser.add_argument(
        "--never-opened",
        action="append",
        default=[],
        metavar="NAME",
        help="this player melded nothing: in the tile game, a flat 100, or 200 if they could have",
    )
    parser.add_argument("--table", default="", help="the table, to check the racks against")
    international = parser.add_argument_group("the International game")
    international.add_argument("--win", type=str.lower, choices=list(map(str, Win)))
    international.add_argument("--value", type=int, metavar="N", help="what a Hand is worth")
    international.add_argument(
        "--joker-discard", action="store_true", help="the last discard was a joker"
    )
    add_common_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = load_rules(args.rules)
    if args.never_opened and not rules.has_discards and not rules.never_opened_penalty:
        rules = replace(rules, never_opened_penalty=USUAL_NEVER_OPENED_PENALTY)
    source = TileSource(rules, args.data_dir)
    result = score_round(
        _racks(args.racks, source),
        rules,
        never_opened=[name.strip() for name in args.never_opened],
        table=source.table(args.table),
        finish=_finish(args, rules),
    )
    width = max(map(len, result.scores))
    lines = [
        f"{listed(result.winners)} {'wins' if len(result.winners) == 1 else 'share the win'}.",
        *(f"{name:<{width}} {score:>5}" for name, score in result.scores.items()),
    ]
    answer: Answer = {"winners": result.winners, "scores": result.scores}
    say(answer, lines, source.warnings, as_json=args.json)
    return 0


def _racks(words: list[str], source: TileSource) -> dict[str, Row]:
    racks = {}
    for word in words:
        name, equals, rack = (part.strip() for part in word.partition("="))
        if not (name and equals and name.isprintable()):
            raise BadInput(f'{quoted(word)} is not NAME=RACK. Write it like "Bo=r5 J", in quotes.')
        if name in racks:
            raise BadInput(f"{quoted(name)} is given twice.")
        racks[name] = source.rack(rack)
    return racks


def _finish(args: argparse.Namespace, rules: Rules) -> Finish | None:
    if not args.win and args.value is None and not args.joker_discard:
        return None
    finish = Finish(
        Win(args.win or (Win.OPEN if args.value is None else Win.HAND)),
        args.value,
        args.joker_discard,
    )
    if rules.variant is not Variant.INTERNATIONAL and finish != Finish():
        raise BadInput("--win, --value and --joker-discard need --rules international.")
    return finish
