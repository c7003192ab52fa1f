"""From PyTorch to ONNX, with a check that both give the same outputs."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors.torch import save_file
from torch import nn

from datasets.render.paint import Array
from vision.network import session

TOLERANCE = 2e-3


class ExportMismatchError(RuntimeError):
    """The ONNX file does not compute what the trained network does."""


def save_weights(network: nn.Module, path: Path) -> None:
    """In half precision, for a later training to go on from."""
    weights = network.state_dict().items()
    save_file({name: each.half().contiguous() for name, each in weights if each.ndim}, path)


def export(
    network: nn.Module, pictures: Array, free: Sequence[int], outputs: list[str], path: Path
) -> None:
    """Write the network, leaving the listed axes of its input free, and check it on pictures."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists torchvision's operators
    program = torch.onnx.export(
        network.eval(),
        (torch.from_numpy(pictures),),
        input_names=["pictures"],
        output_names=outputs,
        dynamic_shapes=(dict.fromkeys(free, torch.export.Dim.DYNAMIC),),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # the exporter notes source paths here
    onnx.checker.check_model(model)
    check_same(network, model.SerializeToString(), pictures)
    onnx.save(model, path)


def check_same(network: nn.Module, model: bytes, pictures: Array) -> None:
    with torch.no_grad():
        wanted = network(torch.from_numpy(pictures))
    given = session(model).run(None, {"pictures": pictures})
    pairs = zip(wanted if isinstance(wanted, tuple) else (wanted,), given, strict=True)
    worst = max(float(np.abs(ours.numpy() - theirs).max()) for ours, theirs in pairs)
    if not worst <= TOLERANCE:
        raise ExportMismatchError(f"ONNX and PyTorch differ by {worst:.2g}, over {TOLERANCE}.")
