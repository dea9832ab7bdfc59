"""Each step and place of a recipe, read from a word or from plain data, and written as plain data."""

import os
from dataclasses import MISSING, dataclass, fields, replace
from functools import lru_cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from parade.augment.expressions import Expression
from parade.augment.foreign import Albumentation, ElasticDeform, albumentations
from parade.augment.learned import Learned, Toward
from parade.augment.local import KeepShapes, Only, Pinned
from parade.augment.places import PARTS, Mask, Part, Place, Point, Stage
from parade.augment.recipe import Affine, Elastic, Homeomorphism, Recipe, Scaled, Standing, Steps, ThinPlate
from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.files import read_picture
from parade.ink.picture import FAINT, flattened, widened
from parade.ink.quiet import QUIET

MAX_DEPTH = 32
KINDS: dict[str, Any] = {
    "affine": Affine,
    "albumentations": Albumentation,
    "elastic": Elastic,
    "elasticdeform": ElasticDeform,
    "expression": Expression,
    "homeomorphism": Homeomorphism,
    "keep_shapes": KeepShapes,
    "learned": Learned,
    "only": Only,
    "pinned": Pinned,
    "scaled": Scaled,
    "standing": Standing,
    "steps": Steps,
    "thin_plate": ThinPlate,
    "toward": Toward,
}
PLACES: dict[str, Any] = {"mask": Mask, "part": Part, "point": Point, "stage": Stage}
_TYPES: dict[Any, Any] = {float: Real, int: Integral, str: str}


def as_data(value: Any) -> Any:
    """A recipe as JSON's types, which `from_data` reads. A class of the user's own is only named."""
    if isinstance(value, tuple | list):
        return [as_data(item) for item in value]
    if not isinstance(value, Recipe | Place):
        return value
    kind = next((name for name, known in (KINDS | PLACES).items() if type(value) is known), None)
    if isinstance(value, Albumentation):
        return {"kind": kind, "saved": albumentations().to_dict(value.transform, "warn")["transform"]}
    if kind is None:
        return {"kind": f"custom {type(value).__name__}"}
    known: Any = value
    return {"kind": kind} | {field.name: as_data(getattr(value, field.name)) for field in fields(known)}


def from_data(data: Any) -> Recipe:
    return Reader((), (), Path()).recipe(data)


def listed(value: Any) -> list[Any]:
    """The items of a list, or of a text with commas between them."""
    items = value if isinstance(value, list) else str(value).split(",")
    return [item.strip() if isinstance(item, str) else item for item in items if str(item).strip()]


def _mask(path: Path) -> Mask:
    """Paint is whatever is not transparent or, in an opaque picture, not white."""
    picture = widened(read_picture(path), 4)
    is_opaque = picture[..., 3].min() > FAINT
    painted = flattened(picture).min(2) < 255 - FAINT if is_opaque else picture[..., 3] > FAINT
    if painted.all() or not painted.any():
        raise ParadeError(
            f"{path}: this mask marks all or nothing. Paint the place on white or on transparency."
        )
    return Mask.of(painted)


@lru_cache(1)
def learned_from(drawings: tuple[Drawing, ...], novelty: float) -> Learned:
    return Learned.of(drawings, novelty)


