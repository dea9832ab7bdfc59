"""Wreaths, such as petals or rays: ink that stands all the way round a round figure may start anywhere."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from parade.augment.examples import Detail
from parade.augment.register import Fit


def is_wreath(details: Sequence[Detail], fit: Fit) -> bool:
    if not details or any(detail.inside > 0.5 or not len(detail.contacts) for detail in details):
        return False
    centre = fit.source.mean()
    radii = np.abs(fit.source - centre)
    angles = np.sort(np.angle(np.concatenate([detail.feet[detail.contacts] for detail in details]) - centre))
    return bool(
        radii.std() < 0.15 * radii.mean() and np.diff(angles, append=angles[0] + 2 * np.pi).max() < 1.4
    )


def spun(fit: Fit, angle: float) -> Fit:
    """The fit of a round outline, slid along the sketch's by an angle in radians."""
    around = np.angle(fit.source - fit.source.mean())
    return replace(
        fit, target=np.interp(around + angle, around, fit.target, period=2 * np.pi).astype(np.complex64)
    )
