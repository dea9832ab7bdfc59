"""One file as the pictures that it holds for a drawing: a page each, with the paper taken away."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from parade.errors import ParadeError
from parade.ink.colouring import TINT, is_colouring
from parade.ink.geometry import Array
from parade.ink.once import once
from parade.ink.picture import (
    FAINT,
    Picture,
    box_of,
    flattened,
    marks_of,
    narrowed,
    off_paper,
    paper_of,
    size_of,
)
from parade.ink.reading.formats import decoded
from parade.ink.reading.limits import MAX_STAGES, naming
from parade.ink.reading.photo import cleaned_photo
from parade.ink.reading.stack import ERASE, Plate, Stack

PAPER_NAME = re.compile(r"\W*(paper|papier|papel|carta|background|bg|hintergrund|fond|fondo|texture)\b", re.I)


@dataclass(frozen=True, eq=False)
class Page:
    """A flat picture, and where it came from."""

    path: Path
    picture: Picture
    is_photo: bool = False

    @classmethod
    def of(cls, path: Path, picture: Picture) -> "Page":
        cleaned = cleaned_photo(picture)
        return cls(path, picture) if cleaned is None else cls(path, cleaned, True)

    @once
    def marks(self) -> Array:
        return marks_of(self.picture)

    @once
    def is_blank(self) -> bool:
        return bool(np.count_nonzero(self.marks) < 16)

    def inked(self) -> "Page":
        if self.is_blank and max(size := size_of(self.picture)) < 16:
            raise ParadeError(f"{self.path}: it is only {size[0]} x {size[1]} px. Save it at a larger size.")
        if self.is_blank:
            raise ParadeError(
                f"{self.path}: the picture is blank, or nearly. Save it again with its ink showing."
            )
        return self


@dataclass(eq=False)
class Document:
    """A file. If it has layers that can be stages, `names` has theirs in the order of drawing."""

    path: Path
    content: Picture | Stack
    names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    plates: list[list[Plate]] = field(default_factory=list)
    """For each name, the plates that come into view with it."""
    ground: tuple[int, ...] = (0, 0, 0, 0)

    @once
    def whole(self) -> Page:
        return self.page(range(len(self.plates)))

    def page(self, shown: Collection[int]) -> Page:
        with naming(self.path):
            return Page.of(self.path, self.picture(shown))

    def picture(self, shown: Collection[int]) -> Picture:
        """With only these layers showing, one above the other as in the file."""
        if not isinstance(self.content, Stack):
            return self.content
        wanted = {plate for index in shown for plate in self.plates[index]}
        return narrowed(
            self.content.painted((p for p in _outermost(self.content) if p in wanted), self.ground)
        )


def read_document(path: Path) -> Document:
    with naming(path):
        document = Document(path, decoded(path))
        if isinstance(document.content, Stack):
            _find_layers(document, document.content)
    return document


def _outermost(stack: Stack) -> list[Plate]:
    """A group that holds everything, or everything but the paper, is opened."""
    plates = list(stack.plates)
    while True:
        drawn = [p for p in plates if p.visible and not (p.pixels and PAPER_NAME.match(p.name))]
        if len(drawn) != 1 or len(drawn[0].children) < 2 or drawn[0].opacity < 1:
            return plates
        at = plates.index(drawn[0])
        plates[at : at + 1] = drawn[0].children


def _find_layers(document: Document, stack: Stack) -> None:
    waiting: list[Plate] = []
    plates = _outermost(stack)
    document.notes += [f"layer {plate.name!r} is hidden" for plate in plates if not plate.visible]
    plates = [plate for plate in plates if plate.visible]
    if len(plates) > MAX_STAGES:
        document.notes.append(
            "it has too many layers to be stages, so it is one picture; group them by stage"
        )
        document.names, document.plates = ["picture"], [plates]
        return
    for plate in plates:
        alone = stack.painted([plate])
        if plate.blend == ERASE:
            waiting.append(plate)
        elif not alone[..., 3].any():
            document.notes.append(f"layer {plate.name!r} draws nothing")
        elif _is_paper(plate, alone, is_only=len(plates) == 1):
            document.notes.append(f"layer {plate.name!r} is paper")
            if not document.plates and alone[..., 3].min() == 255:
                document.ground = tuple(paper_of(alone).tolist())
        elif (document.plates or document.ground[3]) and _only_covers(document, stack, plate):
            waiting.append(plate)
        else:
            document.names.append(plate.name)
            document.plates.append([*waiting, plate])
            waiting = []
    if document.plates:
        document.plates[-1] += waiting
    _colour_last(document)


def _is_paper(plate: Plate, alone: Picture, is_only: bool) -> bool:
    """It covers the canvas, and has no lines on it: a tint, a gradient, a grain, or a pattern so named."""
    if is_only or np.mean(alone[::4, ::4, 3] > 0) < 0.95:
        return False
    if re.search(r"paper|papier|papel|texture", plate.name, re.I):
        return True
    grey = cv2.blur(cv2.cvtColor(flattened(alone), cv2.COLOR_RGB2GRAY), (2, 2))
    return bool(np.count_nonzero(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, None) > 1.5 * FAINT) < 16)


def _only_covers(document: Document, stack: Stack, plate: Plate) -> bool:
    """Paint of the paper's colour, which hides earlier lines for the layer above it."""
    ground = document.ground
    if not ground[3]:
        ground = (*paper_of(flattened(stack.painted(document.plates[0]))).tolist(), 255)
    on_paper = stack.painted([plate], ground)
    return bool(off_paper(on_paper, np.array(ground)).max() <= TINT)


def _colour_last(document: Document) -> None:
    """Flat colour lies beneath the lines in a file, but is drawn after them."""
    count, first = len(document.plates), 0
    while first < count - 1 and is_painted(document.picture([first])):
        first += 1
    if not first or is_painted(lines := document.picture(range(first, count))):
        return
    if is_colouring(lines, document.picture(range(count))):
        colour = [plate for plates in document.plates[:first] for plate in plates]
        document.names = [*document.names[first:], document.names[0]]
        document.plates = [*document.plates[first:], colour]


def is_painted(picture: Picture) -> bool:
    """Whether a layer on its own is mostly broad areas, not lines."""
    marked = (off_paper(flattened(picture)) > TINT).view(np.uint8)
    depth = cv2.distanceTransform(marked[box_of(marked, 1)], cv2.DIST_L2, 3)
    return bool(np.count_nonzero(depth > 0.012 * max(marked.shape)) > 0.25 * np.count_nonzero(marked))
