"""The rules that edit curves. Lengths are percent of the drawing's longer side, so rules suit any drawing.

A rule cuts the curves as finely as it needs, and then says how their control points move. What is cut, and
how, depends only on the drawing as it was read. So the moves are smooth functions of the rules' values.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from numbers import Real
from typing import Any, ClassVar, TypeAlias

import numpy as np

from parade.errors import ParadeError, require_range
from parade.ink.curves.bezier import HEADINGS, THIRDS, THROUGH_THIRDS, Split, basis, numbered
from parade.ink.curves.joints import Net
from parade.ink.geometry import Array, as_complex
from parade.models.curves.arrays import Ops, Tensor, norm, rows_of, weighed

Values: TypeAlias = Mapping[str, Tensor]
Move: TypeAlias = Callable[[Ops, Tensor, Values], Tensor]
"""From (N, 4, 2) control points and a rule's values to how far each point moves."""

ALONG = np.stack([1 - THIRDS, THIRDS], 1)
"""(4, 2): the control points of the straight line between two ends."""


@dataclass(frozen=True)
class Number:
    """What a rule's value may be."""

    limits: tuple[float, float]
    usual: tuple[float, float] | None
    """Where a search looks. None if the value decides how curves are cut, and so has no gradient."""


def number(default: float | None, limits: tuple[float, float], usual: tuple[float, float] | None) -> Any:
    return field(default=default, metadata={"number": Number(limits, usual)})


@dataclass(frozen=True)
class Rule(ABC):
    """At its defaults a rule changes nothing."""

    _: KW_ONLY
    layer: str = ""
    """Only this layer."""
    region: tuple[float, ...] = ()
    """Only this disc: x and y as shares of the canvas, and a radius as a share of its longer side."""
    each: bool = False
    """Each path about its own centre, and not all about their common one."""
    strengths: tuple[float, ...] = ()
    """How fully the rule acts on each path of one particular drawing."""

    is_pointwise: ClassVar[bool] = True
    """Whether cutting a curve beforehand leaves the result as it is."""

    def __post_init__(self) -> None:
        def checked(name: str, value: Any, low: float, high: float) -> float:
            if isinstance(value, bool) or not isinstance(value, Real):
                raise ParadeError(f"{name} of {self.name} is {value!r}; give a number.")
            require_range(f"{name} of {self.name}", float(value), low, high)
            return float(value)

        for own in fields(self):
            value = getattr(self, own.name)
            if "number" in own.metadata and (value is not None or own.default is not None):
                object.__setattr__(self, own.name, checked(own.name, value, *own.metadata["number"].limits))
            elif own.type in (str, bool) and type(value) is not own.type:
                raise ParadeError(
                    f"{own.name} of {self.name} is {value!r}; give a value like {own.default!r}."
                )
        for name, limits in (("region", (0, 1)), ("strengths", (-10, 10))):
            given = getattr(self, name)
            listed = given if isinstance(given, list | tuple) else [given]
            object.__setattr__(self, name, tuple(checked(name, value, *limits) for value in listed))
        if self.region and (len(self.region) != 3 or self.region[2] < 0.01):
            raise ParadeError(
                f"region of {self.name} is {self.region}; give x, y and a radius of 0.01 or more."
            )

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @classmethod
    def numbers(cls) -> dict[str, Number]:
        return {own.name: own.metadata["number"] for own in fields(cls) if own.metadata}

    @property
    def values(self) -> dict[str, float]:
        return {name: value for name in self.numbers() if (value := getattr(self, name)) is not None}

    def cuts(self, net: Net) -> Split:
        """The curves as the rule needs them."""
        return Split.at(len(net.curves))

    @abstractmethod
    def move(self, net: Net, share: Array) -> Move:
        """For the curves after `cuts`. `share` is how far each lies within the layer and the region."""


class Affine(Rule):
    """About the centre of the lines that it acts on."""

    @abstractmethod
    def step(self, ops: Ops, x: Tensor, y: Tensor, values: Values) -> tuple[Tensor, Tensor]:
        """How far a point moves that is (x, y) from the centre, in percent."""

    def move(self, net: Net, share: Array) -> Move:
        groups = (net.curves.ids * self.each).astype(np.int32)
        mass = net.curves.lengths * (share + 1e-9)
        weights = (mass / np.bincount(groups, mass)[groups]).astype(np.float32)[:, None]

        def move(ops: Ops, controls: Tensor, values: Values) -> Tensor:
            centres = ops.segment_sum(weights * ops.mean(controls, axis=1), groups, int(groups[-1]) + 1)
            own = (controls - rows_of(ops, centres, groups)[:, None]) / net.unit
            return ops.stack(self.step(ops, own[..., 0], own[..., 1], values), axis=-1) * net.unit

        return move


