"""Warping against albumentations and elasticdeform, and how well drawings survive each expression.

`warping.py [speed] [dataset] [survival] [--drawings FOLDER]` prints Markdown tables. Run it on a quiet
Linux machine. Every timing includes drawing the random warp.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from process import measured

import parade
from parade.augment.expressions import EXPRESSIONS
from parade.augment.foreign import albumentations, elasticdeform
from parade.augment.recipe import Affine, Elastic, Homeomorphism
from parade.augment.resample import place, warp_stages
from parade.ink.files import write_png
from parade.ink.picture import flattened, resized
from parade.pipelines.recipes import recipe_for

RECIPE = Homeomorphism() >> Elastic() >> Affine(rotate=10, stretch=0.1, shear=0.05)

PLAIN_SCRIPT = """
import os, sys
from pathlib import Path
os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"
import albumentations as A, cv2
stages, out, count = sorted(Path(sys.argv[1]).iterdir()), Path(sys.argv[2]), int(sys.argv[3])
names = sorted(path.name for path in stages[0].iterdir())
read = lambda path: cv2.resize(cv2.imread(str(path), 0), (256, 256), interpolation=cv2.INTER_AREA)
drawings = [[read(stage / name) for stage in stages] for name in names]
keys = ["image", *(f"image{i}" for i in range(1, len(stages)))]
transform = A.Compose(
    [
        A.OpticalDistortion((-0.3, 0.3), fill=255, p=1),
        A.ElasticTransform(alpha=50, sigma=20, approximate=True, fill=255, p=1),
        A.Affine(scale=(0.9, 1.1), rotate=(-10, 10), shear=(-3, 3), fill=255, p=1),
    ],
    additional_targets=dict.fromkeys(keys[1:], "image"),
)
for stage in stages:
    (out / stage.name).mkdir(parents=True)
for number in range(count):
    warped = transform(**dict(zip(keys, drawings[number % len(drawings)])))
    for stage, key in zip(stages, keys):
        cv2.imwrite(str(out / stage.name / f"{number}.png"), warped[key])
"""


def line_stages(source):
    """The character's stages of lines, three at most, in grey."""
    character = parade.load(source)
    count = min(3, sum(not layer.is_colouring for layer in character.drawings[0].layers))

    def grey(picture):
        return picture if picture.ndim == 2 else cv2.cvtColor(flattened(picture), cv2.COLOR_RGB2GRAY)

    drawings = (replace(d, stages=tuple(map(grey, d.stages[:count]))) for d in character.drawings)
    return replace(character, stages=character.stages[:count], drawings=tuple(drawings))


def contenders(drawings):
    """Each makes one sample of drawing `i`. The peers get their pictures ready in their fastest form."""
    A, rng, side = albumentations(), np.random.default_rng(0), drawings[0].size[0]
    # OpenCV is fastest on four channels, so the stages are stacked and padded to that.
    stacks = [np.dstack((d.stages * 4)[:4]) for d in drawings]
    floats = [np.dstack(d.stages).astype(np.float32) for d in drawings]

    keys = ["image", "second", "third"]

    def ours(keep_pen):
        return lambda i: warp_stages(drawings[i], place(drawings[i], RECIPE.sample(rng)), keep_pen)

    def composed(middle):
        last = A.Affine(scale=(0.9, 1.1), rotate=(-10, 10), shear=(-3, 3), fill=255, p=1)
        return A.Compose([A.OpticalDistortion((-0.3, 0.3), fill=255, p=1), middle, last])

    def separate():
        transform = composed(A.ElasticTransform(alpha=50, approximate=True, fill=255, p=1))
        transform.add_targets(dict.fromkeys(keys[1:], "image"))
        return lambda i: transform(**dict(zip(keys, drawings[i].stages, strict=False)))

    def stacked(middle):
        transform = composed(middle)
        return lambda i: transform(image=stacks[i])

    def deformed(i):
        moves, turn = rng.normal(0, 0.025 * side, (2, 5, 5)), rng.uniform(-10, 10)
        return elasticdeform().deform_grid(floats[i], moves, 1, cval=255, axis=(0, 1), rotate=turn)

    fastest = {"alpha": 50, "approximate": True, "noise_distribution": "uniform", "fill": 255, "p": 1}
    return {
        "parade, resampled": ours(False),
        "parade, pen kept": ours(True),
        "albumentations, as its manual has it: additional targets": separate(),
        "albumentations, fastest elastic": stacked(A.ElasticTransform(**fastest)),
        "albumentations, elastic along one diagonal only": stacked(
            A.ElasticTransform(same_dxdy=True, **fastest)
        ),
        "albumentations, row and column spacing in place of elastic": stacked(
            A.GridDistortion(fill=255, p=1)
        ),
        "elasticdeform, order 1, no homeomorphism": deformed,
    }


