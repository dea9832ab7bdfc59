"""Make check.png: bundled giraffes, put through the tests' simulated camera and then `parade check`."""

import sys
import tempfile
from pathlib import Path

from PIL import Image

import parade
from parade.pipelines.check import check

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from artwork import photographed
from doodles import save

giraffes = parade.load("giraffe", stages="body,mane,spots")
with tempfile.TemporaryDirectory() as scratch:
    for row, drawing in enumerate(giraffes.drawings[:2]):
        for column, (name, stage) in enumerate(zip(giraffes.stages, drawing.stages, strict=True)):
            photo, _ = photographed(stage, 3 * row + column, side=1000)
            save(Path(scratch, "giraffe", f"{drawing.name} - {name}.jpg"), photo)
    check(Path(scratch, "giraffe"), Path(scratch, "sheet.png"))
    Image.open(Path(scratch, "sheet.png")).quantize(48).save(
        Path(__file__).with_suffix(".png"), optimize=True
    )
