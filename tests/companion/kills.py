"""Starts the real app again and again, plays through its API, and kills it at seeded moments.

Run it with data folders. For each it prints a line of JSON with the revisions that each life
acknowledged, from the one that it resumed at. It forks, so that the imports are paid for once.
"""

import json
import os
import random
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx

from companion.cli import main
from companion.commands import serve  # noqa: F401
from companion.folder import LINK_FILE
from tests.browser import api_client

LIVES = 20  # in each folder
MOST_TURNS = 7  # in a life
LONGEST_LIFE = 2  # after its first turn, in the time that this took: a busy machine is slower
EARLY_LIFE = 0.012  # seconds
EARLY_SHARE = 0.1  # of lives that end while the app is starting


def start(folder):
    reading, writing = os.pipe()
    if (app := os.fork()) == 0:
        os.dup2(writing, 1)
        os._exit(main(["--no-browser", "--port", "0", "--data-dir", folder]))
    os.close(writing)
    return app, os.fdopen(reading)


def live(folder, chance):
    app, said = start(folder)
    kill = threading.Timer(chance.uniform(0, EARLY_LIFE), os.kill, (app, signal.SIGKILL))
    revisions = []
    with said, suppress(httpx.TransportError):
        if chance.random() < EARLY_SHARE:
            kill.start()
        else:
            said.readline()
            with api_client(Path(folder, LINK_FILE).read_text()) as api:
                revisions.append(api.get("/match").json()["match"]["revision"])
                for revision in range(revisions[0], revisions[0] + MOST_TURNS):
                    reply = api.post("/match/end-turn", json={"revision": revision})
                    revisions.append(reply.raise_for_status().json()["match"]["revision"])
                    if revision == revisions[0]:
                        turn = reply.elapsed.total_seconds()
                        kill.interval = chance.uniform(0, LONGEST_LIFE * turn)
                        kill.start()
    kill.join()
    os.waitpid(app, 0)
    return revisions


if __name__ == "__main__":
    chance = random.Random(1)
    for folder in sys.argv[1:]:
        print(json.dumps([live(folder, chance) for _ in range(LIVES)]), flush=True)
