"""The commands that measure: `evaluate` and `experiment`."""

from argparse import ArgumentParser, Namespace

import parade
from parade.cli.commands.training import add_training
from parade.cli.options import Commands, command, drawings_from, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.train import EXPERIMENT_SEEDS, TrainSettings


def add_commands(commands: Commands) -> None:
    parser = command(commands, evaluate, "giraffe -o scores", "the folder for scores.json and report.png")
    _add_held_out(parser)
    parser.add_argument("--model", help="score this model on DRAWINGS, which it has not seen, and train none")

    parser = command(
        commands, experiment, "train --held-out test --steps 500 -o table", "the folder for the table"
    )
    _add_held_out(parser)
    parser.add_argument(
        "--seeds", type=int, default=EXPERIMENT_SEEDS, help="runs of each row (default: %(default)s)"
    )


def _add_held_out(parser: ArgumentParser) -> None:
    add_training(parser)
    parser.add_argument(
        "--held-out", metavar="DRAWINGS", help="score on these (default: a third of DRAWINGS)"
    )


def evaluate(options: Namespace, report: Report) -> str:
    """Score a model's added ink on drawings that it was not trained on."""
    scores = parade.evaluate(
        drawings_from(options),
        options.out,
        settings_from(options, TrainSettings),
        held_out=options.held_out and parade.load(options.held_out, options.stages),
        model=options.model,
        force=options.force,
        report=report,
    )
    lines = [
        f"{name}: {', '.join(f'{key} {value}' for key, value in figures.items())}"
        for name, figures in scores["layers"].items()
    ]
    return "\n".join([*lines, f"Wrote scores.json and report.png to {options.out}"])


def experiment(options: Namespace, report: Report) -> str:
    """Run the giraffe paper's experiment: chaining, augmentation, number of drawings, drafts."""
    return parade.experiment(
        drawings_from(options),
        options.out,
        settings_from(options, TrainSettings),
        held_out=options.held_out and parade.load(options.held_out, options.stages),
        seeds=options.seeds,
        force=options.force,
        report=report,
    )
