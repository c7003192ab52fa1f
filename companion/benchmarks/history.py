"""What start-up and a turn cost with ten times the usual history, and the usual match's length."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median

from companion.benchmarks import Figure, milliseconds
from companion.cameras.feed import Feed
from companion.history.records import ranked
from companion.match.app_state import AppState
from companion.match.commands import EndTurn
from companion.match.report import match_state
from companion.storage.codec import Entry
from companion.storage.matches import Match, new_uid
from companion.storage.store import Store
from engine.game import events, fold
from engine.messages import Message, joined, phrase
from engine.rules import preset
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import most_tiles
from vision.reader import Reader

USUAL_ROUNDS = 4
MANY_MATCHES, FEW_MATCHES = 1000, 20
RUNS = 21
PLAYERS = 4
RULES = preset("relaxed")


def run(short: bool) -> Iterator[Figure]:
    matches = FEW_MATCHES if short else MANY_MATCHES
    usual, long = _log(USUAL_ROUNDS), _log(10 * USUAL_ROUNDS)
    cases = {
        phrase("one match of {events:,} events", events=len(usual)): [usual],
        phrase("{matches:,} such matches", matches=matches): [usual] * matches,
        phrase("one match of {events:,} events", events=len(long)): [long],
    }
    for name, history in cases.items():
        for what, cost in _costs(history).items():
            yield Figure(joined(name, what, between=", "), cost, "ms")


def _log(rounds: int) -> list[Entry]:
    """A self-played match, with the next round just dealt."""
    played = [SelfPlayedRound(RULES, [most_tiles] * PLAYERS, seed) for seed in range(rounds)]
    log: list[events.Event] = [events.MatchStarted(played[0].state.players, RULES)]
    for number, each in enumerate(played, start=1):
        turns = (turn.event for turn in each.turns)
        log += [each.state.deal, *turns, events.RoundScored(number, each.racks)]
    return [Entry(datetime.now(UTC), event) for event in (*log, played[0].state.deal)]


def _costs(history: list[list[Entry]]) -> dict[str, float]:
    def turn(app: AppState) -> None:
        app.submit(EndTurn())
        match_state(app.view)

    with tempfile.TemporaryDirectory() as name, closing(Feed(Reader)) as feed:
        store = Store(Path(name))
        game = fold(entry.event for entry in history[0])
        store.replace({n: Match(log, game, new_uid()) for n, log in enumerate(history, start=1)})
        store.keep("current", len(history))
        store.update_snapshot()
        jobs: dict[str, Callable[[], object]] = {
            phrase("start-up"): lambda: AppState(Store(Path(name)), feed).close(),
            Message("timed", "a turn"): partial(turn, AppState(store, feed)),
            phrase("the history"): lambda: ranked(store.summaries()),
        }
        return {what: median(milliseconds(job) for _ in range(RUNS)) for what, job in jobs.items()}
