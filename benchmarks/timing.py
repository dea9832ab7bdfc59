"""Wall time and peak memory of whole `parade` processes. Run it on a quiet Linux machine."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import parade


def timed(*arguments: object) -> str:
    """Run `parade` with these arguments, and say how long it took and how much memory."""
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        child = subprocess.Popen(
            [sys.executable, "-m", "parade", *map(str, arguments)], stdout=log, stderr=log
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read())
    return f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 2**20:.2f} GB"


def table(commands: list[str], **names: object) -> None:
    """Time the commands in turn in a scratch folder. A word that is one of `names` stands for its value."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        print("| command | time, peak memory |\n|---|---|")
        for command in commands:
            print(
                f"| `parade {command}` | {timed(*(names.get(word, word) for word in command.split()))} |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("made", type=Path, help="a new folder for `parade make`, which is kept")
    made = parser.parse_args().made.resolve()
    commands = [
        "--help",
        "make giraffe -o MADE",
        "vary giraffe -n 48 -o varied",
        "draw MODEL SKETCH -o one",
        "draw MODEL SKETCH --size 8000 -o large",
        "draw MODEL -n 100 --size 512 -o many",
        "wallpaper MODEL -o tile.png",
        "wallpaper MODEL -o tile.pdf",
        "wallpaper MODEL -o panel.png --height 12ft --panel 3",
        "animate MODEL -o parade.gif",
    ]
    table(commands, MADE=made, MODEL=made / "model", SKETCH=parade.bundled_sketches("giraffe")[0])


if __name__ == "__main__":
    main()
