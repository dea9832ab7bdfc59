"""Scores of a translator, from plain arrays. docs/translate.md says how to read them."""

import numpy as np
from scipy.linalg import qr, svdvals
from scipy.spatial.distance import cdist

from parade.ink.geometry import Array

NEIGHBOURS = 3


def frechet(one: Array, other: Array) -> float:
    """The squared Fréchet distance between Gaussians fitted to two sets of (N, D) features."""
    a, b = ((x - x.mean(0, np.float64)) / np.sqrt(len(x) - 1) for x in (one, other))
    # The trace of the root of the covariances' product is the nuclear norm of their factors' product,
    # which stays exact where there are fewer pictures than features.
    root = svdvals(qr(a, mode="economic")[1] @ qr(b, mode="economic")[1].T).sum()
    return float(np.square(one.mean(0) - other.mean(0)).sum() + (a**2).sum() + (b**2).sum() - 2 * root)


def mean_pair_distance(looks: Array) -> float:
    """The mean squared distance between two different rows, which is twice their variance."""
    return float(2 * looks.var(0, ddof=1).sum(dtype=np.float64))


def following(still: Array, moved: Array, expected: Array) -> float:
    """1 if moving the input moves the result as `expected`, and 0 if the result stays `still`."""
    return float(1 - np.square(moved - expected).sum() / (np.square(still - expected).sum() + 1e-12))


def recognised(one: Array, other: Array) -> float:
    """Both are (styles, D) features. The share of styles in `one` whose nearest in `other` is the same style.

    What all the styles of a set have in common, which is its content, is taken out first.
    """
    nearest = cdist(one - one.mean(0), other - other.mean(0)).argmin(1)
    return float(np.mean(nearest == np.arange(len(one))))


def covered(real: Array, made: Array) -> float:
    """The share of real pictures with a made one nearer than their third real neighbour."""
    reach = np.sort(cdist(real, real))[:, min(NEIGHBOURS, len(real) - 1)]
    return float(np.mean(cdist(real, made).min(1) < reach))
