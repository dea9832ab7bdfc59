"""Folders of A|B pictures of any subject, as both pix2pix code bases read them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.files import read_picture
from parade.ink.folder import pictures_in
from parade.ink.picture import Picture, size_of
from parade.pipelines.sources import Source, load

MOST_STAGED = 300
"""A flat folder with more pictures than this, each twice as wide as high, is not an artist's drawings."""


@dataclass(frozen=True)
class SideBySide:
    name: str
    paths: tuple[Path, ...]

    def pair(self, number: int) -> tuple[Picture, Picture]:
        picture = read_picture(self.paths[number])
        width, height = size_of(picture)
        if width != 2 * height:
            raise ParadeError(
                f"{self.paths[number]}: it is {width} x {height} px, not two squares side by side. "
                "Correct or remove it."
            )
        return picture[:, :height], picture[:, height:]


def side_by_side(source: Source) -> SideBySide | None:
    """The pairs in a folder or in its `train` folder; None if it holds anything else, such as drawings."""
    if not isinstance(source, str | Path) or not Path(source).is_dir():
        return None
    folder = Path(source)
    try:
        pairs = SideBySide(
            folder.resolve().name,
            tuple(pictures_in(folder / "train" if (folder / "train").is_dir() else folder).values()),
        )
        pairs.pair(0)
    except ParadeError:
        return None
    if len(pairs.paths) <= MOST_STAGED:
        with suppress(ParadeError):
            if len(load(folder).stages) > 1:
                return None
    return pairs
