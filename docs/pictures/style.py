"""Make style.jpg from DATA, and whatever `benchmarks/style.py` has left in the folder OUT."""

import json
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from parade import StyleSettings, Stylist
from parade.ink.files import read_picture
from parade.pipelines.sources import BUNDLE

data, out = map(Path, sys.argv[1:])
WIDTH, CAPTION, NAMES = 384, 24, ("gatys", "swap", "adain", "decoder")
ROWS = {
    data / "photos/chelsea.png": data / "paintings/starry_night.jpg",
    BUNDLE / "giraffe/4-colour/proud.png": data / "paintings/wave_crop.jpg",
    max(BUNDLE.glob("dragon/4-*/*.png")): data / "paintings/vg_wheat_field.jpg",
}


def given(content: Path, painting: Path) -> Image.Image:
    image = ImageOps.contain(Image.open(content).convert("RGB"), (WIDTH, WIDTH))
    inset = ImageOps.contain(Image.open(painting), (WIDTH // 3, WIDTH // 3))
    image.paste(inset, (image.width - inset.width, 0))
    return image


def result(content: Path, name: str) -> tuple[Image.Image, str]:
    facts = json.loads((out / f"{content.stem}-{name}.json").read_text())
    caption = "{}: {:.3g} s, content {:.2f}, style {:.3f}".format(name, facts["seconds"][1], *facts["losses"])
    return Image.open(out / f"{content.stem}-{name}.png"), caption


def styled(photo: str, *paintings: str, **settings: str) -> Image.Image:
    stylist = Stylist(
        *(data / f"paintings/{name}.jpg" for name in paintings), settings=StyleSettings(**settings)
    )
    return Image.fromarray(stylist(read_picture(data / f"photos/{photo}.png")))


rows = [
    [(given(content, painting), "content and style"), *(result(content, name) for name in names)]
    for content, painting in ROWS.items()
    if (names := [name for name in NAMES if (out / f"{content.stem}-{name}.json").exists()])
]
rows.append(
    [
        (Image.open(data / "photos/astronaut.png"), "content"),
        (styled("astronaut", preset="cartoon"), "cartoon"),
    ]
)
if Path(quick := str(out / "decoder.npz")).exists():
    rows[-1] += [
        (
            styled("astronaut", "the_scream", preset="cartoon", decoder=quick),
            "cartoon, in The Scream's colours",
        ),
        (styled("astronaut", "the_scream", decoder=quick), "decoder: The Scream, which it never saw"),
        (styled("astronaut", "vg_wheat_field", decoder=quick), "decoder: Wheat Field with Cypresses"),
    ]
heights = [row[0][0].height * WIDTH // row[0][0].width for row in rows]
sheet, top = Image.new("RGB", (max(map(len, rows)) * WIDTH, sum(heights) + CAPTION * len(rows)), "white"), 0
for row, height in zip(rows, heights, strict=True):
    for column, (image, caption) in enumerate(row):
        sheet.paste(image.resize((WIDTH, height), Image.Resampling.LANCZOS), (column * WIDTH, top))
        ImageDraw.Draw(sheet).text(
            (column * WIDTH + 4, top + height + 3), caption, "black", ImageFont.load_default(15)
        )
    top += height + CAPTION
sheet.save(Path(__file__).with_suffix(".jpg"), quality=72, optimize=True)
