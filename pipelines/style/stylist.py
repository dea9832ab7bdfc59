"""Styling pictures in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from parade.errors import ParadeError
from parade.ink.files import read_picture
from parade.ink.picture import Picture, resized, size_of
from parade.pipelines.progress import Report, ignore
from parade.pipelines.settings.style import USUAL_SIZE, StyleSettings
from parade.pipelines.style.canvas import Canvas, rescaled, sized
from parade.pipelines.style.keeping import content_canvas, finished, grey, without_lines
from parade.pipelines.style.stored import network_of, read_decoder
from parade.pipelines.weights import vgg_weights

if TYPE_CHECKING:
    from parade.pipelines.style.painter import Painter

STYLE_AREA = 2048**2
"""A larger painting is reduced to this."""


@dataclass(frozen=True, eq=False)
class Draft:
    """A picture part of the way, or all the way, to being styled."""

    done: float
    bare: Picture
    """As the network left it: at its own size, and with nothing kept."""
    _content: Canvas
    _original: Picture
    _settings: StyleSettings

    @cached_property
    def picture(self) -> Picture:
        """At the full size, with all that was to be kept. RGBA if the content was."""
        styled = rescaled(self.bare, self._content.size, self._content.wraps)
        return finished(styled, self._content, self._original, self._settings)


class Stylist:
    """Paints any number of pictures in one style, or one blend of styles, given as files or pictures."""

    def __init__(
        self,
        *styles: str | Path | Picture,
        settings: StyleSettings | None = None,
        report: Report = ignore,
    ) -> None:
        settings = settings or StyleSettings()
        self.settings, self._report = settings, report
        shares = settings.shares(len(styles))
        self.styles: Sequence[tuple[Canvas, float]] = list(zip(map(_style, styles), shares, strict=True))
        self._greys: Sequence[tuple[Canvas, float]] = []
        self._frame: Canvas | None = None

    def __call__(self, picture: Picture) -> Picture:
        *_, last = (draft for draft in self.drafts(picture) if draft.done >= 1)
        return last.picture

    def drafts(self, picture: Picture, label: object = "content", is_frame: bool = False) -> Iterator[Draft]:
        """After each step; the last is the result. `label` names the picture in errors.

        With `is_frame`, it follows the last picture in an animation, and is recoloured as that was.
        """
        settings, longer = self.settings, max(size_of(picture))
        scale = (settings.size or min(longer, USUAL_SIZE)) / longer
        width, height = (max(1, round(side * scale)) for side in size_of(picture))
        if min(width, height) < 2:
            raise ParadeError(
                f"{label}: it would be {width} by {height} px. Give a larger picture or --size."
            )
        content = content_canvas(picture, (width, height), settings, label)
        original = resized(picture, content.size)
        if not self.styles or not settings.strength or not content.mask.any():
            yield Draft(1, content.rgb, content, original, settings)
            return
        shown = without_lines(content) if settings.keep_lines else content
        # The frames of an animation share the first one's styles, or they would flicker.
        if settings.keep_colours and not self._greys:
            self._greys = [(grey(style, like=shown), share) for style, share in self.styles]
        shown = grey(shown) if self._greys else shown
        self._frame = shown.following(self._frame) if is_frame and self._frame else shown
        for state in self.painter.states(self._frame, self._greys or self.styles):
            yield Draft(state.done, state.picture, content, original, settings)

    @cached_property
    def painter(self) -> "Painter":
        """Made on first use, since it starts Keras and may download the weights."""
        arrays = vgg_weights(self.settings.weights, self._report)
        from parade.models.style.decoder import untrained
        from parade.pipelines.style.painter import Painter

        path, network = self.settings.decoder, network_of(arrays, self.settings.pooling)
        parameters = read_decoder(Path(path), network, untrained(0, arrays)) if path else None
        return Painter(arrays, self.settings, parameters)


def _style(given: str | Path | Picture) -> Canvas:
    is_file = isinstance(given, str | Path)
    canvas = Canvas.of(read_picture(Path(given)) if isinstance(given, str | Path) else given)
    if not canvas.mask.any():
        raise ParadeError(f"{given if is_file else 'style'}: it is wholly transparent. Give a painting.")
    return canvas.at(sized(canvas.size, STYLE_AREA)) if canvas.area > STYLE_AREA else canvas
