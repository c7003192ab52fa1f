"""The rows that a move touches, and a rack below them, with tiles that slide from step to step."""

from collections.abc import Sequence

import flet as ft

from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.tile_art import TALLNESS
from engine.steps import RACK, Place, Step
from engine.tiles import Table

LARGEST = 40  # pixels of a tile's width
ACROSS = 10  # tiles that fit in any width, so that two short rows share a line on a phone
PADDING = 12  # pixels
SLIDE = ft.Animation(700, ft.AnimationCurve.EASE_IN_OUT)  # milliseconds

Rows = Sequence[Sequence[Place]]  # each tile by where it started
Points = dict[Place, tuple[float, float]]  # pixels from the top left


class SlidingTiles:
    def __init__(self, before: Table, sequence: Sequence[Step], width: float) -> None:
        self.sequence, self.width = sequence, width
        first = tuple(tuple((r, at) for at in range(len(row))) for r, row in enumerate(before))
        stages = [first, *(step.origins for step in sequence)]
        self.faces = {
            origin: tile
            for stage, table in zip(stages, (before, *(s.table for s in sequence)), strict=True)
            for origins, row in zip(stage, table, strict=True)
            for origin, tile in zip(origins, row, strict=True)
        }
        touched = {row for step in sequence for row, _ in (*step.marks, *step.beside)} | {RACK}
        stages = [tuple(row for row in stage if row[0][0] in touched) for stage in stages]
        longest = max(len(row) for stage in stages for row in stage)
        self.size = min(LARGEST, (width - 2 * PADDING) / max(longest, ACROSS) - tiles.SEAM)
        self.stages = [self._flowed(stage, PADDING) for stage in stages]
        self.felt_height = max(map(self._bottom, self.stages))
        # A tile that is off the table at some time has a place of its own on the rack.
        shown = dict.fromkeys(origin for stage in self.stages for origin in stage)
        racked = [each for each in shown if any(each not in stage for stage in self.stages)]
        racked.sort(key=lambda origin: self.faces[origin].face)
        self.rack = self._flowed([[each] for each in racked], self.felt_height + PADDING, gap=0)
        self.order = list(shown)

    def draw(self, done: int) -> ft.Control:
        """After so many steps. The tiles of the last of them have a ring."""
        points = self.rack | self.stages[done]
        moved: set[Place] = set()
        if done:
            arrived = self.stages[done].keys() - self.stages[done - 1].keys()
            moved = arrived | set(self.sequence[done - 1].marks)
        height = self._bottom(self.rack) if self.rack else self.felt_height
        rack = ft.Container(
            bgcolor=theme.WOOD, left=0, right=0, top=self.felt_height, bottom=0, key="rack"
        )
        sliding = [
            ft.Container(
                tiles.tile(
                    self.faces[origin],
                    self.size,
                    ring=theme.DOUBT_MARK if origin in moved else None,
                ),
                left=points[origin][0],
                top=points[origin][1],
                animate_position=SLIDE,
                key=str(origin),
            )
            for origin in self.order
        ]
        felt = ft.Container(
            ft.Stack([rack, *sliding], width=self.width, height=height),
            bgcolor=theme.FELT,
            border_radius=w.RADIUS,
            clip_behavior=ft.ClipBehavior.ANTI_ALIAS,
        )
        return ft.Semantics(content=felt, exclude_semantics=True)  # the steps say it all

    def _flowed(self, rows: Rows, top: float, gap: float = tiles.ROW_GAP) -> Points:
        """Rows one after another, like words. `gap` is in tile widths."""
        points: Points = {}
        pitch, left = self.size + tiles.SEAM, float(PADDING)
        for row in rows:
            if left > PADDING and left + len(row) * pitch > self.width - PADDING + tiles.SEAM:
                left, top = PADDING, top + self.size * TALLNESS + PADDING
            points |= {origin: (left + at * pitch, top) for at, origin in enumerate(row)}
            left += len(row) * pitch + gap * self.size
        return points

    def _bottom(self, points: Points) -> float:
        lowest = max((top for _, top in points.values()), default=PADDING)
        return lowest + self.size * TALLNESS + PADDING
