"""The scores of a finished round."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import BadInput, quoted
from engine.messages import Message, phrase
from engine.openings import can_open
from engine.referee import Win, check_tiles_exist
from engine.rules import Rules, Variant
from engine.tiles import Row, Table, Tile, tiles_of
from engine.words import listed

# The International game.
COURT_NUMBERS = (1, 11, 12, 13)
COURT_VALUE = 10
ROUNDED_TO = 10
OPEN_BONUS = 100
FOOT_BONUS = 200  # also for an Open win before anyone else has melded
HIGHEST_HAND_VALUE = 100_000


@dataclass(frozen=True, slots=True)
class RoundScore:
    winners: tuple[str, ...]
    scores: dict[str, int]  # in seat order


class _Left(NamedTuple):
    """What a player is left with. The lowest wins, and a rack that is empty is the lowest."""

    cost: int
    tiles: int


@dataclass(frozen=True, slots=True)
class Finish:
    """How a round of the International game was won."""

    win: Win = Win.OPEN
    hand_value: int | None = None  # what the players agree that a Hand is worth
    joker_discard: bool = False


def tile_value(tile: Tile, rules: Rules) -> int:
    """What the tile costs when it is left on a rack."""
    if tile.is_joker:
        return rules.joker_penalty
    is_court = rules.variant is Variant.INTERNATIONAL and tile.number in COURT_NUMBERS
    return COURT_VALUE if is_court else tile.number


def rack_value(rack: Row, rules: Rules) -> int:
    return sum(tile_value(tile, rules) for tile in rack)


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
    left = {name: _Left(rack_value(rack, rules), len(rack)) for name, rack in racks.items()}
    could_open = [
        name
        for name in never_opened
        if rules.never_opened_penalty and can_open(racks[name], rules.initial_meld, rules.high_one)
    ]
    return _score(left, rules, never_opened, could_open, finish)


def score_totals(
    totals: Mapping[str, int],
    rules: Rules,
    *,
    went_out: str | None,
    never_opened: Collection[str] = (),
    could_open: Collection[str] = (),
    fewest: str | None = None,
    finish: Finish | None = None,
) -> RoundScore:
    """As `score_round`, from only what each rack is worth, and 0 for the player who went out.

    A tie goes to the player named as having the `fewest` tiles, and is otherwise shared.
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
    sizes = {fewest: 1, went_out: 0}  # only their order counts
    left = {name: _Left(total, sizes.get(name, 2)) for name, total in totals.items()}
    return _score(left, rules, never_opened, could_open, finish)


def _check_players(
    players: Collection[str], rules: Rules, gone_out: list[str], never_opened: Collection[str]
) -> None:
    rules.check_player_count(len(players))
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
        if name in gone_out and name in never_opened and not rules.has_discards:
            raise BadInput(
                Message(
                    "out-without-opening",
                    "{name} went out, and so must have made the initial meld.",
                    name=name,
                )
            )


def _score(
    left: dict[str, _Left],
    rules: Rules,
    never_opened: Collection[str],
    could_open: Collection[str],
    finish: Finish | None,
) -> RoundScore:
    if rules.variant is Variant.INTERNATIONAL:
        return _score_international(left, rules, never_opened, finish)
    costs = {name: each.cost for name, each in left.items()}
    for name in never_opened:
        if rules.never_opened_penalty and left[name].tiles:
            costs[name] = rules.never_opened_penalty * (2 if name in could_open else 1)
    winners = _lowest(costs, left)
    let_off = 0 if rules.whole_racks_when_blocked else costs[winners[0]]
    scores = {name: 0 if name in winners else let_off - cost for name, cost in costs.items()}
    share, odd_points = divmod(-sum(scores.values()), len(winners))
    for seat, name in enumerate(winners):
        scores[name] = share + (seat < odd_points)
    return RoundScore(winners, scores)


def _lowest(costs: dict[str, int], left: dict[str, _Left]) -> tuple[str, ...]:
    ranks = {name: _Left(cost, left[name].tiles) for name, cost in costs.items()}
    return tuple(name for name, rank in ranks.items() if rank == min(ranks.values()))


def _score_international(
    left: dict[str, _Left], rules: Rules, never_opened: Collection[str], finish: Finish | None
) -> RoundScore:
    scores = {name: each.cost for name, each in left.items()}
    if rules.round_up_racks:
        scores = {name: score + -score % ROUNDED_TO for name, score in scores.items()}
    if rules.never_melded_score:
        scores |= {name: rules.never_melded_score for name in never_opened if left[name].tiles}
    if all(each.tiles for each in left.values()):
        if finish:
            raise BadInput(
                Message(
                    "win-when-blocked",
                    "Nobody went out, so there is no win to score: no rack is empty.",
                )
            )
        if rules.blocked_bonus:
            scores.update(dict.fromkeys(never_opened, -rules.blocked_bonus))
        return RoundScore(_lowest(scores, left), scores)
    winners = _lowest(scores, left)
    finish = finish or Finish()
    nobody_melded = all(name in never_opened for name in left if name not in winners)
    scores[winners[0]] = -_bonus(finish, nobody_melded)
    factor = 2 if finish.joker_discard else 1
    return RoundScore(winners, {name: factor * score for name, score in scores.items()})


def _bonus(finish: Finish, nobody_melded: bool) -> int:
    if finish.win is not Win.HAND:
        if finish.hand_value is not None:
            raise BadInput(
                Message(
                    "value-without-hand",
                    "Only a win by Hand takes a value: Open and Foot have fixed scores.",
                )
            )
        return FOOT_BONUS if finish.win is Win.FOOT or nobody_melded else OPEN_BONUS
    if not finish.hand_value or abs(finish.hand_value) > HIGHEST_HAND_VALUE:
        raise BadInput(
            Message(
                "hand-without-value",
                "A win by Hand needs its pattern's value, from 1 to {most:,}.",
                most=HIGHEST_HAND_VALUE,
            )
        )
    return abs(finish.hand_value)
