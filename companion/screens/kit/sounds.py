"""Soft chimes, made here so that no sound file is shipped."""

import io
import wave
from functools import cache

import numpy as np

from companion.match.announcements import Chime

RATE = 22_050  # samples a second
NOTE_GAP = 0.16  # seconds
RING = 0.7  # seconds

NOTES = {  # hertz
    Chime.TURN: (659,),
    Chime.TIMER: (784, 988, 1175),
    Chime.FAULT: (392, 311),
    Chime.SCORE: (523, 659, 784, 1047),
}


@cache
def chime(name: Chime) -> bytes:
    """As a WAV file."""
    notes = NOTES[name]
    time = np.arange(int(RATE * (RING + NOTE_GAP * len(notes)))) / RATE
    sound = np.zeros_like(time)
    for index, pitch in enumerate(notes):
        since = np.maximum(time - index * NOTE_GAP, 0)
        sound += np.sin(2 * np.pi * pitch * since) * np.minimum(since * 200, 1) * np.exp(-7 * since)
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((sound * 14_000).astype("<i2").tobytes())
    return file.getvalue()
