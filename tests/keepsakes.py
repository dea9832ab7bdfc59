"""What the files in `kept/`, one of each stored format and version, give today.

Those files are never made again: they stand for the ones that users have. A new version of a format adds
one beside them. When drawing is changed on purpose, write `kept/expected/` again, and look at it:

    python tests/keepsakes.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from doodles import STAGES, beetle, beetle_paths, opened, picture, save, write_narrow_vgg
from skimage import data

import parade
from parade.pipelines.manifest import samples_in
from parade.pipelines.stored import method_of

KEPT = Path(__file__).with_name("kept")
BEETLES = parade.Character("beetle", STAGES, tuple(parade.Drawing(f"b{n}", beetle(n)) for n in range(3)))


def network(folder):
    """The first generator alone, which no change to drafts or tracing may move."""
    stored = parade.Model.load(folder).stored
    method, generator = method_of(stored.preset), stored.generators[0]
    built = method.generator(generator.width, generator.planes)
    built.set_weights(generator.weights)
    ink = np.dstack([1 - picture(paths, pen=3) / np.float32(255) for paths in beetle_paths(7)[:2]])
    return (255.5 - 255 * method.painter(built)(ink[32:160, 64:192])[..., 0]).astype(np.uint8)


def drawn(folder):
    (finished,) = parade.Model.load(folder).draw(parade.Drawing("sketch", beetle(7)[:1]), seed=3)
    return finished.picture


def drawn_again(path):
    with TemporaryDirectory() as out:
        return opened(parade.draw(KEPT / "model-1", out, again=path).paths[0])


def replayed(folder):
    return samples_in(folder, BEETLES)[1][-1, ..., 0]


def warped(path):
    return parade.samples(BEETLES, parade.DatasetSettings(recipe_file=str(path)))[0][-1, ..., 0]


def translated(folder):
    return np.hstack(parade.Translator.load(folder).translate(beetle(7)[0], parade.random_styles(3)))


def styled(path):
    """The file, for the narrow network, has made-up weights: strong, and coarse so that they pack small."""
    with TemporaryDirectory() as folder:
        weights = write_narrow_vgg(Path(folder, "narrow.safetensors"))
        save(painting := Path(folder, "painting.png"), data.coffee()[::8, ::8])
        settings = parade.StyleSettings(weights=str(weights), decoder=str(path))
        return parade.Stylist(painting, settings=settings)(data.chelsea()[::6, ::6])


CASES = {
    f"{path.stem}-{give.__name__}": (give, path)
    for pattern, gives in {
        "model-*": (network, drawn),
        "translator-*": (translated,),
        "decoder-*": (styled,),
        "origin-*": (drawn_again,),
        "dataset-*": (replayed,),
        "recipe-*": (warped,),
    }.items()
    for path in sorted(KEPT.glob(pattern))
    for give in gives
}

if __name__ == "__main__":
    for name, (give, path) in CASES.items():
        save(KEPT / "expected" / f"{name}.png", give(path), optimize=True)
