"""Which package may import which; docs/architecture.md gives the reasons."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "engine": (),
    "models": (),
    "vision": ("models", "engine.tiles", "engine.melds", "engine.errors", "engine.messages"),
    "companion": ("vision", "models", "engine"),
    "datasets": ("vision", "models", "engine"),
}
# These time the app on rendered pictures. Only `tilesight bench` loads them.
MAY_RENDER = {f"companion/benchmarks/{suite}.py" for suite in ("reading", "live", "rounds")}
DOTTED_NAME = re.compile(rf"({'|'.join(MAY_IMPORT)})\.[\w.]*")


def imports(package):
    for path in sorted((ROOT / package).rglob("*.py")):
        name = path.relative_to(ROOT).as_posix()
        yield from ((name, module) for module in modules_in(path.read_text(encoding="utf-8")))


def modules_in(source):
    """Those imported, and ours that a string names, as it does for `import_module`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and DOTTED_NAME.fullmatch(str(node.value)):
            yield node.value


def within(module, packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize(("package", "allowed"), MAY_IMPORT.items())
def test_a_package_imports_only_those_below_it(package, allowed):
    ours = [(file, module) for file, module in imports(package) if within(module, MAY_IMPORT)]
    assert ours or package == "models"
    strays = [(file, module) for file, module in ours if not within(module, (package, *allowed))]
    assert {(file, module.split(".")[0]) for file, module in strays} <= {
        (file, "datasets") for file in MAY_RENDER
    }


def test_an_import_by_string_is_seen():
    source = 'SUITES = {"a": "datasets.speed"}; import_module(f"vision.{name}"); "engine room"'
    assert set(modules_in(source)) == {"datasets.speed", "vision."}


def test_the_engine_has_no_clock_and_no_pictures():
    outside = ("time", "datetime", "cv2", "flet", "sqlite3", "socket", "pathlib", "os")
    assert [each for each in imports("engine") if within(each[1], outside)] == []


def test_only_training_imports_pytorch():
    users = {file for name in MAY_IMPORT for file, it in imports(name) if within(it, ["torch"])}
    assert {Path(file).parent.as_posix() for file in users} == {"datasets/train"}


def test_screens_and_the_match_do_not_reach_the_computers_feed():
    for package in ("companion/screens", "companion/match", "companion/following"):
        assert [
            each for each in imports(package) if within(each[1], ["companion.cameras.feed"])
        ] == []
        sources = (path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py"))
        assert not any("services.feed" in source for source in sources)
