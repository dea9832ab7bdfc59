"""The commands of the main job: `make`, `train` and `draw`."""

from argparse import ArgumentParser, Namespace

import parade
from parade.cli.options import DRAWINGS, Commands, add_variety, command, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings import VARIATIONS, DrawSettings, TrainSettings


def add_commands(commands: Commands) -> None:
    parser = command(commands, make, "giraffe", "the folder for it all (default: <character>-parade)", False)
    _add_training(parser)
    parser.add_argument("-n", type=int, default=VARIATIONS, help="how many characters (default: %(default)s)")

    _add_training(command(commands, train, "my-drawings -o model", "the folder for the model"))

    parser = command(commands, draw, "model sketch.png -n 12 -o new", "the folder for the pictures")
    parser.add_argument("model", metavar="MODEL", help="a folder that train wrote")
    parser.add_argument(
        "sketches", metavar="SKETCH", nargs="*", help="pictures to finish, or folders of them"
    )
    count = f"variations of each sketch (default: none), or in all without one (default: {VARIATIONS})"
    add_variety(parser, count, "the sketch's")
    parser.add_argument(
        "--layers", metavar="A,B", help="add only these, to a sketch that has the earlier ones"
    )
    parser.add_argument("--keep-canvas", action="store_true", default=None, help="never grow the canvas")
    parser.add_argument("--draft-only", action="store_true", default=None, help="leave the networks out")


def _add_training(parser: ArgumentParser) -> None:
    parser.add_argument("drawings", metavar="DRAWINGS", help=DRAWINGS)
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--steps", type=int, metavar="N", help=f"for each layer (default: {TrainSettings.steps})"
    )
    length.add_argument(
        "--minutes", type=float, metavar="M", help="train the whole chain for this long instead"
    )


def make(options: Namespace, report: Report) -> str:
    """Do the whole job: train, then draw a parade of new characters."""
    settings = settings_from(options, TrainSettings)
    page = parade.make(
        options.drawings, options.out, settings, n=options.n, force=options.force, report=report
    )
    return f"Open {page}"


def train(options: Namespace, report: Report) -> str:
    """Train a network for each layer. The same command again resumes."""
    settings = settings_from(options, TrainSettings)
    model = parade.train(options.drawings, options.out, settings, force=options.force, report=report)
    return f"{options.out} draws {', '.join(model.stages[1:])}"


def draw(options: Namespace, report: Report) -> str:
    """Finish sketches, or draw new characters, with a trained model."""
    settings = settings_from(options, DrawSettings)
    drawn = parade.draw(
        options.model, options.out, *options.sketches, settings=settings, force=options.force, report=report
    )
    kept = "" if settings.draft_only else f" ({drawn.kept:.0%} of the strokes were kept as drafted)"
    return f"Wrote {len(drawn.paths)} to {options.out}{kept}"