@dataclass(frozen=True)
class Reader:
    """It knows the drawings that warps learn from, their stages' names, and the folder of masks."""

    drawings: tuple[Drawing, ...]
    stages: tuple[str, ...]
    folder: Path
    depth: int = 0

    def word(self, text: str) -> Recipe:
        """`name[:strength][@place]`."""
        word, at, where = text.partition("@")
        name, colon, strength = word.partition(":")
        try:
            expression = Expression(name.strip().casefold(), float(strength) if colon else 1.0)
        except ValueError as error:
            raise ParadeError(
                f"{text!r}: the strength is not a number. Write it as in fat:0.5@tail."
            ) from error
        return Only(expression, self.place(where.strip())) if at else expression

    def place(self, given: Any) -> Place:
        if isinstance(given, dict):
            place: Place = self._built(dict(given), PLACES)
            return place
        text, layers = str(given), [stage.casefold() for stage in self.stages]
        if text.casefold() in layers:
            return Stage(layers.index(text.casefold()) + 1)
        if text.casefold() in PARTS:
            return Part(text.casefold())
        if os.path.isfile(self.folder / text):  # noqa: PTH113 (pathlib raises an error for a long text)
            return _mask(self.folder / text)
        try:
            return Point(*map(float, text.split("/")))
        except (ValueError, TypeError) as error:
            raise ParadeError(
                f"There is no place {text!r}. Give one of {', '.join([*PARTS, *self.stages])}, "
                "a point such as 0.8/0.5, or a mask picture."
            ) from error

    def recipe(self, given: Any) -> Recipe:
        if not isinstance(given, dict):
            raise ParadeError(f"{given!r} is not a step. Write each as a [[step]] table with a kind.")
        if self.depth > MAX_DEPTH:
            raise ParadeError(f"steps are nested over {MAX_DEPTH} deep. List them one after another.")
        table = dict(given)
        only = table.pop("only", None)
        if table.get("kind") == "albumentations":
            recipe: Recipe = _albumentation(table)
        elif table.get("kind") == "learned" and "outlines" not in table:
            recipe = self._built(table | {"outlines": learned_from(self.drawings, 1.0).outlines}, KINDS)
        else:
            recipe = self._built(table, KINDS)
        return recipe if only is None else Only(recipe, self.place(only))

    def _built(self, table: dict[str, Any], kinds: dict[str, Any]) -> Any:
        kind = table.pop("kind", None)
        if not isinstance(kind, str) or kind not in kinds:
            raise ParadeError(f"kind is {kind!r}; choose from {', '.join(kinds)}.")
        known: dict[str, Any] = {field.name: field for field in fields(kinds[kind])}
        for key, value in table.items():
            if key not in known:
                raise ParadeError(f"{kind} has no setting {key!r}. Choose from {', '.join(known)}.")
            if isinstance(value, bool) or not isinstance(value, _TYPES.get(known[key].type, object)):
                raise ParadeError(
                    f"{key} of {kind} is {value!r}; give a value of type {known[key].type.__name__}."
                )
        for key in (key for key, field in known.items() if field.default is MISSING and key not in table):
            raise ParadeError(f"{kind} needs a {key}. Add it.")
        inner = replace(self, depth=self.depth + 1)
        return kinds[kind](**{key: inner._value(key, value) for key, value in table.items()})

    def _value(self, key: str, value: Any) -> Any:
        if key in ("recipe", "place"):
            return self.recipe(value) if key == "recipe" else self.place(value)
        if key in ("steps", "pins", "kinds"):
            readers: dict[str, Any] = {"steps": self.recipe, "pins": self.place, "kinds": str}
            return tuple(map(readers[key], listed(value)))
        return tuple(self._value("", item) for item in value) if isinstance(value, list) else value


def _albumentation(table: dict[str, Any]) -> Albumentation:
    """`name` is the transform's class, and the other keys are its arguments. `p` is 1 unless given."""
    library, name = albumentations(), str(table.get("name"))
    options = {key: value for key, value in table.items() if key not in ("kind", "name")}
    try:
        if "saved" in table:
            return Albumentation(library.from_dict({"transform": table["saved"]}))
        kind = getattr(library, name, None)
        if not (isinstance(kind, type) and issubclass(kind, library.BasicTransform)):
            raise ParadeError(f"albumentations has no transform {name!r}. Give a name such as Perspective.")
        # The library only warns of an unknown argument. Here that is an error, below.
        with QUIET:
            transform = kind(**{"p": 1.0} | options)
    except (ValueError, TypeError, KeyError) as error:
        raise ParadeError(f"{name} refuses its settings ({error}). Correct them.") from error
    for key in options.keys() - transform.get_transform_init_args().keys() - {"p"}:
        raise ParadeError(f"{name} has no setting {key!r}. Remove it.")
    return Albumentation(transform)
