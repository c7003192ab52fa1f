"""All that a player can know, and their questions about it, answered in the coach's one voice."""

from dataclasses import dataclass, replace

from engine.coach.odds import draw_odds
from engine.coach.policy import KEEP_JOKER, advise
from engine.hints import Advice, Goal, Position, Rung, advise_draw, hint, ladder, thrifty_hint
from engine.messages import Message, joined
from engine.scores import rack_value
from engine.tiles import Row, Tile, jokers_in, sorted_tiles


@dataclass(frozen=True, slots=True)
class Situation:
    position: Position
    rack_sizes: tuple[int, ...] = ()  # the others', in turn order
    discards: Row = ()  # the latest last
    trump: Tile | None = None
    lost: Row = ()  # from the set

    def rung(self, rung: Rung) -> Advice:
        coached = advise(self.position, self.rack_sizes, self.position.pool)
        return ladder(self.position, rung, coached)

    def most(self, goal: Goal = Goal.TILES) -> Advice:
        """All that can be played, whether or not the coach would."""
        position = self.position
        move = thrifty_hint(position) if goal is Goal.TILES else hint(position, goal)
        if not move.played:
            if move.discard or not position.solve().played:
                return self.rung(Rung.BEST_MOVE)
            text = Message("only-the-joker", "Only a joker can be played.")
            return Advice(joined(text, KEEP_JOKER), jokers_in(position.rack))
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
        return Advice(text, move.played, move)

    def odds(self) -> Advice:
        """Its tiles are those that would help, not the rack's."""
        found = draw_odds(self.position, self.discards + self.lost)
        return Advice(found.text, sorted_tiles(found.tiles))

    def what_to_draw(self) -> Advice:
        """In a discard game, where the tile still to be drawn counts as one that is not shown."""
        before = replace(self.position, unshown=max(self.position.unshown - 1, 0))
        return advise_draw(before, self.discards[-1] if self.discards else None, self.trump)
