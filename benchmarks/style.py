"""Style transfer: `race` against plain L-BFGS, the `methods` side by side, a `decoder`, or a `print`.

DATA has photos/ and paintings/. `decoder` writes OUT/decoder.npz, which `methods` and `print` include.
"""

import argparse
import json
import time
from collections import deque
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from process import timed

import parade
from parade import StyleSettings, Stylist
from parade.ink.files import read_picture, write_png
from parade.pipelines.sources import BUNDLE
from parade.pipelines.style.canvas import Canvas, sized

DRAWINGS = {"giraffe": BUNDLE / "giraffe/4-colour/proud.png", "dragon": max(BUNDLE.glob("dragon/4-*/*.png"))}


def clocks() -> np.ndarray:
    return np.array([time.process_time(), time.perf_counter()])


def shown(spent: np.ndarray) -> str:
    return f"{spent[0]:.1f} CPU s, {spent[1]:.1f} s"


def race(content: Path, painting: Path, size: int) -> None:
    """The same loss for both, from loaded weights. The plain run has the back end's own convolutions.

    `gatys` runs as by default, except that its last size is given 300 steps, and stopped when it wins.
    """
    from parade.models.lbfgs import lbfgs
    from parade.models.style import gatys
    from parade.models.style.goal import Judge
    from parade.models.vgg import VGG
    from parade.pipelines.style.measures import view_of
    from parade.pipelines.weights import vgg_weights

    canvas = Canvas.of(read_picture(content))
    canvas = canvas.at(sized(canvas.size, canvas.area * (size / max(canvas.size)) ** 2))
    stylist, view, judge = Stylist(painting), view_of(canvas), Judge(VGG(vgg_weights()))
    painter = stylist.painter
    began = clocks()
    goal = gatys.goal(judge, view, view, [(view_of(painter.scaled(stylist.styles[0][0], canvas.area)), 1)], 1)
    objective = judge.objective(view, goal, painter.weights)
    steps = islice(lbfgs(objective, view.pixels, 0.02, 50), 300)
    curve = np.array([losses[0] for _, losses in steps])
    plain = clocks() - began
    print(f"plain L-BFGS, 300 steps: loss {curve[-1]:.4f}, {shown(plain)}; by 50s {curve[49::50].round(4)}")

    *coarse, (last, usual) = painter.plan(canvas)
    began, first = clocks(), sum(count for _, count in coarse)
    states = painter.coarse_to_fine(canvas, stylist.styles, [*coarse, (last, 300)])
    for step, state in enumerate(islice(states, first, None), 1):
        spent, loss = clocks() - began, state.losses[0]
        is_over = loss <= curve[-1] or spent[1] > plain[1] / 2
        if is_over or step == usual or step % 10 == 0:
            ratios = "{:.3f} of its CPU time, {:.3f} of its wall time".format(*spent / plain)
            print(
                f"gatys, step {step}: loss {loss:.4f} (plain's after {(curve > loss).sum()}), {ratios}",
                flush=True,
            )
        if is_over:
            break
    saved = objective(view_of(Canvas.of(state.picture)).pixels)[0][0]
    print(f"its picture, in 8 bits, by the plain run's network: loss {saved:.4f}")


def methods(content: Path, painting: Path, settings: StyleSettings, names: list[str], out: Path) -> None:
    """Each result, with its time and the losses of Gatys et al., is kept in `out` for the gallery."""
    from parade.models.style import gatys
    from parade.pipelines.style.keeping import content_canvas, without_lines
    from parade.pipelines.style.measures import view_of

    picture, objective = read_picture(content), None
    for name in names:
        choice = {"decoder": str(out / "decoder.npz")} if name == "decoder" else {"method": name}
        began = clocks()
        stylist = Stylist(painting, settings=replace(settings, **choice))
        if name == "decoder":
            stylist(picture)
            began = clocks()
        (last,) = deque(stylist.drafts(picture), 1)
        result = last.picture
        spent, painter = clocks() - began, stylist.painter
        if not objective:
            canvas = content_canvas(picture, result.shape[1::-1], settings, content)
            canvas = without_lines(canvas) if settings.keep_lines else canvas
            view, style = view_of(canvas), view_of(painter.scaled(stylist.styles[0][0], canvas.area))
            goal = gatys.goal(painter.judge, view, view, [(style, 1)], 1)
            objective = painter.judge.objective(view, goal, painter.weights)
        losses = objective(view_of(Canvas.of(last.bare)).pixels)[0][1:3]
        stem = out / f"{content.stem}-{name}"
        write_png(stem.with_suffix(".png"), result)
        stem.with_suffix(".json").write_text(json.dumps({"seconds": spent.tolist(), "losses": losses}))
        print(
            f"{stem.name}, {canvas.size}: {shown(spent)}; content {losses[0]:.2f}, style {losses[1]:.3f}",
            flush=True,
        )


def decoder(data: Path, steps: int, out: Path) -> None:
    """The cat, the `DRAWINGS` and The Scream are left out, to be styled later."""
    pictures = [
        data / "photos/astronaut.png",
        data / "photos/coffee.png",
        min(BUNDLE.glob("dragon/4-*/*.png")),
    ]
    styles = [
        data / f"paintings/{n}.jpg" for n in ("starry_night", "vg_wheat_field", "wave_crop", "shipwreck")
    ]
    began = clocks()
    parade.train_decoder(
        pictures, out / "decoder.npz", styles, parade.DecoderSettings(steps=steps), force=True
    )
    print(f"{steps} steps: {shown(clocks() - began)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("race", "methods", "decoder", "print"))
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("-o", "--out", type=Path, default=Path("styled"))
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--content", default="chelsea", help="a photo's name, giraffe or dragon")
    parser.add_argument("--style", default="starry_night")
    parser.add_argument("--only", default="gatys,swap,adain,decoder", help="of the methods")
    parser.add_argument("--steps", type=int, default=600, help="of the decoder")
    options = parser.parse_args()
    data, out, is_drawing = options.data, options.out, options.content in DRAWINGS
    content = DRAWINGS.get(options.content, data / f"photos/{options.content}.png")
    painting = data / f"paintings/{options.style}.jpg"
    if options.part == "race":
        race(content, painting, options.size)
    elif options.part == "methods":
        names = [n for n in options.only.split(",") if n != "decoder" or (out / "decoder.npz").exists()]
        settings = StyleSettings(size=options.size, figure_only=is_drawing, keep_lines=is_drawing)
        methods(content, painting, settings, names, out)
    elif options.part == "decoder":
        decoder(data, options.steps, out)
    else:
        for name, choice in {"print": [], "print-decoder": ["--decoder", out / "decoder.npz"]}.items():
            if not choice or choice[1].exists():
                flags = "--size", options.size, *choice, "-o", out / f"{name}.png", "--force"
                print(name, timed("style", content, painting, *flags))


if __name__ == "__main__":
    main()
