"""Output folders: results arrive whole or not at all, and never mix with an earlier run's."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.files import replacing, write_bytes

RECORD = Path("preview/files.json")
"""Lists the files that a run wrote, which are the only ones that `force` deletes."""
RECORD_VERSION = 1


def require_free(folder: Path, force: bool, ours: Iterable[str] = ()) -> None:
    """Refuse a folder with anything in it but hidden files and the entries named in `ours`."""
    if folder.exists() and not folder.is_dir():
        raise ParadeError(f"{folder}: this is a file. Give a folder to write to.")
    if not force and any(p.name not in ours and not p.name.startswith(".") for p in folder.glob("*")):
        raise ParadeError(
            f"{folder}: the folder is not empty. Give a new one, or add --force to write there."
        )


@contextmanager
def results(
    folder: Path, force: bool, inputs: Iterable[object] = (), ours: Iterable[str] = ()
) -> Iterator[Path]:
    """A scratch folder whose files take the place of `folder`'s earlier results if all goes well.

    Paths among `inputs` are never replaced or deleted, even with `force`.
    """
    require_free(folder, force, ours)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=folder))
    try:
        yield scratch
        _publish(scratch, folder, {Path(path).resolve() for path in inputs if isinstance(path, str | Path)})
    finally:
        shutil.rmtree(scratch)
        if is_new:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def result_files(paths: Sequence[Path], force: bool, inputs: Iterable[object] = ()) -> Iterator[list[Path]]:
    """A scratch file for each path. All take their places if all goes well, and otherwise none does."""
    given = {Path(path).resolve() for path in inputs if isinstance(path, str | Path)}
    for path in paths:
        if path.is_dir():
            raise ParadeError(f"{path}: this is a folder. Give a file to write.")
        if path.resolve() in given:
            raise ParadeError(f"{path}: this is an input, and would be replaced. Give another name.")
        if path.exists() and not force:
            raise ParadeError(f"{path}: the file exists. Give another name, or add --force to replace it.")
    with ExitStack() as stack:
        yield [stack.enter_context(replacing(path)) for path in paths]


def _publish(scratch: Path, folder: Path, inputs: set[Path]) -> None:
    tops = {RECORD.parts[0], *(path.name for path in scratch.iterdir())}
    if not any(os.path.lexists(folder / top) for top in tops):
        _publish_whole(scratch, folder, tops)
        return
    new = sorted(path.relative_to(scratch).as_posix() for path in scratch.rglob("*") if path.is_file())
    old, root = _recorded(folder), folder.resolve()
    for name in (*old, *new):
        if (root / name).exists() and not inputs.isdisjoint([root / name, *(root / name).parents]):
            raise ParadeError(
                f"{folder / name}: this is an input, and would be replaced. Give another folder."
            )
    # Both runs are on record until the old one is gone, so that a kill here strands nothing.
    _record(folder, sorted({*old, *new}))
    for name in set(old) - set(new):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (folder / name).parent.rmdir()
    for parent in {(folder / name).parent for name in new}:
        parent.mkdir(parents=True, exist_ok=True)
    for name in new:
        (scratch / name).replace(folder / name)
    _record(folder, new)


def _publish_whole(scratch: Path, folder: Path, tops: set[str]) -> None:
    """With nothing in the way, folders move whole, and the list of files is never held in memory."""
    (scratch / RECORD).parent.mkdir(exist_ok=True)
    with (scratch / RECORD).open("w", encoding="utf-8") as record:
        record.write(f'{{"version": {RECORD_VERSION}, "files": [')
        names = (name for name in _files_in(str(scratch)) if name != RECORD.as_posix())
        record.writelines(f"{',' if i else ''}\n{json.dumps(name)}" for i, name in enumerate(names))
        record.write("\n]}")
    for top in sorted(tops, key=lambda top: top != RECORD.parts[0]):
        (scratch / top).replace(folder / top)


def _files_in(path: str, prefix: str = "") -> Iterator[str]:
    with os.scandir(path) as entries:
        for entry in entries:
            yield from (
                _files_in(entry.path, f"{prefix}{entry.name}/") if entry.is_dir() else [prefix + entry.name]
            )


def _record(folder: Path, names: list[str]) -> None:
    write_bytes(folder / RECORD, json.dumps({"version": RECORD_VERSION, "files": names}, indent=0).encode())


def _recorded(folder: Path) -> list[str]:
    if not (folder / RECORD).exists():
        return []
    try:
        names = json.loads((folder / RECORD).read_bytes())["files"]
        return [name for name in names if folder.resolve() in (folder / name).resolve().parents]
    except (ValueError, KeyError, TypeError) as error:
        raise ParadeError(
            f"{folder / RECORD}: this list of results is damaged. Give another folder."
        ) from error
