"""Nine cartoons drawn in stages in, endless new characters in the same hand out.

Names are imported on first use, so that `parade --help` starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from parade.augment.expressions import Expression as Expression
    from parade.augment.foreign import Albumentation as Albumentation
    from parade.augment.foreign import ElasticDeform as ElasticDeform
    from parade.augment.learned import Learned as Learned
    from parade.augment.local import KeepShapes as KeepShapes
    from parade.augment.local import Only as Only
    from parade.augment.local import Pinned as Pinned
    from parade.augment.places import Mask as Mask
    from parade.augment.places import Part as Part
    from parade.augment.places import Point as Point
    from parade.augment.places import Stage as Stage
    from parade.augment.recipe import Affine as Affine
    from parade.augment.recipe import Elastic as Elastic
    from parade.augment.recipe import Homeomorphism as Homeomorphism
    from parade.augment.recipe import Recipe as Recipe
    from parade.augment.recipe import ThinPlate as ThinPlate
    from parade.errors import ParadeError as ParadeError
    from parade.ink.curves.bezier import Curves as Curves
    from parade.ink.drawing import Character as Character
    from parade.ink.drawing import Drawing as Drawing
    from parade.models.curves.rules import Curvature as Curvature
    from parade.models.curves.rules import Offset as Offset
    from parade.models.curves.rules import PenWidth as PenWidth
    from parade.models.curves.rules import Rotate as Rotate
    from parade.models.curves.rules import Scale as Scale
    from parade.models.curves.rules import Shear as Shear
    from parade.models.curves.rules import Simplify as Simplify
    from parade.models.curves.rules import Translate as Translate
    from parade.models.curves.rules import Waviness as Waviness
    from parade.pipelines.animate import animate as animate
    from parade.pipelines.check import check as check
    from parade.pipelines.curves.editing import apply_rules as apply_rules
    from parade.pipelines.curves.editing import edit_curves as edit_curves
    from parade.pipelines.curves.editing import trace_curves as trace_curves
    from parade.pipelines.curves.matching import match_rules as match_rules
    from parade.pipelines.curves.reading import read_curves as read_curves
    from parade.pipelines.curves.styling import find_style as find_style
    from parade.pipelines.curves.styling import style_curves as style_curves
    from parade.pipelines.curves.words import read_rules as read_rules
    from parade.pipelines.curves.words import save_rules as save_rules
    from parade.pipelines.curves.writing import save_curves as save_curves
    from parade.pipelines.dataset import dataset as dataset
    from parade.pipelines.draw import draw as draw
    from parade.pipelines.evaluate.experiment import experiment as experiment
    from parade.pipelines.evaluate.report import evaluate as evaluate
    from parade.pipelines.finished import Finished as Finished
    from parade.pipelines.make import make as make
    from parade.pipelines.manifest import replay as replay
    from parade.pipelines.model import Model as Model
    from parade.pipelines.progress import Progress as Progress
    from parade.pipelines.recipes import read_recipe as read_recipe
    from parade.pipelines.samples import samples as samples
    from parade.pipelines.settings.curves import CurveStyleSettings as CurveStyleSettings
    from parade.pipelines.settings.curves import EditSettings as EditSettings
    from parade.pipelines.settings.curves import TraceSettings as TraceSettings
    from parade.pipelines.settings.draw import DrawSettings as DrawSettings
    from parade.pipelines.settings.files import DrawFileSettings as DrawFileSettings
    from parade.pipelines.settings.files import FileSettings as FileSettings
    from parade.pipelines.settings.scene import AnimateSettings as AnimateSettings
    from parade.pipelines.settings.scene import WallpaperSettings as WallpaperSettings
    from parade.pipelines.settings.style import DecoderSettings as DecoderSettings
    from parade.pipelines.settings.style import StyleSettings as StyleSettings
    from parade.pipelines.settings.train import TrainSettings as TrainSettings
    from parade.pipelines.settings.translate import TranslateSettings as TranslateSettings
    from parade.pipelines.settings.translate import TranslatorScoreSettings as TranslatorScoreSettings
    from parade.pipelines.settings.translate import TranslatorSettings as TranslatorSettings
    from parade.pipelines.settings.vary import DatasetSettings as DatasetSettings
    from parade.pipelines.settings.vary import VarySettings as VarySettings
    from parade.pipelines.sources import bundled_sketches as bundled_sketches
    from parade.pipelines.sources import load as load
    from parade.pipelines.style.files import style as style
    from parade.pipelines.style.stylist import Stylist as Stylist
    from parade.pipelines.style.training import train_decoder as train_decoder
    from parade.pipelines.train import train as train
    from parade.pipelines.translate.apply import translate as translate
    from parade.pipelines.translate.evaluate import evaluate_translator as evaluate_translator
    from parade.pipelines.translate.model import Translator as Translator
    from parade.pipelines.translate.model import random_styles as random_styles
    from parade.pipelines.translate.train import train_translator as train_translator
    from parade.pipelines.vary import morph as morph
    from parade.pipelines.vary import vary as vary
    from parade.pipelines.wallpaper.printing import wallpaper as wallpaper

_MODULES = {
    "augment.expressions": ("Expression",),
    "augment.foreign": ("Albumentation", "ElasticDeform"),
    "augment.learned": ("Learned",),
    "augment.local": ("KeepShapes", "Only", "Pinned"),
    "augment.places": ("Mask", "Part", "Point", "Stage"),
    "augment.recipe": ("Affine", "Elastic", "Homeomorphism", "Recipe", "ThinPlate"),
    "errors": ("ParadeError",),
    "ink.curves.bezier": ("Curves",),
    "ink.drawing": ("Character", "Drawing"),
    "models.curves.rules": (
        "Curvature",
        "Offset",
        "PenWidth",
        "Rotate",
        "Scale",
        "Shear",
        "Simplify",
        "Translate",
        "Waviness",
    ),
    "pipelines.animate": ("animate",),
    "pipelines.check": ("check",),
    "pipelines.curves.editing": ("apply_rules", "edit_curves", "trace_curves"),
    "pipelines.curves.matching": ("match_rules",),
    "pipelines.curves.reading": ("read_curves",),
    "pipelines.curves.styling": ("find_style", "style_curves"),
    "pipelines.curves.words": ("read_rules", "save_rules"),
    "pipelines.curves.writing": ("save_curves",),
    "pipelines.dataset": ("dataset",),
    "pipelines.draw": ("draw",),
    "pipelines.evaluate.experiment": ("experiment",),
    "pipelines.evaluate.report": ("evaluate",),
    "pipelines.finished": ("Finished",),
    "pipelines.make": ("make",),
    "pipelines.manifest": ("replay",),
    "pipelines.model": ("Model",),
    "pipelines.progress": ("Progress",),
    "pipelines.recipes": ("read_recipe",),
    "pipelines.samples": ("samples",),
    "pipelines.settings.curves": ("CurveStyleSettings", "EditSettings", "TraceSettings"),
    "pipelines.settings.draw": ("DrawSettings",),
    "pipelines.settings.files": ("DrawFileSettings", "FileSettings"),
    "pipelines.settings.scene": ("AnimateSettings", "WallpaperSettings"),
    "pipelines.settings.style": ("DecoderSettings", "StyleSettings"),
    "pipelines.settings.train": ("TrainSettings",),
    "pipelines.settings.translate": ("TranslateSettings", "TranslatorScoreSettings", "TranslatorSettings"),
    "pipelines.settings.vary": ("DatasetSettings", "VarySettings"),
    "pipelines.sources": ("bundled_sketches", "load"),
    "pipelines.style.files": ("style",),
    "pipelines.style.stylist": ("Stylist",),
    "pipelines.style.training": ("train_decoder",),
    "pipelines.train": ("train",),
    "pipelines.translate.apply": ("translate",),
    "pipelines.translate.evaluate": ("evaluate_translator",),
    "pipelines.translate.model": ("Translator", "random_styles"),
    "pipelines.translate.train": ("train_translator",),
    "pipelines.vary": ("morph", "vary"),
    "pipelines.wallpaper.printing": ("wallpaper",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'parade' has no attribute {name!r}")
    return getattr(import_module(f"parade.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
