"""From what a user names to the pictures of the two domains, A and B."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from parade.errors import ParadeError
from parade.ink.files import read_picture
from parade.ink.folder import pictures_in
from parade.ink.picture import Picture
from parade.models.roses.plan import Plan
from parade.pipelines.progress import Report, counted
from parade.pipelines.sources import BUNDLE, expanded
from parade.pipelines.translate.framing import Framing

Data: TypeAlias = str | Path | Sequence[str | Path]
"""A folder that holds trainA, trainB, testA and testB; the two domains' own folders; or `EXAMPLE`."""

EXAMPLE = "flower"
EXAMPLE_STAGES = ("2-petals", "3-colour")
EXAMPLE_HELD_OUT = 2
MAX_PICTURES = 10_000


def folders_of(data: Data) -> list[str | Path]:
    return [data] if isinstance(data, str | Path) else list(data)


def _is_example(name: object) -> bool:
    return name == EXAMPLE and not Path(EXAMPLE).exists()


def domains(data: Data, part: Literal["train", "test"]) -> list[list[Path]]:
    """The files of A and of B."""
    given = folders_of(data)
    if len(given) == 2:
        return [_files(Path(folder)) for folder in given]
    if len(given) != 1:
        raise ParadeError(
            f"{len(given)} folders were given. Give two, or one that holds {part}A and {part}B."
        )
    if _is_example(given[0]):
        chosen = slice(-EXAMPLE_HELD_OUT) if part == "train" else slice(-EXAMPLE_HELD_OUT, None)
        return [_files(BUNDLE / EXAMPLE / stage)[chosen] for stage in EXAMPLE_STAGES]
    inside = {path.name.lower(): path for path in Path(given[0]).glob("*/")}
    if not {f"{part}a", f"{part}b"} <= inside.keys():
        raise ParadeError(
            f"{given[0]}: there are no folders {part}A and {part}B here. "
            f"Give a folder that has them, two folders of pictures, or {EXAMPLE}."
        )
    return [_files(inside[part + side]) for side in "ab"]


def files_of(sources: Sequence[str | Path], side: int) -> list[Path]:
    """Files; the pictures in folders; and for `EXAMPLE`, the held-out pictures of that side."""
    found = (
        domains(source, "test")[side] if _is_example(source) else expanded((source,)) for source in sources
    )
    return [path for paths in found for path in paths if isinstance(path, Path)]


def read_squares(sides: list[list[Path]], plan: Plan, report: Report) -> list[list[Picture]]:
    def square(path: Path) -> Picture:
        picture = read_picture(path)
        return Framing.of([picture], plan.crop, path).square(picture, plan.size)

    return [
        [square(path) for path in counted(paths, len(paths), f"Reading {name}", report)]
        for name, paths in zip("AB", sides, strict=True)
    ]


def fingerprint(square: Picture) -> str:
    return hashlib.sha256(square.tobytes()).hexdigest()[:12]


def _files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise ParadeError(f"{folder}: there is no such folder. Give a folder of pictures.")
    files = list(pictures_in(folder).values())
    if not 2 <= len(files) <= MAX_PICTURES:
        raise ParadeError(
            f"{folder}: a domain has 2 to {MAX_PICTURES:,} pictures, and this has {len(files):,}."
        )
    return files
