"""A small residual network from AdaIN's features to a picture, which can stop early in its residual block.

The early exit is adaptive computation time (Graves; Figurnov et al.). Each unit spends some of a budget
of 1, and its change is scaled by what was left; once nothing is left, the other units are not run.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, assign, compiled, keras, value_and_gradient, values_of
from parade.models.style.adain import adain
from parade.models.style.goal import Layers, moments, overflow, total_variation
from parade.models.vgg import STYLE_LAYERS, VGG, Features, relative_error, style_loss

ops = keras.ops

LAYERS = ("relu2_1", "relu3_1")
JUDGED = STYLE_LAYERS[:4]
UNITS = 4
WIDTH = 64
RIM, TRAINING_RIM = 24, 8
"""Pixels around a picture that the decoder sees, and that are then cut off.

It learns to draw a frame where the rim ends in training. A wider rim in use takes that frame away.
"""
TONE = 15.0
"""The weight of keeping the recoloured content's broad tones."""
PONDER = 0.0005
"""The loss for running a unit in full."""


def untrained(seed: int, arrays: Layers) -> Layers:
    """Parameters that hand back the recoloured picture unchanged. `arrays` are VGG's weights."""
    half, channels = WIDTH // 2, [len(arrays[f"conv{name[4:]}.bias"]) for name in LAYERS]
    shapes = {
        "deep": (1, channels[1] + 1, WIDTH),
        "up": (1, WIDTH, half),
        "skip": (1, channels[0], half),
    }
    shapes |= {"join": (3, half + 4, half), "fine": (3, half, half), "out": (3, half, 3)}
    for unit in range(UNITS):
        shapes |= {f"{unit}a": (3, WIDTH, WIDTH), f"{unit}b": (3, WIDTH, WIDTH), f"{unit}halt": (1, WIDTH, 1)}
    random, parameters = np.random.default_rng(seed), {}
    for name, (side, inputs, outputs) in shapes.items():
        gain = not name.endswith(("out", "halt", "b"))
        parameters[f"{name}.kernel"] = random.normal(
            0, gain / side / inputs**0.5, (side, side, inputs, outputs)
        )
        parameters[f"{name}.bias"] = np.zeros(outputs)
    return {name: values.astype(np.float32) for name, values in parameters.items()}


