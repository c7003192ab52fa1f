"""`tilesight repair`: the fewest steps that make a table legal again."""

import argparse

from companion.commands.answers import say, step_json, step_lines
from companion.commands.arguments import add_common_arguments, chosen_rules
from companion.commands.tile_source import TILES_HELP, TileSource
from engine.errors import BadInput
from engine.messages import joined, phrase
from engine.notation import format_table, row_as_list, table_as_lists
from engine.repair import repair


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--table", required=True, help=TILES_HELP)
    add_common_arguments(parser)


def run(args: argparse.Namespace) -> int:
    rules = chosen_rules(args)
    source = TileSource(rules, args.data_dir)
    table = source.table(args.table)
    try:
        mended = repair(table, rules)
    except BadInput as error:
        raise BadInput(joined(error.message, *source.warnings)) from error
    answer = {
        "text": mended.text,
        "table": table_as_lists(mended.table),
        "taken_back": row_as_list(mended.taken_back),
        "steps": [step_json(step) for step in mended.steps],
        "proven": mended.proven,
    }
    lines = [mended.text, *step_lines(mended.steps)]
    if mended.steps and mended.table:
        lines.append(phrase("The table is then: {table}", table=format_table(mended.table)))
    say(answer, lines, source.warnings, as_json=args.json)
    return 0
