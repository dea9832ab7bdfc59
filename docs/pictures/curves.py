"""Make rules.png, a giraffe under each rule, and curve-style.png, curve beside pixel style transfer.

python docs/pictures/curves.py [FOLDER]

The two style pictures and the results are kept in FOLDER, and what is already there is not made again.
"""

import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import parade
from parade.ink.files import read_picture
from parade.ink.picture import widened
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.curves.reading import drawings_in
from parade.pipelines.curves.writing import picture_of
from parade.pipelines.sources import BUNDLE

GIRAFFE = BUNDLE / "giraffe/3-spots/proud.png"
CELL = 340
EDITS = [
    "shear:0.25 scale:1.2,0.9",
    "curvature:0",
    "simplify:1,12",
    "offset:1.6,copy@body pen:0.6",
    "waviness:2.5,6,2.5,0",
    "waviness:2,7,0,2.5",
    "scale:0.6@spots@each",
    "scale:1.3@0.35/0.18/0.18",
]
DISCS = [(210, 215, 175), (560, 170, 130), (840, 230, 115), (450, 500, 140), (790, 560, 175)]
DISCS += [(170, 610, 120), (330, 840, 130), (640, 860, 110), (890, 880, 80)]


def star(centre: complex, radius: float, rng: np.random.Generator) -> str:
    count = 2 * round(radius / 10)
    turns = np.arange(count) * 2 * np.pi / count + rng.uniform(-0.04, 0.04, count)
    tips = centre + (radius - np.arange(count) % 2 * rng.uniform(40, 55, count)) * np.exp(1j * turns)
    return "M" + "L".join(f"{z.real} {z.imag}" for z in tips)


def cloud(centre: complex, radius: float, rng: np.random.Generator) -> str:
    dents = centre + (radius - 30) * np.exp(
        1j * (np.linspace(0, 2 * np.pi, round(radius / 16) + 1) + rng.random())
    )
    arcs = (f"A{0.52 * abs(b - a)} {0.52 * abs(b - a)} 0 0 1 {b.real} {b.imag}" for a, b in pairwise(dents))
    return f"M{dents[0].real} {dents[0].imag}" + "".join(arcs)


def styled(folder: Path, name: str, shape) -> list[np.ndarray]:
    style, curves, pixels = (folder / f"{name}{end}" for end in (".svg", "-giraffe.svg", "-pixels.png"))
    rng = np.random.default_rng(1)
    outlines = "".join(shape(complex(x, y), radius, rng) + "Z" for x, y, radius in DISCS)
    style.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1024 1024"><rect width="1024" height="1024" '
        f'fill="white"/><path d="{outlines}" fill="none" stroke="black" stroke-width="10" '
        'stroke-linejoin="round"/></svg>'
    )
    if not curves.exists():
        parade.style_curves(GIRAFFE, style, curves)
    if not pixels.exists():
        parade.style(GIRAFFE, style, pixels, parade.StyleSettings(size=192))
    files = {
        "style": style,
        "parade style, 192 px": pixels,
        "parade curves style": curves,
        "what moved": folder / f"{name}-giraffe-moved.png",
    }
    return [captioned(read_picture(path), caption) for caption, path in files.items()]


def captioned(picture: np.ndarray, caption: str) -> np.ndarray:
    cell = np.pad(widened(thumbnail(picture, CELL - 30), 3), ((24, 6), (15, 15), (0, 0)), constant_values=255)
    return cv2.putText(cell, caption, (15, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (70, 70, 70), 1, cv2.LINE_AA)


def save(cells: list[np.ndarray], name: str) -> None:
    Image.fromarray(contact_sheet(cells, 4, CELL)).quantize(96).save(
        Path(__file__).with_name(name), optimize=True
    )


if __name__ == "__main__":
    giraffe = drawings_in("giraffe", parade.TraceSettings(), print)["proud"]()
    save([captioned(picture_of(parade.apply_rules(giraffe, e.split()), 700), e) for e in EDITS], "rules.png")
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1] if sys.argv[1:] else scratch)
        save(styled(kept, "spiky", star) + styled(kept, "round", cloud), "curve-style.png")
