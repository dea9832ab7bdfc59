"""Styling with a trained decoder: one pass at the painting size, applied at any size."""

from collections.abc import Iterator
from functools import lru_cache, partial

import cv2
import numpy as np

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture
from parade.models.style import collage, decoder
from parade.models.style.goal import Judge, Layers, mixed
from parade.pipelines.settings.style import MAX_STYLES, StyleSettings
from parade.pipelines.style.canvas import Canvas, as_levels, as_pixels, sized
from parade.pipelines.style.enlarging import laid, sharpest, strips
from parade.pipelines.style.measures import Styles, colour_change, suited, view_of


class Palette:
    """What a decoder takes from one painting, for content of one area."""

    def __init__(self, judge: Judge, style: Canvas, area: float) -> None:
        self.canvas = suited(style, area)
        self.moments = judge.measure(view_of(self.canvas), moments=decoder.LAYERS)["moments"]
        self._pieces = collage.pieces_of(view_of(self.canvas))

    def arranged(self, content: Canvas, seed: int) -> collage.Collage:
        rgb = cv2.transform(content.rgb, colour_change(content, [(self.canvas, 1)], 1))
        return collage.arranged(view_of(content.showing(rgb)), self._pieces, seed)


class Decoding:
    def __init__(self, judge: Judge, parameters: Layers, settings: StyleSettings) -> None:
        self._network, self._settings = decoder.Decoder(judge.vgg, parameters), settings
        self._palette = lru_cache(MAX_STYLES)(partial(Palette, judge))

    def pictures(self, content: Canvas, styles: Styles) -> Iterator[tuple[Picture, float]]:
        """The picture so far, and the share that is done."""
        settings = self._settings
        small = content.at(sized(content.size, min(content.area, settings.paint_size**2)))
        moments, cuttings, sharp = [], [], []
        for style, share in styles:
            palette = self._palette(style, small.area * settings.style_scale**2)
            layout = palette.arranged(small, settings.seed)
            moments.append((palette.moments, share))
            cuttings.append((layout, palette.canvas.rgb, share))
            sharp.append((layout, sharpest(style, palette.canvas, content.area / small.area).rgb, share))
        colours = colour_change(small, styles, 1)
        base = as_pixels(cv2.transform(small.rgb, colours))
        pieces = laid(cuttings, small.size)
        inputs = decoder.inputs_of(view_of(small), base, pieces)
        maps, picture = self._network.maps(inputs, mixed(moments)), content.rgb.copy()
        for rows, done in strips(content.size):
            offset, shares = (_enlarged(each, small.size, content.size, rows) for each in maps)
            own, base = as_pixels(picture[rows]), as_pixels(cv2.transform(picture[rows], colours))
            strip = pieces[rows] if small.size == content.size else laid(sharp, content.size, rows)
            painted = decoder.composed(offset, shares, base, strip)
            picture[rows] = as_levels(own + settings.strength * (painted - own))
            yield picture, done


def _enlarged(rimmed: Array, small: Size, size: Size, rows: Array) -> Array:
    """Rows of one of the decoder's maps. Its rim is read too, so a tile still joins."""
    (x, y), start = np.divide(small, size), decoder.RIM - 0.5
    matrix = np.array([[x, 0, start + x / 2], [0, y, start + y * (rows[0] + 0.5)]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(rimmed, matrix, (size[0], len(rows)), flags=flags))
