"""Which layers are added to a sketch, and with which random numbers."""

import numpy as np

from parade.augment.mend import Mended
from parade.errors import ParadeError
from parade.pipelines.chain import QuickChain, Registered
from parade.pipelines.paper import PaperChain
from parade.pipelines.settings.draw import DrawSettings


def layer_indices(stages: tuple[str, ...], names: tuple[str, ...]) -> list[int]:
    """The named layers' places among the stages, in order; with no names, all of them."""
    known = [stage.casefold() for stage in stages]
    for name in names:
        if name.casefold() not in known[1:]:
            raise ParadeError(f"There is no layer {name!r}. Choose from {', '.join(stages[1:])}.")
    return sorted({known.index(name.casefold(), 1) for name in names} or range(1, len(known)))


def added_layers(
    chain: QuickChain | PaperChain,
    stages: tuple[str, ...],
    sketch: Registered,
    key: list[int],
    settings: DrawSettings,
) -> dict[int, Mended]:
    """Each layer has its own random numbers, so that one can be rolled again while the others stay."""
    indices = layer_indices(stages, settings.layers)
    rolls = {layer_indices(stages, (name,))[0]: roll for name, roll in settings.rolls.items()}
    added: dict[int, Mended] = {}

    def add(index: int) -> None:
        earlier = [mended.layer for before, mended in added.items() if before < index]
        rng = np.random.default_rng(
            [*key, 2, settings.take, index, rolls.get(index, 0) if index in added else 0]
        )
        added[index] = chain.add(sketch, earlier, index, rng, settings)

    for index in indices:
        add(index)
    for index in indices:
        # Colour has to follow lines that have changed.
        if index in rolls or (rolls and added[index].layer.is_colouring):
            add(index)
    return added
