"""Digests that tell one job from another, and one version of this program from another."""

import hashlib
import zlib
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

PACKAGES = {"parade": ("ink", "models"), "parade.augment": (".",), "parade.pipelines": (".",)}
"""The folders whose code decides what is drawn."""


@cache
def program() -> str:
    """Of the source itself, which changes more often than the version number."""
    found = hashlib.sha256()
    for package, folders in PACKAGES.items():
        root = Path(import_module(package).__path__[0])
        for path in sorted(
            (path for folder in folders for path in (root / folder).rglob("*.py")), key=Path.as_posix
        ):
            found.update(path.read_bytes())
    return found.hexdigest()


def digest(value: object) -> str:
    """Of dataclasses, containers, arrays and plain values. A path stands for its file's name and content."""
    found = hashlib.sha256(program().encode())
    for word in _words(value):
        found.update(word.encode(errors="backslashreplace") + b"\n")
    return found.hexdigest()


def _words(value: object) -> Iterator[str]:
    if is_dataclass(value):
        # An undecorated subclass, such as a user's own recipe, keeps its settings in plain attributes.
        own = {field.name: getattr(value, field.name) for field in fields(value)} or vars(value)
        value = type(value).__name__, own
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        yield f"[{len(value)}"
        for item in value:
            yield from _words(item)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {zlib.crc32(np.ascontiguousarray(value).data)}"
    elif isinstance(value, Path):
        yield f"{value.name} {value.is_file() and zlib.crc32(value.read_bytes())}"
    else:
        yield repr(value.item() if isinstance(value, np.generic) else value)
