"""From a mask of lines to paths along their middles, good to about a pixel."""

from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np
from skimage.morphology import skeletonize

from parade.ink.geometry import Array, as_complex

FREE = 0
"""The node of an end that meets no other path."""


@dataclass(eq=False)
class _Branch:
    points: Array
    first: int
    last: int

    def reverse(self) -> None:
        self.points, self.first, self.last = self.points[::-1], self.last, self.first


def centre_paths(mask: Array, pen: float) -> list[Array]:
    """(N, 2) paths that end at free ends and at junctions, where they share a point."""
    branches = _branches(np.pad(skeletonize(mask), 1).astype(np.uint8))
    return [branch.points - np.float32(0.5) for branch in _merged(_without_spurs(branches, pen))]


def length_of(path: Array) -> float:
    return float(np.abs(np.diff(as_complex(path))).sum())


def _neighbours(pixels: Array) -> Array:
    counts: Array = (
        cv2.boxFilter(pixels, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT) - pixels
    )
    return counts


def _branches(skeleton: Array) -> list[_Branch]:
    junctions = skeleton & (_neighbours(skeleton) > 2)
    chains = skeleton - junctions
    count, nodes, _, centres = cv2.connectedComponentsWithStats(junctions)
    is_end = _neighbours(chains) < 2
    contours, hierarchy = cv2.findContours(chains, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    branches = []
    for index, contour in enumerate(contours):
        if hierarchy[0, index, 3] >= 0:
            continue
        pixels = contour[:, 0]
        ends = np.flatnonzero(is_end[pixels[:, 1], pixels[:, 0]])
        # The contour of an open chain goes there and back; that of a loop goes round once.
        pixels = pixels[ends[0] : ends[-1] + 1] if len(ends) else np.concatenate([pixels, pixels[:1]])
        head, tail = (nodes[y - 1 : y + 2, x - 1 : x + 2] for x, y in pixels[[0, -1]])
        first = int(head.max())
        last = int(tail[tail != first].max(initial=FREE) if len(pixels) == 1 else tail.max())
        points = [centres[[first] if first else []], pixels, centres[[last] if last else []]]
        branches.append(_Branch(np.concatenate(points).astype(np.float32), first, last))
    met = {node for branch in branches for node in (branch.first, branch.last)}
    return branches + [_Branch(centres[[n]].astype("f"), FREE, FREE) for n in range(1, count) if n not in met]


def _meetings(branches: list[_Branch]) -> dict[int, list[_Branch]]:
    meetings = defaultdict(list)
    for branch in branches:
        for node in (branch.first, branch.last):
            if node != FREE:
                meetings[node].append(branch)
    return meetings


def _without_spurs(branches: list[_Branch], pen: float) -> list[_Branch]:
    """Thinning grows a short twig into every sharp corner and bump."""
    spurs = set()
    for meeting in _meetings(branches).values():
        twigs = [branch for branch in meeting if FREE in (branch.first, branch.last)]
        twigs.sort(key=lambda twig: length_of(twig.points))
        spurs |= {twig for twig in twigs[: len(meeting) - 1] if length_of(twig.points) < 0.9 * pen}
    return [branch for branch in branches if branch not in spurs]


def _merged(branches: list[_Branch]) -> list[_Branch]:
    """Two branches that are alone at a node are one line."""
    meetings = _meetings(branches)
    gone = set()
    for node, meeting in meetings.items():
        if len(meeting) != 2 or meeting[0] is meeting[1]:
            continue
        kept, other = meeting
        if kept.last != node:
            kept.reverse()
        if other.first != node:
            other.reverse()
        kept.points, kept.last = np.concatenate([kept.points, other.points[1:]]), other.last
        if other.last != FREE:
            meetings[other.last][meetings[other.last].index(other)] = kept
        gone.add(other)
    return [branch for branch in branches if branch not in gone]
