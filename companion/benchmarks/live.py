"""What following a game costs, at a full table and at a lively one: `tilesight bench live`."""

import asyncio
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, cycle, islice
from pathlib import Path

import numpy as np
import psutil

from companion.app import open_site
from companion.benchmarks import CORES, PER_SECOND, Figure
from companion.cameras.camera import FILE_ENDED
from companion.cameras.feed import Feed
from companion.cameras.host import News
from companion.cameras.session import Restart
from companion.cameras.sources import FRAME_GAP, frames_of
from companion.server.serving import serving
from datasets.film.film import FPS, Film, Frames
from datasets.film.rounds import RoundFilm
from datasets.film.studio import FULL_HD, HD, Studio
from datasets.film.video import write_video
from engine.messages import phrase
from engine.tiles import NUMBERS, Colour, Tile
from vision.live.settled import Settled

TABLE = (
    *(tuple(Tile(colour, number) for colour in Colour) for number in NUMBERS),
    *(tuple(Tile(colour, number) for number in range(1, 8)) for colour in Colour),
)
MOVE = (*TABLE, tuple(Tile(Colour.RED, number) for number in (10, 11, 12)))
STILL_SECONDS = 12
EARLIEST = 0.5  # seconds before the hand has left: a move may be reported as the arm draws back
PLAYERS, LIVELY_TURNS = 4, 12


@dataclass(frozen=True)
class Clips:
    """Motion JPEG files, so that every frame costs the decoding that a webcam's would."""

    lively: Path  # at 720p, with four players
    still: Path  # this and the next at 1080p, with 80 tiles down
    moves: Path  # a move and its take-back
    hands_left: tuple[float, ...]  # seconds into that clip


def run(short: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clips = _film(folder)
        # A process of its own, so that the renderer's memory is not counted.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as app:
            yield from app.submit(_measure, clips, folder / "games", short).result()


def _film(folder: Path) -> Clips:
    film = Film(0, Studio(FULL_HD))
    film.lay(TABLE)
    write_video(film.rest(STILL_SECONDS), folder / "still.avi")
    start, hands_left = film.time, []

    def frames() -> Frames:
        for table in (MOVE, TABLE):
            yield from film.move(table)
            hands_left.append(film.hands_left - start)
            yield from film.rest(1.5)

    write_video(frames(), folder / "moves.avi")
    return Clips(
        _film_lively(folder), folder / "still.avi", folder / "moves.avi", tuple(hands_left)
    )


def _film_lively(folder: Path) -> Path:
    """Turns with hardly a pause: every other one lays two melds, and someone often points."""
    film = RoundFilm(PLAYERS, Studio(HD, pool=0))
    film.acting.wait(1)
    for turn in range(LIVELY_TURNS):
        if turn % 3 == 2:
            film.acting.point((turn + 2) % PLAYERS, 3)
        if turn % 2:
            film.acting.draw(turn % PLAYERS)
        else:
            film.acting.play(turn % PLAYERS, tuple(row[:3] for row in TABLE[: turn + 2]))
        film.acting.wait(1)
    film.acting.wait(2)
    write_video(film.frames(), folder / "lively.avi")
    return folder / "lively.avi"


def _measure(clips: Clips, data_dir: Path, short: bool) -> list[Figure]:
    def with_players(feed: Feed) -> list[Figure]:
        """On a feed of its own, since the app's looks for arms only during a match."""
        with closing(Feed(feed.reader)) as own:
            own.sees_players = True
            return _lively_table(own, clips) + _memory(own, clips, 3 if short else 60)

    async def in_the_app() -> list[Figure]:
        async with serving(open_site, data_dir, port=0) as server:
            feed = server.services.feed
            await _play(feed, clips.still)
            figures = await _still_table(feed, clips) + await _moves(feed, clips, 1 if short else 5)
            feed.use(None)
            return figures + await asyncio.to_thread(with_players, feed)

    return asyncio.run(in_the_app())


async def _play(feed: Feed, clip: Path) -> float:
    """Play a clip as a camera would, with a screen taking previews. Gives their rate."""
    start, shown, count = time.monotonic(), None, 0
    feed.use(str(clip))
    while feed.status.problem != FILE_ENDED:
        due = time.monotonic() + FRAME_GAP / 2
        preview = await asyncio.to_thread(feed.preview)
        count, shown = count + (preview is not shown), preview
        await asyncio.sleep(max(0, due - time.monotonic()))
    return count / (time.monotonic() - start)


async def _still_table(feed: Feed, clips: Clips) -> list[Figure]:
    start, used = time.monotonic(), time.process_time()
    await _play(feed, clips.still)
    share = (time.process_time() - used) / (time.monotonic() - start)
    tiles = len(feed.settled.reading.tiles) if feed.settled else 0
    return [
        Figure(phrase("tiles followed"), tiles, at_least=80, at_most=80),
        Figure(phrase("a still table, with decoding and preview"), share, CORES, at_most=0.25),
    ]


async def _moves(feed: Feed, clips: Clips, rounds: int) -> list[Figure]:
    reported: list[float] = []

    def hear(news: News) -> None:
        if isinstance(news, Settled):
            reported.append(time.monotonic())

    unsubscribe, delays, rates = feed.subscribe(hear), [], []
    for _ in range(rounds):
        start = time.monotonic()
        rates.append(await _play(feed, clips.moves))
        for left in (start + seconds for seconds in clips.hands_left):
            delays.append(next((t - left for t in reported if t > left - EARLIEST), np.inf))
    unsubscribe()
    return [
        Figure(
            phrase("from the hand leaving to the report, median"), statistics.median(delays), "s"
        ),
        Figure(phrase("from the hand leaving to the report, worst"), max(delays), "s", at_most=1.5),
        Figure(phrase("preview frames made while hands move"), min(rates), PER_SECOND, at_least=8),
    ]


def _lively_table(feed: Feed, clips: Clips) -> list[Figure]:
    """Processor time for each second of video, which other programs' load hardly changes."""
    used, seconds = time.process_time(), 0.0
    for frame in frames_of(str(clips.lively)):
        feed.show(frame)
        seconds = frame.time
    share = (time.process_time() - used) / seconds
    melds, laid = len(feed.settled.table) if feed.settled else 0, LIVELY_TURNS
    return [
        Figure(phrase("melds followed at the lively table"), melds, at_least=laid, at_most=laid),
        Figure(
            phrase("a lively table at 720p, with decoding and arms"), share, CORES, at_most=0.32
        ),
    ]


def _memory(feed: Feed, clips: Clips, minutes: int) -> list[Figure]:
    """As fast as it goes: in each minute a move and its take-back, and then a still table."""
    feed.send(Restart())
    still, sizes = list(islice(frames_of(str(clips.still)), 2)), []
    for minute in range(minutes):
        frames = islice(chain(frames_of(str(clips.moves)), cycle(still)), 60 * FPS)
        for count, frame in enumerate(frames):
            feed.show(replace(frame, time=60 * minute + count / FPS))
            if count % FPS == 0:
                feed.preview()
                sizes.append(psutil.Process().memory_info().rss / 1e6)
    _, early, *_, late = (part.mean() for part in np.array_split(np.array(sizes), 6))
    return [
        Figure(
            phrase("memory over {minutes} minutes of video, highest", minutes=minutes),
            max(sizes),
            "MB",
            at_most=500,
        ),
        Figure(
            phrase("its growth from the second sixth to the last"), late - early, "MB", at_most=20
        ),
    ]
