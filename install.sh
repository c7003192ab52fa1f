#!/bin/sh
# Installs Tilesight for this user on macOS or Linux, with an icon to start it from.
#   sh install.sh        from the folder that this file is in
#   sh install.sh URL    from a git repository
# Run it again to upgrade. The games are kept elsewhere, and are not touched.
set -eu

# onnxruntime has no wheel for an older one.
if [ "$(uname)" = Darwin ] && macos=$(sw_vers -productVersion) && [ "${macos%%.*}" -lt 13 ]; then
  echo "Tilesight needs macOS 13 or later, and this is $macos." >&2
  exit 1
fi

case "$(uname)" in
  Darwin) home="$HOME/Library/Application Support/tilesight-app" ;;
  *) home="${XDG_DATA_HOME:-$HOME/.local/share}/tilesight-app" ;;
esac
if [ $# -gt 0 ]; then
  package="tilesight @ git+${1#git+}"
else
  package="$(cd "$(dirname "$0")" && pwd)"
fi
trap '[ $? -eq 0 ] || echo "Tilesight was not installed. The lines above say why." >&2' EXIT
mkdir -p "$home"

# On a Mac without Apple's developer tools, python3 only offers to fetch them.
has_python() {
  { [ "$(uname)" != Darwin ] || xcode-select -p; } >/dev/null 2>&1 &&
    python3 -c "import ensurepip" 2>/dev/null
}

echo "1 of 4: getting uv, which installs Python programs"
if command -v uv >/dev/null; then
  uv=uv
elif has_python; then
  python3 -m venv --clear "$home/uv"
  "$home/uv/bin/python" -m pip install --disable-pip-version-check --only-binary :all: uv
  uv="$home/uv/bin/uv"
else
  curl --fail --location --output "$home/get-uv.sh" https://astral.sh/uv/install.sh
  UV_UNMANAGED_INSTALL="$home/uv/bin" sh "$home/get-uv.sh"
  uv="$home/uv/bin/uv"
fi

# An upgrade that fails must leave the working copy, so a sound one is not made anew.
echo "2 of 4: finding Python, or fetching it"
python="$home/env/bin/python"
"$python" -c "" 2>/dev/null || "$uv" venv --clear --no-project --python ">=3.11,<3.14" "$home/env"

# The newest OpenCV may have no wheel for an older Mac, and building it takes a compiler.
echo "3 of 4: installing Tilesight and its libraries"
"$uv" pip install --python "$python" --only-binary :all: --no-binary tilesight \
  --reinstall-package tilesight "$package"

echo "4 of 4: adding the icon"
mkdir -p "$HOME/.local/bin"
ln -sf "$home/env/bin/tilesight" "$HOME/.local/bin/tilesight"
"$python" -I -m companion.desktop.shortcut
