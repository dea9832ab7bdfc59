"""A one-page vector PDF in sRGB."""

import io
import math

import pydyf  # type: ignore[import-untyped]

from parade.ink.export.origin import record
from parade.ink.export.page import INCH, Page, marks
from parade.ink.export.raster import srgb_profile
from parade.ink.picture import Colour

LONGEST = 14_400
"""The most units that a page's side may have. Past 200 inches, the unit grows instead."""


def encode_pdf(page: Page) -> bytes:
    unit = math.ceil(max(page.width, page.height) / INCH * 72 / LONGEST)
    scale = 72 / INCH / unit
    content = pydyf.Stream(compress=True)
    content.set_matrix(scale, 0, 0, -scale, 0, page.height * scale)
    content.set_line_cap(1)
    content.set_line_join(1)
    content.set_color_space("sRGB")
    content.set_color_space("sRGB", stroke=True)

    def use(colour: Colour, stroke: bool = False) -> None:
        content.set_color_special(None, stroke, *(level / 255 for level in colour))

    if page.ground:
        use(page.ground)
        content.rectangle(-1, -1, page.width + 2, page.height + 2)
        content.fill()
    for mark in (mark for _, found in marks(page) for mark in found):
        use(mark.colour, stroke=mark.width is not None)
        if mark.width is not None:
            content.set_line_width(mark.width)
        for path in mark.paths:
            content.stream.append(
                " l ".join(f"{x:.3f} {y:.3f}" for x, y in path.tolist()).replace("l", "m", 1)
            )
            content.stream.append("l" if len(path) > 1 else "m")
        if mark.width is None:
            content.fill(even_odd=True)
        else:
            content.stroke()

    document = pydyf.PDF()
    profile = pydyf.Stream([srgb_profile()], {"N": 3}, compress=True)
    for stream in (content, profile):
        document.add_object(stream)
    spaces = pydyf.Dictionary({"sRGB": pydyf.Array(["/ICCBased", profile.reference])})
    entries = {
        "Type": "/Page",
        "Parent": document.pages.reference,
        "MediaBox": pydyf.Array([0, 0, page.width * scale, page.height * scale]),
        "UserUnit": unit,
        "Contents": content.reference,
        "Resources": pydyf.Dictionary({"ColorSpace": spaces}),
    }
    document.add_page(pydyf.Dictionary(entries))
    document.info["Subject"] = pydyf.String(record(page.origin))
    file = io.BytesIO()
    document.write(file)
    return file.getvalue()
