"""The command among pipes, and with nowhere to write."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.pictures import EXAMPLES
from tests.process import TILESIGHT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /dev")


@pytest.mark.parametrize(
    "content", [b"r1 r2 r3", (EXAMPLES / "table.jpg").read_bytes()], ids=["text", "photo"]
)
def test_a_table_may_come_through_a_pipe(tmp_path, content):
    command = [*TILESIGHT, "check", "--table", "/dev/stdin", "--data-dir", tmp_path]
    run = subprocess.run(command, input=content, capture_output=True)
    assert (run.returncode, run.stdout) == (0, b"The table is legal.\n")


def test_output_to_a_full_disk_is_one_line_and_not_the_status_of_an_illegal_table():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*TILESIGHT, "rules"], stdout=full, stderr=subprocess.PIPE, text=True)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, "No space left" in line) == (2, True)
