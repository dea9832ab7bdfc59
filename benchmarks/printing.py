"""Wall time and peak memory of wallpaper, animation and print formats. Run it on a quiet Linux machine."""

import argparse
import os
import tempfile
from pathlib import Path

from timing import timed

COMMANDS = [
    "wallpaper MODEL -o tile.png --palette savanna",
    "wallpaper MODEL -o draft.png --palette savanna --draft-only",
    "wallpaper MODEL -o rows.png --palette savanna --repeat parade",
    "wallpaper MODEL -o tile.pdf --palette savanna",
    "wallpaper MODEL -o panel.png --palette savanna --height 12ft --panel 3",
    "animate MODEL -o parade.gif --palette savanna",
    "draw MODEL -n 48 --format svg -o svg",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model's folder, such as giraffe-parade/model")
    model = parser.parse_args().model.resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print("| command (24 in wide, 150 DPI) | time, peak memory |\n|---|---|")
        for command in COMMANDS:
            words = [model if word == "MODEL" else word for word in command.split()]
            print(f"| `parade {command}` | {timed(*words)} |", flush=True)
        os.chdir(Path.home())


if __name__ == "__main__":
    main()
