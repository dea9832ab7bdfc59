"""Finished characters, written to a folder."""

from dataclasses import dataclass, replace
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.export.page import INCH
from parade.ink.files import write_png
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.like import RELATIVES, draw_options, recall
from parade.pipelines.model import Model
from parade.pipelines.output import results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.base import MAX_SIZE
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.files import FORMATS, DrawFileSettings
from parade.pipelines.settings.vary import VARIATIONS
from parade.pipelines.sources import SketchSource, expanded
from parade.pipelines.vary import SHEET


@dataclass(frozen=True)
class Drawn:
    paths: list[Path]
    kept: float
    """The share of strokes that stand as drafted, because the generator broke their detail."""


def draw(
    model: Model | str | Path,
    out: str | Path,
    *sketches: SketchSource,
    settings: DrawSettings | None = None,
    like: str | Path | None = None,
    again: str | Path | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Drawn:
    """Write what `Model.draw` gives. `DrawFileSettings` also choose the format and the colours.

    `like` and `again` name a file that this model drew, to make close relatives of it or the very
    same character. Its settings hold, except for those that `settings` changes.
    """
    model, sources = model if isinstance(model, Model) else Model.load(model), expanded(sketches)
    wanted = _sized(DrawFileSettings(**vars(settings or DrawSettings())))
    _require_distinct(sources)
    if like and again:
        raise ParadeError("Give either --like or --again.")
    if earlier := like or again:
        recalled = recall(Path(earlier), model, sources, wanted)
        count = (wanted.n or RELATIVES) if like else 1
        characters = recalled.relatives(count, wanted.seed) if like else iter([recalled.again()])
        wanted = recalled.settings
    else:
        count = len(sources) * (wanted.n or 1) or wanted.n or VARIATIONS
        characters = model.draw(*sources, **draw_options(wanted))

    paths, strokes, kept = [], 0, 0
    shown: list[Picture] = []
    with results(Path(out), force, [*sources, earlier]) as folder:
        for finished in counted(characters, count, "Drawing", report):
            paths.append(Path(out, finished.name + FORMATS[wanted.format]))
            (folder / paths[-1].name).write_bytes(finished.encoded(wanted))
            strokes, kept = strokes + finished.strokes, kept + finished.kept
            if len(shown) < SHEET:
                shown.append(thumbnail(finished.coloured(wanted.colours()), 256))
        write_png(folder / "preview/sheet.png", contact_sheet(shown, 6))
    return Drawn(paths, kept / max(strokes, 1))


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
