"""From a float32 model to the smaller one that ships."""

import logging
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization  # noqa: TID251  (see __init__.py)

from datasets.render.paint import Array
from datasets.train.export import ExportMismatchError
from datasets.train.rounding import equalise, round_again, too_uneven
from vision.network import session

TOLERANCE = 0.05  # root mean square error of an output, as a share of its own
_BATCHES = 16  # a layer's range is the mean of theirs, which one stray value hardly stretches
_BYTES = {"scale": np.array(1, np.float32), "zero_point": np.array(0, np.uint8)}


class _Pictures(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Array) -> None:
        batches = np.array_split(pictures, min(_BATCHES, len(pictures)))
        self._feeds = ({"pictures": batch} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def quantise(source: Path, pictures: Array, path: Path, exact_layers: int) -> None:
    """To int8, which runs in well under half the time.

    The pictures give each layer's range, and then check the result. So many layers at the start
    stay float32, as do those that give the outputs. Weights have seven bits, as eight can overflow
    on a processor without VNNI.
    """
    original = onnx.load(source)
    equalise(original, pictures)
    graph = original.graph
    nodes, used = graph.node, {name for node in graph.node for name in node.input}
    first = [at for at, node in enumerate(nodes) if node.op_type == "Conv"][exact_layers]
    exact = [*nodes[:first], *(node for node in nodes if used.isdisjoint(node.output))]
    exact += too_uneven(original, pictures)
    given = {} if exact_layers else {nodes[first].input[0]: [_BYTES]}
    partial = path.with_suffix(".part")
    onnx.save(original, partial)
    logging.disable(logging.WARNING)  # it advises steps that these small graphs don't need
    try:
        quantization.quantize_static(
            partial,
            partial,
            _Pictures(pictures),
            op_types_to_quantize=[
                "Conv",
                "Relu",
                "Concat",
                "Reshape",
                "Transpose",
                "Add",
                "Slice",
                "Gemm",
            ],
            nodes_to_exclude=[node.name for node in exact],
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True, "TensorQuantOverrides": given},
        )
    finally:
        logging.disable(logging.NOTSET)
    model = onnx.load(partial)
    round_again(original, model, pictures)
    if not exact_layers:
        _feed_bytes(model)
    onnx.save(model, partial)
    _replace_if_alike(source, partial, pictures, path)


def _feed_bytes(model: onnx.ModelProto) -> None:
    """Give the picture's own bytes to the first layer."""
    cast = next(node for node in model.graph.node if node.op_type == "Cast")
    rounding = next(node for node in model.graph.node if node.op_type == "QuantizeLinear")
    for node in (cast, rounding):  # they would make floats only to round them to the same bytes
        node.CopyFrom(onnx.helper.make_node("Identity", node.input[:1], node.output))
    del model.graph.value_info[:]


def _replace_if_alike(source: Path, partial: Path, pictures: Array, path: Path) -> None:
    exact, rough = (
        np.array([model.run(None, {"pictures": picture[None]})[0] for picture in pictures])
        for model in (session(source.read_bytes()), session(partial.read_bytes()))
    )
    if not (error := np.linalg.norm(rough - exact) / np.linalg.norm(exact)) <= TOLERANCE:
        raise ExportMismatchError(f"It differs from float32 by {error:.2g}, over {TOLERANCE}.")
    partial.replace(path)
