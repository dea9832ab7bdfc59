"""From a mask of lines to paths along their middles, good to about a pixel."""

from cmath import phase
from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np

from parade.ink.geometry import Array, as_complex, as_points, look_up
from parade.ink.picture import positions
from parade.ink.thinning import thinned

FREE = 0
"""The node of an end that meets no other path."""
SLACK = 0.6
"""How far in pixels a pen may overhang the ink and still count as within it."""


@dataclass(eq=False)
class _Branch:
    points: Array
    first: int
    last: int

    def reverse(self) -> None:
        self.points, self.first, self.last = self.points[::-1], self.last, self.first


def centre_paths(mask: Array, depth: Array, pen: float) -> list[Array]:
    """(N, 2) paths that end at free ends and at junctions, where they share a point.

    `depth` is each pixel's distance from the paper.
    """
    branches = _branches(np.pad(thinned(mask), 1).view(np.uint8))
    branches = _merged(_unzipped(_merged(_without_spurs(branches, pen)), depth, pen))
    return [branch.points - np.float32(0.5) for branch in branches]


def length_of(path: Array) -> float:
    z = as_complex(path)
    return float(np.abs(z[1:] - z[:-1]).sum())


def _neighbours(pixels: Array) -> Array:
    counts: Array = (
        cv2.boxFilter(pixels, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT) - pixels
    )
    return counts


def _branches(skeleton: Array) -> list[_Branch]:
    junctions = skeleton & (_neighbours(skeleton) > 2)
    chains = skeleton - junctions
    count, nodes = cv2.connectedComponents(junctions)
    x, y = positions(junctions.view(bool)).T
    sums = [np.bincount(nodes[y, x], along, count) for along in (x, y)]
    centres = np.stack(sums, 1) / np.maximum(np.bincount(nodes[y, x], minlength=count), 1)[:, None]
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
        (x, y), (u, v) = pixels[0].tolist(), pixels[-1].tolist()
        first = max(nodes[y - 1 : y + 2, x - 1 : x + 2].ravel().tolist())
        tail = nodes[v - 1 : v + 2, u - 1 : u + 2].ravel().tolist()
        last = max(node for node in tail if node != first or len(pixels) > 1 or node == FREE)
        points = [centres[first : first + bool(first)], pixels, centres[last : last + bool(last)]]
        branches.append(_Branch(np.concatenate(points, dtype=np.float32), first, last))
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


def _unzipped(branches: list[_Branch], depth: Array, pen: float) -> list[_Branch]:
    """Lines that meet at a narrow angle overlap for a stretch, which thinning takes for one line.

    Their junction is moved down that stem, as far as a pen can go straight to it within the ink.
    """
    gone: set[_Branch] = set()
    near, far = int(pen), int(3 * pen)
    for node, meeting in _meetings(branches).items():
        if not len(set(meeting)) == len(meeting) == 3 or gone.intersection(meeting):
            continue
        lines = [as_complex(b.points if b.first == node else b.points[::-1]) for b in meeting]
        out = [complex(z[min(far, len(z) - 1)] - z[0]) + 1e-6 for z in lines]
        stem = min(range(3), key=lambda i: abs(phase(out[i - 1] / out[i - 2])))
        one, other, line = out[stem - 1], out[stem - 2], lines[stem]
        reach = min(abs(one), abs(other))
        is_short = reach < 2 * pen or min(len(lines[stem - 1]), len(lines[stem - 2])) <= near
        if is_short or abs(phase(-out[stem] / (one + other))) > 0.7:
            continue
        # The arms are a pen apart at the junction, and close at a steady rate.
        overlap = pen * reach / max(abs(one / abs(one) - other / abs(other)) * reach - pen, 0.5 * pen)
        cuts = np.arange(min(int(overlap), len(line) - 2), 0.4 * pen, -1).astype(int)
        starts = np.array([lines[stem - 1][near], lines[stem - 2][near]])
        leads = line[cuts, None, None] + (starts[:, None] - line[cuts, None, None]) * np.linspace(0, 1, 8)
        is_inside = look_up(depth, as_points(leads) - 0.5).mean(2).min(1) > 0.5 * pen - SLACK
        if not is_inside.any():
            continue
        cut = cuts[is_inside.argmax()]
        for branch in meeting:
            if branch.first != node:
                branch.reverse()
        if cut >= len(line) - 0.5 * pen and meeting[stem].last == FREE:
            gone.add(meeting[stem])
        meeting[stem].points = meeting[stem].points[cut:]
        for arm in (stem - 1, stem - 2):
            lead = np.linspace(line[cut], lines[arm][near], cut + near, endpoint=False)
            meeting[arm].points = as_points(np.concatenate([lead, lines[arm][near:]]))
    return [branch for branch in branches if branch not in gone]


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
