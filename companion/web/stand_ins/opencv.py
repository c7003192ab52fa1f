"""`cv2` in a browser: the functions that Tilesight calls, passed on to OpenCV.js.

Names and arguments are those of OpenCV's own Python bindings. The build adds its constants.
"""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import opencv_js
from numpy.typing import NDArray

Mat = NDArray[Any]
Pair = Sequence[int]

_DEPTHS = tuple(map(np.dtype, ("u1", "i1", "u2", "i2", "i4", "f4", "f8")))  # by OpenCV's numbers
_DEPTH_OF = {dtype: depth for depth, dtype in enumerate(_DEPTHS)}
_LINEAR, _INVERSE_MAP, _CONSTANT, _REFLECT_101, _INT32 = 1, 16, 0, 4, 4
_CENTRE = {"x": -1, "y": -1}
_OUT, _OUTS, _NO_MAT = {"out": "Mat"}, {"out": "MatVector"}, {"none": True}
_WORTH_CROPPING = 100_000  # bytes of a warp's source
_TRIALS, _STRIDE = 200, 104_729  # pairs of points to try, and a prime that scatters them
_WARP_MARGIN = 4  # pixels that an interpolation may read around a point


class error(Exception):  # noqa: N801, N818
    pass


class _Changed(NamedTuple):
    """An argument that the function reads, and gives back changed."""

    array: Mat


class _Polygons(NamedTuple):
    each: Sequence[Mat]


def _call(name: str, *arguments: object, into: Mat | None = None) -> list[Any]:
    """What the function returned, and then its outputs. Arrays cross by their addresses."""
    held: list[Mat] = []

    def described(array: Mat) -> dict[str, object]:
        held.append(array := np.ascontiguousarray(array, "i4" if array.dtype == "i8" else None))
        rows, columns, channels = (*array.shape, 1, 1)[:3]
        kind = _DEPTH_OF[array.dtype] + 8 * (channels - 1)
        return {"mat": [_address(array), array.nbytes, rows, columns, kind]}

    def sent(argument: object) -> object:
        if isinstance(argument, np.ndarray):
            return described(argument)
        if isinstance(argument, _Changed):
            return {**described(argument.array), "out": "Mat"}
        if isinstance(argument, _Polygons):
            return {"mats": list(map(described, argument.each))}
        return argument.item() if isinstance(argument, np.generic) else argument

    def fetched(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(fetched, value))
        if not (isinstance(value, dict) and "kind" in value):
            return value
        channels, depth = divmod(value["kind"], 8)
        shape = (value["rows"], value["columns"], *[channels + 1] * bool(channels))
        array = np.empty(shape, _DEPTHS[depth])
        opencv_js.take(_address(array))
        return array if array.size else None

    answer = json.loads(opencv_js.call(name, json.dumps(list(map(sent, arguments)))))
    if isinstance(answer, str):
        raise error(f"{name}: {answer}")
    results = list(map(fetched, answer))
    if into is not None:
        into[...], results[1] = results[1], into
    return results


def _made(name: str, *arguments: object, into: Mat | None = None) -> Any:
    return _call(name, *arguments, into=into)[1]


def _address(array: Mat) -> int:
    return int(array.__array_interface__["data"][0])


def _size(size: Pair | None) -> object:
    width, height = size or (0, 0)
    return {"width": int(width), "height": int(height)}


def _scalar(colour: float | Sequence[float]) -> list[float]:
    return [*map(float, np.atleast_1d(colour)), 0, 0, 0][:4]


def _warp(name: str, src: Mat, matrix: Mat, dsize: Pair, dst: Any, flags: int, border: int) -> Any:
    """Of a large picture, only the part that the warp reads is copied."""
    if src.nbytes > _WORTH_CROPPING:
        whole = np.eye(3)
        whole[: len(matrix)] = matrix
        back = whole if flags & _INVERSE_MAP else np.linalg.inv(whole)
        (a, b, c), (d, e, f), (g, h, i) = back.tolist()
        corners = [(x, y, g * x + h * y + i) for x in (0, dsize[0]) for y in (0, dsize[1])]
        if all(w * i > 0 for _, _, w in corners):
            across = _span([(a * x + b * y + c) / w for x, y, w in corners], src.shape[1])
            down = _span([(d * x + e * y + f) / w for x, y, w in corners], src.shape[0])
            back[0] -= across.start * back[2]
            back[1] -= down.start * back[2]
            src, matrix, flags = src[down, across], back[: len(matrix)], flags | _INVERSE_MAP
    return _made(name, src, _OUT, matrix, _size(dsize), flags, border, [0] * 4, into=dst)


