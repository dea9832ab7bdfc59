"""Which reader a file needs. Its content decides, whatever its name says."""

import gzip
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.picture import Picture
from parade.ink.reading.archive import read_archive
from parade.ink.reading.limits import MAX_XML, Unusable
from parade.ink.reading.psd import read_psd
from parade.ink.reading.raster import is_raster, read_raster
from parade.ink.reading.stack import Stack
from parade.ink.reading.svg import read_svg

SUFFIXES = "png apng jpg jpeg jpe jfif bmp gif tif tiff webp heic heif avif svg svgz psd psb ora kra"
PICTURE_SUFFIXES = {f".{suffix}" for suffix in SUFFIXES.split()}
FOREIGN = {
    b"%PDF": "this is a PDF or Illustrator file. Export it as SVG or PNG.",
    b"%!PS": "this is a PostScript file. Export it as SVG or PNG.",
    b"gimp xcf": "this is GIMP's own format. Export it as OpenRaster (.ora).",
    b"CSFCHUNK": "this is Clip Studio's own format. Save a copy as PSD.",
}


def is_picture(path: Path) -> bool:
    """By its name or, failing that, its first bytes."""
    if not path.is_file():
        return False
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return True
    with path.open("rb") as file:
        head = file.read(12)
    return is_raster(head) or head.startswith((b"8BPS", b"PK\3\4", *FOREIGN))


def decoded(path: Path) -> Picture | Stack:
    """Call this, and use its result, inside `limits.naming`."""
    if not path.is_file():
        raise ParadeError(f"{path}: there is no such file. Check the name.")
    with path.open("rb") as file:
        head = file.read(256)
        file.seek(0)
        if is_raster(head):
            return read_raster(file)
        if head.startswith(b"8BPS"):
            return read_psd(file.read())
        if head.startswith(b"PK\3\4"):
            return read_archive(file.read())
    if markup := markup_in(path):
        return read_svg(markup)
    advice = next((advice for start, advice in FOREIGN.items() if head.startswith(start)), None)
    raise Unusable(advice or "this is not a readable picture. Save it again as PNG.")


def markup_in(path: Path) -> bytes | None:
    """The content of a file that is XML, or packed as an SVGZ is."""
    with path.open("rb") as file:
        head = file.read(256)
        file.seek(0)
        if head.startswith(b"\x1f\x8b"):
            return gzip.GzipFile(fileobj=file).read(MAX_XML + 1)
        return (
            file.read(MAX_XML + 1) if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<") else None
        )
