"""How many visibly different layouts of one layer 100 seeds give on one sketch.

A layout counts if at least a third of its ink is more than a pen's width from that of each one before.
"""

import argparse

import parade
from parade.pipelines.evaluate.scores import Added, difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "sketch", "layer"):
        parser.add_argument(name)
    options = parser.parse_args()
    model, (sketch,) = parade.Model.load(options.model), parade.load(options.sketch).drawings
    distinct: list[Added] = []
    for seed in range(100):
        (finished,) = model.draw(sketch, seed=seed, layers=options.layer, keep_canvas=True)
        layout = Added.of(
            finished.layers[options.layer], sketch.layers[0], sketch.layers[0], sketch.pen.width
        )
        if all(difference(layout, other) >= 1 / 3 for other in distinct):
            distinct.append(layout)
    print(f"{len(distinct)} of 100")


if __name__ == "__main__":
    main()
