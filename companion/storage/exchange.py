"""A match as a JSON file, out and in again, and its scores as CSV."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from companion.storage.codec import (
    FORMAT,
    NEWEST_FORMAT,
    Entry,
    decode,
    encode,
    format_of,
    unknown_key,
)
from companion.storage.ledger import MOST_EVENTS, Ledger
from companion.storage.store import Store
from engine.errors import MEGABYTE, BadInput, check_bytes, quoted
from engine.game import Game, apply, events, standings
from engine.game.players import check_names
from engine.messages import ENGLISH, Language, Message, phrase, translated
from engine.referee import check_tiles_exist
from engine.rules import Variant
from engine.tiles import tiles_of, without

KIND = "tilesight-match"
MOST_BYTES = 10 * MEGABYTE
MOST_REPLAYED = 50_000  # moves, over all amendments: each replays the round from where it starts
MOST_SETS = 2  # players may let a misread tile stand, but not more than a second set could explain
MOST_VALUES = 500_000  # counted unparsed, as each takes far more memory than its few bytes

# Where a cell may begin: a spreadsheet may split at , ; or a tab, whatever the quotes say.
_FORMULA = re.compile(r"""(^|[,;\t])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


class _Export(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    kind: Literal["tilesight-match"]
    format: Annotated[int, Field(ge=FORMAT, le=NEWEST_FORMAT)]
    events: Annotated[list[Any], Field(max_length=MOST_EVENTS)]


class Keep(StrEnum):
    """What to do with a file that tells another story of a stored match."""

    FILE = "file"
    BOTH = "both"


class Diverged(BadInput):
    """The file and the history have the same match, and each has something that the other lacks."""

    def __init__(self, match: int) -> None:
        super().__init__(
            Message(
                "match-diverged",
                "That match is in the history as number {match}, but it went on differently there.",
                match=match,
            )
        )
        self.match = match


def file_name(ledger: Ledger, suffix: str) -> str:
    return f"tilesight-{ledger.started.astimezone():%Y-%m-%d}-{ledger.id}.{suffix}"


def match_json(ledger: Ledger) -> bytes:
    """One event to a line, so that a person can read it."""
    lines = ",\n".join(json.dumps(encode(entry), ensure_ascii=False) for entry in ledger.log)
    version = format_of(ledger.log)
    return f'{{"kind": "{KIND}", "format": {version}, "events": [\n{lines}\n]}}\n'.encode()


def scores_csv(game: Game, language: Language = ENGLISH) -> bytes:
    """One line for each player. The byte order mark tells a spreadsheet that it is UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, delimiter=language.csv_separator)
    rounds = (phrase("Round {number}", number=number) for number in range(1, game.round_number))
    titles = (phrase("Place"), phrase("Player"), phrase("Rounds won"), phrase("Points"), *rounds)
    writer.writerow(translated(title, language) for title in titles)
    for each in standings(game):
        name = _FORMULA.sub(r"\1'", each.player)  # after an apostrophe, a cell is text
        writer.writerow([each.place, name, each.wins, each.points, *each.rounds])
    return sheet.getvalue().encode("utf-8-sig")


def add_match(store: Store, log: list[Entry], game: Game, keep: Keep | None = None) -> int:
    """Add the match to the history, or bring it up to date there, and give its number.

    Raises Diverged if that would lose something, unless `keep` says what to do.
    """
    diverged = []
    for match in store.started_at(log[0].at):
        stored, (given, after) = store.load(match)[0], store.as_renamed(match, log, game)
        if _begins_with(stored, given):
            return match
        if _begins_with(given, stored):
            return store.replace(match, given, after)
        if _start(stored).players == _start(given).players:
            diverged.append((match, given, after))
    if not diverged or keep is Keep.BOTH:
        return store.add(log, game)
    if keep is Keep.FILE:
        return store.replace(*diverged[0])
    raise Diverged(diverged[0][0])


def _start(log: list[Entry]) -> events.MatchStarted:
    """Without the title and summary of its rules, whose wording may differ between releases."""
    start = log[0].event
    assert isinstance(start, events.MatchStarted)
    return replace(start, rules=replace(start.rules, name="-", summary="-"))


def _begins_with(log: list[Entry], first: list[Entry]) -> bool:
    return _start(log) == _start(first) and log[1 : len(first)] == first[1:]


def parse_match(content: bytes) -> tuple[list[Entry], Game]:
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
    return log, game


def _check_possible(event: events.Event, game: Game) -> None:
    """Refuse what no screen would record. The fold can't: it must take all that is stored."""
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
        case events.RoundStarted() | events.TableCorrected() | events.MovesAmended() if game.round:
            tiles = tiles_of((*game.round.table, game.round.discards))
            is_excess = max(Counter(tiles).values(), default=0) > MOST_SETS * game.rules.copies
            if is_excess and not any(
                getattr(s.move, "overruled", False) for s in game.round.back()
            ):
                check_tiles_exist(tiles, game.rules, where)


def _check_heeded(event: events.RoundScored | events.TotalsEntered, game: Game) -> None:
    has_bonus = event.win is not None and game.rules.variant is Variant.INTERNATIONAL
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
    for key, problem in problems.items():
        if problem == "extra_forbidden":
            return unknown_key(key, list(_Export.model_fields))
    return BadInput(
        Message("match-incomplete", 'That match lacks its "format" number or its list of "events".')
    )
