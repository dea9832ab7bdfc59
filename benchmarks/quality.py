"""Train with default settings, finish held-out sketches, and have an outside judge score them.

DATA holds a folder for each character, with standard folders `train`, `val` and `test` inside.
JUDGE is a script that takes BEFORE_DIR TRUTH_DIR OUTPUT_DIR and prints its figures as JSON.
Models in WORK are reused, and training is timed only when it really runs. Other flags go to `parade train`.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from process import timed

import parade

COLUMNS = ("placement", "stroke_gap", "loose_ends", "shapes", "ink", "outside", "smear", "kept")


def score(judge: Path, before: Path, truth: Path, output: Path) -> dict[str, float]:
    figures: dict[str, float] = json.loads(
        subprocess.check_output([sys.executable, judge, before, truth, output])
    )
    return figures


def rows(model: parade.Model, split: Path, work: Path, judge: Path, seed: int) -> list[list[object]]:
    """Each layer on its true earlier stage, by model and by draft; then the whole chain on its own output."""
    stages = sorted(path for path in split.iterdir() if path.is_dir())
    jobs = [
        (name, way, stages[index - 1], stages[index], (name,))
        for index, name in enumerate(model.stages[1:], 1)
        for way in ("model", "draft")
    ]
    if len(stages) > 2:
        jobs.append(("all", "chain", stages[0], stages[-1], ()))
    table = []
    for name, way, before, truth, layers in jobs:
        out = work / f"{split.name}-{name}-{way}"
        settings = parade.DrawSettings(seed=seed, layers=layers, keep_canvas=True, draft_only=way == "draft")
        drawn = parade.draw(model, out, before, settings=settings, force=True)
        figures = score(judge, before, truth, out)
        cells = {column: f"{figures[column]:.3f}" for column in COLUMNS}
        cells["loose_ends"] = f"{figures['loose_ends']:.2f} ({figures['true_loose_ends']:.2f})"
        table.append(
            [
                f"{split.parent.name} {name}",
                way,
                *cells.values(),
                "" if way == "draft" else f"{drawn.kept:.0%}",
            ]
        )
    return table


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("data", "judge", "work"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--split", default="val", help="tune on val; report on test")
    parser.add_argument("--only", nargs="*", help="these characters")
    parser.add_argument("--seed", type=int, default=0, help="for drawing")
    options, flags = parser.parse_known_args()

    folders = [path.parent for path in sorted(options.data.glob(f"*/{options.split}"))]
    folders = [folder for folder in folders if not options.only or folder.name in options.only]
    for folder in folders:
        if not (model := options.work / folder.name / "model").exists():
            print(
                f"Training {folder.name}: {timed('train', folder / 'train', '-o', model, *flags)}", flush=True
            )
    print("| layer | by |", " | ".join(COLUMNS), "| as drafted |\n" + "|---" * (len(COLUMNS) + 3) + "|")
    for folder in folders:
        work = options.work / folder.name
        for row in rows(
            parade.Model.load(work / "model"), folder / options.split, work, options.judge, options.seed
        ):
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
