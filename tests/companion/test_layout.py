import pytest

from companion.layout import Layout, Place
from engine.notation import format_table, parse_table, parse_tile


def laid(text):
    return Layout.of(parse_table(text))


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("r1 r2 r3 r4", lambda rows: rows.split(Place(0, 1)), "r1 | r2 r3 r4"),
        ("r3 r4 | k1 | r1 r2", lambda rows: rows.joined(0, 2), "r1 r2 r3 r4 | k1"),
        ("r1 | k1 k2", lambda rows: rows.without(Place(0, 0)), "k1 k2"),
        ("r1", lambda rows: rows.inserted(Place(1, 0), parse_tile("J")), "r1 | J"),
        ("J | r1 r3", lambda rows: rows.moved_to_row(Place(0, 0), 1), "r1 J r3"),
        ("J | r12 r13", lambda rows: rows.moved_to_row(Place(0, 0), 1), "J r12 r13"),
        ("r5 J r3 | k7 J b7 | r1 r9 r2", Layout.rising, "r3 J r5 | k7 J b7 | r1 r9 r2"),
    ],
)
def test_rows_are_edited_as_a_hand_would(before, edit, after):
    assert format_table(edit(laid(before)).table) == after


def test_a_place_is_found_in_a_picture_that_has_its_row_reversed_or_twice():
    table = parse_table("r1-3 | k1-3 | r1-3")
    seen = laid("k3 k2 k1 | r1-3 | r1-3")
    assert seen.place_like(table, Place(1, 0)) == Place(0, 2)
    assert seen.place_like(table, Place(2, 1)) == Place(2, 1)
    assert laid("r1-3").place_like(table, Place(1, 0)) is None
