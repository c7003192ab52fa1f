import copy
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import BadInput
from engine.notation import format_table, parse_row, parse_table, parse_tile
from engine.tiles import FACES, JOKER, Colour, Tile
from engine.words import row_in_words, tiles_in_words

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
tables = st.lists(st.lists(st.sampled_from(FACES), min_size=1, max_size=6).map(tuple), max_size=5)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", ""),
        ("R3-5; black 7, blue 7, Y7\n12r 13r joker", "r3 r4 r5 | k7 b7 o7 | r12 r13 J"),
        ("\ufeffr1 r2 r3\r\n\r\nyellow 7,7 red,j\r\n", "r1 r2 r3 | o7 r7 J"),
        ("r9-7", "r9 r8 r7"),
        ("red 3 - 5 | r3-r5 | 3-5r | r3\u20135", " | ".join(["r3 r4 r5"] * 4)),
        ("red 3-4-joker-6 | b4-5-6", "r3 r4 J r6 | b4 b5 b6"),
        ("7 red 8 red 9 red", "r7 r8 r9"),
        ("red 3 4 5 blue 7, 8 and joker", "r3 r4 r5 b7 b8 J"),
        ("r3 J 5 | 3 4 5 red 7 blue | J b 2 3-5", "r3 J r5 | r3 r4 r5 b7 | J b2 b3 b4 b5"),
        ("r3-r4-r5 | k7 - J - o7 | J-red 2-red 3", "r3 r4 r5 | k7 J o7 | J r2 r3"),
        ("r3 r4 r5. Red 7, blue 7 & a joker.", "r3 r4 r5 | r7 b7 J"),
        ("black, blue and red 7's | Joker-black-red 1s", "k7 b7 r7 | J k1 r1"),
        ("red 1-2-3, blue 4-5-6 and black-blue-red 7s", "r1 r2 r3 | b4 b5 b6 | k7 b7 r7"),
        ("k4 Double k7 | r8 mirror-joker r8", "k4 JD k7 | r8 JM r8"),
        ("r3, color change, b5 | red 3 4 jd 7", "r3 JC b5 | r3 r4 JD r7"),
        ("r07\u00a0r8\tr9 ||", "r7 r8 r9"),
    ],
)
def test_tiles_are_read_as_people_type_them(typed, meant):
    assert format_table(parse_table(typed)) == meant


@pytest.mark.parametrize("word", ["r14", "r0", "g7", "7", "red", "r3-14", "r3-b5", "r7x", "JJ"])
def test_a_wrong_word_is_quoted_beside_a_right_one(word):
    with pytest.raises(BadInput, match=f'"{word}" is not a tile.*r7'):
        parse_table(f"k1 k2 k3 | {word}")


@pytest.mark.parametrize(
    ("typed", "word"),
    [("r1 r2 3", "3"), ("red 3 4 5 blue", "blue"), ("red 12 13 14", "red 14"), ("..", "..")],
)
def test_a_number_that_may_have_lost_its_colour_is_not_guessed(typed, word):
    with pytest.raises(BadInput, match=f'"{word}" is not a tile'):
        parse_table(typed)


@seeded
@given(tables)
def test_the_words_that_tilesight_prints_read_back(table):
    for row in table:
        assert parse_row(tiles_in_words(row)) == row
        assert parse_row(f"{row_in_words(row).capitalize()}.") == row


@pytest.mark.parametrize(
    ("pair", "said"),
    [("r3 r9", "red 3, red 9"), ("r3 r3", "red 3, red 3"), ("r4 r3", "red 4-3")],
)
def test_two_tiles_are_not_named_as_a_longer_run(pair, said):
    assert row_in_words(parse_row(pair)) == said
    assert parse_row(said) == parse_row(pair)


def test_a_rack_may_be_typed_in_rows_but_one_tile_must_be_one():
    assert parse_row("r1 | J") == (Tile(Colour.RED, 1), JOKER)
    with pytest.raises(BadInput, match="not one tile"):
        parse_tile("r1 r2")


def test_a_text_far_longer_than_any_table_is_refused():
    with pytest.raises(BadInput, match="too long"):
        parse_table("r1 " * 10_000)


def test_a_copied_or_pickled_tile_is_the_same_tile():
    assert pickle.loads(pickle.dumps(FACES)) == copy.deepcopy(FACES) == FACES


@seeded
@given(tables, st.randoms(use_true_random=False))
def test_any_mix_of_spellings_reads_back(table, random):
    def spelt(tile):
        if tile.is_joker:
            return random.choice([tile.notation, tile.notation.lower(), tile.words])
        colour = random.choice([tile.colour.value, tile.colour.word])
        form = random.choice(["{0}{1}", "{0} {1}", "{1}{0}", "{1} {0}"])
        return random.choice([str.lower, str.upper, str.title])(form.format(colour, tile.number))

    rows = (random.choice([" ", ",", ", ", "\t"]).join(map(spelt, row)) for row in table)
    assert parse_table(random.choice(["|", " ; ", "\n", "\r\n\r\n"]).join(rows)) == tuple(table)
    assert parse_table(format_table(table)) == tuple(table)


@seeded
@given(st.text() | st.text("rkboyjJ0123-,|; \n"))
def test_any_text_is_tiles_or_one_printable_line_of_error(text):
    try:
        table = parse_table(text)
    except BadInput as error:
        assert str(error).isprintable()
    else:
        assert parse_table(format_table(table)) == table
