"""The turn in progress: the table as it lies now, set against the table as it was recorded."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from companion.layout import Layout
from engine.errors import BadInput
from engine.game import Round, amendments, events
from engine.game.events import Source
from engine.melds import SHORTEST_MELD
from engine.referee import FaultCode, Verdict, judge, judge_discard_turn
from engine.tiles import Row, Table, Tile, sorted_tiles, tiles_of, without

FEWEST_SWEPT = 6  # tiles; a player may well hold a few while rearranging


@dataclass(frozen=True)
class Play:
    round: Round
    layout: Layout
    # The rest are the discard games'.
    source: Source = Source.POOL
    discard: Tile | None = None
    unseen: int = 0

    @cached_property
    def verdict(self) -> Verdict:
        return self.verdict_for(self.round.to_play)

    def verdict_for(self, player: str) -> Verdict:
        state, table = self.round, self.layout.table
        opening = player not in state.opened
        if not state.rules.has_discards:
            return judge(state.table, table, state.rules, opening=opening, accepted=state.accepted)
        return judge_discard_turn(
            state.table,
            table,
            state.rules,
            opening=opening,
            discard=self.discard,
            rack=state.racks[player] + 1 - self.unseen,
            drew_trump=self.source is Source.TRUMP,
            accepted=state.accepted,
        )

    @cached_property
    def table_changed(self) -> bool:
        return not same_rows(self.layout.table, self.round.table)

    @property
    def is_begun(self) -> bool:
        return self.table_changed or self.discard is not None or self.unseen > 0

    @property
    def only_tidied(self) -> bool:
        """Nothing was played, and every row is still a meld: a draw may follow."""
        return [fault.code for fault in self.verdict.faults] == [FaultCode.NOTHING_PLAYED]

    @property
    def looks_unfinished(self) -> bool:
        """Whether its faults are those of a move half made, rather than of a mistake."""
        halfway = (FaultCode.TILE_TAKEN, FaultCode.OPENING_TOO_LOW, FaultCode.NO_DISCARD)
        return any(
            fault.code in halfway
            or (fault.code is FaultCode.ILLEGAL_MELD and len(fault.tiles) < SHORTEST_MELD)
            for fault in self.verdict.faults
        )

    @cached_property
    def is_swept(self) -> bool:
        gone, down = len(self._missing(self.layout)), len(tiles_of(self.round.table))
        return gone >= FEWEST_SWEPT and 2 * gone > down

    @property
    def is_first(self) -> bool:
        return not self.round.table and self.round.last_turn is None

    @property
    def shows_old_melds(self) -> bool:
        """Melds on a table that has just been dealt can only be the last round's."""
        return self.is_first and any(len(row) >= SHORTEST_MELD for row in self.layout.rows)

    @property
    def shows_only_singles(self) -> bool:
        """As the tiles lie that were turned up to settle who starts."""
        return self.is_first and not self.discard and all(len(r) == 1 for r in self.layout.rows)

    def uncounted(self, layout: Layout) -> int:
        """How many more tiles a picture shows than the record has, where some were only counted."""
        state = self.round
        down = len(tiles_of(state.table)) + state.unseen
        return max(len(layout.tiles) - down, 0) if state.unseen else 0

    def turn(self, player: str) -> events.Played | events.Discarded:
        verdict, table = self.verdict_for(player), self.layout.table
        if not self.round.rules.has_discards:
            return events.Played(player, table, overruled=not verdict.legal)
        return events.Discarded(
            player, table, self.discard, self.source, self.unseen, verdict.win, not verdict.legal
        )

    def given_to(self, player: str) -> tuple[events.MovesAmended, bool]:
        """This play, or if there is none the last one, as another player's; and if it stands.

        It is judged afresh. If it is illegal as theirs, only the draws before it are recorded.
        """
        play = self
        if not self.is_begun or self.only_tidied:
            last = self.round.last_turn
            if not (last and last.previous and isinstance(last.move, events.Played)):
                raise BadInput("There is no play to give to anyone.")
            play = Play(last.previous, Layout.of(last.table))
            if last.move.unseen or last.move.overruled or play.verdict_for(player).legal:
                return amendments.reassigned(last, player), True
        stands = play.verdict_for(player).legal
        moves = (*amendments.draws_until(play.round, player), *[play.turn(player)] * stands)
        return events.MovesAmended(play.round.length, self.round.length, moves), stands

    def with_discards(self, before: Row, now: Row) -> "Play":
        """With the draw and the discard that follow from what the discard area holds."""
        new, gone = without(now, before), without(before, now)
        source = Source.TRUMP if self.source is Source.TRUMP else Source.POOL
        if before and self.round.discards and before[-1] in gone:
            source = Source.DISCARD
        return replace(self, discard=new[-1] if new else None, source=source)

    def record_after_edit(self, edited: Layout, *, seen_by_camera: bool) -> Table:
        """The recorded table, mended where an edit shows that it was misread.

        Changing or removing a recorded tile corrects the record; adding one is part of the turn.
        Splitting and joining correct it only if a camera made the rows and no turn is begun.
        """
        misread = without(self._missing(edited), self._missing(self.layout))
        told = list(without(edited.tiles, self.layout.tiles))
        if not self.table_changed and (misread or (seen_by_camera and not told)):
            return edited.table
        rows = [list(row) for row in self.round.table]
        for tile in misread:
            row = min((row for row in rows if tile in row), key=lambda r: tuple(r) in edited.table)
            place = row.index(tile)
            row[place : place + 1] = [told.pop()] if told else []
        return tuple(tuple(row) for row in rows if row)

    def _missing(self, layout: Layout) -> Row:
        return without(tiles_of(self.round.table), layout.tiles)


def same_rows(one: Table, other: Table) -> bool:
    return Counter(map(sorted_tiles, one)) == Counter(map(sorted_tiles, other))
