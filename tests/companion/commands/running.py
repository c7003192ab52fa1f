"""Run the command line in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from companion.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def answer(self):
        return json.loads(self.out)

    @property
    def answers(self):
        return [json.loads(line) for line in self.out.splitlines()]


def tilesight(*words):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main([str(word) for word in words])
    return Run(status, out.getvalue(), err.getvalue())
