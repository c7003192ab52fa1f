"""A player under another name, in everything that happened."""

from dataclasses import fields, replace
from typing import Any

from engine.game.events import Event
from engine.game.players import name_key


def renamed(event: Event, old: str, new: str) -> Event:
    """Every plain text in an event is a player's name, so no kind of event needs its own case."""

    def within(value: Any) -> Any:
        if type(value) is str:
            return new if name_key(value) == name_key(old) else value
        if isinstance(value, tuple):
            return tuple(map(within, value))
        if isinstance(value, dict):
            return {within(key): within(each) for key, each in value.items()}
        return renamed(value, old, new) if isinstance(value, Event) else value

    changes = {field.name: within(getattr(event, field.name)) for field in fields(event)}
    return replace(event, **changes)
