"""The commands of neural style transfer: `style` and `decoder`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from parade.cli.options import Commands, command, settings_from
from parade.pipelines.progress import Report
from parade.pipelines.settings.style import (
    METHODS,
    POOLINGS,
    PRESETS,
    USUAL_SIZE,
    DecoderSettings,
    NetworkSettings,
    StyleSettings,
)

NUMBERS = {
    "strength": "from 0, the content as it is, to 1",
    "style_scale": "2 has larger brush strokes, 0.5 finer ones",
    "content_weight": "more keeps more of the content",
    "style_weight": "more follows the style more closely",
    "tv_weight": "of total variation; more is smoother",
    "effort": "multiplies the steps, and so the time",
    "dpi": "pixels to the inch, as recorded in the file",
}
SWITCHES = {
    "keep-colours": "take only the brushwork from the style",
    "keep-lines": "ink the content's dark lines again",
    "figure-only": "leave the paper around a drawing as it is; transparency is always kept",
}


def add_commands(commands: Commands) -> None:
    example = "giraffe.png starry_night.jpg -o starry_giraffe.png --figure-only --keep-lines"
    parser = command(commands, style, example, "a .png or .jpg file; a folder; or a .gif or .webp animation")
    usual = StyleSettings
    parser.add_argument("content", metavar="CONTENT", help="a picture, a folder of them, or an animation")
    parser.add_argument("styles", metavar="STYLE", nargs="*", help="a painting; several are blended")
    parser.add_argument("--method", choices=METHODS, help="(default: gatys; adain with --decoder)")
    parser.add_argument(
        "--preset", choices=PRESETS, help="a cartoon has flat colour and clear lines, and needs no STYLE"
    )
    parser.add_argument("--colours", type=int, metavar="N", help=f"of a cartoon (default: {usual.colours})")
    parser.add_argument("--decoder", metavar="FILE", help="from `parade decoder`: adain in one pass")
    parser.add_argument(
        "--size", type=int, metavar="PX", help=f"the longer side (default: the content's, up to {USUAL_SIZE})"
    )
    parser.add_argument(
        "--paint-size",
        type=int,
        metavar="PX",
        help=f"painted whole up to this square; beyond, it only gains detail (default: {usual.paint_size})",
    )
    parser.add_argument("--blend", metavar="A,B", help="each style's share, as in 3,1 (default: equal)")
    for name, meaning in NUMBERS.items():
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(
            flag, type=float, metavar="X", help=f"{meaning} (default: {getattr(usual, name)})"
        )
    for name, meaning in SWITCHES.items():
        parser.add_argument(f"--{name}", action="store_true", default=None, help=meaning)
    parser.add_argument(
        "--seamless", action=BooleanOptionalAction, help="opposite edges join (default: if the content's do)"
    )
    _add_network(parser)

    parser = command(commands, decoder, "photos --styles paintings -o decoder.npz", "the file to write")
    parser.add_argument(
        "pictures", metavar="PICTURES", nargs="+", help="like those you will style; or folders"
    )
    parser.add_argument(
        "--styles", metavar="STYLE", nargs="+", default=(), help="paintings, or folders (default: PICTURES)"
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, metavar="M", help=f"(default: {DecoderSettings.minutes})")
    length.add_argument("--steps", type=int, metavar="N", help="train for this many steps instead")
    _add_network(parser)


def _add_network(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--weights",
        metavar="NAME_OR_FILE",
        help=f"vgg16 or vgg19, downloaded once, or a .safetensors file (default: {NetworkSettings.weights})",
    )
    parser.add_argument("--pooling", choices=POOLINGS, help=f"(default: {NetworkSettings.pooling})")


def style(options: Namespace, report: Report) -> str:
    """Paint a picture in a painting's style, or render it as a cartoon."""
    from parade.pipelines.style import files

    settings = settings_from(options, StyleSettings)
    paths = files.style(options.content, options.styles, options.out, settings, options.force, report)
    return f"Wrote {paths[0]}" if len(paths) == 1 else f"Wrote {len(paths)} pictures to {options.out}"


def decoder(options: Namespace, report: Report) -> str:
    """Train a decoder on your pictures, with which `style` takes one pass for any style."""
    from parade.pipelines.style.training import train_decoder

    settings = settings_from(options, DecoderSettings)
    steps = train_decoder(options.pictures, options.out, options.styles, settings, options.force, report)
    return f"Wrote {options.out}, after {steps:,} steps"
