"""From ONNX back to PyTorch, so that training can carry on from a pair of float32 models."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from engine.errors import BadInput

_FILTER_SIZE = 0.1  # root mean square of a filter's weights, about what training leaves
Norm = nn.BatchNorm1d | nn.BatchNorm2d


def load(network: nn.Module, path: Path, pictures: Tensor) -> None:
    """Make the network compute what the file does.

    An export folds each batch norm into the layer before it. They are parted again here, with the
    statistics of these pictures, so that the first training step finds nothing changed.
    """
    saved = {each.name: each for each in onnx.load(path).graph.initializer}

    def weights(name: str) -> Tensor:
        if name not in saved:
            raise BadInput(f"{path} is not a float32 model of this network: it has no {name}.")
        return torch.tensor(numpy_helper.to_array(saved[name]))

    hooks = []
    with torch.no_grad():
        for name, layer, norm in _layers(network):
            layer.weight.copy_(weights(f"{name}.weight"))
            if norm is None:
                assert layer.bias is not None
                layer.bias.copy_(weights(f"{name}.bias"))
                continue
            # A norm undoes any scale, but the size of a step is only right for the usual one.
            scale = layer.weight.flatten(1).square().mean(dim=1).sqrt() / _FILTER_SIZE + 1e-8
            layer.weight.div_(scale.view(-1, *[1] * (layer.weight.ndim - 1)))
            unfold = partial(_unfold, scale, weights(f"{name}.weight_bias"))
            hooks.append(norm.register_forward_pre_hook(unfold))
        network.eval()(pictures)
    for hook in hooks:
        hook.remove()


def _layers(network: nn.Module) -> Iterator[tuple[str, nn.Conv2d | nn.Linear, Norm | None]]:
    """Each layer that has weights, with the norm that follows it."""
    for (name, layer), (_, after) in pairwise([*network.named_modules(), ("", network)]):
        if isinstance(layer, nn.Conv2d | nn.Linear):
            yield name, layer, after if isinstance(after, Norm) else None


def _unfold(scale: Tensor, bias: Tensor, norm: Norm, inputs: tuple[Tensor]) -> None:
    values = inputs[0].transpose(0, 1).flatten(1)
    norm.running_mean, norm.running_var = values.mean(dim=1), values.var(dim=1)
    norm.weight.copy_(scale * (norm.running_var + norm.eps).sqrt())
    norm.bias.copy_(scale * norm.running_mean + bias)
