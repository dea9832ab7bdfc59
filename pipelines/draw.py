"""Finished characters, written to a folder."""

from dataclasses import asdict, dataclass
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.files import write_png
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.model import Model
from parade.pipelines.output import results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.draw import DrawSettings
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
    force: bool = False,
    report: Report = ignore,
) -> Drawn:
    """Write what `Model.draw` gives, each as `<name>.png`."""
    model, settings = model if isinstance(model, Model) else Model.load(model), settings or DrawSettings()
    sources = expanded(sketches)
    _require_distinct(sources)
    count = len(sources) * (settings.n or 1) or settings.n or VARIATIONS
    paths, strokes, kept = [], 0, 0
    shown: list[Picture] = []
    with results(Path(out), force, sources) as folder:
        for finished in counted(model.draw(*sources, **asdict(settings)), count, "Drawing", report):
            finished.save(folder / f"{finished.name}.png")
            paths.append(Path(out, f"{finished.name}.png"))
            strokes, kept = strokes + finished.strokes, kept + finished.kept
            if len(shown) < SHEET:
                shown.append(thumbnail(finished.picture, 256))
        write_png(folder / "preview/sheet.png", contact_sheet(shown, 6))
    return Drawn(paths, kept / strokes)


def _require_distinct(sources: list[Path | Drawing]) -> None:
    seen: dict[str, Path | str] = {}
    for source in sources:
        stem, label = (source.name, source.name) if isinstance(source, Drawing) else (source.stem, source)
        if stem.casefold() in seen:
            raise ParadeError(
                f"{label}: its result would replace that of {seen[stem.casefold()]}. Rename one."
            )
        seen[stem.casefold()] = label
