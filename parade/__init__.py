"""Nine cartoons drawn in stages in, endless new characters in the same hand out.

Names are imported on first use, so that `parade --help` starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from parade.augment.recipe import Affine as Affine
    from parade.augment.recipe import Elastic as Elastic
    from parade.augment.recipe import Homeomorphism as Homeomorphism
    from parade.augment.recipe import Recipe as Recipe
    from parade.errors import ParadeError as ParadeError
    from parade.ink.drawing import Character as Character
    from parade.ink.drawing import Drawing as Drawing
    from parade.pipelines.dataset import dataset as dataset
    from parade.pipelines.draw import draw as draw
    from parade.pipelines.evaluate.experiment import experiment as experiment
    from parade.pipelines.evaluate.report import evaluate as evaluate
    from parade.pipelines.finished import Finished as Finished
    from parade.pipelines.make import make as make
    from parade.pipelines.model import Model as Model
    from parade.pipelines.progress import Progress as Progress
    from parade.pipelines.settings.draw import DrawSettings as DrawSettings
    from parade.pipelines.settings.train import TrainSettings as TrainSettings
    from parade.pipelines.settings.vary import VarySettings as VarySettings
    from parade.pipelines.sources import bundled_sketches as bundled_sketches
    from parade.pipelines.sources import load as load
    from parade.pipelines.train import train as train
    from parade.pipelines.vary import vary as vary

_MODULES = {
    "augment.recipe": ("Affine", "Elastic", "Homeomorphism", "Recipe"),
    "errors": ("ParadeError",),
    "ink.drawing": ("Character", "Drawing"),
    "pipelines.dataset": ("dataset",),
    "pipelines.draw": ("draw",),
    "pipelines.make": ("make",),
    "pipelines.evaluate.experiment": ("experiment",),
    "pipelines.evaluate.report": ("evaluate",),
    "pipelines.finished": ("Finished",),
    "pipelines.model": ("Model",),
    "pipelines.progress": ("Progress",),
    "pipelines.settings.draw": ("DrawSettings",),
    "pipelines.settings.train": ("TrainSettings",),
    "pipelines.settings.vary": ("VarySettings",),
    "pipelines.sources": ("bundled_sketches", "load"),
    "pipelines.train": ("train",),
    "pipelines.vary": ("vary",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'parade' has no attribute {name!r}")
    return getattr(import_module(f"parade.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
