"""Deciding what is recorded of a match, from the turn's progress and the players' taps.

The camera proposes and the players decide. Only a legal play is ever recorded unasked.
"""

from collections.abc import Callable

from companion.layout import Layout
from companion.match.phase import Phase
from companion.match.play import Play, same_rows
from companion.match.progress import Progress
from companion.match.timer import Clock
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, amendments, events
from engine.game.events import Event
from engine.tiles import Row, Table
from engine.words import counted


class Outdated(BadInput):
    def __init__(self) -> None:
        super().__init__("That turn had already been recorded.")


class Umpire:
    def __init__(self, ledger: Ledger, clock: Clock, countdown: int = 0) -> None:
        self.ledger = ledger
        self.turn = Progress(ledger.game.round, clock, countdown)
        self.tell_camera: Callable[[Table], object] = lambda table: None

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def play(self) -> Play | None:
        return self.turn.play

    @property
    def phase(self) -> Phase:
        return Phase.ENDED if self.game.is_ended else self.turn.phase

    def see(self, layout: Layout | None, discards: Row = ()) -> None:
        """A settled table, or None when there is no camera any more."""
        self.turn.see(layout, discards)
        if layout is not None and self.play:
            self._fill_in_unseen(layout)

    def tick(self) -> None:
        if finished := self.turn.tick():
            try:
                self.record(finished.turn(finished.round.to_play))
            except BadInput as refusal:
                self.turn.hold()
                self.turn.problem = str(refusal)

    def record(self, event: Event) -> None:
        before = self.game.round
        self.ledger.record(event)
        if self.game.round is not before:
            self.turn.follow(self.game.round, dealt=isinstance(event, events.RoundStarted))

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
            self.turn.challenge()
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

    def settle_penalty(self, ending: events.Turn | None) -> None:
        """Answer the offer with the turn that ends it, or with None to let the player try again."""
        restoring = self.turn.restoring and self.turn.has_camera
        if ending:
            self.record(ending)
        self.turn.carry_on()
        self.turn.restoring = restoring

    def give_to(self, player: str) -> None:
        """The play on the table, or else the last one recorded, was this player's."""
        play = self._playing()
        amendment, stands = play.given_to(player)
        self.record(amendment)
        if not stands:
            self.turn.lay(self.turn.seen or play.layout)
            self.turn.challenge()

    def still_my_turn(self) -> None:
        """The last turn passed too early: what has been played since belongs to it."""
        play = self._playing()
        self.record(amendments.reopened(play.round))
        self.turn.lay(self.turn.seen or play.layout)
        self.turn.hold()

    def undo(self) -> None:
        undone, play = self.game.event, self.play
        self.record(events.Undone())
        if isinstance(undone, events.TableCorrected) and play and not play.table_changed:
            self._tell(Layout.of(self._playing().round.table))
        if self.game.round:
            self.turn.discards.begin_turn(self.game.round.discards)
        self.turn.lay(self.turn.seen)
        self.turn.hold()

    def edit(self, was: Layout, layout: Layout) -> None:
        """The table as a player corrected it, or laid it by touch."""
        play = self._playing()
        if not same_rows(was.table, play.layout.table):
            raise BadInput("The table has changed meanwhile. Close this and tap the tile again.")
        mended = play.record_after_edit(layout, seen_by_camera=self.turn.has_camera)
        if mended != play.round.table:
            self.record(events.TableCorrected(mended))
        self._tell(layout)

    def take_photo(self, layout: Layout) -> None:
        """A picture of the whole table, in place of a camera."""
        self.turn.lay(layout)
        self._fill_in_unseen(layout)

    def _fill_in_unseen(self, layout: Layout) -> None:
        """A picture also shows the tiles that were only counted."""
        play = self._playing()
        if not (play.round.unseen and layout.rows):
            return
        try:
            self.record(events.TableCorrected(layout.table, whole=True))
        except BadInput as refusal:
            self.turn.problem = str(refusal)
            return
        if (more := play.uncounted(layout)) and play.round.last_to_meld:
            self.turn.problem = (
                f"The table has {counted(more, 'tile')} more than were counted, taken as "
                f"{play.round.last_to_meld}'s. If that is wrong, tap the players' counts."
            )

    def _playing(self, revision: int | None = None) -> Play:
        if revision not in (None, self.ledger.revision):
            raise Outdated
        if self.play is None:
            raise BadInput("No round is being played.")
        return self.play

    def _tell(self, layout: Layout) -> None:
        self.turn.lay(layout)
        if self.turn.has_camera:
            self.turn.seen = layout
            self.tell_camera(layout.table)
