"""Every point on which rule books differ, as one checked value."""

from dataclasses import dataclass, fields
from enum import StrEnum

from engine.errors import BadInput, quoted
from engine.tiles import FACES, JOKER, Row, Tile
from engine.words import is_one_line, listed

FEWEST_PLAYERS = 2
LONGEST_TEXT = 200  # characters


class Variant(StrEnum):
    TILE = "tile"  # the game in today's boxes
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


class Trump(StrEnum):
    """When the face-up tile of a discard game may be drawn."""

    TO_GO_OUT = "to-go-out"
    ANY_TURN = "any-turn"
    NEVER = "never"


LIMITS = {
    "copies": range(1, 4),
    "jokers": range(5),
    "most_players": range(FEWEST_PLAYERS, 7),
    "rack_size": range(1, 31),
    "initial_meld": range(101),
    "joker_penalty": range(1001),
    "never_opened_penalty": range(1001),
    "blocked_bonus": range(1001),
    "turn_seconds": range(3601),
    "penalty_tiles": range(11),
}


@dataclass(frozen=True, kw_only=True, slots=True)
class Rules:
    """A rule set. The defaults are the current official leaflet's."""

    name: str = "standard"
    summary: str = "The current official leaflet: a freed joker must go into a new meld."
    variant: Variant = Variant.TILE

    copies: int = 2  # of each numbered tile
    jokers: int = 2
    most_players: int = 4
    rack_size: int = 14

    initial_meld: int = 30
    table_play_on_opening: bool = False  # in the turn of the initial meld, once it is down

    joker_release: JokerRelease = JokerRelease.FREE
    joker_reuse: JokerReuse = JokerReuse.NEW_MELD
    locked_joker_melds: bool = False

    turn_seconds: int = 60  # 0 for no timer
    penalty_tiles: int = 3  # drawn after a rearrangement that fails

    joker_penalty: int = 30
    never_opened_penalty: int = 0  # in place of the rack's value; doubled if they could have
    match_ranking: MatchRanking = MatchRanking.WINS

    # Only the discard games have these.
    joker_swap: bool = True
    trump: Trump = Trump.TO_GO_OUT

    # Only the International game has these.
    blocked_bonus: int = 0  # in place of the rack's value, for not having melded
    round_up_racks: bool = False  # to a multiple of ten

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(
                self, field.name, _checked(field.name, getattr(self, field.name), field.default)
            )
        if self.most_players * self.rack_size >= self.tile_count:
            raise BadInput(
                f"{self.tile_count} tiles are too few to deal {self.rack_size} each to "
                f"{self.most_players} players. Lower most_players or rack_size."
            )

    @property
    def has_discards(self) -> bool:
        return self.variant is not Variant.TILE

    @property
    def low_score_wins(self) -> bool:
        return self.variant is Variant.INTERNATIONAL

    @property
    def tile_count(self) -> int:
        return (len(FACES) - 1) * self.copies + self.jokers

    @property
    def tiles(self) -> Row:
        """The whole set."""
        return tuple(face for face in FACES for _ in range(self.copies_of(face)))

    def copies_of(self, tile: Tile) -> int:
        return self.jokers if tile == JOKER else self.copies


def _checked(name: str, value: object, default: object) -> object:
    """The value as its field's type, which is that of the field's default."""
    if isinstance(default, StrEnum):
        choices = type(default)
        if isinstance(value, str) and value in list(choices):
            return choices(value)
        expected = listed(map(quoted, choices), "or")
    elif isinstance(default, bool):
        if isinstance(value, bool):
            return value
        expected = "true or false"
    elif isinstance(default, int):
        if type(value) is int and value in LIMITS[name]:
            return value
        expected = f"a whole number from {LIMITS[name][0]} to {LIMITS[name][-1]}"
    else:
        if isinstance(value, str) and 0 < len(value) <= LONGEST_TEXT and is_one_line(value):
            return value
        expected = f"one line of text, {LONGEST_TEXT} characters at most"
    raise BadInput(f"{name} must be {expected}, not {quoted(str(value))}.")
