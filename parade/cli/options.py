"""What the commands' parsers have in common."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import parade
from parade.pipelines.progress import Report
from parade.pipelines.settings.base import Settings
from parade.pipelines.settings.vary import VarySettings

if TYPE_CHECKING:
    from parade.pipelines.sources import Source

Commands: TypeAlias = Any
Run: TypeAlias = Callable[[Namespace, Report], str]
S = TypeVar("S", bound=Settings)

DRAWINGS = "a folder of staged or layered drawings, or a bundled character: giraffe, dragon, flower"
WORDS = "tall, fat, sneaky, angry, fancy, smooth, curvy, bold, shaky, curly"
PLACE = "face, feet, tail, belly, a layer's name, X/Y[/RADIUS] in shares of the canvas, or a mask picture"


def bare_command(commands: Commands, run: Run, example: str) -> ArgumentParser:
    """A command with the name and the docstring of `run`, which returns the line to print at the end."""
    parser: ArgumentParser = commands.add_parser(
        run.__name__, help=run.__doc__, description=run.__doc__, formatter_class=RawDescriptionHelpFormatter
    )
    parser.epilog = f"example:\n  {parser.prog} {example}"
    parser.set_defaults(run=run)
    return parser


def group(commands: Commands, name: str, summary: str) -> Commands:
    """A command that holds commands, as `curves` holds `curves trace`."""
    parser = commands.add_parser(name, help=summary, description=summary)
    return parser.add_subparsers(title="commands", metavar="COMMAND", required=True)


def command(commands: Commands, run: Run, example: str, out: str, required: bool = True) -> ArgumentParser:
    """A command that writes results, from settings and a seed."""
    parser = bare_command(commands, run, example)
    parser.add_argument("-o", "--out", metavar="PATH", required=required, help=out)
    parser.add_argument(
        "--seed", type=int, help=f"the same seed gives the same result (default: {Settings.seed})"
    )
    parser.add_argument("--settings", metavar="FILE", help="a TOML file of settings; flags override it")
    parser.add_argument("--force", action="store_true", help="replace earlier results there")
    return parser


def add_drawings(parser: ArgumentParser, metavar: str = "DRAWINGS", also: str = "") -> None:
    parser.add_argument("drawings", metavar=metavar, help=also + DRAWINGS)
    parser.add_argument("--stages", metavar="A,B", help="the stages to use, in the order they were drawn")


def drawings_from(options: Namespace) -> "Source":
    return parade.load(options.drawings, options.stages) if options.stages else str(options.drawings)


def add_variety(parser: ArgumentParser, count: str, size: str) -> None:
    parser.add_argument("-n", type=int, help=count)
    parser.add_argument("--size", type=int, metavar="PX", help=f"the longer side in pixels (default: {size})")
    add_warps(parser)


def add_warps(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--strength",
        type=float,
        metavar="S",
        help=f"of the warps, from 0 to 3 (default: {VarySettings.strength})",
    )
    parser.add_argument(
        "--as",
        dest="expression",
        metavar="WORDS",
        help=f"any of {WORDS}, each with an optional :strength and @place, as in fat:0.5,curly@tail",
    )
    parser.add_argument("--pin", dest="pins", metavar="PLACES", help=f"hold these still; a place is {PLACE}")
    parser.add_argument(
        "--learned",
        type=float,
        nargs="?",
        const=1.0,
        metavar="NOVELTY",
        help="vary as the drawings do: 0 is their average, 1 (the default) as varied, 2 a caricature",
    )
    parser.add_argument(
        "--keep-shapes", action="store_true", default=None, help="do not stretch spots, eyes and the like"
    )
    parser.add_argument("--recipe", dest="recipe_file", metavar="FILE", help="a TOML recipe of warps")


def add_workers(parser: ArgumentParser, what: str, default: str) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers", type=int, metavar="N", help=f"share {what} among N processes (default: {default})"
    )
    where.add_argument("--cluster", metavar="ADDRESS", help="or on a Dask cluster, as tcp://HOST:8786")


def workers_from(options: Namespace) -> dict[str, Any]:
    return {"workers": options.workers, "cluster": options.cluster}


def settings_from(options: Namespace, kind: type[S]) -> S:
    """The library's defaults, then the settings file, then the flags that were given."""
    given = {field.name: getattr(options, field.name, None) for field in fields(kind)}
    base = kind.from_toml(options.settings) if options.settings else kind()
    return replace(base, **{name: value for name, value in given.items() if value is not None})
