"""The app with a clock that the test turns, and a camera that sees what it is told to."""

from collections import deque
from functools import partial
from itertools import count
from types import SimpleNamespace

import numpy as np

from companion.cameras.feed import Feed
from companion.cameras.host import NO_PICTURE, Status
from companion.cameras.names import PHONE
from companion.cameras.session import Restart
from companion.layout import Layout
from companion.match import commands as do
from companion.match.app_state import AppState
from companion.match.preferences import Preferences
from companion.storage.store import Store
from engine.game import events
from engine.game.provenance import followed
from engine.notation import parse_row, parse_table, parse_tile
from engine.tiles import FACES
from vision.live.corrections import Correction, Pin
from vision.live.observing.keyframes import Viewpoint
from vision.live.settled import Settled
from vision.live.zones import Zones, rectangle
from vision.reading import Reading, SeenTile

PLAYERS = ("Ann", "Ben", "Cy")
SQUARE = np.array([[0, 0], [4, 0], [4, 6], [0, 6]], np.float32)
TO_PIXELS = np.array([[1000.0, 0, 500], [0, 1000, 500], [0, 0, 1]])


def layout(text):
    return Layout.of(parse_table(text))


class PretendFeed:
    """A feed with a perfect tracker, which gets round to its requests only when it `work`s.

    A tile's id stands for its place, too.
    """

    def __init__(self):
        self.status, self.zones, self.paused = Status(), Zones(), False
        overlay = SimpleNamespace(size=(1000, 1000), mirrored=False)
        self.scene = SimpleNamespace(overlay=overlay, viewpoint=Viewpoint(TO_PIXELS))
        self.attend = partial(Feed.attend, self)
        self.check, self.record = partial(Feed.check, self), lambda video: None
        self.lying, self.discards, self.outside = (), (), ()
        self.ids = count()
        self.relaunch()

    def relaunch(self):
        """As when the app starts again. The tiles stay where they lie."""
        self.status, self.listeners, self.told = Status(), [], {}
        self.settled = None
        self.requests, self.sent, self.handled, self.owes_table = deque(), 0, 0, False

    def subscribe(self, listener):
        self.listeners.append(listener)
        return self.listeners.clear

    def as_sent(self, zones):
        return zones

    def use(self, source):
        self.say(Status(source, NO_PICTURE if source else None))

    def send(self, request):
        self.requests.append(request)
        self.sent += 1
        return self.sent

    def say(self, news):
        if isinstance(news, Status):
            self.status = news
        else:
            self.settled = news
        for listener in self.listeners:
            listener(news)

    def lay(self, table):
        self.lying = followed(self.lying, table, self.ids)

    def report(self):
        if self.status.problem or self.paused:
            self.owes_table = True
            return
        self.owes_table = False
        rows = [[(id, self.told.get(id, tile)) for id, tile in row] for row in self.lying]
        rows = [kept for row in rows if (kept := [(id, tile) for id, tile in row if tile])]
        flat, index = [each for row in rows for each in row], count()
        seen = [
            SeenTile(tile, 1.0, False, SQUARE, np.eye(len(FACES), dtype=np.float32)[tile.face])
            for _, tile in flat
        ]
        reading = Reading(99, 99, tuple(seen), tuple(tuple(next(index) for _ in r) for r in rows))
        pins = tuple(Pin(((id, 0),), "J", tile and str(tile)) for id, tile in self.told.items())
        ids = tuple(id for id, _ in flat)
        self.say(
            Settled(
                0,
                reading,
                self.discards,
                ids=ids,
                pins=pins,
                handled=self.handled,
                outside=self.outside,
            )
        )

    def work(self):
        while self.requests:
            request, self.handled, self.owes_table = self.requests.popleft(), self.handled + 1, True
            if isinstance(request, Correction):
                self.told |= dict.fromkeys(request.shown)
                self.told |= {id: tile for row in request.rows for id, tile in row}
                self.told.pop(None, None)
            elif isinstance(request, Restart):
                self.told = {
                    int(pin.corners[0][0]): pin.told and parse_tile(pin.told)
                    for pin in request.pins
                }
            else:
                self.zones = request
        if self.owes_table and self.status.source:
            self.report()


class Family:
    def __init__(self, store, *, camera=True, deal=None, **preferences):
        self.now, self.feed, self.vacated = 0.0, PretendFeed(), []
        self.app = AppState(store, self.feed, self.vacated.extend)
        chosen = Preferences(players=PLAYERS, **preferences)
        self.press(do.StartMatch(chosen, self.app.view.stamp.match))
        self.feed.lay(deal.table if deal else ())
        if camera:
            self.press(do.UseCamera(PHONE))
            if chosen.rules.turn.kept_back:
                self.press(do.MarkAreas(Zones(discard=rectangle(0.8, 0, 1, 1))))
            self.camera_returns()
        self.record(deal or events.RoundStarted("Ann"))

    @property
    def match(self):
        return self.app.view.match

    @property
    def ledger(self):
        return self.app.ledger(self.match.id)

    @property
    def phase(self):
        return self.match.phase

    @property
    def turn(self):
        return self.match.turn

    @property
    def round(self):
        return self.match.game.round

    @property
    def racks(self):
        return tuple(self.round.racks.values())

    def press(self, *commands):
        for command in commands:
            self.app.submit(command, self.app.view.stamp)
            self.wait(0)

    def record(self, event):
        self.press(do.RecordEvent(event))

    def wait(self, seconds):
        for step in range(round(seconds * 4) + 1):
            self.now += 0.25 * bool(step)
            self.feed.work()
            self.app.submit(do.Tick(self.now))

    def hands(self, moving):
        self.feed.say(Status(PHONE, moving=moving))

    def move(self, table, wait=0, discards=""):
        """Tiles are moved on the real table, which the camera sees if it is working."""
        is_watched = self.feed.status.source and not self.feed.status.problem
        if is_watched:
            self.hands(True)
        self.wait(1)
        self.feed.lay(parse_table(table) if isinstance(table, str) else table)
        self.feed.discards = parse_row(discards)
        if is_watched:
            self.feed.report()
            self.hands(False)
        self.wait(wait)

    def lay_by_touch(self, table):
        self.press(do.LayTiles(layout(table)))

    def camera_drops(self):
        self.feed.say(Status(PHONE, NO_PICTURE))
        self.wait(0)

    def camera_returns(self):
        self.feed.say(Status(PHONE))
        self.feed.owes_table = True
        self.wait(0)

    def restart(self, *, killed=False):
        """The camera is away until it `camera_returns`."""
        if not killed:
            self.app.close()
        self.feed.relaunch()
        self.app = AppState(Store(self.app.store.path.parent), self.feed, self.vacated.extend)
        self.wait(0)


def reopened(folder):
    """The app, started again on that folder."""
    return AppState(Store(folder), PretendFeed())


def played(folder, turns=40, **preferences):
    family = Family(Store(folder), camera=False, **preferences)
    family.press(*[do.EndTurn()] * turns)
    return family.ledger.log
