"""From whatever a user names to curves."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np

from parade.errors import ParadeError
from parade.ink.curves.bezier import Curves
from parade.ink.curves.edges import Scene
from parade.ink.curves.lines import curves_of
from parade.ink.drawing import Drawing
from parade.ink.figure import Figure
from parade.ink.files import read_picture
from parade.ink.folder import pictures_in
from parade.ink.layer import Layer
from parade.ink.lift import figure_in
from parade.ink.painted import lifted
from parade.ink.picture import (
    Picture,
    difference,
    ink_of,
    paper_colour,
    resized,
    rgb_of,
    size_of,
)
from parade.ink.reading.formats import markup_in
from parade.ink.reading.limits import naming
from parade.ink.reading.names import stem_of
from parade.ink.reading.pages import read_document
from parade.ink.reading.svg import SVG, checked_svg, drawn
from parade.ink.reading.vectors import read_vectors
from parade.ink.sheet import thumbnail
from parade.pipelines.curves.writing import picture_of
from parade.pipelines.finished import Finished
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.curves import TraceSettings
from parade.pipelines.sources import load, located

CurveSource: TypeAlias = str | Path | Curves | Finished

MAX_LINES = 5_000
"""Of separate marks in a picture that is traced as a drawing."""
MISSING = 0.02
"""An SVG's shapes are used if they give all but this share of its picture."""
SURVEY = 512


def read_curves(
    source: CurveSource, settings: TraceSettings | None = None, report: Report = ignore
) -> Curves:
    """An SVG's own shapes, a drawing's centre lines, or the edges in a photo or a painting.

    The layers of an SVG, ORA or PSD, or of a character that a model drew, keep their names.
    """
    settings = settings or TraceSettings()
    if isinstance(source, Curves):
        return source
    if isinstance(source, Finished):
        return curves_of(source.figure, size_of(source.sketch), settings.tolerance)
    path = Path(source)
    if path.is_dir():
        raise ParadeError(f"{path}: this is a folder. Give one picture.")
    if settings.method == "auto" and path.is_file() and (curves := _vectors(path, report)):
        return curves
    if settings.method in ("auto", "lines") and (curves := _lines(path, settings)):
        return curves
    scene = Scene.of(read_picture(path))
    subject = None if settings.method == "edges" else scene.subject()
    if subject is not None and settings.method == "auto":
        is_clear = scene.stands_clear(subject)
        subject = subject if is_clear else None
        said = (
            "its subject alone; --method edges keeps the ground"
            if is_clear
            else "all of it; --method subject drops the ground"
        )
        report(Progress("Tracing", 0, f"{path} is not line art. Tracing the edges of {said}."))
    if curves := scene.curves(subject, settings.detail, settings.tolerance):
        return curves
    raise ParadeError(
        f"{path}: no lines or edges were found. Give a picture with more contrast, or try --method edges."
    )


def drawings_in(
    source: str | Path, settings: TraceSettings, report: Report
) -> dict[str, Callable[[], Curves]]:
    """By name, a reader for each picture in a folder, or for each drawing of a character in stages."""
    folder = located(source)
    if any(path.is_dir() and path.name != "preview" for path in folder.glob("[!._]*")):
        character = load(source)
        return {one.name: partial(_staged, one, character.stages, settings) for one in character.drawings}
    return {
        stem_of(path): partial(read_curves, path, settings, report) for path in pictures_in(folder).values()
    }


def _vectors(path: Path, report: Report) -> Curves | None:
    """None unless this is an SVG whose shapes are the whole picture."""
    with naming(path):
        if not (markup := markup_in(path)):
            return None
        root = checked_svg(markup)
        if not (curves := read_vectors(root)):
            return None
        theirs = rgb_of(drawn(root, SURVEY))
    ours = resized(rgb_of(picture_of(curves, SURVEY, is_clear=True)), size_of(theirs))
    wrong = cv2.erode((difference(ours, theirs) > 96).view(np.uint8), np.ones((2, 2), np.uint8))
    if wrong.sum() <= MISSING * (ink_of(theirs) > 0.5).sum():
        if any(node.tag in (SVG + "text", SVG + "image") for node in root.iter()):
            report(Progress("Tracing", 0, f"The text and pictures in {path} are left out."))
        return curves
    note = f"{path} has text, pictures, clips, dashes or gradients, so its picture is traced."
    report(Progress("Tracing", 0, note))
    return None


def _lines(path: Path, settings: TraceSettings) -> Curves | None:
    document, is_asked = read_document(path), settings.method == "lines"
    picture = document.whole.inked().picture
    if not is_asked and not _is_flat(picture):
        return None
    if cv2.connectedComponents(document.whole.marks.view(np.uint8))[0] > MAX_LINES:
        if not is_asked:
            return None
        raise ParadeError(f"{path}: it has over {MAX_LINES:,} marks. Clean it, or use --method edges.")
    if len(document.names) > 1:
        # Layers that are not stages of a drawing are one picture.
        with suppress(ParadeError):
            if (character := load(path)).drawings[0].is_line_art:
                return _staged(character.drawings[0], character.stages, settings)
    drawing = Drawing(stem_of(path), (picture,))
    figure = figure_in(drawing)
    if not figure and (painted := lifted(picture)):
        figure = Figure({"lines": painted.lines})
    if not figure and is_asked:
        figure = Figure({"lines": drawing.layers[0]}, paper=paper_colour(picture))
        _require_lines(figure.ink, path)
    return curves_of(figure, drawing.size, settings.tolerance) if figure else None


def _staged(drawing: Drawing, stages: tuple[str, ...], settings: TraceSettings) -> Curves:
    _require_lines(Layer.joined(drawing.layers), drawing.name)
    figure = Figure.of(dict(zip(stages, drawing.layers, strict=True)), paper_colour(drawing.stages[0]))
    return curves_of(figure, drawing.size, settings.tolerance)


def _require_lines(ink: Layer, name: object) -> None:
    if not len(ink.strokes):
        raise ParadeError(f"{name}: no lines were found. Try --method edges.")


def _is_flat(picture: Picture) -> bool:
    """Whether it is mostly even colour and sharp edges, with little shading or texture."""
    small = thumbnail(picture, min(SURVEY, max(size_of(picture))))
    change = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, None)
    change = difference(change, np.zeros_like(change))
    is_shaded = (change > 8) & (cv2.dilate(change, None) < 64)
    is_crisp = is_shaded.sum() < 0.2 * (change > 8).sum() or is_shaded.mean() < 0.005
    return bool(is_crisp and (change > 8).mean() < 0.75)
