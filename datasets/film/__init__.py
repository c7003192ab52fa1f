"""Filmed games: a still for each state of the table, with hands, light and knocks on top."""

from datasets.film.film import Film
from datasets.film.studio import Studio
from datasets.film.video import write_video

__all__ = ["Film", "Studio", "write_video"]
