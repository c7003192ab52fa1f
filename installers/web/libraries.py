"""The browser's libraries: fetched at their pinned versions, trimmed, and kept in build/web."""

import base64
import hashlib
import json
import re
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Iterable
from importlib.metadata import distribution, distributions
from pathlib import Path

from flet_web import get_package_web_dir

from companion.languages import CODES
from installers.parts import ROOT, Part, need, part_of, run

FLET = Path(get_package_web_dir())
PYODIDE = FLET / "pyodide"  # its version is the one that Flet's pin brings
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
WHEELS = (
    *("annotated-types==0.9.0", "babel==2.19.0", "flet==1.0.5", "msgpack==1.2.4", "numpy==2.6.0"),
    *("platformdirs==4.16.0", "pydantic==2.14.4", "pydantic-core==2.50.5", "repath==0.9.0"),
    *("six==1.17.0", "typing-extensions==4.16.0", "typing-inspection==0.4.5"),
)
RUNTIME, OPENCV, JPEG = NPM = (
    "onnxruntime-web@1.31.1",  # companion/web/static/runtime.js calls its exports
    "@techstark/opencv-js@4.12.0-release.1",
    "jpeg-js@0.4.4",
)
FROM_FLET = {
    "lib": (
        *("flutter.js", "main.dart.js", "canvaskit/canvaskit.js", "canvaskit/canvaskit.wasm"),
        *("pyodide/pyodide.mjs", "pyodide/pyodide.asm.mjs", "pyodide/pyodide.asm.wasm"),
        "pyodide/pyodide-lock.json",
    ),
    "": (
        *("assets/AssetManifest.bin.json", "assets/shaders/*", "assets/fonts/*"),
        "assets/packages/wakelock_plus/assets/*",
    ),
}
UNUSED = (
    *("bin", "*.dist-info", "**/__pycache__", "**/*.pyi", "**/*.a", "**/*.pxd", "**/*.h"),
    *("numpy/**/tests", "numpy/**/*_tests.*", "numpy/**/_examples", "numpy/linalg/lapack_lite*"),
    *(f"numpy/{part}" for part in ("f2py", "fft", "testing", "polynomial", "_pyinstaller")),
    *(
        "pydantic/v1",
        "pydantic/mypy.py",
        "flet/testing",
        "flet/auth/providers",
        "**/*cupertino*.json",
    ),
)
UNUSED_OF_PYTHON = (
    *("_pyrepl", "unittest", "multiprocessing", "xml", "xmlrpc", "wsgiref", "http", "dbm"),
    *("pdb.py", "bdb.py", "doctest.py", "pydoc*", "mailbox.py", "imaplib.py", "smtplib.py"),
    *("_pyio.py", "_pydatetime.py", "_pydecimal.py", "pickletools.py", "optparse.py"),
    *("argparse.py", "configparser.py", "ftplib.py", "modulefinder.py", "plistlib.py", "trace.py"),
    *("email/_header_value_parser.py", "logging/handlers.py", "logging/config.py", "pstats.py"),
    *(f"asyncio/{name}_events.py" for name in ("windows", "proactor")),
    *("concurrent/interpreters", "concurrent/futures/process.py", "urllib/robotparser.py"),
    *(
        f"encodings/{name}*"
        for name in ("cp[03-9]", "cp10", "cp11", "euc", "shift", "gb", "big5", "mac_", "iso", "koi")
    ),
)
NEEDED_ENCODING = "encodings/cp437.py"  # for the names in a zip file


def fetched() -> Path:
    """A folder with `site`, which is copied as it is, `for-vision`, and `licences.txt`."""
    recipe = b"".join(
        Path(__file__).with_name(name).read_bytes() for name in ("libraries.py", "pack.mjs")
    )
    folder = ROOT / "build" / "web" / hashlib.sha256(recipe + str(CODES).encode()).hexdigest()[:12]
    if not (folder / "licences.txt").exists():
        need({"node": "Node.js", "npm": "npm"})
        shutil.rmtree(folder.parent, ignore_errors=True)
        (folder / "site" / "lib").mkdir(parents=True)
        parts = [*_add_flet(folder), *_add_wheels(folder), *_add_scripts(folder)]
        (folder / "licences.txt").write_text(_licences(parts), encoding="utf-8")
    return folder


