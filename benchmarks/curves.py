"""The curve tools: speed and truth of the renderer, planted values, tracing, and a style run.

python benchmarks/curves.py render | agree | planted | trace [FOLDER] | style CONTENT STYLE
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import parade
from parade.ink.centring import edge_points
from parade.ink.curves.bezier import Chain, Curves, Paint
from parade.ink.export.svg import encode_curves
from parade.ink.files import read_picture
from parade.ink.picture import ink_of, size_of
from parade.models.curves.editor import Editor
from parade.models.curves.search import Knobs
from parade.pipelines.curves.words import requests_of
from parade.pipelines.curves.writing import picture_of, scaled
from parade.pipelines.sources import BUNDLE

GIRAFFE = BUNDLE / "giraffe/3-spots/proud.png"
PLANTED = {
    "curvature": [("curvature", "factor", 0.7)],
    "rotate, scale": [("rotate", "degrees", 30), ("scale", "x", 0.3)],
    "curvature, width, height": [("curvature", "factor", 0.7), ("scale", "x", 0.3), ("scale", "y", 0.3)],
    "waviness, shear, shift": [("waviness", "height", 3), ("shear", "x", 0.3), ("translate", "x", 15)],
}
"""Each value is planted a third or more of this far from its default."""


def scribble(count: int, side: int) -> Curves:
    """Curves of about a twelfth of the side, anywhere, with a 2 px pen."""
    rng = np.random.default_rng(0)
    steps = rng.normal(0, 8, (count, 4, 2)) + rng.normal(0, 10, (count, 1, 2))
    controls = (rng.uniform(20, 492, (count, 1, 2)) + np.cumsum(steps, 1)) * side / 512
    return Curves.of([Chain(one[None], 2.0, False, Paint()) for one in controls], (side, side))


def timed(draw, curves: Curves, repeats: int) -> np.ndarray:
    """Median wall and CPU milliseconds of a compiled pass forward and back."""
    from parade.models.backend import keras, value_and_gradient

    both = value_and_gradient(lambda point: [keras.ops.sum((draw(*point) - 0.3) ** 2)])
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter(), time.process_time()
        both([curves.controls, curves.widths])
        times.append(np.subtract((time.perf_counter(), time.process_time()), start))
    return 1000 * np.median(times[1:], axis=0)


def dense(side: int):
    """The paper's way: five segments to a curve, and each against every pixel."""
    from parade.ink.curves.bezier import basis
    from parade.models.curves.render import coverage, ops

    centres, weights = np.arange(side, dtype="f") + 0.5, basis(np.linspace(0, 1, 6)).astype("f")

    def draw(controls, widths):
        points = ops.einsum("tk,nkc->cnt", weights, controls)
        starts, steps = (ops.reshape(p, (2, -1, 1, 1)) for p in (points[..., :-1], ops.diff(points)))
        segments = [*ops.unstack(starts), *ops.unstack(steps), ops.repeat(widths, 5)[:, None, None] / 2]
        return ops.max(coverage(centres, centres[:, None], segments), axis=0)

    return draw


def render() -> None:
    from parade.models.curves.render import Canvas

    def row(label: str, curves: Curves, draw=None) -> np.ndarray:
        times = timed(draw or Canvas.fitting(curves.size, [curves]), curves, 2 if draw else 9)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{label}: {times[0]:.1f} ms, {times[1]:.1f} CPU ms; the process's peak so far {peak:.0f} MB")
        return times

    few, many = (row(f"{count} curves, 512 px", scribble(count, 512)) for count in (700, 7000))
    print("7,000 against 700, wall and CPU:", np.round(many / few, 1))
    small = scribble(450, 128)
    ours, theirs = row("450 curves, 128 px", small), row("the same, dense", small, dense(128))
    print("dense against ours, wall and CPU:", np.round(theirs / ours))


