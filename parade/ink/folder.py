"""Reading a single sketch, and listing a folder's pictures."""

from pathlib import Path

from parade.ink.drawing import Drawing
from parade.ink.reading.layout import by_name, pictures
from parade.ink.reading.names import stem_of
from parade.ink.reading.pages import read_document


def read_sketch(path: Path) -> Drawing:
    """Any file as one stage. A photo or scan is cleaned; any other picture keeps its pixels."""
    return Drawing(stem_of(path), (read_document(path).whole.inked().picture,))


def pictures_in(folder: Path) -> dict[str, Path]:
    """A folder's pictures in natural order, by their names without case or extension."""
    return by_name(pictures(folder))
