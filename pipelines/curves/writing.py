"""Curves as files and pictures."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from parade.errors import ParadeError
from parade.ink.curves.bezier import Chain, Curves, Paint
from parade.ink.export.origin import Origin
from parade.ink.export.raster import encode_print
from parade.ink.export.svg import encode_curves
from parade.ink.figure import WHITE
from parade.ink.files import write_bytes
from parade.ink.geometry import Frame
from parade.ink.picture import Picture, rgb_of
from parade.ink.reading.svg import checked_svg, drawn
from parade.pipelines.settings.base import MAX_SIZE
from parade.pipelines.settings.curves import STILLS

HEAT = np.array([(40, 70, 160), (150, 70, 170), (240, 40, 30)])
"""The colours of curves that moved least, half as far as the most, and most."""


def save_curves(curves: Curves, path: str | Path, size: int | None = None) -> None:
    """Write SVG or PNG, by the name's ending, with the longer side `size` pixels if that is given."""
    write_bytes(Path(path), encoded(curves, format_of(Path(path), STILLS), size, {}))


def format_of(path: Path, choices: Collection[str]) -> str:
    if (ending := path.suffix.lower()[1:]) not in choices:
        raise ParadeError(f"{path}: the name must end in {' or '.join('.' + name for name in choices)}.")
    return ending


def encoded(curves: Curves, format: str, size: int | None, origin: Origin) -> bytes:
    if format == "svg":
        return encode_curves(scaled(curves, size) if size else curves, origin)
    side = size or int(np.clip(round(max(curves.size)), 16, MAX_SIZE))
    return encode_print(Image.fromarray(picture_of(curves, side)), 96, origin)


def scaled(curves: Curves, side: int) -> Curves:
    scale = side / max(curves.size)
    return curves.framed(Frame(scale), (curves.size[0] * scale, curves.size[1] * scale))


def lines_of(curves: Curves) -> Curves:
    """Black on white, with nothing filled."""
    return replace(curves, paints=(Paint(),) * len(curves.paints), ground=WHITE)


def picture_of(curves: Curves, side: int, is_clear: bool = False) -> Picture:
    """As a viewer shows their SVG, on paper unless `is_clear`, with the longer side this many pixels."""
    picture = drawn(checked_svg(encode_curves(curves, {})), side)
    return picture if is_clear else rgb_of(picture)


def moved_picture(before: Curves, after: Curves, side: int = 1024) -> Picture:
    """The edited lines over the old ones in grey, from blue where they moved least to red where most.

    The two drawings match curve for curve.
    """
    t = np.linspace(0, 1, 9)
    moves = np.linalg.norm(after.points(t) - before.points(t), axis=2).mean(1)
    order = np.argsort(moves)
    order = order[(after.widths > 0)[order] | (not after.widths.any())]
    most = max(float(np.quantile(moves[order], 0.98)), 1e-3 * before.pen)
    colours = np.stack([np.interp(moves / most, (0, 0.5, 1), channel) for channel in HEAT.T], 1).astype(int)
    grey = Paint("before", (215, 215, 215))
    chains = [Chain(before.controls[[row]], before.pen, False, grey) for row in order]
    chains += [
        Chain(after.controls[[row]], 0.7 * before.pen, False, Paint("after", tuple(colours[row].tolist())))
        for row in order
    ]
    picture = picture_of(Curves.of(chains, after.size, WHITE), side)
    key = np.full((36, max(picture.shape[1], 420), 3), 255, np.uint8)
    key[12:24, 90:250] = np.stack([np.interp(np.arange(160), (0, 80, 159), channel) for channel in HEAT.T], 1)
    for text, x in (("moved 0", 12), (f"{100 * most / before.extent:.1f}% of its size", 260)):
        cv2.putText(key, text, (x, 24), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (60, 60, 60), 1, cv2.LINE_AA)
    return np.vstack(
        [np.pad(picture, ((0, 0), (0, key.shape[1] - picture.shape[1]), (0, 0)), constant_values=255), key]
    )
