"""Files of rules and questions, in the encodings that editors save."""

import pytest

from tests.companion.commands.running import tilesight

RULES = 'name = "Семья"\r\ninitial_meld = 50\r\n'
QUESTION = '{"table": "r3-5", "rack": "r6", "by": "Семья"}\r\n'
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", UNICODE)
def test_any_unicode_gives_the_same(tmp_path, encoding):
    (rules := tmp_path / "house.toml").write_bytes(RULES.encode(encoding))
    (batch := tmp_path / "batch.jsonl").write_bytes(QUESTION.encode(encoding))
    assert tilesight("rules", rules, "--json").answer["name"] == "Семья"
    assert tilesight("hint", "--batch", batch).answer["played"] == ["r6"]


@pytest.mark.parametrize(
    "content", [RULES.encode("cp1251"), 'name = "Zoë"'.encode("cp1252"), b"\xff\xfen"]
)
def test_a_code_page_or_a_cut_letter_is_refused_and_not_guessed(tmp_path, content):
    (rules := tmp_path / "house.toml").write_bytes(content)
    run = tilesight("rules", rules)
    assert (run.status, run.out) == (2, "")
    assert "house.toml: It is not saved as UTF-8" in run.err


def test_a_line_in_a_code_page_is_refused_and_the_next_answered(tmp_path):
    (batch := tmp_path / "batch.jsonl").write_bytes(QUESTION.encode("cp1251") + QUESTION.encode())
    first, second = tilesight("hint", "--batch", batch).answers
    assert ("not saved as UTF-8" in first["error"], second["played"]) == (True, ["r6"])
