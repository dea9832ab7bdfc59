"""Paired datasets on disk, and the manifest from which each sample can be made again."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy

from parade.augment.recipe import Recipe
from parade.errors import ParadeError
from parade.ink.files import encode_png, write_png
from parade.ink.geometry import Array
from parade.ink.picture import Picture, flattened, widened
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.output import results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.recipes import as_data, from_data
from parade.pipelines.samples import Samples, samples
from parade.pipelines.settings.vary import DATASET_SAMPLES, DatasetSettings, VarySettings
from parade.pipelines.sources import Source, load
from parade.pipelines.vary import SHEET, in_order

MANIFEST = "preview/manifest.jsonl"
VERSION = 1
RECORDED = ("seed", "n", "strength", "size", "format", "pair", "validation", "resample")
"""The other settings are in the recipe, and may name the user's folders."""
BATCH_PIXELS = 1 << 20
"""A worker takes samples in batches of about this many pixels a stage."""


@dataclass(frozen=True)
class _Made:
    entry: dict[str, Any]
    pictures: list[Picture]
    """Only where the main thread needs them."""


def dataset(
    source: Source,
    out: str | Path,
    settings: VarySettings | None = None,
    *,
    recipe: Recipe | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Path:
    """Write square, aligned, warped stages in one of the `FORMATS`, with a manifest and a contact sheet."""
    stream = samples(source, DatasetSettings(**asdict(settings or DatasetSettings())), recipe=recipe)
    total, batch = stream.settings.n or DATASET_SAMPLES, max(1, min(16, BATCH_PIXELS // stream.shape[1] ** 2))
    if stream.held_out and total < len(stream.turns):
        raise ParadeError(f"n is {total}, too few to split; give {len(stream.turns)} or more.")
    pair, is_npz = _pair(stream), stream.settings.format == "npz"
    shown: list[Picture] = []
    with results(Path(out), force, [source]) as folder, ExitStack() as stack:
        homes = {split: _homes(stream, folder, split) for split in _counts(stream, total)}
        archives = {
            split: stack.enter_context(_archive(folder / f"{split}.npz", stream, count))
            for split, count in _counts(stream, total).items()
            if is_npz
        }

        def make(index: int) -> list[_Made]:
            numbers = range(index * batch, min(total, (index + 1) * batch))
            # All the warping, then all the writing, which leaves the interpreter to another worker.
            made = [stream.pictures(number) for number in numbers]
            return [save(number, pictures) for number, pictures in zip(numbers, made, strict=True)]

        def save(number: int, pictures: list[Picture]) -> _Made:
            entry = _entry(stream, number, pictures)
            if pair:
                pictures = [np.hstack([widened(flattened(pictures[stage]), 3) for stage in pair])]
            for home, picture in zip(homes[entry["split"]], pictures, strict=False):
                (home / f"{entry['name']}.png").write_bytes(encode_png(picture))
            return _Made(entry, pictures if is_npz or number < SHEET // 2 else [])

        (folder / MANIFEST).parent.mkdir()
        manifest = stack.enter_context((folder / MANIFEST).open("w", encoding="utf-8"))
        manifest.write(json.dumps(_header(stream), default=str) + "\n")
        batches = -(-total // batch)
        for some in counted(in_order(make, batches), batches, "Warping", report):
            for made in some:
                manifest.write(json.dumps(made.entry) + "\n")
                if is_npz:
                    archives[made.entry["split"]](stream.stacked(made.pictures).tobytes())
                if made.entry["number"] < SHEET // 2:
                    halves = np.hsplit(made.pictures[0], 2) if pair else made.pictures
                    shown += [thumbnail(np.ascontiguousarray(picture), 256) for picture in halves]
        write_png(
            folder / "preview/sheet.png", contact_sheet(shown, 2 * len(pair or stream.character.stages))
        )
    return Path(out)


def replay(folder: str | Path, source: Source, number: int, *, recipe: Recipe | None = None) -> Array:
    """Sample `number` of a dataset, made again from its manifest and the drawings, and checked.

    `recipe` is needed only if the dataset's had a class of the user's own.
    """
    path = Path(folder, MANIFEST)
    try:
        with path.open(encoding="utf-8") as lines:
            header = json.loads(next(lines, ""))
            if header["version"] != VERSION:
                raise ParadeError(f"{path}: it is of version {header['version']}. Install a newer program.")
            line = next(islice(lines, number, None), None) if number >= 0 else None
        if line is None:
            raise ParadeError(f"{path}: there is no sample {number}. Give a number that it lists.")
        entry, settings = json.loads(line), DatasetSettings(**header["settings"])
        recipe = recipe or from_data(header["recipe"])
    except (ValueError, KeyError, TypeError) as error:
        raise ParadeError(f"{path}: this manifest is damaged. Write the dataset again.") from error
    stream = Samples.of(load(source), settings, recipe)
    pictures = stream.pictures(number)
    if _entry(stream, number, pictures) != entry:
        raise ParadeError(
            f"{path}: sample {number} comes out differently. Use the same drawings, platform and version."
        )
    return stream.stacked(pictures)


def _header(stream: Samples) -> dict[str, Any]:
    return {
        "version": VERSION,
        "stages": stream.character.stages,
        "drawings": [drawing.name for drawing in stream.character.drawings],
        "settings": {name: getattr(stream.settings, name) for name in RECORDED},
        "recipe": as_data(stream.recipe),
    }


def _entry(stream: Samples, number: int, pictures: list[Picture]) -> dict[str, Any]:
    turn, checksum = stream.origin(number)[0], 0
    for picture in pictures:
        checksum = zlib.crc32(picture.data, checksum)
    name, split = stream.character.drawings[turn].name, "val" if turn in stream.held_out else "train"
    return {
        "number": number,
        "name": f"{name}-{number:04}",
        "drawing": name,
        "split": split,
        "crc32": checksum,
    }


def _counts(stream: Samples, total: int) -> dict[str, int]:
    aside = sum(len(range(turn, total, len(stream.turns))) for turn in stream.held_out)
    return {"train": total - aside} | ({"val": aside} if aside else {})


def _pair(stream: Samples) -> tuple[int, ...]:
    """The two stages of an `ab` picture; none in the other formats."""
    stages = stream.character.stages
    if stream.settings.format != "ab":
        return ()
    known = {str(n): n - 1 for n in range(1, len(stages) + 1)} | {
        s.casefold(): n for n, s in enumerate(stages)
    }
    names = [name.strip().casefold() for name in (stream.settings.pair or f"1,{len(stages)}").split(",")]
    if len(stages) < 2:
        raise ParadeError(
            f"{stream.character.name}: the format ab needs two stages. Give a folder of stages."
        )
    if len(names) != 2 or set(names) - known.keys():
        raise ParadeError(f"pair is {stream.settings.pair!r}; give two of {', '.join(stages)}, with a comma.")
    return tuple(known[name] for name in names)


def _homes(stream: Samples, folder: Path, split: str) -> list[Path]:
    """The folder for each picture of a sample."""
    root = folder / split if stream.held_out else folder
    stages = [root / f"{number}-{name}" for number, name in enumerate(stream.character.stages, 1)]
    homes = {"stages": stages, "ab": [folder / split], "npz": []}[stream.settings.format]
    for home in homes:
        home.mkdir(parents=True)
    return homes


@contextmanager
def _archive(path: Path, stream: Samples, count: int) -> Iterator[Callable[[bytes], object]]:
    """An `.npz` that takes its samples one at a time, as `np.savez` cannot."""
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("stages.npy", "w") as member:
            npy.write_array(member, np.array(stream.character.stages))
        with archive.open("pictures.npy", "w", force_zip64=True) as member:
            header = {"descr": "|u1", "fortran_order": False, "shape": (count, *stream.shape)}
            npy.write_array_header_1_0(member, header)
            yield member.write
