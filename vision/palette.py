"""The set's four inks, fitted to the picture and named against each other.

One set's orange is darker than another's red, and a worn blue is greyer than a glossy black. So
the classifier says only whether an ink is warm or cool, and gives a hint. Of two warm inks the
yellower is orange, and of two cool ones the bluer is blue. One ink alone may stay in doubt.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from engine.tiles import Colour
from vision.outputs import logit, softmax
from vision.poses import Floats

_MARGIN = 4  # pixels of a half-size crop that may show something other than the face
_INKED = 0.25  # share of a face's deepest colour from which a pixel counts as ink
_DARKENED, _MOST_INK = 0.25, 0.35  # a numeral takes that share of the light from less of a face
_STROKE = np.ones((9, 9), np.uint8)  # pixels of a half-size crop; wider than any
_ALIKE = 0.09  # distance between two inks as unit vectors, within which they vote alike
_UNSEEN, _UNSEEN_VOTES = 0.25, 0.3  # how well an ink matches a family that the picture lacks
_MOST_SWAY = 4.0  # logits by which similar inks move a tile
_ROUNDS = 3
_SCATTERS = np.array([1, 2.2], np.float32)  # in even and in uneven light, as shares of the usual
_HINTS = 1.2  # tiles' worth: the classifier errs alike on all tiles of an ink, so they count as one
_MOST_HINT = 4.0  # logits
_REPEATED = 0.05  # the probability that a group, wrongly, has a colour twice
_MOST_FITTED = 5.5  # logits; a glint can make any one tile's tone another ink's
_DECIDED = 60  # logits; more would overflow
_OWN_SAY = 0.7  # share of a tile's own hint that is added to that
_DULL = 0.53  # share of its deepest channel that a red ink takes in red, when a set is half worn
_ORANGE_BRIGHTNESS = (0, 33), (0, 0.3)  # over these hues, an ink takes this much less of it
_PER_DULLNESS, _MOST_WEAR = 25, 5.0  # logits
_DULLER, _WITNESSES = 0.35, 3  # beyond the usual of so many warm inks, an ink is hardly warm
_YELLOW_LIGHT = (0.5, 0.75), (0.4, 0.003)  # odds of its effect, by a body's blue over its red
_SIGNS = np.array([[1], [-1]], np.float32)
_WORN_BIAS = 4.0, 0.0  # logits by which the classifier takes a worn blue for black; a red is right
# Distances between inks as unit vectors: as far as other light moves one; and that taken for a
# colour with no lessons.
_TAUGHT_SPREAD, _UNTAUGHT = 0.09, 0.2
_MOST_TAUGHT = 9.0  # logits
_USUAL_TONES = np.array([[0, 1.6], [-2, 34]], np.float32)  # see _tones
_USUAL_WORTH = 0.1  # tiles
_PICTURE_SCATTER = np.array([0.3, 5], np.float32)  # of a picture's tone about its ink's
_WARM_IN_RED = 0.78  # as _DULL, the most that a warm ink takes
_REMEMBERED = 3.0  # tiles' worth of each ink, so that a picture in another light prevails


@dataclass(frozen=True, eq=False)
class Faces:
    """The colours of N tiles' faces, blue first."""

    bodies: Floats  # N x 3 levels
    inks: Floats  # N x 3: the share of the body's light that the ink takes

    def __getitem__(self, chosen: np.ndarray) -> "Faces":
        return Faces(self.bodies[chosen], self.inks[chosen])


@dataclass(frozen=True, eq=False)
class Palette:
    """What earlier pictures showed of the inks. Each array is 2 x 2: black, blue; red, orange."""

    tones: Floats  # see _tones
    hints: Floats  # the classifier's usual logit for the second of the pair
    tiles: Floats  # how many it rests on; 0 for an ink not yet seen
    wear: float  # the logit that the set is worn


