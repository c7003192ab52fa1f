"""Matches to fill a store with, and the files that the two releases wrote."""

import json
from pathlib import Path

from companion.storage import exchange
from companion.storage.ledger import Ledger
from companion.storage.store import FILE, Store
from engine.game import events
from engine.rules import STANDARD, preset

FORMAT_1 = Path(__file__).parents[1] / "match" / "format-1"
FORMAT_2 = FORMAT_1.with_name("format-2")
MATCH = (FORMAT_1 / "match.json").read_bytes()
BACKUP = "games-backup.sqlite3"


def begun(store, turns=0, players=("Ann", "Ben", "Cy")):
    """A match in play, kept as the app keeps it."""
    start = events.MatchStarted(players, STANDARD)
    ledger = Ledger.begun(store, start, events.RoundStarted(players[0]))
    store.keep("current", ledger.id)
    for _ in range(turns):
        draw(ledger)
    return ledger


def draw(ledger):
    ledger.record(events.Drew(ledger.game.round.to_play))


def score(ledger, *rounds):
    for points in rounds:
        entered = events.PointsEntered(ledger.game.round_number, points)
        ledger.record(events.RoundStarted(ledger.game.players[0]), entered)


def play(store, *rounds, rules="standard", ended=True):
    ledger = Ledger.begun(store, events.MatchStarted(tuple(rounds[0]), preset(rules)))
    score(ledger, *rounds)
    if ended:
        ledger.record(events.MatchEnded())
    return ledger


def resumed(folder):
    store = Store(folder)
    return store.load(store.note("current")).log


def served(store):
    return {each.id: (each, store.load(each.id).log) for each in store.summaries()}


def opened(folder, content, backup=None):
    """A store in a new folder that has only these files."""
    folder.mkdir(exist_ok=True)
    for name, held in ((FILE, content), (BACKUP, backup)):
        if held is not None:
            (folder / name).write_bytes(held)
    return Store(folder)


def imported(store, content, keep=None):
    return store.add([exchange.parse_match(content)], keep)[0]


def changed(**keys):
    return json.dumps(json.loads(MATCH) | keys).encode()
