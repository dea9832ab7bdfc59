"""A small residual network from AdaIN's features to a picture, which can stop early in its residual block.

It says, place by place, how much to take of the recoloured content and of a collage, and what to add.
The early exit is adaptive computation time (Graves; Figurnov et al.). Each unit spends some of a budget
of 1, and its change is scaled by what was left; once nothing is left, the other units are not run.
"""

from functools import partial

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, assign, compiled, keras, value_and_gradient, values_of
from parade.models.style.adain import adain
from parade.models.style.collage import blurred
from parade.models.style.goal import Layers, moments, overflow
from parade.models.style.view import View, weights_at
from parade.models.vgg import STYLE_LAYERS, VGG, Features, gram, relative_error, style_loss

ops = keras.ops

LAYERS = ("relu2_1", "relu3_1")
JUDGED = STYLE_LAYERS[:4]
UNITS = 4
WIDTH = 64
RIM, TRAINING_RIM = 24, 8
"""Pixels around a picture that the decoder sees, and that are then cut off.

It learns to draw a frame where the rim ends in training. A wider rim in use takes that frame away.
"""
CONTENT, TONE = 0.22, 1.0
"""The weights of keeping the content's features and its broad tones."""
PONDER = 0.0001
"""The loss for running a unit in full."""


def untrained(seed: int, arrays: Layers) -> Layers:
    """Parameters that mix content and collage alike everywhere. `arrays` are VGG's weights."""
    half, channels = WIDTH // 2, [len(arrays[f"conv{name[4:]}.bias"]) for name in LAYERS]
    shapes = {
        "deep": (1, channels[1] + 3, WIDTH),
        "up": (1, WIDTH, half),
        "skip": (1, channels[0], half),
    }
    shapes |= {"join": (3, half + 6, half), "fine": (3, half, half), "out": (3, half, 6)}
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


def inputs_of(content: View, base: Array, collage: Array, rim: int = RIM) -> Layers:
    """Each (1, height, width, channels), with a rim. `base` is the content in the style's colours."""
    pads = [*((rim, rim + -side % 4) for side in content.mask.shape), (0, 0)]
    planes = {"content": content.pixels, "base": base, "collage": collage}
    planes = {name: np.pad(x, pads, "wrap" if content.wraps else "symmetric") for name, x in planes.items()}
    planes |= {f"broad {name}": blurred(planes[name], 2.5) for name in ("base", "collage")}
    return {name: x[None] for name, x in (planes | {"mask": np.pad(content.mask[..., None], pads)}).items()}


def composed(offset: Tensor, shares: Tensor, base: Tensor, collage: Tensor) -> Tensor:
    """The picture. Since the maps are smooth, they can be enlarged, and all detail comes at full size."""
    return offset + shares[..., :1] * base + shares[..., 1:] * collage


def decoded(parameters: Layers, features: Features, inputs: Layers) -> tuple[Tensor, Tensor, Tensor]:
    """The `offset` and `shares` that `composed` takes, and the budget that was left for each unit."""

    def layer(name: str, x: Tensor) -> Tensor:
        return ops.conv(x, parameters[f"{name}.kernel"], padding="same") + parameters[f"{name}.bias"]

    def unit(number: int, x: Tensor, left: Tensor) -> Tensor:
        return x + left * layer(f"{number}b", ops.relu(layer(f"{number}a", ops.relu(x))))

    base, collage = inputs["base"], inputs["collage"]
    x = layer(
        "deep", ops.concatenate([features[LAYERS[1]] / 4, 4 * ops.average_pool(collage - base, 4, 4)], -1)
    )
    left, budgets = ops.ones(()), []
    for number in range(UNITS):
        budgets.append(left)
        x = ops.cond(left > 0, partial(unit, number, x, left), partial(ops.copy, x))
        # Halting is learned slowly, or it would shut units off before they have become useful.
        left = ops.relu(left - ops.mean(ops.sigmoid(layer(f"{number}halt", x) / 20 - 1)))
    x = ops.relu(_doubled(layer("up", ops.relu(x))) + layer("skip", features[LAYERS[0]] / 4))
    plain = 2 * ops.average_pool(ops.concatenate([base, collage], -1) - 0.5, 2, 2)
    x = ops.relu(layer("join", ops.concatenate([x, plain], -1)))
    change, gates = ops.split(_doubled(layer("out", x + ops.relu(layer("fine", x)))), 2, -1)
    fine, tone = 1.5 * ops.sigmoid(gates[..., :2]), ops.sigmoid(gates[..., 2:])
    broad = inputs["broad base"], inputs["broad collage"]
    offset = composed(change / 16, ops.concatenate([tone, 1 - tone], -1) - fine, *broad)
    return offset, fine, ops.stack(budgets)


