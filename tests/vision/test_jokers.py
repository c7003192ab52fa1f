import numpy as np
import pytest

from datasets.measure import trials
from datasets.measure.tally import tally
from datasets.render.style import Style
from engine.melds import CLASSIC
from engine.notation import format_row, parse_row
from engine.rules import preset
from engine.tiles import DOUBLE, FACES, JOKER, JOKERS, MIRROR
from tests.pictures import laid, picture_of, rows_in, rows_of
from vision.decide import decide
from vision.jokers import JokerAnswers, kinds_by_ink
from vision.reader import Reader
from vision.teaching.fit import teach
from vision.teaching.lessons import from_corrections

TWIST = preset("twist").melds
BLACK, BLUE, RED, YELLOW = np.eye(4, dtype=np.float32)
REDDISH = (RED * 0.6 + YELLOW * 0.4).astype(np.float32)


def joker(ink, melds=TWIST):
    return np.concatenate([np.zeros(JOKER.face, np.float32), kinds_by_ink(ink[None], melds)[0]])


def decided(row, seen):
    """The one joker of the row, which looks as `seen` says. A lone one is on a rack."""
    tiles = parse_row(row)
    probabilities = np.eye(len(FACES), dtype=np.float32)[[tile.face for tile in tiles]]
    probabilities[tiles.index(JOKER)] = seen
    decision = decide(probabilities, [range(len(tiles))], melds=TWIST)[tiles.index(JOKER)]
    return format_row([decision.tile]) + "?" * decision.unsure


@pytest.mark.parametrize(
    ("row", "ink", "kind"),
    [
        ("J", RED, "J"),
        ("J", BLUE, "JD"),
        ("J", YELLOW, "JM"),
        ("J", BLACK, "JC"),
        ("J", REDDISH, "J?"),
        ("r5 r6 J", BLUE, "JD"),
        ("r8 J r8", REDDISH, "JM"),
        ("r7 J r9", REDDISH, "J"),
        ("k4 J k7", RED, "J?"),
    ],
)
def test_ink_and_meld_settle_a_kind_or_leave_it_to_be_asked(row, ink, kind):
    assert decided(row, joker(ink)) == kind


def test_an_answer_holds_for_jokers_of_that_ink_and_no_others():
    answers = JokerAnswers().with_told([(1, joker(RED), DOUBLE), (2, joker(YELLOW), None)])
    assert decided("k4 J k7", answers.applied(joker(RED))) == "JD"
    assert decided("J", answers.applied(joker(YELLOW))) == "JM"
    mended = answers.with_told([(1, joker(RED), MIRROR)])
    assert decided("J", mended.applied(joker(RED))) == "JM"


def test_an_ink_said_to_be_two_kinds_leaves_it_to_the_meld():
    answers = JokerAnswers().with_told([(1, joker(RED), DOUBLE), (2, joker(RED), MIRROR)])
    assert decided("k4 J k7", answers.applied(joker(RED))) == "JD"
    assert decided("r8 J r8", answers.applied(joker(RED))) == "JM"
    assert decided("J", answers.applied(joker(RED))).endswith("?")


@pytest.mark.parametrize("view", [trials.twist_table, trials.twist_rack])
def test_rendered_jokers_have_their_kinds_in_twist_and_are_plain_in_other_games(view):
    reader, trial = Reader(threads=1), trials.trial(view, Style(), 0)
    count = tally(trial, reader.read(trial.picture, rack=trial.is_rack, melds=TWIST))
    assert (count["jokers"], count["wrong_kind"], count["asked"]) == (8, 0, 0)
    plain = reader.read(trial.picture, rack=trial.is_rack, melds=CLASSIC).tiles
    offered = {face for seen in plain for face in (seen.tile, *seen.alternatives)}
    assert offered & set(JOKERS) == {JOKER}


def test_inks_that_were_taught_hold_in_later_photos_of_twist_alone():
    """In this edition the blue joker is the mirror, and the yellow one the double."""
    reader, style = Reader(threads=1), Style(red_jokers=True)
    first = picture_of(laid("r8 JD r8 | k1 JM k4 | b5 J b7 | o2 o3 o4"), style=style)
    reading = reader.read(first, melds=TWIST)
    for at, seen in enumerate(reading.tiles):
        if seen.unsure:
            reading = reading.corrected(at, {DOUBLE: MIRROR, MIRROR: DOUBLE}[seen.tile])
    reader.profile = teach(reader.classifier, from_corrections(first, reading, None)).profile

    later = picture_of(laid("JD k3 r9 | JM b2 J"), style=style)
    assert rows_of(reader.read(later, rack=True, melds=TWIST)) == rows_in("JM k3 r9 | JD b2 J")
    assert rows_of(reader.read(later, rack=True)) == rows_in("J k3 r9 | J b2 J")
