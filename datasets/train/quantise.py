"""From a float32 model to the smaller one that ships."""

import logging
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization  # noqa: TID251  (see __init__.py)

from datasets.render.paint import Array
from datasets.train.export import ExportMismatchError
from vision.network import session

TOLERANCE = 0.05  # root mean square error of an output, as a share of its own


class _Pictures(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Array) -> None:
        self._feeds = ({"pictures": picture[None]} for picture in pictures)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantise(source: Path, pictures: Array, path: Path) -> None:
    """To int8, which runs in well under half the time.

    The pictures give each layer's range, and then check the result.

    The first layer stays float32, which is no slower and leaves the inks exact. So do those that
    give the outputs. Weights have seven bits, as eight can overflow on a processor without VNNI.
    """
    nodes = onnx.load(source).graph.node
    first = next(at for at, node in enumerate(nodes) if node.op_type == "Conv")
    used = {name for node in nodes for name in node.input}
    last = [node for node in nodes if used.isdisjoint(node.output)]
    partial = path.with_suffix(".part")
    logging.disable(logging.WARNING)  # it advises steps that these small graphs don't need
    try:
        quantization.quantize_static(
            source,
            partial,
            _Pictures(pictures),
            op_types_to_quantize=["Conv", "Relu", "Resize", "Add"],
            nodes_to_exclude=[node.name for node in (*nodes[: first + 2], *last)],
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
        )
    finally:
        logging.disable(logging.NOTSET)
    _replace_if_alike(source, partial, pictures, path)


def halve(source: Path, pictures: Array, path: Path) -> None:
    """Store the kernels in float16. onnxruntime casts them back once, as it loads the model."""
    model = onnx.load(source)
    for kernel in model.graph.initializer:
        if len(kernel.dims) == 4:
            name, values = kernel.name, onnx.numpy_helper.to_array(kernel).astype(np.float16)
            kernel.CopyFrom(onnx.numpy_helper.from_array(values, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [kernel.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, partial := path.with_suffix(".part"))
    _replace_if_alike(source, partial, pictures, path)


def _replace_if_alike(source: Path, partial: Path, pictures: Array, path: Path) -> None:
    exact, rough = (
        np.array([model.run(None, {"pictures": picture[None]})[0] for picture in pictures])
        for model in (session(source.read_bytes()), session(partial.read_bytes()))
    )
    if not (error := np.linalg.norm(rough - exact) / np.linalg.norm(exact)) <= TOLERANCE:
        raise ExportMismatchError(f"It differs from float32 by {error:.2g}, over {TOLERANCE}.")
    partial.replace(path)
