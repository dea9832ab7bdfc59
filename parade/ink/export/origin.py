"""The record, inside each file, of what made it.

It is one word of plain ASCII, so that every format can hold it as text and one reader finds it in all.
"""

import html
import json
import mmap
import re
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote, unquote

from parade.errors import ParadeError

Origin: TypeAlias = dict[str, Any]

VERSION = 1
KEY = "parade-origin"
_RECORD = re.compile(KEY.encode() + rb"=(\{[!-~]{1,20000}?\})\$")


def record(origin: Origin) -> str:
    text = json.dumps({"version": VERSION} | origin, separators=(",", ":"), default=lambda n: n.item())
    return KEY + "=" + quote(text, safe='{}[]:,"#') + "$"


def read_origin(path: Path) -> Origin:
    if not path.is_file() or not path.stat().st_size:
        raise ParadeError(f"{path}: there is no such file, or it is empty. Check the name.")
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        found = _RECORD.findall(content)
    try:
        origin: Origin = json.loads(unquote(html.unescape(found[0].decode())))
        is_newer = origin["version"] > VERSION
    except (IndexError, ValueError, KeyError, TypeError) as error:
        raise ParadeError(
            f"{path}: it has no record of its origin. Give a file as parade wrote it, not one saved again."
        ) from error
    if is_newer:
        raise ParadeError(f"{path}: a newer version of giraffe-parade made this file. Upgrade to use it.")
    return origin
