"""Finished characters, written to a folder."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.export.page import INCH
from parade.ink.files import encode_png
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.jobs.fill import files_of, fill_folder
from parade.pipelines.jobs.job import Job, Notes, Piece
from parade.pipelines.like import RELATIVES, draw_options, recall
from parade.pipelines.model import Drawer, Model
from parade.pipelines.progress import Report, ignore
from parade.pipelines.settings.base import MAX_SIZE
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.files import FORMATS, DrawFileSettings
from parade.pipelines.settings.vary import VARIATIONS
from parade.pipelines.sources import SketchSource, expanded
from parade.pipelines.vary import SHEET
from parade.pipelines.workers import Workers

WORTH_A_WORKER = {"quick": 20, "paper": 200}
"""So many characters repay the seconds that a process takes to start, and to be sent the model."""

Takes = Callable[[int], tuple[str, int]]
"""From a result's number to its name and its take of one character."""


@dataclass(frozen=True)
class Drawn:
    folder: Path
    count: int
    kept: float
    """The share of strokes that stand as drafted, because the generator broke their detail."""

    @cached_property
    def paths(self) -> list[Path]:
        """Read from the folder when first asked for, since there may be a million."""
        return files_of(self.folder)


def draw(
    model: Model | str | Path,
    out: str | Path,
    *sketches: SketchSource,
    settings: DrawSettings | None = None,
    like: str | Path | None = None,
    again: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Drawn:
    """Write what `Model.draw` gives. `DrawFileSettings` also choose the format and the colours.

    `like` and `again` name a file that this model drew, to make close relatives of it or the very
    same character. Its settings hold, except for those that `settings` changes.

    The work is shared among `workers` processes, or the Dask `cluster` at an address; by default, among
    this machine's cores if it is long. The same call again makes only what is missing.
    """
    asked = Workers(workers, cluster)
    model, sources = model if isinstance(model, Model) else Model.load(model), expanded(sketches)
    wanted = _sized(DrawFileSettings(**vars(settings or DrawSettings())))
    _require_distinct(sources)
    if like and again:
        raise ParadeError("Give either --like or --again.")
    if earlier := like or again:
        recalled = recall(Path(earlier), model, sources, wanted)
        takes: Takes = partial(recalled.relative, wanted.seed) if like else recalled.again
        each = (wanted.n or RELATIVES) if like else 1
        job = _Characters(model, [*map(asked.seen, recalled.sketches)], recalled.settings, each, takes)
    else:
        each = wanted.n or (1 if sources else VARIATIONS)
        job = _Characters(model, [*map(asked.seen, sources)], wanted, each)
    total = fill_folder(job, Path(out), force, [*sources, earlier], asked, report)
    return Drawn(Path(out), job.count, total["kept"] / max(total["strokes"], 1))


class _Characters(Job):
    """A piece is one character. There are `each` of every sketch, or of the model's own drawings."""

    task = "Drawing"
    summaries = ("preview/sheet.png",)

    def __init__(
        self,
        model: Model,
        sketches: list[Path | Drawing],
        settings: DrawFileSettings,
        each: int,
        takes: Takes | None = None,
    ) -> None:
        self._model, self._settings, self._each, self._takes = model, settings, each, takes
        self._sketches: list[Path | Drawing | None] = [*sketches] or [None]
        self._recipe = model.recipe(settings, bool(sketches))
        self._latest: dict[int, Drawer] = {}
        self.count = len(self._sketches) * each

    def identity(self) -> object:
        first = self._takes and self._takes(0)
        return self._model.stored, self._sketches, self._settings, self._recipe, self._each, first

    def usual_workers(self, pieces: int) -> Workers:
        return Workers.processes(pieces // WORTH_A_WORKER[self._model.stored.preset])

    def piece(self, number: int, report: Report) -> Piece:
        settings, (turn, offset) = self._settings, divmod(number, self._each)
        if turn not in self._latest:
            drawing = DrawSettings(**draw_options(settings))
            self._latest = {turn: self._model.drawer(self._sketches[turn], drawing, self._recipe)}
        if self._takes:
            name, take = self._takes(offset)
            finished = replace(self._latest[turn](settings.first, take), name=name)
        else:
            finished = self._latest[turn](settings.first + offset, settings.take)
        return Piece(
            {finished.name + FORMATS[settings.format]: finished.encoded(settings)},
            {"shown": thumbnail(finished.coloured(settings.colours()), 256)} if number < SHEET else {},
            {"strokes": int(finished.strokes), "kept": int(finished.kept)},
        )

    def summarise(self, notes: Iterator[Notes], folder: Path) -> None:
        shown = [noted["shown"] for noted in notes if noted]
        (folder / self.summaries[0]).write_bytes(encode_png(contact_sheet(shown, 6)))


def _sized(settings: DrawFileSettings) -> DrawFileSettings:
    """With as many pixels as the print needs, unless they are given."""
    if settings.size or not settings.print_mm or settings.format not in ("png", "ora"):
        return settings
    size = round(settings.print_mm / INCH * settings.dpi)
    if not 16 <= size <= MAX_SIZE:
        raise ParadeError(
            f"{settings.print_size} at {settings.dpi:g} DPI is {size:,} px, outside 16 to {MAX_SIZE:,}. "
            "Change --dpi, or use --format pdf or svg."
        )
    return replace(settings, size=size)


def _require_distinct(sources: list[Path | Drawing]) -> None:
    seen: dict[str, Path | str] = {}
    for source in sources:
        stem, label = (source.name, source.name) if isinstance(source, Drawing) else (source.stem, source)
        if stem.casefold() in seen:
            raise ParadeError(
                f"{label}: its result would replace that of {seen[stem.casefold()]}. Rename one."
            )
        seen[stem.casefold()] = label
