"""One ONNX network, run through onnxruntime, which keeps count of its own time."""

import hashlib
import time
from pathlib import Path

import onnxruntime

from engine.errors import BadInput
from vision.reading import Floats, Picture


class Network:
    def __init__(self, path: Path, threads: int = 0) -> None:
        """With no threads named, it takes one for each core."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Idle threads would otherwise spin, and a still table should cost next to nothing.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # A plan for each size of picture would make memory grow over an evening.
        options.enable_mem_pattern = False
        try:
            model = path.read_bytes()
            self._session = onnxruntime.InferenceSession(
                model, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise BadInput(f"The model {path} is missing or damaged. Install again.") from error
        self.digest = hashlib.sha256(model).hexdigest()
        self.seconds = 0.0

    def __call__(self, pictures: Picture) -> list[Floats]:
        start = time.perf_counter()
        outputs: list[Floats] = self._session.run(None, {"pictures": pictures})
        self.seconds += time.perf_counter() - start
        return outputs
