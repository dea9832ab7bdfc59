"""Pictures that are ZIP files: OpenRaster with its layers, and Krita's as one flat picture."""

from functools import cache
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from parade.ink.picture import Picture
from parade.ink.reading.limits import MAX_UNPACKED, MAX_XML, Unusable, require_layers
from parade.ink.reading.markup import parsed
from parade.ink.reading.raster import is_raster, raster_size, read_raster
from parade.ink.reading.stack import NORMAL, THROUGH, Plate, Stack

BLENDS = {"src-over": NORMAL, "plus": "linear-dodge"}


def read_archive(content: bytes) -> Stack | Picture:
    archive = ZipFile(BytesIO(content))
    # ZipFile gives no more than the size that an entry states.
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
        raise Unusable(
            f"it unpacks to over {MAX_UNPACKED // 10**6:,} MB. Merge layers, or reduce the canvas."
        )
    names = archive.namelist()
    if "stack.xml" in names:
        with archive.open("stack.xml") as file:
            image = parsed(file.read(MAX_XML + 1))
        require_layers(len(image.findall(".//layer")) + len(image.findall(".//stack")) - 1)
        size = int(image.attrib["w"]), int(image.attrib["h"])
        return Stack(size, _plate(archive, image.findall("stack")[0], 0, 0).children)
    if "mergedimage.png" in names:
        return read_raster(_entry(archive, "mergedimage.png"))
    if "maindoc.xml" in names:
        raise Unusable("this Krita file holds no merged picture. Save it as OpenRaster (.ora).")
    if "Document.archive" in names:
        raise Unusable("this is Procreate's own format. Share it as PSD, or its layers as PNG files.")
    raise Unusable("this is a ZIP archive, not a picture. Unpack it, and give the folder.")


def _entry(archive: ZipFile, name: str, length: int = -1) -> BytesIO:
    if name not in archive.namelist():
        raise Unusable(f"its layer {name!r} is missing. Save it again.")
    with archive.open(name) as file:
        content = file.read(length)
    if not is_raster(content[:12]):
        raise Unusable(f"its layer {name!r} is not made of pixels. Convert it to a paint layer.")
    return BytesIO(content)


def _plate(archive: ZipFile, node: Element, x: int, y: int) -> Plate:
    x, y = x + round(float(node.get("x", 0))), y + round(float(node.get("y", 0)))
    name, opacity = node.get("name", ""), float(node.get("opacity", 1))
    visible = node.get("visibility") != "hidden"
    blend = node.get("composite-op", "src-over").rpartition(":")[2]
    blend = BLENDS.get(blend, blend)
    if node.tag == "stack":
        # The file lists the top layer first.
        children = tuple(_plate(archive, n, x, y) for n in reversed(node) if n.tag in ("layer", "stack"))
        blend = THROUGH if blend == NORMAL and node.get("isolation") == "auto" else blend
        return Plate(name, children=children, opacity=opacity, blend=blend, visible=visible)
    if not visible:
        return Plate(name, visible=False)
    source = node.attrib["src"]
    size = raster_size(_entry(archive, source, 1 << 22))
    pixels = cache(lambda: read_raster(_entry(archive, source)))
    return Plate(name, pixels, size, (x, y), opacity=opacity, blend=blend)
