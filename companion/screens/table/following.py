"""What is shown while the camera follows the turns: questions, seats, and the racks laid down."""

from functools import partial

import flet as ft

from companion.following.guess import Question, Topic
from companion.match import commands as do
from companion.match.view import FollowingView, MatchView
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Sheet
from companion.screens.kit.picture import Point
from companion.screens.scoring import scoreboard
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.screens.table.live_view import live_view
from companion.screens.table.turns import open_turns
from engine.game import Round
from engine.messages import phrase

SEAT_SIZE = 38  # pixels


def question_notice(host: Host, match: MatchView) -> ft.Control | None:
    """Play goes on under it, and it leaves by itself if what follows answers it."""
    if not (match.following and match.following.questions):
        return None
    question = match.following.questions[0]
    return w.question(question.message, *_answers(host, match, question))


def _answers(host: Host, match: MatchView, question: Question) -> list[ft.Control]:
    answer, agree = partial(c.button, size=15), host.press(do.Answer(question))
    yes = answer(phrase("Yes"), agree, weight=c.Weight.MAIN)
    names: list[ft.Control] = [
        answer(
            name,
            host.press(do.Answer(question, name)),
            name=phrase("It was {player}", player=name),
        )
        for name in match.game.players
        if name != question.player
    ]
    turns = answer(phrase("Put it right"), partial(open_turns, host))
    racks = answer(phrase("Check the racks"), host.press(do.OpenScoreSheet()))
    answers: dict[Topic, list[ft.Control]] = {
        Topic.WHO_PLAYED: [yes, *names],
        Topic.WHO_LAID: names,
        Topic.SLIP: [answer(phrase("Let it stand"), agree, weight=c.Weight.MAIN), turns],
        Topic.ILLEGAL_TURN: [yes, turns],
        Topic.RACK: [yes, racks],
        Topic.RACK_UNREAD: [racks],
    }
    return answers[question.topic]


def open_round_notice(host: Host, match: MatchView) -> ft.Control | None:
    """The round before, if the tiles were swept up with its score still in doubt."""
    if not match.game.open_rounds:
        return None
    number = match.game.open_rounds[-1]

    def settle() -> None:
        host.page_state.go(PastRoundScreen(host, match.id, number, host.go_to_match))

    words = phrase("Round {number} is waiting for its scores.", number=number)
    return w.notice(words, theme.PLAIN, c.button(phrase("Settle"), settle, size=15))


def seat_notice(host: Host, match: MatchView) -> ft.Control | None:
    """Until it is known who sits where. Play need not wait for it."""
    if not match.following or match.following.is_named:
        return None
    question = phrase("Where does {player} sit?", player=match.game.players[0])
    show = c.button(phrase("Show where"), partial(open_seats, host), size=15)
    return w.notice(question, theme.PLAIN, show)


def open_seats(host: Host) -> None:
    """The first player's seat gives the others."""
    player = host.view.players[0]

    def tell(place: Point) -> None:
        host.app.submit(do.TellSeat(player, place))
        host.page_state.close()

    async def tapped(place: Point) -> None:
        await host.page_state.perform(partial(tell, place))

    def draw() -> list[ft.Control]:
        width, match = sheet_width(sheet), host.view.match
        height = min(width * 9 / 16, host.page_state.height * 0.6)
        is_named = match and match.following and match.following.is_named
        labels = partial(seat_labels, host, match) if match and is_named else None
        return [
            w.text(phrase("Tap their rack, or the edge of the picture where they sit.")),
            w.middle(live_view(host.viewfinder, width, height, on_tap=tapped, over=labels)),
        ]

    sheet = Sheet(phrase("Where does {player} sit?", player=player), draw, 800)
    host.page_state.open(sheet)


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
