"""Animations and videos, frame by frame."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageSequence

from parade.errors import ParadeError
from parade.ink.export.film import encode_gif, encode_webp
from parade.ink.export.origin import Origin
from parade.ink.files import read_picture
from parade.ink.picture import Picture, size_of
from parade.ink.reading.limits import Unusable, naming, require_size

MAX_FRAMES = 10_000
TOO_LONG = f"the film has over {MAX_FRAMES:,} frames. Cut it into parts."
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm"}
VIDEO_STARTS = (
    (4, b"ftyp"),
    (4, b"moov"),
    (4, b"mdat"),
    (4, b"wide"),
    (8, b"AVI "),
    (0, b"\x1a\x45\xdf\xa3"),
)
ANIMATION_STARTS = ((0, b"GIF8"), (0, b"\x89PNG"), (8, b"WEBP"))

# FFmpeg would print its own complaints beside our one line.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


@dataclass(frozen=True)
class Film:
    """A still is a film with one frame and no rate."""

    path: Path
    frames: Callable[[], Iterable[Picture]]
    """Reads them afresh, so that a long film is never held in memory."""
    count: int = 1
    fps: float = 0
    is_video: bool = False

    @classmethod
    def of(cls, path: Path) -> "Film":
        head = b""
        with naming(path):
            if path.is_file():
                with path.open("rb") as file:
                    head = file.read(12)
            # By content as well as by name: FFmpeg also opens playlists, which can name any address.
            if path.suffix.lower() in VIDEO_SUFFIXES and _starts(head, VIDEO_STARTS):
                return _video(path)
            if _starts(head, ANIMATION_STARTS) and (film := _animation(path)):
                return film
        return cls.of_stills([path])

    @classmethod
    def of_stills(cls, paths: list[Path], fps: float = 0) -> "Film":
        if len(paths) > MAX_FRAMES:
            raise ParadeError(f"{paths[0].parent}: {TOO_LONG}")
        return cls(paths[0], lambda: map(read_picture, paths), len(paths), fps)


def write_film(path: Path, frames: list[Picture], fps: float, origin: Origin) -> None:
    """As GIF, WebP or MP4, by the name's ending."""
    if path.suffix != ".mp4":
        encode = encode_gif if path.suffix == ".gif" else encode_webp
        path.write_bytes(encode([Image.fromarray(frame) for frame in frames], fps, origin))
        return
    # Video has even sides.
    width, height = size_of(frames[0])
    writer = cv2.VideoWriter(
        path, cv2.VideoWriter.fourcc(*"mp4v"), fps, (width + width % 2, height + height % 2)
    )
    if not writer.isOpened():
        raise ParadeError(f"{path.name}: this video could not be written. Use --film gif or --film webp.")
    for frame in frames:
        writer.write(np.pad(frame[..., ::-1], ((0, height % 2), (0, width % 2), (0, 0)), "edge"))
    writer.release()


def _starts(head: bytes, starts: Iterable[tuple[int, bytes]]) -> bool:
    return any(head.startswith(signature, offset) for offset, signature in starts)


def _video(path: Path) -> Film:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    opened = partial(cv2.VideoCapture, path.resolve(), cv2.CAP_FFMPEG)
    video = opened()
    require_size(video.get(cv2.CAP_PROP_FRAME_WIDTH), video.get(cv2.CAP_PROP_FRAME_HEIGHT))
    if video.get(cv2.CAP_PROP_FRAME_COUNT) > MAX_FRAMES:
        raise Unusable(TOO_LONG)

    def frames() -> Iterator[Picture]:
        capture = opened()
        while (frame := capture.read()[1]) is not None:
            yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)

    count = sum(1 for _ in islice(iter(video.grab, False), MAX_FRAMES + 1))
    if not 0 < count <= MAX_FRAMES:
        raise Unusable(TOO_LONG if count else "this video cannot be decoded. Save it again as H.264 in MP4.")
    return Film(path, frames, count, video.get(cv2.CAP_PROP_FPS), is_video=True)


def _animation(path: Path) -> Film | None:
    """A frame that is held is repeated, which gives the film one rate."""
    with Image.open(path) as image:
        if not getattr(image, "is_animated", False):
            return None
        require_size(*image.size)
        # Viewers show a frame with no duration for 100 ms. WebP tells its duration once it is decoded.
        shown = islice(ImageSequence.Iterator(image), MAX_FRAMES + 1)
        times = [frame.copy().info.get("duration") or 100 for frame in shown]
    tick = max(20, float(np.mean([time for time in times if time <= min(times) + 10])))
    repeats = [max(1, round(time / tick)) for time in times]
    if sum(repeats) > MAX_FRAMES:
        raise Unusable(TOO_LONG)

    def frames() -> Iterator[Picture]:
        with Image.open(path) as image:
            for frame, repeat in zip(ImageSequence.Iterator(image), repeats, strict=True):
                yield from [np.array(frame.convert("RGBA"))] * repeat

    return Film(path, frames, sum(repeats), 1000 * sum(repeats) / sum(times))
