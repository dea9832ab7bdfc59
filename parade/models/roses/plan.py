"""The sizes and weights of the method. No Keras, so that settings can be read without it."""

from dataclasses import dataclass

STYLE = 8
"""Numbers in a style code."""


@dataclass(frozen=True)
class Plan:
    size: int
    """The side of a picture, in pixels."""
    width: int
    """Channels at half size. They double at a quarter, and again at an eighth, where the content map is."""
    deep: bool
    """The paper's networks. Otherwise they are shallow, and the content has two finer maps as well."""
    crop: bool
    """Frame each picture's figure, whatever paper is around it. Otherwise its whole canvas is used."""
    steps: int
    batch: int
    learning_rate: float
    averaging: float
    """The share of the averaged weights that a step keeps."""
    rarity: float
    """Above 0, pictures borrow one another's main colours. At 1 each is shown equally often, however rare."""
    disguise: float
    """The chance that a picture is shifted before a discriminator sees it."""
    noise: float
    """Added to a translation, from -1 to 1, before it goes back, so that faint marks carry no message."""
    feedback: float
    """The share of the way back's gradient that reaches the way there. Less leaves fewer ghost lines."""

    # The weights of the losses. The adversarial loss has 1.
    consistency: float
    cycle: float
    perceptual: float
    recovery: float
    """Of reading a translation's style code back from it."""
    diversity: float
    """Of the diversity head. 0 is the paper's ablation."""
    outline: float
    """Holds a translation's edges to its input's. More follows the lines; less leaves more to the style."""
    r1: float
