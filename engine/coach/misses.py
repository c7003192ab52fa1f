"""After a round: the turns on which more could have been played."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.hints import Hint, Position, hint
from engine.tiles import Row
from engine.words import counted, tiles_in_words


@dataclass(frozen=True, slots=True)
class PlayedTurn:
    number: int
    position: Position  # as the player faced it; in a discard game, after the draw
    played: Row


@dataclass(frozen=True, slots=True)
class Miss:
    number: int
    text: str
    hint: Hint
    position: Position
    was_win: bool


def review(turns: Iterable[PlayedTurn]) -> list[Miss]:
    return [miss for turn in turns if (miss := _miss(turn))]


def _miss(turn: PlayedTurn) -> Miss | None:
    position = turn.position
    if len(hint(position, quick=True).played) <= len(turn.played):
        return None
    best = hint(position)
    was_win = bool(best.win) or len(best.played) == len(position.rack)
    tiles = tiles_in_words(best.played)
    if was_win:
        text = f"You could have gone out, by playing {tiles}."
    elif turn.played:
        text = f"You played {counted(len(turn.played), 'tile')}, and could have played {tiles}."
    else:
        text = f"You could have {'opened with' if position.opening else 'played'} {tiles}."
    return Miss(turn.number, text, best, position, was_win)
