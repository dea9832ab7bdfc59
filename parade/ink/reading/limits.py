"""How much a file may ask for. Each limit is checked before the memory is spent."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from parade.errors import ParadeError, is_lack_of_memory

MAX_PIXELS = 100_000_000
MAX_SIDE = 30_000
MAX_LAYERS = 500
MAX_LAYER_PIXELS = 500_000_000
"""Of all the visible layers of one file together."""
MAX_STAGES = 16
MAX_NESTING = 64
MAX_UNPACKED = 1_000_000_000
MAX_XML = 50_000_000
MAX_ELEMENTS = 200_000


class Unusable(Exception):
    """A cause and a cure, from code that does not know the file's name."""


TOO_LARGE = f"the picture is over {MAX_PIXELS // 10**6} megapixels or {MAX_SIDE:,} px a side. Reduce it."


def require_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise Unusable(TOO_LARGE)


def require_layers(count: int) -> None:
    if count > MAX_LAYERS:
        raise Unusable(f"it has over {MAX_LAYERS} layers. Merge some of them.")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Whatever goes wrong in decoding becomes one line about `path`."""
    try:
        yield
    except Unusable as error:
        raise ParadeError(f"{path}: {error}") from error
    except PermissionError as error:
        raise ParadeError(f"{path}: you may not read this file. Change its permissions.") from error
    except ParadeError:
        raise
    # Decoders meet a damaged file with every kind of exception, from AssertionError to zlib.error.
    except Exception as error:
        if is_lack_of_memory(error):
            raise
        raise ParadeError(
            f"{path}: this is not a readable picture: it is damaged or incomplete. Save it again."
        ) from error
