"""`python -m companion.languages.update [CODE]`: bring the catalogues into step with the source.

With a code, it also begins that language's catalogue.
"""

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from companion.languages import FOLDER

ROOT = FOLDER.parents[1]
PACKAGES = ("engine", "vision", "companion")
# Whether each takes a code, and how many wordings follow that.
MAKERS = {
    "Message": (True, 1),
    "Message.plural": (True, 2),
    "phrase": (False, 1),
    "plural_phrase": (False, 2),
}


def extracted() -> Catalog:
    """Babel's own extractor loses a message that has another among its arguments."""
    catalogue = Catalog()
    for path in sorted(path for name in PACKAGES for path in (ROOT / name).rglob("*.py")):
        where = path.relative_to(ROOT).as_posix()
        for code, wordings in _messages_in(path) if where != "engine/messages.py" else ():
            words = wordings if len(wordings) > 1 else wordings[0]
            catalogue.add(words, locations=[(where, 0)], context=code or None)
    return catalogue


def _messages_in(path: Path) -> Iterator[tuple[str, tuple[str, ...]]]:
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    for call in sorted((node for node in nodes if isinstance(node, ast.Call)), key=_place):
        if (maker := ast.unparse(call.func)) in MAKERS:
            has_code, count = MAKERS[maker]
            given = call.args[: has_code + count]
            words = [str(each.value) for each in given if isinstance(each, ast.Constant)]
            if len(words) < len(given):
                raise ValueError(f"{path}:{call.lineno}: a code and a wording must be literals")
            yield words[0] if has_code else "", tuple(words[has_code:])


def _place(call: ast.Call) -> tuple[int, int]:
    return call.lineno, call.col_offset


def update(path: Path, source: Catalog) -> int:
    """Gives the number of messages that are still to be translated."""
    catalogue = Catalog(path.stem, project="Tilesight", header_comment="", fuzzy=False)
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    return sum(not all(forms(each.string)) for each in catalogue if each.id)


def forms(wording: str | Sequence[str] | None) -> Sequence[str]:
    """A message's one wording, or its plural forms."""
    return [wording or ""] if wording is None or isinstance(wording, str) else wording


if __name__ == "__main__":
    messages = extracted()
    for po in sorted({*FOLDER.glob("*.po"), *(FOLDER / f"{code}.po" for code in sys.argv[1:])}):
        print(f"{po.name}: {update(po, messages)} of {len(messages)} messages to translate")
