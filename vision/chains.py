"""Tiles linked into rows, each with at most one neighbour on either side."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

Chain = tuple[int, ...]  # a number for each of a row's tiles


def linked(
    ids: Iterable[int],
    links: Iterable[Sequence[int]],
    may_join: Callable[[Chain, Chain], bool] = lambda left, right: True,
) -> list[Chain]:
    """Join end to end, in order, passing over any link that would branch or close a loop."""
    chain_of: dict[int, Chain] = {each: (each,) for each in ids}
    for one, other in links:
        left, right = chain_of[one], chain_of[other]
        if left is right:
            continue
        left = left if left[-1] == one else left[::-1]
        right = right if right[0] == other else right[::-1]
        if (left[-1], right[0]) == (one, other) and may_join(left, right):
            joined = left + right
            chain_of.update(dict.fromkeys(joined, joined))
    return list(dict.fromkeys(chain_of.values()))


def overruled(found: Sequence[Chain], told: Sequence[Chain], ids: Collection[int]) -> list[Chain]:
    """Rows that hold each id once. Between two told tiles the player decides, elsewhere geometry,
    so that a corrected row can still be added to."""
    spoken = {each for row in told for each in row}
    links = [(a, b) for row in told for a, b in pairwise(row) if a in ids and b in ids]
    links += [(a, b) for row in found for a, b in pairwise(row) if not {a, b} <= spoken]
    return linked(ids, links)
