"""The scores of a finished round: what is checked before its game's `Scoring` counts them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import BadInput, quoted
from engine.messages import Message, phrase
from engine.referee import Win, check_tiles_exist
from engine.rules import Rules
from engine.tiles import Row, Table, Tile, tiles_of
from engine.words import listed

# The International game.
OPEN_BONUS = 100
FOOT_BONUS = 200  # also for an Open win before anyone else has melded
HIGHEST_HAND_VALUE = 100_000


@dataclass(frozen=True, slots=True)
class RoundScore:
    winners: tuple[str, ...]  # whoever went out is the first
    scores: dict[str, int]  # in seat order


class Left(NamedTuple):
    """What a player is left with. The lowest wins, and a rack that is empty is the lowest."""

    cost: int
    tiles: int


@dataclass(frozen=True, slots=True)
class Finish:
    """How a round of the International game was won."""

    win: Win = Win.OPEN
    hand_value: int | None = None  # what the players agree that a Hand is worth
    joker_discard: bool = False

    def bonus(self, *, nobody_melded: bool) -> int:
        if self.win is not Win.HAND:
            if self.hand_value is not None:
                raise BadInput(
                    Message(
                        "value-without-hand",
                        "Only a win by Hand takes a value: Open and Foot have fixed scores.",
                    )
                )
            return FOOT_BONUS if self.win is Win.FOOT or nobody_melded else OPEN_BONUS
        if not self.hand_value or abs(self.hand_value) > HIGHEST_HAND_VALUE:
            raise BadInput(
                Message(
                    "hand-without-value",
                    "A win by Hand needs its pattern's value, from 1 to {most:,}.",
                    most=HIGHEST_HAND_VALUE,
                )
            )
        return abs(self.hand_value)


@dataclass(frozen=True, slots=True)
class Ending:
    """All that a round's scores follow from."""

    left: dict[str, Left]  # in seat order
    never_opened: Collection[str]
    could_open: Collection[str]
    finish: Finish | None

    @property
    def gone_out(self) -> str | None:
        return next((name for name, each in self.left.items() if not each.tiles), None)


def tile_value(tile: Tile, rules: Rules) -> int:
    """What the tile costs when it is left on a rack."""
    return rules.scoring.tile_value(tile)


def rack_value(rack: Row, rules: Rules) -> int:
    return sum(map(rules.scoring.tile_value, rack))


def score_round(
    racks: Mapping[str, Row],
    rules: Rules,
    *,
    never_opened: Collection[str] = (),
    table: Table = (),
    finish: Finish | None = None,
) -> RoundScore:
    """Score the racks, given in seat order. With no empty rack, the game was blocked.

    `never_opened` names those who melded nothing. `table` is only checked against the racks.
    """
    _check_players(racks, rules, [name for name, rack in racks.items() if not rack], never_opened)
    where = phrase("The racks and the table") if table else phrase("The racks")
    check_tiles_exist(tiles_of((*racks.values(), *table)), rules, where)
    left = {name: Left(rack_value(rack, rules), len(rack)) for name, rack in racks.items()}
    could_open = [name for name in never_opened if rules.scoring.pays_double(racks[name])]
    return rules.scoring.score(Ending(left, never_opened, could_open, finish))


def score_totals(
    totals: Mapping[str, int],
    rules: Rules,
    *,
    went_out: str | None,
    never_opened: Collection[str] = (),
    could_open: Collection[str] = (),
    fewest: Collection[str] = (),
    finish: Finish | None = None,
) -> RoundScore:
    """As `score_round`, from only what each rack is worth, and 0 for the player who went out.

    A tie goes to those who are named as having the `fewest` tiles, and is otherwise shared.
    `could_open` names those of `never_opened` whose rack held an initial meld.
    """
    _check_players(totals, rules, [] if went_out is None else [went_out], never_opened)
    if went_out is not None and totals[went_out]:
        raise BadInput(
            Message(
                "out-with-tiles", "{name} went out, and so has no tiles to count.", name=went_out
            )
        )
    if any(total < 0 for total in totals.values()):
        raise BadInput(Message("negative-rack", "A rack can't be worth less than nothing."))
    # Only the order of these sizes counts.
    sizes = {name: 0 if name == went_out else 1 if name in fewest else 2 for name in totals}
    left = {name: Left(total, sizes[name]) for name, total in totals.items()}
    return rules.scoring.score(Ending(left, never_opened, could_open, finish))


def _check_players(
    players: Collection[str], rules: Rules, gone_out: list[str], never_opened: Collection[str]
) -> None:
    rules.scoring.check_players(len(players))
    if len(gone_out) > 1:
        raise BadInput(
            Message(
                "two-went-out",
                "Only one player can go out, but {names} have empty racks.",
                names=listed(gone_out),
            )
        )
    for name in (*gone_out, *never_opened):
        if name not in players:
            raise BadInput(
                Message(
                    "no-such-player",
                    "{name} is not one of the players: {players}.",
                    name=quoted(name),
                    players=listed(players),
                )
            )
        if name in gone_out and name in never_opened and not rules.scoring.wins:
            raise BadInput(
                Message(
                    "out-without-opening",
                    "{name} went out, and so must have made the initial meld.",
                    name=name,
                )
            )
