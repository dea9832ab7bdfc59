"""Wallpaper as files for print, with a proof of how it joins."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from parade.errors import ParadeError
from parade.ink.export.page import INCH, Page
from parade.ink.export.pdf import encode_pdf
from parade.ink.export.raster import encode_print, page_image
from parade.ink.export.svg import encode_svg
from parade.ink.picture import Picture
from parade.pipelines.cast import Cast, CastSource
from parade.pipelines.output import result_files
from parade.pipelines.progress import Report, ignore
from parade.pipelines.settings.scene import WallpaperSettings
from parade.pipelines.wallpaper.design import design

MAX_PIXELS = 400_000_000
PROOF = 2400
"""A proof's longer side in pixels."""


@dataclass(frozen=True)
class Wallpaper:
    paths: list[Path]
    proof: Path


def wallpaper(
    out: str | Path,
    *sources: CastSource,
    settings: WallpaperSettings | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Wallpaper:
    """Write a tile or a panel to `out`, or `panels` as `<stem>-<number>`, and a proof beside it.

    Each source is a model, drawings, or finished pictures. The name's ending chooses PNG, SVG or PDF.
    """
    out, settings = Path(out), settings or WallpaperSettings()
    suffix, (width, height) = out.suffix.lower(), settings.size_mm
    if suffix not in (".png", ".svg", ".pdf"):
        raise ParadeError(f"{out}: wallpaper is written as .png, .svg or .pdf. End the name so.")
    if suffix == ".png" and width * height * (settings.dpi / INCH) ** 2 > MAX_PIXELS:
        raise ParadeError(
            f"{out}: it would be over {MAX_PIXELS // 10**6} megapixels. Lower --dpi, or use .pdf."
        )
    numbers = settings.numbers or range(1)
    paths = [out.with_stem(f"{out.stem}-{number}") for number in numbers] if settings.panels else [out]
    proof = out.with_name(out.stem + ("" if suffix == ".png" else f"-{suffix[1:]}") + "-proof.png")
    across, down = (len(numbers), 1) if settings.numbers else (3, 3)
    proof_dpi = PROOF * INCH / max(across * width, down * height)

    with result_files([*paths, proof], force, sources) as files:
        cast = Cast(sources, settings)
        shown: list[Picture] = []
        for file, number in zip(files, numbers, strict=False):
            page = design(cast, settings, number, report)
            file.write_bytes(_encoded(page, suffix, settings.dpi))
            shown.append(np.asarray(page_image(page, proof_dpi)))
        joined = np.hstack(shown) if settings.numbers else np.tile(shown[0], (down, across, 1))
        files[-1].write_bytes(encode_print(Image.fromarray(joined), proof_dpi, page.origin))
    return Wallpaper(paths, proof)


def _encoded(page: Page, suffix: str, dpi: float) -> bytes:
    if suffix == ".png":
        return encode_print(page_image(page, dpi), dpi, page.origin)
    return encode_svg(page) if suffix == ".svg" else encode_pdf(page)
