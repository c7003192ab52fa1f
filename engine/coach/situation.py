"""All that a player can know, and their questions about it, answered in the coach's one voice."""

from dataclasses import dataclass, replace

from engine.coach.odds import draw_odds
from engine.coach.policy import advise
from engine.hints import Advice, Goal, Position, Rung, advise_draw, hint, ladder, thrifty_hint
from engine.hints.position import as_far_as_shown, not_all_shown
from engine.messages import Message
from engine.rules import MatchRanking
from engine.scores import rack_value
from engine.tiles import Row, Tile, jokers_in, sorted_tiles


@dataclass(frozen=True, slots=True)
class Situation:
    position: Position
    rack_sizes: tuple[int, ...] = ()  # the others', in turn order
    discards: Row = ()  # the latest last
    trump: Tile | None = None
    lost: Row = ()  # from the set
    ranking: MatchRanking | None = None  # of the match, if it is not as the rules have it

    @property
    def is_before_draw(self) -> bool:
        """In a discard game, where the tile still to be drawn counts as one that is not shown."""
        return 0 < self.position.unshown <= self.position.rules.turn.drawn_first

    def best(self) -> Advice:
        """What to do next."""
        return self.what_to_draw() if self.is_before_draw else self.rung(Rung.BEST_MOVE)

    def rung(self, rung: Rung) -> Advice:
        coached = advise(self.position, self.rack_sizes, self.position.pool, self.ranking)
        return ladder(self.position, rung, coached)

    def most(self, goal: Goal = Goal.TILES) -> Advice:
        """All that can be played, whether or not the coach would."""
        position = self.position
        move = thrifty_hint(position) if goal is Goal.TILES else hint(position, goal)
        if not move.played:
            if position.unshown or move.discard or not position.solve().played:
                return self.rung(Rung.BEST_MOVE)
            text = Message(
                "only-the-joker", "Only a joker can be played, and it is worth more later."
            )
            return Advice(text, jokers_in(position.rack))
        if goal is Goal.TILES:
            text = Message.plural(
                "most-tiles",
                "You can play {count} tile.",
                "You can play {count} tiles.",
                len(move.played),
            )
        else:
            text = Message.plural(
                "most-points",
                "You can shed {count} point.",
                "You can shed {count} points.",
                rack_value(move.played, position.rules),
            )
        return as_far_as_shown(position, Advice(text, move.played, move))

    def odds(self) -> Advice:
        """Its tiles are those that would help, not the rack's."""
        if self.position.unshown:
            return not_all_shown(self.position)
        found = draw_odds(self.position, self.discards + self.lost)
        return Advice(found.text, sorted_tiles(found.tiles))

    def what_to_draw(self) -> Advice:
        before = replace(self.position, unshown=max(self.position.unshown - 1, 0))
        if before.unshown:
            return not_all_shown(before)
        return advise_draw(before, self.discards[-1] if self.discards else None, self.trump)
