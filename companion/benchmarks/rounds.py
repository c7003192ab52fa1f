"""Whole rounds of the project's own films, followed with nobody pressing anything.

`python -m companion.benchmarks.rounds FOLDER` saves logs of others, to fit the follower to.
"""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.benchmarks import Figure
from companion.cameras.feed import Feed
from companion.cameras.session import Restart, TableSession
from companion.commands.commentary import Commentary, turns_of
from companion.commands.watch import unattended
from companion.match.commands import Tick
from companion.match.recording import RoundRecording
from companion.storage.ledger import Ledger
from companion.storage.store import Store
from datasets.film import Studio
from datasets.film.acting import PoolKind
from datasets.film.habits import act_out
from datasets.film.lanes import NoRoomError
from datasets.film.people import load_hands
from datasets.film.rounds import RoundFilm
from datasets.render.camera import Camera
from datasets.render.paint import Array
from datasets.render.surface import SURFACES
from engine.game import events
from engine.messages import phrase
from engine.rules import Rules, preset
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import most_tiles
from vision.live.settled import Settled
from vision.live.zones import Zones
from vision.reader import Reader

# For each rule set: its rounds, those of a short run, and their most turns. Longer rounds take long
# to film and have little more to show, and their discards would run off the picture.
GAMES = {"relaxed": (6, 2, 25), "american": (2, 1, 12)}
FIRST_LOGGED = 1000  # seed; those below are kept for measuring
CAMERAS = Camera(1024, 576, 22, tilt=15, focal=1.4), Camera(1024, 576, 22, tilt=35, focal=1.4)
POOLS = PoolKind.HEAP, PoolKind.STACKS, PoolKind.HEAP, PoolKind.STACKS, PoolKind.BAG


def run(short: bool) -> Iterator[Figure]:
    totals, reader = Counter[str](), Reader(threads=1)
    for name, (rounds, few, most_turns) in GAMES.items():
        films = _filmed(preset(name), most_turns, 0, POOLS[:2])
        for each in islice(films, few if short else rounds):
            totals.update(_followed(each.played, each.film, reader))
    yield Figure(phrase("turns filmed"), totals["turns"])
    yield Figure(
        phrase("turns recorded rightly"), totals["right"] / totals["weighed"], at_least=0.98
    )
    yield Figure(
        phrase("rounds scored rightly"), totals["scored"] / totals["rounds"], at_least=0.875
    )
    yield Figure(phrase("questions in a round"), totals["questions"] / totals["rounds"])


@dataclass(frozen=True)
class _Filmed:
    seed: int
    played: SelfPlayedRound
    film: RoundFilm
    turns: list[events.Turn]  # as they were taken


def _filmed(
    rules: Rules,
    most_turns: int,
    first: int,
    pools: Sequence[PoolKind],
    hands: Sequence[Array] = (),
    *,
    is_hasty: bool = False,
) -> Iterator[_Filmed]:
    films = count(first)
    for seed in count(first):
        played = SelfPlayedRound(rules, [most_tiles] * (4 - seed % 3), seed)
        if len(played.turns) <= most_turns:
            at, pace = next(films), 1.5 if is_hasty else 1.0
            camera, surface = CAMERAS[at // 2 % 2], SURFACES[at % len(SURFACES)]
            studio, pool = (
                Studio(camera, surface=surface, pool=0, seed=seed),
                pools[at % len(pools)],
            )
            film = RoundFilm(len(played.racks), studio, pool=pool, hands=hands, pace=pace)
            film.acting.wait(3)
            with suppress(NoRoomError):
                yield _Filmed(
                    seed, played, film, act_out(film.acting, played, seed, is_hasty=is_hasty)
                )


def _followed(played: SelfPlayedRound, film: RoundFilm, reader: Reader) -> Counter[str]:
    log = events.MatchStarted(played.state.players, played.rules), played.state.deal
    commentary, questions = Commentary(), 0
    with closing(Feed(lambda: reader)) as feed, TemporaryDirectory() as folder:
        app = unattended(Path(folder), feed, log)
        feed.replay("film")
        if events.Source.DISCARD in played.rules.turn.sources:
            feed.send(Zones(discard=film.discard_area))
        for frame in film.frames():
            feed.show(frame)
            app.submit(Tick(frame.time))
            assert app.view.match is not None
            questions += sum(
                keys["event"] == "question" for keys, _ in commentary.on(app.view.match)
            )
        game = app.ledger(app.view.stamp.match or 0).game
    real, found = turns_of(played.state), turns_of(game.round_numbered(1))
    return Counter(
        rounds=1,
        turns=len(real),
        weighed=max(len(real), len(found)),
        right=sum(b.size for b in SequenceMatcher(None, real, found, False).get_matching_blocks()),
        scored=int([result.score for result in game.results] == [played.score]),
        questions=questions,
    )


def _logged(filmed: _Filmed, reader: Reader, every: int) -> bytes:
    """As the app would record it, had the players put every turn right."""
    session, played, state = TableSession(lambda: reader), filmed.played, filmed.played.state
    session.apply(1, Restart(played.rules.copies, melds=played.rules.melds), is_blind=True)
    with TemporaryDirectory() as folder:
        start = events.MatchStarted(state.players, played.rules)
        ledger = Ledger.begun(Store(Path(folder)), start, state.deal)
        recording = RoundRecording(Path(folder), ledger, Zones(), None)
        for frame in filmed.film.frames(every):
            reports = session.see(frame, observe=True)
            recording.observations += (each for each in reports if not isinstance(each, Settled))
        ledger.record(events.MovesAmended(0, 0, tuple(filmed.turns)))
        return recording.as_json()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=14)
    parser.add_argument("--hands", type=Path, help="a folder of photos of hands, cut out")
    parser.add_argument(
        "--hasty", action="store_true", help="players who don't wait for each other"
    )
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    hands, reader = load_hands(args.hands) if args.hands else (), Reader(threads=1)
    first = FIRST_LOGGED * (1 + args.hasty)
    films = _filmed(preset("relaxed"), 18, first, POOLS, hands, is_hasty=args.hasty)
    for at, each in enumerate(islice(films, args.rounds)):
        if not (path := args.folder / f"round-{each.seed}.json.gz").exists():
            log = _logged(each, reader, every=(2, 3, 1, 2)[at % 4])
            path.write_bytes(gzip.compress(log, mtime=0))


if __name__ == "__main__":
    main()
