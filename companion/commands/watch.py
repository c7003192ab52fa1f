"""Follow a camera, a stream or a video, and print each table that the players settle on."""

import argparse
import math
import queue
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.calibration import open_reader
from companion.cameras.feed import Feed
from companion.cameras.host import OPENING, News, Status
from companion.cameras.names import PHONE, is_file
from companion.cameras.session import Restart
from companion.cameras.sources import check_source, frames_of
from companion.cameras.webcams import list_webcams
from companion.commands.arguments import add_common_arguments, chosen_rules
from companion.commands.commentary import Commentary, Line, comparison
from companion.commands.terminal import json_line, warn
from companion.match import commands as do
from companion.match.app_state import AppState
from companion.match.recording import RecordedRound
from companion.storage.ledger import Ledger
from companion.storage.store import Store
from engine.errors import BadInput, quoted
from engine.game import events
from engine.game.events import Event
from engine.game.players import check_names, tidy_name
from engine.messages import Message, joined, phrase, plural_phrase
from engine.notation import format_row, format_table, row_as_list, table_as_lists
from engine.referee import check_table
from engine.rules import Rules
from vision.live.arms import Arms
from vision.live.settled import Settled, same_table
from vision.live.zones import Polygon, Zones, rectangle

TICK = 0.1  # seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", help=phrase("a camera's number, a stream's address or a video file")
    )
    parser.add_argument("--list", action="store_true", help=phrase("list this computer's cameras"))
    parser.add_argument(
        "--players",
        metavar="ANN,BEN",
        help=phrase("also follow turns and scores; the names go clockwise, the starter first"),
    )
    parser.add_argument(
        "--first-seat",
        type=_place,
        metavar="X,Y",
        help=phrase("where the first player sits, in shares of the picture, such as 0.5,1"),
    )
    parser.add_argument(
        "--hands", action="store_true", help=phrase("also print the hands in every frame")
    )
    parser.add_argument(
        "--compare",
        action="store_true",
        help=phrase("follow a round that the app recorded, and compare it with its record"),
    )
    parser.add_argument(
        "--area",
        type=_area,
        metavar="LEFT,TOP,RIGHT,BOTTOM",
        help=phrase("the playing area, in percent of the picture, such as 10,0,90,80"),
    )
    parser.add_argument(
        "--discards",
        type=_area,
        metavar="LEFT,TOP,RIGHT,BOTTOM",
        help=phrase("where the discards of a discard game lie, given as for --area"),
    )
    add_common_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.list:
        if args.source is not None or args.area is not None:
            warn(Message("no-effect", "With --list, nothing is watched."))
        _list(args.json)
        return 0
    if args.source is None:
        raise BadInput(
            Message(
                "nothing-to-watch",
                "Say what to watch: a camera's number (see --list), a stream or a video.",
            )
        )
    if args.source == PHONE:
        raise BadInput(
            Message(
                "phone-needs-app", "A phone sends its pictures to the app: run tilesight --lan."
            )
        )
    check_source(args.source)
    rules, zones = chosen_rules(args), Zones(args.area, args.discards)
    log = () if args.players is None else _first_deal(args.players, rules, zones)
    recorded = RecordedRound.beside(Path(args.source)) if args.compare else None
    if args.first_seat and not (log or recorded):
        raise BadInput(Message("seat-needs-players", "--first-seat needs --players."))
    if recorded:
        if log:
            warn(Message("no-effect", "With --compare, the players are those of the record."))
        rules, zones, log = recorded.round.rules, recorded.zones, recorded.start
    printer, reader = _Printer(rules, args.json), open_reader(args.data_dir)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        feed = stack.enter_context(closing(Feed(lambda: reader)))
        feed.send(Restart(rules.copies, melds=rules.melds))
        app = (
            unattended(Path(stack.enter_context(TemporaryDirectory())), feed, log) if log else None
        )
        feed.send(zones)
        if app and (place := args.first_seat):
            app.submit(do.TellSeat(app.view.players[0], place))
        elif app and recorded and recorded.seats:
            app.submit(do.TellSeat(*next(iter(recorded.seats.items()))))
        commentary, now = Commentary(), 0.0
        for now, news in _moments(feed, args.source):
            for each in news:
                printer.tell(each, now)
            if args.hands:
                printer.hands(feed.scene.arms, now)
            if app:
                app.submit(do.Tick(now))
                assert app.view.match is not None
                for line in commentary.on(app.view.match):
                    printer.say(line, now)
        if recorded and app and app.view.match:
            for line in comparison(recorded, app.view.match.game):
                printer.say(line, now)
            return int(not line[0]["same"])
    return 0


