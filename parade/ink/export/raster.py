"""Pages as pixels, and PNG with its resolution, colour space and origin."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageCms
from PIL.PngImagePlugin import PngInfo

from parade.ink.export.origin import KEY, Origin, record
from parade.ink.export.page import INCH, Page
from parade.ink.geometry import Frame


def page_image(page: Page, dpi: float) -> Image.Image:
    """RGB, or RGBA if there is no ground. Each figure is inked at this resolution, never enlarged."""
    width, height = page.pixels(dpi)
    image = Image.new("RGB" if page.ground else "RGBA", (width, height), page.ground or 0)
    for placed in page.placed:
        low, high = (corner * (dpi / INCH) for corner in placed.figure.box)
        x, y, right, bottom = (int(edge) for edge in (*np.floor(low - 2), *np.ceil(high + 2)))
        figure = placed.figure.framed(Frame(dpi / INCH, -x, -y))
        sprite = Image.fromarray(figure.picture((right - x, bottom - y)))
        corner = x + placed.across * width, y + placed.down * height
        if page.ground:
            image.paste(sprite, corner, sprite)
        else:
            image.alpha_composite(sprite, corner)
    return image


def encode_print(image: Image.Image, dpi: float, origin: Origin) -> bytes:
    chunks = PngInfo()
    chunks.add_text(KEY, record(origin))
    chunks.add(b"sRGB", b"\0")
    # Pillow writes the profile in place of that chunk. A grey picture cannot have an RGB profile.
    profile = None if image.mode == "L" else srgb_profile()
    file = io.BytesIO()
    image.save(file, "PNG", dpi=(dpi, dpi), pnginfo=chunks, icc_profile=profile, compress_level=3)
    return file.getvalue()


@cache
def srgb_profile() -> bytes:
    """With a fixed date in its header, so that the same picture is the same file."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return bytes(profile[:24] + np.array([2000, 1, 1, 0, 0, 0], ">u2").tobytes() + profile[36:])
