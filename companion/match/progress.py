"""How far the turn has got: what lies on the table, for how long, and what has been said of it."""

from dataclasses import replace

from companion.layout import Layout
from companion.match.discard_area import DiscardArea
from companion.match.phase import Phase
from companion.match.play import Play
from companion.match.timer import Clock, Stopwatch
from engine.game import Round
from engine.tiles import Row

# Seconds for which an illegal table must lie still before it is called a fault.
PATIENCE = 8.0
PATIENCE_WHEN_HALF_MADE = 25.0
# Seconds after a turn in which the big button is dead: a press that comes just too late for one
# turn must not become the next player's draw.
HANDOVER = 0.8
EXTRA_TIME = 30.0  # seconds


class Progress:
    """Nothing here is recorded: that is for the umpire."""

    def __init__(self, state: Round | None, clock: Clock, countdown: int) -> None:
        self.countdown = countdown  # seconds; 0 if turns never pass by themselves
        self.seen: Layout | None = None  # by the camera, if there is one
        self.discards = DiscardArea()
        self._paused = self._moving = False
        self._turn_time, self._stillness, self._handover = (Stopwatch(clock) for _ in range(3))
        self.begin(state)

    def begin(self, state: Round | None) -> None:
        """Start a turn, from the table as it was recorded."""
        self.play = Play(state, Layout.of(state.table)) if state else None
        self.problem = ""  # what went wrong unasked, such as a turn that could not be saved
        self.penalty_offered = False
        self.restoring = False  # the table has yet to be put back
        self._dealing = False  # the last round's melds have yet to be swept up
        self._held = False  # no countdown until the table changes
        self._challenged = False  # the players have asked for a verdict
        self._last_legal: Play | None = None
        self.discards.begin_turn(state.discards if state else ())
        for watch in (self._turn_time, self._stillness, self._handover):
            watch.reset()

    @property
    def has_camera(self) -> bool:
        return self.seen is not None

    @property
    def phase(self) -> Phase:
        play = self.play
        if play is None:
            return Phase.BETWEEN_ROUNDS
        if play.round.is_over:
            return Phase.ROUND_OVER
        if self._paused:
            return Phase.PAUSED
        if self._dealing:
            return Phase.DEALING
        if self.restoring or self.penalty_offered:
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
        limit = self.play.round.rules.turn_seconds if self.play else 0
        return max(limit - self._turn_time.seconds, 0) if limit else None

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

    def see(self, layout: Layout | None, discards: Row) -> None:
        """A settled table, or None when there is no camera any more."""
        may_be_dealing = self._dealing or self.seen is None
        self.seen, self.discards.seen = layout, discards
        self.lay(layout)
        self._dealing = may_be_dealing and self._shows_old_melds

    def set_moving(self, moving: bool) -> None:
        if moving != self._moving and self.phase is not Phase.FAULT:
            self._stillness.reset()
        self._moving = moving
        self._stillness.run(not moving)

    def tick(self) -> Play | None:
        """The play that has just ended the turn by itself, if one has."""
        phase = self.phase
        self._turn_time.run(phase in (Phase.THINKING, Phase.REARRANGING, Phase.READY))
        if phase is Phase.FAULT:
            self.challenge()  # once announced, it stands until the table changes
        # Whoever goes out may sweep up before the countdown ends.
        finished = self._last_legal if phase is Phase.SWEPT else None
        if self.passes_in == 0:
            finished = self.play
        if finished:
            self._last_legal = None
        return finished

    def follow(self, state: Round | None, *, dealt: bool) -> None:
        """Go on from the round as it is now recorded: in the same turn, if only corrected."""
        play = self.play
        if state and play and _same_turn(play.round, state):
            layout = play.layout if play.table_changed else self.seen
            self.play = replace(play, round=state, layout=layout or Layout.of(state.table))
            self._held, self.problem = False, ""
            self._stillness.reset()
        else:
            self.begin(state)
            self.discards.begin_turn(self.discards.seen)
            self.lay(self.seen)
            self._dealing = dealt and self._shows_old_melds

    def lay(self, layout: Layout | None) -> None:
        """Take this for the table as it lies."""
        if self.play is None or layout is None:
            return
        before, play = self.play, replace(self.play, layout=layout)
        if play.round.rules.has_discards and self.has_camera:
            play = self.discards.applied_to(play)
        self.play = play
        if (play.layout.table, play.discard) != (before.layout.table, before.discard):
            self._held = self._challenged = False
            self.problem = ""
            self._stillness.reset()
        if not play.table_changed:
            self.restoring = False
        if not play.is_swept:
            self._last_legal = play if self.phase is Phase.READY else None

    def change_play(self, play: Play) -> None:
        """Say what was drawn or discarded, where the camera can't tell."""
        if self.play and play.round is self.play.round:
            self.play, self._challenged = play, False
            self._stillness.reset()

    def challenge(self) -> None:
        self._challenged = True

    def hold(self) -> None:
        self._held = True

    def put_back(self) -> None:
        if self.play:
            self.restoring = self.play.table_changed
            self.penalty_offered = not self.play.round.rules.has_discards

    def carry_on(self) -> None:
        """Stop waiting for the table to be put back or cleared."""
        if self.play and not self.has_camera:
            self.play = Play(self.play.round, Layout.of(self.play.round.table))
            self._challenged = False
        self.restoring = self._dealing = self.penalty_offered = False

    def add_time(self) -> None:
        if self.play:
            self._turn_time.reset(self.play.round.rules.turn_seconds - EXTRA_TIME)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._stillness.reset()

    @property
    def _shows_old_melds(self) -> bool:
        return self.has_camera and self.play is not None and self.play.shows_old_melds


def _same_turn(before: Round, after: Round) -> bool:
    """Whether only a correction lies between the two states."""
    return before.last_turn is after.last_turn and before.to_play == after.to_play