@dataclass(frozen=True)
class Translate(Affine):
    """To the right, and down."""

    x: float = number(0, (-1000, 1000), (-25, 25))
    y: float = number(0, (-1000, 1000), (-25, 25))

    def step(self, ops: Ops, x: Tensor, y: Tensor, values: Values) -> tuple[Tensor, Tensor]:
        return 0 * x + values["x"], 0 * y + values["y"]


@dataclass(frozen=True)
class Scale(Affine):
    """`y` is as `x` unless given. A negative factor mirrors. The pen keeps its width."""

    x: float = number(1, (-20, 20), (0.6, 1.5))
    y: float | None = number(None, (-20, 20), (0.6, 1.5))

    def step(self, ops: Ops, x: Tensor, y: Tensor, values: Values) -> tuple[Tensor, Tensor]:
        return x * (values["x"] - 1), y * (values.get("y", values["x"]) - 1)


@dataclass(frozen=True)
class Shear(Affine):
    """With `x` the top leans to the right, and with `y` the right side rises; 1 is 45 degrees."""

    x: float = number(0, (-10, 10), (-0.5, 0.5))
    y: float = number(0, (-10, 10), (-0.5, 0.5))

    def step(self, ops: Ops, x: Tensor, y: Tensor, values: Values) -> tuple[Tensor, Tensor]:
        return -y * values["x"], -x * values["y"]


@dataclass(frozen=True)
class Rotate(Affine):
    """Clockwise."""

    degrees: float = number(0, (-3600, 3600), (-45, 45))

    def step(self, ops: Ops, x: Tensor, y: Tensor, values: Values) -> tuple[Tensor, Tensor]:
        cos, sin = (part(values["degrees"] * (math.pi / 180)) for part in (ops.cos, ops.sin))
        return x * (cos - 1) - y * sin, y * (cos - 1) + x * sin


@dataclass(frozen=True)
class Curvature(Rule):
    """Each curve's bulge from its chord, multiplied: 0 makes polygons, 2 is puffy, below 0 it caves in."""

    factor: float = number(1, (-10, 10), (-0.5, 2.2))
    is_pointwise = False

    def move(self, net: Net, share: Array) -> Move:
        bulge = np.eye(4) - ALONG @ np.eye(4)[::3]
        return lambda ops, controls, values: weighed(ops, bulge, controls) * (values["factor"] - 1)


@dataclass(frozen=True)
class Offset(Rule):
    """Lines move outwards, or inwards below 0, and corners stay sharp. With `copy`, the old lines stay."""

    distance: float = number(0, (-50, 50), (-1.5, 1.5))
    copy: bool = False

    def cuts(self, net: Net) -> Split:
        headings = as_complex(net.curves.controls) @ HEADINGS.T
        return Split.even(np.abs(np.angle(headings[:, 1:] * headings[:, :-1].conj())).sum(1) / 0.8)

    def move(self, net: Net, share: Array) -> Move:
        def move(ops: Ops, controls: Tensor, values: Values) -> Tensor:
            normals = _normals(ops, net, controls)
            own = normals[:, ::3]
            other = rows_of(ops, ops.reshape(own, (-1, 2)), net.neighbours)
            mitres = (own + other) / ops.maximum(1 + ops.sum(own * other, axis=-1, keepdims=True), 0.4)
            way = weighed(ops, THROUGH_THIRDS, normals) + weighed(ops, ALONG, mitres - own)
            return way * (values["distance"] * net.unit)

        return move


@dataclass(frozen=True)
class Simplify(Rule):
    """Corners and wiggles smaller than `length` melt away, wholly at an `amount` of 1, and curves merge."""

    amount: float = number(0, (0, 1), (0, 1))
    length: float = number(6, (0.5, 50), None)

    def cuts(self, net: Net) -> Split:
        return Split.even(net.curves.lengths / (0.5 * self.length * net.unit))

    def move(self, net: Net, share: Array) -> Move:
        curves = net.curves
        start, end = (
            curves.distance(rows, t)[curves.ids, None] for rows, t in ((curves.firsts, 0), (curves.lasts, 1))
        )
        along, length = curves.distance(np.arange(len(curves))[:, None], THIRDS) - start, end - start
        # The blur narrows to nothing at a tip, and on a small loop, which it would otherwise swallow.
        room = np.where(curves.closed[curves.ids, None], length / 8, np.minimum(along, length - along) / 3.5)
        taps = np.linspace(-3.5, 3.5, 21)
        reach = along[..., None] + np.minimum(self.length * net.unit / 3, room.clip(0))[..., None] * taps
        rows, t = curves.place(start[..., None] + np.mod(reach, length[..., None] + 1e-7))
        # A Gaussian of the fourth order, which does not shrink an even bend.
        kernel = (3 - taps**2) * np.exp(-(taps**2) / 2)
        weights = (basis(t) * (kernel / kernel.sum())[:, None]).astype(np.float32)[..., None]

        def move(ops: Ops, controls: Tensor, values: Values) -> Tensor:
            blurred = ops.sum(weights * rows_of(ops, controls, rows), axis=(2, 3))
            return (weighed(ops, THROUGH_THIRDS, blurred) - controls) * values["amount"]

        return move


