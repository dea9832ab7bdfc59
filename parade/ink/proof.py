"""A sheet that shows how drawings were understood: each stage, with what it adds in colour."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, Frame
from parade.ink.layer import Layer
from parade.ink.picture import Colour, Picture, size_of, widened
from parade.ink.render import inked, render
from parade.ink.sheet import thumbnail

CELL, CAPTION = 256, 26
EARLIER, HIDDEN = (165, 165, 165), (255, 214, 110)
ADDED = [(0, 0, 0), (213, 60, 0), (0, 114, 178), (0, 148, 105), (170, 70, 170)]
"""The first stage's colour, then those that later stages take in turn."""


def proof_sheet(stages: Sequence[str], drawings: Sequence[Drawing]) -> Picture:
    """For each drawing, the last stage as it was read, then each layer as it was traced."""
    across = len(stages) + 1
    columns = across * min(len(drawings), max(1, round((1.5 * len(drawings) / across) ** 0.5)))
    cells = [cell for drawing in drawings for cell in _cells(drawing, stages)]
    cells += [np.full_like(cells[0], 255)] * (-len(cells) % columns)
    sheet = np.vstack([np.hstack(cells[start : start + columns]) for start in range(0, len(cells), columns)])
    sheet[:: CELL + CAPTION] = sheet[:, :: across * CELL] = 210
    return sheet


def _cells(drawing: Drawing, stages: Sequence[str]) -> list[Picture]:
    as_read = widened(thumbnail(drawing.stages[-1], CELL), 3)
    cells = [_captioned(as_read, drawing.name, ADDED[0])]
    size = size_of(as_read)
    earlier = np.full((*size[::-1], 3), 255, np.uint8)
    for number, (name, traced) in enumerate(zip(stages, drawing.layers, strict=True)):
        layer = _visible(traced.framed(Frame(CELL / max(drawing.size))))
        colour = ADDED[1 + (number - 1) % (len(ADDED) - 1) if number else 0]
        if layer.is_colouring:
            shown = inked(earlier, [layer])
        else:
            hidden, ink = render(Layer(fills=layer.hides), size), render(layer, size)
            shown = _tinted(_tinted(earlier, hidden, HIDDEN), ink, colour)
            earlier = _tinted(_tinted(earlier, hidden, (255, 255, 255)), ink, EARLIER)
        cells.append(_captioned(shown, f"+ {name}" if number else name, colour))
    return cells


def _visible(layer: Layer) -> Layer:
    """A hairline on a large canvas would fade away at this size."""
    return replace(layer, strokes=replace(layer.strokes, widths=np.maximum(layer.strokes.widths, 1)))


def _tinted(picture: Picture, ink: Array, colour: Colour) -> Picture:
    return np.asarray(picture + (np.array(colour) - picture) * ink[..., None] + 0.5, np.uint8)


def _captioned(picture: Picture, text: str, colour: Colour) -> Picture:
    cell = np.full((CAPTION + CELL, CELL, 3), 255, np.uint8)
    height, width = picture.shape[:2]
    cell[CAPTION + (CELL - height) // 2 :, (CELL - width) // 2 :][:height, :width] = picture
    # OpenCV's own font has accents and most scripts. With no weight given, it keeps the last call's.
    cv2.putText(cell, text.encode(errors="replace").decode(), (8, 19), colour, cv2.FontFace("sans"), 15, 400)
    return cell
