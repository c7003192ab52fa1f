"""What is offered when a turn has gone wrong: illegal, or credited to the wrong player."""

import math
from functools import partial

import flet as ft

from companion.match.play import Play
from companion.match.umpire import Umpire
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState
from companion.screens.learning import moves
from engine.game import amendments, events
from engine.hints import steps_between
from engine.words import counted

MOST_FAULTS_SHOWN = 3
LETTER_WIDTH, LINE_HEIGHT = 8.5, 52  # pixels, in a row of slight buttons


def whose_play(
    umpire: Umpire, play: Play, credited: str, said: ft.Control | None = None
) -> ft.Control:
    """One tap to mend a turn that passed too early, or a draw that nobody recorded."""
    state, slight = play.round, partial(c.button, weight=c.Weight.SLIGHT)
    last = state.last_turn.move if state.last_turn else None
    still = None
    if isinstance(last, events.Played | events.Discarded):
        still = slight(f"Still {last.player}'s turn", umpire.still_my_turn)
    others = [
        slight(f"It was {name}", partial(umpire.give_to, name))
        for name in state.players
        if name != credited and not state.rules.has_discards
    ]
    question = w.quiet(f"Not {credited}'s play?", 16) if still or others else None
    return w.flow(said or question, still, *others, gap=4)


def whose_play_overflow(play: Play, width: float) -> float:
    """About how many pixels `whose_play` may take beyond its first line, whoever is to play."""
    names = play.round.players
    *others, longest = sorted(names, key=len)
    words = f"{longest} played 10 tiles.  Still {longest}'s turn"
    letters = len(words) + sum(len(f"  It was {name} ") for name in others)
    return LINE_HEIGHT * (math.ceil(letters * LETTER_WIDTH / width) - 1)


def fault_card(umpire: Umpire, play: Play) -> ft.Control:
    faults = play.verdict.faults
    ground, ink = theme.FAULT
    size = 17 if PageState.current().narrow else 20
    reasons: list[ft.Control] = [
        w.strong(fault.message, size, ink) for fault in faults[:MOST_FAULTS_SHOWN]
    ]
    if more := faults[MOST_FAULTS_SHOWN:]:
        reasons.append(w.text(f"And {counted(len(more), 'more fault')}.", 16, ink))
    back = umpire.turn.put_back if play.table_changed else None
    answers = w.flow(
        c.button("Put it back", back, ft.Icons.UNDO_ROUNDED, c.Weight.MAIN, size=18),
        c.button("Allow it", umpire.overrule, size=18),
        w.text("Misread? Tap the tile.", 16, ink),
        gap=10,
    )
    said = w.column(*map(w.announced, reasons), gap=8)
    return w.column(
        w.card(said, answers, ground=ground), whose_play(umpire, play, play.round.to_play), gap=4
    )


def putting_back_card(umpire: Umpire, play: Play) -> ft.Control:
    state = play.round
    steps = steps_between(play.layout.table, state.table) if play.table_changed else ()
    guide = moves.steps(steps) if steps else w.notice("The table is as it was.", theme.GOOD)
    if not umpire.turn.penalty_offered:
        return w.card(
            w.flow(c.button("It is back", umpire.turn.carry_on, weight=c.Weight.MAIN)), guide
        )
    count = min(state.rules.penalty_tiles, state.pool)
    penalty = f"Penalty: {state.to_play} draws {count}" if count else "End the turn"
    settle = umpire.settle_penalty
    answers = w.flow(
        c.button(penalty, partial(settle, events.Penalised(state.to_play)), weight=c.Weight.MAIN),
        c.button("Draws just one", partial(settle, amendments.idle_turn(state)))
        if count > 1
        else None,
        c.button("Tries again", partial(settle, None)),
    )
    return w.card(answers, guide)
