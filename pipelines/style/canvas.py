"""Pictures on their way to the network: what in them counts, at any size, whole or in windows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture, channels, resized, rgb_of, size_of

OVERLAP = 48
"""Neighbouring windows share at least this many pixels."""
DRIFT = 10
"""In levels, of a channel's mean or deviation."""


@dataclass(frozen=True, eq=False)
class Canvas:
    rgb: Picture
    mask: Picture
    """255 where a pixel counts."""
    wraps: bool = False
    scene: tuple[Array, Array] | None = None
    """What `colours` gives instead of its own, so that an animation's frames are recoloured alike."""

    @classmethod
    def of(cls, picture: Picture) -> "Canvas":
        mask = picture[..., 3].copy() if channels(picture) == 4 else np.full(picture.shape[:2], 255, np.uint8)
        return cls(rgb_of(picture), mask)

    @property
    def size(self) -> Size:
        return size_of(self.rgb)

    @property
    def area(self) -> int:
        return int(self.mask.size)

    def at(self, size: Size) -> "Canvas":
        return replace(
            self, rgb=rescaled(self.rgb, size, self.wraps), mask=rescaled(self.mask, size, self.wraps)
        )

    def showing(self, rgb: Picture) -> "Canvas":
        return replace(self, rgb=rgb)

    def part(self, window: "Window") -> "Canvas":
        return Canvas(self.rgb[window.place], self.mask[window.place])

    def colours(self) -> tuple[Array, Array]:
        """The mean and the covariance of RGB, in levels."""
        if self.scene:
            return self.scene
        step = max(1, int(self.area**0.5) // 256)
        rgb, mask = self.rgb[::step, ::step].reshape(-1, 3), self.mask[::step, ::step].ravel() + 1e-6
        return np.average(rgb, 0, mask), np.cov(rgb.T, aweights=mask, bias=True)

    def following(self, before: "Canvas") -> "Canvas":
        """As the next frame: in the same scene, unless its colours have drifted, as at a cut or in a fade."""
        (mean, spread), (old_mean, old_spread) = self.colours(), before.colours()
        drift = np.abs([mean - old_mean, np.sqrt(np.diag(spread)) - np.sqrt(np.diag(old_spread))]).max()
        return replace(self, scene=before.colours()) if drift < DRIFT else self


@dataclass(frozen=True, eq=False)
class Window:
    rows: Array
    columns: Array
    down: Array
    """For each row, 1 inside, falling to 0 towards an edge that a neighbour covers."""
    across: Array

    @property
    def place(self) -> tuple[Array, ...]:
        return np.ix_(self.rows, self.columns)

    def lay(self, picture: Picture, pixels: Array) -> None:
        share = (self.down[:, None] * self.across)[..., None]
        picture[self.place] = as_levels(as_pixels(picture[self.place]) * (1 - share) + pixels * share)


def windows(canvas: Canvas, side: int) -> list[Window]:
    """Of one size, at most `side` square, to be laid in this order. A tile's go around its edges."""
    downs, acrosses = (_spans(length, side, canvas.wraps) for length in canvas.mask.shape)
    return [Window(rows, columns, y, x) for (rows, y), (columns, x) in product(downs, acrosses)]


def _spans(length: int, side: int, wraps: bool) -> Iterator[tuple[Array, Array]]:
    """Each fades in over the one before it, and a tile's last fades out over its first."""
    if wraps and length < 2 * OVERLAP:
        yield np.arange(length), np.ones(length, np.float32)
        return
    count = max(1 + wraps, -(-(length - OVERLAP * (not wraps)) // (side - OVERLAP)))
    span = -(-(length + OVERLAP * (count - (not wraps))) // count)
    ramp = np.clip((np.arange(span, dtype=np.float32) - OVERLAP / 4) / (OVERLAP / 2), 0, 1)
    starts = np.linspace(0, length, count + 1)[:-1] if wraps else np.linspace(0, length - span, count)
    for number, start in enumerate(starts.round().astype(int)):
        shares = ramp if number else np.ones_like(ramp)
        yield (
            (start + np.arange(span)) % length,
            shares * (ramp[::-1] if wraps and number == count - 1 else 1),
        )


def sized(size: Size, area: float) -> Size:
    """The same shape with that area."""
    width, height = (max(2, round(side * (area / (size[0] * size[1])) ** 0.5)) for side in size)
    return width, height


def rescaled(picture: Array, size: Size, wraps: bool) -> Array:
    """As `resized`, but an enlarged tile still joins."""
    x, y = np.divide(size_of(picture), size)
    if not wraps or min(x, y) >= 1:
        return resized(picture, size)
    matrix, flags = (
        np.array([[x, 0, x / 2 - 0.5], [0, y, y / 2 - 0.5]]),
        cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
    )
    return np.asarray(cv2.warpAffine(picture, matrix, size, flags=flags, borderMode=cv2.BORDER_WRAP))


def is_seamless(picture: Picture) -> bool:
    """Whether opposite edges differ little more than the lines of pixels beside them do."""
    for lines in (picture, picture.swapaxes(0, 1)):
        before, across, after = (
            np.abs(lines[n % len(lines)] - lines[(n - 1) % len(lines)].astype(float)).mean()
            for n in (-1, 0, 1)
        )
        if across > 1.5 * max(before, after) + 0.5:
            return False
    return True


def as_pixels(levels: Picture) -> Array:
    return levels * np.float32(1 / 255)


def as_levels(pixels: Array) -> Picture:
    return np.asarray(pixels.clip(0, 1) * 255 + 0.5, np.uint8)
