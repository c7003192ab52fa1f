"""The fold: from events to the players, the round in play, past results and the standings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from engine.errors import BadInput
from engine.game import events
from engine.game.events import Event, Move
from engine.game.players import NOT_IN_MATCH, check_players
from engine.game.round import Round
from engine.messages import Message
from engine.referee import check_tiles_exist
from engine.rules import MatchRanking, Rules
from engine.scores import Finish, RoundScore, score_round
from engine.tiles import Row

MOST_ROUNDS = 200
MOST_POINTS = 1_000_000  # for one player in one round
NO_ROUND = Message("no-round", "No round is being played.")


@dataclass(frozen=True, slots=True)
class Result:
    """A round that is over. One that is open has no winners and no scores yet."""

    round: Round
    score: RoundScore
    racks: events.RoundScored | None  # None if only numbers were entered
    totals: events.TotalsEntered | None = None  # if those were what the racks were worth
    left_open: events.RoundLeftOpen | None = None

    @property
    def is_open(self) -> bool:
        return self.left_open is not None


@dataclass(frozen=True, slots=True)
class Standing:
    player: str
    place: int  # from 1; equals share a place
    wins: int
    points: int
    rounds: tuple[int | None, ...]  # each round's points; None where they didn't play


@dataclass(frozen=True, slots=True, eq=False)
class Game:
    rules: Rules
    players: tuple[str, ...]
    lost: Row = ()
    round: Round | None = None  # None between rounds
    results: tuple[Result, ...] = ()
    is_ended: bool = False
    event: Event | None = None  # what an undo would take back
    before: "Game | None" = field(default=None, repr=False)
    undone: "Game | None" = field(default=None, repr=False)  # to redo it, apply its `event` again
    is_score_only: bool = False
    goal: events.GoalSet = field(default_factory=events.GoalSet)
    handicaps: Mapping[str, events.Handicap] = field(default_factory=dict)

    @property
    def everyone(self) -> tuple[str, ...]:
        """Who is playing or has played, in the order in which they sat down."""
        past = (name for result in self.results for name in result.round.players)
        return tuple(dict.fromkeys((*past, *self.players)))

    @property
    def ranking(self) -> MatchRanking:
        is_race = self.goal.points and self.goal.ranking is None
        by_rule = self.rules.match_ranking
        return MatchRanking.POINTS if is_race and by_rule is MatchRanking.WINS else by_rule

    @property
    def ranks_by_wins(self) -> bool:
        return self.ranking is MatchRanking.WINS

    @property
    def open_rounds(self) -> tuple[int, ...]:
        """The numbers of those whose scores are still to be settled."""
        return tuple(number for number, each in enumerate(self.results, 1) if each.is_open)

    @property
    def is_decided(self) -> bool:
        return self.is_ended and not self.open_rounds

    @property
    def has_played_all_rounds(self) -> bool:
        return self.goal.rounds is not None and len(self.results) >= self.goal.rounds

    @property
    def has_reached_goal(self) -> bool:
        if self.open_rounds:
            return False
        if self.has_played_all_rounds:
            return True
        return self.goal.points is not None and any(
            sum(result.score.scores.get(name, 0) for result in self.results) >= self.goal.points
            for name in self.players
        )

    @property
    def round_number(self) -> int:
        """Of the round in play, or of the next."""
        return len(self.results) + 1

    @property
    def next_starter(self) -> str:
        """The last round's winner, if still here. No rule book settles it: any player may start."""
        last = self.results[-1] if self.results else None
        winners = (last.score.winners or (last.round.gone_out,)) if last else ()
        return next((name for name in winners if name and name in self.players), self.players[0])

    def round_numbered(self, number: int) -> Round:
        if 1 <= number <= len(self.results):
            return self.results[number - 1].round
        is_next = number == self.round_number and not self.is_ended
        if is_next and self.is_score_only and self.round is None:
            return _dealt(self, events.RoundStarted(self.next_starter))
        if not is_next or self.round is None:
            raise BadInput(
                Message("no-such-round", "There is no round {number} to score.", number=number)
            )
        return self.round


