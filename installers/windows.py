"""Build the Windows installer, on Linux, into dist/. Needs micromamba and NSIS."""

import json
import shutil
import sys
import tomllib
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from companion.desktop.shortcut import LAUNCH
from companion.screens.kit.assets import icon
from installers.parts import ROOT, Part, need, part_of, run

BUILD = ROOT / "build" / "windows"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
INSTALLER = ROOT / "dist" / f"Tilesight-{PROJECT['version']}-setup.exe"
PYTHON = "3.12"
PACKAGES = Path("Lib", "site-packages")

LEFT_OUT_OF_PYTHON = {"packaging", "pip", "setuptools", "tk", "wheel"}  # conda's packages
UNUSED = (
    *("Library", "Scripts", "Tools", "bin", "conda-meta", "etc", "include", "lib", "libs", "share"),
    *("Lib/ensurepip", "Lib/idlelib", "Lib/test", "Lib/tkinter", "DLLs/_tkinter.pyd"),
    *("DLLs/tcl*.dll", "DLLs/tk*.dll", "**/*.pdb", "**/__pycache__", "**/*.symbols"),
    *(f"{PACKAGES}/{part}" for part in ("bin", "flet_web/web/pyodide", "numpy/**/tests")),
)


def build() -> None:
    need({"micromamba": "micromamba", "makensis": "Debian's package nsis"})
    shutil.rmtree(BUILD, ignore_errors=True)
    bundle = BUILD / "bundle"
    python = bundle / "python"
    print("1 of 3: fetching Python for Windows, with the Visual C++ runtime", flush=True)
    source = "--override-channels", "--channel", "conda-forge", "--platform", "win-64"
    run("micromamba", "create", "--yes", "--quiet", "--prefix", python, *source, f"python={PYTHON}")
    print("2 of 3: fetching the libraries", flush=True)
    _add_libraries(python / PACKAGES)
    _add_licences(python, bundle / "licences")
    # Beside the modules that need them, they are found whatever else is on the user's PATH.
    for library in (python / "Library" / "bin").glob("*.dll"):
        if not (python / library.name).exists():
            shutil.copy(library, python / "DLLs")
    for unused in [path for pattern in UNUSED for path in python.glob(pattern)]:
        shutil.rmtree(unused) if unused.is_dir() else unused.unlink(missing_ok=True)
    icon(256).save(bundle / "tilesight.ico")
    (bundle / "tilesight.cmd").write_bytes(b'@"%~dp0python\\python.exe" -I -m companion %*\r\n')
    print("3 of 3: packing", flush=True)
    INSTALLER.parent.mkdir(exist_ok=True)
    settings = {
        "BUNDLE": bundle,
        "INSTALLER": INSTALLER,
        "VERSION": PROJECT["version"],
        "LAUNCH": " ".join(LAUNCH),
        "PYTHON_DLL": f"python{PYTHON.replace('.', '')}.dll",
    }
    defined = (f"-D{name}={value}" for name, value in settings.items())
    run("makensis", "-V2", "-WX", *defined, Path(__file__).with_suffix(".nsi"))
    print(f"{INSTALLER} ({INSTALLER.stat().st_size / 1e6:.0f} MB)")


def _add_libraries(folder: Path) -> None:
    # pillow-heif's wheels carry an encoder under the GPL. pi-heif is the same without it.
    wanted = [each.replace("pillow-heif", "pi-heif") for each in PROJECT["dependencies"]]
    system = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON
    install = sys.executable, "-m", "uv", "pip", "install", "--quiet", "--link-mode", "copy"
    into = "--python", sys.executable, "--target", folder
    run(*install, *into, *system, "--only-binary", ":all:", *wanted)
    run(*install, *into, "--no-deps", "--reinstall-package", PROJECT["name"], ROOT)
    for record in folder.glob("*.dist-info/direct_url.json"):  # the path of this checkout
        record.unlink()
    (folder / "pillow_heif.py").write_text("from pi_heif import *\n", encoding="utf-8")


def _add_licences(python: Path, folder: Path) -> None:
    index = ["Tilesight comes with these. Their licences and notices are in the folders here.", ""]
    for name, version, licence, texts in sorted([*_parts_of_python(python), *_libraries(python)]):
        index.append(f"{name} {version}: {licence}")
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(texts, start=1):
            shutil.copy(text, folder / name / f"{number}-{text.name}")
    (folder / "README.txt").write_text("\n".join(index), encoding="utf-8", newline="\r\n")


def _parts_of_python(python: Path) -> Iterator[Part]:
    for record in (python / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] not in LEFT_OUT_OF_PYTHON:
            found = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            texts = sorted(filter(Path.is_file, found))
            yield Part(package["name"], package["version"], package["license"], texts)


def _libraries(python: Path) -> Iterator[Part]:
    found = map(part_of, distributions(path=[str(python / PACKAGES)]))
    return (part for part in found if part.name != PROJECT["name"])


if __name__ == "__main__":
    build()
