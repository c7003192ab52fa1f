"""A match as a JSON file, out and in again, and its scores as CSV."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterator

from companion.storage.codec import FORMAT, Entry, decode, encode
from companion.storage.ledger import MOST_EVENTS, Ledger
from companion.storage.store import Store
from engine.errors import MEGABYTE, BadInput, check_bytes
from engine.game import Game, apply, standings
from engine.game.events import MovesAmended

KIND = "tilesight-match"
MOST_BYTES = 10 * MEGABYTE
MOST_REPLAYED = 50_000  # moves, over all amendments: each replays the round from where it starts

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def file_name(ledger: Ledger, suffix: str) -> str:
    return f"tilesight-{ledger.started.astimezone():%Y-%m-%d}-{ledger.id}.{suffix}"


def match_json(ledger: Ledger) -> bytes:
    """One event to a line, so that a person can read it."""
    lines = ",\n".join(json.dumps(encode(entry), ensure_ascii=False) for entry in ledger.log)
    return f'{{"kind": "{KIND}", "format": {FORMAT}, "events": [\n{lines}\n]}}\n'.encode()


def scores_csv(game: Game) -> bytes:
    """One line for each player. The byte order mark tells a spreadsheet that it is UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    rounds = (f"Round {number}" for number in range(1, game.round_number))
    writer.writerow(["Place", "Player", "Rounds won", "Points", *rounds])
    for each in standings(game):
        writer.writerow([each.place, _as_text(each.player), each.wins, each.points, *each.rounds])
    return sheet.getvalue().encode("utf-8-sig")


def add_match(store: Store, log: list[Entry], game: Game) -> int:
    """Add the match to the history, unless it is there already, and give its number."""
    for match in store.started_at(log[0].at):
        if store.load(match)[0][: len(log)] == log:
            return match
    return store.add(log, game)


def parse_match(content: bytes) -> tuple[list[Entry], Game]:
    log: list[Entry] = []
    game, replayed = None, 0
    for number, stored in enumerate(_events_in(content), start=1):
        try:
            entry = decode(stored)
            if isinstance(entry.event, MovesAmended) and game and game.round:
                replayed += max(game.round.length - entry.event.start, 0) + len(entry.event.moves)
            if replayed > MOST_REPLAYED:
                raise BadInput("The match has more amendments than any evening could.")
            game = apply(game, entry.event)
        except BadInput as error:
            raise BadInput(f"Event {number} of that match can't be used. {error}") from None
        log.append(entry)
    if game is None:
        raise BadInput("That match has no events.")
    return log, game


def _events_in(content: bytes) -> Iterator[object]:
    check_bytes(len(content), MOST_BYTES, "That match")
    try:
        text = content.decode(json.detect_encoding(content))
        stored = json.loads(unicodedata.normalize("NFC", text))  # as names are when typed
    except (ValueError, RecursionError):
        raise BadInput("That file is not an exported match: it is not whole JSON.") from None
    if not isinstance(stored, dict) or stored.get("kind") != KIND:
        raise BadInput("That file is JSON, but not a match exported from Tilesight.")
    version, events = stored.get("format"), stored.get("events")
    if type(version) is int and version > FORMAT:
        raise BadInput("That match is from a newer Tilesight. Upgrade to import it.")
    if type(version) is not int or version < 1 or not isinstance(events, list):
        raise BadInput('That match lacks its "format" number or its list of "events".')
    if len(events) > MOST_EVENTS:
        raise BadInput(f"A match has {MOST_EVENTS:,} events at most.")
    yield from events


def _as_text(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking a name for a formula."""
    return f"'{name}" if name.lstrip().startswith(_FORMULA_STARTS) else name
