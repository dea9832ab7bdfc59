"""The model folder: `model.json`, and one file of plain arrays that it names. See docs/formats.md."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from parade.augment.examples import Example
from parade.augment.patches import VALUES
from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.files import replacing
from parade.ink.geometry import Array
from parade.ink.layer import Layer, Pen, Shape, Strokes
from parade.ink.picture import Colour
from parade.models import critic, unet
from parade.pipelines.claims import claimed

FORMAT_VERSION = 1
DESCRIPTION = "model.json"
DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)
"""What reading a damaged JSON or array file can raise."""


METHODS = {"quick": "pix2pix", "paper": "hesse"}


def method_of(preset: str) -> ModuleType:
    """The module with the preset's `generator`, `trainer` and `painter`. Importing it starts Keras."""
    return import_module(f"parade.models.{METHODS[preset]}")


@dataclass(frozen=True, eq=False)
class Generator:
    width: int
    planes: int
    weights: list[Array]
    facts: dict[str, Any]
    """Its `steps`, how much of a draft it has `changed`, and a digest of its `source` pictures."""
    critic: list[Array] = field(default_factory=list)
    """The weights of the network that chooses among its drafts, if it has one."""


@dataclass(frozen=True, eq=False)
class Stored:
    """All that drawing needs."""

    name: str
    stages: tuple[str, ...]
    preset: str
    sketches: tuple[Drawing, ...]
    """The first stage of each of the artist's drawings. A model of A|B pairs has none, and no examples."""
    examples: tuple[Example, ...]
    generators: tuple[Generator, ...]
    """One for each stage after the first."""
    training: dict[str, Any]
    """The `settings`, and a digest of the whole `run`."""

    @property
    def digest(self) -> str:
        """Names the model in the files that it draws."""
        return str(self.training["run"][:16])


def save_model(model: Stored, folder: Path) -> None:
    """The description is written last, so a model already there stays whole until this one is."""
    arrays: dict[str, Array] = {}
    drawings = []
    for number, (sketch, example) in enumerate(zip(model.sketches, model.examples, strict=True)):
        arrays[f"sketch.{number}"] = sketch.stages[0]
        layers = [
            _put(layer, f"layer.{number}.{index}", arrays) for index, layer in enumerate(example.layers)
        ]
        drawings.append({"name": sketch.name, "pen": vars(example.pen), "layers": layers})
    for index, generator in enumerate(model.generators, 1):
        arrays |= numbered(f"generator.{index}", generator.weights)
        arrays |= numbered(f"critic.{index}", generator.critic)
    # Pictures shrink a hundredfold, but the paper's weights would take half a minute to shrink by a tenth.
    content = packed(arrays, compress=model.preset == "quick")
    digest = hashlib.sha256(content).hexdigest()
    description = {
        "version": FORMAT_VERSION,
        "name": model.name,
        "stages": model.stages,
        "preset": model.preset,
        "generators": [{"width": g.width, "planes": g.planes, "facts": g.facts} for g in model.generators],
        "training": model.training,
        "drawings": drawings,
        "sha256": digest,
    }
    with claimed(folder):
        write_lasting(_arrays_path(folder, digest), content)
        write_lasting(folder / DESCRIPTION, json.dumps(description, indent=1).encode())
        for old in set(folder.glob("arrays-????????????.npz")) - {_arrays_path(folder, digest)}:
            old.unlink()


def write_lasting(path: Path, content: bytes) -> None:
    """On the disk itself before it replaces anything, so that even a power cut leaves one whole file."""
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def model_in(folder: Path) -> Path | None:
    """The folder, or the one inside it where `make` keeps its model; None if neither holds a model."""
    return next((place for place in (folder, folder / "model") if (place / DESCRIPTION).is_file()), None)


def read_model(folder: Path) -> Stored:
    path = folder / DESCRIPTION
    if not path.is_file():
        raise ParadeError(f"{path}: there is no model here. Give a folder that `parade train` has finished.")
    try:
        description = json.loads(path.read_bytes())
        if description["version"] > FORMAT_VERSION:
            raise ParadeError(
                f"{path}: a newer version of giraffe-parade made this model. Upgrade to use it."
            )
        file = _arrays_path(folder, description["sha256"])
        content = file.read_bytes() if file.is_file() else b""
        if hashlib.sha256(content).hexdigest() != description["sha256"]:
            raise ParadeError(
                f"{file}: this file is missing or damaged. Restore it, or train again with --force."
            )
        return _model(description, unpacked(content))
    except DAMAGE as error:
        raise ParadeError(
            f"{path}: this file is damaged. Restore it, or train again with --force."
        ) from error


