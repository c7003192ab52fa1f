"""One ONNX network, run through onnxruntime, which keeps count of its own time."""

import hashlib
import os
import threading
import time
from pathlib import Path

import cv2

from engine.errors import BadInput
from engine.messages import Message
from vision.reading import Floats, Picture

# Without this, importing onnxruntime makes a device id and starts sending reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # older Windows builds know only this switch

# Left to itself, onnxruntime takes every core and pins its threads, whatever else is running.
MOST_THREADS = 4


def session(
    model: bytes, options: onnxruntime.SessionOptions | None = None
) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def usual_threads() -> int:
    return min(cv2.getNumberOfCPUs(), MOST_THREADS)


class _Clock(threading.local):
    seconds = 0.0


class Network:
    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Threads spin between layers, which is quicker than waking them, but not between runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # A plan for each size of picture would make memory grow over an evening.
        options.enable_mem_pattern = False
        try:
            model = path.read_bytes()
            self._session = session(model, options)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise BadInput(
                Message(
                    "model-damaged",
                    "The model {path} is missing or damaged. Install again.",
                    path=path,
                )
            ) from error
        self.digest = hashlib.sha256(model).hexdigest()
        self._clock = _Clock()

    @property
    def seconds(self) -> float:
        """For which the thread that asks has waited for it."""
        return self._clock.seconds

    def __call__(self, pictures: Picture) -> list[Floats]:
        start = time.perf_counter()
        outputs: list[Floats] = self._session.run(None, {"pictures": pictures})
        self._clock.seconds += time.perf_counter() - start
        return outputs
