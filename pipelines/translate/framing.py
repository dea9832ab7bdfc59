"""From a picture to the square that the networks see, and back to the picture's canvas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from parade.augment.resample import Placement, resample
from parade.augment.warp import Chain, Warp
from parade.errors import ParadeError
from parade.ink.geometry import Array, Frame, Size
from parade.ink.picture import (
    FAINT,
    Picture,
    channels,
    off_paper,
    paper_of,
    resized,
    rgb_of,
    size_of,
)
from parade.ink.sheet import thumbnail

FILL = 0.82
"""The share of the square that a cropped figure spans, which leaves it room to be turned and shifted."""


@dataclass(frozen=True)
class Framing:
    canvas: Size
    to_square: Frame
    """From the canvas's pixels to a square that runs from -1 to 1."""

    @classmethod
    def of(cls, pictures: Iterable[Picture], crop: bool, name: object) -> "Framing":
        """One framing for a picture, or for all the frames of a film, which then does not shake."""
        canvas, marked = (0, 0), None
        for picture in pictures:
            if canvas not in ((0, 0), size_of(picture)):
                raise ParadeError(f"{name}: the frames differ in size. Save them all on one canvas.")
            flat, paper = on_paper(picture)
            # Reduced first, which fades specks.
            small, canvas = thumbnail(flat, min(512, max(size_of(flat)))), size_of(flat)
            marks = off_paper(small, paper) > FAINT
            marked = marks if marked is None else marked | marks
        if marked is None or not marked.any():
            raise ParadeError(f"{name}: the picture is blank. Leave it out.")
        box = np.multiply(cv2.boundingRect(marked.view(np.uint8)), max(canvas) / max(marked.shape))
        x, y, width, height = box if crop else (0, 0, *canvas)
        scale = 2 * (FILL if crop else 1) / max(width, height)
        return cls(canvas, Frame.taking((x + width / 2, y + height / 2), (0, 0), scale))

    def square(self, picture: Picture, size: int) -> Picture:
        """RGB, for networks of `size`. It is finer than that, so that `posed` does not blur it."""
        side = max(size, min(2 * size, 256))
        flat, paper = on_paper(picture)
        return resample([flat], _onto(self.to_square, Chain(), side), paper)[0]

    def natural_side(self, size: int) -> int:
        """The canvas's longer side at the scale of networks of `size`, if that is smaller."""
        return round(max(self.canvas) * min(1, self.to_square.scale * size / 2))

    def size_at(self, side: int) -> Size:
        width, height = (max(1, round(length * side / max(self.canvas))) for length in self.canvas)
        return width, height

    def restored(self, square: Picture, side: int, paper: Array) -> Picture:
        """A square put where its figure was, on the canvas with a longer side of `side`."""
        scale = side / max(self.canvas)
        length = max(1, round(2 * scale / self.to_square.scale))
        to_canvas = self.to_square.inverse.then(Frame(scale))
        placement = Placement(Frame(2 / length, -1, -1), Chain(), to_canvas, self.size_at(side), 1)
        return resample([resized(square, (length, length))], placement, paper)[0]


def on_paper(picture: Picture) -> tuple[Picture, Array]:
    """The picture in opaque RGB, and the colour of its ground."""
    flat = rgb_of(picture)
    if channels(picture) == 4 and picture[..., 3].min() == 0:
        return flat, flat.reshape(-1, 3)[picture[..., 3].argmin()]
    return flat, paper_of(flat)


def posed(squares: Sequence[Picture], size: int, warps: Sequence[Warp] = ()) -> Array:
    """Squares, each through its warp if there are any, as networks take them: (N, size, size, 3), -1 to 1."""
    if warps:
        side = len(squares[0])
        squares = [
            resample([square], _onto(Frame(2 / side, -1, -1), warp, side), paper_of(square))[0]
            for square, warp in zip(squares, warps, strict=True)
        ]
    return np.array([resized(square, (size, size)) for square in squares], np.float32) / 127.5 - 1


def as_pictures(values: Array) -> Picture:
    """What networks give, as pixels."""
    return np.asarray(np.nan_to_num(values).clip(-1, 1) * 127.5 + 128, np.uint8)


def _onto(to_square: Frame, warp: Warp, side: int) -> Placement:
    return Placement(to_square, warp, Frame(side / 2, side / 2, side / 2), (side, side), 1)