def packed(arrays: Mapping[str, Array], compress: bool = False) -> bytes:
    buffer = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpacked(content: bytes) -> dict[str, Array]:
    with np.load(io.BytesIO(content), allow_pickle=False) as file:
        return dict(file)


def numbered(prefix: str, arrays: list[Array]) -> dict[str, Array]:
    return {f"{prefix}.{number}": array for number, array in enumerate(arrays)}


def listed(prefix: str, arrays: Mapping[str, Array]) -> list[Array]:
    """The inverse of `numbered`."""
    return [arrays[f"{prefix}.{n}"] for n in range(sum(key.startswith(f"{prefix}.") for key in arrays))]


def _arrays_path(folder: Path, digest: str) -> Path:
    return folder / f"arrays-{int(digest[:12], 16):012x}.npz"


def _put(layer: Layer, key: str, arrays: dict[str, Array]) -> dict[str, Any]:
    arrays |= {f"{key}.{f.name}": getattr(layer.strokes, f.name) for f in fields(Strokes)}
    for kind, shapes in (("fills", layer.fills), ("hides", layer.hides)):
        for number, shape in enumerate(shapes):
            arrays |= numbered(f"{key}.{kind}.{number}", list(shape.rings))
    return {
        "fills": [shape.colour for shape in layer.fills],
        "hides": [shape.colour for shape in layer.hides],
    }


def _take(colours: dict[str, Any], key: str, arrays: Mapping[str, Array]) -> Layer:
    fills, hides = (
        tuple(
            Shape(tuple(listed(f"{key}.{kind}.{n}", arrays)), _colour(c)) for n, c in enumerate(colours[kind])
        )
        for kind in ("fills", "hides")
    )
    return Layer(Strokes(*(arrays[f"{key}.{f.name}"] for f in fields(Strokes))), fills, hides)


def _model(description: dict[str, Any], arrays: Mapping[str, Array]) -> Stored:
    stages, drawings = tuple(map(str, description["stages"])), description["drawings"]
    sketches = tuple(Drawing(_plain(d["name"]), (arrays[f"sketch.{n}"],)) for n, d in enumerate(drawings))
    examples = tuple(
        Example(
            tuple(_take(d["layers"][i], f"layer.{n}.{i}", arrays) for i in range(len(stages))),
            _pen(**d["pen"]),
        )
        for n, d in enumerate(drawings)
    )
    generators = tuple(
        Generator(
            int(g["width"]),
            int(g["planes"]),
            listed(f"generator.{index}", arrays),
            g["facts"],
            listed(f"critic.{index}", arrays),
        )
        for index, g in enumerate(description["generators"], 1)
    )
    name, preset, training = _plain(description["name"]), description["preset"], description["training"]
    matching = [_fits(generator, preset) for generator in generators]
    if (
        matching != [True] * (len(stages) - 1)
        or not matching
        or preset not in METHODS
        or not all(isinstance(d, str) for d in (training["run"], *(g.facts["source"] for g in generators)))
    ):
        raise ValueError("the description does not match the arrays")
    return Stored(name, stages, preset, sketches, examples, generators, training)


def _fits(generator: Generator, preset: str) -> bool:
    if preset != "quick":
        return generator.weights[0].shape[-2:] == (generator.planes, generator.width)
    weights, critics = ([array.shape for array in own] for own in (generator.weights, generator.critic))
    return weights == unet.shapes(generator.width, generator.planes) and critics in (
        [],
        critic.shapes(VALUES),
    )


def _pen(width: float, colour: list[int]) -> Pen:
    if not 0 < width < 1000:
        raise ValueError("no pen is so wide")
    return Pen(float(width), _colour(colour))


def _colour(levels: list[int]) -> Colour:
    red, green, blue = bytes(list(levels))
    return red, green, blue


def _plain(name: str) -> str:
    """Names become file names, so one from a model must not be a path."""
    return str(name).replace("/", "_").replace("\\", "_").replace(":", "_")
