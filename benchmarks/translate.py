"""Unpaired translation. Each part prints its rows of docs/figures.md; finished runs in WORK are reused."""

import argparse
import resource
import time
from pathlib import Path

import numpy as np

import parade
from parade.pipelines.settings.translate import PRESETS


def scored(data: Path, folder: Path, settings: parade.TranslatorSettings) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    model = parade.train_translator(data, folder / "model", settings)
    print(
        f"{folder.name}: {time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} CPU s",
        flush=True,
    )
    return parade.evaluate_translator(model, data, folder / "scores", force=True)["scores"]


def table(columns: dict[str, list[dict[str, float]]]) -> None:
    print(f"| score | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in next(iter(columns.values()))[0]:
        cells = (", ".join(f"{run[name]:.3g}" for run in runs) for runs in columns.values())
        print(f"| `{name}` | {' | '.join(cells)} |")


def default(options: argparse.Namespace) -> None:
    table({"default": [scored(options.data, options.work / "default", parade.TranslatorSettings())]})


def ablation(options: argparse.Namespace) -> None:
    def run(name: str, weight: float, seed: int) -> dict[str, float]:
        settings = parade.TranslatorSettings(seed, steps=options.steps, size=options.size, diversity=weight)
        return scored(options.data, options.work / f"{name}-{seed}", settings)

    weights = {"with": PRESETS["quick"].diversity, "without": 0}
    table({name: [run(name, w, seed) for seed in range(options.seeds)] for name, w in weights.items()})


def paper(options: argparse.Namespace) -> None:
    times = []

    def note(progress: parade.Progress) -> None:
        if progress.task == "Training" and progress.done:
            times.append((time.perf_counter(), time.process_time()))

    # The first step compiles. Those after it, if they are a multiple of 16, have their share of R1.
    settings = parade.TranslatorSettings(
        preset="paper", steps=1 + (options.steps or 64), batch=options.batch, size=options.size
    )
    parade.train_translator(options.data, None, settings, report=note)
    wall, cpu = np.diff(times, axis=0).mean(0)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"paper preset, a step of {settings.plan.batch}: {wall:.3f} s, {cpu:.3f} CPU s; {memory:.1f} GB")


def main() -> None:
    parts = {part.__name__: part for part in (default, ablation, paper)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("data", type=Path, help="a folder that holds trainA, trainB, testA and testB")
    parser.add_argument("work", type=Path, help="a folder for the models and their scores")
    parser.add_argument("--steps", type=int, help="for ablation and paper")
    parser.add_argument("--seeds", type=int, default=3, help="for ablation")
    parser.add_argument("--size", type=int, help="for ablation and paper")
    parser.add_argument("--batch", type=int, help="for paper")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
