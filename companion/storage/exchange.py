"""A match as a JSON file, out and in again, and reading the matches of another file of games."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from companion.storage.codec import STORED_FORMAT, Entry, decode, encode, unknown_key
from companion.storage.contents import Contents
from companion.storage.ledger import MOST_EVENTS, Ledger
from companion.storage.matches import Match, derived_uid
from engine.errors import MEGABYTE, BadInput, check_bytes, quoted
from engine.game import Game, apply, events
from engine.game.players import check_names
from engine.messages import Message
from engine.referee import Win, check_tiles_exist
from engine.tiles import Tile, tiles_of, without

KIND = "tilesight-match"
MOST_BYTES = 10 * MEGABYTE
MOST_REPLAYED = 50_000  # moves, over all amendments: each replays the round from where it starts
MOST_VALUES = 500_000  # counted unparsed, as each takes far more memory than its few bytes
MOST_FILE_BYTES = 100 * MEGABYTE  # of a whole history; 1,000 matches take about 40

_SQLITE = b"SQLite format 3"


class _Export(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    kind: Literal["tilesight-match"]
    format: Annotated[int, Field(ge=1, le=STORED_FORMAT)]
    id: Annotated[str, Field(pattern=r"^[0-9a-z_]{8,40}$")] | None = None
    events: Annotated[list[Any], Field(max_length=MOST_EVENTS)]


def file_name(ledger: Ledger, suffix: str) -> str:
    return f"tilesight-{ledger.started.astimezone():%Y-%m-%d}-{ledger.id}.{suffix}"


def match_json(ledger: Ledger) -> bytes:
    """One event to a line, so that a person can read it."""
    lines = ",\n".join(json.dumps(encode(entry), ensure_ascii=False) for entry in ledger.log)
    head = f'"kind": "{KIND}", "format": {STORED_FORMAT}, "id": "{ledger.uid}"'
    return f'{{{head}, "events": [\n{lines}\n]}}\n'.encode()


def parse_match(content: bytes) -> Match:
    export = _export_in(content)
    log: list[Entry] = []
    game, replayed = None, 0
    for number, stored in enumerate(export.events, start=1):
        try:
            entry = decode(stored)
            if isinstance(entry.event, events.MovesAmended) and game and game.round:
                replayed += max(game.round.length - entry.event.start, 0) + len(entry.event.moves)
            if replayed > MOST_REPLAYED:
                raise BadInput(
                    Message(
                        "too-many-amendments",
                        "The match has more amendments than any evening could.",
                    )
                )
            game = apply(game, entry.event)
            _check_possible(entry.event, game)
        except BadInput as error:
            raise BadInput(
                Message(
                    "bad-event",
                    "Event {number} of that match can't be used. {cause}",
                    number=number,
                    cause=error.message,
                )
            ) from None
        log.append(entry)
    if game is None:
        raise BadInput(Message("no-events", "That match has no events."))
    return Match(log, game, export.id or derived_uid(log))


def parse_file(content: bytes) -> tuple[list[Match], Contents]:
    """One exported match, or a whole file of games of any format, with what else that holds."""
    if not content.startswith(_SQLITE):
        return [parse_match(content)], Contents(is_sound=True)
    contents = Contents.read(content)
    if not (found := list(contents.replayed().values())):
        raise BadInput(Message("no-matches", "That file holds no match of Tilesight's."))
    return found, contents


def _check_possible(event: events.Event, game: Game) -> None:
    """Refuse what no screen would record. The fold can't: it must take all that is stored."""
    game.rules.check_faces(list(_tiles_in(event)))
    where = Message("tiles-of-event", "Its rows")
    match event:
        case events.MatchStarted() | events.PlayersChanged():
            check_names(event.players)
        case events.Played() | events.Discarded() if not event.overruled and game.round:
            # Rows that the players let stand were not the referee's to count.
            before = game.round.previous or game.round
            judged = without(tiles_of(event.table), tiles_of(before.accepted))
            added = set(game.round.played)
            check_tiles_exist((tile for tile in judged if tile in added), game.rules, where)
        case events.RoundScored() | events.TotalsEntered():
            _check_heeded(event, game)


def _tiles_in(value: object) -> Iterator[Tile]:
    if isinstance(value, Tile):
        yield value
    elif isinstance(value, events.Event):
        yield from _tiles_in(tuple(getattr(value, field.name) for field in fields(value)))
    elif isinstance(value, tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _tiles_in(each)


def _check_heeded(event: events.RoundScored | events.TotalsEntered, game: Game) -> None:
    has_bonus = event.win is not None and Win.HAND in game.rules.scoring.wins
    unheeded = {
        key: getattr(event, key) and not has_bonus for key in ("win", "hand_value", "joker_discard")
    }
    if isinstance(event, events.TotalsEntered):
        unheeded["fewest"] = event.fewest not in (None, *event.totals)
        unheeded["could_open"] = not set(event.could_open) <= set(event.never_opened)
    for key in filter(unheeded.get, unheeded):
        raise BadInput(Message("key-unheeded", '"{key}" would have no effect here.', key=key))


def _export_in(content: bytes) -> _Export:
    check_bytes(len(content), MOST_BYTES, Message("that-match", "That match"))
    if sum(map(content.count, b"[{,")) > MOST_VALUES:
        raise BadInput(
            Message(
                "too-many-values",
                "That file is not an exported match: it holds more values than any match could.",
            )
        )
    try:
        text = content.decode(json.detect_encoding(content))
        text = unicodedata.normalize("NFC", text)  # as names are when typed
        return _Export.model_validate(json.loads(text, object_pairs_hook=_each_key_once))
    except ValidationError as error:
        raise _export_refusal(error) from None
    except BadInput:
        raise
    except (ValueError, RecursionError):
        raise BadInput(
            Message("not-json", "That file is not an exported match: it is not whole JSON.")
        ) from None


def _each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadInput(
            Message("repeated-key", "That file gives {key} twice in one place.", key=quoted(key))
        )
    return found


def _export_refusal(error: ValidationError) -> BadInput:
    problems = {str(*each["loc"]): each["type"] for each in error.errors()}
    if problems.keys() & {"", "kind"}:
        return BadInput(
            Message("not-a-match", "That file is JSON, but not a match exported from Tilesight.")
        )
    if problems.get("format") == "less_than_equal":
        return BadInput(
            Message("newer-match", "That match is from a newer Tilesight. Upgrade to import it.")
        )
    if problems.get("events") == "too_long":
        return BadInput(
            Message("too-many-events", "A match has {most:,} events at most.", most=MOST_EVENTS)
        )
    if "id" in problems:
        return BadInput(Message("bad-id", 'That match has an "id" that Tilesight did not give it.'))
    for key, problem in problems.items():
        if problem == "extra_forbidden":
            return unknown_key(key, list(_Export.model_fields))
    return BadInput(
        Message("match-incomplete", 'That match lacks its "format" number or its list of "events".')
    )
