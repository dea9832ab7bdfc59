"""The decoder's file: plain arrays. See docs/style.md."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from parade.errors import ParadeError
from parade.ink.geometry import Array
from parade.pipelines.stored import DAMAGE, packed, unpacked

FORMAT_VERSION = 1


def network_of(arrays: Mapping[str, Array], pooling: str) -> str:
    """Names the features that a decoder understands."""
    return f"{pooling} pooling, weights {hashlib.sha256(arrays['conv3_1.kernel'].tobytes()).hexdigest()[:8]}"


def encode_decoder(parameters: Mapping[str, Array], network: str, steps: int) -> bytes:
    facts = {"version": FORMAT_VERSION, "network": network, "steps": steps}
    return packed({name: np.array(value) for name, value in facts.items()} | dict(parameters))


def read_decoder(path: Path, network: str, like: Mapping[str, Array]) -> dict[str, Array]:
    """The parameters, which must have the names and shapes of `like`."""
    if not path.is_file():
        raise ParadeError(f"{path}: there is no such file. Give one that `parade decoder` wrote.")
    try:
        arrays = unpacked(path.read_bytes())
        if arrays["version"] > FORMAT_VERSION:
            raise ParadeError(
                f"{path}: a newer version of giraffe-parade made this decoder. Upgrade to use it."
            )
        if str(arrays["network"]) != network:
            raise ParadeError(
                f"{path}: this decoder is for {arrays['network']}, not {network}. "
                "Give the --weights and --pooling that it was trained with."
            )
        return {k: np.asarray_chkfinite(arrays[k], np.float32).reshape(v.shape) for k, v in like.items()}
    except DAMAGE as error:
        raise ParadeError(f"{path}: this is not a decoder, or it is damaged. Train one again.") from error
