"""Warped variations of drawings, with no model."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from parade.augment.learned import Toward
from parade.augment.recipe import Recipe
from parade.augment.resample import place, warp_stages
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.files import encode_png, write_png
from parade.ink.geometry import Size
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.output import results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.recipes import recipe_for
from parade.pipelines.settings.vary import MORPH_FRAMES, VARIATIONS, VarySettings
from parade.pipelines.sources import Source, load
from parade.pipelines.workers import in_order

SHEET = 24
"""How many of the first results a preview sheet shows."""


def scaled(size: Size, longer: int | None) -> Size:
    """The size with its longer side set, if one is given."""
    scale = longer / max(size) if longer else 1
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def variation(
    character: Character, number: int, settings: VarySettings, recipe: Recipe | None = None
) -> Drawing:
    """Variation `number`, with all its stages. The drawings take turns.

    `recipe` is used as it is. Without one, it is what the settings ask for.
    """
    drawing = character.drawings[number % len(character.drawings)]
    recipe = recipe or recipe_for(settings, character.drawings, character.stages)
    warp = recipe.sample(np.random.default_rng([settings.seed, number]), settings.strength, drawing)
    placement = place(drawing, warp, scaled(drawing.size, settings.size))
    return Drawing(f"{drawing.name}-{number:04}", tuple(warp_stages(drawing, placement)))


def vary(
    source: Source,
    out: str | Path,
    settings: VarySettings | None = None,
    *,
    recipe: Recipe | None = None,
    force: bool = False,
    report: Report = ignore,
) -> list[Path]:
    """Write warped copies of a picture, or of a character's finished drawings."""
    character, settings = load(source), settings or VarySettings()
    recipe = recipe_for(settings, character.drawings, character.stages, recipe)
    with results(Path(out), force, [source]) as folder:
        names = _write(
            lambda i: variation(character, i, settings, recipe), settings.n or VARIATIONS, folder, report
        )
    return [Path(out, name) for name in names]


def morph(
    start: Source,
    end: Source,
    out: str | Path,
    settings: VarySettings | None = None,
    *,
    force: bool = False,
    report: Report = ignore,
) -> list[Path]:
    """Write one picture as it takes on another's shape, in even steps from 0 to the settings' strength."""
    (drawing, goal), settings = (_single(source) for source in (start, end)), settings or VarySettings()
    count, toward = settings.n or MORPH_FRAMES, Toward.of(goal)
    recipe, size = recipe_for(settings, recipe=toward), scaled(drawing.size, settings.size)

    def frame(number: int) -> Drawing:
        strength = settings.strength * (number / (count - 1) if count > 1 else 1)
        warp = recipe.sample(np.random.default_rng(settings.seed), strength, drawing)
        return Drawing(f"{drawing.name}-{number:04}", tuple(warp_stages(drawing, place(drawing, warp, size))))

    with results(Path(out), force, [start, end]) as folder:
        names = _write(frame, count, folder, report)
    return [Path(out, name) for name in names]


def _single(source: Source) -> Drawing:
    character = load(source)
    if len(character.drawings) > 1:
        raise ParadeError(f"{character.name}: a morph is between two pictures. Give one picture's file.")
    return character.drawings[0]


def _write(make: Callable[[int], Drawing], count: int, folder: Path, report: Report) -> list[str]:
    def write(number: int) -> tuple[str, list[Picture]]:
        drawing = make(number)
        (folder / f"{drawing.name}.png").write_bytes(encode_png(drawing.stages[-1]))
        return f"{drawing.name}.png", [thumbnail(drawing.stages[-1], 256)] if number < SHEET else []

    names, shown = zip(*counted(in_order(write, count), count, "Warping", report), strict=True)
    write_png(folder / "preview/sheet.png", contact_sheet([p for some in shown for p in some], 6))
    return list(names)
