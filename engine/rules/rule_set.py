"""Every point on which rule books differ, as one checked value."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass, fields
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from engine.errors import BadInput
from engine.melds import Melds
from engine.messages import Message, phrase
from engine.tiles import JOKERS, NUMBERED, Row, Tile

if TYPE_CHECKING:
    from engine import variants

FEWEST_PLAYERS = 2
OF_EACH_SPECIAL_JOKER = 2  # in a set of Twist, whatever its other tiles
_LEAFLET = phrase("The current official leaflet: a freed joker must go into a new meld.")


class VariantName(StrEnum):
    """How rule files and stored matches name the games of `engine.variants`."""

    TILE = "tile"  # the game in today's boxes
    TWIST = "twist"
    AMERICAN = "american"
    INTERNATIONAL = "international"


class JokerRelease(StrEnum):
    FREE = "free"
    RACK_TILE = "rack-tile"


class JokerReuse(StrEnum):
    ANY_MELD = "any-meld"
    NEW_MELD = "new-meld"
    TWO_RACK_TILES = "two-rack-tiles"


class MatchRanking(StrEnum):
    WINS = "wins"  # and then points
    POINTS = "points"
    LOWEST_TOTAL = "lowest-total"


class Trump(StrEnum):
    """When the face-up tile of a discard game may be drawn."""

    TO_GO_OUT = "to-go-out"
    ANY_TURN = "any-turn"
    NEVER = "never"


class Box(StrEnum):
    """The sets on sale. Any rule book can be played with either."""

    CLASSIC = "classic"
    SIX_PLAYERS = "six-players"


BOXES: dict[Box, dict[str, Any]] = {
    Box.CLASSIC: {"copies": 2, "jokers": 2, "most_players": 4},
    Box.SIX_PLAYERS: {"copies": 3, "jokers": 4, "most_players": 6},
}

LIMITS = {
    "copies": range(1, 4),
    "jokers": range(5),
    "most_players": range(FEWEST_PLAYERS, 7),
    "rack_size": range(1, 31),
    "initial_meld": range(301),
    "joker_penalty": range(1001),
    "never_opened_penalty": range(1001),
    "never_melded_score": range(1001),
    "blocked_bonus": range(1001),
    "going_out_bonus": range(1001),
    "second_place_bonus": range(1001),
    "loss_cap": range(1001),
    "turn_seconds": range(3601),
    "penalty_tiles": range(11),
}
LARGEST_SET = (
    len(NUMBERED) * LIMITS["copies"][-1]
    + LIMITS["jokers"][-1]
    + OF_EACH_SPECIAL_JOKER * len(JOKERS[1:])
)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A rule set. The defaults are the current official leaflet's."""

    name: str = "standard"
    summary: str = _LEAFLET
    variant: VariantName = VariantName.TILE

    copies: int = 2  # of each numbered tile
    jokers: int = 2  # plain ones
    most_players: int = 4
    rack_size: int = 14

    high_one: bool = False  # a 1 may follow 13
    initial_meld: int = 30
    joker_in_initial_meld: bool = True
    table_play_on_opening: bool = False  # in the turn of the initial meld, once it is down

    joker_release: JokerRelease = JokerRelease.FREE
    joker_reuse: JokerReuse = JokerReuse.NEW_MELD
    locked_joker_melds: bool = False

    turn_seconds: int = 60  # 0 for no timer
    penalty_tiles: int = 3  # drawn after a rearrangement that fails

    joker_penalty: int = 30
    never_opened_penalty: int = 0  # in place of the rack's value; doubled if they could have
    whole_racks_when_blocked: bool = False  # losers pay that, not the difference to the lowest
    match_ranking: MatchRanking = MatchRanking.WINS
    partners: bool = False  # who sit opposite, and win and lose together
    going_out_bonus: int = 0
    second_place_bonus: int = 0
    loss_cap: int = 0  # the most that a round costs; 0 for no limit

    # Only the discard games have these.
    joker_swap: bool = True
    trump: Trump = Trump.TO_GO_OUT

    # Only the International game has these.
    never_melded_score: int = 0  # in place of the rack's value
    blocked_bonus: int = 0  # in place of the rack's value, for not having melded
    round_up_racks: bool = False  # to a multiple of ten

    # For values written in the code. Pydantic takes as long to load as a typed command to run.
    trusted: InitVar[bool] = False

    def __post_init__(self, trusted: bool) -> None:
        if not trusted:
            from engine.rules.schema import validated

            given = {field.name: getattr(self, field.name) for field in fields(self)}
            for name, value in validated(given).items():
                if value != given[name] or isinstance(value, StrEnum):  # a Message stays one
                    object.__setattr__(self, name, value)
            self.dealable()

    def dealable(self) -> Self:
        """The same rules, unless their tiles are too few for a deal."""
        if self.most_players * self.rack_size >= self.tile_count:
            raise BadInput(
                Message(
                    "too-few-to-deal",
                    "{tiles} tiles are too few to deal {each} each to {players} players. "
                    "Lower most_players or rack_size.",
                    tiles=self.tile_count,
                    each=self.rack_size,
                    players=self.most_players,
                )
            )
        return self

    @cached_property
    def game(self) -> "variants.Variant":
        """The game that is played, with these quantities."""
        from engine.variants import VARIANTS  # which are made of the referee and the scores

        return VARIANTS[self.variant](self)

    @cached_property
    def melds(self) -> Melds:
        return self.game.melds

    @cached_property
    def turn(self) -> "variants.Turn":
        return self.game.turn

    @cached_property
    def scoring(self) -> "variants.Scoring":
        return self.game.scoring

    @property
    def low_score_wins(self) -> bool:
        return self.scoring.low_wins

    @property
    def box(self) -> Box | None:
        """None for a set that house rules have changed."""
        own = {name: getattr(self, name) for name in BOXES[Box.CLASSIC]}
        return next((box for box, contents in BOXES.items() if contents == own), None)

    @property
    def tile_count(self) -> int:
        return len(self.tiles)

    @cached_property
    def tiles(self) -> Row:
        """The whole set."""
        return tuple(self.game.tile_set.elements())

    def copies_of(self, tile: Tile) -> int:
        return self.game.tile_set[tile]

    def check_faces(self, tiles: Iterable[Tile]) -> None:
        """Refuse a tile of another game."""
        if reason := self.melds.foreign(tiles):
            raise BadInput(reason)

    def for_initial_meld(self, rack: Row) -> Row:
        """The tiles of a rack that an initial meld may be made of."""
        return tuple(tile for tile in rack if self.joker_in_initial_meld or not tile.is_joker)

    def check_player_count(self, count: int) -> None:
        if not FEWEST_PLAYERS <= count <= self.most_players:
            raise BadInput(
                Message(
                    "player-count",
                    "These rules are for {fewest} to {most} players, not {given}.",
                    fewest=FEWEST_PLAYERS,
                    most=self.most_players,
                    given=count,
                )
            )
