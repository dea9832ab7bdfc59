"""The commands that work on Beziers: `curves trace`, `curves edit` and `curves style`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from parade.cli.options import Commands, command, group, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.curves import METHODS, STILLS, CurveStyleSettings, EditSettings, TraceSettings

if TYPE_CHECKING:
    from parade.pipelines.curves.editing import Written

RULES = """rules, applied in order; lengths are percent of the drawing's longer side:
  translate:X,Y   scale:X,Y   shear:X,Y   rotate:DEGREES   pen:FACTOR
  curvature:FACTOR          0 makes polygons, 2 is puffy, below 0 caves in
  offset:DISTANCE[,copy]    lines move outwards; with copy the old ones stay
  simplify:AMOUNT,LENGTH    from 0 to 1, corners and wiggles under LENGTH melt away
  waviness:HEIGHT,LENGTH,CREST,TROUGH    the last two: 0 round, 1 pointed, 3 a cusp
  FILE.toml                 saved rules
Values may be named (waviness:2,crest=1) or be ranges (rotate:-10..10). After a rule, @LAYER or
@X/Y/RADIUS (shares of the canvas) confines it, and @each applies it about each path's own centre.

"""
MANY = "a picture or an SVG; or a folder of them, drawings in stages, or a bundled character"


def add_commands(commands: Commands) -> None:
    curves = group(commands, "curves", "Trace, edit and restyle line art as clean Bezier curves.")
    parser = command(curves, trace, "giraffe.png -o giraffe.svg", "the .svg to write, or a folder for many")
    parser.add_argument("source", metavar="IMAGE", help=MANY)
    _add_tracing(parser)

    example = "giraffe.svg waviness:2,5,1,1 scale:0.7@spots@each -o spiky.svg"
    parser = command(curves, edit, example, ".svg or .png; .gif or .webp with a range; a folder for many")
    parser.epilog = RULES + str(parser.epilog)
    parser.add_argument("source", metavar="IMAGE", help=MANY)
    parser.add_argument("rules", metavar="RULE", nargs="+", help="see below")
    parser.add_argument("--match", metavar="PICTURE", help="find the values left open that best give this")
    parser.add_argument("--format", choices=STILLS, help=f"in a folder (default: {EditSettings.format})")
    parser.add_argument(
        "--size", type=int, metavar="PX", help="the longer side (default: its own; 512 moving)"
    )
    parser.add_argument("--keep-canvas", action="store_true", default=None, help="never grow the canvas")
    parser.add_argument("--seconds", type=float, help=f"of an animation (default: {EditSettings.seconds})")
    parser.add_argument("--fps", type=int, help=f"frames a second (default: {EditSettings.fps})")
    _add_tracing(parser)

    usual = CurveStyleSettings
    out = "the .svg to write; NAME-rules.toml and NAME-moved.png go beside it"
    parser = command(curves, style, "giraffe.png thorns.png -o thorny.svg", out)
    parser.epilog = RULES + str(parser.epilog)
    parser.add_argument("content", metavar="CONTENT", help="the drawing to change: a picture or an SVG")
    parser.add_argument("style", metavar="STYLE", help="a picture or an SVG whose lines have the look")
    rules = "the rules to use; given values are held (default: curvature simplify offset waviness pen)"
    parser.add_argument("rules", metavar="RULE", nargs="*", default=[], help=rules)
    parser.add_argument("--starts", type=int, metavar="N", help=f"the best goes on (default: {usual.starts})")
    parser.add_argument(
        "--steps", type=int, metavar="N", help=f"of all starts together (default: {usual.steps})"
    )
    parser.add_argument(
        "--size", type=int, metavar="PX", help=f"as the network sees it (default: {usual.size})"
    )
    parser.add_argument(
        "--style-scale", type=float, metavar="X", help=f"more for larger marks (default: {usual.style_scale})"
    )
    parser.add_argument("--each", action="store_true", default=None, help="give each path its own strengths")
    parser.add_argument("--weights", help=f"vgg16, vgg19 or a .safetensors file (default: {usual.weights})")
    _add_tracing(parser)


def _add_tracing(parser: ArgumentParser) -> None:
    tracing = parser.add_argument_group("tracing")
    tracing.add_argument(
        "--method",
        choices=METHODS,
        help="centre lines, the edges of a photo's subject, or all edges (default: as suits the picture)",
    )
    tracing.add_argument(
        "--tolerance", type=float, metavar="PX", help="more gives fewer curves (default: 6%% of the pen)"
    )
    tracing.add_argument(
        "--detail",
        type=float,
        metavar="X",
        help=f"more keeps fainter edges (default: {TraceSettings.detail})",
    )


def trace(options: Namespace, report: Report) -> str:
    """Turn a drawing, a photo or a painting into few Bezier curves."""
    from parade.pipelines.curves.editing import trace_curves

    settings = settings_from(options, TraceSettings)
    return _wrote(trace_curves(options.source, options.out, settings, options.force, report), options.out)


def edit(options: Namespace, report: Report) -> str:
    """Change curves by rules, animate a rule, or find the rules' values from a picture."""
    from parade.pipelines.curves.editing import edit_curves
    from parade.pipelines.curves.words import word_of

    settings = settings_from(options, EditSettings)
    written = edit_curves(
        options.source, options.out, options.rules, settings, options.match, options.force, report
    )
    found = "\nFound " + " ".join(map(word_of, written.rules)) if options.match else ""
    return _wrote(written, options.out) + found


def style(options: Namespace, report: Report) -> str:
    """Find the rules that give a drawing's lines the look of another picture's."""
    from parade.pipelines.curves.styling import companions, style_curves
    from parade.pipelines.curves.words import word_of

    settings = settings_from(options, CurveStyleSettings)
    styled = style_curves(
        options.content, options.style, options.out, options.rules, settings, options.force, report
    )
    (rules, moved), (before, after) = companions(Path(options.out)), styled.losses
    return (
        f"Wrote {options.out}, {rules} and {moved}. Style loss {before:.3g} to {after:.3g}, with\n"
        + " ".join(map(word_of, styled.rules))
    )


def _wrote(written: "Written", out: str) -> str:
    where = out if written.paths == [Path(out)] else f"{len(written.paths)} drawings to {out}"
    return f"Wrote {where} ({written.curves:,} curves)"
