"""All that lasts while the app runs, with one way in, `submit`, and one way out, `view`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from companion.cameras.host import CameraHost
from companion.match import commands as do
from companion.match.bookmark import TIMER_STEP, Bookmark
from companion.match.camera_link import CameraLink
from companion.match.learner_rack import LearnerRack
from companion.match.phone_seats import PhoneSeats
from companion.match.preferences import Preferences
from companion.match.running import RunningMatch
from companion.match.view import Stamp, View
from companion.storage.database import NotSaved
from companion.storage.ledger import Ledger, continued
from companion.storage.matches import Added, Keep, Match, renamed
from companion.storage.store import Store
from engine.errors import BadInput
from engine.game import Game, events, fold
from engine.game.match import NO_ROUND
from engine.game.players import NOT_IN_MATCH, check_names, name_key
from engine.messages import Message
from engine.words import listed

NO_MATCH = Message("no-match", "No match is being played.")


class Outdated(BadInput):
    """The command was given while looking at something that has since changed."""


class Repeated(Outdated):
    """The second half of a double press."""


class MatchUnfinished(BadInput):
    """Another match would take the place of one that is being played."""


class AppState:
    """It has no clock and no thread: time is what ticks say. Call it from one thread only."""

    def __init__(
        self,
        store: Store,
        host: CameraHost,
        vacate: Callable[[list[int]], object] = lambda seats: None,
    ) -> None:
        """`vacate` ends the phone links of seats that have changed hands."""
        self.store = store
        self.camera = CameraLink(host, store)
        self._preferences = Preferences.restored(store.note("preferences"))
        self._match: RunningMatch | None = None
        self._racks: dict[tuple[str, bool], LearnerRack] = {}
        self._racks_shown = 0
        self._is_just_watching = False
        self._now: float | None = None
        self._last_press: tuple[do.Command, Stamp] | None = None
        self._bookmark: Bookmark | None = None
        if isinstance(match := store.note("current"), int):
            with suppress(BadInput):  # it was deleted, or lost to damage, of which the store tells
                self._carry_on_with(Ledger.loaded(store, match))
        self.seats = PhoneSeats(store, self._players, vacate)
        if store.notice:  # the file may not be the one under which the links were given out
            self.seats.follow(())
        self.seats.follow(self._players)
        self._openings = store.openings
        self.view = self._viewed()

    def submit(self, command: do.Command, seen: Stamp | None = None) -> None:
        """Carry out a command, or raise BadInput and change nothing.

        Whoever acts on something that they were shown gives that view's stamp.
        """
        if seen is not None:
            self._guard(command, seen)
        try:
            self._carry_out(command)
        finally:
            self._settle()
        if seen is not None:
            self._last_press = command, seen

    def import_matches(self, given: Sequence[Match], keep: Keep | None = None) -> list[Added]:
        """As `Store.add`, which may bring the running match up to date too."""
        added = self.store.add(given, keep)
        self._follow_store()
        self._settle()
        return added

    def close(self) -> None:
        self.camera.close()
        self._keep_bookmark(step=1)
        self.store.update_snapshot()

    def ledger(self, match: int) -> Ledger:
        """To read. A past match is changed by `RecordEvent`, as the running one is."""
        if self._match and self._match.ledger.id == match:
            return self._match.ledger
        return Ledger.loaded(self.store, match)

    def learner_rack(self, player: str, *, on_phone: bool) -> LearnerRack:
        """A phone's rack and the shared screen's are kept apart, so neither shows the other's."""
        if player not in self._players:
            raise BadInput(NOT_IN_MATCH)
        if player not in self._preferences.learners:
            raise BadInput(
                Message(
                    "hints-off",
                    "Hints are switched off for {player}. The host can switch them on.",
                    player=player,
                )
            )
        return self._racks.setdefault((player, on_phone), LearnerRack(player))

    def shared_racks(self) -> list[LearnerRack]:
        return [rack for (_, on_phone), rack in self._racks.items() if not on_phone]

    def _guard(self, command: do.Command, seen: Stamp) -> None:
        now = self.view.stamp
        if (seen.match, seen.revision) != (now.match, now.revision):
            why = Message("outdated", "That turn had already been recorded.")
        elif isinstance(command, do.TableCommand) and seen.table != now.table:
            why = Message("table-changed", "The table has changed meanwhile. Look again.")
        else:
            return
        raise (Repeated if (command, seen) == self._last_press else Outdated)(why)

    def _carry_out(self, command: do.Command) -> None:
        match command:
            case do.Tick(now):
                for news in self.camera.news():
                    self._carry_out(news)
                seconds, self._now = 0.0 if self._now is None else now - self._now, now
                if self._match:
                    self._match.tick(seconds, self._preferences)
            case do.TableSeen(sight):
                after_gap, self.camera.sight = self.camera.sight is None, sight
                if self._match and not self._is_just_watching:
                    self._match.see(after_gap=after_gap)
            case do.Observed(observation):
                if self._match and self._follows_turns:
                    self._match.observe(observation)
            case do.HandsMoving(moving):
                self.camera.moving = moving
            case do.UseCamera(None):
                self.camera.switch_on(self._preferences.camera)
            case do.UseCamera(str(source)):
                self.camera.use(source)
                self._prefer(camera=source)
            case do.JustWatch():
                if self._match and self._match.turn:
                    self._match.carry_out(do.Pause(True))
                self._is_just_watching = True
                self.camera.restart(self._preferences.rules)
            case do.RecordVideo(on):
                if on and self._match is None:
                    raise BadInput(NO_MATCH)
                self.camera.record(self._match.ledger if on and self._match else None)
            case do.MarkAreas(zones):
                self.camera.mark(zones)
            case do.CorrectReading(layout) if self.camera.sight and not self._turn_is_on:
                self.camera.correct(self.camera.sight.layout, layout)
            case do.StartMatch(chosen, replacing, is_score_only, goal):
                check_names(chosen.players)
                rules = chosen.pad_rules if is_score_only else chosen.rules
                start = events.MatchStarted(chosen.players, rules, chosen.lost, is_score_only)
                first: list[events.Event] = [start] if goal == events.GoalSet() else [start, goal]
                if not is_score_only and (handicaps := self.view.handicaps(chosen.players)):
                    first.append(events.HandicapsSet(handicaps))
                fold(first)
                self._check_replacing(replacing)
                self._switch_to(Ledger.begun(self.store, *first))
                self._prefer(**vars(chosen))
            case do.ResumeMatch(match, replacing):
                if not (self._match and self._match.ledger.id == match):
                    self._check_replacing(replacing)
                    self._switch_to(Ledger.loaded(self.store, match))
                elif self._is_just_watching:
                    self._stop_just_watching()
            case do.GoBack(snapshot):
                self.store.go_back(snapshot)
                self._preferences = Preferences.restored(self.store.note("preferences"))
                self._match = None
            case do.DeleteMatch(match):
                self.store.delete(match)
                self._preferences = Preferences.restored(self.store.note("preferences"))
                if self._match and self._match.ledger.id == match:
                    self._match = None
            case do.RenamePlayer():
                self._change_players([command])
            case do.SeatPlayers(players, renames):
                self._change_players(renames, players)
            case do.RecordEvents(several, match):
                if (match := match or self.view.stamp.match) is None:
                    raise BadInput(NO_MATCH)
                Ledger.loaded(self.store, match).record(*several)
                self._follow_store()
            case do.Prefer(changes):
                self._prefer(**changes)
            case do.MarkLearner(player, handicap):
                self._mark_learner(player, handicap)
            case do.ShowRack(player, on_phone, rack):
                if not (state := self.view.round):
                    raise BadInput(NO_ROUND)
                self.learner_rack(player, on_phone=on_phone).show(state, rack)
                self._racks_shown += 1
            case do.RecordEvent(event, int(match)) if match != self.view.stamp.match:
                self.ledger(match).record(event)
            case do.RecordEvent(events.PlayersChanged(players)) if self._match:
                seating = events.PlayersChanged(_as_spelt_in(self._match.game, players))
                self._match.carry_out(do.RecordEvent(seating))
            case do.MatchCommand():
                if self._match is None:
                    raise BadInput(NO_MATCH)
                if self._is_just_watching:
                    self._stop_just_watching()
                self._match.carry_out(command)
            case _:
                raise TypeError(f"{command} is no command")

    def _settle(self) -> None:
        """Bring all that follows from the match up to date with it."""
        if self._openings != self.store.openings:
            with suppress(NotSaved):  # it is tried again at the next tick
                self._follow_store()
        match, follows = self._match, self._follows_turns
        if match and not follows:
            match.follower.look_away()
        is_wanted = match is None or match.wants_pictures or self._is_just_watching
        self.camera.keep_recording(match.ledger if match else None, match.seats if match else {})
        self.camera.attend(to_table=is_wanted, to_players=follows)
        self.seats.follow(self._players)
        self._keep_bookmark()
        self.view = self._viewed()

    def _viewed(self) -> View:
        match = self._match.view(self._preferences) if self._match else None
        return View(
            self._preferences, match, self.camera.view, self.store.notice, self._racks_shown
        )

    @property
    def _players(self) -> tuple[str, ...]:
        return self._match.game.players if self._match else ()

    @property
    def _follows_turns(self) -> bool:
        game = self._match.game if self._match and not self._is_just_watching else None
        is_played = game is not None and not (game.is_ended or game.is_score_only)
        return is_played and self._preferences.follow_turns

    @property
    def _turn_is_on(self) -> bool:
        return bool(self._match and self._match.turn) and not self._is_just_watching

    def _stop_just_watching(self) -> None:
        """Another game may have been played on this table meanwhile."""
        self._is_just_watching = False
        if match := self._match:
            self.camera.restart(match.game.rules)
            if match.turn:
                match.carry_out(do.Pause(False))
            match.see(after_gap=True)

    def _prefer(self, **changes: Any) -> None:
        """They hold from now, even if they can't be saved for next time."""
        self._preferences = replace(self._preferences, **changes)
        self.store.keep("preferences", self._preferences.stored())

    def _mark_learner(self, player: str, handicap: events.Handicap | None) -> None:
        def changed(handicaps: Mapping[str, events.Handicap]) -> dict[str, events.Handicap]:
            given = {**handicaps, player: handicap or events.Handicap()}
            return {name: each for name, each in given.items() if each != events.Handicap()}

        game = self.view.unfinished.game if self.view.unfinished else None
        is_playing = game and player in game.players and not game.is_score_only
        if game and is_playing and changed(game.handicaps) != game.handicaps:
            self._carry_out(do.RecordEvent(events.HandicapsSet(changed(game.handicaps))))
        chosen = self._preferences
        others = tuple(name for name in chosen.learners if name != player)
        learners = (*others, player) if handicap else others
        self._prefer(learners=learners, handicaps=changed(chosen.handicaps))

    def _change_players(
        self, renames: Sequence[do.RenamePlayer], players: tuple[str, ...] | None = None
    ) -> None:
        """In one transaction. With a name that is known already, two records become one."""
        changed: dict[int, Match] = {}
        for each in renames:
            for number in each.matches:
                match = changed.get(number) or self.store.load(number)
                changed[number] = _with_name(match, each.old, each.new)
        if players is not None:
            if self._match is None:
                raise BadInput(NO_MATCH)
            check_names(players)
            number = self._match.ledger.id
            match = changed.get(number) or self.store.load(number)
            if (players := _as_spelt_in(match.game, players)) != match.game.players:
                changed[number] = continued(match, events.PlayersChanged(players))
        self.store.replace(changed)
        running = self._match.ledger.id if self._match else None
        if self._match and running and running in changed:
            sheet, names = self._match.sheet, {each.old: each.new for each in renames}
            self._carry_on_with(Ledger(self.store, running, changed[running]))
            if kept := sheet and sheet.carried_over(self._match.game, names):
                self._match.sheet = kept
            self._racks = {}
        chosen = self._preferences
        for each in renames:
            if running in each.matches:
                self.seats.rename(each.old, each.new)
            chosen = chosen.with_name(each.old, each.new)
        with suppress(NotSaved):
            self._prefer(**vars(chosen))

    def _follow_store(self) -> None:
        """Take up the match that the store says is in play, unless it is the one in memory."""
        held = self._match.ledger if self._match else None
        current = self.store.note("current") or (held.id if held else 0)
        stored = Ledger.loaded(self.store, current) if self.store.has(current) else None
        if stored is None:
            self._match = None
        elif held and (held.id, held.log) == (stored.id, stored.log):
            self.store.keep("current", held.id)
        else:
            self._racks = {}
            self._carry_on_with(stored)
        self._openings = self.store.openings

    def _check_replacing(self, agreed: int | None) -> None:
        if (match := self.view.unfinished) and match.id != agreed:
            raise MatchUnfinished(
                Message(
                    "match-unfinished",
                    "{players} are in the middle of a match. It will stay in the history.",
                    players=listed(match.game.players),
                )
            )

    def _switch_to(self, ledger: Ledger) -> None:
        self.store.keep("current", ledger.id)
        self.store.update_snapshot()
        self._is_just_watching = False
        self._match, self._racks = RunningMatch(ledger, self.camera), {}
        self.camera.restart(ledger.game.rules)
        self._match.see(after_gap=True)

    def _carry_on_with(self, ledger: Ledger) -> None:
        """After a restart, or a change that was made in the store."""
        self._match = RunningMatch(ledger, self.camera)
        with suppress(ValidationError):
            self._bookmark = Bookmark.model_validate(self.store.note("bookmark"))
            self._bookmark.restore(self._match)
        self.camera.restart(ledger.game.rules, keep_corrections=True)
        if not (ledger.game.is_ended or ledger.game.is_score_only):
            self.camera.switch_on(self._preferences.camera)
            self.camera.resume_recording(ledger)

    def _keep_bookmark(self, step: int = TIMER_STEP) -> None:
        """Play goes on if it can't be written, and it is not tried again until it changes."""
        bookmark = self._match and Bookmark.of(self._match, step)
        if bookmark and bookmark != self._bookmark:
            self._bookmark = bookmark
            with suppress(BadInput):
                self.store.keep("bookmark", bookmark.model_dump(mode="json"))


def _as_spelt_in(game: Game, players: Sequence[str]) -> tuple[str, ...]:
    """So that "ann", coming back to the table, gets the score that "Ann" left."""
    known = {name_key(name): name for name in game.everyone}
    return tuple(known.get(name_key(name), name) for name in players)


def _with_name(match: Match, old: str, new: str) -> Match:
    check_names([new])
    if name_key(old) != name_key(new) and name_key(new) in map(name_key, match.game.everyone):
        raise BadInput(
            Message(
                "played-together",
                "{old} and {new} played in the same match, so they can't have one name.",
                old=old,
                new=new,
            )
        )
    return renamed(match, {old: new})