class _Pair:
    """Two inks that differ along one scale, with every likely place for the two of them."""

    def __init__(
        self, places: tuple[Floats, Floats], priors: Sequence[Floats], scatter: float
    ) -> None:
        """How likely each two places are if the set is fresh, worn or in yellow light; and one
        ink's scatter."""
        self._places, self._scatters = places, _SCATTERS[:, None, None] * scatter
        self._priors = np.stack([prior / prior.sum() for prior in priors], axis=-1)

    def second(
        self, tones: Floats, hints: Floats, weights: Floats, differing: np.ndarray, odds: Floats
    ) -> Floats:
        """Each tile's probability of the second ink, over all places that the inks may have.

        Differing is 2 x M: the indices of the pairs of tiles that ought to differ. Odds are
        those of the three priors.
        """
        hints = hints.clip(-_MOST_HINT, _MOST_HINT)
        lean = np.exp(hints * min(1, _HINTS / max(float(weights.sum()), 1e-3)) / 2)
        first, second = (self._likelihood(tones, places) for places in self._places)
        second = (second * lean)[:, None]
        either = (first / lean)[:, :, None] + second
        prior = np.log(self._priors @ odds + 1e-30)
        # For few tiles, OpenBLAS's product can warn of an invalid value that is not there.
        logits = (np.einsum("...n,n", np.log(either), weights) + prior).ravel()
        shares = (second / either).reshape(-1, len(tones))
        one, other = shares.T[differing]
        logits += np.log(_REPEATED + one + other - 2 * one * other).sum(axis=0)
        return np.asarray(softmax(logits) @ shares)

    def _likelihood(self, tones: Floats, places: Floats) -> Floats:
        """Student's t, whose long tails allow for a glint or a stain."""
        away = (tones - places[:, None]) / self._scatters
        tail = 1 + away**2 / 4
        return np.asarray(1 / (tail**2 * np.sqrt(tail) * self._scatters))


def _bell(values: Floats, middle: float, spread: float) -> Floats:
    return np.asarray(np.exp(-(((values - middle) / spread) ** 2) / 2) / spread)


def _cool_pair() -> _Pair:
    """Black lies about 0, less if grimy. Blue lies about 1.6, but wears down to grey.

    Against a body that the light has turned yellow, a black that shines with the sky seems blue.
    """
    black, blue = np.arange(-1, 1.9, 0.12, dtype="f4"), np.arange(-0.3, 2.8, 0.12, dtype="f4")
    apart = blue - black[:, None]
    fresh = _bell(black, 0, 0.32)[:, None] * _bell(blue, 1.6, 0.36) * (apart > 0.55)
    worn = _bell(black, -0.45, 0.22)[:, None] * _bell(apart, 0.8, 0.4) * (apart > 0.3)
    yellowed = _bell(black, 0.8, 0.5)[:, None] * _bell(blue, 2.1, 0.36) * (apart > 0.45)
    return _Pair((black, blue), (fresh, worn, yellowed), 0.09)


def _warm_pair() -> _Pair:
    """In degrees of hue. Red runs from magenta to tomato, and orange from brick to yellow."""
    red, orange = np.arange(-40, 25, 2.5, dtype="f4"), np.arange(3, 63, 2.5, dtype="f4")
    reds = _bell(red, -2, 7) + 0.2 * _bell(red, -20, 10) + 0.1 * _bell(red, 11, 5)
    oranges = _bell(orange, 30, 6) + 0.4 * _bell(orange, 46, 7) + 0.2 * _bell(orange, 14, 5)
    apart = orange - red[:, None]
    distinct = _bell(np.minimum(apart, 18), 18, 3) * (apart > 8)
    worn = _bell(red, 6, 9)[:, None] * _bell(orange, 33, 9)
    fresh = reds[:, None] * oranges * distinct
    return _Pair((red, orange), (fresh, worn * distinct, fresh), 1.8)


_PAIRS = _cool_pair(), _warm_pair()
_NONE = np.zeros((2, 2), np.float32)
_UNKNOWN = Palette(_NONE, _NONE, _NONE, wear=-2.5)


