"""What the set-up screen remembers for next time."""

from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any, Self

from engine.errors import BadInput
from engine.notation import format_row, parse_row
from engine.rules import Rules, house_rules
from engine.tiles import Row


@dataclass(frozen=True, kw_only=True)
class Preferences:
    players: tuple[str, ...] = ()
    preset: str = "relaxed"
    house: dict[str, str | int | bool] = field(default_factory=dict)  # changes to the preset
    lost: Row = ()
    camera: str = ""  # a source of the feed, or none
    countdown: int = 5  # seconds before a turn passes by itself; 0 for never
    sounds: bool = True
    theme: str = "system"
    learners: tuple[str, ...] = ()  # who may have hints

    @property
    def rules(self) -> Rules:
        changes = {"name": self.preset, **self.house} if self.house else {}
        return house_rules({"base": self.preset, **changes})

    def stored(self) -> dict[str, object]:
        return vars(self) | {"lost": format_row(self.lost)}

    @classmethod
    def restored(cls, stored: Any) -> Self:
        """Preferences are not worth an error: if they can't be read, they are the defaults."""
        with suppress(BadInput, LookupError, TypeError):
            known = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
            known |= {name: tuple(known[name]) for name in ("players", "learners")}
            known["lost"] = parse_row(known["lost"])
            kept = cls(**known)
            if kept.rules and isinstance(kept.countdown, int):
                return kept
        return cls()