def _first_deal(names: str, rules: Rules, zones: Zones) -> Sequence[Event]:
    players = tuple(map(tidy_name, names.split(",")))
    check_names(players)
    if events.Source.DISCARD in rules.turn.sources and zones.discard is None:
        raise BadInput(
            Message("discards-unmarked", "To follow this game, say where its --discards lie.")
        )
    return events.MatchStarted(players, rules), events.RoundStarted(players[0])


def unattended(folder: Path, feed: Feed, log: Sequence[Event]) -> AppState:
    """The app's own state, with its store in a folder that is thrown away."""
    app = AppState(Store(folder), feed)
    app.submit(do.ResumeMatch(Ledger.begun(app.store, *log).id))
    return app


def _moments(feed: Feed, source: str) -> Iterator[tuple[float, list[News]]]:
    """The time, again and again, with the news since the last."""
    waiting = queue.SimpleQueue[News]()
    feed.subscribe(waiting.put)
    for now in _replayed(feed, source) if is_file(source) else _live(feed, source):
        yield now, [waiting.get() for _ in range(waiting.qsize())]


def _replayed(feed: Feed, video: str) -> Iterator[float]:
    feed.replay(video)
    for frame in frames_of(video):
        feed.show(frame)
        yield frame.time


def _live(feed: Feed, source: str) -> Iterator[float]:
    start = time.monotonic()
    feed.use(source)
    while True:
        time.sleep(TICK)
        yield time.monotonic() - start


class _Printer:
    def __init__(self, rules: Rules, as_json: bool) -> None:
        self._rules = rules
        self._as_json = as_json
        self._settled: Settled | None = None
        self._notices: set[str] = set()
        self._arms: Arms | None = None

    def tell(self, news: News, now: float) -> None:
        if isinstance(news, Status):
            self._status(news)
        elif isinstance(news, Settled):
            if self._settled is None or not same_table(news.table, self._settled.table):
                self.say(self._table(news), now)
            self._settled = news

    def hands(self, arms: Arms, now: float) -> None:
        def shares(point: complex) -> list[float]:
            return [round(float(each), 3) for each in arms.pixel(point) / arms.size]

        if arms is not self._arms and math.isfinite(arms.time):
            self._arms = arms
            hands = [{"at": shares(each.centre), "from": shares(each.entry)} for each in arms.hands]
            words = plural_phrase("{count} hand", "{count} hands", len(hands))
            self.say(({"event": "hands", "hands": hands}, words), now)

    def say(self, line: Line, now: float) -> None:
        keys, words = line
        minutes, seconds = divmod(int(now), 60)
        if self._as_json:
            print(json_line({"event": keys["event"], "time": round(now, 2), **keys}), flush=True)
        else:
            print(joined(f"{minutes}:{seconds:02}", words, between="  "), flush=True)

    def _status(self, status: Status) -> None:
        notices = dict.fromkeys(status.advice, "advice")
        if status.problem and status.problem != OPENING:
            notices[status.problem] = "camera"
        for message, event in notices.items():
            if message in self._notices:
                continue
            if self._as_json:
                print(json_line({"event": event, "message": message}), flush=True)
            else:
                print(message, file=sys.stderr)
        self._notices = set(notices)

    def _table(self, settled: Settled) -> Line:
        verdict, added, removed = (
            check_table(settled.table, self._rules),
            settled.added,
            settled.removed,
        )
        keys = {
            "event": "table",
            "rows": table_as_lists(settled.table),
            "added": row_as_list(added),
            "removed": row_as_list(removed),
            "legal": verdict.legal,
            "unsure": row_as_list(seen.tile for seen in settled.reading.tiles if seen.unsure),
        }
        return keys, joined(
            format_table(settled.table) or phrase("an empty table"),
            phrase("(added {tiles})", tiles=format_row(added)) if added else "",
            phrase("(removed {tiles})", tiles=format_row(removed)) if removed else "",
            *(fault.message for fault in verdict.faults),
            between="  ",
        )


def _list(as_json: bool) -> None:
    webcams = list_webcams()
    if as_json:
        print(json_line({"cameras": [{"source": w.source, "name": w.name} for w in webcams]}))
    else:
        print(
            "\n".join(f"{w.source}  {w.name}" for w in webcams) or phrase("No camera is connected.")
        )


def _place(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        x, y = map(float, text.split(","))
        if 0 <= x <= 1 and 0 <= y <= 1:
            return x, y
    raise argparse.ArgumentTypeError(
        phrase("{text} is not a place such as 0.5,1", text=quoted(text))
    )


def _area(text: str) -> Polygon:
    with suppress(ValueError):
        left, top, right, bottom = (float(part) / 100 for part in text.split(","))
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return rectangle(left, top, right, bottom)
    raise argparse.ArgumentTypeError(
        phrase("{text} is not an area such as 10,0,90,80", text=quoted(text))
    )
