"""Which package may import which; docs/architecture.md gives the reasons."""

import ast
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
# These time the whole app on rendered pictures, so they need both.
BENCHMARKS = {"datasets/speed.py", "datasets/film/cost.py"}


def imports(package):
    for path in sorted((ROOT / package).rglob("*.py")):
        name = path.relative_to(ROOT).as_posix()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((name, f"{node.module}.{alias.name}") for alias in node.names)


def within(module, packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize(("package", "allowed"), MAY_IMPORT.items())
def test_a_package_imports_only_those_below_it(package, allowed):
    ours = [(file, module) for file, module in imports(package) if within(module, MAY_IMPORT)]
    strays = [(file, module) for file, module in ours if not within(module, (package, *allowed))]
    assert [stray for stray in strays if stray[0] not in BENCHMARKS] == []


def test_the_engine_has_no_clock_and_no_pictures():
    outside = ("time", "datetime", "cv2", "flet", "sqlite3", "socket", "pathlib", "os")
    assert [each for each in imports("engine") if within(each[1], outside)] == []


def test_only_training_imports_pytorch():
    users = {file for name in MAY_IMPORT for file, it in imports(name) if within(it, ["torch"])}
    assert {Path(file).parent.as_posix() for file in users} == {"datasets/train"}
