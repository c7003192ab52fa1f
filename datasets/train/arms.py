"""Train the network that marks arms, hands and face-down tiles on a thumbnail.

    python -m datasets.train.arms [--hands FOLDER]

It is shown a thumbnail beside the background, which is an earlier one of the same table: in other
light, perhaps knocked, with tiles moved since, and with the ghosts of arms that rested there.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import models
from datasets.film.people import Person, laid_over, load_hands, placed
from datasets.render.paint import (
    Array,
    Paint,
    Rng,
    any_paint,
    clouds,
    dimmed,
    log_uniform,
    pale_paint,
    pick,
)
from datasets.render.surface import SURFACES
from datasets.train.export import export
from datasets.train.loop import Stage, train
from datasets.train.networks import layer
from engine.errors import BadInput

TABLES, ARMS, STEPS, BATCH = 900, 700, 5000, 16
SIDE, WINDOW, FINE = 144, 96, 3  # pixels of a table and of a sample; tables are drawn larger
INKS = ((30, 30, 30), (170, 90, 20), (40, 40, 200), (30, 140, 230))


class Segmenter(nn.Module):
    """For each cell of 4 pixels, the five outputs that `vision.live.players.segmenter` names."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(6, 16, 2), layer(16, 32, 2))
        self.middle = nn.Sequential(layer(32, 32, 2), layer(32, 32))
        self.coarse = nn.Sequential(layer(32, 48, 2), layer(48, 48), layer(48, 32))
        self.merge = layer(32, 32)
        self.head = nn.Sequential(layer(32, 16), nn.Conv2d(16, 5, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        # In logarithms a shadow or a lamp is the same small step on any surface.
        levels = torch.log(pictures.permute(0, 3, 1, 2).float() + 12)
        now, background = levels[:, :3], levels[:, 3:]
        fine = self.fine(torch.cat([2 * (now - 4.8), 4 * (now - background)], dim=1))
        middle = self.middle(fine)
        middle = self.merge(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        cells: Tensor = self.head(fine + functional.interpolate(middle, scale_factor=2))
        return cells


@dataclass(frozen=True)
class TablePair:
    before: Array
    after: Array  # with some tiles and things more
    backs: tuple[Array, Array]  # where face-down tiles lie in each
    tile_px: float


def table_pair(rng: Rng) -> TablePair:
    side, unit, body = SIDE * FINE, log_uniform(rng, 3, 12) * FINE, pale_paint(rng)
    top = pick(rng, SURFACES)(rng, 2 * SIDE)
    sheet = cv2.resize(cv2.rotate(top, 0) if rng.random() < 0.5 else top, (side, side))
    backs = np.zeros((side, side), np.uint8)
    squash = np.array([1, pick(rng, (1, rng.uniform(0.3, 1)))])
    rise = np.array([rng.normal(0, 0.04), -0.05 - 0.18 * (1 - squash[1])]) * unit

    def tile(at: Array, angle: float, ink: Paint | None, level: int = 0) -> None:
        def outline(wide: float, tall: float, up: float, level: int) -> Array:
            corners = cv2.boxPoints(((0, 0), (wide, tall), angle))
            corners += up * np.array([np.sin(np.radians(angle)), -np.cos(np.radians(angle))])
            return np.asarray((at + corners * squash * unit + rise * level) * 8, np.int32)

        foot, face = outline(1.08, 1.52, 0, level), outline(0.94, 1.38, 0, level + 1)
        cv2.fillConvexPoly(sheet, foot, dimmed(body, edge), cv2.LINE_AA, 3)
        cv2.fillConvexPoly(sheet, face, dimmed(body, rng.uniform(0.94, 1.02)), cv2.LINE_AA, 3)
        cv2.fillConvexPoly(backs, foot, (0 if ink else 255,), cv2.LINE_8, 3)
        if ink:
            numeral = outline(rng.uniform(0.15, 0.55), 0.5, 0.25, level + 1)
            cv2.polylines(sheet, [numeral], True, ink, max(1, round(unit / 9)), cv2.LINE_AA, 3)

    def dress() -> None:
        for _ in range(rng.integers(4)):
            _thing(sheet, backs, rng, unit)
        for _ in range(rng.integers(1 + round(side / unit / 4))):
            angle = pick(rng, (0, 0, 180, 90, rng.uniform(0, 360))) + rng.normal(0, 4)
            at, step = rng.uniform(0, side, 2), np.exp(1j * np.radians(angle)) * 1.04 * unit
            for place in range(rng.integers(1, 9)):
                tile(at + place * squash * (step.real, step.imag), angle, pick(rng, INKS))
        if rng.random() < 0.55:
            at, spread = rng.uniform(0, side, 2), rng.uniform(1.5, 6, 2)
            stacked, pitch = rng.random() < 0.4, rng.uniform(1.1, 2.4) * np.array([1, 1.3])
            for count in range(rng.integers(1, 12) if stacked else int(spread.prod() * 3)):
                if stacked:
                    place = at + pitch * (count % 3, count // 3) * unit * squash
                    for level in range(rng.integers(1, 8)):
                        tile(place, rng.normal(0, 3), None, level)
                else:
                    place = at + rng.uniform(-1, 1, 2) * spread * unit * squash
                    tile(place, rng.uniform(0, 180), None, int(rng.integers(2)))

    def shrunk(picture: Array) -> Array:
        return cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)

    edge = rng.uniform(0.45, 0.85)
    dress()
    before, backs_before = shrunk(sheet), shrunk(backs)
    dress()
    return TablePair(before, shrunk(sheet), (backs_before, shrunk(backs)), unit / FINE)


def _thing(sheet: Array, backs: Array, rng: Rng, unit: float) -> None:
    """A mug, a rack, a score pad, or the room beyond the table's edge."""
    paint = pick(rng, (any_paint(rng), any_paint(rng), pale_paint(rng), (30, 30, 30)))
    size = pick(rng, ((3, 3), (12, 2.5), (4, 6), (60, 12))) * rng.uniform(0.6, 1.3, 2) * unit
    box = rng.uniform(0, len(sheet), 2).tolist(), size.tolist(), rng.uniform(0, 180)
    for picture, colour in ((sheet, paint), (backs, (0,))):
        if size.max() < 4 * unit:
            cv2.ellipse(picture, box, colour, -1)
        else:
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), colour)


def sample(table: TablePair, arms: Sequence[Array], rng: Rng) -> tuple[Array, Array]:
    """A thumbnail with its background, and what is wanted of each cell."""
    size, cells = (WINDOW, WINDOW), (WINDOW // 4, WINDOW // 4)
    left, top = rng.integers(4, SIDE - WINDOW - 4, 2)
    across, down = rng.integers(-4, 5, 2) * (rng.random() < 0.15)
    state, earlier = rng.permutation(2) if rng.random() < 0.4 else (1, 1)
    window = np.s_[top : top + WINDOW, left : left + WINDOW]
    now = (table.before, table.after)[state][window].astype(np.float32)
    background = (table.before, table.after)[earlier][top + down :, left + across :]
    background = background[:WINDOW, :WINDOW].astype(np.float32)
    now, background = _shaded(now, rng), _shaded(background, rng)
    if rng.random() < 0.25:  # somebody's chest, which sways
        cloth, box = any_paint(rng), rng.uniform(-30, WINDOW - 10, 2)
        for picture in (now, background):
            corner = (box + rng.normal(0, table.tile_px / 2, 2)).astype(int)
            cv2.rectangle(picture, (*corner.tolist(), round(13 * table.tile_px), 30), cloth, -1)

    wanted = np.zeros((*cells, 5), np.float32)
    cover, layers = np.zeros(size, np.float32), []
    fall, darkness = rng.normal(0, 2.2, 2) * table.tile_px, rng.uniform(0, 0.55)
    for _ in range(pick(rng, (0, 1, 1, 1, 2, 2, 3))):
        arm, grip = pick(rng, arms), rng.uniform(-10, WINDOW + 10, 2)
        heading, tile_px = rng.uniform(0, 2 * np.pi), table.tile_px * rng.uniform(0.8, 1.35)
        way = np.array([np.cos(heading), np.sin(heading)])
        back = way * tile_px * pick(rng, (1, rng.uniform(0.45, 1.1)))
        drawn = placed(arm, grip, back, tile_px, size)
        askew = back + rng.normal(0, 0.15, 2) * tile_px
        shadow = placed(arm, grip + fall * rng.random(), askew, tile_px, size)[..., 3]
        shadow = cv2.blur(shadow, (int(rng.integers(1, 9)),) * 2)
        if (chance := rng.random()) < 0.25:  # it rested, and is partly in the background
            moved = grip + rng.normal(0, pick(rng, (0.1, 1.5, 5)), 2) * tile_px
            ghost = placed(arm, moved, back, tile_px, size)
            background = laid_over(background, ghost * np.float32(min(1, rng.uniform(0.2, 1.3))))
        if chance < 0.06:  # and has gone
            continue
        now *= cv2.cvtColor(1 - np.float32(darkness) * shadow, cv2.COLOR_GRAY2BGR)
        smear = rng.integers(1, 6, 2).tolist() if rng.random() < 0.4 else (1, 1)
        layers.append((cv2.blur(drawn, smear), grip, way, tile_px))
    y, x = np.ogrid[1.5:WINDOW:4, 1.5:WINDOW:4]
    for drawn, grip, way, tile_px in layers:
        now, cover = laid_over(now, drawn), np.maximum(cover, drawn[..., 3])
        wanted[..., 1] *= 1 - cv2.resize(drawn[..., 3], cells, interpolation=cv2.INTER_AREA)
        heat = np.exp(-((x - grip[0]) ** 2 + (y - grip[1]) ** 2) / (2 * (3 + 0.4 * tile_px) ** 2))
        wanted[heat > wanted[..., 1], 3:] = way
        wanted[..., 1] = np.maximum(wanted[..., 1], heat)
    backs = table.backs[state][window] / np.float32(255) * (1 - cover)
    wanted[..., 0] = cv2.resize(cover, cells, interpolation=cv2.INTER_AREA)
    wanted[..., 2] = cv2.resize(backs, cells, interpolation=cv2.INTER_AREA)

    lamp = log_uniform(rng, 0.5, 1.2) * np.array([rng.uniform(0.6, 1.1), rng.uniform(0.85, 1), 1])
    pair = [_exposed(picture, lamp, rng) for picture in (now, background)]
    return np.dstack(pair), wanted


def _shaded(picture: Array, rng: Rng) -> Array:
    """Perhaps with the shadow of a head."""
    if rng.random() < 0.6:
        return picture
    shade = np.ones(picture.shape, np.float32)
    centre = rng.integers(0, WINDOW, 2).tolist()
    cv2.circle(shade, centre, int(rng.integers(10, 45)), (rng.uniform(0.55, 0.95),) * 3, -1)
    return np.asarray(picture * cv2.blur(shade, (int(rng.integers(2, 14)),) * 2))


def _exposed(picture: Array, lamp: Array, rng: Rng) -> Array:
    """With the camera's own gain, the rolling bands of a lamp, and noise."""
    gain = lamp * np.exp(rng.normal(0, pick(rng, (0.02, 0.02, 0.15))) + rng.normal(0, 0.015, 3))
    bands = 1 + pick(rng, (0, 0, 0.06)) * clouds(rng, 1, WINDOW, 1, int(rng.integers(2, 8)))
    noise = rng.standard_normal(picture.shape, np.float32) * np.float32(rng.uniform(0.3, 3))
    lit = picture * (bands[..., None] * gain).astype(np.float32) + noise
    return np.asarray(np.clip(lit, 0, 255), np.uint8)


def _loss(
    arms: Sequence[Array], network: nn.Module, tables: Sequence[TablePair], rng: Rng
) -> Tensor:
    pictures, cells = zip(*(sample(table, arms, rng) for table in tables), strict=True)
    wanted = torch.from_numpy(np.stack(cells)).permute(0, 3, 1, 2)
    given = network(torch.from_numpy(np.stack(pictures))).float()
    marks = functional.binary_cross_entropy_with_logits(
        given[:, :3], wanted[:, :3], reduction="none"
    )
    way = ((given[:, 3:] - wanted[:, 3:]) ** 2 * wanted[:, 1:2]).mean()
    loss: Tensor = (marks.mean(dim=(0, 2, 3)) * torch.tensor([1, 8, 1.5])).sum() + 3 * way
    return loss


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m datasets.train.arms", description=__doc__)
    parser.add_argument("--hands", type=Path, help="a folder of cut-outs of real hands")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for checkpoints")
    parser.add_argument("--out", type=Path, default=models.FOLDER, help="for the ONNX file")
    parser.add_argument("--effort", type=float, default=1, help="scales the pictures and steps")
    args = parser.parse_args(argv)
    try:
        hands = load_hands(args.hands) if args.hands else []
    except BadInput as error:
        print(error.message, file=sys.stderr)
        return 2
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    tables, arm_count, steps = (max(2, round(n * args.effort)) for n in (TABLES, ARMS, STEPS))
    pairs = [table_pair(rng) for _ in range(tables)]
    full_size = (Person.any(rng).arm(rng, hands) for _ in range(arm_count))
    arms = [cv2.resize(arm, None, None, 0.5, 0.5, cv2.INTER_AREA) for arm in full_size]
    for folder in (args.work, args.out):
        folder.mkdir(parents=True, exist_ok=True)
    network = Segmenter()
    stage = Stage(
        checkpoint=args.work / "arms.pt", steps=steps, rate=0.006, batch=BATCH, rendered=pairs
    )
    train(network, partial(_loss, arms), stage)
    pictures = np.stack([sample(table, arms, rng)[0] for table in pairs[:2]])
    export(network, pictures, (0, 1, 2), ["cells"], args.out / models.SEGMENTER)
    return 0


if __name__ == "__main__":
    sys.exit(main())