def fold(log: Iterable[Event]) -> Game:
    game = None
    for event in log:
        game = apply(game, event)
    return game or _started(None)


def apply(game: Game | None, event: Event) -> Game:
    """The game after the event. One that can't be is refused, and the game is left as it was."""
    if game is None:
        return _started(event)
    if game.undone and event == game.undone.event:
        return game.undone
    if not isinstance(event, events.Undone):
        return replace(_after(game, event), event=event, before=game, undone=None)
    if game.before is None:
        raise BadInput(Message("nothing-to-undo", "There is nothing to undo."))
    return replace(game.before, undone=game)


def _started(first: Event | None) -> Game:
    if not isinstance(first, events.MatchStarted):
        raise BadInput(Message("not-started", "A match begins with its players and rules."))
    check_players(first.players, first.rules)
    return _losing(Game(first.rules, first.players, is_score_only=first.score_only), first.lost)


def _after(game: Game, event: Event) -> Game:
    if isinstance(event, events.Scoring):
        return _ending(game, _scoring(game, event))
    if isinstance(event, events.GoalSet) and (game.has_reached_goal or not game.is_ended):
        return _ending(game, _with_goal(game, event))
    if game.is_ended:
        raise BadInput(Message("match-ended", "The match has ended."))
    if isinstance(event, Move):
        return replace(game, round=_in_play(game).after(event))
    match event:
        case events.MovesAmended(start, stop, moves):
            return replace(game, round=_in_play(game).amended(start, stop, moves))
        case events.RoundAbandoned():
            _in_play(game)
            return _ending(game, replace(game, round=None))
        case events.RoundLeftOpen():
            return _leaving_open(game, event)
        case events.HandicapsSet(handicaps):
            if not set(handicaps) <= {*game.everyone, *game.handicaps}:
                raise BadInput(NOT_IN_MATCH)
            state = game.round and game.round.with_handicaps(handicaps)
            return replace(game, handicaps=handicaps, round=state)
        case events.MatchEnded():
            return replace(game, round=None, is_ended=True)
        case events.RoundStarted() if game.round is None:
            return replace(game, round=_dealt(game, event))
        case events.PlayersChanged(players) if game.round is None:
            check_players(players, game.rules)
            return replace(game, players=players)
        case events.TilesLost(lost) if game.round is None:
            return _losing(game, lost)
        case events.MatchStarted():
            raise BadInput(Message("already-started", "The match has already started."))
    raise BadInput(Message("round-in-play", "That has to wait until this round is scored."))


def _dealt(game: Game, deal: events.RoundStarted) -> Round:
    if len(game.results) >= MOST_ROUNDS:
        raise BadInput(
            Message(
                "match-too-long",
                "A match has {most} rounds at most. Start a new one.",
                most=MOST_ROUNDS,
            )
        )
    if game.has_played_all_rounds and game.open_rounds:
        raise BadInput(
            Message(
                "settle-first",
                "That was the last round. Settle round {number} to end the match.",
                number=game.open_rounds[0],
            )
        )
    return Round.dealt(deal, game.players, game.rules, game.lost).with_handicaps(game.handicaps)


def _with_goal(game: Game, goal: events.GoalSet) -> Game:
    if any(number is not None and number < 1 for number in (goal.rounds, goal.points)):
        raise BadInput(Message("bad-goal", "A match is played to at least 1 round or point."))
    rules = game.rules
    if goal.ranking not in (None, rules.match_ranking):
        rules = replace(rules, match_ranking=goal.ranking, trusted=True)
    if rules.low_score_wins != game.rules.low_score_wins and (game.results or game.round):
        raise BadInput(
            Message(
                "ranking-turned-round",
                "Whether high or low scores are good can't change once a round has begun.",
            )
        )
    return replace(game, rules=rules, goal=goal)


