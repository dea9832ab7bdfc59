"""A trained translator, and its file. See docs/formats.md."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from parade.errors import ParadeError
from parade.ink.files import read_picture
from parade.ink.geometry import Array
from parade.ink.picture import Picture, resized
from parade.models.roses.plan import STYLE
from parade.pipelines.settings.translate import TranslateSettings, TranslatorSettings
from parade.pipelines.stored import DAMAGE, listed, numbered, packed, unpacked, write_lasting
from parade.pipelines.translate.framing import Framing, as_pictures, on_paper, posed

if TYPE_CHECKING:
    from parade.models.roses.generators import Generators

FORMAT_VERSION = 1
FILE = "translator.npz"

PictureSource: TypeAlias = str | Path | Picture


def random_styles(n: int, seed: int = 0, first: int = 0) -> Array:
    """(n, STYLE) codes. Style number i depends on `seed` and i alone."""
    rngs = (np.random.default_rng([seed, number]) for number in range(first, first + n))
    return np.array([rng.standard_normal(STYLE) for rng in rngs], np.float32).reshape(n, STYLE)


def blended(styles: Array, between: int) -> Array:
    """The styles, with `between` even blends from each to the next."""
    along = np.arange((len(styles) - 1) * (between + 1) + 1) / (between + 1)
    return np.array([np.interp(along, range(len(styles)), column) for column in styles.T], np.float32).T


@dataclass(frozen=True, eq=False)
class Translator:
    """Turns pictures of domain A into pictures of domain B, in any style, and with `reverse` B into A."""

    settings: TranslatorSettings
    """With every setting of its plan filled in, so that a change to a preset leaves the model as it is."""
    weights: list[Array]
    papers: Array
    """(2, 3): the colour of the ground in A and in B."""
    run: str
    """Identifies the pictures and the settings."""
    steps: int
    seen: list[str]
    """A fingerprint of each training picture."""

    @classmethod
    def load(cls, folder: str | Path) -> "Translator":
        path = Path(folder) / FILE
        if not path.is_file():
            raise ParadeError(f"{path}: there is no model here. Give a folder from `parade translate train`.")
        try:
            arrays = unpacked(path.read_bytes())
            if arrays["version"] > FORMAT_VERSION:
                raise ParadeError(f"{path}: a newer version of giraffe-parade made this model. Upgrade.")
            facts = json.loads(str(arrays["description"]))
            settings, papers = TranslatorSettings(**facts.pop("settings")), arrays["papers"].reshape(2, 3)
            return cls(settings, listed("weights", arrays), papers, **facts)
        except DAMAGE as error:
            raise ParadeError(
                f"{path}: this file is damaged. Restore it, or train again with --force."
            ) from error

    def save(self, folder: str | Path) -> None:
        facts = {"settings": asdict(self.settings), "run": self.run, "steps": self.steps, "seen": self.seen}
        description = json.dumps(facts, default=lambda number: number.item())
        arrays = {
            "version": np.array(FORMAT_VERSION),
            "description": np.array(description),
            "papers": self.papers,
        }
        write_lasting(Path(folder) / FILE, packed(arrays | numbered("weights", self.weights)))

    @cached_property
    def generators(self) -> "Generators":
        """The first use starts Keras."""
        from parade.models.roses.generators import Generators

        generators = Generators(self.settings.plan)
        try:
            generators.weights = self.weights
        except ValueError as error:
            raise ParadeError(
                f"{FILE}: its weights do not fit its settings. Train again with --force."
            ) from error
        return generators

    def style_of(self, reference: PictureSource, reverse: bool = False) -> Array:
        """The code of a picture of the target domain."""
        picture, framing = self.framed(reference)
        size = self.settings.plan.size
        style: Array = self.generators.styles(posed([framing.square(picture, size)], size), 1 - reverse)[0]
        return style

    def translate(
        self,
        source: PictureSource,
        styles: Sequence[Array] | Array,
        settings: TranslateSettings | None = None,
    ) -> list[Picture]:
        """The picture in each style, on its own canvas, by `reverse`, `size` and `keep_lines`."""
        return list(self.versions(*self.framed(source), np.asarray(styles), settings or TranslateSettings()))

    def framed(self, source: PictureSource) -> tuple[Picture, Framing]:
        is_file = isinstance(source, str | Path)
        picture = read_picture(Path(source)) if isinstance(source, str | Path) else source
        return picture, Framing.of([picture], self.settings.plan.crop, source if is_file else "the array")

    def side_for(self, framing: Framing, settings: TranslateSettings) -> int:
        """The longer side of a result."""
        natural = (
            max(framing.canvas) if settings.keep_lines else framing.natural_side(self.settings.plan.size)
        )
        return settings.size or natural

    def versions(
        self, picture: Picture, framing: Framing, styles: Array, settings: TranslateSettings
    ) -> Iterator[Picture]:
        if styles.shape[1:] != (STYLE,) or not styles.size:
            raise ParadeError(f"The styles have the shape {styles.shape}; give rows of {STYLE} numbers.")
        size, side = self.settings.plan.size, self.side_for(framing, settings)
        given = posed([framing.square(picture, size)], size)
        given = np.broadcast_to(given, (len(styles), size, size, 3))
        lines = None
        if settings.keep_lines:
            flat, paper = on_paper(picture)
            lines = np.minimum(
                resized(flat, framing.size_at(side)) / np.maximum(paper, 1, dtype=np.float32), 1
            )
        for square in self.generators.translate(given, styles, int(settings.reverse)):
            made = framing.restored(as_pictures(square), side, self.papers[1 - settings.reverse])
            yield made if lines is None else (made * lines).astype(np.uint8)


def style_sheet(generators: "Generators", given: Array, styles: Array, source: int) -> Picture:
    """A row for each input: itself, and then a column for each style."""
    rows = ([x, *generators.translate(np.array([x] * len(styles)), styles, source)] for x in given)
    return as_pictures(np.vstack([np.hstack(row) for row in rows]))
