"""Answers that take the engine a moment, worked out while the page goes on."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from companion.screens.kit.page_state import PageState

Answer = TypeVar("Answer")


class BackgroundTask(Generic[Answer]):
    """Remembers one question, so that a screen can ask it at every drawing."""

    def __init__(self) -> None:
        self._question: object = None
        self._task: asyncio.Task[Answer] | None = None

    def about(self, work: Callable[..., Answer], *arguments: Any) -> Answer | None:
        """The answer, or None for now. The page is redrawn when it is ready."""
        return self.awaiting(asyncio.to_thread, work, *arguments)

    def awaiting(
        self, work: Callable[..., Coroutine[Any, Any, Answer]], *arguments: Any
    ) -> Answer | None:
        if self._task is None or self._question != (work, arguments):
            page_state = PageState.current()
            self._question = work, arguments
            self._task = asyncio.create_task(work(*arguments))
            self._task.add_done_callback(lambda _: page_state.redraw())
        return self._task.result() if self._task.done() else None
