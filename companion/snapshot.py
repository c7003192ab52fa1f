"""A photo that a player chose, read and made small enough for a screen. It lives in memory only."""

from dataclasses import dataclass, field, replace

from companion.layout import Layout
from vision.reading import Reading


@dataclass(frozen=True, slots=True)
class Snapshot:
    layout: Layout = field(default_factory=Layout)
    jpeg: bytes = field(default=b"", repr=False)  # empty if the tiles were tapped in
    aspect: float = 1.0  # width over height
    warnings: tuple[str, ...] = ()
    file: bytes = field(default=b"", repr=False)  # as it was chosen
    reading: Reading | None = field(default=None, repr=False)  # before any correction

    @property
    def is_corrected(self) -> bool:
        seen = self.reading.tiles if self.reading else ()
        return any(p.id is not None and seen[p.id].tile != p.tile for _, p in self.layout if seen)

    def corrected_reading(self) -> Reading:
        """Its tiles as the player has said that they are."""
        assert self.reading is not None
        reading = self.reading
        laid = {each.id: each for _, each in self.layout}
        for index in reversed(range(len(reading.tiles))):
            if index not in laid:
                reading = reading.without(index)
            elif not laid[index].unsure:
                reading = reading.corrected(index, laid[index].tile)
        return reading

    def with_layout(self, layout: Layout) -> "Snapshot":
        return replace(self, layout=layout)

    def without_picture(self) -> "Snapshot":
        return Snapshot(self.layout)
