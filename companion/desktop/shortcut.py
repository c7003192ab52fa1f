"""Putting Tilesight's icon among the user's apps, on Linux and macOS. install.sh runs this."""

import plistlib
import re
import shlex
import sys
from pathlib import Path

import platformdirs

from companion.languages import language, system_code
from companion.screens.kit.assets import icon
from engine.messages import phrase, translated

# Isolated, so that no file in the folder that it starts in is taken for a part of the app.
LAUNCH = ("-I", "-m", "companion.desktop.launcher")
KEEP_OPEN = phrase("Tilesight is opening in your browser. Leave this window open while you play.")


def add_linux_entry(data_home: Path, python: str) -> Path:
    entry = data_home / "applications" / "tilesight.desktop"
    picture = data_home / "icons" / "tilesight.png"
    for file in (entry, picture):
        file.parent.mkdir(parents=True, exist_ok=True)
    icon(512).save(picture)
    # The format escapes twice: within an argument's quotes, and then as any value.
    program = re.sub(r'["`$\\]', r"\\\g<0>", python).replace("\\", "\\\\").replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "Tilesight",
        "Comment": "Referee, scorekeeper and coach for Rummikub with real tiles",
        "Exec": f'"{program}" {" ".join(LAUNCH)}',
        "Icon": str(picture).replace("\\", "\\\\"),
        "Terminal": "false",
        "Categories": "Game;BoardGame;",
    }
    lines = ["[Desktop Entry]", *(f"{key}={value}" for key, value in fields.items()), ""]
    entry.write_text("\n".join(lines), encoding="utf-8")
    return entry


def add_mac_app(applications: Path, python: str) -> Path:
    """The icon starts Tilesight in Terminal. macOS does not reliably grant the camera to an app
    that is a script, but it does to Terminal, and so also to `tilesight doctor`."""
    app = applications / "Tilesight.app"
    script = app / "Contents" / "MacOS" / "Tilesight"
    picture = app / "Contents" / "Resources" / "Tilesight.icns"
    command = picture.with_suffix(".command")
    for file in (script, picture):
        file.parent.mkdir(parents=True, exist_ok=True)
    icon(1024).save(picture)
    note = translated(KEEP_OPEN, language(system_code()))
    lines = {
        script: f'exec open -a Terminal "$(dirname "$0")/../Resources/{command.name}"',
        command: f"echo {shlex.quote(note)}\nexec {shlex.join([python, *LAUNCH])}",
    }
    for file, line in lines.items():
        file.write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
        file.chmod(0o755)
    description = {
        "CFBundleName": "Tilesight",
        "CFBundleIdentifier": "local.tilesight",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": picture.name,
        # A script names no processor, so macOS would otherwise ask for Rosetta.
        "LSArchitecturePriority": ["arm64", "x86_64"],
    }
    (app / "Contents" / "Info.plist").write_bytes(plistlib.dumps(description))
    return app


if __name__ == "__main__":
    if sys.platform == "darwin":
        added = add_mac_app(Path.home() / "Applications", sys.executable)
    else:
        added = add_linux_entry(platformdirs.user_data_path(), sys.executable)
    print(phrase("From now on, start Tilesight from its icon: {file}", file=added))
