import os
import subprocess

from tests.pictures import EXAMPLES
from tests.process import TILESIGHT


def test_reading_a_photo_leaves_no_telemetry_in_the_users_home(tmp_path):
    """With its telemetry on, onnxruntime keeps a device id and a queue of reports there."""
    plain = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    home = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(tmp_path))
    command = [*TILESIGHT, "read", EXAMPLES / "table.jpg"]
    subprocess.run(command, env=plain | home, check=True, capture_output=True)
    assert list(tmp_path.iterdir()) == []
