"""`tilesight hint`: the best move in steps, and a learner's other questions."""

import argparse
import time

from companion.commands.answers import (
    ILLEGAL,
    Answer,
    hint_json,
    say,
    step_lines,
    verdict_json,
    verdict_lines,
)
from companion.commands.arguments import add_common_arguments, load_rules
from companion.commands.batch import answer_batch
from companion.commands.tile_source import TILES_HELP, TileSource
from engine.errors import BadInput
from engine.hints import (
    Advice,
    Goal,
    Hint,
    IllegalTable,
    Position,
    Rung,
    advise_draw,
    distance_to_opening,
    hint,
    ladder,
    why_not,
)
from engine.notation import format_table, parse_tile, row_as_list
from engine.words import counted, tiles_in_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--table", help=TILES_HELP)
    parser.add_argument("--rack", help="likewise; in a discard game, the rack after the draw")
    parser.add_argument(
        "--opening", action="store_true", help="the player has not made the initial meld"
    )
    parser.add_argument("--quick", action="store_true", help="don't try to keep melds whole")
    parser.add_argument(
        "--points",
        dest="goal",
        action="store_const",
        const=Goal.POINTS,
        default=Goal.TILES,
        help="play the most points, not the most tiles",
    )
    add_common_arguments(parser)
    other = parser.add_argument_group("other questions, one at a time")
    question = other.add_mutually_exclusive_group()
    question.add_argument(
        "--batch", metavar="FILE", help="answer each line of JSON in a file; - is standard input"
    )
    question.add_argument(
        "--rung",
        type=int,
        choices=list(map(int, Rung)),
        help="1 is there a move, 2 which tile, 3 the simplest move, 4 the best move",
    )
    question.add_argument("--why-not", metavar="TILE", help="why can't this tile be played")
    question.add_argument("--distance", action="store_true", help="how far is the initial meld")
    question.add_argument(
        "--take", metavar="TILE", help="in a discard game, before the draw: take this discard?"
    )
    other.add_argument("--trump", metavar="TILE", help="with --take: the trump, if it is there")


def run(args: argparse.Namespace) -> int:
    rules = load_rules(args.rules)
    source = TileSource(rules, args.data_dir)
    if args.batch is not None:
        return answer_batch(args.batch, rules, source, args.goal, quick=args.quick)
    if args.table is None or args.rack is None:
        raise BadInput('A hint needs --table and --rack. For an empty table, give --table "".')
    table, rack = source.table(args.table), source.rack(args.rack)
    start = time.perf_counter()
    try:
        position = Position(table, rack, rules, args.opening or args.distance)
    except IllegalTable as error:
        lines = verdict_lines(error.verdict, "table")
        say(verdict_json(error.verdict), lines, source.warnings, as_json=args.json)
        return ILLEGAL
    except BadInput as error:
        raise BadInput(" ".join([str(error), *source.warnings])) from error
    answer, lines = _answer(position, args)
    answer["ms"] = round(1000 * (time.perf_counter() - start), 2)
    say(answer, lines, source.warnings, as_json=args.json)
    return 0


def _answer(position: Position, args: argparse.Namespace) -> tuple[Answer, list[str]]:
    if advice := _advice(position, args):
        answer = {"text": advice.text, "tiles": row_as_list(advice.tiles)}
        if not advice.hint:
            return {**answer}, [advice.text]
        return {**answer, **hint_json(advice.hint)}, [advice.text, *_move_lines(advice.hint)]
    best = hint(position, args.goal, quick=args.quick)
    if best.played:
        heading = f"Play {counted(len(best.played), 'tile')}: {tiles_in_words(best.played)}."
    elif best.discard:
        heading = "There is nothing to meld."
    else:
        heading = ladder(position, Rung.IS_THERE_A_MOVE).text
    return hint_json(best), [heading, *_move_lines(best)]


def _advice(position: Position, args: argparse.Namespace) -> Advice | None:
    if args.rung:
        return ladder(position, Rung(args.rung))
    if args.why_not is not None:
        return why_not(position, parse_tile(args.why_not))
    if args.distance:
        return distance_to_opening(position)
    if args.take is not None or args.trump is not None:
        if not position.rules.has_discards:
            raise BadInput("--take and --trump need --rules american or --rules international.")
        discard, trump = (parse_tile(text) if text else None for text in (args.take, args.trump))
        return advise_draw(position, discard, trump)
    return None


def _move_lines(move: Hint) -> list[str]:
    lines = step_lines(move.steps)
    if move.played:
        lines.append(f"The table is then: {format_table(move.table)}")
    if not move.proven:
        lines.append("The search was cut short, so a better move may exist.")
    return lines
