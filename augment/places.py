"""Places on a drawing, for requests that apply only there and for pins."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import cv2
import numpy as np

from parade.augment.figure import PLANE, anatomy_of, distance_to, frame_of, ink_map, on_plane
from parade.errors import ParadeError, require_range
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, as_complex

PARTS = ("face", "feet", "tail", "belly")


class Place(ABC):
    @abstractmethod
    def area(self, drawing: Drawing) -> Array:
        """Which points of the plane belong to it."""

    def others(self, drawing: Drawing) -> Array | None:
        """Ink that must stay where it is, however near."""
        return None


@dataclass(frozen=True)
class Part(Place):
    """One of `PARTS`, as `anatomy_of` guesses it."""

    name: str

    def __post_init__(self) -> None:
        if self.name not in PARTS:
            raise ParadeError(f"There is no part {self.name!r}. Choose from {', '.join(PARTS)}.")

    def area(self, drawing: Drawing) -> Array:
        body = anatomy_of(drawing)
        if self.name == "feet":
            return np.asarray(distance_to(ink_map(drawing, 0) & (PLANE.imag > body.floor - 0.14)) < 0.05)
        discs = {
            "face": (body.face, body.face_radius),
            "tail": (body.tail, body.tail_radius),
            "belly": (body.belly, 0.3),
        }
        centre, radius = discs[self.name]
        return np.asarray(np.abs(PLANE - centre) < radius)


@dataclass(frozen=True)
class Point(Place):
    """A disc. `x` and `y` are shares of the canvas from its top left; `radius`, of its longer side."""

    x: float
    y: float
    radius: float = 0.1

    def __post_init__(self) -> None:
        require_range("x", self.x, 0, 1)
        require_range("y", self.y, 0, 1)
        require_range("radius", self.radius, 0.01, 1)

    def area(self, drawing: Drawing) -> Array:
        frame = frame_of(drawing)
        centre = as_complex(frame(np.multiply([[self.x, self.y]], drawing.size)))
        return np.asarray(np.abs(PLANE - centre) < self.radius * max(drawing.size) * frame.scale)


@dataclass(frozen=True)
class Mask(Place):
    """A painted area. It is stretched over the drawing's canvas."""

    bits: str
    """`SIDE` rows of `SIDE` bits, in hexadecimal."""

    SIDE = 128

    def __post_init__(self) -> None:
        if len(self.bits) != self.SIDE**2 // 4 or not set(self.bits) <= set("0123456789abcdef"):
            raise ParadeError("The mask's bits are damaged. Give the mask as a picture.")

    @classmethod
    def of(cls, painted: Array) -> "Mask":
        """From an (H, W) array that is true, or nearer 1 than 0, where it is painted."""
        small = cv2.resize(painted.astype(np.float32), (cls.SIDE, cls.SIDE), interpolation=cv2.INTER_AREA)
        return cls(np.packbits(small > 0.3).tobytes().hex())

    def area(self, drawing: Drawing) -> Array:
        bits = np.unpackbits(np.frombuffer(bytes.fromhex(self.bits), np.uint8))
        return on_plane(drawing, bits.reshape(self.SIDE, -1).astype(np.float32)) > 0.5


@dataclass(frozen=True)
class Stage(Place):
    """The lines of one layer. The first stage is number 1, as in the folders' names."""

    number: int

    def area(self, drawing: Drawing) -> Array:
        if not 1 <= self.number <= len(drawing.stages):
            raise ParadeError(
                f"{drawing.name}: it has no layer {self.number} to warp. Name a part or a point."
            )
        return _added(drawing, self.number - 1)

    def others(self, drawing: Drawing) -> Array | None:
        rest = [_added(drawing, index) for index in range(len(drawing.stages)) if index != self.number - 1]
        return np.logical_or.reduce(rest) if rest else None


def _added(drawing: Drawing, index: int) -> Array:
    if drawing.layers[index].is_colouring:
        return np.zeros(PLANE.shape, bool)
    return np.asarray(ink_map(drawing, index) > (ink_map(drawing, index - 1) if index else False))
