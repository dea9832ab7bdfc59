"""An SVG's own shapes as Beziers, through its transforms and clones, without what is hidden."""

import math
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np
import svgelements

from parade.ink.curves.bezier import THIRDS, Chain, Curves, Paint
from parade.ink.export.svg import USUAL
from parade.ink.geometry import Array
from parade.ink.picture import Colour
from parade.ink.reading.limits import Unusable
from parade.ink.reading.svg import SVG, label, outermost

MAX_CURVES = 50_000
TOO_MANY = f"it has over {MAX_CURVES:,} curves. Simplify it, or trace its picture with --method lines."
LAYER = "data-parade-layer"
KEPT = {
    "stroke-linecap": ("butt", "round", "square"),
    "stroke-linejoin": ("miter", "round", "bevel"),
    "fill-rule": ("nonzero", "evenodd"),
}
"""The attributes that a shape keeps, and their values, with SVG's default first."""


def read_vectors(root: Element) -> Curves | None:
    """From a `checked_svg`; None if it has no shapes. Text, pictures, clips and gradients are passed over."""
    outlines = [node.get("d") or node.get("points") or "" for node in root.iter()]
    if len(outlines) > 2 * MAX_CURVES or sum(map(len, outlines)) > 100 * MAX_CURVES:
        raise Unusable(TOO_MANY)
    document = svgelements.SVG.parse(BytesIO(tostring(_prepared(root))), reify=False, ppi=96)
    chains: list[Chain] = []
    count = 0
    for shape in document.elements():
        if isinstance(shape, svgelements.Shape) and shape.values.get("visibility") not in (
            "hidden",
            "collapse",
        ):
            own = list(_chains(shape))
            chains += own
            count += sum(len(chain.controls) for chain in own)
            if count > MAX_CURVES:
                raise Unusable(TOO_MANY)
    if not chains:
        return None
    size = float(document.width), float(document.height)
    curves = Curves.of(chains, size)
    if not np.abs([*curves.controls.flat, *curves.widths, *size]).max() < 1e7:
        raise Unusable("it has coordinates of over 10 million px. Scale it down.")
    if "viewBox" not in root.attrib and not {"width", "height"} <= set(root.attrib):
        size = tuple(np.maximum(curves.box[1] + curves.widths.max() / 2, 1).tolist())
    ground = chains[0].paint.fill if len(chains) > 1 and _is_paper(chains[0], chains[1], size) else None
    return Curves.of(chains[bool(ground) :], size, ground)


def _prepared(root: Element) -> Element:
    """A copy with each layer's name where its shapes inherit it, and in the forms that svgelements knows."""
    root, seen = deepcopy(root), Counter[str]()
    for run in outermost(root)[1]:
        name = (run[0].tag == SVG + "g" and label(run[0])) or "lines"
        seen[name] += 1
        for node in run:
            node.set(LAYER, name if seen[name] == 1 else f"{name} {seen[name]}")
    for node in list(root.iter()):
        if node.tag == SVG + "symbol":
            node[:], node.attrib, node.tag = [deepcopy(node)], {}, SVG + "defs"
            node[0].tag = SVG + "g"
        elif node.tag in (SVG + "mask", SVG + "marker"):
            node.tag = SVG + "defs"
    # A style sheet counts wherever it stands.
    root[:0] = list(root.iter(SVG + "style"))
    return root


def _chains(shape: Any) -> Iterator[Chain]:
    style = {key: shape.values.get(key) for key in KEPT}
    style = {key: value if value in KEPT[key] else KEPT[key][0] for key, value in style.items()}
    width, colours = float(shape.implicit_stroke_width or 0), []
    opacity = str(shape.values.get("opacity", 1))
    for name, colour in (("stroke", shape.stroke), ("fill", shape.fill)):
        alpha = (colour.opacity or 0) * float(opacity.rstrip("%")) / (100 if "%" in opacity else 1)
        colours.append((colour.red, colour.green, colour.blue) if alpha > 0 else None)
        style |= {f"{name}-opacity": f"{alpha:.3f}"} if 0 < alpha < 1 else {}
    stroke: Colour | None = colours[0] if width > 0 else None
    fill = None if isinstance(shape, svgelements.SimpleLine) else colours[1]
    own = tuple((key, value) for key, value in style.items() if USUAL.get(key) != value)
    paint, m = Paint(shape.values.get(LAYER, "lines"), stroke, fill, own), shape.transform
    for z, closed in _subpaths(shape.segments(transformed=False)) if stroke or fill else ():
        # Arcs are curves by now, so that a skew or a mirror is no special case.
        z = z.real * complex(m.a, m.b) + z.imag * complex(m.c, m.d) + complex(m.e, m.f)
        yield Chain(np.stack([z.real, z.imag], -1).clip(-1e8, 1e8), width if stroke else 0, closed, paint)


def _subpaths(segments: Any) -> Iterator[tuple[Array, bool]]:
    """(n, 4) control points as x + iy, and whether they close."""
    curves: list[Array] = []
    for segment in [*segments, svgelements.Move()]:
        if not isinstance(segment, svgelements.Move) and segment.start is not None:
            curves += _cubics(segment)
        if curves and isinstance(segment, svgelements.Move | svgelements.Close):
            z = np.array(curves)
            sizes = np.abs(np.diff(z)).sum(1)
            is_closed = isinstance(segment, svgelements.Close) or abs(z[0, 0] - z[-1, 3]) < 1e-6 * sizes.sum()
            # A curve of no length has no direction. It is kept only as a dot.
            z = z[sizes > 1e-6 * sizes.sum()] if sizes.any() else z[:1]
            z[-1, 3] = z[0, 0] if is_closed else z[-1, 3]
            yield z, bool(is_closed)
            curves = []


def _cubics(segment: Any) -> list[Array]:
    start, end = complex(segment.start), complex(segment.end)
    if isinstance(segment, svgelements.Arc) and segment.sweep:
        count = math.ceil(abs(segment.sweep) / (math.pi / 2) - 1e-3) or 1
        centre, turns = (
            complex(segment.center),
            np.linspace(0, segment.sweep, count + 1) + segment.get_start_t(),
        )
        across = complex(segment.prx) - centre
        up = 1j * across * segment.ry / segment.rx
        nodes = centre + across * np.cos(turns) + up * np.sin(turns)
        nodes[[0, -1]] = start, end
        handles = (up * np.cos(turns) - across * np.sin(turns)) * 4 / 3 * math.tan(segment.sweep / count / 4)
        return list(np.stack([nodes[:-1], (nodes + handles)[:-1], (nodes - handles)[1:], nodes[1:]], 1))
    if isinstance(segment, svgelements.CubicBezier):
        return [np.array([start, complex(segment.control1), complex(segment.control2), end])]
    if isinstance(segment, svgelements.QuadraticBezier):
        middle = 2 * complex(segment.control)
        return [np.array([start, (start + middle) / 3, (end + middle) / 3, end])]
    return [start + (end - start) * THIRDS.astype(float)]


def _is_paper(chain: Chain, following: Chain, size: tuple[float, float]) -> bool:
    """An opaque box beneath all else that covers the canvas."""
    paint, points = chain.paint, chain.controls.reshape(-1, 2) / size
    is_plain = not paint.stroke and paint is not following.paint and "fill-opacity" not in dict(paint.style)
    is_outside = np.abs(points - 0.5) > 0.495
    return (
        is_plain
        and len(chain.controls) == 4
        and bool(is_outside[::4].all() and np.ptp(points, axis=0).min() > 0.99)
    )
