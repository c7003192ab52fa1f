"""The move being made: the table as it lies now, set against the table as it was recorded."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, combinations, islice

from companion.layout import Layout
from engine.errors import BadInput
from engine.game import Round, amendments, events
from engine.game.events import Source
from engine.game.provenance import as_shown, mended, rows_without
from engine.hints.questions import progress_in_words
from engine.melds import SHORTEST_MELD
from engine.messages import Message
from engine.referee import FaultCode, Verdict, check_table
from engine.referee.opening import opening_worth
from engine.rules import Rules
from engine.tiles import Row, Table, Tile, tiles_of, without

FEWEST_SWEPT = 6  # tiles; a player may well hold a few while rearranging
MOST_TRIED, MOST_WAYS = 2000, 6  # sets of melds, in seeking those that were only counted


@dataclass(frozen=True)
class Sight:
    """What the camera last settled on."""

    layout: Layout
    discards: Row | None = None  # None if no area is marked for them
    outside: Row = ()  # tiles that lie outside the marked areas

    def with_rows_outside(self, recorded: Table) -> Layout:
        """Recorded rows that a marked area cuts off are still there: nobody has taken them."""
        layout, outside = self.layout, self.outside
        for row in rows_without(recorded, layout.table) if outside else ():
            loose = rows_without(layout.table, recorded)
            part = max((each for each in loose if not without(each, row)), key=len, default=())
            rest = without(row, part)
            if rest and not without(rest, outside):
                kept = layout.without_row(layout.table.index(part)) if part else layout
                layout, outside = Layout(kept.rows + Layout.of([row]).rows), without(outside, rest)
        return layout


@dataclass(frozen=True)
class Play:
    round: Round
    layout: Layout
    unseen: int = 0  # more tiles of this turn, which were only counted
    # The rest are the discard games'.
    source: Source = Source.POOL
    discard: Tile | None = None
    is_pictured: bool = False  # the table's changes come from a camera or a photo

    @classmethod
    def unbegun(cls, state: Round) -> "Play":
        return cls(state, Layout.of(state.table))

    @property
    def rules(self) -> Rules:
        """With the handicap of the player to move."""
        return self.round.rules_for(self.round.to_play)

    @property
    def task(self) -> str:
        """What that player should know, if anything."""
        return self.rules.turn.task(opening=self.round.to_play not in self.round.opened)

    @cached_property
    def opening_progress(self) -> str:
        """As in "26 of 30", while an initial meld is being laid that is still too low."""
        if FaultCode.OPENING_TOO_LOW not in (fault.code for fault in self.verdict.faults):
            return ""
        worth = opening_worth(self.round.table, self.layout.table, self.rules)
        return progress_in_words(worth, self.rules)

    @cached_property
    def verdict(self) -> Verdict:
        state, player = self.round, self.round.to_play
        turn = state.rules.turn
        # Tiles that were only counted made the initial meld, where that takes no whole turn.
        opening = player not in state.opened and not (self.unseen and turn.idle(player, state.pool))
        rack = state.racks[player] + turn.drawn_first - self.unseen
        verdict = judged(
            self.rules, state.table, self.layout.table, opening, rack, self.discard, self.source
        )
        if self.unseen:
            faults = (each for each in verdict.faults if each.code is not FaultCode.NOTHING_PLAYED)
            return replace(verdict, faults=tuple(faults))
        return verdict

    @property
    def entered(self) -> object:
        """All that a player can see of it, leaving out where the camera saw each tile."""
        return self.layout.table, self.unseen, self.source, self.discard

    @property
    def count(self) -> int:
        return len(self.verdict.played) + self.unseen

    @cached_property
    def table_changed(self) -> bool:
        return not same_rows(self.layout.table, self.round.table)

    @cached_property
    def missing(self) -> Row:
        """Recorded tiles that are not on the table."""
        return without(tiles_of(self.round.table), self.layout.tiles)

    @property
    def new_tiles(self) -> Layout:
        """Those that the record lacks, as one row."""
        table, wanted = self.layout.table, Counter(self.layout.tiles)
        wanted -= Counter(tiles_of(self.round.table))
        new = []
        for _, laid in sorted(
            self.layout, key=lambda found: table[found[0].row] in self.round.table
        ):
            if wanted[laid.tile] > 0:
                wanted[laid.tile] -= 1
                new.append(laid)
        return Layout((tuple(new),) if new else ())

    @property
    def uncounted(self) -> int:
        """How many more tiles the table has than the record, counted ones included."""
        return len(self.layout.tiles) - self.round.down

    @property
    def is_begun(self) -> bool:
        return self.table_changed or self.discard is not None or self.unseen > 0

    @property
    def only_tidied(self) -> bool:
        """Nothing was played, and every row is still a meld: a draw may follow."""
        return [fault.code for fault in self.verdict.faults] == [FaultCode.NOTHING_PLAYED]

    @property
    def is_swept(self) -> bool:
        gone = len(self.missing)
        return gone >= FEWEST_SWEPT and 2 * gone > len(tiles_of(self.round.table))

    @property
    def has_only_melds(self) -> bool:
        state = self.round
        return check_table(self.layout.table, state.rules, accepted=state.accepted).legal

    @property
    def shows_counted_tiles(self) -> bool:
        """Whether it is all melds, and has just as many more tiles as were only counted."""
        adds_up = self.round.unseen > 0 and not (self.uncounted or self.missing)
        return adds_up and self.has_only_melds

    @property
    def shows_only_singles(self) -> bool:
        """As the tiles lie that were turned up to settle who starts."""
        is_first = not self.round.table and self.round.last_turn is None
        singles = all(len(row) == 1 for row in self.layout.rows)
        return is_first and singles and not (self.discard or self.unseen)

    def shows_leftovers(self, old_rows: Table | None) -> bool:
        """Whether a table just dealt has rows that can only be from the round before."""
        rows = [row for row in self.layout.table if len(row) >= SHORTEST_MELD]
        if old_rows is None:
            return bool(rows)
        is_old = any(not without(row, old) for row in rows for old in old_rows)
        return is_old or (bool(rows) and not self.has_only_melds)

    def as_turn(self) -> events.Played | events.Discarded:
        return self.round.rules.turn.recorded(
            self.round.to_play,
            self.layout.table,
            self.verdict,
            unseen=self.unseen,
            discard=self.discard,
            source=self.source,
        )

    def as_record(self, *, as_play: bool) -> events.MovesAmended:
        """The amendment that makes the record agree with this table.

        `as_play`: its further tiles are the move of the player whose turn it is. If that is legal
        it is recorded too, and otherwise it is left to be judged.
        """
        state, table = self.round, self.layout.table
        if not as_play:
            return amendments.table_mended(state, table, is_whole=True)
        mends = [
            amendments.table_mended(state, each, is_whole=True) for each in self._before_move()
        ]
        for mend in mends:
            after = state.amended(mend.start, mend.stop, mend.moves)
            if (move := replace(self, round=after)).verdict.legal:
                return replace(mend, moves=(*mend.moves, move.as_turn()))
        if mends:
            return mends[0]
        # The counted tiles and the new ones are mixed, so all that can be checked is the melds.
        if not state.rules.turn.idle(state.to_play, 0) or self.missing or not self.has_only_melds:
            raise BadInput(Message("tiles-mixed", "The new tiles can't be told from the counted."))
        amendments.check_count(state, state.to_play, self.uncounted)
        counted = events.Played(state.to_play, state.table, self.uncounted)
        moves = counted, events.TableCorrected(table, whole=True)
        return events.MovesAmended(state.length, state.length, moves)

    def _before_move(self) -> Iterator[Table]:
        """Ways in which the table may have lain: the recorded rows, and melds for the counted."""
        state, table = self.round, self.layout.table
        recorded = as_shown(state.table, table)
        added = without(tiles_of(table), tiles_of(recorded))
        melds = [
            row
            for row in rows_without(table, recorded)
            if not without(row, added) and state.rules.melds.is_meld(row)
        ]
        sizes = range(state.unseen // SHORTEST_MELD + 1)
        choices = chain.from_iterable(combinations(melds, size) for size in sizes)
        fitting = (
            rows for rows in islice(choices, MOST_TRIED) if len(tiles_of(rows)) == state.unseen
        )
        return ((*recorded, *rows) for rows in islice(fitting, MOST_WAYS))

    def laid_by_touch(self, layout: Layout) -> "Play":
        """In a discard game the count is of the whole turn, so a tile tapped in comes off it."""
        more = max(len(layout.tiles) - len(self.layout.tiles), 0) * self.round.rules.turn.kept_back
        return replace(self, layout=layout, unseen=max(self.unseen - more, 0))

    def pictured(self, layout: Layout) -> "Play":
        """A picture that shows a change also shows the tiles that were counted in this turn."""
        shown = replace(self, layout=layout)
        if shown.table_changed:
            return replace(shown, unseen=0, is_pictured=True)
        return replace(shown, is_pictured=False)

    def with_discards(self, before: Row, now: Row) -> "Play":
        """With the draw and the discard that follow from what the discard area holds."""
        discard, source = discard_and_source(before, now)
        if source is Source.POOL or not self.round.discards:
            source = Source.TRUMP if self.source is Source.TRUMP else Source.POOL
        return replace(self, discard=discard, source=source)

    def rebased(self, state: Round) -> "Play":
        """The same move on a record that has been mended, with that mending made in it too."""
        was, now = tiles_of(self.round.table), tiles_of(state.table)
        added, removed = without(now, was), without(was, now)
        is_shown = not (without(added, self.verdict.played) or without(removed, self.missing))
        if not self.table_changed:
            return replace(self, round=state, layout=self.layout.retold(state.table))
        if state.table == self.round.table or (is_shown and (added or removed)):
            return replace(self, round=state)
        *_, table = mended([self.round.table, self.layout.table], 0, state.table)
        return replace(self, round=state, layout=self.layout.retold(table))


@lru_cache(maxsize=4096)
def judged(
    rules: Rules,
    before: Table,
    after: Table,
    opening: bool,
    rack: int | None,
    discard: Tile | None,
    source: Source,
) -> Verdict:
    """A row that was no meld before the turn has been let stand, and is no fault of this one."""
    accepted = tuple(row for row in before if not rules.melds.is_meld(row))
    return rules.turn.judge(
        before, after, opening=opening, accepted=accepted, rack=rack, discard=discard, source=source
    )


def discard_and_source(before: Row, now: Row) -> tuple[Tile | None, Source]:
    """Of a turn, from what the discard area held before it and holds now."""
    new, is_taken = without(now, before), before and before[-1] in without(before, now)
    return new[-1] if new else None, Source.DISCARD if is_taken else Source.POOL


def same_rows(one: Table, other: Table) -> bool:
    """Whether each row has the same tiles, in whatever order."""
    return len(one) == len(other) and not rows_without(one, other)
