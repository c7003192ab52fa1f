"""A plan as steps: what to say for each, and what to draw."""

from collections.abc import Iterator
from functools import lru_cache

from engine.jokers import joker_meanings
from engine.melds import HIGH_ONE, Melds
from engine.messages import Message, joined
from engine.steps.pieces import Line, row_of
from engine.steps.plan import MOST_TRACINGS, Handful, Plan, plainest_plan
from engine.steps.step import Action, Place, Step
from engine.tiles import JOKER, Row, Table, Tile, jokers_in, sorted_tiles
from engine.variants.twist import TwistMelds
from engine.words import listed, row_in_words

ANY_MELDS = TwistMelds.ending_at(HIGH_ONE)  # steps follow the shapes of rows, and judge nothing
THE_JOKER = Message("the-joker", "the joker")

Meaning = frozenset[Tile]  # all that a joker could stand for

_row_in_words = lru_cache(maxsize=4096)(row_in_words)


def steps_between(
    table: Table, goal: Table, melds: Melds = ANY_MELDS, tracings: int = MOST_TRACINGS
) -> tuple[Step, ...]:
    """Steps that turn any table into any other, but for the order of the rows and of groups.

    Tiles that only the goal has come from the rack, and those that it lacks go back there.
    So many ways to tell look-alike tiles apart are tried as there are `tracings`.
    """
    return tuple(_steps(table, plainest_plan(table, goal, melds, tracings), melds))


def _steps(table: Table, plan: Plan, melds: Melds) -> Iterator[Step]:
    known: dict[int, tuple[Row, tuple[Place, ...]]] = {}  # most lines outlast many steps
    meant = {
        place: meaning
        for index, row in enumerate(table)
        for place, meaning in _meanings(row, [(index, at) for at in range(len(row))], melds)
    }
    for handful in plan.handfuls:
        for line in handful.lines:
            if id(line) not in known:
                known[id(line)] = row_of(line), tuple([piece.origin for piece in line])
        rows = [known[id(line)] for line in handful.lines]
        tiles = row_of(handful.pieces)
        text = _text(handful)
        notes = list(_joker_moves(handful, meant, melds)) or _result(handful, melds)
        yield Step(
            handful.action,
            joined(text, *notes) if notes else text,
            tiles,
            table=tuple([row for row, _ in rows]),
            used=tuple([row_of(old) for old, _ in handful.changes if old]),
            made=tuple([row_of(line) for _, new in handful.changes for line in new if line]),
            from_rack=row_of(handful.own),
            to_rack=tiles if handful.action is Action.TAKE_BACK else (),
            marks=_on_table(handful.pieces),
            beside=_on_table(handful.beside),
            origins=tuple([origins for _, origins in rows]),
        )


def _meanings(row: Row, origins: list[Place], melds: Melds) -> Iterator[tuple[Place, Meaning]]:
    """What each plain joker of a meld stands for."""
    if JOKER in row and melds.is_meld(row):
        jokers = (at for at, tile in enumerate(row) if tile.is_joker)
        for at, meaning in zip(jokers, joker_meanings(row, melds), strict=True):
            if row[at] is JOKER:
                yield origins[at], meaning


def _joker_moves(handful: Handful, meant: dict[Place, Meaning], melds: Melds) -> Iterator[str]:
    """A joker may slide along its row with no hand on it. `meant` is brought up to date."""
    for line in (line for _, lines in handful.changes for line in lines):
        for origin, meaning in _meanings(row_of(line), [piece.origin for piece in line], melds):
            if meaning and meant.get(origin, meaning).isdisjoint(meaning):
                tiles = listed((tile.words for tile in sorted_tiles(meaning)), "or")
                yield Message("joker-moves", "The joker moves: it is now {tile}.", tile=tiles)
                meant[origin] = meaning


def _text(handful: Handful) -> str:
    pieces, (old, (new, *_)) = handful.pieces, handful.changes[-1]
    row = _name(old) if old else ""
    match handful.action:
        case Action.TAKE_BACK:
            taken = _from(pieces, old) if new else row
            return Message("take-back", "Take {tiles} back to your rack.", tiles=taken)
        case Action.SPLIT:
            last = new[-1].tile
            in_run = len({piece.tile.colour for piece in old} - {None}) == 1
            where = last.number if in_run and not last.is_joker else last.words
            return Message("split", "Split {row} after the {tile}.", row=row, tile=where)
        case Action.ORDER:
            return Message("order", "Put {row} in the order {order}.", row=row, order=_name(new))
        case Action.REPLACE:
            tile = pieces[0].tile
            return Message(
                "replace", "Replace the joker in {row} with your {tile}.", row=row, tile=tile
            )
        case Action.LAY if handful.own == pieces:
            return Message("lay", "Lay {row} from your rack.", row=_name(new))
        case Action.LAY:
            return _gathering(handful)
        case Action.ADD:
            return Message("add", "Add your {tiles} to {row}.", tiles=_each(pieces), row=row)
        case Action.JOIN:
            source = _name(handful.changes[0][0])
            return Message("join", "Join {source} to {row}.", source=source, row=row)
        case Action.MOVE:
            taken = _from(pieces, handful.changes[0][0])
            return Message("move", "Move {tiles} to {row}.", tiles=taken, row=row)
    raise ValueError(f"A plan has no {handful.action}")


def _result(handful: Handful, melds: Melds) -> list[str]:
    """Where a joker lies decides what it means, so a meld that has one is spelt out."""
    _, (new, *_) = handful.changes[-1]
    is_gathered = handful.action is Action.LAY and handful.own != handful.pieces
    is_built = is_gathered or handful.action in (Action.ADD, Action.JOIN, Action.MOVE)
    if is_built and jokers_in(row_of(new)) and melds.is_meld(row_of(new)):
        return [Message("makes", "That makes {row}.", row=_name(new))]
    return []


def _gathering(handful: Handful) -> str:
    """For a new row that takes tiles from the table."""
    sources = [source for source, _ in handful.changes[:-1]]
    taken = listed(_from([p for p in source if p in handful.pieces], source) for source in sources)
    count = len(handful.pieces) - len(handful.own)
    if handful.own:
        return Message.plural(
            "lay-with",
            "Take {tiles}, and lay it with your {own}.",
            "Take {tiles}, and lay them with your {own}.",
            count,
            tiles=taken,
            own=_each(handful.own),
        )
    return Message.plural(
        "lay-together",
        "Take {tiles}, and lay it by itself.",
        "Take {tiles}, and lay them together.",
        count,
        tiles=taken,
    )


def _on_table(line: Line) -> tuple[Place, ...]:
    return tuple([piece.origin for piece in line if not piece.is_own])


def _name(line: Line) -> str:
    return _each(line) if len(line) == 1 else _row_in_words(row_of(line))


def _each(line: Line) -> str:
    return _tiles_in_words(
        tuple([p.tile if p.is_own or p.tile is not JOKER else None for p in line])
    )


@lru_cache(maxsize=4096)
def _tiles_in_words(tiles: tuple[Tile | None, ...]) -> str:
    """None is a joker of the table."""
    return listed([tile.words if tile else THE_JOKER for tile in tiles])


def _from(pieces: Line, source: Line) -> str:
    if len(pieces) < len(source):
        return Message("tiles-from", "{tiles} from {row}", tiles=_each(pieces), row=_name(source))
    if len(source) > 1:
        return _name(source)
    return Message("loose-tile", "the loose {tile}", tile=source[0].tile)
