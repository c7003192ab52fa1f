"""The end of a round as it is being entered: who went out, and each rack's tiles or its total."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from companion.layout import Layout
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Game, Result, Round, apply, events
from engine.game.players import name_key
from engine.messages import Message
from engine.referee import Win
from engine.rules import MatchRanking
from engine.scores import RoundScore, rack_value, score_totals
from engine.tiles import NUMBERS, Row, tiles_of
from engine.words import listed

THE_SAME = ""  # as the answer to who has the fewest tiles; no player has that name
LIKELY_TILES = 20  # a rack is seldom worth more than so many of the highest number
WHO_HAS_FEWEST = Message("tie-unsettled", "A tie. Who has the fewest tiles?")

_SUM = re.compile(r"-?((J|[0-9]{1,5})\+){0,40}(J|[0-9]{1,5})?")  # as far as it has been typed


class Key(StrEnum):
    """The keys besides the digits."""

    PLUS = "+"
    JOKER = "J"
    SIGN = "-"
    BACK = "back"


@dataclass(frozen=True)
class ScoreSheet:
    number: int
    round: Round
    gone_out: str | None
    never_opened: frozenset[str] = frozenset()
    racks: Mapping[str, Snapshot] = field(default_factory=dict)
    typed: Mapping[str, str] = field(default_factory=dict)  # sums such as "5+12+J"
    win: Win = Win.OPEN
    joker_discard: bool = False
    ending_is_known: bool = True  # if so, and nobody went out, the round was blocked
    could_open: frozenset[str] = frozenset()  # of those who never did, where no tiles show it
    fewest: str | None = None  # who is said to have fewer tiles, of those whose totals tie
    also_fewest: tuple[str, ...] = ()  # who had just as few, as a past round was scored
    as_scores: bool = False  # what is typed is each player's score, not what their rack is worth
    selected: str | None = None
    overwrites: bool = False  # the next key begins the selected number anew

    @classmethod
    def of(cls, game: Game, number: int, earlier: Self | None = None) -> Self:
        """For the round in play, or filled in as a past round was scored.

        An earlier sheet of the same round keeps its racks, and all else unless play has gone on.
        """
        state = game.round_numbered(number)
        if earlier and game.is_score_only:
            if (earlier.number, earlier.round.rules) == (number, state.rules):
                return earlier if earlier.round.players == state.players else earlier._at(state, {})
            if earlier.number == number and earlier.is_begun:
                return earlier._at(state, {})
        elif earlier and earlier.round.deal is state.deal:
            typed = {} if earlier.as_scores else earlier.typed
            later = replace(cls.of(game, number), racks=earlier.racks, typed=typed)
            return earlier if earlier.round is state else later
        result = game.results[number - 1] if number < game.round_number else None
        if result and not result.is_open:
            return cls(number, state, None)._as_scored(result)
        last = state.last_turn.move if state.last_turn else None
        # Where no turn was recorded, nothing is known against anyone.
        unopened = frozenset(state.players if last else ()) - state.opened
        sheet = cls(number, state, state.gone_out, unopened, ending_is_known=state.is_over)
        if result and result.left_open:
            sheet = replace(sheet, racks=_snapshots(result.left_open.racks))
        if isinstance(last, events.Discarded):
            is_joker = last.discard is not None and last.discard.is_joker
            return replace(sheet, win=last.win or Win.OPEN, joker_discard=is_joker)
        return replace(sheet, as_scores=_scores_are_typed(game))

    def carried_over(self, game: Game, renames: Mapping[str, str]) -> Self | None:
        """After players were renamed, or came or went. None if its round is not in play."""
        is_in_play = game.round is not None or (game.is_score_only and not game.is_ended)
        if not (is_in_play and self.number == game.round_number):
            return None
        return self._at(game.round_numbered(self.number), renames)

    def _at(self, state: Round, renames: Mapping[str, str]) -> Self:
        """The same entries for the same people, in this round."""
        spelt = {name_key(old): new for old, new in renames.items()}
        now = {name: spelt.get(name_key(name), name) for name in self.round.players}
        stay = {old: new for old, new in now.items() if new in state.players}
        return replace(
            self,
            round=state,
            gone_out=self.gone_out and stay.get(self.gone_out),
            ending_is_known=self.ending_is_known and self.gone_out in (None, *stay),
            never_opened=frozenset(stay[name] for name in stay.keys() & self.never_opened),
            could_open=frozenset(stay[name] for name in stay.keys() & self.could_open),
            racks={stay[name]: rack for name, rack in self.racks.items() if name in stay},
            typed={stay[name]: text for name, text in self.typed.items() if name in stay},
            fewest=self.fewest and stay.get(self.fewest),
            selected=None,
        )

    def _as_scored(self, result: Result) -> Self:
        if (past := result.racks or result.totals) is None:
            return self._as_entered(result.score)
        if isinstance(past, events.RoundScored):
            out = next((name for name, rack in past.racks.items() if not rack), None)
            sheet = replace(self, gone_out=out, racks=_snapshots(past.racks))
        else:
            typed = {name: str(total) for name, total in past.totals.items() if total}
            could_open = frozenset(past.could_open)
            sheet = replace(self, gone_out=past.went_out, typed=typed, could_open=could_open)
            sheet = replace(sheet, fewest=past.fewest or THE_SAME, also_fewest=past.also_fewest)
        if sheet.gone_out and past.hand_value:
            sheet = replace(sheet, typed={**sheet.typed, sheet.gone_out: str(abs(past.hand_value))})
        return replace(
            sheet,
            never_opened=frozenset(past.never_opened),
            win=past.win or Win.OPEN,
            joker_discard=past.joker_discard,
        )

    def _as_entered(self, score: RoundScore) -> Self:
        """Scores are shown as racks' totals if those give them, so that the winner's follows."""
        out, *others = score.winners
        totals = {name: abs(points) * (name != out) for name, points in score.scores.items()}
        is_plain = score_totals(totals, self.round.rules, went_out=out) == score
        shown = {name: total for name, total in totals.items() if name != out}
        typed = {name: str(value) for name, value in (shown if is_plain else score.scores).items()}
        is_shared = not set(others) <= set(self.side_of(out))
        return replace(
            self, gone_out=None if is_shared else out, typed=typed, as_scores=not is_plain
        )

    @property
    def is_begun(self) -> bool:
        return any(self.typed.values()) or bool(self.racks)

    def side_of(self, player: str) -> tuple[str, ...]:
        """They, and any partner."""
        sides = self.round.rules.scoring.sides(self.round.players)
        return next(side for side in sides if player in side)

    @property
    def holders(self) -> tuple[str, ...]:
        return tuple(name for name in self.round.players if name != self.gone_out)

    @property
    def fields(self) -> tuple[str, ...]:
        """The players for whom a number is wanted. That of one who won by Hand is its value."""
        if not self.ending_is_known:
            return ()
        if self.as_scores:  # partners share one
            return tuple(name for name in self.round.players if name == self.side_of(name)[0])
        by_hand = self.asks_how_it_was_won and self.win is Win.HAND
        return tuple(
            name
            for name in self.round.players
            if (by_hand if name == self.gone_out else not self._pays_flat(name))
        )

    @property
    def blanks(self) -> tuple[str, ...]:
        return tuple(name for name in self.fields if self.total(name) is None)

    @property
    def cursor(self) -> str | None:
        """Whose number the keys go to."""
        return self.selected if self.selected in self.fields else next(iter(self.blanks), None)

    @property
    def next_blank(self) -> str | None:
        return next((name for name in self.blanks if name != self.cursor), None)

    @property
    def asks_how_it_was_won(self) -> bool:
        has_choice = len(self.round.rules.scoring.wins) > 1
        return has_choice and self.gone_out is not None and not self.as_scores

    @property
    def asks_who_opened(self) -> bool:
        return self.round.rules.scoring.heeds_who_melded and not self.as_scores

    def asks_if_could_open(self, player: str) -> bool:
        doubles = self._pays_flat(player) and self.round.rules.scoring.doubles_flat_score
        return doubles and not (self.rack(player) or self.as_scores)

    @property
    def tied(self) -> tuple[str, ...]:
        """Those who share the lowest total of a blocked round, unless all their tiles are shown."""
        if all(map(self.rack, tied := self._lowest)):
            return ()
        return tied

    @property
    def with_fewest(self) -> tuple[str, ...]:
        """Of those with the lowest total, as was said or else as is known. Empty if neither."""
        lowest = self._lowest
        if self.tied and self.fewest == THE_SAME:
            return lowest
        if self.fewest in self.tied:
            return tuple(name for name in lowest if name in (self.fewest, *self.also_fewest))
        counted = self.round.racks if self.round.is_blocked else {}
        sizes = {name: len(self.rack(name)) or counted.get(name, 0) for name in lowest}
        if not all(sizes.values()):
            return ()
        return tuple(name for name in sizes if sizes[name] == min(sizes.values()))

    @property
    def _lowest(self) -> tuple[str, ...]:
        """Those between whom the number of tiles decides."""
        is_open = self.blanks or not self.ending_is_known
        if self.gone_out or is_open or self.as_scores or self.round.rules.scoring.has_partners:
            return ()
        winners = self._totals().score(self.round.rules).winners
        return winners if len(winners) > 1 else ()

    @property
    def looks_lowest_wins(self) -> bool:
        """Whether the typed scores are refused only because high ones are taken to be good."""
        if not self.as_scores or self.blanks or self.round.rules.low_score_wins:
            return False
        totals = {name: self.total(name) or 0 for name in self.fields}
        low, high = min(totals.values()), max(totals.values())
        if self.gone_out:
            return totals[self.side_of(self.gone_out)[0]] == low < high
        return low >= 0 and high > 0 and not self.round.rules.scoring.has_partners

    @property
    def is_doubtful(self) -> bool:
        unsure = (self.racks[name].layout.unsure for name in self.holders if self.rack(name))
        return any(unsure) or any(map(self.doubts, self.holders))

    def went_out(self, player: str | None) -> Self:
        if self.ending_is_known and player == self.gone_out:
            return self
        # A Hand's value must not be taken for a rack's, nor the other way round.
        changing = () if self.as_scores else (player, self.gone_out)
        typed = {name: text for name, text in self.typed.items() if name not in changing}
        return replace(self, gone_out=player, ending_is_known=True, typed=typed, selected=None)

    def with_rack(self, player: str, rack: Snapshot) -> Self:
        typed = {name: text for name, text in self.typed.items() if name != player}
        racks = {**self.racks, player: rack}
        return replace(self, racks=racks, typed=typed, selected=None).fewest_is(None)

    def fewest_is(self, player: str | None) -> Self:
        return replace(self, fewest=player, also_fewest=())

    def typing_scores(self, so: bool) -> Self:
        return replace(self, as_scores=so, typed={}, selected=None)

    def select(self, player: str | None) -> Self:
        return replace(self, selected=player, overwrites=True)

    def pressed(self, key: str) -> Self:
        """A digit or a `Key`. One that would make no number changes nothing."""
        if (player := self.cursor) is None:
            return self
        text = self.text(player)
        if key == Key.BACK:
            text = text[:-1]
        elif key == Key.SIGN:  # on a rack's total, people type it out of habit
            text = text if not self.as_scores else text[1:] if text[:1] == "-" else f"-{text}"
        else:
            text = "" if self.overwrites and key != Key.PLUS else text
            stands_apart = Key.JOKER in (key, text[-1:]) and key != Key.PLUS
            text += "+" * (stands_apart and text[-1:].isalnum()) + key
        if (text == self.text(player) and not self.overwrites) or not _SUM.fullmatch(text):
            return self
        racks = {name: rack for name, rack in self.racks.items() if name != player}
        return replace(
            self.fewest_is(None),
            racks=self.racks if self.as_scores else racks,
            typed={**self.typed, player: text},
            selected=player,
            overwrites=False,
        )

    def rack(self, player: str) -> Row:
        is_shown = player in self.holders and player in self.racks and not self.as_scores
        return self.racks[player].layout.tiles if is_shown else ()

    def text(self, player: str) -> str:
        rack = self.rack(player)
        return str(rack_value(rack, self.round.rules)) if rack else self.typed.get(player, "")

    def total(self, player: str) -> int | None:
        text = self.text(player)
        terms = text.replace(Key.JOKER, str(self.round.rules.joker_penalty))
        if numbers := re.findall("[0-9]+", terms):
            return sum(map(int, numbers)) * (-1 if text.startswith("-") else 1)
        return None

    def expected(self, player: str) -> int | None:
        """The rack's size by the record, if the record follows the round to its end."""
        return self.round.racks[player] if self.round.is_over else None

    def doubts(self, player: str) -> list[str]:
        """What speaks against a rack. The players may score it all the same."""
        rack, rules, expected = self.rack(player), self.round.rules, self.expected(player)
        doubts: list[str] = []
        if not rack:
            jokers = sum(tile.is_joker for tile in rules.tiles)
            most = (expected or LIKELY_TILES) * max(NUMBERS) + jokers * rules.joker_penalty
            is_total = player in self.fields and not self.as_scores
            if is_total and (self.total(player) or 0) > most:
                doubts.append(
                    Message(
                        "total-unlikely",
                        "That is a great deal for {player}'s rack. Is it typed rightly?",
                        player=player,
                    )
                )
        elif expected not in (None, len(rack)):
            doubts.append(
                Message.plural(
                    "rack-size-differs",
                    "That is {count} tile, but {player} should have {expected}.",
                    "That is {count} tiles, but {player} should have {expected}.",
                    len(rack),
                    player=player,
                    expected=expected,
                )
            )
        racks = (self.rack(name) for name in self.holders)
        in_view = Counter(tiles_of((*self.round.table, self.round.discards, *racks)))
        return doubts + [
            Message.plural(
                "rack-has-extra-copy",
                "With the table and the other racks, that makes {count} {tile}. The set has {n}.",
                "With the table and the other racks, that makes {count} {tile}s. The set has {n}.",
                in_view[tile],
                tile=tile,
                n=rules.copies_of(tile),
            )
            for tile in dict.fromkeys(rack)
            if in_view[tile] > rules.copies_of(tile)
        ]

    def event(self) -> events.Scoring:
        """Raises BadInput with what is still to be said, or can't be."""
        if not self.ending_is_known:
            raise BadInput(Message("ending-unknown", "Say who went out, or that nobody did."))
        if self.blanks:
            raise BadInput(
                Message("racks-missing", "Still to come: {players}.", players=listed(self.blanks))
            )
        if self.as_scores:
            return self._points()
        typed = self._totals()
        if all(map(self.rack, self.holders)):
            racks = {name: self.rack(name) for name in self.round.players}
            finish = typed.win, typed.hand_value, typed.joker_discard
            return events.RoundScored(self.number, racks, typed.never_opened, *finish)
        self._check_noughts()
        if self.tied and not self.with_fewest:
            raise BadInput(WHO_HAS_FEWEST)
        if self.with_fewest == self._lowest:
            return typed
        return replace(typed, fewest=self.with_fewest[0], also_fewest=self.with_fewest[1:])

    def saved_before(self, game: Game, ending: events.Event) -> tuple[events.Event, ...]:
        """This round's scores, and then an event that ends the match, unless they did that."""
        is_needless = isinstance(ending, events.MatchEnded) and apply(game, self.event()).is_ended
        return (self.event(),) if is_needless else (self.event(), ending)

    def score(self, game: Game) -> RoundScore:
        return apply(game, self.event()).results[self.number - 1].score

    def _pays_flat(self, player: str) -> bool:
        is_flat = bool(self.round.rules.scoring.flat_score)
        return is_flat and player in self.never_opened and player in self.holders

    def _totals(self) -> events.TotalsEntered:
        rules, out = self.round.rules, self.gone_out
        unopened = tuple(name for name in self.holders if name in self.never_opened)
        could_open = tuple(
            name
            for name in filter(self._pays_flat, unopened)
            if (name in self.could_open and self.asks_if_could_open(name))
            or (self.rack(name) and rules.scoring.pays_double(self.rack(name)))
        )
        totals = {name: (self.total(name) or 0) * (name != out) for name in self.round.players}
        scoring = events.TotalsEntered(self.number, totals, out, unopened, could_open)
        if not (out and self.asks_how_it_was_won):
            return scoring
        value = self.total(out) if self.win is Win.HAND else None
        return replace(scoring, win=self.win, hand_value=value, joker_discard=self.joker_discard)

    def _check_noughts(self) -> None:
        """In a blocked round one 0 scores as going out does, except where that has a bonus."""
        rules = self.round.rules
        empty = [name for name in self.holders if name in self.fields and self.total(name) == 0]
        allowed = self.gone_out is None and not rules.scoring.rewards_going_out
        if len(empty) > allowed and rules.joker_penalty:
            raise BadInput(
                Message(
                    "rack-worth-nothing",
                    "A rack worth 0 is empty. If {player} went out, choose that above.",
                    player=empty[-1],
                )
            )

    def _points(self) -> events.PointsEntered:
        """Taken as they are, unless they would make another player win."""
        scoring = self.round.rules.scoring
        points = {name: self.total(self.side_of(name)[0]) or 0 for name in self.round.players}
        best = (min if scoring.low_wins else max)(points.values())
        leaders = tuple(name for name in points if points[name] == best)
        if self.gone_out and leaders != self.side_of(self.gone_out):
            raise BadInput(
                Message(
                    "winner-not-best",
                    "{player} went out, and so must have the best score. Is a minus missing?",
                    player=self.gone_out,
                )
            )
        losers_pay = not (scoring.low_wins or scoring.has_partners)
        if losers_pay and not self.gone_out and min(points.values()) >= 0 and best:
            raise BadInput(Message("nobody-loses", "Nobody has lost points. Is a minus missing?"))
        return events.PointsEntered(self.number, points)


def _snapshots(racks: Mapping[str, Row]) -> dict[str, Snapshot]:
    return {name: Snapshot(Layout.of([rack])) for name, rack in racks.items() if rack}


def _scores_are_typed(game: Game) -> bool:
    """A pad opens as its last round was entered. Where the lowest total wins, that is at first by
    scores, since such games each count in their own way."""
    if not game.is_score_only:
        return False
    if game.results:
        return game.results[-1].racks is None and game.results[-1].totals is None
    return game.rules.match_ranking is MatchRanking.LOWEST_TOTAL
