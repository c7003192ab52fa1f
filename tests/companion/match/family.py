"""An evening with a clock that the test turns."""

from companion.layout import Layout
from companion.match.evening import Evening
from companion.match.preferences import Preferences
from companion.storage.store import Store
from engine.game import events
from engine.notation import parse_row, parse_table

PLAYERS = ("Ann", "Ben", "Cy")


def layout(text):
    return Layout.of(parse_table(text))


class Family:
    def __init__(self, store, *, camera=True, deal=None, **preferences):
        self.now = 0.0
        self.evening = Evening(store, lambda: self.now)
        self.evening.begin_match(Preferences(players=PLAYERS, **preferences))
        self.umpire = self.evening.umpire
        if camera:
            self.umpire.see(Layout.of(deal.table if deal else ()))
        self.umpire.record(deal or events.RoundStarted("Ann"))

    @property
    def round(self):
        return self.umpire.game.round

    @property
    def racks(self):
        return tuple(self.round.racks.values())

    def wait(self, seconds):
        for _ in range(round(seconds * 4)):
            self.evening.tick()
            self.now += 0.25
        self.evening.tick()

    def move(self, table, wait=0, discards=""):
        self.umpire.turn.set_moving(True)
        self.wait(1)
        self.umpire.see(layout(table), parse_row(discards))
        self.umpire.turn.set_moving(False)
        self.wait(wait)


def played(folder, turns=40, **preferences):
    store = Store(folder)
    family = Family(store, camera=False, **preferences)
    for _ in range(turns):
        family.umpire.end_turn()
    return family.umpire.ledger.log
