"""Time to read large photos and to refuse oversized files, and what becomes of every file in a folder.

python benchmarks/reading.py [FOLDER]
"""

import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageCms

import parade
from parade.ink.files import read_picture
from parade.ink.folder import read_sketch
from parade.ink.reading.formats import is_picture


def photo() -> Image.Image:
    """A bundled giraffe under uneven light, with grain, at 48 megapixels."""
    drawing = parade.load("giraffe").drawings[0].stages[2]
    sheet = cv2.resize(drawing if drawing.ndim == 2 else drawing[..., 1], (8000, 6000))
    light = np.linspace(0.55, 0.8, 8000, dtype=np.float32)
    grey = (sheet * light + np.random.default_rng(0).integers(10, 20, sheet.shape, np.uint8)).astype(np.uint8)
    return Image.fromarray(cv2.merge([grey + 12, grey + 6, grey]))


def samples(folder: Path) -> dict[str, Path]:
    # Pillow's own profile is converted like any other, so it stands in for a phone's wide gamut.
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif = Image.Exif()
    exif[0x112] = 6
    pillow_heif.register_heif_opener()
    image, how = photo(), {"icc_profile": profile, "exif": exif.tobytes()}
    image.save(folder / "photo.jpg", quality=92, **how)
    pillow_heif.options.GRID_TILE_SIZE = 512
    image.save(folder / "photo.heic", quality=50, enc_params={"preset": "ultrafast"}, **how)
    Image.new("1", (12_000, 12_000)).save(folder / "wide.png")
    with zipfile.ZipFile(folder / "many.ora", "w") as archive:
        archive.writestr("stack.xml", f'<image w="9" h="9"><stack>{"<layer/>" * 10_000}</stack></image>')
    big = zipfile.ZipFile(folder / "big.ora", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with big, big.open("data/0.png", "w") as entry:
        entry.writelines([bytes(1 << 20)] * 1000)
    (folder / "deep.svg").write_text(f"<svg>{'<g>' * 100_000}{'</g>' * 100_000}</svg>")
    return {
        "48-megapixel JPEG, turned, with a profile": folder / "photo.jpg",
        "48-megapixel HEIC, the same": folder / "photo.heic",
        "144-megapixel PNG": folder / "wide.png",
        "ORA of 10,000 layers": folder / "many.ora",
        "ORA that unpacks to 1,049 MB": folder / "big.ora",
        "SVG nested 100,000 deep": folder / "deep.svg",
    }


def outcome(path: Path) -> str:
    try:
        read_sketch(path)
    except parade.ParadeError as error:
        return "refused: " + str(error).removeprefix(f"{path}: ").split(". ")[0]
    return "read"


def main() -> None:
    print("| file | outcome | seconds | CPU seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, path in samples(Path(scratch)).items():
            wall, cpu = time.perf_counter(), time.process_time()
            result = outcome(path)
            print(
                f"| {name} | {result} | {time.perf_counter() - wall:.2f} | {time.process_time() - cpu:.2f} |"
            )
    for folder in map(Path, sys.argv[1:]):
        paths = [path for path in sorted(folder.rglob("*")) if is_picture(path)]
        for path in paths:
            read_picture(path)
        print(
            f"\nAll {len(paths)} pictures decode. As sketches:\n\n| folder | outcome | files |\n|---|---|---|"
        )
        for (name, result), count in Counter((path.parent.name, outcome(path)) for path in paths).items():
            print(f"| {name} | {result} | {count} |")


if __name__ == "__main__":
    main()
