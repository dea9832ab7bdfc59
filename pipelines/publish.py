"""Moving finished results into their folder, in an order that no kill can leave mixed with earlier ones."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from parade.errors import ParadeError
from parade.pipelines.claims import LOCK, SCRATCH

RECORD = Path("preview/files.json")
"""Lists the files that a run wrote, which are the only ones that `force` deletes."""
RECORD_VERSION = 1


def publish(made: Path, folder: Path, names: Callable[[], Iterable[str]], inputs: Iterable[object]) -> None:
    """Put the files in `made`, whose `names` are never all in memory, in place of the earlier results."""
    old = recorded(folder)
    if not all(name.startswith((LOCK, SCRATCH)) for name in _entries(folder)):
        _require_clear(folder, chain(old, [RECORD.as_posix()], names()), paths_among(inputs))
    (made / RECORD).parent.mkdir(exist_ok=True)
    with (made / RECORD).open("w", encoding="utf-8") as record:
        record.write(f'{{"version": {RECORD_VERSION}, "files": [')
        record.writelines(f"{',' if i else ''}\n{json.dumps(name)}" for i, name in enumerate(names()))
        record.write("\n]}")
    # The old record stays until its files are gone, and the new one comes before its files.
    for name in old:
        (folder / name).unlink(missing_ok=True)
    for parent in sorted({parent for name in old for parent in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
    if (folder / RECORD).parent.exists():
        (made / RECORD).replace(folder / RECORD)
    move_into((made / RECORD).parent, (folder / RECORD).parent)
    move_into(made, folder)


def move_into(source: Path, target: Path) -> None:
    """Move a file or a folder whole or, if there is a folder of that name already, merge the two."""
    if not (source.is_dir() and target.is_dir()):
        source.replace(target)
        return
    # Some file systems skip entries of a folder that changes while it is listed.
    while next(_entries(source), None):
        for name in _entries(source):
            move_into(source / name, target / name)
    source.rmdir()


def recorded(folder: Path) -> list[str]:
    """The earlier run's results, without any name that leads out of the folder."""
    if not (folder / RECORD).exists():
        return []
    root = folder.resolve()
    is_inside = cache(lambda parent: (root / parent).resolve().is_relative_to(root))
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["version"] > RECORD_VERSION:
            raise ParadeError(
                f"{folder / RECORD}: a newer version of giraffe-parade wrote this. Give another folder."
            )
        names = (name for name in record["files"] if Path(name).name not in ("", "..") and "\0" not in name)
        return [name for name in names if is_inside(Path(name).parent)]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ParadeError(
            f"{folder / RECORD}: this list of results is damaged. Give another folder."
        ) from error


def paths_among(inputs: Iterable[object]) -> set[Path]:
    return {Path(path).resolve() for path in inputs if isinstance(path, str | Path)}


def _require_clear(folder: Path, names: Iterable[str], inputs: set[Path]) -> None:
    """Refuse, before anything is deleted, whatever would stop the move half way."""
    root = folder.resolve()
    for name in names:
        path = root / name
        try:
            path.lstat()
        except FileNotFoundError:
            continue
        if path.is_dir():
            raise ParadeError(f"{folder / name}: this folder is in a result's way. Move it.")
        if not inputs.isdisjoint([path, *path.parents]):
            raise ParadeError(
                f"{folder / name}: this is an input, and would be replaced. Give another folder."
            )


def _entries(folder: Path) -> Iterator[str]:
    with os.scandir(folder) as entries:
        yield from (entry.name for entry in entries)