def _leaving_open(game: Game, event: events.RoundLeftOpen) -> Game:
    played = _in_play(game)
    if event.round != game.round_number:
        raise BadInput(
            Message("no-such-round", "There is no round {number} to score.", number=event.round)
        )
    if not set(event.racks) <= set(played.players):
        raise BadInput(NOT_IN_MATCH)
    result = Result(played, RoundScore((), {}), None, left_open=event)
    return replace(game, results=(*game.results, result), round=None)


def _ending(before: Game, game: Game) -> Game:
    """A match that its goal ended goes on if a score is mended, unlike one that was called off."""
    was_called_off = before.is_ended and not before.has_reached_goal
    return replace(game, is_ended=was_called_off or (game.round is None and game.has_reached_goal))


def _in_play(game: Game) -> Round:
    if game.round is None:
        raise BadInput(NO_ROUND)
    return game.round


def _losing(game: Game, lost: Row) -> Game:
    check_tiles_exist(lost, game.rules, Message("lost-tiles", "The lost tiles"))
    if game.rules.tile_count - len(lost) <= len(game.players) * game.rules.rack_size:
        raise BadInput(
            Message("too-many-lost", "With so many tiles lost, there are too few to deal.")
        )
    return replace(game, lost=lost)


def _scoring(game: Game, event: events.Scoring) -> Game:
    played = game.round_numbered(event.round)
    if isinstance(event, events.RoundScored):
        result = Result(played, _score_racks(played, event), event)
    elif isinstance(event, events.TotalsEntered):
        totals = replace(event, totals=_in_seat_order(played, event.totals))
        result = Result(played, totals.score(played.rules), None, event)
    else:
        result = Result(played, _score_points(played, event), None)
    results = (*game.results[: event.round - 1], result, *game.results[event.round :])
    return replace(game, results=results, round=None if played is game.round else game.round)


def _score_racks(played: Round, event: events.RoundScored) -> RoundScore:
    if set(event.racks) != set(played.players):
        raise BadInput(
            Message("rack-missing", "A round is scored from the rack of each of its players.")
        )
    return score_round(
        {name: event.racks[name] for name in played.players},
        played.rules,
        never_opened=event.never_opened,
        finish=Finish(event.win, event.hand_value, event.joker_discard) if event.win else None,
    )


def _in_seat_order(played: Round, points: dict[str, int]) -> dict[str, int]:
    if set(points) != set(played.players):
        raise BadInput(Message("score-missing", "A round needs a score for each of its players."))
    if any(abs(each) > MOST_POINTS for each in points.values()):
        raise BadInput(
            Message("score-too-large", "A score is at most {most:,} points.", most=MOST_POINTS)
        )
    return {name: points[name] for name in played.players}


def _score_points(played: Round, event: events.PointsEntered) -> RoundScore:
    points = _in_seat_order(played, event.points)
    best = (min if played.rules.low_score_wins else max)(points.values())
    return RoundScore(tuple(name for name in points if points[name] == best), points)


def standings(game: Game) -> tuple[Standing, ...]:
    """Everyone who is playing or has played, the leader first."""
    scores = [result.score for result in game.results]
    names = dict.fromkeys((*game.players, *game.everyone))
    rounds = {name: tuple(score.scores.get(name) for score in scores) for name in names}
    points = {name: sum(filter(None, rounds[name])) for name in names}
    wins = {name: sum(name in score.winners for score in scores) for name in names}

    def rank(name: str) -> tuple[int, int]:
        better = 1 if game.rules.low_score_wins else -1
        return -wins[name] * game.ranks_by_wins, points[name] * better

    ranks = sorted(map(rank, names))
    return tuple(
        Standing(name, ranks.index(rank(name)) + 1, wins[name], points[name], rounds[name])
        for name in sorted(names, key=rank)
    )
