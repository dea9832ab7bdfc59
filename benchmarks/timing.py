"""Each feature through each interface, on small and large inputs. Run it on a quiet Linux machine.

A command is timed as a whole process. Its Python call is timed in a process that has made it once already,
as in a notebook. `1x1024` is a folder of one drawing of 1024 px, warped from the bundled dragons.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from process import measured

import parade

TWICE = """
import time
import parade
for out in "ab":
    began = time.perf_counter()
    parade.{}
print(time.perf_counter() - began)
"""

SMALL = {
    "--help": "",
    "make giraffe -o MADE": "",
    "check 9x1024": "check('9x1024')",
    "vary 1x256 -n 10 -o OUT": "vary('1x256', OUT, parade.VarySettings(n=10))",
    "vary giraffe -n 24 -o OUT": "vary('giraffe', OUT, parade.VarySettings(n=24))",
    "dataset 9x1024 -n 1000 -o OUT": "dataset('9x1024', OUT, parade.DatasetSettings(n=1000))",
    "draw MODEL SKETCH -o OUT": "draw(MODEL, OUT, SKETCH)",
    "draw MODEL -n 10 --size 512 -o OUT": (
        "draw(MODEL, OUT, settings=parade.DrawFileSettings(n=10, size=512))"
    ),
    "draw MODEL -n 500 --size 512 -o OUT": "",
    "wallpaper MODEL -o OUT.png": "wallpaper(OUT + '.png', MODEL)",
    "animate MODEL -o OUT.gif": "",
    "curves trace SKETCH -o OUT.svg": "trace_curves(SKETCH, OUT + '.svg')",
    "curves edit SKETCH waviness:2 -o OUT.svg": "edit_curves(SKETCH, OUT + '.svg', 'waviness:2')",
}
LARGE = {
    "check 90x1024": "",
    "check 9x4096": "",
    "vary 9x4096 -n 10 -o OUT": "",
    "vary 90x1024 -n 1000 -o OUT": "",
    "dataset 9x1024 -n 10000 -o OUT": "",
    "train 1x256 --steps 50 -o OUT": "",
    "train 9x1024 --steps 50 -o OUT": "",
    "train 90x1024 --steps 50 -o OUT": "",
    "draw MODEL -n 10 --size 4096 -o OUT": "",
    "draw MODEL -n 500 --size 512 --best-of 1 -o OUT": "",
    "draw MODEL -n 10000 --size 512 -o OUT": "",
    "wallpaper MODEL -o OUT.png --height 12ft --panel 3": "",
}
OTHERS = {
    "style SKETCH PAINTING --size 512 -o OUT.png": "",
    "curves style SKETCH PAINTING -o OUT.svg": "",
    "translate train 9x256/2-spikes 9x256/4-colour --steps 50 -o OUT": "",
}


def prepare(command: str) -> None:
    for name in (word.split("/")[0] for word in command.split() if word[0].isdigit() and "x" in word):
        if not Path(name).exists():
            count, size = map(int, name.split("x"))
            parade.dataset("dragon", name, parade.DatasetSettings(n=count, size=size, seed=99))


def row(number: int, command: str, call: str, names: dict[str, str]) -> str:
    prepare(command)
    words = (names.get(word, word).replace("OUT", f"out-{number}") for word in command.split())
    wall, cpu, peak, _ = measured("-m", "parade", *words)
    for name, path in names.items():
        call = call.replace(name, repr(path))
    script = TWICE.format(call.replace("OUT", f"out + '{number}'"))
    again = f"{float(measured('-c', script)[3]):.2f}" if call else ""
    shown = re.sub(r" -o OUT(?!\.)", "", command)
    return f"| `parade {shown}` | {wall:.1f} | {cpu:.1f} | {peak:.2f} | {again} |"


def main() -> None:
    tables = {"small": SMALL, "large": LARGE, "others": OTHERS, "studio": {}}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("made", type=Path, help="the folder for `parade make`, unless it exists already")
    parser.add_argument("tables", nargs="*", default=list(tables), help=", ".join(tables))
    options = parser.parse_args()
    made, sketch = options.made.resolve(), parade.bundled_sketches("giraffe")[0]
    painting = sketch.parents[2] / "flower/3-colour/sunny.png"
    paths = {"MADE": made, "MODEL": made / "model", "SKETCH": sketch, "PAINTING": painting}
    cases = {command: call for name in options.tables for command, call in tables[name].items()}
    print("| command | wall s | CPU s | peak GB | again from Python, s |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for number, (command, call) in enumerate(cases.items()):
            if not ("MADE" in command and made.exists()):
                print(row(number, command, call, {k: str(v) for k, v in paths.items()}), flush=True)
    if "studio" in options.tables:
        print(flush=True)
        subprocess.run(
            [sys.executable, Path(__file__).with_name("studio.py"), "giraffe", made / "model"], check=True
        )


if __name__ == "__main__":
    main()
