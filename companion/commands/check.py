"""`tilesight check`: is this table legal, and if not, why."""

import argparse

from companion.commands.answers import ILLEGAL, LEGAL, say, table_lines, verdict_json
from companion.commands.arguments import add_common_arguments, chosen_rules
from companion.commands.tile_source import TILES_HELP, TileSource
from engine.notation import table_as_lists
from engine.referee import check_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--table", required=True, help=TILES_HELP)
    add_common_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = chosen_rules(args)
    source = TileSource(rules, args.data_dir)
    table = source.table(args.table)
    verdict = check_table(table, rules)
    answer = {**verdict_json(verdict), "table": table_as_lists(table)}
    say(answer, table_lines(verdict), source.warnings, as_json=args.json)
    return LEGAL if verdict.legal else ILLEGAL
