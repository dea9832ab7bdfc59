"""What the ink of pages says: whether one continues another, and which was drawn first."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise, permutations
from pathlib import Path

import cv2
import numpy as np

from parade.errors import ParadeError
from parade.ink.geometry import Array
from parade.ink.picture import (
    difference,
    enclosed,
    flattened,
    is_transparent,
    off_paper,
    paper_of,
    resized,
    rgb_of,
    size_of,
    widened_alike,
)
from parade.ink.reading.align import homography
from parade.ink.reading.pages import Page, is_painted, read_document
from parade.ink.thinning import thinned

KEPT = 0.5
"""A stage that has this share of the earlier one's ink shows that stage. It may hide the rest."""


def kept(before: Page, after: Page) -> float:
    """The share of the earlier ink that is in the same place in the later page."""
    if size_of(before.picture) != size_of(after.picture) or before.is_blank:
        return 0
    old, new = map(flattened, widened_alike([before.picture, after.picture]))
    # Against the earlier paper, since colour may fill the later page to its edges.
    was, now = (off_paper(picture, paper_of(old))[before.marks] for picture in (old, new))
    return float(np.mean(now > was // 2))


def continues(before: Page, after: Page) -> bool:
    """Whether the later page is the earlier one with more drawn on it."""
    if before.is_photo and after.is_photo:
        return homography(before.picture, after.picture) is not None
    return kept(before, after) > 0.8 and amount(after) > 1.02 * amount(before)


def shows_earlier(before: Page, page: Page) -> bool:
    """Whether a page is a whole stage, as opposed to a layer alone."""
    if page.is_photo or size_of(before.picture) != size_of(page.picture):
        return True
    if is_painted(page.picture):
        # Colour on its own runs beneath the lines, but is not their colour.
        old, new = rgb_of(before.picture), rgb_of(page.picture)
        return bool(np.count_nonzero(difference(old, new)[before.marks] < 80) > KEPT * before.marks.sum())
    if kept(before, page) > KEPT:
        return True
    has_more = page.marks.sum() > before.marks.sum()
    return (
        has_more
        and not is_transparent(page.picture)
        and homography(before.picture, page.picture, is_scan=True) is not None
    )


def order_by_ink(drawings: Sequence[Sequence[Page]]) -> tuple[list[int], bool]:
    """The order of stages whose names have none, and whether the ink leaves no doubt of it."""
    count = len(drawings[0])
    amounts = np.mean([[amount(page) for page in pages] for pages in drawings], axis=0)
    order: list[int] = np.argsort(amounts, kind="stable").tolist()
    votes = [shows_earlier(pages[a], pages[b]) for pages in drawings for a, b in pairwise(order)]
    if np.mean(votes) > 0.5:
        return order, True
    leaning = np.mean([_leaning(pages) for pages in drawings], axis=0)
    return sorted(range(count), key=lambda index: leaning[index]), False


def is_first(drawings: Sequence[Sequence[Page]]) -> bool:
    """Whether the first of these layers alone plainly came first: the lines of another end on it.

    Lying inside it is not enough, since spots come after their body, but petals after their centre.
    """
    lines = [[page for page in pages[1:] if not is_painted(page.picture)] for pages in drawings]
    resting = [
        max((dependence(page, pages[0])[0] - dependence(pages[0], page)[0] for page in later), default=1)
        for pages, later in zip(drawings, lines, strict=True)
    ]
    return bool(np.mean(resting) > 0.08)


def amount(page: Page) -> float:
    """How much is drawn. For a photo, in a form that the camera's distance does not change."""
    if not page.is_photo:
        return float(page.marks.mean()) + is_painted(page.picture)
    # The lines' length, in pen widths.
    return float(thinned(page.marks).sum()) ** 2 / max(int(page.marks.sum()), 1)


def _leaning(pages: Sequence[Page]) -> Array:
    """How much more each layer depends on the others than they do on it."""
    leaning = np.array([10.0 * is_painted(page.picture) - page.marks.mean() for page in pages])
    for (index, page), (other, base) in permutations(enumerate(pages), 2):
        resting, enclosed = dependence(page, base)
        leaning[index] += 4 * resting + enclosed
        leaning[other] -= 4 * resting + enclosed
    return leaning


def dependence(layer: Page, base: Page) -> tuple[float, float]:
    """The share of a layer's line ends that rest on another layer, and of its ink that lies inside that."""
    marks, under = (resized(page.marks.astype(np.float32), (384, 384)) > 0.1 for page in (layer, base))
    near = cv2.dilate(under.view(np.uint8), None, iterations=2) > 0
    lines = thinned(marks).astype(np.uint8)
    ends = (cv2.boxFilter(lines, -1, (3, 3), normalize=False) == 2) & (lines > 0)
    inside = enclosed(near) & ~near
    return near[ends].sum() / (ends.sum() + 1), inside[marks].sum() / (marks.sum() + 1)


class Shelf:
    """`Evidence` from the last few `pages`. An unreadable file is reported later, with its drawing."""

    def __init__(self, pages: int) -> None:
        self.page = lru_cache(pages)(lambda path: read_document(path).whole)

    def related(self, one: Path, other: Path) -> bool:
        with suppress(ParadeError):
            return continues(self.page(one), self.page(other)) or continues(self.page(other), self.page(one))
        return False

    def joined(self, one: Path, other: Path) -> bool:
        with suppress(ParadeError):
            pairs = permutations([self.page(one), self.page(other)])
            return any(kept(a, b) < 0.15 and dependence(a, b)[0] > 0.6 for a, b in pairs)
        return False

    def measures(self, path: Path) -> tuple[float, float]:
        with suppress(ParadeError):
            marks = self.page(path).marks
            _, _, width, height = cv2.boundingRect(marks.view(np.uint8))
            return amount(self.page(path)), width * height / marks.size
        return 0, 0