def _doubled(x: Tensor) -> Tensor:
    """Bilinearly. With a learned upsampling, the cheapest texture is a grid, and that is what it learns."""
    return ops.image.resize(x, (2 * x.shape[1], 2 * x.shape[2]))


class Decoder:
    """`inputs` are those of `inputs_of`, and `wanted` the style's moments."""

    def __init__(self, vgg: VGG, parameters: Layers) -> None:
        self._vgg, self.parameters = vgg, parameters
        self._maps, self._gradient = compiled(self._decoded), value_and_gradient(self._losses)

    def maps(self, inputs: Layers, wanted: Layers) -> tuple[Array, Array]:
        """The `offset` and `shares`, with the rim."""
        offset, shares, *_ = self._maps(self.parameters, inputs, wanted)
        return offset[0], shares[0]

    def gradient(self, inputs: Layers, wanted: Layers) -> tuple[list[float], Layers]:
        """The total, content and style losses and the units' budget, and the total's gradient."""
        return self._gradient(self.parameters, inputs, wanted)

    def _decoded(self, parameters: Layers, inputs: Layers, wanted: Layers) -> tuple[Tensor, ...]:
        features = self._vgg(inputs["content"], LAYERS)
        for name, found in features.items():
            features[name] = adain(found, moments(found, weights_at(inputs["mask"], name)), wanted[name])
        return *decoded(parameters, features, inputs), features[LAYERS[1]]

    def _losses(self, parameters: Layers, inputs: Layers, wanted: Layers) -> list[Tensor]:
        offset, shares, budgets, target = self._decoded(parameters, inputs, wanted)
        rim, given = TRAINING_RIM, (inputs["base"], inputs["collage"])
        picture, base, collage = (
            x[:, rim:-rim, rim:-rim] for x in (composed(offset, shares, *given), *given)
        )
        found, target = self._vgg(picture, JUDGED), target[:, rim // 4 : -rim // 4, rim // 4 : -rim // 4]
        # Not the whole painting's Gram matrices, which a small crop can have only as an even grain.
        grams = {name: gram(features) for name, features in self._vgg(collage, JUDGED).items()}
        content, style = relative_error(found[LAYERS[1]], target), style_loss(found, grams)
        # VGG hardly sees broad light and shade.
        drift = ops.mean(ops.average_pool(picture - base, 4, 4) ** 2)
        others = TONE * drift + overflow(picture) + PONDER * ops.sum(budgets)
        return [CONTENT * content + style + others, content, style, ops.sum(budgets)]


class Trainer:
    """Adam, on all of a decoder's parameters as one vector."""

    def __init__(self, decoder: Decoder) -> None:
        self.decoder = decoder
        self._vector = keras.Variable(self._joined(decoder.parameters))
        self._optimiser = keras.optimizers.Adam(beta_2=0.99)
        self._optimiser.build([self._vector])

    def step(self, inputs: Layers, wanted: Layers, rate: float) -> list[float]:
        losses, gradients = self.decoder.gradient(inputs, wanted)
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
