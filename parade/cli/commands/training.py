"""The commands that train: `make` and `train`."""

from argparse import ArgumentParser, Namespace

import parade
from parade.cli.options import (
    Commands,
    add_drawings,
    add_workers,
    command,
    drawings_from,
    settings_from,
    workers_from,
)
from parade.pipelines.progress import Report
from parade.pipelines.settings.train import PRESETS, TrainSettings
from parade.pipelines.settings.vary import VARIATIONS


def add_commands(commands: Commands) -> None:
    parser = command(commands, make, "giraffe", "the folder for it all (default: <character>-parade)", False)
    add_training(parser)
    parser.add_argument("-n", type=int, default=VARIATIONS, help="how many characters (default: %(default)s)")
    add_workers(parser, "the layers", "one after another")

    parser = command(commands, train, "my-drawings -o model", "the folder for the model")
    add_training(parser)
    parser.add_argument(
        "--layers", metavar="A,B", help="with --force, train only these again and keep the others"
    )
    parser.add_argument(
        "--reverse", action="store_true", default=None, help="from a folder of A|B pairs, learn A from B"
    )
    add_workers(parser, "the layers", "one after another")


def add_training(parser: ArgumentParser) -> None:
    add_drawings(parser)
    parser.add_argument(
        "--preset", choices=PRESETS, help="quick (the default) takes minutes; paper is Hesse's pix2pix"
    )
    parser.add_argument(
        "--direct", action="store_true", default=None, help="learn all the layers of lines in one step"
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--steps", type=int, metavar="N", help=f"for each layer (default: {PRESETS['quick'].steps})"
    )
    length.add_argument(
        "--minutes", type=float, metavar="M", help="train the whole chain for this long instead"
    )


def make(options: Namespace, report: Report) -> str:
    """Do the whole job: train, then draw a parade of new characters."""
    settings = settings_from(options, TrainSettings)
    page = parade.make(
        drawings_from(options),
        options.out,
        settings,
        n=options.n,
        force=options.force,
        report=report,
        **workers_from(options),
    )
    return f"Open {page}"


def train(options: Namespace, report: Report) -> str:
    """Train a network for each layer. The same command again resumes."""
    settings = settings_from(options, TrainSettings)
    model = parade.train(
        drawings_from(options),
        options.out,
        settings,
        force=options.force,
        report=report,
        **workers_from(options),
    )
    return f"{options.out} draws {', '.join(model.stages[1:])}"
