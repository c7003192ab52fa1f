"""The likeliest turns, from the signs that the camera sees and the rules.

No single sign is sure, so several accounts of the round are kept, each with a cost, and later signs
may make another the cheapest. Everything here is a pure function of the signs: there is no clock.
"""

from companion.match.inference.guess import Guess, Question, Topic
from companion.match.inference.inference import MOST_SIGNS, Inference
from companion.match.inference.seating import Seating

__all__ = ["MOST_SIGNS", "Guess", "Inference", "Question", "Seating", "Topic"]
