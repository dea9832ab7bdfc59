"""Style swap (Chen and Schmidt), with attention: each patch of features becomes the style's likest ones."""

from itertools import product

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, compiled, keras
from parade.models.style.adain import adain
from parade.models.style.goal import Goal, Judge, mixed, moments, towards
from parade.models.style.view import Blend, View

ops = keras.ops

LAYERS = ("relu1_1", "relu2_1", "relu3_1")
MATCHES = 4
TEMPERATURE = 0.03
"""A match that is this share further away than the best one gets 1/e of its attention."""
MAX_PATCHES = 16_384
"""Of one style. Any more are thinned evenly."""
SCORES = 2**24
"""How many correlations are held at once."""


def goal(judge: Judge, content: View, so_far: View, styles: Blend, strength: float) -> Goal:
    """Patches are sought for a mix of the content and the coarser result, so that each size builds on it."""
    last, asked = LAYERS[-1], {"features": LAYERS[-1:], "weights": LAYERS[-1:], "moments": LAYERS}
    own, now, *others = (judge.measure(v, **asked) for v in (content, so_far, *(view for view, _ in styles)))
    sought = _centred(own, last) + _centred(now, last)
    features = np.zeros_like(own["features"][last])
    for style, (_, share) in zip(others, styles, strict=True):
        places, attention = attend(sought, _centred(style, last), style["weights"][last][0, ..., 0])
        features += share * pasted(style["features"][last][0], places, attention)
    wanted = mixed([(style["moments"], share) for style, (_, share) in zip(others, styles, strict=True)])
    # Averaging overlapping patches has flattened the features, which would come out as a haze.
    features = adain(features, np.asarray(moments(features, own["weights"][last])), wanted[last])
    target = towards(own["features"], {last: features}, strength)
    return Goal(target, 0.4, moments=towards(own["moments"], wanted, strength))


def attend(content: Array, style: Array, usable: Array) -> tuple[Array, Array]:
    """For each 3x3 patch of (height, width, channels) features, its matches' places and their attention.

    Both are (height, width, MATCHES); a place is a flat index into `style`, where `usable` is high.
    """
    places = np.flatnonzero(usable >= usable.max() / 2)
    places = places[np.linspace(0, len(places) - 1, np.clip(len(places), MATCHES, MAX_PATCHES)).astype(int)]
    patches = np.lib.stride_tricks.sliding_window_view(_padded(style), (3, 3), (0, 1))
    padded = ops.convert_to_tensor(_padded(content)[None])
    best: Array = np.zeros((*content.shape[:2], 0), np.float32)
    chosen: Array = np.zeros(best.shape, np.intp)
    chunk = max(2 * MATCHES, SCORES // (content.shape[0] * content.shape[1]))
    for some in np.array_split(places, -(-len(places) // chunk)):
        filters = patches[np.unravel_index(some, style.shape[:2])].transpose(2, 3, 1, 0)
        distances, indices = _nearest(padded, filters)
        best, chosen = np.dstack([best, distances]), np.dstack([chosen, some[indices]])
        order = np.argsort(best, axis=-1, kind="stable")[..., :MATCHES]
        best, chosen = (np.take_along_axis(column, order, -1) for column in (best, chosen))
    attention = np.exp((1 - best / best[..., :1]) / TEMPERATURE)
    return chosen, attention / attention.sum(-1, keepdims=True)


@compiled
def _nearest(content: Tensor, filters: Tensor) -> tuple[Tensor, Tensor]:
    """By 1 - normalised cross-correlation, relative to the best that each style patch attains anywhere.

    A few bland patches would otherwise win everywhere, and most of the style's colours go unused.
    """
    lengths = ops.sqrt(9 * ops.average_pool(ops.sum(ops.square(content), -1, keepdims=True), 3, 1) + 1e-12)
    units = filters / ops.sqrt(ops.sum(ops.square(filters), (0, 1, 2)) + 1e-12)
    distances = ops.maximum(1 - ops.conv(content, units) / lengths, 1e-5)[0]
    nearness, indices = ops.top_k(distances / -(ops.min(distances, (0, 1)) + 0.05), MATCHES)
    return -nearness, indices


def pasted(style: Array, places: Array, attention: Array) -> Array:
    """The matched patches of `style`, weighted by attention, and averaged where they overlap."""
    (height, width, _), source = places.shape, _padded(style)
    rows, columns = np.unravel_index(places, style.shape[:2])
    total = np.zeros((height + 2, width + 2, style.shape[-1]), np.float32)
    count = np.zeros((height + 2, width + 2, 1), np.float32)
    for y, x, k in product(range(3), range(3), range(MATCHES)):
        box, share = np.s_[y : y + height, x : x + width], attention[..., k, None]
        total[box] += share * source[rows[..., k] + y, columns[..., k] + x]
        count[box] += share
    return total[1:-1, 1:-1] / count[1:-1, 1:-1]


def _centred(measured: dict[str, dict[str, Array]], layer: str) -> Array:
    """Less their mean, so that patches match by structure and not by what a whole picture shares."""
    return np.asarray(measured["features"][layer][0] - measured["moments"][layer][0])


def _padded(features: Array) -> Array:
    return np.pad(features, ((1, 1), (1, 1), (0, 0)), "edge")
