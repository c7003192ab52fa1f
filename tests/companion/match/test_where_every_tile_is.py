"""Commands, mistakes and their corrections, undo, a camera that comes and goes, and restarts, in
any order, against a plain model of the real table."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from companion.layout import Layout, Place
from companion.match import commands as do
from companion.match.app_state import Outdated
from companion.match.view import Phase
from companion.storage.store import Store
from engine.errors import BadInput
from engine.game import amendments, events
from engine.tiles import Colour, Tile
from tests.companion.match.family import PLAYERS, Family

# Runs of four, of which a meld begins with three. Few faces, so that copies are common.
RUNS = [(colour, low) for colour in list(Colour)[:3] for low in (1, 5, 9)] * 2
FEWEST_KEPT = 5  # tiles on a rack, so that nobody goes out


@dataclass
class Meld:
    run: int
    laid_by: list  # a player for each tile that really lies there
    is_known: bool  # tapped in or seen, rather than only counted
    has_phantom: bool = False  # a fourth tile was entered that is not there

    def tiles(self, phantom=False):
        colour, low = RUNS[self.run]
        length = len(self.laid_by) + (phantom and self.has_phantom)
        return tuple(Tile(colour, low + step) for step in range(length))


class Table(RuleBasedStateMachine):
    @initialize(camera=st.booleans())
    def deal(self, camera):
        self.folder = tempfile.TemporaryDirectory()
        self.family = Family(Store(Path(self.folder.name)), house={"initial_meld": 0})
        self.melds, self.drawn, self.seat = [], dict.fromkeys(PLAYERS, 0), 0
        self.is_watched = True
        if not camera:
            self.camera_drops()

    def teardown(self):
        if hasattr(self, "folder"):
            self.folder.cleanup()

    @property
    def player(self):
        return PLAYERS[self.seat % len(PLAYERS)]

    def held(self, player):
        return 14 + self.drawn[player] - sum(meld.laid_by.count(player) for meld in self.melds)

    def can_meld(self, seats_on=0):
        player = PLAYERS[(self.seat + seats_on) % len(PLAYERS)]
        return self.held(player) >= FEWEST_KEPT + 4 and len(self.melds) < len(RUNS)

    def can_draw(self):
        return sum(self.drawn.values()) < 50

    def new_meld(self, choice, **how):
        free = [run for run in range(len(RUNS)) if run not in [meld.run for meld in self.melds]]
        self.melds.append(Meld(free[choice % len(free)], [self.player] * 3, **how))

    def entered(self):
        return tuple(meld.tiles(phantom=True) for meld in self.melds if meld.is_known)

    def show(self):
        """The table as it now lies reaches the app, by the camera or by touch."""
        if self.is_watched:
            self.family.move(self.entered())
        else:
            self.family.press(do.LayTiles(Layout.of(self.entered())))

    def is_distinct(self, meld):
        return sum(RUNS[other.run] == RUNS[meld.run] for other in self.melds) == 1

    def end_turn(self, twice=False):
        app = self.family.app
        seen = app.view.stamp
        app.submit(do.EndTurn(), seen)
        if twice:
            with pytest.raises(Outdated):
                app.submit(do.EndTurn(), seen)
        self.seat += 1

    @precondition(can_draw)
    @rule(twice=st.booleans())
    def draws(self, twice):
        self.drawn[self.player] += 1
        self.end_turn(twice)

    @precondition(can_meld)
    @rule(choice=st.integers(0, 99), phantom=st.booleans(), by_itself=st.booleans())
    def melds_three(self, choice, phantom, by_itself):
        self.new_meld(choice, is_known=True)
        self.melds[-1].has_phantom = phantom and self.is_distinct(self.melds[-1])
        self.show()
        if self.is_watched and by_itself:
            self.family.wait(5)
            self.seat += 1
        else:
            self.end_turn(twice=True)

    @precondition(lambda self: self.can_meld() and self.player in self.family.round.opened)
    @rule(choice=st.integers(0, 99))
    def adds_a_tile(self, choice):
        short = [m for m in self.melds if m.is_known and len(m.tiles(phantom=True)) == 3]
        if short := [meld for meld in short if self.is_distinct(meld)]:
            short[choice % len(short)].laid_by.append(self.player)
            self.show()
            self.end_turn()

    @precondition(lambda self: self.can_meld() and not self.is_watched)
    @rule(choice=st.integers(0, 99), miscount=st.booleans())
    def melds_three_that_are_only_counted(self, choice, miscount):
        self.new_meld(choice, is_known=False)
        self.family.press(do.CountPlay(3 + miscount))
        self.seat += 1
        if miscount:
            state = self.family.round
            self.family.record(amendments.counted(state, state.last_turn, 3))

    @precondition(lambda self: self.can_draw() and self.can_meld(seats_on=1))
    @rule(choice=st.integers(0, 99), after_it_passed=st.booleans())
    def a_draw_is_forgotten(self, choice, after_it_passed):
        if self.held(self.player) < FEWEST_KEPT + 4:
            return
        self.drawn[self.player] += 1
        self.seat += 1
        self.new_meld(choice, is_known=True)
        self.show()
        if after_it_passed:
            self.family.press(do.EndTurn())
        self.family.press(do.GivePlay(self.player))
        self.seat += 1

    @precondition(lambda self: self.can_draw() and self.can_meld())
    @rule(choice=st.integers(0, 99))
    def the_button_is_pressed_early(self, choice):
        self.family.press(do.EndTurn())
        self.new_meld(choice, is_known=True)
        self.show()
        self.family.press(do.GivePlay(self.player))
        self.seat += 1

    @precondition(lambda self: any(meld.has_phantom for meld in self.melds))
    @rule()
    def a_tile_that_is_not_there_is_removed(self):
        meld = next(meld for meld in self.melds if meld.has_phantom)
        shown = self.family.turn.play.layout
        mended = shown.without(Place(shown.table.index(meld.tiles(phantom=True)), 3))
        if self.is_watched:
            self.family.press(do.CorrectReading(mended))
        else:
            self.family.record(amendments.table_mended(self.family.round, mended.table))
        meld.has_phantom = False

    @rule(choice=st.integers(0, 99))
    def an_earlier_meld_is_taken_back(self, choice):
        state = self.family.round
        turns = [
            turn
            for turn in state.history[: state.last_turn.length if state.last_turn else 0]
            if isinstance(turn.move, events.Played) and len(turn.played) >= 3
        ]
        if not turns:
            return
        turn = turns[choice % len(turns)]
        meld = next(m for m in self.melds if m.is_known and m.tiles()[0] is turn.played[0])
        if not self.is_distinct(meld):
            return
        if len(meld.laid_by) > 3:
            with pytest.raises(BadInput, match="since"):
                amendments.removed(state, turn)
            return
        self.family.record(amendments.removed(state, turn))
        self.melds.remove(meld)
        if self.is_watched:
            self.family.wait(10)
            self.show()

    @precondition(lambda self: self.family.round.length)
    @rule(times=st.integers(1, 3))
    def undoes_and_redoes(self, times):
        times = min(times, self.family.round.length)
        self.family.press(*[do.Undo()] * times, *[do.Redo()] * times)

    @precondition(lambda self: self.is_watched)
    @rule()
    def camera_drops(self):
        self.family.camera_drops()
        self.is_watched = False

    @precondition(lambda self: not self.is_watched)
    @rule(for_a_second=st.booleans())
    def camera_returns(self, for_a_second):
        """It sees what is really there, and where the record differs the players say so."""
        self.family.feed.told.clear()
        self.family.feed.lay(tuple(meld.tiles() for meld in self.melds))
        had_phantoms = any(meld.has_phantom for meld in self.melds)
        self.family.camera_returns()
        assert self.family.phase is (Phase.MISMATCH if had_phantoms else Phase.THINKING)
        self.is_watched = True
        if had_phantoms and not for_a_second:
            self.family.press(do.AcceptTable())
        if not (had_phantoms and for_a_second):
            self.melds = [replace(meld, is_known=True, has_phantom=False) for meld in self.melds]
        if for_a_second:
            self.camera_drops()

    @rule(killed=st.booleans())
    def restarts(self, killed):
        self.family.restart(killed=killed)
        if self.is_watched:
            self.family.camera_returns()

    @invariant()
    def the_counts_agree(self):
        self.family.wait(0)
        state = self.family.round
        phantoms = [meld.laid_by[0] for meld in self.melds if meld.has_phantom]
        assert state.racks == {name: self.held(name) - phantoms.count(name) for name in PLAYERS}
        assert (state.pool, state.to_play) == (64 - sum(self.drawn.values()), self.player)
        assert sorted(map(str, state.table)) == sorted(map(str, self.entered()))
        assert self.family.phase is Phase.THINKING


TestWhereEveryTileIs = Table.TestCase
TestWhereEveryTileIs.settings = settings(
    max_examples=40,
    stateful_step_count=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
