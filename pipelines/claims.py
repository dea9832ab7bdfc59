"""One command at a time in a folder. The system frees the lock of a command that is killed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from parade.errors import ParadeError

LOCK = ".lock-parade"
SCRATCH = ".unfinished"
"""The start of the names of the hidden folders where results wait until all are made."""


@contextmanager
def claimed(folder: Path, label: Path | None = None) -> Iterator[None]:
    """The folder, made if need be, and removed again if it is new and stays empty. Claims may be nested.

    Errors name `label`, or else the folder, in place of any hidden file.
    """
    if folder.exists() and not folder.is_dir():
        raise ParadeError(f"{folder}: this is a file. Give a folder to write to.")
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.resolve() / LOCK, timeout=0, is_singleton=True) as lock:
            try:
                yield
            finally:
                # While it is still held. filelock sees to it that nobody then locks the deleted file.
                if lock.lock_counter == 1:
                    with suppress(OSError):
                        (folder / LOCK).unlink()
    except Timeout as error:
        raise ParadeError(
            f"{label or folder}: another command is writing here. Wait for it, or give another place."
        ) from error
    except OSError as error:
        parts = Path(str(error.filename or LOCK)).parts
        if error.errno and any(part.startswith((LOCK, SCRATCH)) for part in parts):
            raise OSError(error.errno, error.strerror, str(label or folder)) from error
        raise
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def sweep(folder: Path, *inner: str) -> None:
    """Delete the halves of files that a killed command left in a claimed folder, and in some inside it."""
    for place in (folder, *(folder / name for name in inner)):
        for path in place.glob(".partial-" + "[0-9a-f]" * 32):
            path.unlink()
