"""Warped variations of drawings, with no model: single pictures, or all stages as a paired dataset."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from os import cpu_count
from pathlib import Path
from typing import TypeVar

import numpy as np

from parade.augment.recipe import EXPRESSIVE, Recipe
from parade.augment.resample import place, warp_stages
from parade.ink.drawing import Character, Drawing
from parade.ink.files import encode_png, write_png
from parade.ink.geometry import Size
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.output import results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.vary import DATASET_SAMPLES, DATASET_SIZE, VARIATIONS, VarySettings
from parade.pipelines.sources import Source, load

T = TypeVar("T")

SHEET = 24
"""How many of the first results a preview sheet shows."""


def scaled(size: Size, longer: int | None) -> Size:
    """The size with its longer side set, if one is given."""
    scale = longer / max(size) if longer else 1
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def variation(
    character: Character,
    number: int,
    settings: VarySettings,
    recipe: Recipe = EXPRESSIVE,
    square: bool = False,
) -> Drawing:
    """Variation `number`, with all its stages. The drawings take turns."""
    drawing = character.drawings[number % len(character.drawings)]
    warp = recipe.sample(np.random.default_rng([settings.seed, number]), settings.strength)
    size = scaled((max(drawing.size),) * 2 if square else drawing.size, settings.size)
    return Drawing(f"{drawing.name}-{number:04}", tuple(warp_stages(drawing, place(drawing, warp, size))))


def vary(
    source: Source,
    out: str | Path,
    settings: VarySettings | None = None,
    *,
    recipe: Recipe = EXPRESSIVE,
    force: bool = False,
    report: Report = ignore,
) -> list[Path]:
    """Write warped copies of a picture, or of a character's finished drawings."""
    character, settings = load(source), settings or VarySettings()
    count = settings.n or VARIATIONS
    with results(Path(out), force, [source]) as folder:

        def write(number: int) -> tuple[str, list[Picture]]:
            drawing = variation(character, number, settings, recipe)
            (folder / f"{drawing.name}.png").write_bytes(encode_png(drawing.stages[-1]))
            return drawing.name, [thumbnail(drawing.stages[-1], 256)] if number < SHEET else []

        names, shown = zip(*counted(in_order(write, count), count, "Warping", report), strict=True)
        write_png(folder / "preview/sheet.png", contact_sheet([p for some in shown for p in some], 6))
    return [Path(out, f"{name}.png") for name in names]


def dataset(
    source: Source,
    out: str | Path,
    settings: VarySettings | None = None,
    *,
    recipe: Recipe = EXPRESSIVE,
    force: bool = False,
    report: Report = ignore,
) -> Path:
    """Write square, aligned, warped stages as a standard folder."""
    character, given = load(source), settings or VarySettings()
    settings, count = replace(given, size=given.size or DATASET_SIZE), given.n or DATASET_SAMPLES
    with results(Path(out), force, [source]) as folder:
        stages = [folder / f"{number}-{name}" for number, name in enumerate(character.stages, 1)]
        for stage in stages:
            stage.mkdir()

        def write(number: int) -> list[Picture]:
            drawing = variation(character, number, settings, recipe, square=True)
            for stage, picture in zip(stages, drawing.stages, strict=True):
                (stage / f"{drawing.name}.png").write_bytes(encode_png(picture))
            return [thumbnail(picture, 256) for picture in drawing.stages] if number < SHEET // 2 else []

        shown = [p for some in counted(in_order(write, count), count, "Warping", report) for p in some]
        write_png(folder / "preview/sheet.png", contact_sheet(shown, 2 * len(stages)))
    return Path(out)


def in_order(work: Callable[[int], T], count: int) -> Iterator[T]:
    """`work(0)` to `work(count - 1)`, on all cores, with only a few in memory at a time."""
    numbers, workers = iter(range(count)), min(cpu_count() or 1, 8)
    with ThreadPoolExecutor(workers) as pool:
        while batch := list(islice(numbers, 8 * workers)):
            yield from pool.map(work, batch)
