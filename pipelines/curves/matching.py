"""Recovering the values of rules from a picture of their result."""

from collections.abc import Sequence
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.curves.bezier import Curves
from parade.ink.folder import read_sketch
from parade.ink.picture import ink_of
from parade.models.curves.editor import Editor
from parade.models.curves.rules import Rule
from parade.models.curves.search import Knobs
from parade.pipelines.curves.reading import read_curves
from parade.pipelines.curves.words import RuleSource, requests_of
from parade.pipelines.curves.writing import lines_of, picture_of
from parade.pipelines.progress import Progress, Report, ignore, ticking

POOR = 0.2
"""A match that leaves more than this share of the picture unexplained is remarked on."""


def match_rules(
    curves: Curves,
    picture: str | Path,
    rules: Sequence[RuleSource] | RuleSource,
    seed: int = 0,
    report: Report = ignore,
) -> list[Rule]:
    """The rules with the values that best turn the curves into the picture, which shows the same canvas.

    A value that is given is held, a range bounds the search, and any other is sought in its usual range.
    """
    requests, target = requests_of(rules), read_sketch(Path(picture))
    knobs = Knobs(Editor(curves, [one.rule for one in requests]), [one.ranges for one in requests])
    if not curves.widths.any():
        raise ParadeError(
            "The drawing has only fills, and a match compares lines. Trace it with --method lines."
        )
    if abs(target.size[0] * curves.size[1] / (target.size[1] * curves.size[0]) - 1) > 0.02:
        shape = "{:g} x {:g}".format(*curves.size)
        raise ParadeError(
            f"{picture}: it has not the proportions of the drawing's canvas, {shape}. Crop it so."
        )
    from parade.models.curves.match import SIDE, STEPS, Matcher

    # Colour would count as ink.
    is_coloured = any(paint.fill for paint in curves.paints)
    lines = picture_of(lines_of(read_curves(picture)), 2 * SIDE) if is_coloured else target.stages[0]
    found, error = Matcher(knobs)(ink_of(lines), seed, ticking(STEPS, "Matching", report))
    if error > POOR:
        report(Progress("Matching", 1, f"These rules leave {min(error, 1):.0%} of {picture} unexplained."))
    return found
