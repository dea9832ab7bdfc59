"""Paired datasets on disk."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy

from parade.augment.recipe import Recipe
from parade.errors import ParadeError
from parade.ink.files import encode_png
from parade.ink.picture import Picture, rgb_of
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.jobs.fill import fill_folder
from parade.pipelines.jobs.job import Job, Notes, Piece
from parade.pipelines.manifest import MANIFEST, checksum_of, entry_of, header_of
from parade.pipelines.progress import Report, ignore
from parade.pipelines.samples import Samples, samples
from parade.pipelines.settings.vary import DATASET_SAMPLES, DatasetSettings, VarySettings
from parade.pipelines.sources import Source
from parade.pipelines.vary import SHEET
from parade.pipelines.workers import Workers

BATCH_PIXELS = 1 << 20
"""A worker takes samples in batches of about this many pixels a stage."""
PREVIEW = "preview/sheet.png"


def dataset(
    source: Source,
    out: str | Path,
    settings: VarySettings | None = None,
    *,
    recipe: Recipe | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Path:
    """Write square, aligned, warped stages in one of the `FORMATS`, with a manifest and a contact sheet.

    The work is shared among threads, or `workers` processes, or the Dask `cluster` at an address. The
    same call again makes only what is missing.
    """
    asked = Workers(workers, cluster)
    stream = samples(source, DatasetSettings(**asdict(settings or DatasetSettings())), recipe=recipe)
    fill_folder(_Dataset(stream), Path(out), force, [source], asked, report)
    return Path(out)


class _Dataset(Job):
    """A piece is a batch of samples."""

    task = "Warping"

    def __init__(self, stream: Samples) -> None:
        total = stream.settings.n or DATASET_SAMPLES
        if stream.held_out and total < len(stream.turns):
            raise ParadeError(f"n is {total}, too few to split; give {len(stream.turns)} or more.")
        self._stream, self._total, self._pair = stream, total, _pair(stream)
        self._batch = max(1, min(16, BATCH_PIXELS // stream.shape[1] ** 2))
        self._archived = _counts(stream, total) if stream.settings.format == "npz" else {}
        self.count = -(-total // self._batch)
        self.summaries = (MANIFEST, PREVIEW, *(f"{split}.npz" for split in self._archived))

    def identity(self) -> object:
        return self._stream.character.drawings, header_of(self._stream), self._stream.recipe

    def usual_workers(self, pieces: int) -> Workers:
        return Workers.threads()

    def piece(self, number: int, report: Report) -> Piece:
        stream, numbers = self._stream, self._numbers(number)
        files: dict[str, bytes] = {}
        # All the warping, then all the encoding, which leaves the interpreter to another thread.
        made = [stream.pictures(sample) for sample in numbers]
        notes = {"checksums": np.array([checksum_of(pictures) for pictures in made], np.uint32)}
        for sample, pictures in zip(numbers, made, strict=True):
            if self._pair:
                pictures = [rgb_of(pictures[stage]) for stage in self._pair]
            if sample < SHEET // 2:
                notes |= {
                    f"shown.{sample}.{i}": thumbnail(picture, 256) for i, picture in enumerate(pictures)
                }
            if self._archived:
                squeezer = zlib.compressobj(1, strategy=zlib.Z_RLE)
                squeezed = squeezer.compress(stream.stacked(pictures).data) + squeezer.flush()
                notes[f"sample.{sample}"] = np.frombuffer(squeezed, np.uint8)
            else:
                files |= self._files(sample, pictures)
        return Piece(files, notes)

    def summarise(self, notes: Iterator[Notes], folder: Path) -> None:
        stream = self._stream
        shown: list[Picture] = []
        with (folder / MANIFEST).open("w", encoding="utf-8") as manifest, ExitStack() as stack:
            archives = {
                split: stack.enter_context(_archive(folder / f"{split}.npz", stream, count))
                for split, count in self._archived.items()
            }
            manifest.write(json.dumps(header_of(stream), default=str) + "\n")
            for number, noted in enumerate(notes):
                shown += [picture for key, picture in noted.items() if key.startswith("shown.")]
                for sample, checksum in zip(self._numbers(number), noted["checksums"].tolist(), strict=True):
                    entry = entry_of(stream, sample, checksum)
                    manifest.write(json.dumps(entry) + "\n")
                    if archives:
                        archives[entry["split"]](zlib.decompress(noted[f"sample.{sample}"].data))
        sheet = contact_sheet(shown, 2 * len(self._pair or stream.character.stages))
        (folder / PREVIEW).write_bytes(encode_png(sheet))

    def _numbers(self, piece: int) -> range:
        return range(piece * self._batch, min(self._total, (piece + 1) * self._batch))

    def _files(self, sample: int, pictures: list[Picture]) -> dict[str, bytes]:
        entry = entry_of(self._stream, sample, 0)
        if self._pair:
            return {f"{entry['split']}/{entry['name']}.png": encode_png(np.hstack(pictures))}
        root = f"{entry['split']}/" if self._stream.held_out else ""
        stages = enumerate(zip(self._stream.character.stages, pictures, strict=True), 1)
        return {
            f"{root}{n}-{stage}/{entry['name']}.png": encode_png(picture) for n, (stage, picture) in stages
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
