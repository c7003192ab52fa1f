"""Between the camera's feed and the umpire."""

from contextlib import suppress
from dataclasses import astuple

from companion.cameras.feed import Feed, Status
from companion.cameras.sources import PHONE, check_source, is_file
from companion.layout import Layout
from companion.match.evening import Evening
from companion.match.phase import Phase
from companion.match.umpire import Umpire
from engine.errors import BadInput
from engine.game import Round
from engine.game.events import RoundStarted
from engine.tiles import tiles_of, without
from vision.live.settled import Settled
from vision.live.zones import Zones

MOST_MISREAD = 2  # tiles


class Following:
    def __init__(self, evening: Evening, feed: Feed) -> None:
        self._evening = evening
        self._feed = feed
        self._umpire: Umpire | None = None
        self._deal: RoundStarted | None = None
        self._awaits_first_deal = False
        self._blind_since: Round | None = None  # the round as it was when the picture was lost
        self._kept_zones: Zones | None = None
        self._settled: Settled | None = None  # when they were kept
        self.stop = feed.subscribe(self._hear)
        if evening.umpire and not evening.umpire.game.is_ended:
            self.switch_on()

    def switch_on(self) -> None:
        """The camera that was chosen last, with its marked areas, unless one is running."""
        if self._feed.status.source is None and self._evening.preferences.camera:
            self._feed.use(self._evening.preferences.camera)
            self._restore_zones()

    def use(self, source: str) -> None:
        """A path or an address that could never work is refused, and the camera stays as it is."""
        if source not in ("", PHONE):
            check_source(source)
        if (source or None) != self._feed.status.source or self._video:
            self._feed.use(source or None)
        self._evening.prefer(camera=source)

    def keep_zones(self) -> None:
        """As the camera sends them, since after a restart a mirror has yet to be noticed."""
        if (zones := self._feed.as_sent(self._feed.zones)) != self._kept_zones:
            self._evening.store.keep("zones", astuple(zones))
            self._kept_zones = zones

    def read_rack(self) -> Layout:
        """The tiles shown to the camera that are neither melds nor discards. Takes a moment."""
        reading, zones = self._feed.read_rack(), self._feed.zones
        for index in reversed(range(len(reading.tiles))):
            if zones.discards(reading.tiles[index].centre, (reading.width, reading.height)):
                reading = reading.without(index)
        return Layout.seen_in(reading)

    def tick(self) -> None:
        umpire = self._evening.umpire
        if umpire is not self._umpire:
            self._umpire = umpire
            if umpire:
                self._awaits_first_deal = not (umpire.play or umpire.game.results)
                umpire.tell_camera = self._feed.correct_table
                self._feed.restart(umpire.game.rules.copies)
                self._hear(self._feed.status)
        deal = umpire.play.round.deal if umpire and umpire.play else None
        if umpire and deal is not self._deal:
            self._deal = deal
            if deal is None or not deal.table:  # a table joined halfway keeps its corrections
                # A video has been running since it was chosen, but its game begins only now.
                if deal and self._awaits_first_deal and self._video:
                    self._feed.use(self._video)
                self._feed.restart(umpire.game.rules.copies)
            self._awaits_first_deal &= deal is None
        # Racks shown for scoring must not be taken for the table.
        self._feed.paused = bool(umpire and umpire.phase in (Phase.PAUSED, Phase.ROUND_OVER))
        # Marked areas follow the table when the camera is knocked.
        if self._feed.settled is not self._settled and self._feed.zones != Zones():
            self._settled = self._feed.settled
            with suppress(BadInput):
                self.keep_zones()

    @property
    def _video(self) -> str | None:
        source = self._feed.status.source
        return source if source and source != PHONE and is_file(source) else None

    def _hear(self, news: Settled | Status) -> None:
        umpire = self._evening.umpire
        if umpire is None:
            return
        if isinstance(news, Settled):
            if self._feed.status.source and not self._feed.status.problem:
                self._pass_on(umpire, news)
            return
        umpire.turn.set_moving(news.moving)
        if news.problem or news.source is None:
            if umpire.turn.has_camera:
                self._blind_since = umpire.game.round
                umpire.see(None)
        elif not umpire.turn.has_camera and (settled := self._feed.settled):
            if self._blind_since in (None, umpire.game.round):
                self._pass_on(umpire, settled)
            else:  # play went on by touch, so what the camera last saw is out of date
                self._blind_since = None
                self._feed.restart(umpire.game.rules.copies)

    def _pass_on(self, umpire: Umpire, settled: Settled) -> None:
        state = umpire.game.round
        if state and not umpire.turn.has_camera and _is_misreading(settled, state):
            # Corrections live in the tracker, so after a restart they have to be told again.
            self._feed.correct_table(state.table)
            settled = self._feed.settled or settled
        self._blind_since = None
        umpire.see(Layout.seen_in(settled.reading).rising(), settled.discards)

    def _restore_zones(self) -> None:
        with suppress(BadInput, TypeError, ValueError):
            polygons = self._evening.store.note("zones")
            zones = Zones(*(each and tuple(map(tuple, each)) for each in polygons))
            self._feed.mark(self._feed.as_sent(zones))


def _is_misreading(settled: Settled, state: Round) -> bool:
    seen, recorded = tiles_of(settled.table), tiles_of(state.table)
    return len(seen) == len(recorded) and 0 < len(without(seen, recorded)) <= MOST_MISREAD
