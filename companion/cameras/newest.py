"""A hand-over between threads that holds one item, so that no backlog can build."""

import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Newest(Generic[T]):
    def __init__(self) -> None:
        self.closed = False
        self._item: T | None = None
        self._changed = threading.Condition()

    def put(self, item: T) -> None:
        """Replaces an item that has not been taken."""
        with self._changed:
            self._item = item
            self._changed.notify()

    def take(self, seconds: float) -> T | None:
        """None if nothing comes in time, or on closing."""
        with self._changed:
            self._changed.wait_for(lambda: self._item is not None or self.closed, seconds)
            item, self._item = self._item, None
            return item

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify()
