"""OpenRaster, the layered format of Krita, GIMP and MyPaint."""

import io
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import ZipFile, ZipInfo

from PIL import Image

from parade.ink.export.origin import Origin
from parade.ink.export.raster import encode_print
from parade.ink.export.svg import printable
from parade.ink.files import encode_png
from parade.ink.picture import Picture, size_of
from parade.ink.sheet import thumbnail


def encode_ora(layers: Iterable[tuple[str, Picture]], merged: Picture, dpi: float, origin: Origin) -> bytes:
    """Named RGBA layers from the bottom up, and the picture that they make together."""
    (width, height), resolution = size_of(merged), str(max(1, round(dpi)))
    root = Element("image", version="0.0.5", w=str(width), h=str(height), xres=resolution, yres=resolution)
    stack, file = SubElement(root, "stack"), io.BytesIO()
    # Uncompressed, as the format asks of `mimetype`; the rest is PNG. `ZipInfo` leaves the date out.
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo("mimetype"), "image/openraster")
        for number, (name, picture) in enumerate(layers):
            archive.writestr(ZipInfo(f"data/{number}.png"), encode_png(picture))
            stack.insert(0, Element("layer", name=printable(name), src=f"data/{number}.png", x="0", y="0"))
        archive.writestr(ZipInfo("stack.xml"), tostring(root, "utf-8", xml_declaration=True))
        archive.writestr(ZipInfo("mergedimage.png"), encode_print(Image.fromarray(merged), dpi, origin))
        archive.writestr(ZipInfo("Thumbnails/thumbnail.png"), encode_png(thumbnail(merged, 256)))
    return file.getvalue()
