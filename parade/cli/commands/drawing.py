"""The command that draws with a model."""

from argparse import ArgumentParser, Namespace

import parade
from parade.cli.options import Commands, add_variety, add_workers, command, settings_from, workers_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.files import FORMATS, PALETTES, DrawFileSettings, FileSettings
from parade.pipelines.settings.vary import VARIATIONS


def add_commands(commands: Commands) -> None:
    parser = command(commands, draw, "model sketch.png -n 12 -o new", "the folder for the pictures")
    parser.add_argument("model", metavar="MODEL", help="a folder that train or make wrote")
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
    parser.add_argument(
        "--best-of",
        type=int,
        metavar="N",
        help=f"drafts tried for each layer (default: {DrawFileSettings.best_of})",
    )
    parser.add_argument(
        "--novelty", type=float, metavar="X", help="from 0, the artist's own layouts, to 1, new ones"
    )
    parser.add_argument("--reroll", metavar="LAYER[:K],...", help="draw these layers again and keep the rest")
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--like", metavar="FILE", help="make close relatives of an earlier result")
    earlier.add_argument("--again", metavar="FILE", help="make it again, in another size, format or colour")
    add_workers(parser, "the characters", "all cores, if there are many")

    files = parser.add_argument_group("files")
    files.add_argument(
        "--format",
        choices=FORMATS,
        help="ora has layers; plotter is SVG of pen lines alone; cutter is SVG of the figure's outline, "
        f"and vinyl of its lines' edges (default: {FileSettings.format})",
    )
    files.add_argument("--print-size", metavar="LENGTH", help="the longer side on paper, as 12cm or 5in")
    files.add_argument("--dpi", type=float, help=f"pixels to the inch (default: {FileSettings.dpi})")
    files.add_argument(
        "--border",
        metavar="LENGTH",
        help=f"from the ink to the cutter's line (default: {FileSettings.border})",
    )
    add_colours(parser)


def add_colours(parser: ArgumentParser) -> None:
    colours = parser.add_argument_group("colours", "A colour is a name or a code: navy, 1b2a49, '#1b2a49'.")
    colours.add_argument("--palette", choices=PALETTES, help="ink, fills and ground that go together")
    colours.add_argument("--ink", metavar="COLOUR", help="of the lines (default: as drawn)")
    colours.add_argument("--fill", metavar="A,B", help="of the figures, or none (default: as drawn)")
    colours.add_argument(
        "--ground", metavar="COLOUR", help="behind them, or transparent (default: the paper)"
    )


def draw(options: Namespace, report: Report) -> str:
    """Finish sketches, or draw new characters, with a trained model."""
    settings = settings_from(options, DrawFileSettings)
    drawn = parade.draw(
        options.model,
        options.out,
        *options.sketches,
        settings=settings,
        like=options.like,
        again=options.again,
        force=options.force,
        report=report,
        **workers_from(options),
    )
    kept = "" if settings.draft_only else f" ({drawn.kept:.0%} of the strokes were kept as drafted)"
    return f"Wrote {drawn.count} to {options.out}{kept}"
