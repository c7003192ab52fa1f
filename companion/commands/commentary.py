"""What `watch --players` says: each turn, question and score as the app would show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from companion.match.recording import RecordedRound
from companion.match.view import MatchView, Phase
from engine.game import Game, Round, events
from engine.messages import Message, joined, phrase
from engine.notation import format_row, row_as_list
from engine.scores import RoundScore
from engine.tiles import Row, sorted_tiles

Line = tuple[dict[str, object], Message]  # as JSON, and for a person


@dataclass(frozen=True)
class TurnMade:
    player: str
    kind: str
    played: Row
    discard: Row = ()

    @property
    def words(self) -> Message:
        player, tiles, discard = self.player, format_row(self.played), format_row(self.discard)
        if discard and tiles:
            return phrase(
                "{player} played {tiles} and discarded {discard}.",
                player=player,
                tiles=tiles,
                discard=discard,
            )
        if discard:
            return phrase("{player} discarded {discard}.", player=player, discard=discard)
        if self.kind == "play":
            return phrase("{player} played {tiles}.", player=player, tiles=tiles)
        if self.kind == "pass":
            return phrase("{player} passed.", player=player)
        return phrase("{player} drew.", player=player)


def turns_of(state: Round) -> list[TurnMade]:
    turns = []
    for step in state.history:
        if isinstance(move := step.move, events.Turn):
            is_play = isinstance(move, events.Played) or step.laid > 0
            kind = "play" if is_play else "pass" if isinstance(move, events.Passed) else "draw"
            discard = (move.discard,) if isinstance(move, events.Discarded) and move.discard else ()
            turns.append(TurnMade(move.player, kind, sorted_tiles(step.played), discard))
    return turns


def scores_in_words(score: RoundScore) -> Message:
    each = (phrase("{name} {points}", name=n, points=p) for n, p in score.scores.items())
    return phrase("Scores: {scores}.", scores=joined(*each, between=", "))


class Commentary:
    def __init__(self) -> None:
        self._view: MatchView | None = None
        self._round = 0
        self._turns: list[TurnMade] = []
        self._score: RoundScore | None = None
        self._asked: list[Message] = []

    def on(self, view: MatchView) -> Iterator[Line]:
        """Only what has changed since the last view."""
        if view == self._view:
            return
        self._view, game = view, view.game
        number = game.round_number - (game.round is None)
        if number != self._round:
            self._round, self._turns, self._score = number, [], None
        turns = turns_of(view.turn.play.round if view.turn else game.round_numbered(number))
        for count, (was, turn) in enumerate(zip_longest(self._turns, turns), start=1):
            if turn != was:
                yield self._turn(count, turn)
        score = None if game.round or game.results[-1].is_open else game.results[-1].score
        if score and score != self._score:
            line = {"event": "round", "round": number, "winners": score.winners}
            yield {**line, "scores": score.scores}, scores_in_words(score)
        asked = [each.message for each in view.following.questions[:1]] if view.following else []
        if view.turn and view.phase is Phase.FAULT:
            asked += [joined(*(fault.message for fault in view.turn.play.verdict.faults))]
        for message in asked:
            if message not in self._asked:
                yield {"event": "question", "message": message}, message
        self._turns, self._score, self._asked = turns, score or self._score, asked

    def _turn(self, count: int, turn: TurnMade | None) -> Line:
        line: dict[str, object] = {"event": "turn", "round": self._round, "number": count}
        if turn is None:
            return {**line, "kind": "void"}, phrase("Turn {number} is not over.", number=count)
        line |= {"player": turn.player, "kind": turn.kind, "played": row_as_list(turn.played)}
        if turn.discard:
            line["discard"] = turn.discard[0].notation
        return line, phrase("Turn {number}: {turn}", number=count, turn=turn.words)


def comparison(recorded: RecordedRound, game: Game) -> Iterator[Line]:
    """Each stretch of turns in which the replay differs from the record, and then the totals."""
    real, found = turns_of(recorded.round), turns_of(game.round_numbered(1))
    right = 0
    for kind, start, stop, first, last in SequenceMatcher(None, real, found, False).get_opcodes():
        if kind == "equal":
            right += stop - start
            continue
        was, now = (joined(*(t.words for t in ts)) for ts in (real[start:stop], found[first:last]))
        nothing = phrase("Nothing.")
        yield (
            {"event": "difference", "number": start + 1, "recorded": was, "replayed": now},
            phrase(
                "From turn {number}, the record has: {recorded} The replay has: {replayed}",
                number=start + 1,
                recorded=was or nothing,
                replayed=now or nothing,
            ),
        )
    score = game.results[0].score if game.results and not game.results[0].is_open else None
    same_scores = recorded.score == score
    scores = phrase("The scores agree.") if same_scores else phrase("The scores differ.")
    keys = {"turns": len(real), "turns_right": right, "scores_right": same_scores}
    yield (
        {"event": "comparison", **keys, "same": same_scores and real == found},
        joined(
            phrase("Turns as recorded: {right} of {turns}.", right=right, turns=len(real)),
            scores if score or recorded.score else phrase("Neither has scores."),
        ),
    )
