import ast
import csv
import io
import re
from datetime import date
from operator import is_
from string import Formatter

import flet as ft
import pytest
from babel.messages.pofile import read_po
from bidi import get_display

from companion.cli import main
from companion.history.spreadsheets import scores_csv
from companion.languages import CODES, FOLDER, browser_language, language, system_code
from companion.languages.update import MAKERS, ROOT, extracted, forms
from companion.screens.flet_support.localisation import localised
from companion.screens.kit import tiles
from engine.game import events, fold
from engine.messages import joined, phrase, translated
from engine.notation import parse_row, parse_table
from engine.rules import STANDARD
from engine.words import row_in_words, scored, signed, tiles_in_words
from tests.companion.commands.running import tilesight

OTHERS = CODES[1:]
SHOWS_WORDS = re.compile(r"[wc]\.\w+|Sheet|ft\.Text|.*\.(say|wait_for)")
A_LABEL = re.compile(r"(?!Tilesight$)[A-Z][a-z]+")
A_SENTENCE = re.compile(r"[A-Z][a-z']+ [a-z]")


@pytest.fixture(scope="module")
def in_source():
    return keys(extracted())


def catalogue(code):
    with (FOLDER / f"{code}.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def keys(messages):
    return {(each.context, tuple(forms(each.id))) for each in messages if each.id}


def arguments(wording):
    return {parts[1:] for parts in Formatter().parse(wording) if parts[1] is not None}


@pytest.mark.parametrize("code", OTHERS)
def test_a_catalogue_has_every_message_and_no_other(code, in_source):
    done = keys(each for each in catalogue(code) if all(forms(each.string)) and not each.fuzzy)
    assert done == in_source, "Run python -m companion.languages.update, and translate what it adds"


@pytest.mark.parametrize("code", OTHERS)
def test_a_translation_has_the_arguments_of_its_english(code):
    def names(wording):
        return {(name, spec.replace("capital", ""), how) for name, spec, how in arguments(wording)}

    for message in catalogue(code):
        one, *many = forms(message.string)
        wanted = names(forms(message.id)[-1])
        assert all(names(wording) == wanted for wording in many or [one]), message.id
        # "One tile" may do without its count.
        assert {name for name, *_ in names(one) ^ wanted} <= {"count"}, message.id


def test_no_screen_has_english_of_its_own():
    def english(node, is_shown=False):
        if isinstance(node, ast.Constant):
            text = node.value.strip() if isinstance(node.value, str) else ""
            return [text] if A_SENTENCE.match(text) or (is_shown and A_LABEL.match(text)) else []
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
            return []
        parts = ast.iter_child_nodes(node)
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            is_shown = SHOWS_WORDS.fullmatch(called)
            parts = node.keywords if called in (*MAKERS, "log.exception") else parts
        return [text for part in parts for text in english(part, is_shown)]

    sample = 'w.text("Done"); x = f"It was {name}"; phrase("Not now"); key == "Tab"'
    assert english(ast.parse(sample)) == ["Done", "It was"]
    paths = (ROOT / "companion" / "screens").rglob("*.py")
    found = {path.name: english(ast.parse(path.read_text(encoding="utf-8"))) for path in paths}
    assert {name: texts for name, texts in found.items() if texts} == {}


def test_a_command_follows_the_system_but_json_stays_english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "fr:nl_BE")
    words = "check", "--table", "rode 3, rood 4"
    assert "Rood 3-4 is geen set. Een set heeft" in tilesight(*words).out
    assert tilesight(*words, "--json").answer["faults"][0]["message"].startswith("Red 3-4 is not")
    (fault,) = tilesight("check", "--table", "r3 r4", "--json", "--lang", "DE").answer["faults"]
    assert (fault["code"], fault["tiles"]) == ("illegal-meld", ["r3", "r4"])
    assert fault["message"].startswith("Rot 3-4 ist keine Kombination.")


def test_errors_are_translated_and_an_unknown_language_names_the_known():
    assert '"r14" is geen steen' in tilesight("check", "--table", "r14", "--lang", "nl").err
    assert "ontbreken: --table" in tilesight("check", "--lang", "nl").err
    assert "en, de, he or nl" in tilesight("check", "--table", "", "--lang", "xx").err


