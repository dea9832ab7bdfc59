"""Reading and writing single files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import cv2
import imageio.v3 as iio
import numpy as np
from PIL.Image import DecompressionBombError

from parade.errors import ParadeError
from parade.ink.picture import Picture, channels, narrowed, widened

MAX_PIXELS = 100_000_000
MAX_SIDE = 30_000
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp"}


def read_picture(path: Path) -> Picture:
    """The picture upright, in 8 bits, with as few channels as it needs."""
    if not path.is_file():
        raise ParadeError(f"{path}: there is no such file. Check the name.")
    too_large = ParadeError(
        f"{path}: the picture is over {MAX_PIXELS // 10**6} megapixels or {MAX_SIDE:,} px a side. Reduce it."
    )
    # An open file, since imageio takes some names for addresses or archives.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image: Any = iio.imopen(file, "r", plugin="pillow")
            with image:
                header = image.properties(index=0)
                if header.shape[0] * header.shape[1] > MAX_PIXELS or max(header.shape) > MAX_SIDE:
                    raise too_large
                facts = image.metadata(index=0, exclude_applied=False)
                if facts["mode"].startswith("I"):
                    deep = image.read(index=0)
                    rgba = widened((deep / 257).round().astype(np.uint8), 4)
                    rgba[deep == facts.get("transparency", -1), 3] = 0
                else:
                    rgba = image.read(index=0, mode="RGBA")
        except (OSError, ValueError, SyntaxError, EOFError) as error:
            if isinstance(error.__cause__, DecompressionBombError):
                raise too_large from error
            raise ParadeError(f"{path}: this is not a readable picture. Save it again as PNG.") from error
    return _upright(narrowed(rgba), facts.get("Orientation", 1))


def _upright(picture: Picture, orientation: int) -> Picture:
    """Apply EXIF orientation. imageio's own option flips the wrong axis of a converted grey picture."""
    if orientation in (5, 6, 7, 8):
        picture = picture.swapaxes(0, 1)
    rows, columns = (-1 if orientation in flips else 1 for flips in ((3, 4, 7, 8), (2, 3, 6, 7)))
    return np.ascontiguousarray(picture[::rows, ::columns])


def encode_png(picture: Picture) -> bytes:
    """With OpenCV, whose encoder is several times faster than Pillow's."""
    if channels(picture) > 1:
        picture = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR if channels(picture) == 3 else cv2.COLOR_RGBA2BGRA)
    return bytes(cv2.imencode(".png", picture)[1])


def write_png(path: Path, picture: Picture) -> None:
    write_bytes(path, encode_png(picture))


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write that becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid4().hex}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
