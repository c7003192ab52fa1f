"""How likely each outcome of each choice is, as counted in logs of rounds whose turns are known."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache
from importlib import resources
from typing import NamedTuple, Self

from companion.following.outcomes import Binned

UNSEEN = 0.2  # is added to every count, so that nothing is impossible
NEIGHBOURS = 0.15  # of a bin's count is added to the next on either side
FILE = "probabilities.json"


class Choice(NamedTuple):
    outcome: StrEnum  # one of its own kind
    given: str

    @property
    def context(self) -> str:
        return f"{type(self.outcome).__name__} | {self.given}"


class Probabilities:
    def __init__(self, counts: Mapping[str, Mapping[str, int]]) -> None:
        self.counts = counts
        self.log = cache(self._log)

    @classmethod
    def counted(cls, choices: Iterable[Choice]) -> Self:
        counts: dict[str, Counter[str]] = {}
        for choice in choices:
            counts.setdefault(choice.context, Counter())[choice.outcome.value] += 1
        return cls(counts)

    def as_json(self) -> str:
        each = sorted(self.counts.items())
        lines = (f'  "{context}": {json.dumps(counts, sort_keys=True)}' for context, counts in each)
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def _log(self, kind: type[StrEnum], choice: Choice) -> float:
        """The kind is there for the cache, to which outcomes of two kinds may be equal."""
        counts = self.counts.get(choice.context, {})
        seen = [counts.get(outcome, 0) for outcome in kind]
        spread = NEIGHBOURS if issubclass(kind, Binned) else 0
        padded = zip([0, *seen], seen, [*seen[1:], 0], strict=False)
        smooth = [count + spread * (less + more) + UNSEEN for less, count, more in padded]
        return math.log(smooth[list(kind).index(choice.outcome)] / sum(smooth))


@cache
def fitted() -> Probabilities:
    return Probabilities(json.loads(resources.files(__package__).joinpath(FILE).read_bytes()))