def _span(places: list[float], length: int) -> slice:
    first = min(max(math.floor(min(places)) - _WARP_MARGIN, 0), length - 1)
    return slice(first, max(math.ceil(max(places)) + _WARP_MARGIN, first + 1))


def warpAffine(
    src: Mat,
    M: Mat,
    dsize: Pair,
    dst: Any = None,
    flags: int = _LINEAR,
    borderMode: int = _CONSTANT,
) -> Any:
    return _warp("warpAffine", src, M, dsize, dst, flags, borderMode)


def warpPerspective(
    src: Mat,
    M: Mat,
    dsize: Pair,
    dst: Any = None,
    flags: int = _LINEAR,
    borderMode: int = _CONSTANT,
) -> Any:
    return _warp("warpPerspective", src, M, dsize, dst, flags, borderMode)


def resize(
    src: Mat,
    dsize: Pair | None,
    dst: Any = None,
    fx: float = 0,
    fy: float = 0,
    interpolation: int = _LINEAR,
) -> Any:
    return _made("resize", src, _OUT, _size(dsize), fx, fy, interpolation, into=dst)


def remap(src: Mat, map1: Mat, map2: Mat, interpolation: int) -> Any:
    return _made("remap", src, _OUT, map1, map2, interpolation, _CONSTANT, [0] * 4)


def flip(src: Mat, flipCode: int) -> Any:
    return _made("flip", src, _OUT, flipCode)


def cvtColor(src: Mat, code: int) -> Any:
    return _made("cvtColor", src, _OUT, code)


def split(m: Mat) -> Any:
    return _made("split", m, _OUTS)


def transform(src: Mat, m: Mat) -> Any:
    return _made("transform", src, _OUT, m)


def blur(src: Mat, ksize: Pair) -> Any:
    return _made("blur", src, _OUT, _size(ksize), _CENTRE, _REFLECT_101)


def GaussianBlur(src: Mat, ksize: Pair, sigmaX: float) -> Any:
    return _made("GaussianBlur", src, _OUT, _size(ksize), sigmaX, 0, _REFLECT_101)


def getStructuringElement(shape: int, ksize: Pair) -> Any:
    return _call("getStructuringElement", shape, _size(ksize))[0]


def dilate(src: Mat, kernel: Mat) -> Any:
    return _made("dilate", src, _OUT, kernel.astype(np.uint8))


def erode(src: Mat, kernel: Mat) -> Any:
    return _made("erode", src, _OUT, kernel.astype(np.uint8))


def morphologyEx(src: Mat, op: int, kernel: Mat) -> Any:
    return _made("morphologyEx", src, _OUT, op, kernel.astype(np.uint8))


def convertScaleAbs(src: Mat, dst: Any = None, alpha: float = 1, beta: float = 0) -> Any:
    return _made("convertScaleAbs", src, _OUT, alpha, beta, into=dst)


def addWeighted(src1: Mat, alpha: float, src2: Mat, beta: float, gamma: float) -> Any:
    return _made("addWeighted", src1, alpha, src2, beta, gamma, _OUT)


def absdiff(src1: Mat, src2: Mat) -> Any:
    return _made("absdiff", src1, src2, _OUT)


def subtract(src1: Mat, src2: Mat) -> Any:
    return _made("subtract", src1, src2, _OUT)


def multiply(src1: Mat, src2: Mat, scale: float = 1) -> Any:
    return _made("multiply", src1, src2, _OUT, scale)


def divide(src1: Mat, src2: Mat, scale: float = 1) -> Any:
    return _made("divide", src1, src2, _OUT, scale)


def bitwise_and(src1: Mat, src2: Mat) -> Any:
    return src1 & src2


def inRange(src: Mat, lowerb: Mat, upperb: Mat) -> Any:
    return _made("inRange", src, lowerb, upperb, _OUT)


def copyTo(src: Mat, mask: Mat, dst: Mat) -> Any:
    dst[mask > 0] = src[mask > 0]
    return dst


def matchTemplate(image: Mat, templ: Mat, method: int) -> Any:
    return _made("matchTemplate", image, templ, _OUT, method)


def minMaxLoc(src: Mat) -> Any:
    found = _call("minMaxLoc", src)[0]
    places = (tuple(found[name][axis] for axis in "xy") for name in ("minLoc", "maxLoc"))
    return found["minVal"], found["maxVal"], *places


def connectedComponents(image: Mat) -> Any:
    return _call("connectedComponents", image, _OUT, 8, _INT32)


def connectedComponentsWithStats(image: Mat) -> Any:
    return _call("connectedComponentsWithStats", image, _OUT, _OUT, _OUT, 8, _INT32)


