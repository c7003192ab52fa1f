"""`tilesight hint`: the best move in steps, and a learner's other questions."""

import argparse
import time

from companion.commands.answers import (
    ILLEGAL,
    Answer,
    hint_json,
    say,
    step_lines,
    table_lines,
    verdict_json,
)
from companion.commands.arguments import add_common_arguments, chosen_rules
from companion.commands.tile_source import TILES_HELP, TileSource, typed_tile
from engine.errors import BadInput
from engine.game.events import Source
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
from engine.messages import Message, joined, phrase, plural_phrase
from engine.notation import format_table, row_as_list
from engine.words import tiles_in_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--table", help=TILES_HELP)
    parser.add_argument(
        "--rack", help=phrase("likewise; in a discard game, the rack after the draw")
    )
    parser.add_argument(
        "--opening", action="store_true", help=phrase("the player has not made the initial meld")
    )
    parser.add_argument(
        "--quick", action="store_true", help=phrase("don't try to keep melds whole")
    )
    parser.add_argument(
        "--points",
        dest="goal",
        action="store_const",
        const=Goal.POINTS,
        default=Goal.TILES,
        help=phrase("play the most points, not the most tiles"),
    )
    add_common_arguments(parser)
    other = parser.add_argument_group(phrase("other questions, one at a time"))
    question = other.add_mutually_exclusive_group()
    question.add_argument(
        "--batch",
        metavar="FILE",
        help=phrase("answer each line of JSON in a file; - is standard input"),
    )
    question.add_argument(
        "--rung",
        type=int,
        choices=list(map(int, Rung)),
        help=phrase("1 is there a move, 2 which tile, 3 the simplest move, 4 the best move"),
    )
    question.add_argument("--why-not", metavar="TILE", help=phrase("why can't this tile be played"))
    question.add_argument(
        "--distance", action="store_true", help=phrase("how far is the initial meld")
    )
    question.add_argument(
        "--take",
        metavar="TILE",
        help=phrase("in a discard game, before the draw: take this discard?"),
    )
    other.add_argument(
        "--trump", metavar="TILE", help=phrase("with --take: the trump, if it is there")
    )


def run(args: argparse.Namespace) -> int:
    _refuse_idle_flags(args)
    rules = chosen_rules(args)
    source = TileSource(rules, args.data_dir)
    if args.batch is not None:
        from companion.commands.batch import answer_batch  # pydantic is slow to load

        given = {"table": args.table, "rack": args.rack, "opening": args.opening or None}
        defaults = {key: value for key, value in given.items() if value is not None}
        return answer_batch(args.batch, defaults, rules, source, args.goal, quick=args.quick)
    if args.table is None or args.rack is None:
        raise BadInput(
            Message(
                "hint-needs-tiles",
                'A hint needs --table and --rack. For an empty table, give --table "".',
            )
        )
    table, rack = source.table(args.table), source.rack(args.rack)
    start = time.perf_counter()
    try:
        position = Position(table, rack, rules, args.opening or args.distance)
    except IllegalTable as error:
        lines = table_lines(error.verdict)
        say(verdict_json(error.verdict), lines, source.warnings, as_json=args.json)
        return ILLEGAL
    except BadInput as error:
        raise BadInput(joined(error.message, *source.warnings)) from error
    answer, lines = _answer(position, args)
    answer["ms"] = round(1000 * (time.perf_counter() - start), 2)
    say(answer, lines, source.warnings, as_json=args.json)
    return 0


def _refuse_idle_flags(args: argparse.Namespace) -> None:
    questions = {
        "--batch": args.batch is not None,
        f"--rung {args.rung}": args.rung,
        "--why-not": args.why_not is not None,
        "--distance": args.distance,
        "--take": args.take is not None,
        "--trump": args.trump is not None,
    }
    question = next((flag for flag, is_asked in questions.items() if is_asked), None)
    wants_the_best = question in (None, "--batch", f"--rung {Rung.BEST_MOVE}")
    idle = {
        "--points": args.goal is Goal.POINTS and not wants_the_best,
        "--quick": args.quick and not wants_the_best,
        "--trump": args.trump is not None and question not in ("--take", "--trump"),
    }
    for flag, is_idle in idle.items():
        if is_idle:
            raise BadInput(
                Message(
                    "no-effect", "{flag} has no effect with {other}.", flag=flag, other=question
                )
            )


def _answer(position: Position, args: argparse.Namespace) -> tuple[Answer, list[str]]:
    if advice := _advice(position, args):
        answer = {"text": advice.text, "tiles": row_as_list(advice.tiles)}
        if not advice.hint:
            return {**answer}, [advice.text]
        return {**answer, **hint_json(advice.hint)}, [advice.text, *_move_lines(advice.hint)]
    best = hint(position, args.goal, quick=args.quick)
    heading: str
    if best.played:
        heading = _play(best)
    elif best.discard:
        heading = phrase("There is nothing to meld.")
    else:
        heading = ladder(position, Rung.IS_THERE_A_MOVE).text
    return hint_json(best), [heading, *_move_lines(best)]


def _advice(position: Position, args: argparse.Namespace) -> Advice | None:
    if args.rung == Rung.BEST_MOVE and (args.goal is Goal.POINTS or args.quick):
        best = hint(position, args.goal, quick=args.quick)
        return ladder(position, Rung.BEST_MOVE, Advice(_play(best), best.played, best))
    if args.rung:
        return ladder(position, Rung(args.rung))
    if args.why_not is not None:
        return why_not(position, typed_tile(args.why_not))
    if args.distance:
        return distance_to_opening(position)
    if args.take is not None or args.trump is not None:
        if Source.DISCARD not in position.rules.turn.sources:
            raise BadInput(
                Message(
                    "needs-discard-game",
                    "--take and --trump need --rules american or --rules international.",
                )
            )
        discard, trump = (typed_tile(text) if text else None for text in (args.take, args.trump))
        return advise_draw(position, discard, trump)
    return None


def _play(move: Hint) -> str:
    return plural_phrase(
        "Play {count} tile: {tiles}.",
        "Play {count} tiles: {tiles}.",
        len(move.played),
        tiles=tiles_in_words(move.played),
    )


def _move_lines(move: Hint) -> list[str]:
    lines = step_lines(move.steps)
    if move.played:
        lines.append(phrase("The table is then: {table}", table=format_table(move.table)))
    if not move.proven:
        lines.append(phrase("The search was cut short, so a better move may exist."))
    return lines