def test_help_is_translated(capsys):
    with pytest.raises(SystemExit):
        main(["hint", "--lang", "de", "--help"])
    assert "Den besten Zug zeigen" in capsys.readouterr().out


@pytest.mark.parametrize("code", OTHERS)
@pytest.mark.parametrize("row", parse_table("r3 r4 J | J k7 o7 | k2 b2 r2 | b9 o1 J | o1 k5 b9"))
def test_tiles_as_a_language_prints_them_can_be_typed(code, row):
    for words in (row_in_words(row), tiles_in_words(row)):
        assert parse_row(language(code).tiles_in_english(translated(words, language(code)))) == row


@pytest.mark.parametrize(
    ("asked", "code"),
    [("fr-FR,de-CH;q=0.9,en;q=0.8", "de"), ("en-GB,nl", "en"), ("iw", "he"), ("../x", "en")],
)
def test_a_browser_gets_the_first_of_its_languages_that_there_is(asked, code):
    assert browser_language(asked).code == code


def test_the_first_variable_that_is_set_decides_the_systems_language(monkeypatch):
    for name, value in (("LANGUAGE", ""), ("LC_ALL", "C"), ("LANG", "he_IL.UTF-8")):
        monkeypatch.setenv(name, value)
    assert system_code() == "en"
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8@euro")
    assert system_code() == "de"


def test_hebrew_turns_a_line_round_but_not_the_tiles_in_it():
    run = ft.Row([tiles.tile(tile) for tile in parse_row("r1-3")])
    order, title, points = list(run.controls), ft.Text(phrase("Table")), ft.Text("\u221212")
    line = localised(ft.Row([title, run, points]), language("he"))
    assert [id(part) for part in line.controls] == [id(points), id(run), id(title)]
    assert (title.value, title.rtl) == ("שולחן", True)
    assert not line.rtl and not run.rtl and all(map(is_, run.controls, order))


@pytest.mark.parametrize(
    ("words", "from_the_left"),
    [
        ("\u221212", "\u221212"),
        ("14+", "14+"),
        ("5+12+J", "5+12+J"),
        (joined(joined("ק", signed(-15)), joined("3", "א"), between=" · "), "א 3 · \u221215 ק"),
        (joined(scored("Ann", 52), scored("Ben", -52), between=", "), "Ben \u221252 ,Ann +52"),
        (joined(scored("א", 7), scored("ב", -7), between=", "), "\u22127 ב ,+7 א"),
        (joined("Ann", "Ben", "12", between=" "), "12 Ben Ann"),
        (joined("3", "4", "5", between="-"), "3-4-5"),
    ],
    ids=lambda words: ascii(str(words)),
)
def test_hebrew_draws_names_and_scores_in_their_order(words, from_the_left):
    text = localised(ft.Text(words), language("he"))
    drawn = get_display(text.value, base_dir="R")
    assert re.sub("[\u2066-\u2069]", "", drawn) == from_the_left
    assert (text.semantics_label or text.value) == words


def test_hebrew_moves_what_is_set_against_one_side_to_the_other():
    box = localised(ft.Container(ft.Text("7"), alignment=ft.Alignment.CENTER_LEFT), language("he"))
    assert (box.alignment, ft.Alignment.CENTER_LEFT.x) == (ft.Alignment.CENTER_RIGHT, -1)


def test_numbers_dates_and_spreadsheets_suit_the_reader():
    german = language("de")
    said = phrase("{day}: {size:,.1f}", day=date(2026, 3, 1), size=1234.5)
    assert translated(said, german) == "1. März 2026: 1.234,5"
    start = events.MatchStarted(("A;B", "x,=1"), STANDARD)
    game = fold(
        [start, events.RoundStarted("A;B"), events.PointsEntered(1, {"A;B": 5, "x,=1": -5})]
    )
    sheet = io.StringIO(scores_csv(game, german).decode("utf-8-sig"))
    titles, first, second = csv.reader(sheet, delimiter=";")
    assert (titles[-1], first[1], second[1]) == ("Runde 1", "A;B", "x,'=1")
    assert b"Place,Player" in scores_csv(game)
