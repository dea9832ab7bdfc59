"""Curve style transfer: the rules that make one drawing's lines look like another's."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from parade.errors import ParadeError
from parade.ink.curves.bezier import Curves
from parade.ink.curves.tidying import with_room
from parade.ink.files import encode_png
from parade.ink.picture import Picture
from parade.models.curves.editor import Editor
from parade.models.curves.rules import PenWidth, Rule, Waviness
from parade.models.curves.search import FIRST_STEP, STRENGTHS, Knobs, raced
from parade.models.lbfgs import lbfgs
from parade.pipelines.curves.editing import origin_of
from parade.pipelines.curves.reading import CurveSource, read_curves
from parade.pipelines.curves.words import Request, RuleSource, encode_rules, listed, requests_of
from parade.pipelines.curves.writing import encoded, format_of, moved_picture
from parade.pipelines.output import result_files
from parade.pipelines.progress import Report, ignore, ticking
from parade.pipelines.settings.curves import STILLS, CurveStyleSettings
from parade.pipelines.weights import vgg_weights

USUAL_RULES = ("curvature:0.6..1.4", "simplify", "offset:-0.5..0.5", "waviness", "pen")
WAVE_LENGTHS = (6, 4, 9)
"""A wave's length has no gradient, so the starts take these in turn, times the style's scale."""
SPREAD = 0.3
EACH = 0.3
"""The share of the steps that go to each path's strengths, when those are sought."""
MAX_CURVES = 10_000


@dataclass(frozen=True, eq=False)
class Styled:
    curves: Curves
    rules: list[Rule]
    moved: Picture
    """The lines coloured by how far they moved."""
    losses: tuple[float, float]
    """The style loss before and after."""


def style_curves(
    content: CurveSource,
    style: CurveSource,
    out: str | Path,
    rules: Sequence[RuleSource] | RuleSource = (),
    settings: CurveStyleSettings | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Styled:
    """Write the content in the style, and `companions`: the rules that were found, and what moved most."""
    out, settings = Path(out), settings or CurveStyleSettings()
    ending, inputs = format_of(out, STILLS), [content, style, settings.weights, *listed(rules)]
    with result_files([out, *companions(out)], force, inputs) as (file, rules_file, moved_file):
        styled = find_style(content, style, rules, settings, report)
        recorded = asdict(replace(settings, weights=Path(settings.weights).name))
        file.write_bytes(
            encoded(styled.curves, ending, None, origin_of(styled.rules) | {"settings": recorded})
        )
        rules_file.write_bytes(encode_rules(styled.rules))
        moved_file.write_bytes(encode_png(styled.moved))
    return styled


def companions(out: Path) -> tuple[Path, Path]:
    return out.with_name(f"{out.stem}-rules.toml"), out.with_name(f"{out.stem}-moved.png")


def find_style(
    content: CurveSource,
    style: CurveSource,
    rules: Sequence[RuleSource] | RuleSource = (),
    settings: CurveStyleSettings | None = None,
    report: Report = ignore,
) -> Styled:
    """Of `rules`, a value that is given is held, a range bounds the search, and the others are free."""
    settings, requests = settings or CurveStyleSettings(), requests_of(rules or USUAL_RULES)
    curves, model = (_read(source, settings, report) for source in (content, style))
    variants = _variants(requests, settings)
    knobs = [Knobs(Editor(curves, variant), [one.ranges for one in requests]) for variant in variants]
    weights = vgg_weights(settings.weights, report)
    from parade.models.curves.style import LineStyle
    from parade.models.vgg import VGG

    pen = _reachable_pen(
        requests, model.pen / model.extent * settings.style_scale / (curves.pen / curves.extent)
    )
    loss = LineStyle(VGG(weights), curves, model, settings.size, settings.style_scale, pen)
    objectives, tick = [loss.objective(one) for one in knobs], ticking(settings.steps, "Styling", report)
    starts = knobs[0].starts(settings.starts, SPREAD, settings.seed)
    runs = [lbfgs(objectives[number % len(knobs)], start, FIRST_STEP) for number, start in enumerate(starts)]
    kept_back = round(EACH * settings.steps) * settings.each
    best, before = raced(runs, settings.steps - kept_back, tick), objectives[0](knobs[0].own)[0][0]
    found = (
        knobs[best.start % len(knobs)].rules(best.angles)
        if best.loss < before
        else knobs[0].rules(knobs[0].own)
    )
    if settings.each:
        each = Knobs(
            Editor(curves, found), [{"strengths": STRENGTHS} if one.ranges else {} for one in requests]
        )
        best = raced([lbfgs(loss.objective(each), each.own, FIRST_STEP)], kept_back, tick)
        found = each.rules(best.angles)
    editor = Editor(curves, found)
    result, old, new = with_room(curves, [editor.result(), editor.before, editor.after()])
    return Styled(result, found, moved_picture(old, new), (before, min(before, best.loss)))


def _read(source: CurveSource, settings: CurveStyleSettings, report: Report) -> Curves:
    curves = read_curves(source, settings, report)
    if len(curves) > MAX_CURVES:
        name = source if isinstance(source, str | Path) else "The drawing"
        raise ParadeError(f"{name}: it has over {MAX_CURVES:,} curves. Trace it with --method edges.")
    return curves


def _variants(requests: list[Request], settings: CurveStyleSettings) -> list[list[Rule]]:
    """The rules with each length of wave that is to be tried."""

    def at(length: float, one: Request) -> Rule:
        is_open = isinstance(one.rule, Waviness) and "length" not in one.named
        return replace(one.rule, length=length * settings.style_scale) if is_open else one.rule  # type: ignore[call-arg]

    variants = dict.fromkeys(tuple(at(length, one) for one in requests) for length in WAVE_LENGTHS)
    return [list(variant) for variant in variants][: settings.starts]


def _reachable_pen(requests: list[Request], ratio: float) -> float:
    """The nearest pen to the style's that the rules can give. They would mimic a bolder one by scribbling."""
    pens = [
        sorted(one.ranges.get("factor", [one.rule.factor] * 2))
        for one in requests
        if isinstance(one.rule, PenWidth)
    ]
    return float(np.clip(ratio, *np.prod([(1, 1), *pens], axis=0)))
