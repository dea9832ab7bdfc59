"""What more workers gain, and that memory does not grow with the job. Run it on a quiet Linux machine.

The peak is that of the largest process, and the CPU seconds are those of all together.
"""

import argparse
import os
import tempfile
from pathlib import Path

from process import measured

CORES = os.cpu_count()
PARTS = {
    "draw": [f"draw MODEL -n 500 --size 512 {how}" for how in ("--workers 1", "")],
    "dataset": [f"dataset giraffe -n 2000 {how}" for how in ("--workers 1", "", f"--workers {CORES}")],
    "wallpaper": [f"wallpaper MODEL --panels 4 {how}" for how in ("--workers 1", "")],
    "train": [f"train giraffe --steps 300 {how}" for how in ("", f"--workers {CORES}")],
    "memory": [f"dataset giraffe --size 32 -n {n}" for n in (1000, 10_000, 100_000)],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model's folder")
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    options = parser.parse_args()
    print("| command | wall s | CPU s | peak GB |\n|---|---|---|---|")
    for command in (command.strip() for part in options.parts for command in PARTS[part]):
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder, "wall.png" if command.startswith("wallpaper") else "out")
            words = (options.model if word == "MODEL" else word for word in command.split())
            wall, cpu, peak, _ = measured("-m", "parade", *words, "-o", str(out))
        print(f"| `parade {command}` | {wall:.1f} | {cpu:.1f} | {peak:.2f} |", flush=True)


if __name__ == "__main__":
    main()
