import copy
import json
import pickle

from engine.errors import BadInput
from engine.messages import Language, Message, joined, phrase, translated
from engine.notation import parse_row, parse_tile
from engine.words import row_in_words, tiles_in_words


class Dutch(Language):
    def pgettext(self, code, wording):
        return {
            ("colour", "red"): "rood",
            ("list", "{first} and {final}"): "{first} en {final}",
            ("taken", "{tile:capital} is {name}'s."): "{tile:capital} is van {name}.",
        }.get((code, wording), wording)

    def npgettext(self, code, one, many, count):
        return "{count} steen" if count == 1 else "{count} stenen"


def taken(name):
    return Message("taken", "{tile:capital} is {name}'s.", tile=parse_tile("r7"), name=name)


def test_a_message_is_its_own_english_and_keeps_its_code_and_arguments():
    message = taken("Ann")
    assert json.dumps(message) == '"Red 7 is Ann\'s."'
    assert (message.code, message.arguments["tile"]) == ("taken", parse_tile("r7"))


def test_messages_within_messages_are_translated_and_names_are_not():
    assert translated(taken("red"), Dutch()) == "Rood 7 is van red."
    assert translated(tiles_in_words(parse_row("r1 r2 r3")), Dutch()) == "rood 1, rood 2 en rood 3"
    assert translated(joined(row_in_words(parse_row("r1-3")), "", "!"), Dutch()) == "rood 1-2-3 !"


def test_braces_in_a_name_stay_text():
    assert joined(phrase("Hello {name}.", name="{0}"), "{x}") == "Hello {0}. {x}"


def test_the_language_chooses_the_plural():
    messages = [Message.plural("tiles", "{count} tile", "{count} tiles", n) for n in (1, 2)]
    assert messages == ["1 tile", "2 tiles"]
    assert [translated(each, Dutch()) for each in messages] == ["1 steen", "2 stenen"]


def test_a_message_survives_copying_and_being_raised():
    for kept in (copy.deepcopy(taken("Ann")), pickle.loads(pickle.dumps(taken("Ann")))):
        error = BadInput(kept)
        assert (error.code, str(error)) == ("taken", "Red 7 is Ann's.")
        assert translated(error.message, Dutch()) == "Rood 7 is van Ann."
