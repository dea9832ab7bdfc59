"""Looping animations: a parade that marches past, and one character that morphs through its variations."""

import math
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np
from PIL import Image

from parade.augment.recipe import EXPRESSIVE
from parade.augment.warp import Warp
from parade.errors import ParadeError
from parade.ink.export.film import encode_gif, encode_webp
from parade.ink.export.page import INCH, Page, Placed
from parade.ink.export.raster import page_image
from parade.ink.figure import Figure
from parade.ink.geometry import Array, Frame, bounds
from parade.pipelines.cast import Cast, CastSource
from parade.pipelines.output import result_files
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.scene import AnimateSettings

Scene = Callable[[float], list[Figure]]
"""The figures, in pixels, at a time from 0 to 1. Time 1 looks as time 0 does."""

STRIDE = 0.55
"""How far a figure travels in two steps, as a share of the picture's height."""


def animate(
    out: str | Path,
    *sources: CastSource,
    settings: AnimateSettings | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Path:
    """Write a loop as GIF or WebP, by the name's ending. Each source is a model, drawings, or pictures."""
    out, settings = Path(out), settings or AnimateSettings()
    encode = {".gif": encode_gif, ".webp": encode_webp}.get(out.suffix.lower())
    if not encode:
        raise ParadeError(f"{out}: animations are written as .gif or .webp. End the name so.")
    if settings.motion == "morph" and len(sources) > 1:
        raise ParadeError("A morph shows one character. Give one model, folder or picture.")
    with result_files([out], force, sources) as (file,):
        cast = Cast(sources, settings)
        film = list(counted(frames(cast, settings), settings.frames, "Animating", report))
        file.write_bytes(encode(film, settings.fps, cast.origin(settings)))
    return out


def frames(cast: Cast, settings: AnimateSettings) -> Iterator[Image.Image]:
    scene = (morphing if settings.motion == "morph" else marching)(cast, settings)
    ground = settings.colours().ground_for(cast.paper)
    for number in range(settings.frames):
        page = Page(*settings.pixels, tuple(map(Placed, scene(number / settings.frames))), ground)
        yield page_image(page, INCH)


def marching(cast: Cast, settings: AnimateSettings) -> Scene:
    """A ring of figures, longer than the picture if there are enough, that goes round once."""
    (width, height), palette, rng = settings.pixels, settings.colours(), np.random.default_rng(settings.seed)
    figures = []
    for index in range(settings.n):
        turn, kind = divmod(index, len(cast.kinds))
        figure = palette.on(cast.figure(kind, settings.first + turn, in_step=True), turn + kind)
        size = height * min(rng.uniform(0.68, 0.82) / figure.extent[1], 0.95)
        figures.append(figure.framed(Frame.taking((0, figure.box[1][1]), (0, 0), size)))
    rooms = [float(figure.extent[0]) + 0.12 * height for figure in figures]
    places = [end - room / 2 for end, room in zip(accumulate(rooms), rooms, strict=True)]
    length, heading = sum(rooms), -1 if settings.heading == "left" else 1
    # Whole strides, so that the loop closes, and few enough for the frames to show each.
    strides = max(1, min(round(length / (STRIDE * height)), settings.frames // 8))
    phases = rng.random(settings.n)

    def scene(time: float) -> list[Figure]:
        shown = []
        for figure, place, room, phase in zip(figures, places, rooms, phases, strict=True):
            first = (place + heading * time * length + room) % length - room
            for x in np.arange(first, width + room / 2, length).tolist():
                stepping = _stepping(figure, 2 * math.pi * (time * strides + phase))
                shown.append(stepping.framed(Frame(1, x, 0.94 * height)))
        return shown

    return scene


def morphing(cast: Cast, settings: AnimateSettings) -> Scene:
    """One character eased from each of `n` warps to the next, standing on one spot."""
    figure = settings.colours().on(cast.figure(0, settings.first)).framed(Frame(2))
    rngs = (np.random.default_rng([settings.seed, settings.first, key]) for key in range(1, settings.n))
    warps = [EXPRESSIVE.sample(rng, settings.strength) for rng in rngs]
    poses = [lambda points: points, *(_standing(warp, figure) for warp in warps)]
    low, high = bounds(np.concatenate([pose(figure.points) for pose in poses]))
    side = settings.pixels[0]
    frame = Frame.taking((low + high) / 2, (side / 2, side / 2), 0.9 * side / float((high - low).max()))

    def scene(time: float) -> list[Figure]:
        key, along = divmod(time * settings.n, 1)
        start, end = poses[int(key) % settings.n], poses[int(key + 1) % settings.n]
        share = (1 - math.cos(math.pi * along)) / 2
        return [figure.moved(lambda points: (1 - share) * start(points) + share * end(points)).framed(frame)]

    return scene


def _standing(warp: Warp, figure: Figure) -> Callable[[Array], Array]:
    """The warp, then back to the figure's own size, floor and middle."""
    (low, high), (old_low, old_high) = bounds(warp(figure.points)), bounds(figure.points)
    scale = float((old_high - old_low).max() / (high - low).max())
    frame = Frame.taking(((low[0] + high[0]) / 2, high[1]), (0, old_high[1]), scale)
    return lambda points: frame(warp(points))


def _stepping(figure: Figure, phase: float) -> Figure:
    """A figure whose feet are at y = 0, at a moment of its stride: it bobs, nods and swings its feet."""
    height = float(figure.extent[1])
    feet = figure.points[figure.points[:, 1] > -0.2 * height, 0]
    middle, half = float(feet.min() + feet.max()) / 2, max(float(np.ptp(feet)) / 2, 0.1 * height)

    def move(points: Array) -> Array:
        x, up = points[:, 0], -points[:, 1] / height
        leg, side = np.clip(1 - up / 0.36, 0, 1) ** 1.5, np.tanh(2 * (x - middle) / half)
        swing = 0.2 * half * leg * side * math.sin(phase)
        nod = 0.03 * height * up**2 * math.sin(phase - 1)
        lift = 0.025 * height * (leg * (1 + side * math.cos(phase)) / 2 + (1 - leg) * math.cos(phase) ** 2)
        return np.stack([x + swing + nod, points[:, 1] - lift], 1).astype(np.float32)

    return figure.moved(move)
