"""A pinhole camera aimed at the middle of the table."""

from dataclasses import dataclass

import cv2
import numpy as np

from datasets.render.paint import Array


@dataclass(frozen=True)
class Camera:
    """On the table x runs right, y towards the camera's seat and z up."""

    width: int
    height: int
    scale: float  # pixels per tile width at the middle of the picture
    tilt: float = 0.0  # degrees from overhead
    roll: float = 0.0  # degrees
    focal: float = 1.0  # in long sides of the picture

    def project(self, points: Array) -> Array:
        """From ... x 3 points on the table to ... x 2 pixels."""
        x, y, z = np.moveaxis(np.asarray(points, np.float64), -1, 0)
        tilt, roll = np.radians([self.tilt, self.roll])
        distance = self.focal * max(self.width, self.height) / self.scale
        depth = np.maximum(1 - (y * np.sin(tilt) + z * np.cos(tilt)) / distance, 0.05)
        seen = (x + 1j * (y * np.cos(tilt) - z * np.sin(tilt))) * self.scale / depth
        seen = seen * np.exp(1j * roll) + complex(self.width, self.height) / 2
        return np.stack([seen.real, seen.imag], axis=-1).astype(np.float32)

    @property
    def homography(self) -> Array:
        """From the table top to pixels."""
        square = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
        return cv2.getPerspectiveTransform(square[:, :2].copy(), self.project(square))

    def on_table(self, pixels: Array) -> Array:
        """The N x 2 points of the table top that N x 2 pixels show."""
        flat = np.asarray(pixels, np.float64)[None]
        return np.asarray(cv2.perspectiveTransform(flat, np.linalg.inv(self.homography))[0])
