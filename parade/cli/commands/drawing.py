"""The command that draws with a model."""

from argparse import Namespace

import parade
from parade.cli.options import Commands, add_variety, command, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.vary import VARIATIONS


def add_commands(commands: Commands) -> None:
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


def draw(options: Namespace, report: Report) -> str:
    """Finish sketches, or draw new characters, with a trained model."""
    settings = settings_from(options, DrawSettings)
    drawn = parade.draw(
        options.model, options.out, *options.sketches, settings=settings, force=options.force, report=report
    )
    kept = "" if settings.draft_only else f" ({drawn.kept:.0%} of the strokes were kept as drafted)"
    return f"Wrote {len(drawn.paths)} to {options.out}{kept}"
