"""From a drawing's pages to its stages: in register, and each showing the earlier ones."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from parade.errors import ParadeError
from parade.ink.colouring import TINT, is_colouring
from parade.ink.geometry import Array
from parade.ink.picture import (
    FAINT,
    Picture,
    channels,
    difference,
    flattened,
    is_transparent,
    narrowed,
    off_paper,
    over,
    paper_of,
    positions,
    premultiplied,
    size_of,
    straight,
    widened,
    widened_alike,
)
from parade.ink.reading.align import homography, registered
from parade.ink.reading.evidence import KEPT, kept
from parade.ink.reading.pages import Page, is_painted


def stages_of(pages: Sequence[Page], alone: Sequence[bool]) -> tuple[tuple[Picture, ...], bool]:
    """The stages, and whether they had to be aligned. `alone` tells which pages are a layer alone."""
    stages = [pages[0].inked()]
    for page, is_alone in zip(pages[1:], alone[1:], strict=True):
        if is_alone:
            _require_one_canvas(stages[-1], page)
            whole = _overlaid(
                stages[-1].picture, (page if is_painted(page.picture) else page.inked()).picture
            )
            page = Page(page.path, whole)
        stages.append(page.inked())
    pictures = [stage.picture for stage in stages]
    in_place = [_is_in_place(*pair) for pair in pairwise(stages)]
    if not all(in_place):
        maps = [
            np.eye(3) if fits else _map(*pair) for fits, pair in zip(in_place, pairwise(stages), strict=True)
        ]
        pictures = registered(pictures, maps)
    pictures = alike(pictures)
    for (earlier, later), (before, after) in zip(pairwise(pages), pairwise(pictures), strict=True):
        if not _adds(before, after):
            raise ParadeError(
                f"{later.path}: it adds no ink to {earlier.path}. Save it with its new layer showing, "
                "and number the stages in the order they were drawn."
            )
    return tuple(pictures), not all(in_place)


def _adds(before: Picture, after: Picture) -> bool:
    """Whether there is ink or colour where there was paper, away from the ringing of a JPEG's lines."""
    before, after = flattened(before), flattened(after)
    bare = cv2.dilate(off_paper(before), None) <= FAINT
    change = difference(after, before) * bare
    return bool(np.count_nonzero(change > 2 * FAINT) >= 4 or cv2.erode(change, None).max() > TINT)


def alike(pictures: Sequence[Picture]) -> list[Picture]:
    """With the same channels. Where only some stages were saved with their paper, all get it."""
    if len({is_transparent(picture) for picture in pictures}) > 1:
        pictures = [flattened(picture) for picture in pictures]
    return widened_alike(pictures)


def _is_in_place(before: Page, after: Page) -> bool:
    if before.is_photo and after.is_photo:
        return False
    share = kept(before, after)
    if share > 0.9 or share <= KEPT:
        return share > 0.9
    # Either a part is hidden, or all has slipped by less than a line's width.
    shift = homography(before.picture, after.picture, is_scan=True)
    if shift is None:
        return True
    points = _points(before)
    return bool(np.median(np.abs(cv2.perspectiveTransform(points, shift) - points).max(2)) < 0.7)


def _points(page: Page) -> Array:
    return positions(page.marks)[None, ::16].astype(np.float32)


def _map(before: Page, after: Page) -> Array:
    matrix = homography(before.picture, after.picture)
    if matrix is not None:
        moved = cv2.perspectiveTransform(_points(before), matrix)
        if after.is_photo or ((moved > -2) & (moved < np.add(size_of(after.picture), 2))).all():
            return matrix
    if after.is_photo:
        raise ParadeError(
            f"{after.path}: the lines of {before.path} are not found in it. "
            "Photograph the same sheet after each stage, whole and from straight above."
        )
    _require_one_canvas(before, after)
    raise ParadeError(
        f"{after.path}: most lines of {before.path} are missing or have moved. "
        "Save each stage with the earlier ones showing, in the same place."
    )


def _require_one_canvas(before: Page, after: Page) -> None:
    if size_of(after.picture) != size_of(before.picture):
        new, old = ("{} x {}".format(*size_of(page.picture)) for page in (after, before))
        raise ParadeError(
            f"{after.path}: it is {new} px, but {before.path} is {old}. Save every stage on one canvas."
        )


def _overlaid(stage: Picture, layer: Picture) -> Picture:
    """A layer that was saved alone, over the stage before it; or beneath, if it is flat colour."""
    if channels(layer) == 4 and layer[..., 3].min() < 128:
        is_beneath = is_painted(layer) and is_colouring(stage, _merged(stage, layer))
        if is_beneath and channels(stage) < 4:
            return _merged(stage, layer)
        below, above = (
            premultiplied(widened(p, 4)) for p in ((layer, stage) if is_beneath else (stage, layer))
        )
        return narrowed(straight(over(above, below)))
    return _merged(stage, layer)


def _merged(stage: Picture, layer: Picture) -> Picture:
    """Of two pictures on paper, each pixel from the one that has more ink there."""
    below, above = alike([flattened(stage), flattened(layer)])
    stronger = off_paper(above, paper_of(below)) > off_paper(below)
    return np.where(stronger if below.ndim == 2 else stronger[..., None], above, below)
