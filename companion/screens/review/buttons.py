"""The ways into a review: from a match's round, and from a practice round."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import flet as ft

from companion.match.learner_rack import LearnerRack
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.review.round import open_review
from companion.screens.review.story import Story
from companion.screens.scoring import scoreboard
from engine.game import Game, Round, events
from engine.game.match import Result
from engine.game.players import with_name_changed
from engine.messages import phrase
from engine.practice import COMPUTER, PLAYER
from engine.review import Recalled
from engine.selfplay.rounds import DealtRound

ICON = ft.Icons.INSIGHTS_ROUNDED
PRACTICE_NAMES = {PLAYER: phrase("Player"), COMPUTER: phrase("Computer")}


def review_button(
    host: Host, game: Game, number: int, back: Action, shown: Iterable[LearnerRack] = ()
) -> ft.Control | None:
    """If that round's turns were recorded. `shown` are the racks that this page may know."""
    if not (0 < number <= len(game.results) and _has_turns(result := game.results[number - 1])):
        return None

    async def review() -> None:
        racks = {at: rack for each in shown for at, rack in each.whole_racks(result.round).items()}
        title, colours = phrase("Round {number} in review", number=number), scoreboard.colours(game)
        tell = partial(Story, result, title, colours, Recalled(racks=racks), result.round.players)
        await open_review(tell, back, host.platform.share)

    return c.button(phrase("Review round {number}", number=number), review, ICON)


def reviews_button(host: Host, game: Game, back: Action) -> ft.Control | None:
    """For any round of a match."""
    numbers = [number for number, each in enumerate(game.results, 1) if _has_turns(each)]
    if not numbers[1:]:
        return review_button(host, game, numbers[0], back) if numbers else None

    def draw() -> list[ft.Control]:
        return [w.flow(*(review_button(host, game, number, back) for number in numbers))]

    title = phrase("Review a round")
    return c.button(title, partial(host.page_state.open, Sheet(title, draw)), ICON)


async def open_practice_review(game: DealtRound, back: Action) -> None:
    """Every rack is known, and only the person's misses are looked for."""
    names = tuple(PRACTICE_NAMES.values())
    scored = _renamed(events.RoundScored(1, game.racks))
    state = Round.dealt(_renamed(game.state.deal), names, game.rules, ())
    state = state.followed_by(*(_renamed(turn.event) for turn in game.turns))
    score = replace(
        game.score,
        winners=tuple(PRACTICE_NAMES[name] for name in game.score.winners),
        scores={PRACTICE_NAMES[name]: points for name, points in game.score.scores.items()},
    )
    racks = Recalled(racks={at: turn.position.rack for at, turn in enumerate(game.turns)})
    colours: Mapping[str, str] = dict(zip(names, theme.SEAT_COLOURS, strict=False))
    result = Result(state, score, scored)
    await open_review(partial(Story, result, phrase("Your round"), colours, racks, names[:1]), back)


def _renamed(event: Any) -> Any:
    for old, new in PRACTICE_NAMES.items():
        event = with_name_changed(event, old, new)
    return event


def _has_turns(result: Result) -> bool:
    return result.round.last_turn is not None
