import pytest

from companion.match.learner_rack import LearnerRack
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Round, events
from engine.hints import Rung
from engine.notation import format_row, parse_row, parse_table, parse_tile
from engine.rules import PRESETS, STANDARD
from tests.companion.match.family import layout


def dealt(held, rules=STANDARD, **more):
    deal = events.RoundStarted("Ann", parse_table("r1-3"), {"Ann": held}, ("Ann", "Ben"), **more)
    return Round.dealt(deal, ("Ann", "Ben"), rules, ())


def shown(state, tiles, learner=None):
    learner = learner or LearnerRack("Ann")
    learner.show(state, Snapshot(layout(tiles)))
    return learner


def after(state, *moves):
    for move in moves:
        state = state.after(move)
    return state


def test_a_tile_tapped_in_before_the_draw_is_recorded_stays_and_the_turn_is_reviewed():
    start = dealt(2)
    learner = shown(start, "r4 k9 o2", shown(start, "r4 k9"))
    assert learner.known(start).problem == ""
    later = start.after(events.Drew("Ann"))
    assert (format_row(learner.known(later).tiles), learner.known(later).missing) == ("r4 k9 o2", 0)
    assert learner.whole_racks(later) == {0: parse_row("r4 k9")}


def test_a_seen_draw_is_asked_about_and_a_photo_of_that_one_tile_adds_it():
    start = dealt(2)
    learner = shown(start, "r4 k9")
    assert not learner.has_drawn_since_shown(start)
    later = start.after(events.Drew("Ann"))
    rack = learner.known(later)
    assert (rack.missing, learner.has_drawn_since_shown(later)) == (1, True)
    assert rack.with_drawn(Snapshot(layout("o2"))).layout == layout("r4 k9 o2")
    assert rack.with_drawn(Snapshot(layout("k9 o2 r4"))).layout == layout("k9 o2 r4")


def test_what_a_camera_sees_fits_only_as_the_whole_rack_or_as_the_tile_that_was_drawn():
    start = dealt(3)
    rack = shown(start, "r4 k9 o2").known(after(start, events.Drew("Ann"), events.Drew("Ben")))
    seen = "b1", "k9", "b1 b2", "r4 k9 o2 b1", "r4 k9 o2 b1 | b2 b3 b4"
    fitting = [tiles for tiles in seen if rack.fits(Snapshot(layout(tiles)))]
    assert fitting == ["b1", "r4 k9 o2 b1"]


def test_a_rack_that_is_partly_shown_is_promised_no_win():
    for held, wins in ((4, True), (10, False)):
        state = dealt(held)
        advice = shown(state, "r4-7").situation(state).rung(Rung.BEST_MOVE)
        assert (len(advice.hint.played), advice.hint.goes_out) == (4, wins)


def test_tiles_that_left_in_a_counted_play_are_never_hinted_at():
    start = dealt(4)
    learner = shown(start, "r4 r5 k9 o2")
    counted = after(start, events.Played("Ann", start.table, unseen=2), events.Drew("Ben"))
    # Two draws make the size right again, but not the tiles.
    twice = after(counted, *[events.Drew("Ann"), events.Drew("Ben")] * 2)
    for state in (counted, twice):
        with pytest.raises(BadInput, match="You have played 2 of these tiles"):
            learner.situation(state)
    seen = counted.after(events.TableCorrected(parse_table("r1-5"), whole=True))
    assert format_row(learner.situation(seen).position.rack) == "k9 o2"


def test_a_played_tile_that_was_misread_does_not_stay_on_the_rack():
    start = dealt(3)
    learner = shown(start, "r4 k9 o2")
    misread = after(start, events.Played("Ann", parse_table("r1-3 b4")), events.Drew("Ben"))
    assert "You have played 1 of these" in learner.known(misread).problem
    mended = misread.after(events.TableCorrected(parse_table("r1-4")))
    assert format_row(learner.situation(mended).position.rack) == "k9 o2"


def test_a_rack_as_shown_is_believed_over_a_count_that_missed_some_draws():
    start = dealt(2)
    learner = shown(start, "r4 k9 o2 o3")
    later = after(start, events.Played("Ann", parse_table("r1-4")), events.Drew("Ben"))
    assert format_row(learner.situation(later).position.rack) == "k9 o2 o3"


def test_a_discard_that_was_taken_joins_the_rack_by_itself():
    start = dealt(2, PRESETS["american"], discards=parse_row("b7"))
    learner = shown(start, "b6 k9")
    taken = events.Discarded("Ann", start.table, parse_tile("k9"), events.Source.DISCARD)
    assert format_row(learner.known(start.after(taken)).tiles) == "b6 b7"


def test_the_last_round_can_be_reviewed_while_the_next_is_played_but_not_the_one_before():
    first, second, third = (dealt(2) for _ in range(3))
    learner, ended = shown(first, "r4 k9"), first.after(events.Drew("Ann"))
    assert learner.known(second).tiles == ()
    assert len(shown(second, "o1 o2", learner).whole_racks(ended)) == 1
    assert shown(third, "o1 o2", learner).whole_racks(ended) == {}
