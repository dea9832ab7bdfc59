"""Training AdaIN's decoder on the user's own pictures."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from parade.errors import ParadeError, require_range
from parade.ink.files import read_picture
from parade.pipelines.checkpoint import Checkpoint
from parade.pipelines.loop import Loop
from parade.pipelines.output import result_files
from parade.pipelines.progress import Progress, Report, counted, ignore
from parade.pipelines.settings.style import USUAL_SIZE, DecoderSettings
from parade.pipelines.style.canvas import Canvas, sized
from parade.pipelines.style.files import picture_paths
from parade.pipelines.style.stored import encode_decoder, network_of
from parade.pipelines.weights import vgg_weights

if TYPE_CHECKING:
    from parade.models.style.goal import Layers

Paths: TypeAlias = Sequence[str | Path] | str | Path
Batch: TypeAlias = "tuple[Layers, Layers]"

MAX_PICTURES = 2000
MAX_PAINTINGS = 200
AREA = 0.7 * USUAL_SIZE**2
"""Pictures are learned at the size at which they are usually styled."""
CHECKPOINT_SECONDS = 30


def train_decoder(
    pictures: Paths,
    out: str | Path,
    styles: Paths = (),
    settings: DecoderSettings | None = None,
    force: bool = False,
    report: Report = ignore,
) -> int:
    """Learn to paint `pictures` in `styles`, or in each other's, and return the steps taken.

    Both are files or folders. If it is stopped, the same call goes on from its last checkpoint.
    """
    out, photos, settings = Path(out), picture_paths(pictures), settings or DecoderSettings()
    paintings = picture_paths(styles) or photos[:: -(-len(photos) // MAX_PAINTINGS) or 1]
    require_range("the number of pictures", len(photos), 1, MAX_PICTURES)
    require_range("the number of styles", len(paintings), 1, MAX_PAINTINGS)
    with result_files([out], force, [*photos, *paintings, settings.weights]) as (partial,):
        read = {path: _read(path) for path in dict.fromkeys([*photos, *paintings])}
        arrays = vgg_weights(settings.weights, report)
        network, saved = network_of(arrays, settings.pooling), out.with_name(f".{out.name}.checkpoint")
        digest = hashlib.sha256(f"{network} {replace(settings, minutes=1, steps=1, weights='')}".encode())
        for path in (*photos, *paintings):
            digest.update(read[path].rgb.tobytes())
        point = Checkpoint.read(saved) if saved.exists() else None
        if point and point.run != digest.hexdigest():
            if not force:
                raise ParadeError(
                    f"{saved}: other pictures or settings began this. Add --force to start anew."
                )
            point = None
        lesson = [read[path] for path in photos], [read[path] for path in paintings]
        parameters, steps = _trained(*lesson, arrays, settings, point, digest.hexdigest(), saved, report)
        partial.write_bytes(encode_decoder(parameters, network, steps))
    saved.unlink()
    return steps


def _read(path: Path) -> Canvas:
    canvas = Canvas.of(read_picture(path))
    return canvas.at(sized(canvas.size, AREA))


def _trained(
    photos: list[Canvas],
    paintings: list[Canvas],
    arrays: "Layers",
    settings: DecoderSettings,
    point: Checkpoint | None,
    run: str,
    saved: Path,
    report: Report,
) -> "tuple[Layers, int]":
    from parade.models.style import decoder
    from parade.models.style.goal import Judge
    from parade.models.vgg import VGG
    from parade.pipelines.style.decoding import Palette
    from parade.pipelines.style.measures import recoloured, view_of

    judge, side = Judge(VGG(arrays, settings.pooling, fast=True)), settings.crop // 16 * 16
    palettes = [
        Palette(judge, painting, AREA)
        for painting in counted(paintings, len(paintings), "Measuring styles", report)
    ]
    trainer = decoder.Trainer(decoder.Decoder(judge.vgg, decoder.untrained(settings.seed, arrays)))
    if point:
        trainer.state = point.state

    def batch(step: int) -> Batch:
        random = np.random.default_rng([settings.seed, step])
        photo, palette = photos[random.integers(len(photos))], palettes[random.integers(len(palettes))]
        # A small crop of a shrunken picture is as varied as a whole one, whose statistics it must take on.
        reach = max(2, round(min(side * random.uniform(1, 2), *photo.size)))
        x, y = (random.integers(length - reach + 1) for length in photo.size)
        box = np.s_[y : y + reach, x : x + reach]
        rgb = photo.rgb[box][:, :: random.choice([1, -1]), random.permutation(3)]
        crop = Canvas.of(np.ascontiguousarray(rgb)).at((side, side))
        pieces = palette.arranged(crop, step).pixels(palette.canvas.rgb, crop.size) / 255
        base = recoloured(crop, [(palette.canvas, 1)], 1)
        return decoder.inputs_of(view_of(crop), base, pieces, decoder.TRAINING_RIM), palette.moments

    def learn(batch: Batch, step: int, share: float) -> list[float]:
        return trainer.step(*batch, settings.learning_rate * min((step + 1) / 20, 1, 1.5 * (1 - share)))

    def save(step: int, seconds: float) -> None:
        Checkpoint(run, trainer.state, step, seconds).save(saved)

    steps = Loop("the decoder", batch, learn, save, CHECKPOINT_SECONDS).run(
        settings.steps or 1,
        None if settings.steps else 60 * settings.minutes,
        lambda done: report(Progress("Training the decoder", done)),
        (point.step, point.seconds) if point else (0, 0.0),
    )
    return trainer.decoder.parameters, steps