def pack(*jobs: tuple[Path, Path, int]) -> None:
    """Each is a folder, its archive, and Python's level of optimisation: 2 drops docstrings."""
    need({"node": "Node.js"})
    run(
        "node",
        Path(__file__).with_name("pack.mjs"),
        PYODIDE,
        *(part for job in jobs for part in job),
    )


def _add_flet(folder: Path) -> list[Part]:
    for into, patterns in FROM_FLET.items():
        for path in (path for pattern in patterns for path in FLET.glob(pattern)):
            target = folder / "site" / (Path(into, path.name) if into else path.relative_to(FLET))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    pyodide = json.loads((PYODIDE / "package.json").read_bytes())
    flet = part_of(distribution("flet-web"))
    return [
        Part("Pyodide", pyodide["version"], f"{pyodide['license']}; CPython in it: PSF-2.0", []),
        Part(
            "Flet's client, with Flutter", flet.version, flet.licence, [FLET / "assets" / "NOTICES"]
        ),
        *(part_of(distribution(name)) for name in ("font-manrope", "fontpkg-heebo")),
    ]


def _add_wheels(folder: Path) -> list[Part]:
    wheels, python, for_vision = folder / "wheels", folder / "python", folder / "for-vision"
    system = "--platform", PLATFORM, "--python-version", PYTHON, "--only-binary", ":all:"
    install = sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"
    run(*install, *system, "--ignore-requires-python", "--target", folder / "installed", *WHEELS)
    shutil.copytree(folder / "installed", wheels)
    _delete(wheels, UNUSED)
    for locale in (wheels / "babel" / "locale-data").glob("*.dat"):
        if locale.stem not in ("root", *CODES):
            locale.unlink()
    (for_vision / "numpy").mkdir(parents=True)
    (wheels / "numpy" / "random").rename(for_vision / "numpy" / "random")  # for teaching a set
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as standard:
        standard.extractall(python)
        _delete(python, UNUSED_OF_PYTHON)
        standard.extract(NEEDED_ENCODING, python)
    site = folder / "site"
    pack((wheels, site / "libraries.zst", 2), (python, site / "lib" / "python_stdlib.zip", 2))
    return list(map(part_of, distributions(path=[str(folder / "installed")])))


def _add_scripts(folder: Path) -> list[Part]:
    packages, lib, parts = {}, folder / "site" / "lib", []
    for number, name in enumerate(NPM):
        (into := folder / f"npm-{number}").mkdir()
        run(shutil.which("npm"), "pack", "--loglevel", "error", "--pack-destination", into, name)
        with tarfile.open(next(into.glob("*.tgz"))) as archive:
            archive.extractall(into, filter="data")
        packages[name] = package = into / "package"
        about = json.loads((package / "package.json").read_bytes())
        parts.append(
            Part(about["name"], about["version"], about["license"], [*package.glob("LICEN*")])
        )
    for ending in ("mjs", "wasm"):
        shutil.copy(packages[RUNTIME] / "dist" / f"ort-wasm-simd-threaded.{ending}", lib)
    encoder = (packages[JPEG] / "lib" / "encoder.js").read_text(encoding="utf-8")
    (lib / "jpeg.js").write_text(f"{encoder}\nexport {{ encode }};\n", encoding="utf-8")
    # Its WebAssembly is in it as text, which is a third larger and can't be compiled as it arrives.
    script = (packages[OPENCV] / "dist" / "opencv.js").read_text(encoding="utf-8")
    [inside] = re.finditer(r'"data:application/octet-stream;base64,([^"]+)"', script)
    (lib / "opencv.wasm").write_bytes(base64.b64decode(inside[1]))
    script = script.replace(inside[0], '"../lib/opencv.wasm"')
    module = (
        f"const root = {{}};(function () {{\n{script}\n}}).call(root);export const {{ cv }} = root;"
    )
    (lib / "opencv.js").write_text(module, encoding="utf-8")
    return parts


def _delete(folder: Path, patterns: Iterable[str]) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _licences(parts: list[Part]) -> str:
    parts = sorted(parts, key=lambda part: part.name.lower())
    index = [f"{part.name} {part.version}: {part.licence}" for part in parts]
    texts = [
        f"==== {part.name}: {path.name} ====\n\n{path.read_text('utf-8', 'replace')}"
        for part in parts
        for path in part.texts
    ]
    return "\n\n".join(["Tilesight comes with these.", "\n".join(index), *texts])
