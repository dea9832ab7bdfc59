"""Flat pictures, decoded by Pillow: upright, in sRGB and in 8 bits."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from os import cpu_count
from typing import IO, Any

import cv2
import imageio.v3 as iio
import numpy as np
from PIL import Image, ImageCms

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture, channels, narrowed, widened
from parade.ink.quiet import QUIET
from parade.ink.reading.limits import TOO_LARGE, Unusable, require_size

SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"BM", b"GIF8", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def is_raster(head: bytes) -> bool:
    """By a file's first bytes. Pillow knows more formats, some of which start other programs."""
    return head.startswith(SIGNATURES) or head[8:12] == b"WEBP" or head[4:8] == b"ftyp"


def raster_size(file: IO[bytes]) -> Size:
    """From the header alone."""
    with _opened(file) as image:
        height, width = image.properties(index=0).shape[:2]
    return width, height


def read_raster(file: IO[bytes]) -> Picture:
    """The first frame, with as few channels as it needs."""
    head = file.read(25)
    png_bits = head[24:] if head.startswith(SIGNATURES[0]) else b""
    with _opened(file) as image:
        facts = image.metadata(index=0, exclude_applied=False)
        mode, profile, key = facts["mode"], facts.get("icc_profile"), facts.get("transparency")
        if mode[0] in "IF" or (mode == "L" and key is not None):
            picture = _grey(image.read(index=0), key, png_bits)
        elif mode == "CMYK" and profile:
            inks = image.read(index=0)
            picture, profile = _in_srgb(Image.frombytes(mode, inks.shape[1::-1], inks), profile), None
        else:
            is_plain = mode in ("L", "RGB") and key is None
            picture = image.read(index=0, mode=None if is_plain else "RGBA")
        # Asked again, since Pillow turns a TIFF itself as it decodes it.
        orientation = image.metadata(index=0, exclude_applied=False).get("Orientation", 1)
    if profile:
        picture = _profiled(picture, profile)
    return _upright(narrowed(picture), orientation)


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[Any]:
    # An open file, since imageio takes some names for addresses or archives.
    file.seek(0)
    with QUIET:
        try:
            image: Any = iio.imopen(file, "r", plugin="pillow")
        except OSError as error:
            if isinstance(error.__cause__, Image.DecompressionBombError):
                raise Unusable(TOO_LARGE) from error
            raise
        with image:
            require_size(*image.properties(index=0).shape[:2])
            yield image


def _grey(values: Array, key: int | None, png_bits: bytes) -> Picture:
    """Grey of any depth, of which one value may stand for transparent."""
    if values.dtype.kind == "f":
        white = 1 if np.nanmax(values) < 2 else 255
    else:
        white = 255 if values.dtype == np.uint8 else 65535
    grey: Picture = (np.nan_to_num(values * np.float32(255 / white)).clip(0, 255) + 0.5).astype(np.uint8)
    if key is None:
        return grey
    # Pillow stretches 2 and 4 bit pixels to 8 bits, but not their key.
    if png_bits in (b"\x02", b"\x04") and key < 2 ** png_bits[0]:
        key *= 255 // (2 ** png_bits[0] - 1)
    return np.dstack([grey, grey, grey, (values != key) * np.uint8(255)])


def _profiled(picture: Picture, profile: bytes) -> Picture:
    """Grey or RGB values, converted from their profile. Alpha stays."""
    if profile[16:20] == b"GRAY":
        ramp = _in_srgb(Image.fromarray(np.arange(256, dtype=np.uint8)[None]), profile)[0, :, 1]
        colour = ramp[picture if picture.ndim == 2 else picture[..., :3]]
    else:
        colour = _in_srgb(Image.fromarray(widened(picture, 3)[..., :3]), profile)
    return np.dstack([colour, picture[..., 3]]) if channels(picture) == 4 else colour


def _in_srgb(image: Image.Image, profile: bytes) -> Picture:
    """As viewers do, this disregards a profile that is damaged or is for another kind of picture."""
    try:
        source = ImageCms.getOpenProfile(BytesIO(profile))
        if not ImageCms.getProfileDescription(source).startswith("sRGB IEC"):
            target, intent = ImageCms.createProfile("sRGB"), ImageCms.Intent.RELATIVE_COLORIMETRIC
            flags = ImageCms.Flags.BLACKPOINTCOMPENSATION | ImageCms.Flags.NOCACHE
            transform = ImageCms.buildTransform(source, target, image.mode, "RGB", intent, flags)
            # In strips and on all cores: it is the slowest part of reading a large photo.
            boxes = [(0, y, image.width, min(y + 256, image.height)) for y in range(0, image.height, 256)]
            with ThreadPoolExecutor(cpu_count()) as pool:
                return np.vstack(
                    list(pool.map(lambda box: np.asarray(transform.apply(image.crop(box))), boxes))
                )
    except ImageCms.PyCMSError:
        pass
    return np.array(image if image.mode == "RGB" else image.convert("RGB"))


def _upright(picture: Picture, orientation: int) -> Picture:
    """Apply EXIF orientation. imageio's own option flips the wrong axis of a converted grey picture."""
    if orientation in (5, 6, 7, 8):
        picture = cv2.transpose(picture)
    flip = {2: 1, 6: 1, 3: -1, 7: -1, 4: 0, 8: 0}.get(orientation)
    return picture if flip is None else cv2.flip(picture, flip)
