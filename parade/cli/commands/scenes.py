"""The commands that show many characters together: `wallpaper` and `animate`."""

from argparse import ArgumentParser, Namespace

from parade.cli.commands.drawing import add_colours
from parade.cli.options import Commands, add_warps, add_workers, command, settings_from, workers_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.scene import MOTIONS, REPEATS, AnimateSettings, WallpaperSettings


def add_commands(commands: Commands) -> None:
    example = "giraffe flower -o nursery.png --repeat half-drop --palette nursery"
    parser = command(commands, wallpaper, example, "the file to write: .png, .svg or .pdf")
    _add_cast(parser)
    usual = WallpaperSettings
    parser.add_argument("--width", metavar="LENGTH", help=f"in mm, cm, m, in or ft (default: {usual.width})")
    parser.add_argument("--height", metavar="LENGTH", help=f"likewise (default: {usual.height})")
    parser.add_argument("--dpi", type=float, help=f"pixels to the inch of a PNG (default: {usual.dpi})")
    parser.add_argument("--repeat", choices=REPEATS, help=f"the arrangement (default: {usual.repeat})")
    parser.add_argument("--figure", metavar="LENGTH", help="a figure's size (default: 5in, or less to fit)")
    parser.add_argument("--gap", type=float, help=f"between figures, in figure sizes (default: {usual.gap})")
    parser.add_argument(
        "--turn",
        type=float,
        metavar="DEGREES",
        help=f"the most a tossed figure turns (default: {usual.turn})",
    )
    parser.add_argument("-n", type=int, help=f"characters to draw for each panel (default: {usual.n})")
    parser.add_argument("--panels", type=int, metavar="N", help="N panels that join and never repeat")
    parser.add_argument("--panel", type=int, metavar="K", help="panel K alone, or the first of --panels")
    add_workers(parser, "the panels", "all cores, if there are several")

    parser = command(commands, animate, "giraffe -o parade.gif", "the file to write: .gif or .webp")
    _add_cast(parser)
    parser.add_argument(
        "--motion",
        choices=MOTIONS,
        help=f"many march, or one changes shape (default: {AnimateSettings.motion})",
    )
    parser.add_argument("-n", type=int, help=f"marchers, or shapes of a morph (default: {AnimateSettings.n})")
    parser.add_argument("--size", type=int, metavar="PX", help="the width (default: 960; 480 for a morph)")
    parser.add_argument("--seconds", type=float, help="the loop's length (default: 1.2 for each of -n)")
    parser.add_argument("--fps", type=int, help=f"frames a second (default: {AnimateSettings.fps})")
    parser.add_argument(
        "--heading",
        choices=("left", "right"),
        help=f"the way that your first drawing faces (default: {AnimateSettings.heading})",
    )
    parser.add_argument("--first", type=int, metavar="I", help="the first character's number (default: 0)")


def _add_cast(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        metavar="MODEL_OR_FOLDER",
        nargs="+",
        help="a model, drawings in stages, finished pictures, or a bundled character; several are mixed",
    )
    add_warps(parser)
    parser.add_argument("--draft-only", action="store_true", default=None, help="leave the networks out")
    add_colours(parser)


def wallpaper(options: Namespace, report: Report) -> str:
    """Lay characters out as a seamless tile or as endless panels, for print."""
    from parade.pipelines.wallpaper import printing

    settings = settings_from(options, WallpaperSettings)
    made = printing.wallpaper(
        options.out,
        *options.sources,
        settings=settings,
        force=options.force,
        report=report,
        **workers_from(options),
    )
    names = made.paths[0] if len(made.paths) == 1 else f"{made.paths[0]} to {made.paths[-1]}"
    return f"Wrote {names}, and a proof, {made.proof}"


def animate(options: Namespace, report: Report) -> str:
    """Make a looping parade, or a character morphing through its variations."""
    from parade.pipelines import animate as film

    settings = settings_from(options, AnimateSettings)
    path = film.animate(options.out, *options.sources, settings=settings, force=options.force, report=report)
    return f"Wrote {path}"
