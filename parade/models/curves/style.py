"""Style transfer by the style loss alone. The rules leave too little freedom to lose the content."""

from dataclasses import replace

import numpy as np

from parade.ink.curves.bezier import Curves
from parade.ink.curves.joints import Net
from parade.models.backend import Tensor, keras, value_and_gradient
from parade.models.curves.render import Canvas
from parade.models.curves.search import Knobs
from parade.models.curves.swatch import Swatch
from parade.models.lbfgs import Objective
from parade.models.vgg import VGG, Features, gram, style_loss

LAYERS = ("relu2_1", "relu3_1")
STRETCHES = 40
"""Of the content, which is drawn at every step. The style is drawn once, and gives twice as many."""
PENS = (0.008, 0.016)
"""Both drawings' pens are changed alike until the content's is within these shares of its size."""

ops = keras.ops


class LineStyle:
    """How far a drawing's lines are from looking like those of a style drawing.

    `side` is the content's longer side in pixels and `scale` the style's against it. `pen` is the style's
    width against the content's, at those sizes.
    """

    def __init__(self, vgg: VGG, content: Curves, style: Curves, side: int, scale: float, pen: float) -> None:
        self._vgg, self._side = vgg, side
        seen = float(np.clip(content.pen / content.extent, *PENS))
        self._boldness = seen * content.extent / content.pen
        net = Net.of(style)
        swatch = Swatch(net, side * scale, side, 2 * STRETCHES)
        lines = swatch.of(_penned(net.curves, pen * seen * side / swatch.scale / style.pen))
        ink = Canvas.fitting(swatch.size, [lines])(lines.controls, lines.widths)
        # With its mirror image, since rules have no left and right.
        both = [self._features(one, self._paper(swatch)) for one in (ink, ops.flip(ink, 1))]
        self._grams = {name: np.mean([gram(found[name]) for found in both], axis=0) for name in LAYERS}

    def objective(self, knobs: Knobs) -> Objective:
        editor = knobs.editor
        swatch, bare = Swatch(editor.net, self._side, self._side, STRETCHES), editor.before.widths == 0
        outlines = (bare * editor.before.pen).astype(np.float32)
        canvas = Canvas.fitting(
            swatch.size, [swatch.of(_penned(c, self._boldness)) for c in knobs.extremes()], 1.1
        )

        def losses(angles: Tensor, paper: Features, grams: Features) -> list[Tensor]:
            controls, widths = editor(ops, knobs.changes(ops, angles))
            ink = canvas(*swatch(ops, controls, (widths + outlines) * self._boldness))
            return [style_loss(self._features(ink, paper), grams)]

        evaluate, paper = value_and_gradient(losses), self._paper(swatch)
        return lambda angles: evaluate(angles, paper, self._grams)

    def _paper(self, swatch: Swatch) -> Features:
        return self._vgg(ops.ones((1, *swatch.size[::-1], 3)), LAYERS)

    def _features(self, ink: Tensor, paper: Features) -> Features:
        """What the lines add to bare paper, at unit strength: how they look, however many there are."""
        found = self._vgg(ops.tile(1 - ink[None, ..., None], (1, 1, 1, 3)), LAYERS)
        added = {name: found[name] - paper[name] for name in LAYERS}
        return {name: part / ops.sqrt(ops.mean(part * part) + 1e-12) for name, part in added.items()}


def _penned(curves: Curves, boldness: float) -> Curves:
    """With a bolder pen. Bare fills are outlined, as the renderer fills nothing, and no line is a slab."""
    widths = np.where(curves.widths > 0, np.minimum(curves.widths, 3 * curves.pen), curves.pen)
    return replace(curves, widths=(widths * boldness).astype(np.float32))
