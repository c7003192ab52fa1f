"""What the players have chosen, which is remembered for next time."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, TypeAdapter, ValidationError

from engine.errors import BadInput
from engine.game.events import Handicap
from engine.game.players import name_key
from engine.notation import format_row, parse_row
from engine.rules import Box, Rules, house_rules, in_box
from engine.rules.rule_set import LIMITS
from engine.tiles import Row

WrittenRow = Annotated[
    Row, PlainValidator(lambda text: parse_row(str(text))), PlainSerializer(format_row)
]


@dataclass(frozen=True, kw_only=True)
class Preferences:
    players: tuple[str, ...] = ()
    preset: str = "relaxed"
    house: dict[str, bool | int | str] = field(default_factory=dict)  # changes to the preset
    lost: WrittenRow = ()
    camera: str = ""  # a source of the feed, or none
    follow_turns: bool = True  # by the players' arms; if not, by presses and the countdown
    countdown: int = 5  # seconds before a turn passes by itself; 0 for never
    pad_seconds: int = 0  # for a turn on the score pad; 0 for no timer
    sounds: bool = True
    theme: str = "system"
    learners: tuple[str, ...] = ()  # who may have hints
    handicaps: dict[str, Handicap] = field(default_factory=dict)  # of learners

    @property
    def rules(self) -> Rules:
        changes = {"name": self.preset, **self.house} if self.house else {}
        return house_rules({"base": self.preset, **changes})

    @property
    def pad_rules(self) -> Rules:
        """Nobody who only keeps score is asked which box they have, or turned away from it."""
        rules = self.rules
        if len(self.players) > rules.most_players:
            rules = in_box(rules, Box.SIX_PLAYERS)
        seats = min(LIMITS["most_players"][-1], (rules.tile_count - 1) // rules.rack_size)
        return replace(rules, most_players=seats)

    def with_name(self, old: str, new: str) -> "Preferences":
        def spelt(name: str) -> str:
            return new if name_key(name) == name_key(old) else name

        return replace(
            self,
            players=tuple(dict.fromkeys(map(spelt, self.players))),
            learners=tuple(dict.fromkeys(map(spelt, self.learners))),
            handicaps={spelt(name): handicap for name, handicap in self.handicaps.items()},
        )

    def stored(self) -> Any:
        return _STORED.dump_python(self, mode="json")

    @staticmethod
    def restored(stored: object) -> "Preferences":
        """Preferences are not worth an error: if they can't be read, they are the defaults."""
        with suppress(ValidationError, BadInput):
            if (kept := _STORED.validate_python(stored)).rules:
                return kept
        return Preferences()


_STORED = TypeAdapter(Preferences)
