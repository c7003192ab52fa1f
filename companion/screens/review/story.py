"""A finished round, with all that was worked out about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.game.match import Result
from engine.messages import joined, phrase
from engine.moments import Moment, moments
from engine.review import Recalled, ReviewedTurn, review_round
from engine.tiles import Row
from engine.words import listed


@dataclass(frozen=True)
class Story:
    result: Result
    title: str
    colours: Mapping[str, str]  # of the players
    recalled: Recalled
    coached: tuple[str, ...]  # the players whose misses are looked for
    turns: list[ReviewedTurn] = field(init=False)
    moments: list[Moment] = field(init=False)

    def __post_init__(self) -> None:
        """This is the slow part."""
        turns = review_round(self.result, self.recalled)
        object.__setattr__(self, "turns", turns)
        object.__setattr__(self, "moments", moments(self.result, turns, self.coached))

    def with_draw(self, turn: ReviewedTurn, tiles: Row) -> "Story":
        drawn = {**self.recalled.drawn, turn.before.length: tiles}
        return replace(self, recalled=replace(self.recalled, drawn=drawn))

    def next_untold_draw(self, turn: ReviewedTurn) -> ReviewedTurn | None:
        """The first, from this turn on, that leaves its player's rack in doubt."""
        own = (each for each in self.turns[turn.number - 1 :] if each.player == turn.player)
        return next((each for each in own if each.draw.choices), None)

    @property
    def outcome(self) -> str:
        if out := self.result.round.gone_out:
            return phrase("{player} went out in turn {turn}.", player=out, turn=len(self.turns))
        winners = self.result.score.winners
        return joined(
            phrase("Nobody went out.") if self.result.round.is_blocked else "",
            phrase("Won by {players}.", players=listed(winners)) if winners else "",
        )
