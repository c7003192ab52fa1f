"""A family whose camera also observes their arms, with no picture in between."""

import cmath

from companion.match import commands as do
from engine.game import events
from engine.notation import format_row, parse_row, parse_table
from engine.tiles import sorted_tiles
from tests.companion.match.family import PLAYERS, Family
from vision.live.observing.observations import Arrangement, Gap, PlacedTile, Reach, Watermark

SEATS = {name: cmath.rect(0.3, 2.1 * seat) for seat, name in enumerate(PLAYERS)}
POOL, DISCARDS, WIDTH = -0.1 + 0.2j, 0.3 + 0.2j, 0.012
REPORTED_AFTER = 2  # seconds


class Watched(Family):
    unsure = ()

    def __init__(self, store, *, seated=True, **preferences):
        self.tiles, self.marked = {}, 0
        super().__init__(store, **preferences)
        self.seats, self.melds, self.racks_at = dict(SEATS), "", {}
        if seated:
            self.sits("Ann")
        self.report()

    @property
    def shown(self):
        return _in_words(self.turn.play.round if self.turn else self.match.game.results[-1].round)

    @property
    def stored(self):
        return _in_words(self.round or self.match.game.results[-1].round)

    @property
    def questions(self):
        return self.match.following.questions

    @property
    def asked(self):
        return [str(question.message) for question in self.questions]

    @property
    def scores(self):
        results = self.match.game.results
        return [None if each.is_open else tuple(each.score.scores.values()) for each in results]

    def sits(self, player, seat_of=None):
        seat = self.seats[seat_of or player]
        self.press(do.TellSeat(player, (0.5 + seat.real * 1.5, 0.5 + seat.imag * 1.5)))

    def observe(self, observation):
        for listener in self.feed.listeners:
            listener(observation)

    def wait(self, seconds):
        for _ in range(int(seconds)):
            super().wait(1)
            self.observe(Watermark(self.now - REPORTED_AFTER))
        super().wait(seconds % 1)

    def reach(self, player, place, face_down=0.0, changed=0.5):
        near = (each for each in self.tiles.values() if each.widths_to(place) < 7)
        tiles = tuple(near) if changed else None
        seat, now = self.seats[player], self.now
        self.observe(Reach(now, now - 0.8, now - 0.4, place, seat, face_down, changed, tiles))

    def draws(self, *players, changed=0.3, seconds=7):
        for player in players:
            self.wait(seconds - 3)
            self.reach(player, POOL, 0.9, changed)
            self.wait(3 if seconds >= 3 else seconds)

    def plays(self, player, melds, discards="", seconds=4, *, report=True, then=5):
        """With a reach to each row that changes."""
        self.wait(seconds)
        was, self.melds, discarded = self.tiles, melds, self.feed.discards
        self.lay(" | ".join([melds, *self.racks_at]), discards)
        changed = [
            each for id, each in (was | self.tiles).items() if was.get(id) != self.tiles.get(id)
        ]
        for _, place in sorted({each.place.imag: each.place for each in changed}.items()):
            self.reach(player, place)
        if discarded != self.feed.discards:
            self.reach(player, DISCARDS)
        if report:
            self.report()
        self.wait(then)

    def shows(self, then=4, **racks):
        for player, rack in racks.items():
            self.racks_at[rack] = 0.7 * self.seats[player]
            self.plays(player, self.melds, seconds=1, then=0)
        self.wait(then)

    def sweeps(self):
        self.racks_at = {}
        self.plays("Ann", "")

    def is_away_while(self, melds, seconds=40, *, report=True):
        start = self.now
        self.camera_drops()
        Family.wait(self, seconds)
        self.melds = melds
        self.lay(melds, "")
        self.camera_returns()
        self.observe(Gap(self.now, start))
        if report:
            self.report()
        self.wait(4)

    def lay(self, table, discards):
        """A tile keeps its place for as long as it keeps its id."""
        self.feed.lay(parse_table(table.strip(" |")))
        self.feed.discards, tiles = parse_row(discards), {}
        racks = {parse_row(rack): place for rack, place in self.racks_at.items()}
        for row in self.feed.lying:
            kept = [
                self.tiles[id].place - at * WIDTH
                for at, (id, _) in enumerate(row)
                if id in self.tiles
            ]
            self.marked += not kept
            free = complex(-0.1, -0.2 + 0.025 * self.marked)
            start = racks.get(tuple(tile for _, tile in row), kept[0] if kept else free)
            for at, (id, tile) in enumerate(row):
                place = self.tiles[id].place if id in self.tiles else start + at * WIDTH
                tiles[id] = PlacedTile(
                    tile, place, complex(WIDTH), 1.4j * WIDTH, id, tile in self.unsure
                )
        self.tiles = tiles

    def report(self, without=()):
        self.feed.report()
        rows = ([self.tiles[id] for id, _ in row if id not in without] for row in self.feed.lying)
        rows = tuple(tuple(row) for row in rows if row)
        discards = self.feed.discards
        self.observe(Arrangement(self.now, rows, (), discards, DISCARDS))
        self.wait(0)


def _in_words(state):
    turns = [step for step in state.history if isinstance(step.move, events.Turn)]
    deeds = (format_row(sorted_tiles(t.played)) or type(t.move).__name__ for t in turns)
    return [f"{turn.move.player} {deed}" for turn, deed in zip(turns, deeds, strict=True)]
