"""`tilesight judge`: was this turn legal."""

import argparse

from companion.commands.answers import ILLEGAL, LEGAL, say, turn_lines, verdict_json
from companion.commands.arguments import add_common_arguments, chosen_rules
from companion.commands.tile_source import TILES_HELP, TileSource, typed_tile
from engine.game.events import Source
from engine.messages import phrase
from engine.notation import row_as_list
from engine.words import tiles_in_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--before", required=True, metavar="TABLE", help=TILES_HELP)
    parser.add_argument("--after", required=True, metavar="TABLE", help=phrase("likewise"))
    parser.add_argument(
        "--opening", action="store_true", help=phrase("the player had not made the initial meld")
    )
    parser.add_argument(
        "--rack", help=phrase("the rack after the draw; a discard game's win needs it")
    )
    parser.add_argument(
        "--discard", metavar="TILE", help=phrase("in a discard game: the tile discarded")
    )
    parser.add_argument(
        "--trump", action="store_true", help=phrase("in a discard game: it was drawn")
    )
    add_common_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = chosen_rules(args)
    source = TileSource(rules, args.data_dir)
    before, after = source.table(args.before), source.table(args.after)
    rack = None if args.rack is None else source.rack(args.rack)
    discard = typed_tile(args.discard) if args.discard else None
    rules.check_faces([discard] if discard else [])
    verdict = rules.turn.judge(
        before,
        after,
        opening=args.opening,
        rack=rack,
        discard=discard,
        source=Source.TRUMP if args.trump else Source.POOL,
    )
    answer = {**verdict_json(verdict), "played": row_as_list(verdict.played)}
    lines = turn_lines(verdict)
    if verdict.played:
        lines.append(phrase("Played: {tiles}.", tiles=tiles_in_words(verdict.played)))
    if rules.scoring.wins:
        answer["win"] = verdict.win
    if verdict.win:
        lines.append(phrase("It wins the round: {win}.", win=verdict.win))
    say(answer, lines, source.warnings, as_json=args.json)
    return LEGAL if verdict.legal else ILLEGAL
