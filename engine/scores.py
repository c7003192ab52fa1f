"""The scores of a finished round."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from engine.errors import BadInput, quoted
from engine.openings import can_open
from engine.referee import Win, check_tiles_exist
from engine.rules import Rules, Variant
from engine.rules.rule_set import FEWEST_PLAYERS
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
    _check_round(racks, rules, never_opened, table)
    if rules.variant is Variant.INTERNATIONAL:
        return _score_international(racks, rules, never_opened, finish)
    costs = {name: _cost(rack, rules, name in never_opened) for name, rack in racks.items()}
    winners = _lowest(costs, racks)
    scores = {name: costs[winners[0]] - cost for name, cost in costs.items()}
    share, odd_points = divmod(-sum(scores.values()), len(winners))
    for seat, name in enumerate(winners):
        scores[name] = share + (seat < odd_points)
    return RoundScore(winners, scores)


def _check_round(
    racks: Mapping[str, Row], rules: Rules, never_opened: Collection[str], table: Table
) -> None:
    if not FEWEST_PLAYERS <= len(racks) <= rules.most_players:
        raise BadInput(
            f"A round has {FEWEST_PLAYERS} to {rules.most_players} players "
            f"under the {rules.name} rules, not {len(racks)}."
        )
    gone_out = [name for name, rack in racks.items() if not rack]
    if len(gone_out) > 1:
        raise BadInput(f"Only one player can go out, but {listed(gone_out)} have empty racks.")
    for name in never_opened:
        if name not in racks:
            raise BadInput(f"{quoted(name)} is not one of the players: {listed(racks)}.")
        if name in gone_out and not rules.has_discards:
            raise BadInput(f"{name} went out, and so must have made the initial meld.")
    where = "The racks and the table" if table else "The racks"
    check_tiles_exist(tiles_of((*racks.values(), *table)), rules, where)


def _cost(rack: Row, rules: Rules, never_opened: bool) -> int:
    if rack and never_opened and rules.never_opened_penalty:
        return rules.never_opened_penalty * (2 if can_open(rack, rules.initial_meld) else 1)
    return rack_value(rack, rules)


def _lowest(costs: dict[str, int], racks: Mapping[str, Row]) -> tuple[str, ...]:
    ranks = {name: (cost, len(racks[name])) for name, cost in costs.items()}
    return tuple(name for name, rank in ranks.items() if rank == min(ranks.values()))


def _score_international(
    racks: Mapping[str, Row], rules: Rules, never_opened: Collection[str], finish: Finish | None
) -> RoundScore:
    scores = {name: rack_value(rack, rules) for name, rack in racks.items()}
    if rules.round_up_racks:
        scores = {name: score + -score % ROUNDED_TO for name, score in scores.items()}
    if all(racks.values()):
        if finish:
            raise BadInput("Nobody went out, so there is no win to score: no rack is empty.")
        if rules.blocked_bonus:
            scores.update(dict.fromkeys(never_opened, -rules.blocked_bonus))
        return RoundScore(_lowest(scores, racks), scores)
    winners = _lowest(scores, racks)
    finish = finish or Finish()
    nobody_melded = all(name in never_opened for name in racks if name not in winners)
    scores[winners[0]] = -_bonus(finish, nobody_melded)
    factor = 2 if finish.joker_discard else 1
    return RoundScore(winners, {name: factor * score for name, score in scores.items()})


def _bonus(finish: Finish, nobody_melded: bool) -> int:
    if finish.win is not Win.HAND:
        if finish.hand_value is not None:
            raise BadInput("Only a win by Hand takes a value: Open and Foot have fixed scores.")
        return FOOT_BONUS if finish.win is Win.FOOT or nobody_melded else OPEN_BONUS
    if not finish.hand_value or abs(finish.hand_value) > HIGHEST_HAND_VALUE:
        raise BadInput(
            f"A win by Hand needs its pattern's value, from 1 to {HIGHEST_HAND_VALUE:,}."
        )
    return abs(finish.hand_value)
