"""What is shown while the camera follows the turns: questions, seats, and the racks laid down."""

from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.inference import Question, Topic
from companion.match.view import FollowingView, MatchView
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Sheet
from companion.screens.kit.picture import Point
from companion.screens.scoring import scoreboard
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.screens.table.turns import open_turn
from engine.game import Round
from engine.messages import phrase

SEAT_SIZE = 38  # pixels


def question_notice(host: Host, match: MatchView) -> ft.Control | None:
    """Play goes on under it, and it leaves by itself if what follows answers it."""
    if not (match.following and match.following.questions):
        return None
    question = match.following.questions[0]
    yes = c.button(phrase("Yes"), host.press(do.Answer(question)), weight=c.Weight.MAIN, size=15)
    answers = [yes] * (question.topic is not Topic.RACK_UNREAD)
    notice = w.notice(
        question.message, theme.DOUBT, *answers, *_other_answers(host, match, question)
    )
    is_shown = match.turn is not None or not question.rack.tiles  # until the round is scored
    return notice if is_shown else w.column(notice, tiles.row(question.rack), gap=6)


def _other_answers(host: Host, match: MatchView, question: Question) -> list[ft.Control]:
    answer, state = partial(c.button, size=15), match.game.round
    match question.topic:
        case Topic.WHO_PLAYED:
            return [
                answer(
                    name,
                    host.press(do.Answer(question, yes=False, player=name)),
                    name=phrase("No, it was {player}", player=name),
                )
                for name in match.game.players
                if name != question.player
            ]
        case Topic.WENT_OUT:
            return [answer(phrase("No"), host.press(do.Answer(question, yes=False)))]
        case Topic.ILLEGAL_TURN if state and question.turn and question.turn <= state.length:
            turn = state.history[question.turn]
            return [answer(phrase("Put it right"), partial(open_turn, host, turn))]
        case Topic.RACK | Topic.RACK_UNREAD if state:
            return [answer(phrase("Check the racks"), host.press(do.OpenScoreSheet()))]
        case Topic.RACK | Topic.RACK_UNREAD:

            def check() -> None:
                number = len(match.game.results)
                host.page_state.go(PastRoundScreen(host, match.id, number, host.go_to_match))

            return [answer(phrase("Check the racks"), check)]
    return []


def seat_labels(host: Host, match: MatchView, width: float, height: float) -> list[ft.Control]:
    """Who sits where, to lay over the picture. A tap says whose seat it really is."""
    colours = scoreboard.colours(match.game)

    def label(name: str, place: Point) -> ft.Control:
        disc = scoreboard.avatar(name, colours[name], SEAT_SIZE - 4)
        ringed = ft.Container(disc, border=ft.Border.all(2, "#FFFFFF"), border_radius=SEAT_SIZE)
        ask = partial(_ask_whose_seat, host, match.game.players, name, place)
        left, top = (
            min(max(share * side - SEAT_SIZE / 2, 4), side - SEAT_SIZE - 4)
            for share, side in zip(place, (width, height), strict=True)
        )
        seat = c.tappable(ringed, phrase("{player}'s seat", player=name), ask, SEAT_SIZE)
        return ft.Container(seat, left=left, top=top)

    seats = match.following.seats if match.following else {}
    return [label(name, place) for name, place in seats.items() if name in colours]


def _ask_whose_seat(host: Host, players: tuple[str, ...], sitter: str, place: Point) -> None:
    def choose(name: str) -> None:
        host.app.submit(do.TellSeat(name, place))
        host.page_state.close()

    def draw() -> list[ft.Control]:
        return [
            c.choices({name: name for name in players}, sitter, choose, phrase("This seat")),
            w.quiet(phrase("The other names move round with it, clockwise.")),
        ]

    host.page_state.open(Sheet(phrase("Who sits here?"), draw))


def racks_laid(following: FollowingView, state: Round) -> ft.Control:
    """At the end of a round, as they come into view."""

    def rack(name: str) -> ft.Control:
        shown = w.quiet(phrase("Lay your tiles face up."), 16)
        if (seen := following.racks.get(name)) and seen.tiles:
            shown = tiles.row(seen, 26)
        return w.line(ft.Container(w.strong(name, 17, one_line=True), width=110), w.grow(shown))

    return w.card(*(rack(name) for name in state.players if name != state.gone_out), gap=6)