def faces_in(crops: np.ndarray) -> Faces:
    """Ink is averaged over the whole numeral, as blur and JPEG spread its colour."""
    count, height, width, _ = crops.shape
    half = cv2.resize(crops.reshape(-1, width, 3), None, fx=0.5, fy=0.5)
    half = half.reshape(count, height // 2, -1, 3)
    pixels = _inside(half)
    darkest = pixels.min(axis=0)
    bodies = _mean(pixels, darkest >= darkest.mean(axis=1, keepdims=True) - 0.01) + 1
    taken = 1 - pixels / bodies[..., None]
    depth = taken.max(axis=0)
    # A shadow across a face would pass for ink, so there each pixel is held against those near it.
    if (shaded := (depth > _DARKENED).mean(axis=1) > _MOST_INK).any():
        blank = cv2.morphologyEx(np.concatenate(half[shaded]), cv2.MORPH_CLOSE, _STROKE)
        around = _inside(blank.reshape(-1, *half.shape[1:])) + 1
        taken[:, shaded] = 1 - pixels[:, shaded] / around
        depth = taken.max(axis=0)
    inked = np.maximum(depth - _INKED * depth.max(axis=1, keepdims=True), 0)
    return Faces(bodies.T, _mean(taken, inked).T)


def _inside(halves: np.ndarray) -> Floats:
    """3 x N x pixels: the faces in some half-size crops."""
    inside = halves[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN].reshape(len(halves), -1, 3)
    return np.ascontiguousarray(inside.transpose(2, 0, 1), np.float32)


def _mean(pixels: Floats, weights: np.ndarray) -> Floats:
    weights = weights.astype(np.float32)
    return np.asarray(np.einsum("cnp,np->cn", pixels, weights) / (weights.sum(axis=1) + 1e-6))


def name_inks(
    faces: Faces,
    logits: Floats,
    numbered: Floats,
    grouped: np.ndarray,
    known: Palette | None = None,
    taught: bool = False,
) -> tuple[Floats, Palette]:
    """N x 4 probabilities of the colours, and the palette with what this picture adds.

    It takes the classifier's N x 4 logits; the probability that each tile is no joker; and N x N,
    whether two tiles seem to be in one group, and so to differ. The logits of a taught set are
    trusted, and the palette only sways them.
    """
    known, paired = known or _UNKNOWN, logits.reshape(-1, 2, 2)
    scales = _tones(inks := faces.inks)
    dullness = np.zeros_like(numbered) if taught else _dullness(inks, scales[1])
    cool, warm = np.logaddexp(*paired.T)
    families = _warm_or_cool(inks, warm - cool, numbered, dullness)
    wear = _wear(dullness, families[:, 1] * numbered, known.wear)
    blue, _, red = faces.bodies.sum(axis=0).tolist()
    odds = np.array([1, math.exp(wear), np.interp(blue / red, *_YELLOW_LIGHT)], np.float32)
    pairs = np.array(np.divmod(np.flatnonzero(grouped), len(inks)))
    pairs, colours, learnt = pairs[:, pairs[0] < pairs[1]], [], []
    for at, (pair, measured) in enumerate(zip(_PAIRS, scales, strict=True)):
        own = paired[:, at, 1] - paired[:, at, 0] + _WORN_BIAS[at] / (1 + math.exp(-wear))
        tones = np.concatenate([measured, known.tones[at]])
        hints = np.concatenate([own, known.hints[at]])
        weights = np.concatenate([families[:, at] * numbered, known.tiles[at]])
        second, matter = np.full(len(tones), 0.5, np.float32), weights > 1e-4
        if matter.any():
            differing = matter.cumsum()[pairs[:, (weights[pairs] > 0.5).all(axis=0)]] - 1
            second[matter] = pair.second(
                tones[matter], hints[matter], weights[matter], differing, odds
            )
        shares = np.array([1 - second, second]) * weights
        tiles = shares.sum(axis=1)
        means = np.array([tones, hints]) @ shares.T / (tiles + 1e-6)
        learnt.append([*means, np.minimum(tiles, _REMEMBERED)])
        fitted = logit(second[:-2]).clip(-_MOST_FITTED, _MOST_FITTED)
        margin = own + fitted / 2 if taught else fitted + _OWN_SAY * own
        colours.append(_either(margin) * families[:, at])
    tones, hints, tiles = np.array(learnt, np.float32).transpose(1, 0, 2)
    return np.concatenate(colours).T, Palette(tones, hints, tiles, wear)


def match_inks(inks: Floats, palette: Palette) -> Floats:
    """N x 4 probabilities of the colours by measurement alone, as a joker's picture needs.

    Each is matched to the set's own inks, or to usual ones where the palette has not seen them.
    """
    known = (palette.tones * palette.tiles + _USUAL_TONES * _USUAL_WORTH) / (
        palette.tiles + _USUAL_WORTH
    )
    spreads = _PICTURE_SCATTER * (2 - np.minimum(palette.tiles.min(axis=1), 1))
    in_red = inks[:, 2] / np.maximum(inks.max(axis=1), 0.01)
    families = _either((_WARM_IN_RED - in_red) * _PER_DULLNESS)
    pairs = zip(_tones(inks), known, spreads, families, strict=True)
    return np.concatenate(
        [
            _either((tone - (first + second) / 2) * (second - first) / spread**2) * family
            for tone, (first, second), spread, family in pairs
        ],
        dtype=np.float32,
    ).T


def like_taught(inks: Floats, taught: Floats, colours: np.ndarray) -> Floats:
    """N x 4 logits, from how near each ink is to the taught inks, whose colours are given.

    The classifier's features hardly tell green from blue, so teaching could not do it by them.
    """
    away = np.full((len(inks), len(Colour)), _UNTAUGHT, np.float32)
    for colour in range(len(Colour)):
        if (own := taught[colours == colour]).size:
            usual = _directions(own.mean(axis=0, keepdims=True))
            away[:, colour] = np.linalg.norm(_directions(inks) - usual, axis=1)
    logits = -((away / _TAUGHT_SPREAD) ** 2) / 2
    return np.asarray(np.maximum(logits - logits.max(axis=1, keepdims=True), -_MOST_TAUGHT))


def _directions(inks: Floats) -> Floats:
    """Blur and glare make an ink fainter, but keep its direction."""
    return np.asarray(inks / (np.linalg.norm(inks, axis=1, keepdims=True) + 1e-6))


def _tones(inks: Floats) -> tuple[Floats, Floats]:
    """How far each ink is from black towards blue, green or purple; and its hue, from red at 0."""
    blue, green, red = inks.T
    coolness = (red - blue + np.abs(green - (red + blue) / 2)) / np.maximum(inks.max(axis=1), 0.01)
    hue = np.degrees(np.arctan2(3**0.5 * (blue - green), green + blue - 2 * red))
    return np.arcsinh(coolness / 0.3), hue  # a deep blue scatters more than a faint one


def _dullness(inks: Floats, hues: Floats) -> Floats:
    """For a warm ink, about 0.3 when fresh and 0.7 when grimy. For black it is 1."""
    in_red = inks[:, 2] / np.maximum(inks.max(axis=1), 0.01)
    return np.asarray(in_red + np.interp(hues, *_ORANGE_BRIGHTNESS), np.float32)


def _wear(dullness: Floats, warm: Floats, known: float) -> float:
    """Grime darkens all four inks. It shows best in how much red light the warm ones take."""
    logits = np.clip((dullness - _DULL) * _PER_DULLNESS, -_MOST_WEAR, _MOST_WEAR)
    return float((logits @ warm + known) / (warm.sum() + 1))


def _warm_or_cool(inks: Floats, warmth: Floats, numbered: Floats, dullness: Floats) -> Floats:
    """N x 2 probabilities, from logits for warm. Tiles with similar ink get the same answer."""
    if (warm := (warmth > 0) & (numbered > 0.5)).sum() >= _WITNESSES:
        # A lamp shines brown on glossy black, but that is far duller than the set's warm inks.
        beyond = dullness - np.sort(dullness[warm])[warm.sum() // 2] - _DULLER
        warmth = warmth - (beyond * _PER_DULLNESS).clip(0, _MOST_SWAY)
    directions = _directions(inks)
    alike = np.exp(np.maximum((directions @ directions.T - 1) / _ALIKE**2, -30))
    np.fill_diagonal(alike, 0)
    probabilities = _either(warmth)
    for _ in range(_ROUNDS):
        votes = probabilities * numbered
        others = votes.sum(axis=1, keepdims=True) - votes
        match = (votes @ alike + _UNSEEN_VOTES * _UNSEEN) / (others + _UNSEEN_VOTES)
        sway = np.log(match[1] / match[0]).clip(-_MOST_SWAY, _MOST_SWAY)
        probabilities = _either(warmth + sway)
    return probabilities.T


def _either(logits: Floats) -> Floats:
    """2 x N probabilities, from the logits of the second."""
    return np.asarray(1 / (1 + np.exp(logits.clip(-_DECIDED, _DECIDED) * _SIGNS)))