def decoded(parameters: Layers, features: Features, base: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """The change to make to `base`, and the budget that was left for each unit.

    `base` is the content in the style's colours; `noise`, one plane of it, seeds texture where that is flat.
    """

    def layer(name: str, x: Tensor) -> Tensor:
        return ops.conv(x, parameters[f"{name}.kernel"], padding="same") + parameters[f"{name}.bias"]

    def unit(number: int, x: Tensor, left: Tensor) -> Tensor:
        return x + left * layer(f"{number}b", ops.relu(layer(f"{number}a", ops.relu(x))))

    x = layer("deep", ops.concatenate([features[LAYERS[1]] / 4, 8 * ops.average_pool(noise, 4, 4)], -1))
    left, budgets = ops.ones(()), []
    for number in range(UNITS):
        budgets.append(left)
        x = ops.cond(left > 0, partial(unit, number, x, left), partial(ops.copy, x))
        # Halting is learned slowly, or it would shut units off before they have become useful.
        left = ops.relu(left - ops.mean(ops.sigmoid(layer(f"{number}halt", x) / 20 - 1)))
    x = ops.relu(_doubled(layer("up", ops.relu(x))) + layer("skip", features[LAYERS[0]] / 4))
    plain = 2 * ops.average_pool(ops.concatenate([base - 0.5, noise], -1), 2, 2)
    x = ops.relu(layer("join", ops.concatenate([x, plain], -1)))
    return _doubled(layer("out", x + ops.relu(layer("fine", x)))) / 4, ops.stack(budgets)


def _doubled(x: Tensor) -> Tensor:
    """Bilinearly. With a learned upsampling, the cheapest texture is a grid, and that is what it learns."""
    return ops.image.resize(x, (2 * x.shape[1], 2 * x.shape[2]))


class Decoder:
    """Pictures here are (1, height, width, channels), in multiples of 16. Inputs have a rim."""

    def __init__(self, vgg: VGG, parameters: Layers) -> None:
        self._vgg, self.parameters = vgg, parameters
        self._paint, self._gradient = compiled(self._painted), value_and_gradient(self._losses)

    def paint(
        self, inputs: Mapping[str, Array], wanted: Layers, own: Layers | None = None
    ) -> tuple[Array, int]:
        """The picture, and how many units ran. `wanted` and `own` are the style's and content's moments.

        `inputs` has the `content`, `base`, `noise`, `mask` and `strength`. `own` is measured if not given.
        """
        picture, budgets, _ = self._paint(self.parameters, dict(inputs), wanted, own or {})
        return picture[:, RIM:-RIM, RIM:-RIM], int(np.count_nonzero(budgets))

    def gradient(
        self, inputs: Mapping[str, Array], wanted: Layers, grams: Layers
    ) -> tuple[list[float], Layers]:
        """The total, content and style losses and the units' budget, and the total's gradient."""
        return self._gradient(self.parameters, dict(inputs), wanted, grams)

    def _painted(self, parameters: Layers, inputs: Any, wanted: Layers, own: Layers) -> tuple[Tensor, ...]:
        features, strength = self._vgg(inputs["content"], LAYERS), inputs["strength"]
        for name, found in features.items():
            mask = ops.average_pool(inputs["mask"], *[inputs["mask"].shape[1] // found.shape[1]] * 2)
            has = own[name] if own else moments(found, mask / (ops.mean(mask) + 1e-12))
            features[name] = adain(found, has, has + strength * (wanted[name] - has))
        change, budgets = decoded(parameters, features, inputs["base"], inputs["noise"])
        return inputs["base"] + strength * change, budgets, features[LAYERS[1]]

    def _losses(self, parameters: Layers, inputs: Any, wanted: Layers, grams: Layers) -> list[Tensor]:
        picture, budgets, target = self._painted(parameters, inputs, wanted, {})
        rim = TRAINING_RIM
        picture, base = (x[:, rim:-rim, rim:-rim] for x in (picture, inputs["base"]))
        found, target = self._vgg(picture, JUDGED), target[:, rim // 4 : -rim // 4, rim // 4 : -rim // 4]
        content, style = relative_error(found[LAYERS[1]], target), style_loss(found, grams)
        others = 0.3 * total_variation(picture) + overflow(picture) + PONDER * ops.sum(budgets)
        # VGG hardly sees broad light and shade, so without this the cheapest picture is an even grey.
        drift = ops.average_pool(picture - base, 8, 8)
        others += TONE * ops.mean(drift**2)
        return [0.08 * content + style + others, content, style, ops.sum(budgets)]


class Trainer:
    """Adam, on all of a decoder's parameters as one vector."""

    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        self._vector = keras.Variable(self._joined(decoder.parameters))
        self._optimiser = keras.optimizers.Adam(beta_2=0.99)
        self._optimiser.build([self._vector])

    def step(self, inputs: Mapping[str, Array], wanted: Layers, grams: Layers, rate: float) -> list[float]:
        losses, gradients = self.decoder.gradient(inputs, wanted, grams)
        gradient = self._joined(gradients)
        self._optimiser.learning_rate = rate
        # Losses differ tenfold between pairs of pictures, and each pair should count alike.
        self._optimiser.apply([ops.convert_to_tensor(gradient / (np.linalg.norm(gradient) + 1e-9))])
        self._hand_over()
        return losses

    @property
    def state(self) -> list[Array]:
        return values_of((self._vector, *self._optimiser.variables))

    @state.setter
    def state(self, values: list[Array]) -> None:
        assign((self._vector, *self._optimiser.variables), values)
        self._hand_over()

    def _joined(self, arrays: Layers) -> Array:
        return np.concatenate([arrays[name].ravel() for name in self.decoder.parameters])

    def _hand_over(self) -> None:
        old = self.decoder.parameters
        parts = np.split(self._vector.numpy(), np.cumsum([values.size for values in old.values()])[:-1])
        self.decoder.parameters = {k: part.reshape(old[k].shape) for k, part in zip(old, parts, strict=True)}
