"""A character's own drawings: their check sheet, and their variations."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.drawing import Character
from parade.ink.files import encode_png
from parade.ink.reading.survey import Survey
from parade.pipelines.check import Checked, check_survey
from parade.pipelines.recipes import recipe_for
from parade.pipelines.settings.vary import VarySettings
from parade.pipelines.sources import surveyed
from parade.pipelines.vary import variation
from parade.pipelines.workers import in_order
from parade.studio.folder import Folder, listed, stamp
from parade.studio.latest import Latest

SWATCHES = 12


class Originals:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._survey, self._checked = Latest[Survey](), Latest[Checked]()

    @property
    def files(self) -> list[Path]:
        """The last stage of each drawing."""
        return [path for place in self._folder.stage_folders[-1:] for path in listed(place)]

    @property
    def sheet(self) -> Path:
        return self._folder.path / "preview/check.png"

    def character(self) -> Character:
        folder = self._folder
        if not self.files:
            raise ParadeError(f"{folder.name} has no drawings yet. Draw one, or add some files.")
        return replace(self._surveyed().character(), name=folder.name)

    def checked(self) -> Checked:
        """This also writes the `sheet`."""
        drawings = self._folder.drawings
        return self._checked.get(
            stamp(drawings), lambda: check_survey(self._surveyed(), drawings, self.sheet)
        )

    def variations(self, settings: VarySettings, numbers: range) -> list[bytes]:
        """As PNG files' content."""
        character = self.character()
        recipe = recipe_for(settings, character.drawings, character.stages)

        def encoded(index: int) -> bytes:
            return encode_png(variation(character, numbers[index], settings, recipe).stages[-1])

        return list(in_order(encoded, len(numbers)))

    def kit(self) -> dict[str, object]:
        """To draw more alike: the pen's width as a share of the canvas, its colour, and the flat colours."""
        drawings = self.character().drawings
        pen, fills = drawings[0].pen, Counter(f.colour for d in drawings for f in d.layers[-1].fills)
        colours = dict.fromkeys([pen.colour, *(colour for colour, _ in fills.most_common(SWATCHES))])
        return {
            "pen": pen.width / max(drawings[0].size),
            "colours": ["#" + bytes(colour).hex() for colour in colours],
        }

    def _surveyed(self) -> Survey:
        """One reading serves all the steps, so that each drawing is traced once."""
        drawings = self._folder.drawings
        return self._survey.get(stamp(drawings), lambda: surveyed(drawings))
