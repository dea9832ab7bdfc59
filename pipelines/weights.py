"""Pretrained weights, the only thing that is ever downloaded."""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from safetensors import SafetensorError, safe_open

from parade.errors import ParadeError
from parade.ink.geometry import Array
from parade.pipelines.progress import Progress, Report, ignore

REPOSITORIES = {"vgg16": "timm/vgg16.tv_in1k", "vgg19": "timm/vgg19.tv_in1k"}
FILE = "model.safetensors"
BLOCKS = {13: (2, 2, 3, 3, 3), 16: (2, 2, 4, 4, 4)}
"""The convolutions between poolings, by how many there are in all."""


def vgg_weights(source: str | Path = "vgg16", report: Report = ignore) -> dict[str, Array]:
    """The arrays for `VGG`, from `vgg16`, `vgg19` or a safetensors file in torchvision's layout."""
    path = _fetched(source, report) if isinstance(source, str) and source in REPOSITORIES else Path(source)
    if not path.is_file():
        raise ParadeError(f"{path}: there is no such file. Give vgg16, vgg19 or a .safetensors file.")
    try:
        return _convolutions(path)
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise ParadeError(
            f"{path}: this is not VGG16 or VGG19 as a whole safetensors file, without batch norm. "
            f"Give the {FILE} of {REPOSITORIES['vgg16']}."
        ) from error


def _fetched(name: str, report: Report) -> Path:
    repository, task = REPOSITORIES[name], f"Downloading {name}"
    if isinstance(cached := try_to_load_from_cache(repository, FILE), str):
        return Path(cached)
    report(Progress(task, 0, f"Downloading {repository} from Hugging Face: about 550 MB, once."))
    try:
        path = Path(hf_hub_download(repository, FILE))
    # The hub passes on the exceptions of whichever HTTP library its version uses.
    except Exception as error:
        raise ParadeError(
            f"{repository}: these weights could not be downloaded ({type(error).__name__}). Go online, "
            f"or copy its {FILE} from Hugging Face and give that file as --weights."
        ) from error
    report(Progress(task, 1))
    return path


def _convolutions(path: Path) -> dict[str, Array]:
    """The classifier, which is nine tenths of the file, is not read."""
    arrays, inputs = {}, 3
    with safe_open(path, "np") as file:
        keys = file.keys()
        numbers = sorted({int(key.split(".")[1]) for key in keys if key.startswith("features.")})
        blocks = enumerate(BLOCKS[len(numbers)], 1)
        names = [f"conv{block}_{i + 1}" for block, count in blocks for i in range(count)]
        for name, number in zip(names, numbers, strict=True):
            kernel, bias = (file.get_tensor(f"features.{number}.{part}") for part in ("weight", "bias"))
            if kernel.shape != (*bias.shape, inputs, 3, 3) or not np.isfinite(kernel).all():
                raise ValueError(name)
            arrays[f"{name}.kernel"] = np.ascontiguousarray(kernel.transpose(2, 3, 1, 0), np.float32)
            arrays[f"{name}.bias"], inputs = bias.astype(np.float32), len(bias)
    return arrays
