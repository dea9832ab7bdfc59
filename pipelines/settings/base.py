"""What all settings share: a seed, checked types, and loading from TOML."""

import tomllib
from dataclasses import dataclass, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from parade.errors import ParadeError, require_range

MAX_COUNT = 1_000_000
MAX_SIZE = 10_000

_ACCEPTED: dict[Any, Any] = {
    bool: bool,
    str: str,
    int: Integral,
    int | None: Integral | None,
    float: Real,
    float | None: Real | None,
}


def names(given: object) -> tuple[str, ...]:
    """A list of names, or one string of them with commas between."""
    return tuple(
        str(name).strip() for name in (given if isinstance(given, list | tuple) else str(given).split(","))
    )


def read_toml(path: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ParadeError(f"{path}: this is not TOML in UTF-8 ({error}). Correct it.") from error


@dataclass(frozen=True)
class Settings:
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), _ACCEPTED.get(field.type, object)
            if not isinstance(value, kind) or (isinstance(value, bool) and kind not in (bool, object)):
                example = field.default or {bool: True, str: "text"}.get(kind, 1)
                raise ParadeError(f"{field.name} is {value!r}; give a value like {example!r}.")
        require_range("seed", self.seed, 0, 2**31 - 1000)

    @classmethod
    def from_toml(cls, path: str | Path) -> Self:
        values = read_toml(path)
        known = [field.name for field in fields(cls)]
        for key in values.keys() - known:
            raise ParadeError(f"{path}: there is no setting {key!r}. Choose from {', '.join(known)}.")
        try:
            return cls(**values)
        except ParadeError as error:
            raise ParadeError(f"{path}: {error}") from error
