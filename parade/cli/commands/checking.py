"""`check`: what was understood of the drawings."""

import json
import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from parade.cli.options import DRAWINGS, Commands, bare_command
from parade.errors import ParadeError
from parade.pipelines.progress import Report

if TYPE_CHECKING:
    from parade.pipelines.check import Checked


def add_commands(commands: Commands) -> None:
    parser = bare_command(commands, check, "giraffe -o sheet.png")
    parser.add_argument("drawings", metavar="DRAWINGS", help=DRAWINGS)
    parser.add_argument(
        "-o", "--out", metavar="SHEET.png", help="a sheet of every stage, added ink in colour"
    )
    parser.add_argument("--stages", metavar="A,B", help="the stages to use, in the order they were drawn")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--force", action="store_true", help="replace the sheet if it exists")


def check(options: Namespace, report: Report) -> str:
    """Show what is understood of the drawings, and what would spoil training."""
    from parade.pipelines.check import check

    checked = check(options.drawings, options.out, stages=options.stages, force=options.force, report=report)
    text = json.dumps(checked.as_json(), indent=2) if options.json else _described(checked, options.out)
    if checked.problems:
        # While a bar is showing, sys.stdout leads to the terminal even if the user redirected it.
        print(text, file=getattr(sys.stdout, "rich_proxied_file", sys.stdout))
        more = len(checked.problems) - 1
        raise ParadeError(checked.problems[0] + (f" The report has {more} more." if more else ""))
    return text


def _described(checked: "Checked", sheet: str | None) -> str:
    lines, width = [], min(48, max((len(file.path) for file in checked.files), default=0))
    for file in checked.files:
        use = f"{file.drawing}: {', '.join(file.stages)}" if file.status == "used" else file.status
        lines.append(f"  {file.path:{width}}  {use}" + (f" ({'; '.join(file.notes)})" if file.notes else ""))
    count = f"{checked.drawings} drawing{'s' * (checked.drawings != 1)}"
    how = f" in stages {', '.join(checked.stages)}; {checked.layout}" if checked.stages else ""
    lines += [f"{checked.name}: {count}{how}.", *checked.notes]
    lines += [f"warning: {warning}" for warning in checked.warnings]
    lines += [f"problem: {problem}" for problem in checked.problems]
    if not checked.warnings and not checked.problems:
        lines.append("Nothing was found that would spoil training.")
    if sheet and checked.drawings:
        lines.append(f"Wrote {sheet}")
    text = "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)
