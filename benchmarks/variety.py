"""How many visibly different layouts of one layer 100 seeds give on one sketch.

A layout counts if, against each one counted before, at least half of the details have no twin. Twins lie
within a pen's width of each other throughout. The second figure compares the ink alone, and so takes
outlines that cross by chance for likeness: a third of it must be more than a pen's width away.
"""

import argparse
from functools import cache

from scipy.spatial.distance import cdist

import parade
from parade.augment.ground import details_of
from parade.pipelines.evaluate.scores import Added, difference


@cache
def details(layout: Added) -> list:
    return [part.points[::2] for part in details_of(layout.layer, 1)]


def untwinned(a: Added, b: Added) -> float:
    ours, theirs = details(a), details(b)
    apart = [cdist(one, other) for one in ours for other in theirs]
    twins = sum(max(gaps.min(0).max(), gaps.min(1).max()) <= a.pen for gaps in apart)
    return 1 - 2 * twins / (len(ours) + len(theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "sketch", "layer"):
        parser.add_argument(name)
    parser.add_argument("--novelty", type=float, default=parade.DrawSettings.novelty)
    options = parser.parse_args()
    model, (sketch,) = parade.Model.load(options.model), parade.load(options.sketch).drawings
    layouts, ground = [], sketch.layers[0]
    for seed in range(100):
        (one,) = model.draw(
            sketch, seed=seed, layers=options.layer, keep_canvas=True, novelty=options.novelty
        )
        layouts.append(Added.of(one.layers[options.layer], ground, ground, sketch.pen.width))
    for name, measure, least in (("details", untwinned, 1 / 2), ("ink", difference, 1 / 3)):
        distinct: list[Added] = []
        for layout in layouts:
            if all(measure(layout, other) >= least for other in distinct):
                distinct.append(layout)
        print(f"By their {name}: {len(distinct)} of 100")


if __name__ == "__main__":
    main()
