"""Tracing and editing by hand: one drawing, a folder of them, or a value in motion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from parade.errors import ParadeError
from parade.ink.curves.bezier import Curves
from parade.ink.curves.tidying import with_room
from parade.ink.export.film import encode_gif, encode_webp
from parade.ink.export.origin import Origin
from parade.models.curves.editor import Editor
from parade.models.curves.rules import Rule
from parade.pipelines.curves.reading import CurveSource, drawings_in, read_curves
from parade.pipelines.curves.words import Request, RuleSource, listed, requests_of, word_of
from parade.pipelines.curves.writing import encoded, format_of, picture_of
from parade.pipelines.output import result_files, results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.curves import STILLS, EditSettings, TraceSettings
from parade.pipelines.sources import BUNDLED

FILMS = {"gif": encode_gif, "webp": encode_webp}
FILM_SIDE = 512
MAX_FILM_PIXELS = 400_000_000


@dataclass(frozen=True)
class Written:
    paths: list[Path]
    curves: int
    """How many there are in all the files."""
    rules: list[Rule]


def apply_rules(
    curves: Curves, rules: Sequence[RuleSource] | RuleSource, keep_canvas: bool = False
) -> Curves:
    """The curves after each rule in turn, on a canvas that has grown if they need it to."""
    if not (chosen := [request.rule for request in _still(requests_of(rules))]):
        return curves
    edited = Editor(curves, chosen).result()
    return edited if keep_canvas else with_room(curves, [edited])[0]


def trace_curves(
    source: CurveSource,
    out: str | Path,
    settings: TraceSettings | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Written:
    """Write a picture as an SVG of few Beziers, or a folder of pictures as a folder of those."""
    return edit_curves(
        source, out, (), EditSettings(**vars(settings or TraceSettings())), force=force, report=report
    )


def edit_curves(
    source: CurveSource,
    out: str | Path,
    rules: Sequence[RuleSource] | RuleSource,
    settings: EditSettings | None = None,
    match: str | Path | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Written:
    """Apply rules to a drawing, or to every drawing of a folder or a bundled character.

    `out` is then a folder, and otherwise an SVG or a PNG; or a GIF or a WebP, if a value is a range such as
    `rotate:-10..10`. With `match`, values that the rules leave open are those that best give that picture.
    """
    out, settings, requests = Path(out), settings or EditSettings(), requests_of(rules)
    inputs = [source, match, *listed(rules)]
    if isinstance(source, str | Path) and (
        Path(source).is_dir() or (source in BUNDLED and not Path(source).exists())
    ):
        if match or out.suffix.lower()[1:] in (*STILLS, *FILMS):
            raise ParadeError(
                f"{source}: this is many drawings. Give one file, or a folder to write to and no --match."
            )
        return _edit_all(source, out, [r.rule for r in _still(requests)], settings, inputs, force, report)
    is_film = not match and any(request.ends for request in requests)
    if not is_film and out.suffix.lower()[1:] in FILMS:
        raise ParadeError(f"{out}: an animation needs a rule with a range, as in rotate:-10..10.")
    ending, chosen = format_of(out, FILMS if is_film else STILLS), [request.rule for request in requests]
    with result_files([out], force, inputs) as (file,):
        curves = read_curves(source, settings, report)
        if match:
            from parade.pipelines.curves.matching import match_rules

            chosen = match_rules(curves, match, rules, settings.seed, report)
        if is_film:
            file.write_bytes(
                FILMS[ending](_frames(curves, requests, settings, report), settings.fps, origin_of(chosen))
            )
        else:
            curves = apply_rules(curves, chosen, settings.keep_canvas or bool(match))
            file.write_bytes(encoded(curves, ending, settings.size, origin_of(chosen)))
    return Written([out], len(curves), chosen)


def origin_of(rules: Sequence[Rule]) -> Origin:
    return {"rules": [word_of(rule) for rule in rules]}


def _still(requests: list[Request]) -> list[Request]:
    if any(request.ends for request in requests):
        raise ParadeError(
            "A range makes an animation of one drawing. Give one file and a .gif or .webp to write."
        )
    return requests


def _edit_all(
    source: str | Path,
    out: Path,
    rules: list[Rule],
    settings: EditSettings,
    inputs: Sequence[object],
    force: bool,
    report: Report,
) -> Written:
    paths, count = [], 0
    readers = drawings_in(source, settings, report)
    with results(out, force, inputs) as scratch:
        for name, read in counted(readers.items(), len(readers), "Editing" if rules else "Tracing", report):
            curves = read()
            try:
                curves = apply_rules(curves, rules, settings.keep_canvas)
            except ParadeError as error:
                raise ParadeError(f"{name}: {error}") from error
            paths.append(out / f"{name}.{settings.format}")
            (scratch / paths[-1].name).write_bytes(
                encoded(curves, settings.format, settings.size, origin_of(rules))
            )
            count += len(curves)
    return Written(paths, count, rules)


def _frames(
    curves: Curves, requests: list[Request], settings: EditSettings, report: Report
) -> list[Image.Image]:
    """Every range eased from its first value to its last, and back."""
    side, half = settings.size or FILM_SIDE, max(1, round(settings.seconds * settings.fps / 2))
    if side**2 * half > MAX_FILM_PIXELS:
        raise ParadeError("This animation would not fit in memory. Lower --size, --seconds or --fps.")
    editor, poses = Editor(curves, [request.rule for request in requests]), []
    for frame in counted(range(half + 1), half + 1, "Editing", report):
        share = (1 - math.cos(math.pi * frame / half)) / 2
        changes = [
            {name: np.float32((1 - share) * one.rule.values[name] + share * end) for name, end in one.ends}
            for one in requests
        ]
        poses.append(editor.result(changes))
    poses = poses if settings.keep_canvas else with_room(curves, poses)
    there = [
        Image.fromarray(picture_of(pose, side)) for pose in counted(poses, len(poses), "Animating", report)
    ]
    return there + there[-2:0:-1]
