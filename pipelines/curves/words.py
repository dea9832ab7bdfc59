"""Rules as users write them: words on a command line, and TOML files."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeAlias

from parade.errors import ParadeError
from parade.ink.files import write_bytes
from parade.models.curves.rules import RULES, Rule
from parade.pipelines.settings.base import read_toml

RuleSource: TypeAlias = Rule | str | Path
"""A rule, a word such as `scale:1.2@spots`, or the path of a rules file."""

VERSION = 1
RADIUS = 0.1
"""Of a region that is given as a point."""


@dataclass(frozen=True)
class Request:
    """A rule, and what its word said beyond that."""

    rule: Rule
    named: tuple[str, ...] = ()
    """The values that were given, as opposed to left at their defaults."""
    ends: tuple[tuple[str, float], ...] = ()
    """The far end of each value that was given as a range."""

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """Where a search looks for each value that is not held."""
        own, numbers = self.rule.values, self.rule.numbers().items()
        free = {
            k: n.usual for k, n in numbers if n.usual and k not in self.named and (k in own or not self.named)
        }
        return free | {name: (own[name], end) for name, end in self.ends}


def listed(sources: Sequence[RuleSource] | RuleSource) -> Sequence[RuleSource]:
    return [sources] if isinstance(sources, Rule | str | Path) else sources


def requests_of(sources: Sequence[RuleSource] | RuleSource) -> list[Request]:
    found = []
    for source in listed(sources):
        if isinstance(source, str) and not source.lower().endswith(".toml"):
            found.append(_word(source))
        else:
            rules = [source] if isinstance(source, Rule) else read_rules(source)
            found += [Request(rule, tuple(_changed(rule).keys() & rule.numbers().keys())) for rule in rules]
    return found


def read_rules(path: str | Path) -> list[Rule]:
    """A TOML file of `[[rule]]` tables."""
    if not Path(path).is_file():
        raise ParadeError(f"{path}: there is no such rules file. Check the name.")
    table = read_toml(path)
    try:
        if (version := table.pop("version", VERSION)) != VERSION:
            raise ParadeError(f"its version is {version!r}, and this program reads the number {VERSION}.")
        tables = table.pop("rule", None)
        if (
            table
            or not tables
            or not isinstance(tables, list)
            or not all(isinstance(t, dict) for t in tables)
        ):
            raise ParadeError("a rules file holds [[rule]] tables and, above them, only a version.")
        if not all("kind" in one for one in tables):
            raise ParadeError('a [[rule]] has no kind. Add a line such as kind = "waviness".')
        return [_built(one.pop("kind"), one) for one in tables]
    except ParadeError as error:
        raise ParadeError(f"{path}: {error}") from error


def save_rules(rules: Sequence[Rule], path: str | Path) -> None:
    write_bytes(Path(path), encode_rules(rules))


def encode_rules(rules: Sequence[Rule]) -> bytes:
    lines = [f"version = {VERSION}"]
    for rule in rules:
        table = {"kind": rule.name} | rule.values | _changed(rule)
        lines += [
            "",
            "[[rule]]",
            *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()),
        ]
    # JSON's strings are TOML's, but for this one character.
    return ("\n".join(lines) + "\n").replace("\x7f", r"\u007f").encode()


def word_of(rule: Rule) -> str:
    """The rule as it would be typed, without its strengths."""
    values = [f"{name}={value:g}" for name, value in rule.values.items()] + ["copy"] * getattr(
        rule, "copy", 0
    )
    places = [rule.layer, "/".join(f"{part:g}" for part in rule.region), "each" * rule.each]
    return f"{rule.name}:{','.join(values)}" + "".join(f"@{place}" for place in places if place)


def _changed(rule: Rule) -> dict[str, Any]:
    return {own.name: value for own in fields(rule) if (value := getattr(rule, own.name)) != own.default}


def _kind(name: Any) -> type[Rule]:
    if not isinstance(name, str) or name.strip().casefold() not in RULES:
        raise ParadeError(f"There is no rule {name!r}. Choose from {', '.join(RULES)}, or give a .toml file.")
    return RULES[name.strip().casefold()]


def _built(name: Any, table: dict[str, Any]) -> Rule:
    kind = _kind(name)
    known = [own.name for own in fields(kind)]
    for key in table.keys() - known:
        raise ParadeError(f"{name} has no value {key!r}. Choose from {', '.join(known)}.")
    return kind(**table)


def _word(text: str) -> Request:
    """`name[:value,key=value,low..high][@layer][@x/y/radius][@each]`."""
    word, *places = text.split("@")
    name, _, items = word.partition(":")
    order, ends = list(_kind(name).numbers()), {}
    table: dict[str, Any] = {}
    for index, item in enumerate(part.strip() for part in items.split(",") if items.strip()):
        key, _, value = (part.strip() for part in item.rpartition("="))
        if item == "copy":
            table[item] = True
            continue
        try:
            key, (first, *last) = key or order[index], map(float, value.split("..", 1))
        except (ValueError, IndexError) as error:
            raise ParadeError(
                f"{text!r}: {name} takes the numbers {', '.join(order)}, as in {name}:1.5."
            ) from error
        if key in table:
            raise ParadeError(f"{text!r}: {key} is given twice. Give it once.")
        table[key] = first
        if last:
            ends[key] = last[0]
    named = tuple(key for key in table if key in order)
    for place in map(str.strip, places):
        is_region = re.fullmatch(r"-?(\d+\.?\d*|\.\d+)(/-?(\d+\.?\d*|\.\d+)){1,2}", place)
        key = "each" if place == "each" else "region" if is_region else "layer"
        if key in table or not place:
            raise ParadeError(
                f"{text!r}: after each @ give one layer, one region such as 0.3/0.2/0.1, or each."
            )
        table[key] = place == "each" or ([*map(float, place.split("/")), RADIUS][:3] if is_region else place)
    rule = _built(name, table)
    for key, end in ends.items():
        replace(rule, **{key: end})  # type: ignore[arg-type]
        if not rule.numbers()[key].usual:
            raise ParadeError(f"{text!r}: {key} cannot change smoothly. Give it as one number.")
    return Request(rule, named, tuple(ends.items()))