def speed(character):
    """Contenders take turns in short rounds, so that a noisy moment touches all alike."""
    cv2.setNumThreads(1)
    print("| size | one sample, one thread | CPU ms | x parade, resampled | x parade, pen kept |")
    print("|---|---|---|---|---|")
    for side in (256, 1024):
        drawings = [
            replace(d, stages=tuple(resized(s, (side, side)) for s in d.stages)) for d in character.drawings
        ]
        racers = contenders(drawings)
        rounds = {name: [] for name in racers}
        for _ in range(7):
            for name, run in racers.items():
                count, began = 0, time.process_time()
                while time.process_time() - began < 0.1 or (count % len(drawings) and "parade" in name):
                    run(count % len(drawings))
                    count += 1
                rounds[name].append((time.process_time() - began) / count * 1e3)
        times = {name: np.median(each[1:]) for name, each in rounds.items()}
        plain, pen = times["parade, resampled"], times["parade, pen kept"]
        for name, ms in times.items():
            print(f"| {side} | {name} | {ms:.2f} | {ms / plain:.1f} | {ms / pen:.1f} |", flush=True)


def dataset(character):
    print("| whole process, to disk | wall s | CPU s | peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "drawings")
        for drawing in character.drawings:
            for number, (stage, picture) in enumerate(zip(character.stages, drawing.stages, strict=True), 1):
                write_png(source / f"{number}-{stage}" / f"{drawing.name}.png", picture)
        ours = ["-m", "parade", "dataset", source, "-o"]
        commands = {
            "`parade dataset -n 2000`": [*ours, Path(folder, "a"), "-n", 2000],
            "a plain albumentations script, 2000": ["-c", PLAIN_SCRIPT, source, Path(folder, "b"), 2000],
            "`parade dataset -n 8000`": [*ours, Path(folder, "c"), "-n", 8000],
        }
        for name, words in commands.items():
            wall, cpu, peak, _ = measured(*words)
            print(f"| {name} | {wall:.1f} | {cpu:.1f} | {1024 * peak:.0f} |", flush=True)


def measures(picture):
    """The pen's width, the number of closed shapes, and the least margin as a share of the side."""
    ink = 1 - picture.astype(np.float32) / 255
    pen = 2 * ink.sum() / np.hypot(*np.gradient(ink)).sum()
    areas = cv2.connectedComponentsWithStats((picture > 127).view(np.uint8), connectivity=4)[2][1:, 4]
    x, y, width, height = cv2.boundingRect((picture < 128).view(np.uint8))
    margin = min(x, y, picture.shape[1] - x - width, picture.shape[0] - y - height) / min(picture.shape)
    return pen, int((areas > pen**2 / 8).sum()) - 1, margin


def survival(character):
    print("| of 100 variations | pen within 15% | same closed shapes | margin of 2% | all three |")
    print("|---|---|---|---|---|")
    before = [measures(drawing.stages[-1]) for drawing in character.drawings]
    for word in ("", *EXPRESSIONS):
        recipe, kept = recipe_for(parade.VarySettings(expression=word)), []
        for number in range(100):
            turn = number % len(before)
            drawing, (pen, shapes, margin) = character.drawings[turn], before[turn]
            warp = recipe.sample(np.random.default_rng([0, number]), 1, drawing)
            after = measures(warp_stages(drawing, place(drawing, warp))[-1])
            kept.append([abs(after[0] / pen - 1) <= 0.15, after[1] == shapes, after[2] >= min(0.02, margin)])
        counts = [*np.sum(kept, 0), np.all(kept, 1).sum()]
        print(f"| {word or 'default'} | {' | '.join(map(str, counts))} |", flush=True)


def main():
    tables = {table.__name__: table for table in (speed, dataset, survival)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(tables), help=", ".join(tables))
    parser.add_argument("--drawings", default="giraffe")
    options = parser.parse_args()
    character = line_stages(options.drawings)
    for name in options.tables:
        tables[name](character)
        print()


if __name__ == "__main__":
    main()
