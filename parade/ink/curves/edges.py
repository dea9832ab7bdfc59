"""Photos and paintings as lines: the subject's outline, and the edges that are long and strong."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d
from skimage.filters import apply_hysteresis_threshold

from parade.ink.curves.bezier import Curves
from parade.ink.curves.lines import chains_of
from parade.ink.geometry import Array, Frame, look_up
from parade.ink.layer import Pen, Strokes
from parade.ink.picture import Picture, is_transparent, resized, size_of, widened
from parade.ink.sheet import thumbnail
from parade.ink.skeleton import centre_paths
from parade.ink.trace import shapes_of

SIDE = 512
"""Edges are found with the longer side at this many pixels, and the other lengths here are at that size."""
PEN = 2.0
BLUR = 1.8
FAINTEST = 1.0
"""The least change of colour that is an edge, in Lab units for each pixel."""
LINES = 140
"""The most lines that are kept at a detail of 1."""
STRONG = 4.5
CLEAR = 3.0
"""A subject stands clear if most of its outline is a `STRONG` edge, and this many times its ground's."""


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture at the working size."""

    rgb: Picture
    strength: Array
    """How fast the colour changes."""
    ridges: Array
    """Where it changes faster than on either side, as in Canny's detector."""
    cut_out: Array | None
    size: tuple[int, int]

    @classmethod
    def of(cls, picture: Picture) -> "Scene":
        rgb = widened(thumbnail(picture, SIDE), 3)
        lab = cv2.cvtColor(cv2.bilateralFilter(rgb, 7, 30, 3).astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        dx, dy = (gaussian_filter(lab, BLUR, order, axes=(0, 1)) for order in ((0, 1), (1, 0)))
        # Directions are added as doubled angles, so that opposite changes of channels do not cancel.
        doubled = ((dx + 1j * dy) ** 2).sum(2)
        strength, across = np.sqrt(np.abs(doubled)), np.exp(0.5j * np.angle(doubled))
        y, x = np.indices(strength.shape, np.float32)
        ahead, behind = (
            cv2.remap(strength, x + way.real, y + way.imag, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for way in (across, -across)
        )
        alpha = resized(picture[..., 3].copy(), size_of(rgb)) > 127 if is_transparent(picture) else None
        return cls(rgb, strength, (strength >= ahead) & (strength > behind), alpha, size_of(picture))

    def subject(self) -> Array:
        """A mask: what is opaque in a cut-out, and otherwise what GrabCut tells from the picture's rim."""
        if self.cut_out is not None:
            return self.cut_out
        small = thumbnail(self.rgb, SIDE // 2)
        if min(size_of(small)) < 16:
            return np.zeros(self.strength.shape, bool)
        labels, rim = np.full(size_of(small)[::-1], cv2.GC_BGD, np.uint8), 5
        labels[rim:-rim, rim:-rim] = cv2.GC_PR_FGD
        # A sitter runs off the bottom of the picture.
        labels[-rim:, small.shape[1] // 5 : -small.shape[1] // 5] = cv2.GC_PR_FGD
        cv2.setRNGSeed(0)
        cv2.grabCut(small, labels, None, None, None, 5, cv2.GC_INIT_WITH_MASK)
        soft = cv2.GaussianBlur(resized((labels & 1).astype(np.float32), size_of(self.rgb)), (0, 0), 2)
        outlines, _ = cv2.findContours((soft > 0.5).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        areas, mask = [cv2.contourArea(outline) for outline in outlines], np.zeros(soft.shape, np.uint8)
        cv2.fillPoly(mask, [o for o, area in zip(outlines, areas, strict=True) if area > 0.1 * max(areas)], 1)
        return mask > 0

    def stands_clear(self, subject: Array) -> bool:
        """Whether the mask is a thing in the picture, and not merely its middle."""
        if self.cut_out is not None:
            return True
        if not 0.02 < subject.mean() < 0.75:
            return False
        outline = cv2.morphologyEx(subject.view(np.uint8), cv2.MORPH_GRADIENT, None) > 0
        near = cv2.dilate(self.strength, None, iterations=2)
        return bool(np.quantile(near[outline], 0.25) > max(CLEAR * np.median(near[~subject]), STRONG))

    def curves(
        self, subject: Array | None, detail: float = 1.0, tolerance: float | None = None
    ) -> Curves | None:
        """The `outline` of a subject and the `edges` within it or, with none, all the edges, if any."""
        within = np.ones(self.ridges.shape, np.uint8) if subject is None else subject.view(np.uint8)
        within = cv2.erode(within, None, iterations=4, borderValue=0) > 0
        layers = {
            "outline": [] if subject is None else _outlines(subject),
            "edges": self._edges(within, detail),
        }
        frame = Frame(max(self.size) / SIDE)
        chains = [
            chain
            for (name, paths), pen in zip(layers.items(), (1.5 * PEN, PEN), strict=True)
            for chain in chains_of(
                Strokes.of([frame(path) for path in paths], Pen(pen * frame.scale)),
                name,
                tolerance or frame.scale,
            )
        ]
        return Curves.of(chains, self.size) if chains else None

    def _edges(self, within: Array, detail: float) -> list[Array]:
        ridges = self.strength * (self.ridges & within)
        # Beside a strong edge, a faint one is grain.
        faintest = max(FAINTEST, 0.15 * float(self.strength.max()) / detail)
        if ridges.max() < faintest:
            return []
        high = max(float(np.quantile(ridges[ridges > 0], 0.75**detail)), faintest)
        linked = apply_hysteresis_threshold(cv2.dilate(ridges, np.ones((2, 2))), 0.5 * high, 0.99 * high)
        paths = centre_paths(linked, linked.astype(np.float32), 6)
        paths = [path - 0.5 for path in paths if np.ptp(path, axis=0).max() > 8]
        paths.sort(key=lambda path: -look_up(self.strength, path).sum())
        return [_calmed(path) for path in paths[: round(LINES * detail)]]


def _outlines(subject: Array) -> list[Array]:
    """Open wherever the subject runs off the picture."""
    paths, corner = [], np.array(subject.shape[::-1])
    for ring in (ring for shape in shapes_of(subject) for ring in shape.rings if len(ring) > 24):
        is_off = ((ring < 1) | (ring > corner - 1)).any(1)
        if not is_off.any():
            paths.append(np.concatenate([ring, ring[:1]]))
            continue
        ring, is_off = (np.roll(rows, -is_off.argmax(), 0) for rows in (ring, is_off))
        paths += [part for part in np.split(ring, np.flatnonzero(is_off)) if len(part) > 12]
    return [_calmed(path) for path in paths]


def _calmed(path: Array) -> Array:
    """Without the pixels' steps. The ends stay where they are."""
    if (path[0] == path[-1]).all():
        ring = gaussian_filter1d(path[:-1], 2, axis=0, mode="wrap")[::2]
        return np.concatenate([ring, ring[:1]])
    calm = gaussian_filter1d(np.pad(path, ((8, 8), (0, 0)), "reflect", reflect_type="odd"), 2, axis=0)
    return np.concatenate([path[:1], calm[10:-10:2], path[-1:]])
