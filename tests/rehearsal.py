"""What the docs' examples need in order to run in seconds: the files that they name, and small settings."""

import shutil
from dataclasses import fields
from functools import cache, partial
from pathlib import Path

import numpy as np
from artwork import clear, layers, ora
from doodles import beetle, save, write_narrow_vgg
from PIL import Image
from skimage import data

import parade
from parade.pipelines.learn import Learner
from parade.pipelines.sources import BUNDLE

AT_MOST = {"n": 2, "size": 256, "panels": 2, "starts": 1, "best_of": 1}
"""For any settings that have such a field, where the example or the default gives a number."""
ALWAYS = {
    "TrainSettings": {"steps": 1, "minutes": None, "width": 4, "crop": 32, "batch": 2},
    "VarySettings": {"n": 2},
    "DatasetSettings": {"n": 8},
    "WallpaperSettings": {"width": "6in", "height": "6in", "figure": "3in", "dpi": 32},
    "AnimateSettings": {"seconds": 0.5, "fps": 4, "size": 192},
    "EditSettings": {"seconds": 0.5, "fps": 4},
    "StyleSettings": {"size": 48, "effort": 0.01},
    "DecoderSettings": {"steps": 2, "crop": 32},
    "CurveStyleSettings": {"steps": 2, "size": 64},
    "TranslatorSettings": {"steps": 1, "size": 16, "width": 2, "batch": 2},
}


def shrink(patch, folder):
    """Settings are checked as the example gives them, and then made small. Nothing is downloaded."""
    for kind in {getattr(parade, name) for name in dir(parade) if name.endswith("Settings")}:
        patch.setattr(kind, "__init__", _shrinking(kind.__init__))
    for count in ("model.VARIATIONS", "draw.VARIATIONS", "draw.RELATIVES", "evaluate.report.ATTEMPTS"):
        patch.setattr(f"parade.pipelines.{count}", AT_MOST["n"])
    weights = write_narrow_vgg(folder / "vgg.safetensors")
    patch.setattr("parade.pipelines.weights._fetched", lambda *_: weights)
    _share_networks(patch)
    _skip_compiling(patch)


def _share_networks(patch):
    """Building them is most of a small job. Each training starts them afresh, as each layer does.

    The same drawings and settings give the same model, so that is learned and built only once.
    """
    networks_for, learn, load, built = Learner._networks_for, Learner.learn, parade.Model.load, {}

    def once(learner, index, *how):
        key = learner._course.run, index
        built[key] = built.get(key) or learn(learner, index, *how)
        return built[key]

    def for_training(learner, planes):
        key = learner._course.settings.preset, planes
        built[key] = built.get(key) or networks_for(learner, planes)
        return built[key]

    def for_drawing(folder):
        model = load(folder)
        return built.setdefault(model.stored.training["run"], model)

    patch.setattr(Learner, "learn", once)
    patch.setattr(Learner, "_networks_for", for_training)
    patch.setattr(parade.Model, "load", for_drawing)


def _skip_compiling(patch):
    """TensorFlow takes far longer to compile a step than to take it once."""
    from parade.models.backend import keras

    def eager(function=None, **how):
        if function is None:  # As Keras decorates its own.
            return partial(eager, **how)
        return lambda *arrays: function(*keras.tree.map_structure(keras.ops.convert_to_tensor, arrays))

    if keras.backend.backend() == "tensorflow":
        patch.setattr("tensorflow.function", eager)


def _shrinking(build):
    def small(settings, *values, **named):
        build(settings, *values, **named)
        given = {field.name: getattr(settings, field.name) for field in fields(settings)}
        less = {name: min(given[name], most) for name, most in AT_MOST.items() if given.get(name)}
        build(settings, **given | less | ALWAYS.get(type(settings).__name__, {}))

    return small


def _bundled(name, chosen, folder, stages=()):
    """A few of a bundled character's drawings; with `stages`, the first stages alone, under those names."""
    sources = sorted((BUNDLE / name).glob("[0-9]-*"))
    for source, stage in zip(sources, stages or [source.name for source in sources], strict=False):
        (folder / stage).mkdir(parents=True)
        for path in sorted(source.iterdir())[chosen]:
            shutil.copy(path, folder / stage)


def _model_of(name, folder):
    parade.train(_made(name, folder.parent), folder)


def _giraffe(stage, path):
    save(path, parade.load(BUNDLE / "giraffe").drawings[-1].stages[stage])


def _beetle(stage, seed, path):
    save(path, beetle(seed)[stage])


def _photo(picture, path):
    save(path, np.array(Image.fromarray(picture()).resize((48, 48))))


def _photos(folder):
    for picture in (data.chelsea, data.coffee):
        _photo(picture, folder / f"{picture.__name__}.png")


def _finished(folder):
    for seed in range(2):
        _beetle(2, seed, folder / f"b{seed}.png")


def _layered(path):
    ora(path, list(zip(("body", "mane", "spots"), map(clear, layers(0)), strict=True)))


PROPS = {
    **{name: partial(_bundled, name, slice(2)) for name in ("giraffe", "dragon")},
    "zebra": partial(_bundled, "giraffe", slice(2), stages=("1-body", "2-mane", "3-stripes")),
    "train": partial(_bundled, "giraffe", slice(2)),
    "test": partial(_bundled, "giraffe", slice(2, 3)),
    "model": partial(_model_of, "giraffe"),
    "herd/model": partial(_model_of, "zebra"),
    "herd/variations": _finished,
    "giraffe.ora": _layered,
    "with-mane.png": partial(_giraffe, 1),
    "sketch.png": partial(_giraffe, 0),
    "short.png": partial(_beetle, 0, 7),
    **dict.fromkeys(("giraffe.png", "thorns.png", "clouds.png"), partial(_beetle, 2, 8)),
    "tall.png": partial(_beetle, 0, 8),
    "photo.jpg": partial(_photo, data.chelsea),
    **dict.fromkeys(("wave.jpg", "starry_night.jpg"), partial(_photo, data.coffee)),
    **dict.fromkeys(("photos", "paintings", "frames"), _photos),
}
"""What the docs take the reader to have already, and how to make a stand-in at a path."""


def supply(names, store):
    """Put those of `names` that are props, and are missing, in the current folder."""
    for name in names & PROPS.keys():
        if not Path(name).exists():
            made = _made(name, store)
            (shutil.copytree if made.is_dir() else shutil.copy)(made, name)


@cache
def _made(name, store):
    path = store / name.replace("/", "-")
    PROPS[name](path)
    return path
