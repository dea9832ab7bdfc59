"""SVG files, drawn by resvg. It is given only a tree that was checked here, never the file."""

import re
from base64 import b64decode, b64encode
from copy import copy
from functools import cache, partial
from io import BytesIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, tostring

from parade.ink.picture import Picture, size_of
from parade.ink.reading.limits import MAX_ELEMENTS, MAX_LAYER_PIXELS, MAX_NESTING, MAX_STAGES, Unusable
from parade.ink.reading.markup import TOO_DEEP, TOO_MANY, parsed
from parade.ink.reading.raster import is_raster, raster_size, read_raster
from parade.ink.reading.stack import Plate, Stack

SVG = "{http://www.w3.org/2000/svg}"
INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
SHAPES = "g a svg switch use path rect circle ellipse line polyline polygon text image"
DRAWN = {SVG + tag for tag in SHAPES.split()}
SIDE = 1536
"""The longer side in pixels, unless the file gives a size in pixels within `OWN_SIDES`."""
OWN_SIDES = (256, 4096)


def checked_svg(content: bytes) -> Element:
    """The tree of an SVG that is within the limits and refers to nothing outside itself."""
    root = parsed(content)
    if root.tag not in ("svg", SVG + "svg"):
        raise Unusable("this is not a readable picture, but some other XML. Save it as SVG or PNG.")
    pixels = 0
    for element in root.iter():
        element.tag = element.tag if "}" in element.tag else SVG + element.tag
        tag = element.tag.rpartition("}")[2]
        for key, link in _links(element):
            if tag in ("image", "feImage") and link.startswith("data:"):
                element.attrib[key], count = _embedded(link)
                pixels += count
            elif tag in ("image", "feImage") or (tag == "use" and not link.startswith("#")):
                raise Unusable(f"it links to {link[:60]!r}, which is not opened. Embed that, or remove it.")
    if pixels > MAX_LAYER_PIXELS:
        raise Unusable(f"it embeds over {MAX_LAYER_PIXELS // 10**6} megapixels. Remove some pictures.")
    _require_few_copies(root)
    return root


def read_svg(content: bytes) -> Stack:
    """Each outermost group is a plate, and so is each run of shapes between groups."""
    root = checked_svg(content)
    side = _side(root)
    whole = drawn(root, side)
    way, runs = outermost(root)
    shown = [node for run in runs for node in run]
    # Without a size, the canvas would follow each group's own extent.
    has_canvas = "viewBox" in root.attrib or {"width", "height"} <= set(root.attrib)
    is_loose = any(n.tag not in (SVG + "g", SVG + "rect", SVG + "image") for n in shown)
    has_layers = any(n.get(INKSCAPE + "groupmode") == "layer" for n in shown)
    size = size_of(whole)
    if not (has_canvas and 1 < len(runs) <= MAX_STAGES) or (is_loose and not has_layers):
        return Stack(size, (Plate("picture", lambda: whole, size),), lambda: whole)
    plates = (Plate(label(run[0]), cache(partial(drawn, _only(way, run), side)), size) for run in runs)
    return Stack(size, tuple(plates), lambda: whole)


def outermost(root: Element) -> tuple[list[Element], list[list[Element]]]:
    """The wrappers around the layers, from the root in; and each group, or run of shapes, within them."""
    way = [root]
    while len(shown := [n for n in way[-1] if n.tag in DRAWN]) == 1 and _holds_only_groups(shown[0]):
        way.append(shown[0])
    runs: list[list[Element]] = []
    for node in shown:
        if runs and SVG + "g" not in (node.tag, runs[-1][0].tag):
            runs[-1].append(node)
        else:
            runs.append([node])
    return way, runs


def _links(element: Element) -> list[tuple[str, str]]:
    return [(key, value.strip()) for key, value in element.items() if key.rpartition("}")[2] == "href"]


def _embedded(link: str) -> tuple[str, int]:
    """A data address written afresh, and its pixels. An SVG inside it would escape these checks."""
    kind, _, data = link.partition(",")
    content = b64decode(unquote(data) + "==") if kind.endswith(";base64") else b""
    if not is_raster(content[:12]):
        raise Unusable("it embeds a picture that is not made of pixels. Embed that as PNG, or ungroup it.")
    width, height = raster_size(BytesIO(content))
    # Told no more than text/plain, resvg goes by the content.
    return f"data:text/plain;base64,{b64encode(content).decode()}", width * height


def _require_few_copies(root: Element) -> None:
    """A few lines of clones of clones can stand for millions of shapes."""
    named = {element.get("id"): element for element in root.iter()}
    counts: dict[Element, int] = {}

    def count(element: Element, depth: int) -> int:
        if depth > MAX_NESTING:
            raise Unusable(TOO_DEEP)
        if element not in counts:
            counts[element] = 0
            names = re.findall(r"url\(\s*['\"]?#([^)'\"\s]+)", " ".join(element.attrib.values()))
            names += [link[1:] for _, link in _links(element) if link.startswith("#")]
            parts = [*element, *(named[name] for name in names if name in named)]
            counts[element] = 1 + sum(count(part, depth + 1) for part in parts)
        return counts[element]

    if count(root, 1) > MAX_ELEMENTS:
        raise Unusable(TOO_MANY)


def _side(root: Element) -> int:
    lengths = [root.get(key, "") for key in ("width", "height")]
    if not any(lengths):
        lengths = root.get("viewBox", "").replace(",", " ").split()[2:]
    numbers = [re.fullmatch(r"\s*(\d+\.?\d*)(px)?\s*", length) for length in lengths]
    side = max((float(number[1]) for number in numbers if number), default=0)
    return round(side) if all(numbers) and OWN_SIDES[0] <= side <= OWN_SIDES[1] else SIDE


def _holds_only_groups(node: Element) -> bool:
    """A wrapper around the layers, as opposed to one layer."""
    inside = [child for child in node if child.tag in DRAWN and child.tag != SVG + "rect"]
    is_layer = node.get(INKSCAPE + "groupmode") == "layer"
    return (
        node.tag == SVG + "g"
        and bool(inside)
        and all(
            child.tag == SVG + "g" and (not is_layer or child.get(INKSCAPE + "groupmode") == "layer")
            for child in inside
        )
    )


def label(node: Element) -> str:
    """Inkscape, Illustrator and Affinity each keep the name that the artist typed in their own place."""
    keys = (INKSCAPE + "label", "data-name", "{http://www.serif.com/}id", "id")
    name = next((node.attrib[key] for key in keys if node.get(key)), "")
    return re.sub(r"_x([0-9A-F]{2})_", lambda match: chr(int(match[1], 16)), name)


def _only(way: list[Element], shown: list[Element]) -> Element:
    """The tree with the other shapes at the end of `way` put in <defs>, where clones still find them."""
    parent = copy(way[0])
    for index, child in enumerate(parent):
        if len(way) > 1 and child is way[1]:
            parent[index] = _only(way[1:], shown)
        elif child.tag in DRAWN and child not in shown:
            parent[index] = Element(SVG + "defs")
            parent[index].append(child)
    return parent


def drawn(root: Element, side: int) -> Picture:
    """A checked tree, with its longer side this many pixels."""
    import resvg_py

    has_text = root.find(f".//{SVG}text") is not None
    text = tostring(root, encoding="unicode")
    png = resvg_py.svg_to_bytes(text, width=side, height=side, dpi=96, skip_system_fonts=not has_text)
    return read_raster(BytesIO(bytes(png)))