def findContours(image: Mat, mode: int, method: int) -> Any:
    return _call("findContours", image, _OUTS, _OUT, mode, method)[1:]


def approxPolyDP(curve: Mat, epsilon: float, closed: bool) -> Any:
    return _made("approxPolyDP", curve, _OUT, epsilon, closed)


def convexHull(points: Mat) -> Any:
    return _made("convexHull", points, _OUT, False, True)


def contourArea(contour: Mat, oriented: bool = False) -> Any:
    return _call("contourArea", contour, oriented)[0]


def boundingRect(array: Mat) -> Any:
    found = _call("boundingRect", array)[0]
    return tuple(found[name] for name in ("x", "y", "width", "height"))


def pointPolygonTest(contour: Mat, pt: Sequence[float], measureDist: bool) -> Any:
    return _call("pointPolygonTest", contour, {"x": pt[0], "y": pt[1]}, measureDist)[0]


def fillConvexPoly(img: Mat, points: Mat, color: Any) -> Any:
    return _made("fillConvexPoly", _Changed(img), points, _scalar(color), into=img)


def polylines(
    img: Mat, pts: Sequence[Mat], isClosed: bool, color: Any, thickness: int = 1, lineType: int = 8
) -> Any:
    pen = _scalar(color), thickness, lineType
    return _made("polylines", _Changed(img), _Polygons(pts), isClosed, *pen, into=img)


def solve(src1: Mat, src2: Mat) -> Any:
    return _call("solve", src1, src2, _OUT)


def getPerspectiveTransform(src: Mat, dst: Mat) -> Any:
    return _call("getPerspectiveTransform", src, dst)[0]


def findHomography(srcPoints: Mat, dstPoints: Mat, method: int, threshold: float) -> Any:
    return _call("findHomography", srcPoints, dstPoints, method, threshold, _OUT)


def estimateAffinePartial2D(from_: Mat, to: Mat, ransacReprojThreshold: float) -> Any:
    """OpenCV.js lacks it. With points as complex numbers, it is RANSAC for `a * z + b`."""
    here, there = (points.reshape(-1, 2) @ (1, 1j) for points in (from_, to))
    one, other = np.divmod(np.arange(1, _TRIALS + 1) * _STRIDE % len(here) ** 2, len(here))
    is_apart = here[one] != here[other]
    one, other = one[is_apart], other[is_apart]
    if not len(one):
        return None, np.zeros((len(here), 1), np.uint8)
    turns = (there[one] - there[other]) / (here[one] - here[other])
    misses = turns[:, None] * (here - here[one, None]) - (there - there[one, None])
    agreeing = misses.real**2 + misses.imag**2 <= ransacReprojThreshold**2
    agree = agreeing[agreeing.sum(axis=1).argmax()]
    here, there = here[agree], there[agree]
    spread = here - here.mean()
    a = np.vdot(spread, there) / np.vdot(spread, spread)
    b = there.mean() - a * here.mean()
    warp = np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]])
    return warp, agree.astype(np.uint8)[:, None]


def goodFeaturesToTrack(image: Mat, most: int, qualityLevel: float, minDistance: float) -> Any:
    return _made("goodFeaturesToTrack", image, _OUT, most, qualityLevel, minDistance)


def calcOpticalFlowPyrLK(
    prevImg: Mat, nextImg: Mat, prevPts: Mat, nextPts: Mat, winSize: Pair, maxLevel: int
) -> Any:
    points, outputs = prevPts.reshape(-1, 1, 2), (_OUT, _OUT, _OUT)
    _, landed, found, errors = _call(
        "calcOpticalFlowPyrLK", prevImg, nextImg, points, *outputs, _size(winSize), maxLevel
    )
    return landed.reshape(prevPts.shape), found, errors


def findTransformECC(
    template: Mat, image: Mat, warpMatrix: Mat, motionType: int, criteria: Sequence[float]
) -> Any:
    until = dict(zip(("type", "maxCount", "epsilon"), criteria, strict=True))
    smoothing = 5  # as the bindings have it
    return _call(
        "findTransformECC",
        template,
        image,
        _Changed(warpMatrix),
        motionType,
        until,
        _NO_MAT,
        smoothing,
    )


def imencode(ext: str, img: Mat, params: Sequence[int]) -> Any:
    """Only to JPEG, with the quality as the one parameter."""
    picture = np.ascontiguousarray(img)
    jpeg = opencv_js.jpeg(_address(picture), picture.shape[1], picture.shape[0], params[1])
    return True, np.frombuffer(jpeg.to_bytes(), np.uint8)


def getNumberOfCPUs() -> int:
    return 1
