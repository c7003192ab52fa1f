"""Between the camera's feed and the match: news comes up one queue, and requests go down another.

Neither side waits for the other. Each request has a number, so a table that the tracker made before
it had heard the latest one is known to be out of date, and is dropped.
"""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, replace

from pydantic import TypeAdapter, ValidationError

from companion.cameras.host import CameraHost, News, Status, Viewfinder
from companion.cameras.names import PHONE, is_file
from companion.cameras.session import Restart
from companion.folder import write_private
from companion.following.follower import Shares, round_before
from companion.following.play import Sight
from companion.layout import Layout
from companion.match.commands import HandsMoving, Observed, TableSeen
from companion.match.recording import RoundRecording
from companion.match.view import CameraView
from companion.storage.ledger import Ledger
from companion.storage.store import Store
from engine.errors import BadInput
from engine.game import Game
from engine.messages import Message
from engine.rules import Rules
from vision.live.corrections import Correction, Pin
from vision.live.observing.observations import Arrangement, Observation, Point
from vision.live.observing.paths import shoulder_of
from vision.live.settled import Settled
from vision.live.zones import Polygon, Zones

DRIFT = 0.005  # of the picture; less is the tracker's jitter, and not worth a write
NOTHING_TO_RECORD = Message("nothing-to-record", "Recording needs a camera and a match in play.")

_PINS = TypeAdapter(tuple[Pin, ...])
_AREAS = TypeAdapter(tuple[Polygon | None, Polygon | None])


