"""Pictures as responses."""

from functools import lru_cache
from pathlib import Path

from flask import Response

from parade.ink.files import encode_png, read_picture
from parade.ink.picture import Picture
from parade.ink.sheet import thumbnail
from parade.studio.folder import stamp

THUMBNAIL = 400


def png(picture: Picture) -> Response:
    return Response(encode_png(picture), mimetype="image/png")


def small(path: Path) -> Response:
    return Response(_small(path, stamp(path)), mimetype="image/png")


@lru_cache(256)
def _small(path: Path, edition: str) -> bytes:
    return encode_png(thumbnail(read_picture(path), THUMBNAIL))
