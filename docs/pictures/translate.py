"""Make translate.png from the bundled example's model, which is trained in the given folder if need be."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import parade
from parade.ink.files import read_picture
from parade.ink.picture import resized, widened
from parade.pipelines.translate.domains import domains

SIDE = 192

model = parade.train_translator("flower", sys.argv[1])
rows = []
for keep_lines in (False, True):
    settings = parade.TranslateSettings(size=SIDE, keep_lines=keep_lines)
    for path in domains("flower", "test")[0]:
        given = widened(resized(read_picture(path), (SIDE, SIDE)), 3)
        row = [given, *model.translate(path, parade.random_styles(6), settings)]
        rows.append(np.hstack([picture[:, SIDE // 7 : -SIDE // 7] for picture in row]))
Image.fromarray(np.vstack(rows)).quantize(255).save(Path(__file__).with_suffix(".png"), optimize=True)