def agree() -> None:
    from parade.models.backend import compiled, keras, value_and_gradient
    from parade.models.curves.render import Canvas

    curves = scaled(parade.read_curves(GIRAFFE), 512)
    canvas = Canvas.fitting((512, 512), [curves], 1.1)
    draw = compiled(canvas)
    ours, theirs = draw(curves.controls, curves.widths), 1 - picture_of(curves, 512)[..., 0] / 255
    gap = np.abs(ours - theirs)
    print(f"against resvg: {gap.sum() / (2 * curves.lengths.sum()):.3f} px; worst pixel {gap.max():.2f}")
    rng, (y, x) = np.random.default_rng(0), np.indices((512, 512))
    weights = (np.sin(x / 9) + np.cos(y / 7)).astype("f")
    _, gradient = value_and_gradient(lambda c: [keras.ops.sum(canvas(c, curves.widths) * weights)])(
        curves.controls
    )
    # Where joined ends are pulled apart, the picture has a crease and no one derivative.
    shared = np.unique(curves.controls.reshape(-1, 2), axis=0, return_inverse=True)[1].reshape(-1, 4)
    for label, rows in (("joined ends together", shared), ("every point alone", np.arange(shared.size))):
        ways = rng.normal(size=(30, shared.size, 2)).astype("f")[:, rows.reshape(-1, 4)]
        ends = [[draw(curves.controls + step * way, curves.widths) for step in (0.01, -0.01)] for way in ways]
        differences = np.array([((a - b) * weights).sum() / 0.02 for a, b in ends])
        error = np.linalg.norm((ways * gradient).sum((1, 2, 3)) - differences) / np.linalg.norm(differences)
        print(f"against finite differences, {label}: {error:.2%}")


def planted() -> None:
    """The picture is resvg's, of the SVG that `edit` writes. Errors are shares of the planted change."""
    from parade.models.curves.match import Matcher

    curves = parade.read_curves(GIRAFFE)
    for label, sought in PLANTED.items():
        requests = requests_of(list(dict.fromkeys(word for word, _, _ in sought)))
        ranges = [{k: one.ranges[k] for word, k, _ in sought if word == one.rule.name} for one in requests]
        editor, start = Editor(curves, [one.rule for one in requests]), time.process_time()
        matcher, errors = Matcher(Knobs(editor, ranges)), []
        for seed in range(10):
            rng, changes, moves = np.random.default_rng(seed), [{} for _ in requests], []
            for word, name, far in sought:
                index = [one.rule.name for one in requests].index(word)
                move = far * rng.uniform(1 / 3, 1) * (1 if name == "height" else rng.choice([-1, 1]))
                changes[index][name] = np.float32(requests[index].rule.values.get(name, 1) + move)
                moves.append((index, name, move))
            found, _ = matcher(ink_of(picture_of(editor.result(changes), 1024)), seed)
            errors.append(max(abs((found[i].values[k] - changes[i][k]) / move) for i, k, move in moves))
        print(
            f"{label}: {sum(error < 0.02 for error in errors)} of 10 within 2%; "
            f"median {np.median(errors):.2%}, worst {max(errors):.2%}; "
            f"{(time.process_time() - start) / 10:.1f} CPU s each",
            flush=True,
        )


def trace(folder: str = "") -> None:
    """The distance is the area in which original and SVG differ, over the length of the original's edges."""
    rows = []
    for path in sorted(Path(folder).glob("*.png") if folder else BUNDLE.glob("[dg]*/3-*/*.png")):
        start, curves = time.process_time(), parade.read_curves(path)
        seconds, ink = time.process_time() - start, ink_of(read_picture(path))
        again = ink_of(picture_of(curves, max(size_of(ink))))
        # An edge crosses 4 / pi rows and columns of pixels for each pixel of its length.
        distance = np.abs(ink - again).sum() / (len(edge_points(ink)) * np.pi / 4)
        rows.append((distance, len(encode_curves(curves, {})) / 1000, len(curves), seconds))
    print(f"{len(rows)} drawings; px, KB, curves, CPU s")
    print("mean", np.mean(rows, 0).round(2), "most", np.max(rows, 0).round(2))


def style(content: str, picture: str) -> None:
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        styled = parade.style_curves(content, picture, Path(scratch, "styled.svg"))
    print(f"{time.perf_counter() - start:.0f} s, {time.process_time():.0f} CPU s; losses {styled.losses}")


if __name__ == "__main__":
    {part.__name__: part for part in (render, agree, planted, trace, style)}[sys.argv[1]](*sys.argv[2:])
