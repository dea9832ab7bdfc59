"""Gatys, Ecker and Bethge: the content's deep features, and the style's Gram matrices at five depths."""

import numpy as np
from scipy.linalg import eigh

from parade.ink.geometry import Array
from parade.models.style.goal import Goal, Judge, towards
from parade.models.style.view import Blend, View
from parade.models.vgg import STYLE_LAYERS

CONTENT_LAYER = "relu4_2"


def goal(judge: Judge, content: View, so_far: View, styles: Blend, strength: float) -> Goal:
    own = judge.measure(content, features=[CONTENT_LAYER], grams=STYLE_LAYERS)
    grams = towards(own["grams"], judge.blended(styles, "grams", STYLE_LAYERS), strength)
    return Goal(own["features"], 0.1, grams=grams)


def transport(source: Array, target: Array, floor: float = 0.01) -> Array:
    """The least linear map that gives vectors of one second moment another. `floor` limits its gain."""
    slack = (floor * np.trace(source + target) / len(source) + 1e-9) * np.eye(len(source))
    root = _root(source + slack)
    inverse = np.linalg.inv(root)
    return np.asarray(inverse @ _root(root @ (target + slack) @ root) @ inverse, np.float32)


def _root(matrix: Array) -> Array:
    values, vectors = eigh(matrix)
    return np.asarray(vectors * np.sqrt(values.clip(0)) @ vectors.T)
