"""From the frames of a camera to signs of what the players did: who reached where, and when.

It knows no names and no rules, and like the tracker it has no clock.
"""

from vision.live.players.observer import Observer
from vision.live.players.settings import Settings
from vision.live.players.signs import (
    Arrangement,
    Change,
    HandsOff,
    Lull,
    Lying,
    Point,
    PoolReach,
    PoolSeen,
    Reach,
    Sign,
    ViewChanged,
)

__all__ = [
    "Arrangement",
    "Change",
    "HandsOff",
    "Lull",
    "Lying",
    "Observer",
    "Point",
    "PoolReach",
    "PoolSeen",
    "Reach",
    "Settings",
    "Sign",
    "ViewChanged",
]
