"""A picture of the round, to keep or to send. The page draws it, and takes a screenshot of it."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import PageState, Sheet
from companion.screens.review.chart import racks_chart
from companion.screens.review.story import Story
from engine.messages import phrase
from engine.words import scored

WIDEST_FILE = 1080  # pixels
TALLEST = 500  # pixels of the page, with the longest words
PADDING = 14  # pixels
FILE_NAME = "tilesight-round.png"

Share = Callable[[str, bytes], None]  # a file's name and content


def open_keepsake(story: Story, share: Share | None) -> None:
    page_state = PageState.current()

    def draw() -> list[ft.Control]:
        width = sheet_width(sheet)
        shot = ft.Screenshot(_picture(story, width))

        async def save() -> None:
            await page_state.download(FILE_NAME, await shot.capture(_enlargement(width)))

        async def send(share: Share) -> None:
            share(FILE_NAME, await shot.capture(_enlargement(width)))

        icons = ft.Icons
        buttons = w.flow(
            c.button(phrase("Save the picture"), save, icons.DOWNLOAD_ROUNDED, c.Weight.MAIN),
            c.button(phrase("Share"), partial(send, share), icons.SHARE_ROUNDED) if share else None,
        )
        return [shot, buttons]

    sheet = Sheet(phrase("A picture to share"), draw, 440)
    page_state.open(sheet)


def _enlargement(width: float) -> float:
    """Flutter cuts off whatever of a screenshot would not fit in the window's own pixels."""
    page = PageState.current().page
    fitting = min((page.width or width) / width, (page.height or TALLEST) / TALLEST)
    return min(fitting * (page.media.device_pixel_ratio or 1), WIDEST_FILE / width)


def _picture(story: Story, width: float) -> ft.Control:
    inner = width - 2 * PADDING
    scores = story.result.score.scores.items()
    totals = w.flow(*(w.strong(scored(*each), 17, theme.ON_FELT) for each in scores), gap=14)
    totals.run_spacing = 2
    chart = ft.Container(
        racks_chart(story, inner - 12, 140), bgcolor=theme.CARD, padding=6, border_radius=14
    )
    told: list[ft.Control] = []
    for moment in story.moments[:1]:
        told = [w.strong(moment.text, 17, "#FFFFFF")]
        told += [tiles.row(moment.tiles, 26)] if moment.tiles else []
    return ft.Container(
        w.column(
            w.line(
                w.text(story.title, 14, theme.ON_FELT, expand=True),
                w.strong("Tilesight", 14, theme.ON_FELT),
            ),
            w.heading(story.outcome, 22, "#FFFFFF"),
            totals,
            chart,
            *told,
            gap=8,
        ),
        width=width,
        bgcolor=theme.FELT,
        padding=PADDING,
    )
