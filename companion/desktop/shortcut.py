"""Putting Tilesight's icon among the user's apps, on Linux and macOS. install.sh runs this."""

import plistlib
import re
import shlex
import sys
from pathlib import Path

import platformdirs

from companion.screens.kit.assets import icon
from engine.messages import phrase

# Isolated, so that no file in the folder that it starts in is taken for a part of the app.
LAUNCH = ("-I", "-m", "companion.desktop.launcher")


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
    app = applications / "Tilesight.app"
    script = app / "Contents" / "MacOS" / "Tilesight"
    picture = app / "Contents" / "Resources" / "Tilesight.icns"
    for file in (script, picture):
        file.parent.mkdir(parents=True, exist_ok=True)
    icon(1024).save(picture)
    # In the background: macOS would not run the script again while it lasted.
    script.write_text(f"#!/bin/sh\n{shlex.join([python, *LAUNCH])} &\n", encoding="utf-8")
    script.chmod(0o755)
    description = {
        "CFBundleName": "Tilesight",
        "CFBundleIdentifier": "local.tilesight",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": picture.name,
        # A script names no processor, so macOS would otherwise ask for Rosetta.
        "LSArchitecturePriority": ["arm64", "x86_64"],
        "NSCameraUsageDescription": "Tilesight watches the tiles on the table.",
        "NSLocalNetworkUsageDescription": "Phones and tablets on your Wi-Fi can join the game.",
    }
    (app / "Contents" / "Info.plist").write_bytes(plistlib.dumps(description))
    return app


if __name__ == "__main__":
    if sys.platform == "darwin":
        added = add_mac_app(Path.home() / "Applications", sys.executable)
    else:
        added = add_linux_entry(platformdirs.user_data_path(), sys.executable)
    print(phrase("From now on, start Tilesight from its icon: {file}", file=added))
