"""Steps before and after onnxruntime's own, by which a network loses less in int8."""

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from onnx import numpy_helper

from datasets.render.paint import Array
from vision.network import session

_MOST = 64  # steps either way, which is seven bits
_MOST_GAIN = 16  # of a channel; one that is fainter still is as good as dead
_UNEVEN = 8  # times the usual channel's range
_DAMPING = 0.003  # share of the inputs' usual variance that is added to each one's
_PATCHES = 20_000  # of a layer's input, from which its statistics are taken


def equalise(model: onnx.ModelProto, pictures: Array) -> None:
    """Give the channels between two convolutions like ranges, which changes no output.

    They share one step, in which a faint channel, such as one for colour, would otherwise be lost.
    """
    nodes, weights = model.graph.node, {each.name: each for each in model.graph.initializer}
    maker = {name: node for node in nodes for name in node.output}
    pairs = []
    for relu in (node for node in nodes if node.op_type == "Relu"):
        before = maker[relu.input[0]]
        after = [node for node in nodes if relu.output[0] in node.input]
        if {node.op_type for node in (before, *after)} == {"Conv"} and len(after) == 1:
            pairs.append((before, after[0]))

    def multiply(name: str, factors: Array) -> None:
        values = numpy_helper.to_array(weights[name]) * factors
        weights[name].CopyFrom(numpy_helper.from_array(values.astype(np.float32), name))

    between = _values(model, [after.input[0] for _, after in pairs], pictures)
    for (before, after), inputs in zip(pairs, between, strict=True):
        highest = inputs.max(axis=(0, 2, 3))
        gain = (highest.max() / np.maximum(highest, highest.max() / _MOST_GAIN))[:, None, None]
        is_depthwise = weights[after.input[1]].dims[1] == 1
        multiply(before.input[1], gain[:, None])
        multiply(before.input[2], gain.ravel())
        multiply(after.input[1], 1 / (gain[:, None] if is_depthwise else gain))


def too_uneven(model: onnx.ModelProto, pictures: Array) -> list[onnx.NodeProto]:
    """The nodes around each sum in which a few channels dwarf the rest, so no one step suits."""
    nodes, found = model.graph.node, set[str]()
    sums = [node for node in nodes if node.op_type == "Add"]
    for node, values in zip(
        sums, _values(model, [n.output[0] for n in sums], pictures), strict=True
    ):
        if values.ndim < 4:  # it is a length
            continue
        highest = np.abs(values).max(axis=(0, 2, 3))
        if highest.max() > _UNEVEN * np.median(highest):
            found |= {node.output[0], node.input[1]}
    return [node for node in nodes if not found.isdisjoint((*node.input, *node.output))]


def round_again(exact: onnx.ModelProto, quantised: onnx.ModelProto, pictures: Array) -> None:
    """Replace the kernels and biases that onnxruntime has rounded, keeping their scales.

    A layer's inputs are much alike, so the errors of rounding each weight alone add up. Here each
    error is made good by the weights yet to be rounded, as in the method known as GPTQ, and what
    is left on average by the bias.
    """
    floats = {each.name: numpy_helper.to_array(each) for each in exact.graph.initializer}
    stored = {each.name: each for each in quantised.graph.initializer}
    layers = [
        node
        for node in exact.graph.node
        if node.op_type == "Conv" and f"{node.input[1]}_quantized" in stored
    ]

    def store(name: str, values: Array) -> None:
        old = stored[f"{name}_quantized"]
        shaped = values.reshape(old.dims).astype(numpy_helper.to_array(old).dtype)
        old.CopyFrom(numpy_helper.from_array(shaped, old.name))

    given = _values(exact, [layer.input[0] for layer in layers], pictures)
    for layer, inputs in zip(layers, given, strict=True):
        _, kernel, bias = layer.input
        patches = _patches(layer, floats[kernel].shape, inputs)
        groups, _, width = patches.shape
        step = numpy_helper.to_array(stored[f"{kernel}_scale"]).reshape(groups, -1, 1)
        wanted = floats[kernel].reshape(groups, -1, width) / step
        rounded = _rounded(wanted, patches)
        drift = (wanted - rounded) * step @ patches.mean(axis=1)[..., None]
        bias_step = numpy_helper.to_array(stored[f"{bias}_quantized_scale"])
        store(kernel, rounded)
        store(bias, np.rint((floats[bias] + drift.ravel()) / bias_step))


def _values(model: onnx.ModelProto, names: list[str], pictures: Array) -> list[Array]:
    """Of these tensors within the model."""
    probe, distinct = onnx.ModelProto(), list(dict.fromkeys(["pictures", *names]))
    probe.CopyFrom(model)
    del probe.graph.output[:]
    probe.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, distinct))
    outputs = session(probe.SerializeToString()).run(None, {"pictures": pictures})
    return [outputs[distinct.index(name)] for name in names]


def _patches(layer: onnx.NodeProto, kernel: tuple[int, ...], inputs: Array) -> Array:
    """Groups x patches x weights: what each group's filters see, at places picked at random."""
    pads = next(each.ints for each in layer.attribute if each.name == "pads")
    padded = np.pad(inputs, ((0, 0), (0, 0), pads[::2], pads[1::2]))
    windows = sliding_window_view(padded, kernel[2:], axis=(2, 3)).transpose(0, 2, 3, 1, 4, 5)
    places = np.random.default_rng(0).integers(windows.shape[:3], size=(_PATCHES, 3))
    picked = windows[tuple(places.T)].reshape(_PATCHES, -1, int(np.prod(kernel[1:])))
    return np.ascontiguousarray(picked.transpose(1, 0, 2))


def _rounded(weights: Array, patches: Array) -> Array:
    """Weights are groups x filters x weights, in steps."""
    centred = patches - patches.mean(axis=1, keepdims=True)
    spread = (centred.transpose(0, 2, 1) @ centred).astype(np.float64)
    width = spread.shape[-1]
    usual = np.trace(spread, axis1=1, axis2=2)[:, None, None] / width
    spread += (_DAMPING * usual + 1e-6) * np.eye(width)
    shares = np.linalg.cholesky(np.linalg.inv(spread))
    weights = weights.astype(np.float64)
    for at in range(width):
        error = weights[..., at] - np.rint(weights[..., at]).clip(-_MOST, _MOST)
        passed_on = shares[:, at:, at] / shares[:, at, at, None]
        weights[..., at:] -= error[..., None] * passed_on[:, None]
    return np.rint(weights)
