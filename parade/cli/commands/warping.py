"""The commands that need no model: `vary` and `dataset`."""

from argparse import Namespace

import parade
from parade.cli.options import DRAWINGS, Commands, add_variety, command, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.vary import DATASET_SAMPLES, DATASET_SIZE, VARIATIONS, VarySettings


def add_commands(commands: Commands) -> None:
    parser = command(commands, vary, "giraffe -n 24 -o warped", "the folder for the pictures")
    parser.add_argument("drawings", metavar="IMAGE_OR_DRAWINGS", help=f"a picture, {DRAWINGS}")
    add_variety(parser, f"how many in all (default: {VARIATIONS})", "the input's")

    parser = command(commands, dataset, "giraffe -n 400 -o pairs", "the folder for the dataset")
    parser.add_argument("drawings", metavar="DRAWINGS", help=DRAWINGS)
    parser.add_argument("--format", choices=["stages"], help="stages, the default, is the standard folder")
    add_variety(parser, f"how many samples (default: {DATASET_SAMPLES})", str(DATASET_SIZE))


def vary(options: Namespace, report: Report) -> str:
    """Warp a picture or a character's drawings into variations, with no training."""
    settings = settings_from(options, VarySettings)
    paths = parade.vary(options.drawings, options.out, settings, force=options.force, report=report)
    return f"Wrote {len(paths)} to {options.out}"


def dataset(options: Namespace, report: Report) -> str:
    """Write aligned, warped stages as a paired dataset."""
    settings = settings_from(options, VarySettings)
    return (
        f"Wrote {parade.dataset(options.drawings, options.out, settings, force=options.force, report=report)}"
    )
