"""The giraffe paper's experiment: what chaining, augmentation, drawings and drafts are worth."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from parade.augment.recipe import Affine, Recipe, Steps
from parade.errors import ParadeError, require_range
from parade.ink.drawing import Character, Drawing
from parade.ink.files import write_png
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet
from parade.pipelines.evaluate.held_out import Scored, require_unseen, score, split
from parade.pipelines.loop import TrainingError
from parade.pipelines.output import require_free, results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.train import EXPERIMENT_SEEDS, TrainSettings
from parade.pipelines.sources import Source
from parade.pipelines.train import train

FORMAT_VERSION = 1
FIGURES = ("placement", "realism_gap", "loose_ends")
AFFINE = Affine(rotate=15, stretch=0.1, shear=0.05)


@dataclass(frozen=True)
class Arm:
    """How one row differs from the default."""

    name: str
    drafted: bool = True
    direct: bool = False
    recipe: Recipe | None = None
    drawings: int | None = None


ARMS = (
    Arm("default: draft and network, chained, expressive, all drawings"),
    Arm("direct", direct=True),
    Arm("no augmentation", recipe=Steps()),
    Arm("affine only", recipe=AFFINE),
    Arm("1 drawing", drawings=1),
    Arm("3 drawings", drawings=3),
    Arm("network alone", drafted=False),
    Arm("network alone, direct", drafted=False, direct=True),
)


def experiment(
    source: Source,
    out: str | Path,
    settings: TrainSettings | None = None,
    *,
    held_out: Source | None = None,
    seeds: int = EXPERIMENT_SEEDS,
    force: bool = False,
    report: Report = ignore,
) -> str:
    """Train every arm with each seed and score its whole chain. Writes, and returns, a Markdown table.

    The network alone is the paper's, at the quick preset's width, steps and learning rate unless the
    settings ask for the paper preset. A direct model gets the steps of all the layers together.
    """
    settings = settings or TrainSettings()
    require_range("seeds", seeds, 1, 100)
    require_free(Path(out), force)
    drawings, test = map(_lines_only, split(source, held_out, settings.seed))
    require_unseen(drawings.drawings, test)
    runs: dict[str, list[dict[str, float | None] | None]] = {}
    sheet: list[Picture] = []
    jobs = [(arm, settings.seed + turn) for turn in range(seeds) for arm in ARMS]
    for arm, seed in counted(jobs, len(jobs), "Training and scoring", report):
        for name, scored in _run(arm, drawings, test, replace(settings, seed=seed)).items():
            runs.setdefault(name, []).append(scored.figures if scored else None)
            if seed == settings.seed:
                blank = np.full((8, 8), 255, np.uint8)
                sheet += ([row[2] for row in scored.rows] + [blank] * 6)[:6] if scored else [blank] * 6
    table = _table(runs)
    with results(Path(out), force, [source, held_out]) as folder:
        (folder / "table.md").write_text(table, "utf-8")
        (folder / "runs.json").write_text(json.dumps({"version": FORMAT_VERSION, "runs": runs}, indent=1))
        write_png(folder / "report.png", contact_sheet(sheet, 6))
    return table


def _lines_only(character: Character) -> Character:
    if not character.drawings[0].layers[-1].is_colouring:
        return character
    if len(character.stages) < 3:
        raise ParadeError(
            f"{character.name}: the experiment scores lines, and this adds only colour. Give another."
        )
    drawings = tuple(Drawing(drawing.name, drawing.stages[:-1]) for drawing in character.drawings)
    return Character(character.name, character.stages[:-1], drawings)


def _run(arm: Arm, drawings: Character, test: Character, settings: TrainSettings) -> dict[str, Scored | None]:
    """The arm's scores, or None if its training failed. The default arm also gives the draft alone's."""
    plan, last = settings.plan, len(test.stages) - 1
    chosen = sorted(np.random.default_rng(settings.seed).permutation(len(drawings.drawings))[: arm.drawings])
    changes: dict[str, Any] = {"direct": arm.direct, "steps": plan.steps * (last if arm.direct else 1)}
    if not arm.drafted:
        changes |= {"preset": "paper", "width": plan.width, "learning_rate": plan.learning_rate}
    try:
        some = replace(drawings, drawings=tuple(drawings.drawings[number] for number in chosen))
        model = train(some, None, replace(settings, **changes), recipe=arm.recipe)
    except TrainingError:
        return {arm.name: None}
    ways = {arm.name: False} | ({"draft alone": True} if arm is ARMS[0] else {})
    return {
        name: score(model, test, 1, last, [settings.seed], draft_only) for name, draft_only in ways.items()
    }


def _table(runs: dict[str, list[dict[str, float | None] | None]]) -> str:
    """Mean and sample standard deviation over the seeds that trained."""
    lines = [f"| | {' | '.join(FIGURES)} | failed runs |", "|---" * (len(FIGURES) + 2) + "|"]
    for name, own in runs.items():
        cells = []
        for figure in FIGURES:
            values = [value for run in own if run and (value := run[figure]) is not None]
            spread = f" ± {np.std(values, ddof=1):.3f}" if len(values) > 1 else ""
            cells.append(f"{np.mean(values):.3f}{spread}" if values else "")
        lines.append(f"| {name} | {' | '.join(cells)} | {own.count(None)} of {len(own)} |")
    return "\n".join(lines) + "\n"
