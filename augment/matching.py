"""One round of soft matching between sets of points, by place and by line direction."""

import numpy as np

from parade.ink.compiled import kernel, summing_kernel
from parade.ink.geometry import Array


@summing_kernel
def matched(
    start: Array,
    moved: Array,
    heading: Array,
    goal: Array,
    goal_direction: Array,
    radius: float,
    is_last: bool,
) -> tuple[Array, Array, Array]:
    """For each point, how much it is matched, and that times the move it wants from its start.

    In the last round, also how far each source and the goal still are from each other, in match radii.
    """
    (batch, count), floor = start.shape, np.float32(1e-3)
    mass, wanted = np.empty((batch, count, 1), np.float32), np.empty((batch, count, 2), np.float32)
    mismatch, theirs = np.zeros(batch), _features(goal, goal_direction, radius)
    likeness, own = np.empty((count, len(goal)), np.float32), np.empty(count, np.float32)
    for b in range(batch):
        ours, columns = _features(moved[b], heading[b] * heading[b], radius), np.full(len(goal), floor)
        for i in range(count):
            row = likeness[i]
            _liken(ours, i, theirs, row)
            for k in range(len(row)):
                columns[k] += row[k]
        for k in range(len(columns)):
            columns[k] = np.float32(1) / columns[k]
        for i in range(count):
            plain, x, y = _sums(likeness[i], None, theirs)
            shared, u, v = _sums(likeness[i], columns, theirs)
            total = plain / (plain + floor) + shared
            pull = (complex(x, y) / (plain + floor) + complex(u, v)) * radius - total * start[b, i]
            # Soft matches pull towards the inside of every curve; the source's own such pull is taken off.
            _liken(ours, i, ours, own)
            near, x, y = _sums(own, None, ours)
            pull -= total * (complex(x, y) * (radius / near) - moved[b, i])
            mass[b, i, 0], wanted[b, i, 0], wanted[b, i, 1] = total, pull.real, pull.imag
        if is_last:
            mismatch[b] = (_apart(likeness) + _apart(likeness.T)) / 2
    return mass, wanted, mismatch


@kernel
def _features(z: Array, direction: Array, radius: float) -> Array:
    """(4, N): place in match radii, and direction."""
    features = np.empty((4, len(z)), np.float32)
    for i in range(len(z)):
        way = direction[i] * (1.1 / (np.sqrt(direction[i].real ** 2 + direction[i].imag ** 2) + 1e-12))
        features[0, i], features[1, i] = z[i].real / radius, z[i].imag / radius
        features[2, i], features[3, i] = way.real, way.imag
    return features


@kernel
def _liken(ours: Array, i: int, theirs: Array, likeness: Array) -> None:
    """(1 - d^2 / 128)^64, which is all but a Gaussian of the distance d, and needs no exponential."""
    a, b, c, d = ours[0, i], ours[1, i], ours[2, i], ours[3, i]
    for k in range(len(likeness)):
        squared = (
            (theirs[0, k] - a) ** 2
            + (theirs[1, k] - b) ** 2
            + (theirs[2, k] - c) ** 2
            + (theirs[3, k] - d) ** 2
        )
        value = np.float32(1) - min(squared, np.float32(48)) * np.float32(1 / 128)
        for _ in range(6):
            value *= value
        likeness[k] = value


@summing_kernel
def _sums(
    likeness: Array, shares: Array | None, features: Array
) -> tuple[np.float32, np.float32, np.float32]:
    """Of the likenesses, and of those times x and times y."""
    total = x = y = np.float32(0)
    for k in range(len(likeness)):
        weight = likeness[k] if shares is None else likeness[k] * shares[k]
        total, x, y = total + weight, x + weight * features[0, k], y + weight * features[1, k]
    return total, x, y


@kernel
def _apart(likeness: Array) -> float:
    """The mean distance, held to 5, from each row's point to its best match."""
    total = 0.0
    for row in likeness:
        best = 0.0
        for value in row:
            best = max(best, value)
        total += min(np.sqrt(max(128 * (1 - best ** (1 / 64)), 0)), 5)
    return total / len(likeness)
