"""Which reaches went into the pool."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from vision.live.players.hands import Stop
from vision.live.players.pool import Pool
from vision.live.players.reaches import Reaches
from vision.live.players.segmenter import Marks, point_of
from vision.live.players.settings import Settings
from vision.live.players.signs import Arrangement, Point, PoolReach, PoolSeen
from vision.reading import Reading

MOST_VACATED = 60


class Draws:
    def __init__(self, reaches: Reaches, settings: Settings) -> None:
        self.pool = Pool(settings)
        self._reaches = reaches
        self._settings = settings
        self._pending: dict[Stop, float] = {}  # how surely each is on the pool
        self._face_up: list[Point] = []
        self._vacated: deque[tuple[float, Point]] = deque(maxlen=MOST_VACATED)

    def see(
        self, stops: Sequence[Stop], marks: Marks, time: float, read: Callable[[], Reading]
    ) -> Iterator[PoolSeen | PoolReach]:
        """With the stops that are new. The frame is read only if there is a doubt."""
        settings, tile = self._settings, self._reaches.tile
        self._pending |= {stop: self.pool.holds(stop.place, marks, tile) for stop in stops}
        yield from self.pool.news(marks, tile, time)
        for stop, backs in list(self._pending.items()):
            has_changed = (stop.changed or 0) > settings.least_change
            is_in_doubt = has_changed and backs <= settings.sure_backs and stop.laid_tiles is None
            if is_in_doubt and self._was_in_pool(stop, backs):
                stop.laid_tiles = self._shows_new_tiles(read(), stop.place)
            if not self._is_due(stop, backs, time):
                continue
            del self._pending[stop]
            self._reaches.close(stop)
            if time >= stop.last.time and self._was_in_pool(stop, backs):
                if has_changed:
                    self.pool.learn(stop.place)
                yield PoolReach(time, self._reaches.of(stop), max(backs, settings.least_backs))

    def know(self, arrangement: Arrangement, time: float) -> None:
        self._face_up = [each.place for each in arrangement.tiles]
        self._vacated += ((time, each.lying.place) for each in arrangement.changes if not each.came)
        self.pool.rule_out(self._face_up, self._reaches.tile)

    def _is_due(self, stop: Stop, backs: float, time: float) -> bool:
        settings, waited = self._settings, time - stop.last.time
        if waited < 0:  # a video has begun again
            return True
        if backs < settings.least_backs:  # it may have moved tiles that are yet to be reported
            return waited > settings.report_seconds
        is_known = stop.changed is not None or waited > settings.leaving_seconds
        return is_known and self._reaches.hands.is_over(stop, time)

    def _was_in_pool(self, stop: Stop, backs: float) -> bool:
        """The less the place looks like the pool, the more the reach must look like a draw."""
        settings, reaches = self._settings, self._reaches
        if stop.laid_tiles or not reaches.hands.is_a_reach(stop) or self._is_by_tiles(stop):
            return False
        if backs > settings.sure_backs:
            return True
        is_taken = settings.least_change < (stop.changed or 0) < settings.most_change
        may_be = backs >= settings.least_backs or (
            is_taken and not self.pool.is_elsewhere(stop.place, reaches.tile)
        )
        return may_be and reaches.is_alone(stop)

    def _is_by_tiles(self, stop: Stop) -> bool:
        """A hand on tiles that lie face up, or just did, was not drawing."""
        places = self._face_up + [place for time, place in self._vacated if time > stop.first.time]
        reach = self._settings.on_tile * self._reaches.tile
        return any(abs(place - stop.place) < reach for place in places)

    def _shows_new_tiles(self, reading: Reading, place: Point) -> bool:
        """The tracker is slow to report a move that is half made."""
        tile = self._reaches.tile
        seen = (point_of(each, reading) for each in reading.tiles if not each.unsure)
        near = (each for each in seen if abs(each - place) < self._settings.handful * tile)
        return any(all(abs(each - old) > tile / 2 for old in self._face_up) for each in near)
