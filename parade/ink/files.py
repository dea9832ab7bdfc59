"""Reading and writing single files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from parade.ink.picture import Picture, narrowed
from parade.ink.png import encode_png as encode_png
from parade.ink.reading.formats import PICTURE_SUFFIXES as PICTURE_SUFFIXES
from parade.ink.reading.formats import decoded
from parade.ink.reading.limits import MAX_PIXELS as MAX_PIXELS
from parade.ink.reading.limits import MAX_SIDE as MAX_SIDE
from parade.ink.reading.limits import naming
from parade.ink.reading.stack import Stack


def read_picture(path: Path) -> Picture:
    """Any file as a viewer shows it: flat, upright, in 8-bit sRGB, with as few channels as it needs."""
    with naming(path):
        content = decoded(path)
        if isinstance(content, Stack):
            return narrowed(content.merged() if content.merged else content.painted(content.plates))
        return content


def write_png(path: Path, picture: Picture) -> None:
    write_bytes(path, encode_png(picture))


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write that becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid4().hex}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):
            partial.unlink()
