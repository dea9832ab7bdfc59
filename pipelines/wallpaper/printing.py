"""Wallpaper as files for print, with a proof of how it joins."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from parade.errors import ParadeError
from parade.ink.export.page import INCH, Page
from parade.ink.export.pdf import encode_pdf
from parade.ink.export.raster import encode_print, page_image
from parade.ink.export.svg import encode_svg
from parade.pipelines.cast import Cast, CastSource
from parade.pipelines.jobs.fill import fill_files
from parade.pipelines.jobs.job import Job, Notes, Piece
from parade.pipelines.progress import Report, ignore
from parade.pipelines.settings.scene import WallpaperSettings
from parade.pipelines.wallpaper.design import design, origin_of
from parade.pipelines.workers import Workers

MAX_PIXELS = 400_000_000
PROOF = 2400
"""A proof's longer side in pixels."""
WORTH_A_WORKER = 2
"""So many panels repay the seconds that a process takes to start."""


@dataclass(frozen=True)
class Wallpaper:
    paths: list[Path]
    proof: Path


def wallpaper(
    out: str | Path,
    *sources: CastSource,
    settings: WallpaperSettings | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Wallpaper:
    """Write a tile or a panel to `out`, or `panels` as `<stem>-<number>`, and a proof beside it.

    Each source is a model, drawings, or finished pictures. The name's ending chooses PNG, SVG or PDF.

    Panels are shared among `workers` processes, or the Dask `cluster` at an address; by default, among
    this machine's cores if there are several. After a kill, the same call makes only the missing ones.
    """
    out, settings = Path(out), settings or WallpaperSettings()
    suffix, asked = out.suffix.lower(), Workers(workers, cluster)
    if suffix not in (".png", ".svg", ".pdf"):
        raise ParadeError(f"{out}: wallpaper is written as .png, .svg or .pdf. End the name so.")
    if suffix == ".png" and _pixels(settings) > MAX_PIXELS:
        raise ParadeError(
            f"{out}: it would be over {MAX_PIXELS // 10**6} megapixels. Lower --dpi, or use .pdf."
        )
    numbers = settings.numbers or range(1)
    paths = [out.with_stem(f"{out.stem}-{number}") for number in numbers] if settings.panels else [out]
    proof = out.with_name(out.stem + ("" if suffix == ".png" else f"-{suffix[1:]}") + "-proof.png")
    job = _Panels(Cast(sources, settings), settings, [path.name for path in paths], proof.name)
    fill_files(job, [*paths, proof], force, sources, asked, report)
    return Wallpaper(paths, proof)


class _Panels(Job):
    """A piece is one panel, or the tile."""

    task = "Printing"

    def __init__(self, cast: Cast, settings: WallpaperSettings, names: list[str], proof: str) -> None:
        self._cast, self._settings, self._names = cast, settings, names
        self._suffix, self._numbers = Path(names[0]).suffix.lower(), settings.numbers or range(1)
        self._across, self._down = (len(names), 1) if settings.numbers else (3, 3)
        width, height = settings.size_mm
        self._proof_dpi = PROOF * INCH / max(self._across * width, self._down * height)
        self.count, self.summaries = len(names), (proof,)

    def identity(self) -> object:
        return [supply.identity() for supply in self._cast.supplies], self._settings, self._names

    def usual_workers(self, pieces: int) -> Workers:
        """Together they hold no more pixels than one panel may have."""
        room = MAX_PIXELS / _pixels(self._settings) if self._suffix == ".png" else pieces
        return Workers.processes(int(min(pieces // WORTH_A_WORKER, room)))

    def piece(self, number: int, report: Report) -> Piece:
        page = design(self._cast, self._settings, self._numbers[number], report)
        content = _encoded(page, self._suffix, self._settings.dpi)
        return Piece({self._names[number]: content}, {"shown": np.asarray(page_image(page, self._proof_dpi))})

    def summarise(self, notes: Iterator[Notes], folder: Path) -> None:
        shown = [noted["shown"] for noted in notes]
        joined = np.tile(np.hstack(shown), (self._down, self._across // len(shown), 1))
        origin = origin_of(self._cast, self._settings, self._numbers[-1])
        (folder / self.summaries[0]).write_bytes(
            encode_print(Image.fromarray(joined), self._proof_dpi, origin)
        )


def _pixels(settings: WallpaperSettings) -> float:
    return math.prod(settings.size_mm) * (settings.dpi / INCH) ** 2


def _encoded(page: Page, suffix: str, dpi: float) -> bytes:
    if suffix == ".png":
        return encode_print(page_image(page, dpi), dpi, page.origin)
    return encode_svg(page) if suffix == ".svg" else encode_pdf(page)
