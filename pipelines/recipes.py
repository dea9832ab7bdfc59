"""From what a user asks for, in words or in a TOML file, to a recipe."""

from collections.abc import Sequence
from pathlib import Path

from parade.augment.local import KeepShapes, Only, Pinned
from parade.augment.places import Place
from parade.augment.recipe import EXPRESSIVE, Recipe, Scaled, Steps
from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.pipelines.settings.base import read_toml
from parade.pipelines.settings.vary import WarpSettings
from parade.pipelines.steps import Reader, learned_from, listed

VERSION = 1
UNDERTONE = Scaled(EXPRESSIVE, 0.4)
"""Follows an expression, so that a sheet of fat giraffes is not one fat giraffe many times."""


def recipe_for(
    settings: WarpSettings,
    drawings: Sequence[Drawing] = (),
    stages: Sequence[str] = (),
    recipe: Recipe | None = None,
) -> Recipe:
    """The recipe that the settings ask for: their expressions, then the random variety.

    `drawings` are what learned warps learn from, and `stages` are the names that a place may have.
    `recipe` takes the place of the default variety, as the settings' own recipe file does.
    """
    reader = Reader(tuple(drawings), tuple(stages), Path())
    words = [reader.word(word) for word in listed(settings.expression)]
    local, whole = ([w for w in words if isinstance(w, Only) == wanted] for wanted in (True, False))
    variety = [read_recipe(settings.recipe_file, drawings, stages)] if settings.recipe_file else []
    variety += [recipe] if recipe else []
    if settings.learned is not None:
        variety.insert(0, learned_from(tuple(drawings), settings.learned))
    if not variety and (whole or not local):
        variety = [UNDERTONE if whole else EXPRESSIVE]
    pins = tuple(reader.place(pin) for pin in listed(settings.pins))
    return _wrapped([*local, *whole, *variety], pins, settings.keep_shapes)


def read_recipe(path: str | Path, drawings: Sequence[Drawing] = (), stages: Sequence[str] = ()) -> Recipe:
    """A TOML file of `[[step]]` tables. Mask pictures are looked for beside it."""
    table = read_toml(path)
    try:
        if table.pop("version", VERSION) != VERSION:
            raise ParadeError(f"this program reads version {VERSION} of recipes. Install a newer one.")
        steps, keep_shapes = table.pop("step", None), table.pop("keep_shapes", False)
        if not isinstance(steps, list) or table.keys() - {"pins"} or not isinstance(keep_shapes, bool):
            raise ParadeError(
                "a recipe holds [[step]] tables and, above them, only pins and keep_shapes = true."
            )
        reader = Reader(tuple(drawings), tuple(stages), Path(path).parent)
        pins = tuple(reader.place(pin) for pin in listed(table.get("pins", "")))
        return _wrapped([reader.recipe(step) for step in steps], pins, keep_shapes)
    except ParadeError as error:
        raise ParadeError(f"{path}: {error}") from error


def _wrapped(steps: list[Recipe], pins: tuple[Place, ...], keep_shapes: bool) -> Recipe:
    recipe = steps[0] if len(steps) == 1 else Steps(tuple(steps))
    recipe = Pinned(recipe, pins) if pins else recipe
    return KeepShapes(recipe) if keep_shapes else recipe
