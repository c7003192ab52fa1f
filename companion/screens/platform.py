"""Where a computer that serves the screens differs from a browser that runs them by itself."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from companion.cameras.names import Webcam

if TYPE_CHECKING:
    from companion.server.phones import Phones


@dataclass(frozen=True, kw_only=True)
class Platform:
    webcams: Callable[[], list[Webcam]]
    set_folder: Path  # of the taught set, where the vision runs
    # Only a computer has these two.
    phones: "Phones | None" = None
    quit: Callable[[], None] | None = None
    # Only a browser has these two, and not every browser can share.
    show_page: Callable[[str], None] | None = None  # HTML to be printed
    share: Callable[[str, bytes], None] | None = None  # a file's name and content

    @property
    def is_served(self) -> bool:
        """If not, there are no other devices, streams, video files or recordings."""
        return self.phones is not None
