"""Reading drawings: a character's folder, a layered file, or a single sketch."""

from collections.abc import Sequence
from pathlib import Path

from parade.ink.drawing import Character, Drawing
from parade.ink.reading.layout import by_name, pictures
from parade.ink.reading.names import stem_of
from parade.ink.reading.pages import read_document
from parade.ink.reading.survey import survey


def read_sketch(path: Path) -> Drawing:
    """Any file as one stage. A photo or scan is cleaned; any other picture keeps its pixels."""
    return Drawing(stem_of(path), (read_document(path).whole.inked().picture,))


def read_character(path: Path, stages: Sequence[str] = ()) -> Character:
    """Every drawing in a folder or a file. A file that cannot be used is an error, never skipped."""
    return survey(path, stages).character()


def pictures_in(folder: Path) -> dict[str, Path]:
    """A folder's pictures in natural order, by their names without case or extension."""
    return by_name(pictures(folder))
