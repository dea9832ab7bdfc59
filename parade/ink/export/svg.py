"""SVG in millimetres, with a group for each layer that Inkscape and plotter software take as a layer."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from parade.ink.export.origin import record
from parade.ink.export.page import Mark, Page, marks, simplified
from parade.ink.geometry import Array
from parade.ink.layer import BLACK, Shape
from parade.ink.picture import Colour

CUT_TOLERANCE = 0.01
"""Millimetres."""


def encode_svg(page: Page) -> bytes:
    return _document(page, marks(page))


def encode_cuts(page: Page, shapes: Sequence[Shape]) -> bytes:
    """The shapes alone, on a page of that size, each as one closed path with its holes."""
    cuts = [Mark([simplified(ring, CUT_TOLERANCE, True) for ring in shape.rings], BLACK) for shape in shapes]
    return _document(Page(page.width, page.height, (), None, page.origin), [("cut", cuts)])


def printable(name: str) -> str:
    """A name without the characters that XML cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def _document(page: Page, layers: list[tuple[str, list[Mark]]]) -> bytes:
    width, height = f"{page.width:.7g}", f"{page.height:.7g}"
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=f"{width}mm", height=f"{height}mm")
    root.attrib |= {
        "viewBox": f"0 0 {width} {height}",
        "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
        "fill-rule": "evenodd",
    }
    SubElement(root, "metadata").text = record(page.origin)

    def group(name: str) -> Element:
        labels = {"inkscape:groupmode": "layer", "inkscape:label": printable(name)}
        plain = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")
        is_usable = plain[:1].isalpha() and all(other.get("id") != plain for other in root)
        return SubElement(root, "g", labels, id=plain if is_usable else f"layer_{len(root)}")

    if page.ground:
        SubElement(group("paper"), "rect", width=width, height=height, fill=_hex(page.ground))
    for name, found in layers:
        layer = group(name)
        for mark in found:
            if mark.width is None:
                style = {"fill": _hex(mark.colour)}
            else:
                style = {"fill": "none", "stroke": _hex(mark.colour), "stroke-width": f"{mark.width:.4g}"}
            SubElement(layer, "path", style, d=" ".join(_data(p, mark.width is None) for p in mark.paths))
    indent(root, " ")
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def _data(path: Array, is_ring: bool) -> str:
    if len(path) > 3 and (path[0] == path[-1]).all():
        path, is_ring = path[:-1], True
    return "M" + " L".join(f"{x:.3f} {y:.3f}" for x, y in path.tolist()) + " Z" * is_ring


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
