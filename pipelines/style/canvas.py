"""Pictures on their way to the network: what in them counts, at any size."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture, channels, resized, rgb_of, size_of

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


def sized(size: Size, area: float) -> Size:
    """The same shape with that area, but for a sliver's, since OpenCV samples no side of 32,767 px."""
    scale = (area / (size[0] * size[1])) ** 0.5
    width, height = (min(max(2, round(side * scale)), 32_000) for side in size)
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
