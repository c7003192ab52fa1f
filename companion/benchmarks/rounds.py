"""Whole rounds of the project's own films, followed with nobody pressing anything."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from difflib import SequenceMatcher
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.benchmarks import Figure
from companion.cameras.feed import Feed
from companion.commands.commentary import Commentary, turns_of
from companion.commands.watch import unattended
from companion.match.commands import Tick
from datasets.film import Studio
from datasets.film.acting import PoolKind
from datasets.film.rounds import RoundFilm, act_out
from datasets.render.camera import Camera
from datasets.render.surface import SURFACES
from engine.game import events
from engine.messages import phrase
from engine.rules import Rules, preset
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import most_tiles
from vision.live.zones import Zones
from vision.reader import Reader

# For each rule set: its rounds, those of a short run, and their most turns. Longer rounds take long
# to film and have little more to show, and their discards would run off the picture.
GAMES = {"relaxed": (6, 2, 25), "american": (2, 1, 12)}
CAMERA = Camera(1280, 720, 27, tilt=15, focal=1.4)


def run(short: bool) -> Iterator[Figure]:
    totals, reader = Counter[str](), Reader()
    for name, (rounds, few, most_turns) in GAMES.items():
        for seed, played in islice(_dealt(preset(name), most_turns), few if short else rounds):
            totals.update(_followed(played, seed, reader))
    yield Figure(phrase("turns filmed"), totals["turns"])
    yield Figure(
        phrase("turns recorded rightly"), totals["right"] / totals["weighed"], at_least=0.99
    )
    yield Figure(
        phrase("rounds scored rightly"), totals["scored"] / totals["rounds"], at_least=0.875
    )
    yield Figure(
        phrase("questions in a round"), totals["questions"] / totals["rounds"], at_most=0.5
    )


def _dealt(rules: Rules, most_turns: int) -> Iterator[tuple[int, SelfPlayedRound]]:
    for seed in count():
        played = SelfPlayedRound(rules, [most_tiles] * (4 - seed % 3), seed)
        if len(played.turns) <= most_turns:
            yield seed, played


def _followed(played: SelfPlayedRound, seed: int, reader: Reader) -> Counter[str]:
    players, pool = played.state.players, (PoolKind.HEAP, PoolKind.STACKS)[seed % 2]
    studio = Studio(CAMERA, surface=SURFACES[seed % len(SURFACES)], pool=0, seed=seed)
    film = RoundFilm(len(players), studio, pool=pool)
    film.acting.wait(3)
    act_out(film.acting, played, seed)
    log = events.MatchStarted(players, played.rules), played.state.deal
    commentary, questions = Commentary(), 0
    with closing(Feed(lambda: reader)) as feed, TemporaryDirectory() as folder:
        app = unattended(Path(folder), feed, log)
        feed.replay("film")
        if played.rules.has_discards:
            feed.mark(Zones(discard=film.discard_area))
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
