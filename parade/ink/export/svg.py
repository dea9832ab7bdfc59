"""SVG, with a group for each layer that Inkscape and plotter software take as a layer."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from parade.ink.curves.bezier import Chain, Curves
from parade.ink.export.origin import Origin, record
from parade.ink.export.page import Mark, Page, marks, simplified
from parade.ink.geometry import Array
from parade.ink.layer import BLACK, Shape
from parade.ink.picture import Colour

CUT_TOLERANCE = 0.01
"""Millimetres."""
INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
USUAL = {"stroke-linecap": "round", "stroke-linejoin": "round", "fill-rule": "evenodd"}
"""What every shape has, unless it says otherwise."""


def encode_svg(page: Page) -> bytes:
    return _document(page, marks(page))


def encode_cuts(page: Page, shapes: Sequence[Shape]) -> bytes:
    """The shapes alone, on a page of that size, each as one closed path with its holes."""
    cuts = [Mark([simplified(ring, CUT_TOLERANCE, True) for ring in shape.rings], BLACK) for shape in shapes]
    return _document(Page(page.width, page.height, (), None, page.origin), [("cut", cuts)])


def printable(name: str) -> str:
    """A name without the characters that XML cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def encode_curves(curves: Curves, origin: Origin) -> bytes:
    """Beziers as they are, in pixels."""
    root = _root(*curves.size, "", curves.ground, origin)
    digits = max(0, 5 - round(math.log10(curves.extent)))
    for name, inside in groupby(curves.chains, lambda chain: chain.paint.layer):
        layer = _group(root, name)
        for paint, shape in groupby(inside, lambda chain: chain.paint):
            for width, chains, is_filled in _coats(list(shape)):
                style = _style(paint.stroke, width, paint.fill if is_filled else None) | dict(paint.style)
                SubElement(layer, "path", style, d="".join(_curve_data(chain, digits) for chain in chains))
    return _encoded(root)


def _document(page: Page, layers: list[tuple[str, list[Mark]]]) -> bytes:
    root = _root(page.width, page.height, "mm", page.ground, page.origin)
    for name, found in layers:
        layer = _group(root, name)
        for mark in found:
            style = _style(mark.colour, mark.width, mark.colour if mark.width is None else None)
            SubElement(layer, "path", style, d=" ".join(_data(p, mark.width is None) for p in mark.paths))
    return _encoded(root)


def _root(across: float, down: float, unit: str, ground: Colour | None, origin: Origin) -> Element:
    width, height = f"{across:.7g}", f"{down:.7g}"
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=width + unit, height=height + unit)
    root.attrib |= {"viewBox": f"0 0 {width} {height}", "xmlns:inkscape": INKSCAPE} | USUAL
    SubElement(root, "metadata").text = record(origin)
    if ground:
        SubElement(_group(root, "paper"), "rect", width=width, height=height, fill=_hex(ground))
    return root


def _group(root: Element, name: str) -> Element:
    labels = {"inkscape:groupmode": "layer", "inkscape:label": printable(name)}
    plain = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")
    is_usable = plain[:1].isalpha() and all(other.get("id") != plain for other in root)
    return SubElement(root, "g", labels, id=plain if is_usable else f"layer_{len(root)}")


def _style(stroke: Colour | None, width: float | None, fill: Colour | None) -> dict[str, str]:
    line = {"stroke": _hex(stroke), "stroke-width": f"{width:.4g}"} if stroke and width else {}
    return {"fill": _hex(fill) if fill else "none"} | line


def _encoded(root: Element) -> bytes:
    indent(root, " ")
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def _coats(shape: list[Chain]) -> Iterator[tuple[float, list[Chain], bool]]:
    """Width, paths, and whether to fill them. An element has one width, so a swelling line takes several."""
    widths = np.hstack([chain.widths for chain in shape])
    if np.ptp(widths) <= 1e-3 * widths.max():
        yield float(widths[0]), shape, True
        return
    if shape[0].paint.fill:
        yield 0, shape, True
    for chain in shape:
        own = np.hstack([chain.widths])
        cuts = [0, *(1 + np.flatnonzero(np.abs(np.diff(own)) > 1e-3 * own[1:])), len(own)]
        for a, b in pairwise(cuts):
            yield (
                own[a],
                [Chain(chain.controls[a:b], own[a], chain.closed and len(cuts) == 2, chain.paint)],
                False,
            )


def _curve_data(chain: Chain, digits: int) -> str:
    def numbers(points: Array) -> str:
        return " ".join(f"{round(value, digits) + 0:.12g}" for value in points.ravel().tolist())

    return (
        f"M{numbers(chain.controls[0, 0])}"
        + "".join(f"C{numbers(c[1:])}" for c in chain.controls)
        + "Z" * chain.closed
    )


def _data(path: Array, is_ring: bool) -> str:
    if len(path) > 3 and (path[0] == path[-1]).all():
        path, is_ring = path[:-1], True
    return "M" + " L".join(f"{x:.3f} {y:.3f}" for x, y in path.tolist()) + " Z" * is_ring


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
