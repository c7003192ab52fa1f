"""What a room's light and a cheap camera do to a picture."""

import cv2
import numpy as np

from datasets.render.paint import Array, Rng, blend, clouds, lit, log_uniform, pick
from vision.reading import Picture

_COARSE = 96  # pixels; light varies slowly, so it is worked out this small


def photograph(picture: Picture, rng: Rng, tile_px: float, harshness: float = 1.0) -> Picture:
    """Harshness scales every flaw: 0 leaves the picture as it is, 1 is a bad evening."""
    image = _lamp(_glare(_shadows(picture, rng, harshness), rng, harshness), rng, harshness)
    image = _noise(_blur(image, rng, tile_px * harshness), rng, harshness)
    if rng.random() < 0.3 * harshness:
        amount = rng.uniform(0.3, 1.2)
        image = cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), 1.3), -amount, 0)
    quality = int(98 - 62 * harshness * rng.random() ** 1.5)
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


def odd_light(picture: Picture, rng: Rng) -> Picture:
    """Light that the camera does not make up for, to go before `photograph`."""
    change = pick(rng, (_off_white, _off_white, _low_sun, _low_sun, _overexposed, _blue_shadow))
    return np.asarray(change(picture, rng), np.uint8)


def _off_white(image: Array, rng: Rng) -> Array:
    """Blue in daylight, or green under a strip light."""
    cast = rng.uniform(-0.3, 0.25) * np.array([-1, 0, 1]) + rng.normal(0, 0.06, 3)
    return cv2.transform(image, np.diag(np.exp(cast - cast.max())))


def _low_sun(image: Array, rng: Rng) -> Array:
    """Or a bare bulb. What is pale turns yellow, while black shines with the sky or a screen."""
    warmth = rng.uniform(0.25, 0.95)
    gain = np.exp([-warmth, -warmth * rng.uniform(0, 0.45), 0]) * rng.uniform(0.7, 1.3)
    sheen = rng.uniform(0, 42) * np.array([1, rng.uniform(0, 0.7), rng.uniform(0, 0.6)])
    black = rng.uniform(0, 25)  # cameras deepen it
    return cv2.transform(image, np.c_[np.diag(gain + (black - sheen) / 255), sheen - black])


def _overexposed(image: Array, rng: Rng) -> Array:
    return cv2.convertScaleAbs(image, alpha=rng.uniform(1.15, 1.75), beta=rng.uniform(0, 15))


def _blue_shadow(image: Array, rng: Rng) -> Array:
    """Sun with a hard edge, and only the sky's light beyond it."""
    height, width = image.shape[:2]
    edge = np.clip(clouds(rng, width, height, 3, 4) * log_uniform(rng, 5, 60), 0, 1)
    cast = rng.uniform(0.05, 0.3) * np.array([1, 0, -1])
    sun = cv2.transform(image, np.diag(np.exp(-cast * rng.random()) * rng.uniform(0.9, 1.3)))
    return blend(sun, cv2.transform(image, np.diag(np.exp(cast) * rng.uniform(0.3, 0.65))), edge)


def _shadows(image: Array, rng: Rng, harshness: float) -> Array:
    height, width = image.shape[:2]
    uneven = np.exp(rng.uniform(0, 0.2) * harshness * clouds(rng, _COARSE, _COARSE, 2, 2))
    gain: Array = cv2.resize(uneven, (width, height))
    if rng.random() < 0.35:
        edge = np.clip(clouds(rng, width, height, 2, 3) * log_uniform(rng, 2, 60), 0, 1)
        gain *= 1 - rng.uniform(0.15, 0.6) * harshness * edge
    return lit(image, gain)


def _glare(image: Array, rng: Rng, harshness: float) -> Array:
    if rng.random() > 0.3:
        return image
    y, x = np.ogrid[:_COARSE, :_COARSE]
    (across, down), (wide, tall) = rng.uniform(0, _COARSE, 2), rng.uniform(6, 40, 2)
    spot = np.exp(-(((x - across) / wide) ** 2) - ((y - down) / tall) ** 2).astype(np.float32)
    veil = cv2.resize(spot * rng.uniform(0.2, 0.65) * harshness, image.shape[1::-1])
    return cv2.bitwise_not(lit(cv2.bitwise_not(image), 1 - veil))


def _lamp(image: Array, rng: Rng, harshness: float) -> Array:
    warmth = rng.uniform(-0.2, 0.5) * rng.random() ** 0.7
    cast = np.array([-warmth * 1.2, -max(warmth, 0) * 0.45, min(warmth, 0.05)]) + rng.normal(
        0, 0.02, 3
    )
    exposure = rng.uniform(-0.95, -0.3) if rng.random() < 0.2 else rng.uniform(-0.35, 0.14)
    gamma, haze = np.exp(rng.normal(0, 0.15) * harshness), 0.12 * rng.random() ** 3 * harshness
    levels = np.linspace(0, 1, 256)[:, None] ** gamma * np.exp((cast + exposure) * harshness)
    image = cv2.LUT(
        image, np.clip(255 * (levels * (1 - haze) + haze), 0, 255).astype(np.uint8)[None]
    )
    vivid = 1 + rng.uniform(-0.3, 0.25) * harshness
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return cv2.addWeighted(image, vivid, grey, 1 - vivid, 0)


def _blur(image: Array, rng: Rng, tile_px: float) -> Array:
    if rng.random() < 0.12:
        streak = np.zeros((9, 9), np.float32)
        reach = np.clip(rng.normal(0, 0.03 * tile_px, 2), -4, 4).round().astype(int)
        cv2.line(streak, (4 - reach).tolist(), (4 + reach).tolist(), (1,))
        image = cv2.filter2D(image, -1, streak / streak.sum())
    return cv2.GaussianBlur(image, (0, 0), 0.25 + 0.036 * tile_px * rng.random() ** 2)


def _noise(image: Array, rng: Rng, harshness: float) -> Array:
    height, width = image.shape[:2]
    coarse = rng.uniform(1.3, 2.5)
    grain = rng.standard_normal((int(height / coarse), int(width / coarse), 3), dtype=np.float32)
    grain *= 10 * harshness * rng.random() ** 2
    return cv2.add(image, cv2.resize(grain, (width, height)), dtype=cv2.CV_8U)
