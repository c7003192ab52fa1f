"""The segmenter's network: MobileNetV4-Conv-Small, and a decoder that brings it back to cells."""

from collections import OrderedDict
from typing import Self

import torch
from torch import Tensor, nn

from datasets.train.networks import doubled, layer
from vision.live.arms import Output

# Each block's first depthwise kernel, its second, and its width in the middle.
_SIXTEENTHS = ((5, 5, 192), *[(0, 3, 192)] * 4, (3, 0, 384))
_THIRTY_SECONDS = ((3, 3, 576), (5, 5, 512), (0, 5, 512), (0, 5, 384), (0, 3, 512), (0, 3, 512))


class _InFloat32(nn.Conv2d):
    """In bfloat16, the gradient of a strided depthwise convolution takes ten times as long."""

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(features.float()).to(features.dtype)


def _unit(
    inputs: int, outputs: int, kernel: int, stride: int = 1, *, norm: str = "bn", relu: bool = True
) -> nn.Sequential:
    """Parts are named as in timm, whose ImageNet weights they start from."""
    groups = inputs if norm == "bn" and kernel > 1 else 1
    kind = _InFloat32 if groups > 1 and stride > 1 else nn.Conv2d
    convolution = kind(inputs, outputs, kernel, stride, kernel // 2, 1, groups, bias=False)
    # Depthwise kernels stay as they are: their gradients would double the time of a step.
    convolution.requires_grad_(groups == 1)
    parts = {"conv": convolution, norm: nn.BatchNorm2d(outputs)}
    return nn.Sequential(OrderedDict(parts | ({"relu": nn.ReLU(inplace=True)} if relu else {})))


class _Bottleneck(nn.Module):
    def __init__(self, inputs: int, outputs: int, first: int, second: int, wide: int) -> None:
        super().__init__()
        self.halves = inputs != outputs
        self.dw_start = _unit(inputs, inputs, first, relu=False) if first else nn.Identity()
        self.pw_exp = _unit(inputs, wide, 1)
        self.dw_mid = _unit(wide, wide, second, 1 + self.halves) if second else nn.Identity()
        self.pw_proj = _unit(wide, outputs, 1, relu=False)

    def forward(self, features: Tensor) -> Tensor:
        change: Tensor = self.pw_proj(self.dw_mid(self.pw_exp(self.dw_start(features))))
        return change if self.halves else features + change


def _plain(inputs: int, wide: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(_unit(inputs, wide, 3, 2, norm="bn1"), _unit(wide, outputs, 1, norm="bn1"))


def _stage(inputs: int, outputs: int, blocks: tuple[tuple[int, int, int], ...]) -> nn.Sequential:
    return nn.Sequential(
        *(_Bottleneck(outputs if at else inputs, outputs, *each) for at, each in enumerate(blocks))
    )


class Segmenter(nn.Module):
    """For each cell of 4 pixels, the outputs that `vision.live.arms.Output` names."""

    def __init__(self) -> None:
        super().__init__()
        self.conv_stem, self.bn1 = nn.Conv2d(3, 32, 3, 2, 1, bias=False), nn.BatchNorm2d(32)
        self.blocks = nn.ModuleList(
            [
                _plain(32, 32, 32),
                _plain(32, 96, 64),
                _stage(64, 96, _SIXTEENTHS),
                _stage(96, 128, _THIRTY_SECONDS),
            ]
        )
        self.skips = nn.ModuleList(
            layer(inputs, outputs, kernel=1)
            for inputs, outputs in ((32, 32), (64, 64), (96, 64), (128, 64))
        )
        self.merges = nn.ModuleList([layer(32, 32), layer(64, 32), layer(64, 64)])
        self.head = nn.Conv2d(32, len(Output), 1)
        self.head.state_dict()["bias"][: Output.SIZE] = -3
        for part in self._fixed:
            part.requires_grad_(False)

    @property
    def _fixed(self) -> tuple[nn.Module, ...]:
        """The first layers see the most pixels, and have the least to learn."""
        return self.conv_stem, self.bn1, self.blocks[0]

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for part in self._fixed:
            part.eval()
        return self

    def start_from_imagenet(self, weights: dict[str, Tensor]) -> None:
        weights = weights | {"conv_stem.weight": weights["conv_stem.weight"].flip(1)}  # to BGR
        self.load_state_dict(weights, strict=False)

    def forward(self, pictures: Tensor) -> Tensor:
        levels = (pictures.permute(0, 3, 1, 2).float() - 114) / 58
        features, skips = torch.relu(self.bn1(self.conv_stem(levels))), []
        for block, skip in zip(self.blocks, self.skips, strict=True):
            features = block(features)
            skips.append(skip(features))
        features = skips.pop()
        for merge in reversed(self.merges):
            features = merge(skips.pop() + doubled(features))
        cells: Tensor = self.head(features)
        return cells