class CameraLink:
    def __init__(self, host: CameraHost, store: Store) -> None:
        self.sight: Sight | None = None  # None while there is no picture
        self.moving = False
        self.viewfinder: Viewfinder = host
        self._host = host
        self._store = store
        self._status = host.status
        self._zones = Zones()
        self._last_legal: Layout | None = None
        self._recording: RoundRecording | None = None
        self._asked = 0  # the number of the last request
        self._kept_told: object = []
        self._kept_places: Sequence[Shares] = ()
        self._news = deque[News]()
        self._arrangement: Arrangement | None = None
        self._is_outdated = False  # the latest table
        self._unsubscribe = host.subscribe(self._news.append)

    @property
    def view(self) -> CameraView:
        status, saved = self._status, self._recording.video if self._recording else None
        return CameraView(
            status.source,
            status.problem,
            self.sight,
            self._zones,
            self._last_legal,
            saved,
            status.is_dropping_frames,
        )

    @property
    def video(self) -> str | None:
        """The file that stands in for a camera, if one does."""
        source = self._host.status.source
        return source if source and source != PHONE and is_file(source) else None

    def news(self) -> Iterator[TableSeen | HandsMoving | Observed]:
        """All that is waiting, in the order in which it happened."""
        while self._news:
            news = self._news.popleft()
            if isinstance(news, Status):
                self._status = news
                yield HandsMoving(news.moving)
                if self.sight and not self._has_picture:
                    yield TableSeen(None)
            elif not isinstance(news, Settled):
                if self._has_picture and not (isinstance(news, Arrangement) and self._is_outdated):
                    self._keep_observation(news)
                    yield Observed(news)
            elif self._has_picture:
                self._is_outdated = news.handled < self._asked
                if self._is_outdated:
                    continue
                self._zones = self._host.zones
                layout = Layout.seen_in(news.reading, news.ids).rising()
                discards = news.discards if self._zones.discard else None
                if all(news.reading.melds.is_meld(row) for row in layout.table):
                    self._last_legal = layout
                yield TableSeen(Sight(layout, discards, news.outside))
        self._keep()

    def switch_on(self, source: str) -> None:
        """The camera that was chosen last, with its marked areas, unless one is running."""
        if self._host.status.source is None and source:
            self.use(source, check=False)
            with suppress(ValidationError, BadInput):
                zones = Zones(*_AREAS.validate_python(self._store.note("zones")))
                self._asked = self._host.send(self._host.as_sent(zones))

    def use(self, source: str, *, check: bool = True) -> None:
        """A path or an address that could never work is refused, and the camera stays as it is."""
        if check and source:
            self._host.check(source)
        if (source or None) != self._host.status.source or self.video:
            self._host.use(source or None)

    def mark(self, zones: Zones) -> None:
        self._zones, self._asked = zones, self._host.send(zones)
        self._store.keep("zones", astuple(self._host.as_sent(zones)))

    def close(self) -> None:
        self._unsubscribe()
        self._save_record()

    def record(self, ledger: Ledger | None) -> None:
        """Save the video of this match's round, or with None stop."""
        if ledger is None:
            if self._recording:
                self._save_record()
                self._recording = None
                self._host.record(None)
                self._store.keep("recording", None)
        elif self._recording is None:
            if ledger.game.is_ended or not self._host.status.source:
                raise BadInput(NOTHING_TO_RECORD)
            areas = self._host.as_sent(self._host.zones)
            recording = RoundRecording(self._store.path.parent, ledger, areas, self._arrangement)
            write_private(recording.path, recording.as_json())
            self._store.keep("recording", [ledger.uid, recording.round])
            self._recording = recording
            self._host.record(recording.video)

    def resume_recording(self, ledger: Ledger) -> None:
        """After a restart, in a new file, if the round that the players agreed to is still on."""
        if self._store.note("recording") == [ledger.uid, ledger.game.round_number]:
            with suppress(BadInput):
                self.record(ledger)

    def keep_recording(self, ledger: Ledger | None, seats: Mapping[str, Shares]) -> None:
        """Bring the record beside the video up to date, and stop both when their round is past."""
        if recording := self._recording:
            recording.seats = recording.seats or seats
            if recording.is_behind:
                self._save_record()
            if not recording.goes_on(ledger):
                with suppress(BadInput):
                    self.record(None)

    def deal(self, game: Game) -> None:
        # A video has been running since it was chosen, but its game begins only now.
        if self.video and round_before(game) is None:
            self.use(self.video)
        self.restart(game.rules)

    def attend(self, *, to_table: bool, to_players: bool) -> None:
        self._host.attend(paused=not to_table, sees_players=to_players)

    def as_shares(self, point: Point) -> Shares:
        """The nearest place in the picture as it is shown, the right way round."""
        scene = self._host.scene
        assert scene.viewpoint is not None
        pixel, (width, height) = scene.viewpoint.pixel(point), scene.overlay.size
        return min(max(pixel.real / width, 0), 1), min(max(pixel.imag / height, 0), 1)

    def as_sent(self, point: Point) -> Shares:
        x, y = self.as_shares(point)
        return 1 - x if self._host.scene.overlay.mirrored else x, y

    def seat_at(self, place: Shares) -> Point:
        """Where the arms of someone at this place come from: straight over the nearest edge."""
        scene, (x, y) = self._host.scene, place
        assert scene.viewpoint is not None
        width, height = scene.overlay.size
        is_at_side = min(x, 1 - x) * width < min(y, 1 - y) * height
        arm = ((0.5, y), (round(x), y)) if is_at_side else ((x, 0.5), (x, round(y)))
        return shoulder_of(*(scene.viewpoint.place(complex(x * width, y * height)) for x, y in arm))

    def restart(self, rules: Rules, *, keep_corrections: bool = False) -> None:
        """Have the table read afresh."""
        pins: tuple[Pin, ...] = ()
        with suppress(ValidationError, BadInput):
            if keep_corrections:
                pins = _PINS.validate_python(self._store.note("corrections"))
            else:
                self._kept_told = []
                self._store.keep("corrections", [])
        self._asked = self._host.send(Restart(rules.copies, pins, rules.melds))

    def correct(self, was: Layout, layout: Layout) -> None:
        """Tell the tracker of the rows that a player has changed."""
        if self.sight is None or was == layout:
            return
        shown = (each.id for row in was.rows if row not in layout.rows for each in row)
        told = (row for row in layout.rows if row not in was.rows)
        correction = Correction(
            tuple(each for each in shown if each is not None),
            tuple(tuple((each.id, each.tile) for each in row) for row in told),
        )
        self._asked = self._host.send(correction)
        self.sight = replace(self.sight, layout=layout)

    def _keep_observation(self, observation: Observation) -> None:
        if isinstance(observation, Arrangement):
            self._arrangement = observation
        if self._recording:
            self._recording.observations.append(observation)

    def _save_record(self) -> None:
        if self._recording:
            with suppress(BadInput):  # play goes on, and the next change is tried again
                write_private(self._recording.path, self._recording.as_json())

    @property
    def _has_picture(self) -> bool:
        return bool(self._status.source) and not self._status.problem

    def _keep(self) -> None:
        """Corrections and marked areas move with the table when the camera is knocked."""
        settled = self._host.settled
        if settled is None or settled.handled < self._asked:
            return
        # The areas as the camera sends them: after a restart a mirror has yet to be noticed.
        areas = astuple(self._host.as_sent(self._host.zones))
        places = [corner for pin in settled.pins for corner in pin.corners]
        places += [corner for area in areas for corner in area or ()]
        told = [(pin.read, pin.told, pin.row) for pin in settled.pins]
        if told != self._kept_told or _has_moved(self._kept_places, places):
            self._kept_told, self._kept_places = told, places
            with suppress(BadInput):
                self._store.keep("corrections", _PINS.dump_python(settled.pins, mode="json"))
                if any(areas):
                    self._store.keep("zones", areas)


def _has_moved(was: Sequence[Shares], now: Sequence[Shares]) -> bool:
    return len(was) != len(now) or max(map(math.dist, was, now), default=0) > DRIFT
