"""What the names of files, folders and layers say about drawings and stages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TypeAlias

from parade.errors import ParadeError

Pair: TypeAlias = tuple[str, str]

GAP = " _-.+,()[]#\u2013\u2014"
WORD = re.compile(r"\d+|[^\W\d_]+")
NUMBERED = re.compile(r"(\d+)[-_. ]*(\D.*)")
STAGE_WORD = re.compile(r"(stage|step|layer|phase|ebene|calque|capa)[\W_]*\d", re.I)


def plain(name: str) -> str:
    """macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).strip()


def key_of(name: str) -> str:
    """Names with one key are the same name, whatever their case, separators and leading zeros."""
    words = re.findall(r"\d+|[^\d\s_.-]+", plain(name).casefold())
    return " ".join(str(int(word)) if word.isdecimal() else word for word in words)


def natural(name: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", plain(name).casefold())]


def stem_of(path: Path) -> str:
    """Without the extension, if it has one, and without a doubled one."""
    return plain(re.sub(r"(\.(?=[a-z])[a-z]{3,4})+$", "", path.name, flags=re.I) or path.name)


def without(name: str, part: str) -> str:
    """A file's name without its folder's, which artists often repeat in it."""
    words = WORD.findall(part)
    for phrase in (words, [word for word in words if not word.isdecimal()]):
        pattern = r"[\W_]*".join(map(re.escape, phrase))
        rest = re.sub(rf"^{pattern}(?=[\W_])|(?<=[\W_]){pattern}$", "", name, count=1, flags=re.I).strip(GAP)
        if phrase and rest and rest != name.strip(GAP):
            return rest
    return name


def fullness(pairs: Iterable[Pair]) -> float:
    """The share of a table's cells that these (row, column) pairs fill."""
    cells = {(key_of(row), key_of(column)) for row, column in pairs}
    return len(cells) / (len({row for row, _ in cells}) * len({column for _, column in cells}))


def halves(stems: Sequence[str]) -> list[Pair] | None:
    """Flat names cut in two so that they fill a table of at least two rows and two columns."""
    best, fullest = None, 0.74
    for cut in _cuts():
        pairs = [(stem[: cut(stem)].strip(GAP), stem[cut(stem) :].strip(GAP)) for stem in stems]
        sides = [Counter(key_of(pair[side]) for pair in pairs) for side in (0, 1)]
        is_unique = len({(key_of(a), key_of(b)) for a, b in pairs}) >= len(set(map(key_of, stems)))
        if is_unique and min(map(len, sides)) > 1 and fullness(pairs) > fullest:
            best, fullest = pairs, fullness(pairs)
    return best


def _cuts() -> list[Callable[[str], int]]:
    def after(pattern: str | re.Pattern[str], index: int) -> Callable[[str], int]:
        def cut(stem: str) -> int:
            ends = [match.end() for match in re.finditer(pattern, stem)]
            return ends[index] if -len(ends) <= index < len(ends) else len(stem)

        return cut

    marks = (r"\s[-\u2013\u2014]\s", r"\d+", "_", "-", WORD)
    return [after(mark, index) for mark in marks for index in (-1, 0, -2, 1, -3, 2, -4)]


def stage_likeness(labels: Sequence[str]) -> int:
    """2 for names such as 1-body or step 1; 0 for a mere series such as giraffe 1; otherwise 1."""
    numbered = [NUMBERED.fullmatch(label) for label in labels]
    if all(numbered) and len({key_of(match[2]) for match in numbered if match}) == len(labels):
        return 2
    if all(STAGE_WORD.search(label) for label in labels):
        return 2
    return int(len({re.sub(r"\d+", "", key_of(label)) for label in labels}) > 1)


def named_order(labels: Sequence[str]) -> list[int] | None:
    """The stages' order, if each has its own number or letter."""
    for pattern in (r"^\D*(\d+)", r"(\d+)\D*$", r"^([a-z])(?: |$)", r"(?:^| )([a-z])$"):
        found = [re.search(pattern, key_of(label)) for label in labels]
        ranks = [natural(match[1]) for match in found if match]
        if len({tuple(rank) for rank in ranks}) == len(labels):
            return sorted(range(len(labels)), key=ranks.__getitem__)
    return None


def stage_names(labels: Sequence[str]) -> list[str]:
    """Distinct names that are safe in a path and in a list: 2-mane and body+mane both give mane."""
    names = [(match[2] if (match := NUMBERED.fullmatch(label)) else label) for label in map(plain, labels)]
    names = [re.sub(r"\s*\+\s*", "+", name) for name in names]
    names[1:] = [name.removeprefix(f"{before}+") for before, name in pairwise(names)]
    names = [re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|,]+', " ", name).strip(" .-_")[:60] for name in names]
    counts = Counter(map(key_of, names))
    numbered = [f"{name or 'stage'} {number}" for number, name in enumerate(names, 1)]
    mixed = [
        old if old and counts[key_of(old)] == 1 else new for old, new in zip(names, numbered, strict=True)
    ]
    # A number may give one stage the name that another has: Layer, Layer, Layer 2.
    return mixed if len(set(map(key_of, mixed))) == len(mixed) else numbered


def chosen_order(where: Path, labels: Sequence[str], stages: Sequence[str]) -> list[int]:
    """The stages that the user named, in that order."""
    known = {key_of(name): i for names in (stage_names(labels), labels) for i, name in enumerate(names)}
    order = [known[key_of(stage)] for stage in stages if key_of(stage) in known]
    if len(set(order)) != len(stages) or not order:
        raise ParadeError(
            f"{where}: --stages is {','.join(stages)}, but the stages here are "
            f"{', '.join(stage_names(labels))}. Name each one that you want, once."
        )
    return order
