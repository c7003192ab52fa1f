"""How likely each outcome of each choice is, as counted in logs of rounds whose turns are known."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache
from importlib import resources
from typing import NamedTuple, Self

UNSEEN = 0.2  # is added to every count, so that nothing is impossible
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
        total = sum(counts.values()) + UNSEEN * len(kind)
        return math.log((counts.get(choice.outcome, 0) + UNSEEN) / total)


@cache
def fitted() -> Probabilities:
    return Probabilities(json.loads(resources.files(__package__).joinpath(FILE).read_bytes()))
