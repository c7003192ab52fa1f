import pytest

from engine.errors import BadInput
from engine.game.players import check_names, check_players, name_key, tidy_name
from engine.rules import STANDARD

LOOK_ALIKE = [("Ben", "Ben "), ("Ben", "B\u200ben"), ("Zo\u00eb", "Zoe\u0308"), ("A B", "A\u00a0B")]
INVISIBLE = ["\u200b", "\u3164", "\u2800 \u200d", "\u0301"]


@pytest.mark.parametrize("names", [*LOOK_ALIKE, *(("Ann", name) for name in INVISIBLE)], ids=ascii)
def test_names_that_a_reader_cannot_tell_are_refused_but_open_if_stored(names):
    check_players(names, STANDARD)
    with pytest.raises(BadInput, match=r"Two players are called|can be seen"):
        check_names(names)


def test_names_keep_the_joiners_that_their_script_needs():
    names = ["\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "\U0001f469\u200d\U0001f680", "?"]
    check_names(names)
    assert [tidy_name(f" {name}\u00a0") for name in names] == names
    assert name_key("ZOE\u0308 ") == name_key("zo\u00eb")


@pytest.mark.parametrize("name", ["a\x1b[2J", "a\nb", "a\u202eb"], ids=ascii)
def test_a_name_cannot_change_the_text_around_it(name):
    with pytest.raises(BadInput, match="plain text"):
        check_names([name])
