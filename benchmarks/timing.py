"""Wall time and peak memory of whole `parade` processes. Run it on a quiet Linux machine."""

import os
import subprocess
import sys
import tempfile
import time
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


def main() -> None:
    sketch = parade.bundled_sketches("giraffe")[0]
    commands = [
        "--help",
        "make giraffe -o made",
        "vary giraffe -n 48 -o varied",
        "dataset giraffe -n 2000 -o pairs",
        "draw made/model SKETCH -o one",
        "draw made/model SKETCH --size 8000 -o large",
        "draw made/model -n 500 --size 512 -o many",
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print("| command | time, peak memory |\n|---|---|")
        for command in commands:
            words = [sketch if word == "SKETCH" else word for word in command.split()]
            print(f"| `parade {command}` | {timed(*words)} |", flush=True)
        os.chdir(Path.home())


if __name__ == "__main__":
    main()
