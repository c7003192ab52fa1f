"""The two networks. Both take pictures as OpenCV holds them: bytes, height x width x 3."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.tiles import Colour
from vision.classification import CROP_HEIGHT, CROP_WIDTH
from vision.outputs import CELL_OUTPUTS, SHAPES

FEATURES = 128
_FOLD = 4  # pixels side by side that the detector takes as one
_BALANCE = 0.65  # how much of the light's colour is taken out of a crop


def layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def doubled(maps: Tensor) -> Tensor:
    """By copying whole pixels and rows, as in int8 onnxruntime's Resize is far slower."""
    count, channels, height, width = maps.shape
    pixels = maps.permute(0, 2, 3, 1)
    rows = torch.cat([pixels, pixels], dim=3).reshape(count, height, 2 * width * channels)
    return (
        torch.cat([rows, rows], dim=2)
        .reshape(count, 2 * height, 2 * width, channels)
        .permute(0, 3, 1, 2)
    )


class Detector(nn.Module):
    """For each cell of 8 pixels: does a tile's middle lie here, in what pose, and on what."""

    def __init__(self) -> None:
        super().__init__()
        # In int8, onnxruntime is quick only on channels that come in fours. Folding costs nothing.
        self.stem = nn.Sequential(
            nn.Conv2d(3 * _FOLD, 32, (5, 2), (_FOLD, 1), (2, 1), bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(inplace=True),
        )
        self.fine = nn.Sequential(layer(32, 64, 2), layer(64, 64))
        self.coarse = nn.Sequential(
            layer(64, 80, 2), layer(80, 80), layer(80, 80), layer(80, 64, kernel=1)
        )
        self.head = nn.Sequential(layer(64, 48), nn.Conv2d(48, CELL_OUTPUTS, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        folded = pictures.reshape(*pictures.shape[:2], -1, 3 * _FOLD)
        fine = self.fine(self.stem(folded.float().permute(0, 3, 1, 2))[..., :-1])
        cells: Tensor = self.head(fine + doubled(self.coarse(fine)))
        return cells


class Classifier(nn.Module):
    """For each crop: its shape, its colour, a nudge that would centre it, and its features."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            layer(3, 16, 2),
            layer(16, 32, 2),
            layer(32, 48),
            layer(48, 64, 2),
            layer(64, 80),
            nn.Flatten(),
            nn.Linear(80 * (CROP_HEIGHT // 8) * (CROP_WIDTH // 8), FEATURES, bias=False),
            nn.BatchNorm1d(FEATURES),
            nn.ReLU(),
        )
        self.shape = nn.Linear(FEATURES, SHAPES)
        self.colour = nn.Linear(FEATURES, len(Colour))
        self.nudge = nn.Linear(FEATURES, 6)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        pixels = crops.permute(0, 3, 1, 2).float()
        # Dividing by the tile's own body colour takes out the exposure and most of the lamp. The
        # rest tells the network how far to trust an ink's colour.
        middle = functional.avg_pool2d(pixels[:, :, 8:-8, 8:-8], 4)
        body = functional.max_pool2d(middle, (CROP_HEIGHT // 4 - 4, CROP_WIDTH // 4 - 4))
        white = _BALANCE * body + (1 - _BALANCE) * body.amax(dim=1, keepdim=True)
        features = self.body((pixels * (3 / (white + 4))).clamp(max=4.5))
        return self.shape(features), self.colour(features), self.nudge(features), features
