"""A dataset's manifest, from which each sample can be made again."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from parade.augment.recipe import Recipe
from parade.errors import ParadeError
from parade.ink.geometry import Array
from parade.ink.picture import Picture
from parade.pipelines.samples import Samples
from parade.pipelines.settings.base import MAX_COUNT
from parade.pipelines.settings.vary import DatasetSettings
from parade.pipelines.sources import Source, load
from parade.pipelines.steps import as_data, from_data

MANIFEST = "preview/manifest.jsonl"
VERSION = 1
RECORDED = ("seed", "n", "strength", "size", "format", "pair", "validation", "resample")
"""The other settings are in the recipe, and may name the user's folders."""


def replay(folder: str | Path, source: Source, number: int, *, recipe: Recipe | None = None) -> Array:
    """Sample `number` of a dataset, made again from its manifest and the drawings, and checked.

    `recipe` is needed only if the dataset's had a class of the user's own.
    """
    stream, path = samples_in(folder, source, recipe), Path(folder, MANIFEST)
    with _lines(path) as lines:
        line = next(islice(lines, number + 1, None), None) if 0 <= number < MAX_COUNT else None
        if line is None:
            raise ParadeError(f"there is no sample {number}. Give a number that it lists.")
        entry = json.loads(line)
    pictures = stream.pictures(number)
    if entry_of(stream, number, checksum_of(pictures)) != entry:
        raise ParadeError(
            f"{path}: sample {number} comes out differently. Use the same drawings, platform and version."
        )
    return stream.stacked(pictures)


def samples_in(folder: str | Path, source: Source, recipe: Recipe | None = None) -> Samples:
    """Those that a dataset's manifest describes, unchecked."""
    character = load(source)
    with _lines(Path(folder, MANIFEST)) as lines:
        header = json.loads(next(lines, ""))
        if header["version"] > VERSION:
            raise ParadeError("a newer version of giraffe-parade wrote this. Upgrade to use it.")
        return Samples.of(
            character, DatasetSettings(**header["settings"]), recipe or from_data(header["recipe"])
        )


@contextmanager
def _lines(path: Path) -> Iterator[Iterator[str]]:
    """Whatever goes wrong in using them becomes one line about `path`."""
    if not path.is_file():
        raise ParadeError(f"{path}: there is no manifest. Give a folder that `parade dataset` has finished.")
    try:
        with path.open(encoding="utf-8") as lines:
            yield lines
    except ParadeError as error:
        raise ParadeError(f"{path}: {error}") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ParadeError(f"{path}: this manifest is damaged. Write the dataset again.") from error


def header_of(stream: Samples) -> dict[str, Any]:
    return {
        "version": VERSION,
        "stages": stream.character.stages,
        "drawings": [drawing.name for drawing in stream.character.drawings],
        "settings": {name: getattr(stream.settings, name) for name in RECORDED},
        "recipe": as_data(stream.recipe),
    }


def entry_of(stream: Samples, number: int, checksum: int) -> dict[str, Any]:
    turn = stream.origin(number)[0]
    name, split = stream.character.drawings[turn].name, "val" if turn in stream.held_out else "train"
    return {
        "number": number,
        "name": f"{name}-{number:04}",
        "drawing": name,
        "split": split,
        "crc32": checksum,
    }


def checksum_of(pictures: list[Picture]) -> int:
    checksum = 0
    for picture in pictures:
        checksum = zlib.crc32(picture.data, checksum)
    return checksum