@dataclass(frozen=True)
class Waviness(Rule):
    """Waves of a `height` and about a `length`, in whole numbers between corners and junctions.

    `crest` and `trough` shape the outer and inner turns: 0 is round, 1 as pointed as a zigzag's, 3 a cusp.
    Thorns have pointed crests and round troughs, and scallops the reverse. Crowded lines get lower waves.
    """

    height: float = number(0, (-25, 25), (0, 3.2))
    length: float = number(6, (0.5, 100), None)
    crest: float = number(0, (0, 3), (0, 2.6))
    trough: float = number(0, (0, 3), (0, 2.6))

    def _runs(self, net: Net) -> tuple[Array, Array, Array, Array, Array]:
        """For each curve's run: its first row, start, length, number of waves, and if it is a ring."""
        stops = net.is_sharp | net.is_junction
        first, last = net.runs(stops)
        start = net.curves.distance(first, 0)
        length, is_ring = (
            net.curves.distance(last, 1) - start,
            ~stops[first, 0] & (net.neighbours[first, 0] == 2 * last + 1),
        )
        waves = np.floor(length / (self.length * net.unit) + 0.4)
        # Fewer than three waves would turn an eye or a nostril into something else.
        return first, start, length, np.where(is_ring & (waves < 3), 0, waves), is_ring

    def cuts(self, net: Net) -> Split:
        first, start, length, waves, _ = self._runs(net)
        rows, half = numbered((2 * waves * (first == np.arange(len(first)))).astype(np.intp))
        places = start[rows] + length[rows] * half / (2 * waves[rows])
        return Split.at(len(first), *net.curves.place(places[half > 0]))

    def move(self, net: Net, share: Array) -> Move:
        _, start, length, waves, is_ring = (column[:, None] for column in self._runs(net))
        phase = (
            (net.curves.distance(np.arange(len(net.curves))[:, None], THIRDS) - start) / length * 2 * waves
        )
        half = np.floor(phase.mean(1, keepdims=True))
        # Each half wave is a cubic from trough to crest. A run's first and last troughs lie on the line.
        rise = basis(np.where(half % 2, half + 1 - phase, phase - half).clip(0, 1))
        depth = np.where(~is_ring & ((half == 0) | (half == 2 * waves - 1)), 0, 0.4)
        size = np.minimum(length / np.maximum(waves, 1) / self.length, net.unit) * (waves > 0)
        turns = start + length / np.maximum(2 * waves, 1) * np.hstack([half + 1 - half % 2, half + half % 2])
        turns = np.where(is_ring & (turns > start + length - 1e-3), start, np.minimum(turns, start + length))
        room = np.stack([net.room(turns[:, 0], 1), net.room(turns[:, 1], -1)], 1).clip(0.3 * net.unit)
        reach, room, rise = (
            part.astype(np.float32) for part in (size * np.hstack([0 * depth + 0.6, depth]), room, rise)
        )

        def move(ops: Ops, controls: Tensor, values: Values) -> Tensor:
            # Below a height of 0 the crests point inwards.
            limits = ops.where(values["height"] < 0, room[:, ::-1].copy(), room)
            ends = ops.clip(values["height"] * reach, -limits, limits)
            top, bottom = ends[:, :1], -ends[:, 1:]
            pointing = (values["trough"] * rise[..., 1] - values["crest"] * rise[..., 2]) / 3
            heights = (bottom + (top - bottom) * (pointing + rise[..., 2:].sum(-1)))[..., None]
            return weighed(ops, THROUGH_THIRDS, heights * _normals(ops, net, controls))

        return move


@dataclass(frozen=True)
class PenWidth(Rule):
    """The pen's width, multiplied."""

    factor: float = number(1, (0.02, 20), (0.5, 1.6))

    @property
    def name(self) -> str:
        return "pen"

    def move(self, net: Net, share: Array) -> Move:
        return lambda ops, controls, values: 0 * controls


RULES: dict[str, type[Rule]] = {
    kind().name: kind
    for kind in (Translate, Scale, Shear, Rotate, Curvature, Offset, Simplify, Waviness, PenWidth)
}


def _normals(ops: Ops, net: Net, controls: Tensor) -> Tensor:
    """(N, 4, 2): the way out, at the thirds of each curve."""
    headings = weighed(ops, HEADINGS, controls - controls[:, :1])
    left = ops.stack([headings[..., 1], -headings[..., 0]], axis=-1) / norm(ops, headings)[..., None]
    return left * net.outward[net.curves.ids, None, None].astype(np.float32)
