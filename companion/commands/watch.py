"""Follow a camera, a stream or a video, and print each table that the players settle on."""

import argparse
import json
import queue
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

from companion.calibration import open_reader
from companion.cameras.feed import OPENING, Feed, Status
from companion.cameras.sources import PHONE, check_source, frames_of, is_file
from companion.cameras.webcams import list_webcams
from companion.commands.arguments import add_common_arguments, chosen_rules
from companion.commands.terminal import warn
from engine.errors import BadInput
from engine.messages import Message
from engine.notation import format_row, format_table, row_as_list, table_as_lists
from engine.referee import check_table
from engine.rules import Rules
from vision.live.settled import Settled, same_table
from vision.live.zones import Polygon, Zones, rectangle


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", help="a camera's number, a stream's address or a video file"
    )
    parser.add_argument("--list", action="store_true", help="list this computer's cameras")
    parser.add_argument(
        "--area",
        type=_area,
        metavar="LEFT,TOP,RIGHT,BOTTOM",
        help="the playing area, in percent of the picture, such as 10,0,90,80",
    )
    add_common_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.list:
        if args.source is not None or args.area is not None:
            warn(Message("no-effect", "With --list, nothing is watched."))
        _list(args.json)
        return 0
    if args.source is None:
        raise BadInput("Say what to watch: a camera's number (see --list), a stream or a video.")
    if args.source == PHONE:
        raise BadInput("A phone sends its pictures to the app: run tilesight --lan.")
    check_source(args.source)
    rules, reader = chosen_rules(args), open_reader(args.data_dir)
    printer = _Printer(rules, args.json)
    with closing(Feed(lambda: reader)) as feed, suppress(KeyboardInterrupt):
        feed.restart(rules.copies)
        feed.mark(Zones(play=args.area))
        for news in _news(feed, args.source):
            printer.tell(news)
    return 0


def _news(feed: Feed, source: str) -> Iterator[Settled | Status]:
    waiting: queue.SimpleQueue[Settled | Status] = queue.SimpleQueue()
    feed.subscribe(waiting.put)
    if is_file(source):
        for frame in frames_of(source):
            feed.show(frame)
            while not waiting.empty():
                yield waiting.get()
    else:
        start = time.monotonic()
        feed.use(source)
        while True:
            with suppress(queue.Empty):
                news = waiting.get(timeout=0.5)  # on Windows, Ctrl+C can't end an endless wait
                yield replace(news, time=news.time - start) if isinstance(news, Settled) else news


class _Printer:
    def __init__(self, rules: Rules, as_json: bool) -> None:
        self._rules = rules
        self._as_json = as_json
        self._settled: Settled | None = None
        self._notices: set[str] = set()

    def tell(self, news: Settled | Status) -> None:
        if isinstance(news, Status):
            self._status(news)
        elif self._settled is None or not same_table(news.table, self._settled.table):
            self._settled = news
            print(self._json(news) if self._as_json else self._words(news), flush=True)

    def _status(self, status: Status) -> None:
        notices = dict.fromkeys(status.advice, "advice")
        if status.problem and status.problem != OPENING:
            notices[status.problem] = "camera"
        for message, event in notices.items():
            if message in self._notices:
                continue
            if self._as_json:
                print(json.dumps({"event": event, "message": message}), flush=True)
            else:
                print(message, file=sys.stderr)
        self._notices = set(notices)

    def _json(self, settled: Settled) -> str:
        line = {
            "event": "table",
            "time": round(settled.time, 2),
            "rows": table_as_lists(settled.table),
            "added": row_as_list(settled.added),
            "removed": row_as_list(settled.removed),
            "legal": check_table(settled.table, self._rules).legal,
            "unsure": row_as_list(seen.tile for seen in settled.reading.tiles if seen.unsure),
        }
        return json.dumps(line)

    def _words(self, settled: Settled) -> str:
        minutes, seconds = divmod(int(settled.time), 60)
        changes = (("added", settled.added), ("removed", settled.removed))
        parts = [format_table(settled.table) or "an empty table"]
        parts += [f"({verb} {format_row(tiles)})" for verb, tiles in changes if tiles]
        parts += [fault.message for fault in check_table(settled.table, self._rules).faults]
        return f"{minutes}:{seconds:02}  {'  '.join(parts)}"


def _list(as_json: bool) -> None:
    webcams = list_webcams()
    if as_json:
        print(json.dumps({"cameras": [{"source": w.source, "name": w.name} for w in webcams]}))
    else:
        print("\n".join(f"{w.source}  {w.name}" for w in webcams) or "No camera is connected.")


def _area(text: str) -> Polygon:
    with suppress(ValueError):
        left, top, right, bottom = (float(part) / 100 for part in text.split(","))
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return rectangle(left, top, right, bottom)
    raise argparse.ArgumentTypeError(f"{text!r} is not an area such as 10,0,90,80")
