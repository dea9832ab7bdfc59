"""Adaptive instance normalisation (Huang and Belongie): each channel takes the style's mean and deviation."""

from parade.models.backend import Tensor
from parade.models.style.goal import Goal, Judge, towards
from parade.models.style.view import Blend, View
from parade.models.vgg import STYLE_LAYERS

LAYERS = STYLE_LAYERS[:4]


def adain(features: Tensor, own: Tensor, wanted: Tensor) -> Tensor:
    """Features whose `moments` are `own`, changed to have those `wanted`."""
    gain = wanted[1] / own[1]
    return features * gain + (wanted[0] - gain * own[0])


def goal(judge: Judge, content: View, so_far: View, styles: Blend, strength: float) -> Goal:
    """The loss that their decoder is trained on, asked of the pixels themselves."""
    own, last = judge.measure(content, features=LAYERS[-1:], moments=LAYERS), LAYERS[-1]
    wanted = towards(own["moments"], judge.blended(styles, "moments", LAYERS), strength)
    return Goal(
        {last: adain(own["features"][last], own["moments"][last], wanted[last])}, 0.04, moments=wanted
    )
