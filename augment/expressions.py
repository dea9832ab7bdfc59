"""The artist's words as warps. Each word is a few homeomorphisms, put where the figure's parts are."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from parade.augment.fields import Flow, elastic
from parade.augment.figure import CELL, PLANE, REACH, Anatomy, anatomy_of, frame_of, per_drawing
from parade.augment.homeomorphisms import Bend, Bulge, Crease, Disc, Sigmoid, Swirl, Taper, Wave, Zigzag
from parade.augment.recipe import Recipe
from parade.augment.warp import Chain, Linear, Warp
from parade.errors import ParadeError, require_range
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, as_complex, travelled
from parade.ink.layer import Strokes


@dataclass(frozen=True)
class _Request:
    amount: float
    body: Anatomy
    rng: Generator
    drawing: Drawing | None


def _stretch(wide: float, tall: float, about: complex) -> Linear:
    return Linear(wide, 0, 0, tall, about.real * (1 - wide), about.imag * (1 - tall))


def _lean(forward: float, body: Anatomy) -> Linear:
    return Linear(xy=-body.facing * forward, dx=body.facing * forward * body.floor)


def _swell(amount: float, at: complex, radius: float) -> list[Warp]:
    """A bulge that takes back most of what it adds to the figure's size."""
    return [Bulge(amount, at.real, at.imag, radius), Bulge(-0.3 * amount, at.real, at.imag, 2.5 * radius)]


def _tall(asked: _Request) -> list[Warp]:
    a, body = asked.amount, asked.body
    neck = 0.6 * (body.face.imag + body.face_radius) + 0.4 * body.belly.imag
    legs = Sigmoid(1.0 * a, y=body.floor - 0.25, radius=0.3)
    return [legs, Sigmoid(1.0 * a, y=float(legs.push(np.array([1j * neck]))[0].imag), radius=0.4)]


def _fat(asked: _Request) -> list[Warp]:
    a, belly = asked.amount, asked.body.belly
    return [*_swell(1.65 * a, belly, 1.0), _stretch(1.1**a, 0.97**a, belly)]


def _sneaky(asked: _Request) -> list[Warp]:
    """Low, on tiptoe, with the head stuck out in front."""
    a, body = asked.amount, asked.body
    creep = Bend(0.95 * a * body.facing, body.belly.real, body.floor, 1.5)
    return [
        Taper(-0.5 * a, body.belly.real, body.belly.imag, 0.7),
        creep,
        _stretch(1.1**a, 0.84**a, 1j * body.floor),
    ]


def _angry(asked: _Request) -> list[Warp]:
    """A frown, a swollen head thrust forward, and bristling lines."""
    a, body = asked.amount, asked.body
    x, y, radius = body.face.real, body.face.imag, body.face_radius
    return [
        Crease(0.75 * a, x, y, radius),
        Bulge(0.45 * a, x, y, 2.5 * radius),
        Zigzag(0.8 * a, y=asked.rng.uniform(0, 0.2), radius=0.44),
        _lean(0.12 * a, body),
    ]


def _fancy(asked: _Request) -> list[Warp]:
    """Nose in the air, a slim waist, dainty feet and a flourish behind."""
    a, body = asked.amount, asked.body
    return [
        Swirl(1.7 * a * body.facing, body.tail.real, body.tail.imag, 0.35),
        Swirl(-0.95 * a * body.facing, body.face.real, body.face.imag, 3 * body.face_radius),
        Bulge(-0.3 * a, body.belly.real, body.belly.imag - 0.2),
        Taper(-0.35 * a, body.belly.real, body.belly.imag, 0.6),
    ]


def _smooth(asked: _Request) -> list[Warp]:
    """Corners and wiggles ironed out."""
    ironed = [Flow.of(asked.amount * _ironing(asked.drawing), REACH)] if asked.drawing else []
    return [*ironed, Disc(0.3 * asked.amount)]


def _curvy(asked: _Request) -> list[Warp]:
    a, (phase, other) = asked.amount, asked.rng.uniform(-0.5, 0.5, 2).tolist()
    return [Wave(1.5 * a, y=phase, radius=0.48), Wave(0.7 * a, x=other, radius=0.5, angle=90)]


