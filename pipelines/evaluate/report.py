"""`parade evaluate`: train on some drawings, score on the others, and show it."""

import json
from pathlib import Path
from typing import Any

from parade.errors import ParadeError
from parade.ink.files import write_png
from parade.ink.sheet import contact_sheet
from parade.pipelines.course import last_lines, merged, trainable
from parade.pipelines.evaluate.held_out import require_unseen, score, split
from parade.pipelines.model import Model
from parade.pipelines.output import require_free, results
from parade.pipelines.progress import Report, counted, ignore
from parade.pipelines.settings.train import TrainSettings
from parade.pipelines.sources import Source
from parade.pipelines.train import train

FORMAT_VERSION = 1
ATTEMPTS = 3


def evaluate(
    source: Source,
    out: str | Path,
    settings: TrainSettings | None = None,
    *,
    held_out: Source | None = None,
    model: Model | str | Path | None = None,
    force: bool = False,
    report: Report = ignore,
) -> dict[str, Any]:
    """Write `scores.json` and `report.png`, and return the scores.

    Given a `model`, it is scored on `source`. Otherwise one is trained on `source`, less the drawings
    held out, which are `held_out` if that is given and a random third if not.
    """
    settings = settings or TrainSettings()
    require_free(Path(out), force)
    if model is None:
        drawings, test = split(source, held_out, settings.seed)
        require_unseen(drawings.drawings, test)
        model = train(drawings, None, settings, report=report)
    else:
        model, test = model if isinstance(model, Model) else Model.load(model), trainable(held_out or source)
        require_unseen(model.stored.sketches, test)
    test = test if test.stages == model.stages else merged(test)
    if test.stages != model.stages:
        raise ParadeError(
            f"{test.name}: its stages are not the model's, {', '.join(model.stages)}. Name them alike."
        )

    lines = last_lines(test)
    spans = {name: (index, index) for index, name in enumerate(test.stages) if index}
    chain = {"+".join(test.stages[1 : lines + 1]): (1, lines)} if lines > 1 else {}
    seeds = range(settings.seed, settings.seed + ATTEMPTS)
    jobs = counted((spans | chain).items(), len(spans) + len(chain), "Scoring", report)
    scored = {name: score(model, test, first, last, seeds) for name, (first, last) in jobs}
    scores = {
        "version": FORMAT_VERSION,
        "trained_on": [sketch.name for sketch in model.stored.sketches],
        "held_out": [drawing.name for drawing in test.drawings],
        "layers": {name: one.figures for name, one in scored.items()},
    }
    with results(Path(out), force, [source, held_out]) as folder:
        (folder / "scores.json").write_text(json.dumps(scores, indent=1))
        pictures = [picture for one in scored.values() for row in one.rows for picture in row]
        write_png(folder / "report.png", contact_sheet(pictures, 2 + ATTEMPTS))
    return scores
