"""The commands that need no model: `vary`, `dataset` and `morph`."""

from argparse import Namespace

import parade
from parade.cli.options import (
    Commands,
    add_drawings,
    add_variety,
    add_workers,
    command,
    drawings_from,
    settings_from,
    workers_from,
)
from parade.pipelines.progress import Report
from parade.pipelines.settings.vary import (
    DATASET_SAMPLES,
    DATASET_SIZE,
    FORMATS,
    MORPH_FRAMES,
    VARIATIONS,
    DatasetSettings,
    VarySettings,
)


def add_commands(commands: Commands) -> None:
    parser = command(
        commands, vary, "giraffe -n 24 --as fat:0.5,curvy -o warped", "the folder for the pictures"
    )
    add_drawings(parser, "IMAGE_OR_DRAWINGS", "a picture, ")
    add_variety(parser, f"how many in all (default: {VARIATIONS})", "the input's")

    parser = command(commands, dataset, "giraffe -n 400 -o pairs", "the folder for the dataset")
    add_drawings(parser)
    parser.add_argument(
        "--format",
        choices=FORMATS,
        help="the standard folder (the default), pix2pix's A|B pictures, or arrays",
    )
    parser.add_argument("--pair", metavar="A,B", help="the stages for ab (default: the first and the last)")
    parser.add_argument(
        "--validation",
        type=float,
        metavar="SHARE",
        help="of the drawings, to set aside as val (default: none)",
    )
    parser.add_argument(
        "--resample", action="store_true", default=None, help="warp pixels, so that lines thicken and thin"
    )
    add_variety(parser, f"how many samples (default: {DATASET_SAMPLES})", str(DATASET_SIZE))
    add_workers(parser, "the samples", "threads, on all cores")

    parser = command(commands, morph, "short.png tall.png -o between", "the folder for the pictures")
    parser.add_argument("start", metavar="FROM", help="the picture to warp")
    parser.add_argument("end", metavar="TO", help="the picture whose shape it takes on")
    add_variety(parser, f"how many steps (default: {MORPH_FRAMES})", "FROM's")


def vary(options: Namespace, report: Report) -> str:
    """Warp a picture or a character's drawings into variations, with no training."""
    settings = settings_from(options, VarySettings)
    paths = parade.vary(drawings_from(options), options.out, settings, force=options.force, report=report)
    return f"Wrote {len(paths)} to {options.out}"


def dataset(options: Namespace, report: Report) -> str:
    """Write aligned, warped stages as a paired dataset."""
    settings = settings_from(options, DatasetSettings)
    parade.dataset(
        drawings_from(options),
        options.out,
        settings,
        force=options.force,
        report=report,
        **workers_from(options),
    )
    return f"Wrote {options.out}"


def morph(options: Namespace, report: Report) -> str:
    """Warp one picture, step by step, into the shape of another."""
    settings = settings_from(options, VarySettings)
    paths = parade.morph(
        options.start, options.end, options.out, settings, force=options.force, report=report
    )
    return f"Wrote {len(paths)} to {options.out}"
