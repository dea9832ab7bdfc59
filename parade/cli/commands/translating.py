"""The commands of unpaired translation: `translate train`, `translate apply` and `translate evaluate`."""

from argparse import ArgumentParser, Namespace

import parade
from parade.cli.options import Commands, command, group, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.translate import (
    FILMS,
    PRESETS,
    STYLES,
    TranslateSettings,
    TranslatorScoreSettings,
    TranslatorSettings,
)

QUICK = PRESETS["quick"]
DATA = "a folder that holds {0}A and {0}B; two folders of pictures, A and B; or the bundled example, flower"


def add_commands(commands: Commands) -> None:
    commands = group(commands, "translate", "One picture in many styles, learned without pairs.")

    parser = command(commands, train, "line-faces coloured-faces -o model", "the folder for the model")
    parser.add_argument("data", nargs="+", metavar="DATA", help=DATA.format("train"))
    parser.add_argument("--preset", choices=PRESETS, help="quick (the default) is for a CPU; paper for a GPU")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, metavar="N", help=f"in all (quick: {QUICK.steps})")
    length.add_argument("--minutes", type=float, metavar="M", help="train for this long instead")
    parser.add_argument("--size", type=int, metavar="PX", help=f"of the networks (quick: {QUICK.size})")
    parser.add_argument(
        "--outline",
        type=float,
        metavar="W",
        help=f"more follows the input's lines; less leaves more to the style (quick: {QUICK.outline})",
    )
    _add_weights(parser, "for the paper preset's perceptual loss")

    parser = command(commands, apply, "model face.png -n 8 -o styles", "the folder for the results")
    _add_model(parser)
    parser.add_argument(
        "images", nargs="+", metavar="IMAGE", help="pictures, folders of them, animations, videos, or flower"
    )
    parser.add_argument(
        "-n", type=int, help=f"random styles (default: {STYLES}; 1 for a film; none with --like)"
    )
    parser.add_argument("--first", type=int, metavar="I", help="the number of the first random style")
    parser.add_argument(
        "--like", action="append", default=[], metavar="IMAGE", help="use this picture's style; repeatable"
    )
    parser.add_argument(
        "--between", type=int, metavar="K", help="put K blends between each style and the next"
    )
    parser.add_argument("--size", type=int, metavar="PX", help="the longer side (default: the model's scale)")
    parser.add_argument(
        "--keep-lines",
        action="store_true",
        default=None,
        help="lay the input's lines on top, at its own size",
    )
    parser.add_argument(
        "--film", choices=FILMS, help="the format of films; a still gives a loop of its styles"
    )
    parser.add_argument("--fps", type=int, help="take the pictures as the frames of one film, at this rate")

    parser = command(commands, evaluate, "model faces -o scores", "the folder for scores.json and report.png")
    _add_model(parser)
    parser.add_argument("data", nargs="+", metavar="DATA", help=DATA.format("test"))
    parser.add_argument("-n", type=int, help=f"styles for each input (default: {TranslatorScoreSettings.n})")
    _add_weights(parser, "the features that are compared")


def _add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a folder from `parade translate train`")
    parser.add_argument("--reverse", action="store_true", default=None, help="from B to A")


def _add_weights(parser: ArgumentParser, use: str) -> None:
    parser.add_argument(
        "--weights",
        metavar="VGG",
        help=f"{use}: vgg16 (the default; a download), vgg19 or a .safetensors file",
    )


def train(options: Namespace, report: Report) -> str:
    """Learn to translate between two sets of pictures. The same command again resumes."""
    settings = settings_from(options, TranslatorSettings)
    model = parade.train_translator(options.data, options.out, settings, force=options.force, report=report)
    return f"{options.out} has trained for {model.steps:,} steps"


def apply(options: Namespace, report: Report) -> str:
    """Make each picture or film in many styles. One seed gives the same styles on every input."""
    written = parade.translate(
        options.model,
        options.out,
        *options.images,
        like=options.like,
        settings=settings_from(options, TranslateSettings),
        force=options.force,
        report=report,
    )
    return f"Wrote {len(written):,} {'file' if len(written) == 1 else 'files'} to {options.out}"


def evaluate(options: Namespace, report: Report) -> str:
    """Score a model on pictures that it has not seen: FID, diversity, control, consistency, coverage."""
    settings = settings_from(options, TranslatorScoreSettings)
    result = parade.evaluate_translator(
        options.model, options.data, options.out, settings, force=options.force, report=report
    )
    lines = [f"{name} {value}" for name, value in result["scores"].items()]
    features = f"On features of {result['features']['weights']}; not comparable with published tables."
    return "\n".join([*lines, features, f"Wrote scores.json and report.png to {options.out}"])
