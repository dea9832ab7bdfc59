"""The canvas of a finished character."""

import numpy as np

from parade.augment.resample import MARGIN, Placement, letterbox
from parade.ink.geometry import Frame, Size, bounds
from parade.ink.layer import Layer
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.vary import scaled


def canvas_for(ink: Layer, placement: Placement, settings: DrawSettings, grow: bool) -> tuple[Frame, Size]:
    """A canvas with room for the added ink. Variations are fitted to one size; a sketch's canvas grows."""
    edge, pen, margin = (
        np.array(placement.size),
        ink.strokes.widths.max(initial=0),
        MARGIN * max(placement.size),
    )
    low, high = bounds(np.vstack([ink.strokes.points, edge / 2]))
    needs = 0 if settings.keep_canvas else 1
    before = needs * np.where(low < pen, np.ceil(pen + margin - low), 0).astype(int)
    after = needs * np.where(high > edge - pen, np.ceil(high + pen + margin - edge), 0).astype(int)
    roomy: Size = tuple((before + edge + after).tolist())
    size = scaled(roomy if grow else placement.size, settings.size)
    return Frame.taking((0, 0), before).then(letterbox(roomy, size)), size
