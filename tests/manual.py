"""The README, the pages in docs/ and the notebooks, read as examples, links and headings."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("docs/*.ipynb"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    """One line of a shell block, or a whole block or cell of another language."""

    page: Path
    language: str
    text: str

    @property
    def words(self):
        return shlex.split(self.text, comments=True)

    def __str__(self):
        return f"{self.page.name}: {' '.join(self.text.split())[:70]}"


def markdown(page):
    """A notebook's code cells become fenced blocks."""
    text = page.read_text("utf-8")
    if page.suffix == ".md":
        return text
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    return "\n\n".join(f"```python\n{source}\n```" if kind == "code" else source for kind, source in cells)


def prose(page):
    return FENCE.sub("", markdown(page))


def examples(page):
    """In the page's order. A block with no language is a listing, not an example."""
    for language, block in FENCE.findall(markdown(page)):
        if language == "sh":
            lines = block.replace("\\\n", "").splitlines()
            yield from (Example(page, "sh", line) for line in lines if shlex.split(line, comments=True))
        elif language:
            yield Example(page, language, block)


def quoted(page):
    """What the prose sets as code."""
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def links(page):
    """The relative ones, as a path and an anchor."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
