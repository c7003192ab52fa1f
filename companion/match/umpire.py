"""Following a match from the table and the players' taps: when a turn is over, and whose it was.

The camera proposes and the players decide. Only a legal play is ever recorded unasked.
"""

from collections.abc import Callable
from dataclasses import replace

from companion.layout import Layout
from companion.match.discard_area import DiscardArea
from companion.match.ledger import Ledger
from companion.match.phase import Phase
from companion.match.play import Play, same_rows
from companion.match.timer import Clock, Stopwatch
from engine.errors import BadInput
from engine.game import Game, Round, amendments, events
from engine.game.events import Event
from engine.tiles import Row, Table

# Seconds for which an illegal table must lie still before it is called a fault.
PATIENCE = 8.0
PATIENCE_WHEN_HALF_MADE = 25.0
# Seconds after a turn in which the big button is dead: a press that comes just too late for one
# turn must not become the next player's draw.
HANDOVER = 0.8
EXTRA_TIME = 30.0  # seconds


class Outdated(BadInput):
    def __init__(self) -> None:
        super().__init__("That turn had already been recorded.")


class Umpire:
    def __init__(self, ledger: Ledger, clock: Clock, countdown: int = 0) -> None:
        self.ledger = ledger
        self.countdown = countdown  # seconds; 0 if turns never pass by themselves
        self.tell_camera: Callable[[Table], object] = lambda table: None
        self.paused = False
        self.problem = ""  # why a turn could not pass by itself
        self.penalty_offered = False
        self.play: Play | None = None
        self._seen: Layout | None = None  # by the camera, if there is one
        self._discards = DiscardArea()
        self._moving = False
        self._held = False  # no countdown until the table changes
        self._challenged = False  # the players have asked for a verdict
        self._restoring = False
        self._dealing = False
        self._last_legal: Play | None = None
        self._turn_time, self._stillness, self._handover = (Stopwatch(clock) for _ in range(3))
        self._begin_turn()

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def has_camera(self) -> bool:
        return self._seen is not None

    @property
    def phase(self) -> Phase:
        play = self.play
        if play is None:
            return Phase.ENDED if self.game.is_ended else Phase.BETWEEN_ROUNDS
        if play.round.is_over:
            return Phase.ROUND_OVER
        if self.paused:
            return Phase.PAUSED
        if self._dealing:
            return Phase.DEALING
        if self._restoring or self.penalty_offered:
            return Phase.PUTTING_BACK
        turned_up = self.has_camera and play.shows_only_singles and not self._challenged
        if not play.is_begun or play.only_tidied or turned_up:
            return Phase.THINKING
        if play.is_swept:
            return Phase.SWEPT
        if play.verdict.legal:
            return Phase.READY
        patience = PATIENCE_WHEN_HALF_MADE if play.looks_unfinished else PATIENCE
        waited = self.has_camera and self._stillness.seconds >= patience
        return Phase.FAULT if self._challenged or waited else Phase.REARRANGING

    @property
    def seconds_left(self) -> float | None:
        limit = self.game.rules.turn_seconds
        return max(limit - self._turn_time.seconds, 0) if limit and self.play else None

    @property
    def out_of_time(self) -> bool:
        return self.seconds_left == 0 and self.phase in (Phase.THINKING, Phase.REARRANGING)

    @property
    def passes_in(self) -> float | None:
        """Seconds until the turn passes by itself, if it is going to."""
        counting = self.countdown and self.has_camera and not (self._held or self._moving)
        if counting and self.phase is Phase.READY:
            return max(self.countdown - self._stillness.seconds, 0)
        return None

    @property
    def handing_over(self) -> bool:
        return self._handover.seconds < HANDOVER

    # What the camera and the clock report.

    def see(self, layout: Layout | None, discards: Row = ()) -> None:
        """A settled table, or None when there is no camera any more."""
        first_sight = self._seen is None
        self._seen, self._discards.seen = layout, discards
        if layout is None or self.play is None:
            self._dealing = False
            return
        self.take_whole_table(layout)
        self._dealing = (self._dealing or first_sight) and self.play.shows_old_melds

    def set_moving(self, moving: bool) -> None:
        if moving != self._moving and self.phase is not Phase.FAULT:
            self._stillness.reset()
        self._moving = moving
        self._stillness.run(not moving)

    def tick(self) -> None:
        phase = self.phase
        self._turn_time.run(phase in (Phase.THINKING, Phase.REARRANGING, Phase.READY))
        if phase is Phase.FAULT:
            self._challenged = True  # once announced, it stands until the table changes
        # Whoever goes out may sweep up before the countdown ends.
        finished = self._last_legal if phase is Phase.SWEPT else None
        if self.passes_in == 0:
            finished = self.play
        if finished:
            self._last_legal = None
            try:
                self.record(finished.turn(finished.round.to_play))
            except BadInput as refusal:
                self._held, self.problem = True, str(refusal)

    # What the players ask for.

    def record(self, event: Event) -> None:
        before = self.game.round
        self.ledger.record(event)
        state = self.game.round
        if state is before:
            return
        if state and before and self.play and _same_turn(before, state):
            layout = self.play.layout if self.play.table_changed else self._seen
            self.play = replace(self.play, round=state, layout=layout or Layout.of(state.table))
            self._held, self.problem = False, ""
            self._stillness.reset()
        else:
            self._begin_turn()
            self._discards.begin_turn(self._discards.seen)
            self._lay(self._seen)
            if isinstance(event, events.RoundStarted) and self.play:
                self._dealing = self.has_camera and self.play.shows_old_melds

    def end_turn(self, revision: int | None = None) -> None:
        """The big button: record the play, or a draw if there is none, or say what is wrong.

        `revision` is the ledger's when the button was shown, so two presses make one turn.
        """
        play = self._playing(revision)
        state = play.round
        if self.phase in (Phase.PAUSED, Phase.DEALING, Phase.PUTTING_BACK, Phase.SWEPT):
            raise BadInput("A turn can't end just now: the screen says what it is waiting for.")
        if play.verdict.legal:
            self.record(play.turn(state.to_play))
        elif not play.only_tidied:
            self._challenged = True
        elif play.table_changed:
            moves = events.TableCorrected(play.layout.table), amendments.idle_turn(state)
            self.record(events.MovesAmended(state.length, state.length, moves))
        else:
            self.record(amendments.idle_turn(state))

    def count_played(self, count: int, revision: int | None = None) -> None:
        """A play that nobody wants to tap in: only its number of tiles."""
        state = self._playing(revision).round
        self.record(events.Played(state.to_play, state.table, unseen=count))

    def overrule(self) -> None:
        play = self._playing()
        self.record(play.turn(play.round.to_play))

    def hold(self) -> None:
        self._held = True

    def put_back(self) -> None:
        self._restoring = self._playing().table_changed
        self.penalty_offered = not self.game.rules.has_discards

    def settle_penalty(self, turn: events.Turn | None) -> None:
        """Answer the offer with the turn that ends it, or with None to let the player try again."""
        restoring = self._restoring and self.has_camera
        if turn:
            self.record(turn)
        elif not self.has_camera:
            self._begin_turn()
        self.penalty_offered, self._restoring = False, restoring

    def carry_on(self) -> None:
        """Stop waiting for the table to be put back or cleared."""
        if not self.has_camera:
            self._begin_turn()
        self._restoring = self._dealing = self.penalty_offered = False

    def give_to(self, player: str) -> None:
        """The play on the table, or else the last one recorded, was this player's."""
        play = self._playing()
        amendment, stands = play.given_to(player)
        self.record(amendment)
        if not stands:
            self._lay(self._seen or play.layout)
            self._challenged = True

    def still_my_turn(self) -> None:
        """The last turn passed too early: what has been played since belongs to it."""
        layout = self._playing().layout
        self.record(amendments.reopened(self._playing().round))
        self._lay(self._seen or layout)
        self._held = True

    def undo(self) -> None:
        undone, play = self.game.event, self.play
        self.record(events.Undone())
        if isinstance(undone, events.TableCorrected) and play and not play.table_changed:
            self._tell(Layout.of(self._playing().round.table))
        if self.game.round:
            self._discards.begin_turn(self.game.round.discards)
        self._lay(self._seen)
        self._held = True

    def edit(self, was: Layout, layout: Layout) -> None:
        """The table as a player corrected it, or laid it by touch."""
        play = self._playing()
        if not same_rows(was.table, play.layout.table):
            raise BadInput("The table has changed meanwhile. Close this and tap the tile again.")
        mended = play.record_after_edit(layout, seen_by_camera=self.has_camera)
        if mended != play.round.table:
            self.record(events.TableCorrected(mended))
        self._tell(layout)

    def take_whole_table(self, layout: Layout) -> None:
        """A picture of the table, which also shows the tiles that were only counted."""
        self._lay(layout)
        if self._playing().round.unseen and layout.rows:
            try:
                self.record(events.TableCorrected(layout.table, whole=True))
            except BadInput as refusal:
                self.problem = str(refusal)

    def change_play(self, play: Play) -> None:
        """Say what was drawn or discarded, where the camera can't tell."""
        if self.play and play.round is self.play.round:
            self.play, self._challenged = play, False
            self._stillness.reset()

    def add_time(self) -> None:
        self._turn_time.reset(self.game.rules.turn_seconds - EXTRA_TIME)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._stillness.reset()

    def _playing(self, revision: int | None = None) -> Play:
        if revision not in (None, self.ledger.revision):
            raise Outdated
        if self.play is None:
            raise BadInput("No round is being played.")
        return self.play

    def _begin_turn(self) -> None:
        state = self.game.round
        self.play = Play(state, Layout.of(state.table)) if state else None
        self._held = self._challenged = self._restoring = self.penalty_offered = False
        self._last_legal, self.problem = None, ""
        self._discards.begin_turn(state.discards if state else ())
        self._dealing = False
        for watch in (self._turn_time, self._stillness, self._handover):
            watch.reset()

    def _tell(self, layout: Layout) -> None:
        self._lay(layout)
        if self.has_camera:
            self._seen = layout
            self.tell_camera(layout.table)

    def _lay(self, layout: Layout | None) -> None:
        """Take this for the table as it lies."""
        if self.play is None or layout is None:
            return
        before, state = self.play, self.play.round
        play = replace(before, layout=layout)
        if state.rules.has_discards and self.has_camera:
            play = self._discards.applied_to(play)
        self.play = play
        if (play.layout.table, play.discard) != (before.layout.table, before.discard):
            self._held = self._challenged = False
            self.problem = ""
            self._stillness.reset()
        if not play.table_changed:
            self._restoring = False
        if not play.is_swept:
            self._last_legal = play if self.phase is Phase.READY else None


def _same_turn(before: Round, after: Round) -> bool:
    """Whether only a correction lies between the two states."""
    return before.last_turn is after.last_turn and before.to_play == after.to_play
