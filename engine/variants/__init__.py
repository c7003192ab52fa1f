"""The games. Each is an object that gives its tiles, melds, turn and scoring.

A rule set names its game and holds the quantities; `Rules.game` is the two together. Everything
else asks `rules.melds`, `rules.turn` and `rules.scoring`, and never which game it is.
"""

from engine.variants.games import VARIANTS, Variant
from engine.variants.scoring import Scoring
from engine.variants.turns import Turn

__all__ = ["VARIANTS", "Scoring", "Turn", "Variant"]
