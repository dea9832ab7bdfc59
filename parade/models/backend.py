"""All that differs between Keras back ends: starting up, gradients and compilation.

Import Keras from here, so that TensorFlow starts quietly.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from parade.ink.geometry import Array


@contextmanager
def _silenced() -> Iterator[None]:
    """TensorFlow's C++ side writes its first notices before it reads any logging setting."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# Without this, every session shares the threads of the first. See `inference`.
os.environ.setdefault("TF_OVERRIDE_GLOBAL_THREADPOOL", "true")
with _silenced():
    import keras

    keras.ops.zeros(1)

__all__ = ["Network", "Tensor", "compiled", "inference", "keras", "training_step", "value_and_gradient"]

Tensor: TypeAlias = Any
Network: TypeAlias = Any
Optimiser: TypeAlias = Any
Losses: TypeAlias = Callable[..., Sequence[Tensor]]


def network_of(
    function: Callable[..., Tensor], shapes: Sequence[tuple[int, ...]], kernels: Sequence[Any]
) -> Network:
    """A function of an input, weights and `ops`. `kernels` start every other weight; the rest are 0."""

    class Weighted(keras.Model):  # type: ignore[misc]
        def call(self, x: Tensor) -> Tensor:
            return function(x, self.weights, keras.ops)

    network = Weighted()
    for number, shape in enumerate(shapes):
        network.add_weight(shape, "zeros" if number % 2 else kernels[number // 2])
    network.built = True
    return network


def training_step(losses: Losses, parts: Sequence[tuple[Network, Optimiser]]) -> Callable[..., list[float]]:
    """A compiled function of a batch that moves each network down its own loss.

    `losses` returns one loss for each part, in order, and then any other figures to report.
    """
    for network, optimiser in parts:
        optimiser.build(network.trainable_variables)
    step = _jax_step(losses, parts) if keras.backend.backend() == "jax" else _tensorflow_step(losses, parts)
    return lambda *batch: [float(value) for value in step(*batch)]


def values_of(variables: Sequence[Tensor]) -> list[Array]:
    """Copies, which later steps leave alone."""
    return [np.array(variable.numpy()) for variable in variables]


def assign(variables: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for variable, value in zip(variables, values, strict=True):
        variable.assign(value)


def inference(network: Network) -> Callable[[Array], Array]:
    """The network as a compiled function of NumPy arrays, which follows later changes to its weights.

    TensorFlow runs it on one thread. The order of its sums depends on how many threads share them, so
    a worker would otherwise draw other pixels than a single process does.
    """
    if keras.backend.backend() == "jax":
        import jax

        call = jax.jit(lambda weights, x: network.stateless_call(weights, [], x)[0])
        return lambda x: np.asarray(call([v.value for v in network.trainable_variables], x))
    import tensorflow as tf

    variables = network.trainable_variables
    with tf.Graph().as_default() as graph:
        feeds = [tf.compat.v1.placeholder("float32", shape) for shape in (v.shape for v in variables)]
        feeds.append(tf.compat.v1.placeholder("float32", network.input_shape))
        output = network.stateless_call(feeds[:-1], [], feeds[-1])[0]
    # Only a session can have its own number of threads. At -1, its operations run in the calling thread.
    alone = tf.compat.v1.ConfigProto(intra_op_parallelism_threads=1, inter_op_parallelism_threads=-1)
    run = tf.compat.v1.Session(graph=graph, config=alone).make_callable(output, feeds)
    return lambda x: np.asarray(run(*(np.asarray(v.value.value()) for v in variables), x))


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of tensors as one of NumPy arrays, alone or in lists and dicts. Each new shape compiles."""
    if keras.backend.backend() == "jax":
        import jax

        call = jax.jit(function)
    else:
        import tensorflow as tf

        # It warns of each new shape.
        tf.get_logger().setLevel("ERROR")
        # Not XLA, whose large convolutions are no faster on a CPU and cost seconds for each shape.
        call = tf.function(function, autograph=False)
    return lambda *arrays: keras.tree.map_structure(np.asarray, call(*arrays))


def is_on_cpu() -> bool:
    """Whether there is no accelerator."""
    if keras.backend.backend() == "jax":
        import jax

        return bool(jax.default_backend() == "cpu")
    import tensorflow as tf

    return not tf.config.get_visible_devices("GPU")


def on_host(function: Callable[..., Array], shape: Sequence[int], *tensors: Tensor) -> Tensor:
    """A NumPy function as a step in a `compiled` one. It reads its arrays, and gives aligned float32."""
    if keras.backend.backend() == "jax":
        import jax

        result = jax.ShapeDtypeStruct(shape, np.float32)
        return jax.pure_callback(lambda *given: function(*map(np.asarray, given)), result, *tensors)
    import tensorflow as tf

    # `tf.numpy_function` would copy the arrays in, and `convert_to_tensor` the result out.
    def call(*given: Tensor) -> Tensor:
        return tf.experimental.dlpack.from_dlpack(
            function(*(np.asarray(memoryview(x)) for x in given)).__dlpack__()
        )

    return tf.ensure_shape(tf.py_function(call, tensors, tf.float32), shape)


def value_and_gradient(losses: Losses) -> Callable[..., tuple[list[float], Any]]:
    """Compiled, from the arguments of `losses` to its values and the first's gradient by the first argument.

    That argument is an array, or a list or dict of them, and the gradient has the same form.
    """

    def both(point: Any, *rest: Any) -> tuple[Sequence[Tensor], Any]:
        if keras.backend.backend() == "jax":
            import jax

            gradient, values = jax.grad(lambda x: ((v := losses(x, *rest))[0], v), has_aux=True)(point)
            return values, gradient
        import tensorflow as tf

        with tf.GradientTape() as tape:
            tape.watch(point)
            values = losses(point, *rest)
        gradient = tape.gradient(values[0], point, unconnected_gradients="zero")
        return values, keras.tree.map_structure(tf.convert_to_tensor, gradient)

    call = compiled(both)

    def evaluate(*arrays: Any) -> tuple[list[float], Any]:
        values, gradient = call(*arrays)
        return [float(value) for value in values], gradient

    return evaluate


def input_gradient(score: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """The gradient of a scalar `score` at `x`. A loss may use it, and is then differentiated through it."""
    if keras.backend.backend() == "jax":
        import jax

        return jax.grad(score)(x)
    import tensorflow as tf

    with tf.GradientTape() as tape:
        tape.watch(x)
        value = score(x)
    return tape.gradient(value, x)


def _tensorflow_step(losses: Losses, parts: Sequence[tuple[Network, Optimiser]]) -> Losses:
    import tensorflow as tf

    def step(*batch: Tensor) -> Sequence[Tensor]:
        with tf.GradientTape(persistent=True) as tape:
            values = losses(*batch)
        gradients = [tape.gradient(values[i], part[0].trainable_variables) for i, part in enumerate(parts)]
        for gradient, (_, optimiser) in zip(gradients, parts, strict=True):
            optimiser.apply(gradient)
        return values

    graph: Losses = tf.function(step, jit_compile=True, autograph=False)
    return graph


def _jax_step(losses: Losses, parts: Sequence[tuple[Network, Optimiser]]) -> Losses:
    import jax

    groups = [(network.trainable_variables, optimiser.variables) for network, optimiser in parts]

    def loss(own: list[Tensor], index: int, state: Any, batch: Any) -> tuple[Tensor, Sequence[Tensor]]:
        weights = [own if i == index else group[0] for i, group in enumerate(state)]
        flat = keras.tree.flatten
        with keras.StatelessScope(list(zip(flat([g[0] for g in groups]), flat(weights), strict=True))):
            values = losses(*batch)
        return values[index], values

    def pure(state: Any, batch: Any) -> tuple[Any, Sequence[Tensor]]:
        new = []
        for index, ((weights, moments), (_, optimiser)) in enumerate(zip(state, parts, strict=True)):
            gradient, values = jax.grad(loss, has_aux=True)(weights, index, state, batch)
            new.append(optimiser.stateless_apply(moments, gradient, weights))
        return new, values

    call = jax.jit(pure)
    variables = keras.tree.flatten(groups)

    def step(*batch: Tensor) -> Any:
        state, values = call([[[v.value for v in side] for side in group] for group in groups], batch)
        assign(variables, jax.tree.leaves(state))
        return values

    return step
