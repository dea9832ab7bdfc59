"""Convolutions and Gram matrices, and their gradients, on one matrix product.

Arrays are contiguous float32, and features (batch, height, width, channels) in whole lanes.
Each kernel does the items from `first` to `last`, so that threads can share a job.
"""

from typing import Any

import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array
from parade.models.cpu.lanes import LANES, if_above, load, prefetch, spread, store

TRACE = 2.0**-30
"""ReLU leaves this share of a negative input: too little to count, but the way back can read it."""
TAPS = 64
"""The 27 weights of a colour kernel, filled out to whole lanes."""
ROWS = 6
CHUNK = 16 * ROWS
"""Positions whose features are weighted at once."""


@kernel
def _scratch(size: int) -> Array:
    """Starting on a cache line."""
    spare = np.zeros(size + 16, np.float32)
    return spare[-(np.intp(spare.ctypes.data) // 4) % 16 :]


@kernel
def _multiply(
    a: Array,
    at: int,
    down: int,
    along: int,
    b: Array,
    bt: int,
    step: int,
    count: int,
    out: Array,
    to: int,
    pitch: int,
    adds: bool,
) -> None:
    """`ROWS` by `count` of `a`, times `count` by `LANES` of `b`. Each comes with its start and strides."""
    s0 = s1 = s2 = s3 = s4 = s5 = spread(0)
    for k in range(count):
        row, i = load(b, bt + k * step), at + k * along
        prefetch(b, bt + (k + 48) * step)
        s0 = s0 + row * a[np.uintp(i)]
        s1 = s1 + row * a[np.uintp(i + down)]
        s2 = s2 + row * a[np.uintp(i + 2 * down)]
        s3 = s3 + row * a[np.uintp(i + 3 * down)]
        s4 = s4 + row * a[np.uintp(i + 4 * down)]
        s5 = s5 + row * a[np.uintp(i + 5 * down)]
    _put(out, to, s0, adds)
    _put(out, to + pitch, s1, adds)
    _put(out, to + 2 * pitch, s2, adds)
    _put(out, to + 3 * pitch, s3, adds)
    _put(out, to + 4 * pitch, s4, adds)
    _put(out, to + 5 * pitch, s5, adds)


@kernel
def _put(out: Array, to: int, value: Any, adds: bool) -> None:
    store(out, to, value + load(out, to) if adds else value)


@kernel
def _into_basis(x: Array, at: int, step: int, out: Array, to: int, pitch: int) -> None:
    """Six values times Lavin and Gray's B."""
    a, b, c = load(x, at), load(x, at + step), load(x, at + 2 * step)
    d, e, f = load(x, at + 3 * step), load(x, at + 4 * step), load(x, at + 5 * step)
    store(out, to, 4 * a - 5 * c + e)
    store(out, to + pitch, (e - 4 * c) + (d - 4 * b))
    store(out, to + 2 * pitch, (e - 4 * c) - (d - 4 * b))
    store(out, to + 3 * pitch, (e - c) + 2 * (d - b))
    store(out, to + 4 * pitch, (e - c) - 2 * (d - b))
    store(out, to + 5 * pitch, 4 * b - 5 * d + f)


@kernel
def _out_of_basis(x: Array, at: int, step: int, out: Array, to: int, pitch: int) -> None:
    """Six values times their A, which leaves four."""
    a, b, c = load(x, at), load(x, at + step), load(x, at + 2 * step)
    d, e, f = load(x, at + 3 * step), load(x, at + 4 * step), load(x, at + 5 * step)
    store(out, to, a + (b + c) + (d + e))
    store(out, to + pitch, (b - c) + 2 * (d - e))
    store(out, to + 2 * pitch, (b + c) + 4 * (d + e))
    store(out, to + 3 * pitch, (b - c) + 8 * (d - e) + f)


@kernel
def _rectified(x: Any) -> Any:
    return if_above(0, x, x * TRACE, x)


@kernel
def _openness(y: Any, steepness: Any) -> Any:
    """The slope that ReLU is taken to have where it gave `y`. See `vgg.steepness`."""
    share = if_above(0, y, y * (1 / TRACE), y) * steepness + 0.5
    return if_above(share, 1, 1, if_above(share, 0, share, 0))


@kernel
def _fetch(x: Array, at: int, step: int, count: int) -> None:
    for n in range(count):
        prefetch(x, at + n * step)


@kernel
def _corner(tile: int, height: int, width: int) -> tuple[int, int, int]:
    """Its picture, row and column."""
    down, across = -(-height // 4), -(-width // 4)
    return tile // (down * across), tile // across % down * 4, tile % across * 4


@kernel
def winograd(
    x: Array,
    y: Array,
    weights: Array,
    by_channel: Array,
    out: Array,
    is_forward: bool,
    block: int,
    first: int,
    last: int,
) -> None:
    """Lavin and Gray's F(4x4, 3x3), a quarter of a convolution's products, for 4x4 tiles, `block` at a time.

    `weights` is (outputs / LANES, 36, inputs, LANES). Forwards, `by_channel` is the bias and ReLU follows.
    Backwards, `x` is the slope at the layer's result `y`, and `by_channel` is ReLU's steepness.
    """
    (_, height, width, inputs), outputs = x.shape, out.shape[3]
    # The odd cache line keeps the 36 planes from evicting each other.
    plane, narrow = block * inputs + 16, block * LANES + 16
    tiles, products = _scratch(36 * plane), _scratch(36 * narrow)
    tile, half = _scratch(36 * LANES), _scratch(36 * LANES)
    for start in range(first, last, block):
        count = min(block, last - start)
        for t in range(count):
            picture, top, left = _corner(start + t, height, width)
            for c in range(0, inputs, LANES):
                for i in range(6):
                    for j in range(6):
                        row, column, value = top + i - 1, left + j - 1, spread(0)
                        if 0 <= row < height and 0 <= column < width:
                            at = ((picture * height + row) * width + column) * inputs + c
                            value = load(x, at)
                            if not is_forward:
                                value = value * _openness(load(y, at), load(by_channel, c))
                        store(tile, (6 * i + j) * LANES, value)
                    _into_basis(tile, 6 * i * LANES, LANES, half, i * LANES, 6 * LANES)
                for j in range(6):
                    _into_basis(half, 6 * j * LANES, LANES, tiles, j * plane + t * inputs + c, 6 * plane)
        for c in range(0, outputs, LANES):
            for entry in range(36):
                for t in range(0, count, ROWS):
                    # Meanwhile, a column of these tiles' results and of the next block's input is fetched.
                    if entry < 4 * ROWS:
                        picture, top, left = _corner(start + t, height, width)
                        here = (picture * height + top) * width + left + entry
                        _fetch(out, here * outputs + c, width * outputs, 4)
                        if c < inputs:
                            ahead = (here + 4 * block + 1 - width) * inputs + c
                            _fetch(x, ahead, width * inputs, 6)
                            _fetch(y, ahead, width * inputs, 0 if is_forward else 6)
                    _multiply(
                        tiles,
                        entry * plane + t * inputs,
                        inputs,
                        1,
                        weights,
                        (c * 36 + entry * LANES) * inputs,
                        LANES,
                        inputs,
                        products,
                        entry * narrow + t * LANES,
                        LANES,
                        False,
                    )
            for t in range(count):
                picture, top, left = _corner(start + t, height, width)
                for j in range(6):
                    _out_of_basis(products, j * narrow + t * LANES, 6 * narrow, half, j * LANES, 6 * LANES)
                for i in range(min(4, height - top)):
                    _out_of_basis(half, 6 * i * LANES, LANES, tile, 0, LANES)
                    for j in range(min(4, width - left)):
                        value = load(tile, j * LANES)
                        if is_forward:
                            value = _rectified(value + load(by_channel, c))
                        store(out, ((picture * height + top + i) * width + left + j) * outputs + c, value)


@kernel
def from_colours(padded: Array, weights: Array, bias: Array, out: Array, first: int, last: int) -> None:
    """Convolution and ReLU for rows of RGB pictures with a rim. `weights` is (3, 3, 3, outputs)."""
    (_, height, width, outputs), flat = out.shape, padded.ravel()
    for line in range(first, last):
        for column in range(width):
            corner = ((line + 2 * (line // height)) * (width + 2) + column) * 3
            for c in range(0, outputs, LANES):
                total = load(bias, c)
                for i in range(3):
                    for k in range(9):
                        total = (
                            total
                            + load(weights, (9 * i + k) * outputs + c)
                            * flat[np.uintp(corner + 3 * i * (width + 2) + k)]
                        )
                store(out, (line * width + column) * outputs + c, _rectified(total))


@kernel
def to_colours(
    slope: Array, y: Array, steepness: Array, weights: Array, out: Array, first: int, last: int
) -> None:
    """The way back, for rows. `weights` is (channels, TAPS); `out` is (3, batch * height, width + 2, 3).

    Each of its three planes is for one row of the convolution, so that no two threads add to one place.
    """
    _, _, width, inputs = slope.shape
    gated, spreads, flat = _scratch((width + ROWS) * inputs), _scratch(ROWS * TAPS), out.ravel()
    for line in range(first, last):
        for column in range(width):
            for c in range(0, inputs, LANES):
                at = (line * width + column) * inputs + c
                store(
                    gated, column * inputs + c, load(slope, at) * _openness(load(y, at), load(steepness, c))
                )
        for column in range(0, width, ROWS):
            for c in range(0, 27, LANES):
                _multiply(
                    gated, column * inputs, inputs, 1, weights, c, TAPS, inputs, spreads, c, TAPS, False
                )
            for t in range(min(ROWS, width - column)):
                for i in range(3):
                    to = ((i * out.shape[1] + line) * (width + 2) + column + t) * 3
                    for k in range(9):
                        flat[np.uintp(to + k)] += spreads[np.uintp(TAPS * t + 9 * i + k)]


@kernel
def _weigh(x: Array, weights: Array, start: int, count: int, out: Array) -> None:
    channels = x.shape[1]
    for n in range(count):
        for c in range(0, channels, LANES):
            store(out, n * (channels + 16) + c, load(x, (start + n) * channels + c) * weights[start + n])


@kernel
def products(x: Array, roots: Array, out: Array, first: int, last: int) -> None:
    """Adds to each of `out`, (parts, channels + ROWS, channels), the upper triangle of its part's Gram sum.

    `x` is (positions, channels), and each position is first multiplied by its one of `roots`.
    """
    (positions, channels), parts = x.shape, len(out)
    pitch, rows = channels + 16, _scratch(CHUNK * (channels + 16))
    for part in range(first, last):
        end = positions * (part + 1) // parts
        for start in range(positions * part // parts, end, CHUNK):
            count = min(CHUNK, end - start)
            _weigh(x, roots, start, count, rows)
            for c in range(0, channels, LANES):
                for r in range(0, c + LANES, ROWS):
                    _multiply(
                        rows,
                        r,
                        1,
                        pitch,
                        rows,
                        c,
                        pitch,
                        count,
                        out[part].ravel(),
                        r * channels + c,
                        channels,
                        True,
                    )


@kernel
def mix(x: Array, weights: Array, matrix: Array, out: Array, first: int, last: int) -> None:
    """Positions of `x`, weighted, times a `matrix` of (channels / LANES, channels, LANES)."""
    channels = x.shape[1]
    rows, sums = _scratch(CHUNK * (channels + 16)), _scratch(ROWS * LANES)
    for start in range(first, last, CHUNK):
        count = min(CHUNK, last - start)
        _weigh(x, weights, start, count, rows)
        for c in range(0, channels, LANES):
            for n in range(0, count, ROWS):
                _multiply(
                    rows,
                    n * (channels + 16),
                    channels + 16,
                    1,
                    matrix,
                    c * channels,
                    LANES,
                    channels,
                    sums,
                    0,
                    LANES,
                    False,
                )
                for t in range(min(ROWS, count - n)):
                    store(out, (start + n + t) * channels + c, load(sums, t * LANES))
