"""`onnxruntime` in a browser: what `vision/network.py` uses, passed on to onnxruntime-web."""

from collections.abc import Mapping

import numpy as np
import runtime_js
from numpy.typing import NDArray
from pyodide.ffi import to_js


class SessionOptions:
    """All of them are about threads, logs and memory, which `runtime.js` settles."""

    def add_session_config_entry(self, key: str, value: str) -> None:
        pass


def disable_telemetry_events() -> None:
    """The WebAssembly build has none."""


class InferenceSession:
    def __init__(self, model: bytes, options: SessionOptions, providers: list[str]) -> None:
        self._session = runtime_js.open(to_js(model))

    def run(
        self, wanted: None, given: Mapping[str, NDArray[np.uint8]]
    ) -> list[NDArray[np.float32]]:
        """Bytes go in, and all the outputs come back as floats."""
        [pictures] = map(np.ascontiguousarray, given.values())
        address = pictures.__array_interface__["data"][0]
        return [
            np.frombuffer(each.values.to_memoryview(), np.float32).reshape(tuple(each.shape))
            for each in runtime_js.run(self._session, address, *pictures.shape)
        ]
