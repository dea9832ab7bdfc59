"""Make the pictures of output.md and wallpaper.md from the bundled characters. Run it in this folder."""

import numpy as np
from PIL import Image

from parade.ink.export.page import INCH, Page, Placed
from parade.ink.export.raster import page_image
from parade.ink.geometry import Frame
from parade.pipelines.cast import Cast
from parade.pipelines.settings.files import PALETTES, ColourSettings
from parade.pipelines.settings.scene import CastSettings, WallpaperSettings
from parade.pipelines.wallpaper.design import design


def save(name: str, rows: list[list[Image.Image]]) -> None:
    sheet = np.vstack([np.hstack(row) for row in rows])
    Image.fromarray(sheet).quantize(128, Image.Quantize.FASTOCTREE).save(name, optimize=True)


def main() -> None:
    giraffes, mixed = Cast(["giraffe"], CastSettings()), Cast(["giraffe", "dragon", "flower"], CastSettings())
    swatches = []
    for number, name in enumerate(PALETTES):
        palette = ColourSettings(palette=name).colours()
        figure = palette.on(giraffes.figure(0, number)).framed(Frame(170, 85, 100))
        swatches.append(page_image(Page(170, 200, (Placed(figure),), palette.ground), INCH))
    save("palettes.png", [swatches])

    choices = [
        (mixed, "tossed", "midnight"),
        (giraffes, "half-drop", "toile"),
        (mixed, "brick", "jungle"),
        (mixed, "grid", "nursery"),
        (giraffes, "mirror", "candy"),
        (giraffes, "parade", "savanna"),
    ]
    pages = (design(cast, WallpaperSettings(repeat=r, palette=p, figure="6in")) for cast, r, p in choices)
    tiles = [page_image(page, 400 / 24) for page in pages]
    save("repeats.png", [tiles[:3], tiles[3:]])


if __name__ == "__main__":
    main()
