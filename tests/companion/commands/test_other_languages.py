import logging
import re
import shlex

import pytest

from tests.companion.commands.running import tilesight

# Flags, names and what the user typed are Latin in any language, but never three words on end.
ENGLISH = re.compile(r"argument|Open|[A-Za-z]+ [a-z]+ [a-z]+")


@pytest.mark.parametrize(
    "words",
    [
        "--port x",
        "--no-browser=3",
        "hint --r 3",
        "hint --rung x",
        "check --table",
        "check --table gone.txt",
        "judge --before k1-3 --after k1-4 --rack k4-5 --discard k5 --rules american",
    ],
)
def test_the_words_of_argparse_and_the_system_are_translated_too(words):
    english, hebrew = (tilesight(*shlex.split(words), "--lang", code) for code in ("en", "he"))
    assert ENGLISH.search(english.out + english.err)
    assert not ENGLISH.search(hebrew.out + hebrew.err)


def test_a_logged_warning_is_translated(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])  # pytest's, which a command does not have
    (tmp_path / "my-set.npz").write_text("not a set")
    said = tilesight("read", "gone.jpg", "--data-dir", tmp_path, "--lang", "de").err
    assert "ist beschädigt. Die Datei wurde als my-set-damaged-1.npz beiseitegelegt." in said
