"""Makes the pictures of warps.md. Run it from the repository's root."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import parade
from parade.augment.expressions import EXPRESSIONS, Expression
from parade.augment.homeomorphisms import HOMEOMORPHISMS
from parade.augment.learned import Learned, Toward
from parade.augment.recipe import Affine, Elastic, ThinPlate
from parade.augment.resample import place, warp_stages
from parade.augment.warp import Chain
from parade.ink.picture import flattened, widened
from parade.ink.sheet import contact_sheet
from parade.pipelines.recipes import recipe_for

CELL = 200


def lines(name):
    """A bundled character's drawings, up to their last stage of lines."""
    character = parade.load(name)
    count = sum(not layer.is_colouring for layer in character.drawings[0].layers)
    return [replace(d, stages=tuple(flattened(s) for s in d.stages[:count])) for d in character.drawings]


def cell(drawing, warp, label=""):
    picture = np.full((CELL, CELL, 3), 255, np.uint8)
    warped = warp_stages(drawing, place(drawing, warp, (CELL - 20, CELL - 20)))[-1]
    picture[:-20, 10:-10] = widened(warped, 3)
    (width, _), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
    corner = (CELL - width) // 2, CELL - 6
    return cv2.putText(picture, label, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)


def drawn(drawing, recipe, label="", seed=0, strength=1.0):
    return cell(drawing, recipe.sample(np.random.default_rng(seed), strength, drawing), label)


def save(name, cells, columns):
    sheet = Image.fromarray(contact_sheet(cells, columns, CELL)).convert("L").quantize(8)
    sheet.save(Path(__file__).with_name(f"{name}.png"), optimize=True)


def main():
    giraffes, dragons, flowers = map(lines, ("giraffe", "dragon", "flower"))
    giraffe, dragon, flower = giraffes[3], dragons[1], flowers[2]

    cells = [cell(giraffe, Chain(), "as drawn")]
    cells += [cell(giraffe, kind(1.2), name) for name, kind in HOMEOMORPHISMS.items() if name != "radial"]
    cells += [
        cell(flower, Chain(), "as drawn"),
        cell(flower, HOMEOMORPHISMS["radial"](2, 0, -0.42, 0.6), "radial"),
    ]
    random = {"thin plate": ThinPlate(0.12), "elastic": Elastic(0.09), "affine": Affine(12, 0.3, 0.2)}
    save("warps", cells + [drawn(giraffe, recipe, name, 3) for name, recipe in random.items()], 6)

    words, cells = [None, *(name for name in EXPRESSIONS if name != "curly")], []
    for some in (words[:5], words[5:]):
        for drawing in (giraffe, dragon, flower):
            cells += [
                drawn(drawing, Expression(w), w) if w else cell(drawing, Chain(), "as drawn") for w in some
            ]
    save("expressions", cells, 5)

    requests = {
        "curly@tail": {"expression": "curly@tail"},
        "shaky:1.5@spots": {"expression": "shaky:1.5@spots"},
        "fat:-1.5@spots": {"expression": "fat:-1.5@spots"},
        "fat@face": {"expression": "fat@face"},
        "curvy, pins": {"expression": "curvy", "pins": "face,feet"},
        "tall:2": {"expression": "tall:2"},
        "tall:2, keep shapes": {"expression": "tall:2", "keep_shapes": True},
    }
    cells = [cell(giraffe, Chain(), "as drawn")]
    for label, request in requests.items():
        recipe = recipe_for(parade.VarySettings(**request), (), ("body", "mane", "spots"), Affine())
        cells.append(drawn(giraffe, recipe, label))
    save("local", cells, 4)

    cells = [
        drawn(giraffe, Learned.of(giraffes, n), f"novelty {n}", seed) for n in (1, 2) for seed in range(6)
    ]
    cells += [drawn(giraffes[0], Toward.of(giraffes[2]), f"morph {s}", 0, s) for s in (0, 0.25, 0.5, 0.75, 1)]
    save("learned", [*cells, cell(giraffes[2], Chain(), "its goal")], 6)


if __name__ == "__main__":
    main()
