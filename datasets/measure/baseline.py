"""A network with the layers of YOLOv8n and random weights, to time reading against."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

SIDE = 640  # pixels
Maps = tuple[str, int]  # a tensor's name and its channels


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self._rng = np.random.default_rng(0)

    def op(self, kind: str, *inputs: str, **attributes: object) -> str:
        node = helper.make_node(kind, inputs, [f"n{len(self.nodes)}"])
        node.attribute.extend(helper.make_attribute(*each) for each in attributes.items())
        self.nodes.append(node)
        return str(node.output[0])

    def constant(self, values: np.ndarray) -> str:
        self.weights.append(numpy_helper.from_array(values, f"w{len(self.weights)}"))
        return self.weights[-1].name

    def linear(self, maps: Maps, channels: int, size: int = 1, stride: int = 1) -> str:
        shape = channels, maps[1], size, size
        kernel = self._rng.normal(0, 1.6 / np.prod(shape[1:]) ** 0.5, shape).astype(np.float32)
        weights = self.constant(kernel), self.constant(np.full(channels, 0.1, np.float32))
        return self.op("Conv", maps[0], *weights, strides=[stride] * 2, pads=[size // 2] * 4)

    def conv(self, maps: Maps, channels: int, size: int = 3, stride: int = 1) -> Maps:
        summed = self.linear(maps, channels, size, stride)
        return self.op("Mul", summed, self.op("Sigmoid", summed)), channels

    def join(self, *parts: Maps) -> Maps:
        return self.op("Concat", *(name for name, _ in parts), axis=1), sum(n for _, n in parts)

    def block(self, maps: Maps, channels: int, depth: int = 1, *, shortcut: bool = False) -> Maps:
        half = channels // 2
        parts = [self.conv(maps, half, 1), self.conv(maps, half, 1)]
        for _ in range(depth):
            inner = self.conv(self.conv(parts[-1], half), half)
            parts.append((self.op("Add", inner[0], parts[-1][0]), half) if shortcut else inner)
        return self.conv(self.join(*parts), channels, 1)

    def doubled(self, maps: Maps) -> Maps:
        return self.op("Resize", maps[0], "", self.constant(np.array([1, 1, 2, 2], "f4"))), maps[1]


def baseline() -> bytes:
    """It takes "pictures": 1 x 3 x 640 x 640 floats. No boxes are decoded from its outputs."""
    net = _Graph()
    levels = [net.conv(("pictures", 3), 16, stride=2)]
    for channels, depth in ((32, 1), (64, 2), (128, 2), (256, 1)):
        smaller = net.conv(levels[-1], channels, stride=2)
        levels.append(net.block(smaller, channels, depth, shortcut=True))
    pooled = [net.conv(levels[4], 128, 1)]
    for _ in range(3):
        pooled.append((net.op("MaxPool", pooled[-1][0], kernel_shape=[5, 5], pads=[2] * 4), 128))
    coarse = net.conv(net.join(*pooled), 256, 1)
    middle = net.block(net.join(net.doubled(coarse), levels[3]), 128)
    heads = [net.block(net.join(net.doubled(middle), levels[2]), 64)]
    for maps in (middle, coarse):
        smaller = net.conv(heads[-1], heads[-1][1], stride=2)
        heads.append(net.block(net.join(smaller, maps), maps[1]))
    outputs = [net.linear(net.conv(net.conv(h, n), n), n) for h in heads for n in (64, 80)]
    graph = helper.make_graph(
        net.nodes,
        "baseline",
        [helper.make_tensor_value_info("pictures", TensorProto.FLOAT, (1, 3, SIDE, SIDE))],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        net.weights,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
    return bytes(model.SerializeToString())
