"""Lines over a painted ground: lifting them off, so that the two can be moved each in its own way."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from parade.ink.colouring import spread_labels
from parade.ink.drawing import Drawing
from parade.ink.geometry import look_up
from parade.ink.layer import Layer
from parade.ink.picture import FAINT, Picture, brightest, channels, difference, flattened, size_of, widened
from parade.ink.render import inked, render
from parade.ink.trace import pen_width, trace

MAX_PIXELS = 25_000_000
MISFIT = 0.1
"""The share of the lines' area that may look different after lifting them and inking them again."""


@dataclass(frozen=True, eq=False)
class Painted:
    ground: Picture
    """With the paint continued beneath where the lines were."""
    lines: Layer


def painted_stages(drawing: Drawing) -> list[Painted]:
    """The stages that strokes and flat fills cannot give back: none, all, or those from a shaded one on."""
    if not drawing.is_line_art:
        return [lifted(stage) or Painted(stage, Layer()) for stage in drawing.stages]
    painted: list[Painted] = []
    for number, (layer, stage) in enumerate(zip(drawing.layers, drawing.stages, strict=True)):
        if painted or (layer.is_colouring and _is_shaded(stage)):
            lines = Layer.joined([old for old in drawing.layers[: number + 1] if not old.is_colouring])
            known = None if lines.hides else Painted(continued(stage, _covered(lines, stage)), lines)
            painted.append(known or lifted(stage) or Painted(stage, Layer()))
    return painted


def _is_shaded(picture: Picture) -> bool:
    """Whether, away from its edges, the colour changes from pixel to pixel in more than a few places."""
    change = brightest(cv2.morphologyEx(flattened(picture), cv2.MORPH_GRADIENT, None))
    gentle = (change > 0) & (cv2.dilate(change, None, iterations=2) <= FAINT)
    return bool(np.count_nonzero(gentle) > 0.01 * gentle.size)


def _covered(lines: Layer, picture: Picture) -> Picture:
    return np.asarray(cv2.dilate((render(lines, size_of(picture)) > 0).view(np.uint8), None))


def lifted(picture: Picture) -> Painted | None:
    """None unless the picture has crisp dark lines that account for its dark marks: not so a photo."""
    light = brightest(flattened(picture))
    darkest = float(np.quantile(light[::2, ::2], 0.002))
    dark = light < darkest + 40
    if light.size > MAX_PIXELS or darkest > 128 or dark.mean() > 0.3:
        return None
    pen = pen_width(dark.astype(np.float32))
    reach = 2 * int(pen) + 5
    beneath = cv2.morphologyEx(light, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)).astype(np.float32)
    # Coverage is judged against the paint right beside the line, which may itself be dark.
    beside = cv2.dilate(light, None, iterations=2).astype(np.float32)
    ink = np.clip((beside - light) / np.maximum(beside - darkest, FAINT), 0, 1)
    ink = np.maximum(ink * cv2.dilate(dark.view(np.uint8), None), dark) * (beneath > darkest + FAINT)
    # A photo's shadows are ragged specks, which would take long to trace and then be refused.
    if cv2.connectedComponents((ink > 0.5).view(np.uint8))[0] > 400:
        return None
    strokes = trace(ink.astype(np.float32)).strokes
    if strokes.length < max(size_of(picture)):
        return None
    colour = np.median(look_up(widened(picture, 3), strokes.points)[:, :3], axis=0).astype(np.uint8)
    lines = Layer(replace(strokes, colours=np.tile(colour, (len(strokes.ids), 1))))
    covered = _covered(lines, picture)
    ground = continued(picture, covered)
    again = inked(ground, [lines])
    gap = difference(flattened(again), flattened(widened(picture, channels(again))))
    return Painted(ground, lines) if (gap > 2 * FAINT).sum() < MISFIT * covered.sum() else None


def continued(picture: Picture, holes: Picture) -> Picture:
    """Each pixel of the holes takes the value of the nearest one outside them."""
    return spread_labels(picture, holes == 0)
