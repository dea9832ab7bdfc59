"""What was understood of a character's files, and what would spoil training."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.files import write_png
from parade.ink.geometry import bounds, spread
from parade.ink.layer import Layer
from parade.ink.proof import proof_sheet
from parade.ink.reading.layout import why_ignored
from parade.ink.reading.names import natural
from parade.ink.reading.survey import Survey
from parade.ink.render import render
from parade.pipelines.course import trainable
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.sources import ONE_STAGE, located, surveyed

VERSION = 1
FEW = 5
"""With fewer drawings than this, results repeat themselves."""
SHOWN = 60
"""The sheet has this many drawings at most."""


@dataclass(frozen=True)
class Account:
    """What became of one file."""

    path: str
    status: str
    """used, ignored, or unused: left out by `stages`, or part of a drawing that has a problem."""
    drawing: str | None = None
    stages: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Checked:
    name: str
    layout: str
    drawings: int
    stages: list[str]
    files: list[Account]
    notes: list[str]
    warnings: list[str]
    """Training would run, but give worse results."""
    problems: list[str]
    """Training would stop at these."""

    def as_json(self) -> dict[str, Any]:
        return {"version": VERSION, **asdict(self)}


def check(
    source: str | Path,
    out: str | Path | None = None,
    *,
    stages: str | Sequence[str] | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Checked:
    """Read as much as can be read, and write a sheet of it to `out`. Faults are listed, not raised."""
    root = located(source)
    if out is not None:
        _require_free(Path(out), root, force)
    return check_survey(surveyed(root, stages), root, out, report)


def check_survey(found: Survey, root: Path, out: str | Path | None, report: Report = ignore) -> Checked:
    """As `check`, for what was already read from `root`. The sheet replaces any file at `out`."""
    warnings, problems = list(found.doubts), list(found.faults)
    flaws: dict[str, list[str]] = {}
    for drawing in counted(found.drawings, len(found.drawings), "Tracing", report):
        for flaw in _flaws(drawing, found.stages):
            flaws.setdefault(flaw, []).append(drawing.name)
    warnings += [f"{', '.join(names)}: {flaw}" for flaw, names in flaws.items()]
    character = Character(found.name, tuple(found.stages), tuple(found.drawings))
    if found.drawings:
        warnings += _oddities(character)
    if found.drawings and len(found.stages) > 1:
        try:
            trainable(character)
        except ParadeError as error:
            problems.append(str(error))
    notes = list(found.notes)
    if out is not None and found.drawings:
        write_png(Path(out), proof_sheet(found.stages, found.drawings[:SHOWN]))
        notes += [f"The sheet shows the first {SHOWN} drawings."] * (len(found.drawings) > SHOWN)
    files = list(_accounts(root, root if root.is_dir() else root.parent, found))
    return Checked(
        found.name, found.layout, len(found.drawings), found.stages, files, notes, warnings, problems
    )


def _require_free(out: Path, root: Path, force: bool) -> None:
    if out.suffix.lower() != ".png" or out.is_dir():
        raise ParadeError(f"{out}: the sheet is a PNG file. Give a name such as sheet.png.")
    place = out.resolve()
    if root.resolve() in (place, *place.parents) and place.parent != root.resolve() / "preview":
        raise ParadeError(f"{out}: this is among the drawings, and would be read as one. Give another place.")
    if out.exists() and not force:
        raise ParadeError(f"{out}: this file exists. Give another name, or add --force to replace it.")


def _accounts(path: Path, root: Path, found: Survey, depth: int = 0) -> Iterator[Account]:
    name = path.relative_to(root).as_posix()
    if use := found.uses.get(path):
        yield Account(name, "used", use.drawing, use.stages, use.notes)
    elif depth and (reason := why_ignored(path)):
        yield Account(name, "ignored", notes=[reason])
    elif path.is_dir() and depth < 2:
        for entry in sorted(path.iterdir(), key=lambda entry: natural(entry.name)):
            yield from _accounts(entry, root, found, depth + 1)
    else:
        yield Account(name, "unused")


def _flaws(drawing: Drawing, stages: Sequence[str]) -> Iterator[str]:
    """Of one drawing by itself."""
    first = drawing.layers[0]
    if not len(first.strokes):
        return
    if not any(layer.is_colouring for layer in drawing.layers) and not drawing.is_line_art:
        yield "shading and texture are not learnt; new layers will be in plain lines."
    low, high = bounds(np.concatenate([layer.strokes.points for layer in drawing.layers]))
    if min(*low, *(drawing.size - high)) < 0.5 * drawing.pen.width + 1:
        yield "lines reach the edge of the canvas, and may be cut off. Leave a margin."
    if (side := float((high - low).max())) < 25 * max(drawing.pen.width, 4):
        yield (
            f"the figure is {side:.0f} px across with a {drawing.pen.width:.1f} px pen, so details will "
            "merge. Draw larger, or with a finer pen."
        )
    ink = render(first, drawing.size) > 0.5
    for name, layer in zip(stages[1:], drawing.layers[1:], strict=True):
        hidden = render(Layer(fills=layer.hides), drawing.size) > 0.5
        if (share := (ink & hidden).sum() / max(ink.sum(), 1)) > 0.25:
            yield f"{name} hides {share:.0%} of {stages[0]}. Check that the earlier lines did not move."


def _oddities(character: Character) -> Iterator[str]:
    """Of the drawings side by side."""
    drawings = [
        drawing for drawing in character.drawings if all(len(layer.points) for layer in drawing.layers)
    ]
    if len(character.stages) < 2:
        yield f"For training, {ONE_STAGE}"
    elif len(character.drawings) < FEW:
        yield f"With only {len(character.drawings)} of them, the drawings will repeat. Draw about nine."
    seen: dict[int, str] = {}
    for drawing in drawings:
        if (twin := seen.setdefault(hash(drawing.stages[-1].tobytes()), drawing.name)) != drawing.name:
            yield f"{drawing.name}: it is a copy of {twin}, and adds no variety. Remove it."
    if len(drawings) < 3:
        return
    shapes = np.array([np.diff(np.log(np.ptp(d.layers[0].points, axis=0) + 1))[0] for d in drawings])
    for drawing, shape in zip(drawings, shapes, strict=True):
        if min(abs(shape), abs(usual := np.median(shapes))) > 0.25 and shape * usual < 0:
            yield f"{drawing.name}: it may be on its side. Save every drawing the same way up."
    for index, name in enumerate(character.stages[1:], 1):
        lengths = np.array(
            [d.layers[index].strokes.length / (spread(d.layers[0].points) + 1) for d in drawings]
        )
        for drawing, ratio in zip(drawings, (lengths + 0.01) / (np.median(lengths) + 0.01), strict=True):
            if not 1 / 3 < ratio < 3:
                yield (
                    f"{drawing.name}: {name} has {ratio:.1f} times the usual length of line. "
                    "Check that it holds that layer and no other."
                )