def _bold(asked: _Request) -> list[Warp]:
    """Chest out, head high and large, on a wide stance. The pen is not made heavier."""
    a, body = asked.amount, asked.body
    chest = (body.face + body.belly) / 2 + 0.1 * body.facing
    return [
        *_swell(1.0 * a, chest, 1.3),
        Taper(-0.45 * a, body.belly.real, body.belly.imag),
        _lean(-0.14 * a, body),
        _stretch(1.08**a, 1, body.belly),
    ]


def _shaky(asked: _Request) -> list[Warp]:
    # Three passes, since one grid this fine would be held back to keep it from folding.
    return [elastic(asked.rng.normal(0, 0.008 * abs(asked.amount), (n, n, 2))) for n in (45, 38, 31)]


def _curly(asked: _Request) -> list[Warp]:
    """The tail wound up."""
    body = asked.body
    return [Swirl(3.6 * asked.amount * body.facing, body.tail.real, body.tail.imag, 1.5 * body.tail_radius)]


EXPRESSIONS: dict[str, Callable[[_Request], list[Warp]]] = {
    word.__name__[1:]: word
    for word in (_tall, _fat, _sneaky, _angry, _fancy, _smooth, _curvy, _bold, _shaky, _curly)
}


@dataclass(frozen=True)
class Expression(Recipe):
    """One of the words in `EXPRESSIONS`, a little more or less of it each time."""

    name: str
    strength: float = 1.0
    """Below 0 it is the opposite: tall at -1 is short."""

    def __post_init__(self) -> None:
        require_range("strength", self.strength, -3, 3)
        if self.name not in EXPRESSIONS:
            raise ParadeError(f"There is no expression {self.name!r}. Choose from {', '.join(EXPRESSIONS)}.")

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        return self.on(anatomy_of(drawing) if drawing else Anatomy(), rng, strength, drawing)

    def on(self, body: Anatomy, rng: Generator, strength: float, drawing: Drawing | None = None) -> Warp:
        amount = self.strength * strength * rng.uniform(0.75, 1.15)
        return Chain(tuple(EXPRESSIONS[self.name](_Request(amount, body, rng, drawing))))


@per_drawing
def _ironing(drawing: Drawing) -> Array:
    """A velocity that takes each line towards a blurred copy of itself."""
    points: list[Array] = [np.zeros(0, np.complex64)]
    moves = points.copy()
    for path in Strokes.joined(layer.strokes for layer in drawing.layers).paths:
        z = as_complex(frame_of(drawing)(path))
        along = travelled(z)
        if along[-1] > 8 * CELL:
            even = np.interp(np.linspace(0, along[-1], math.ceil(along[-1] / CELL)), along, z)
            points.append(even[:-1])
            moves.append(_low_passed(even) - even[:-1])
    z, move = np.concatenate(points), np.concatenate(moves)
    sums = np.zeros((*PLANE.shape, 3), np.float32)
    rows, columns = (np.round((part + REACH) / CELL).astype(int) for part in (z.imag, z.real))
    np.add.at(sums, (rows, columns), np.stack([move.real, move.imag, np.ones(len(z))], 1))
    sums = cv2.GaussianBlur(sums, (0, 0), 1.5)
    return as_complex(sums[..., :2] / (sums[..., 2:] + 0.02))


def _low_passed(z: Array) -> Array:
    """An evenly sampled path, less its last point, with no short waves. Loops do not shrink."""
    chord = np.linspace(z[0], z[-1], len(z))
    rest = (z - chord)[:-1]
    loop = rest if z[0] == z[-1] else np.concatenate([rest, [0], -rest[:0:-1]])
    turns = np.fft.fftfreq(len(loop), 1 / len(loop))
    kept = np.where(np.abs(turns) <= 1, 1, np.exp(-((turns / (len(loop) * CELL) * 0.3) ** 2)))
    return np.asarray(np.fft.ifft(np.fft.fft(loop) * kept)[: len(rest)] + chord[:-1])
