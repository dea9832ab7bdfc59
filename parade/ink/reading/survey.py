"""Reading a character, with an account of what became of every file."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from os import cpu_count
from pathlib import Path
from typing import TypeVar

import numpy as np

from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.reading.evidence import Shelf, is_first, order_by_ink, shows_earlier
from parade.ink.reading.layout import (
    LAYOUT,
    Table,
    by_name,
    entries,
    pictures,
    table_of_folders,
    table_of_names,
)
from parade.ink.reading.limits import MAX_STAGES
from parade.ink.reading.names import chosen_order, key_of, named_order, plain, stage_names, stem_of
from parade.ink.reading.pages import Document, Page, read_document
from parade.ink.reading.staging import alike, stages_of

T = TypeVar("T")
R = TypeVar("R")

SAMPLE = 5
"""How many drawings are consulted on what holds for all: the stages' order, and how they were saved."""
KRITA = "Krita's own format is read as one flat picture. Save it as OpenRaster (.ora) to use its layers."
LAYERED = {".psd", ".psb", ".ora", ".svg", ".svgz"}


@dataclass
class Use:
    """What one file became."""

    drawing: str
    stages: list[str]
    notes: list[str] = field(default_factory=list)


@dataclass
class Survey:
    """The drawings that could be read, and a one-line fault for each that could not."""

    name: str
    layout: str = ""
    stages: list[str] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)
    uses: dict[Path, Use] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def character(self) -> Character:
        """A file that cannot be used is an error, never skipped."""
        if self.faults:
            raise ParadeError(self.faults[0])
        return Character(self.name, tuple(self.stages), tuple(self.drawings))

    def each(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """The results on all cores, in order, without those that ended in a fault."""

        def attempt(item: T) -> R | ParadeError:
            try:
                return work(item)
            except ParadeError as error:
                return error

        with ThreadPoolExecutor(min(cpu_count() or 1, 4)) as pool:
            results = list(pool.map(attempt, items))
        self.faults += [str(result) for result in results if isinstance(result, ParadeError)]
        return [result for result in results if not isinstance(result, ParadeError)]


def survey(path: Path, wanted: Sequence[str] = ()) -> Survey:
    """A folder or one file. `wanted` chooses the stages and their order."""
    found = Survey(stem_of(path) if path.is_file() else plain(path.resolve().name))
    try:
        if path.is_file():
            _read_documents(found, path, [path], wanted)
        else:
            _read_folder(found, path, wanted)
    except ParadeError as error:
        found.faults.append(str(error))
    return found


def _read_folder(found: Survey, folder: Path, wanted: Sequence[str]) -> None:
    shelf = Shelf(4 * SAMPLE)
    inside = entries(folder)
    if not inside:
        raise ParadeError(f"{folder}: there are no drawings in this folder. {LAYOUT}")
    folders = [path for path in inside if path.is_dir()]
    if folders:
        found.faults += [
            f"{p}: this file is in no stage's folder. {LAYOUT}" for p in inside if not p.is_dir()
        ]
        table: Table | None = table_of_folders(folders, shelf, wanted)
    else:
        paths = pictures(folder)
        table = None if _are_layered(paths, shelf) else table_of_names(paths, shelf, wanted)
    if table:
        _read_table(found, folder, table, shelf, wanted)
    else:
        _read_documents(found, folder, inside, wanted)


def _are_layered(paths: list[Path], shelf: Shelf) -> bool:
    """Whether each file is a whole drawing. Layered files may also be stages, saved one by one."""
    for path in [path for path in paths if path.suffix.lower() in LAYERED][:SAMPLE]:
        with suppress(ParadeError):
            if len(read_document(path).names) > 1:
                return len(paths) < 2 or not shelf.related(*paths[:2])
    return False


def _read_documents(found: Survey, where: Path, paths: list[Path], wanted: Sequence[str]) -> None:
    """One file a drawing. Layers are matched by name where the files agree on names, or else by place."""
    documents = found.each(read_document, by_name(paths).values())
    if not documents:
        return
    count = Counter(max(len(document.names), 1) for document in documents).most_common(1)[0][0]
    usual = Counter(tuple(d.names) for d in documents if max(len(d.names), 1) == count).most_common(1)[0][0]
    labels = list(usual) if count > 1 else ["picture"]
    is_numbered = all(label[:1].isdecimal() for label in labels)
    order = (named_order(labels) if is_numbered else None) or list(range(count))
    order = chosen_order(where, labels, wanted) if wanted else order
    found.layout = "a layered file for each drawing" if count > 1 else "a picture for each drawing"
    found.stages = stage_names([labels[index] for index in order])
    found.notes += _left_out(labels, order)
    found.doubts += [f"{path}: {KRITA}" for path in paths if path.suffix.lower() == ".kra"]

    def read(document: Document) -> Drawing:
        name = stem_of(document.path)
        places = _places(document, labels, order)
        pages = (
            [document.page(places[: n + 1]) for n in range(len(places))] if count > 1 else [document.whole]
        )
        stages = tuple(alike([page.inked().picture for page in pages]))
        found.uses[document.path] = Use(name, found.stages, document.notes + _photo_note(pages[-1]))
        return Drawing(name, stages)

    found.drawings = found.each(read, documents)


def _places(document: Document, labels: list[str], order: list[int]) -> list[int]:
    """Where in this file each stage's layer is."""
    keys, wanted = [key_of(name) for name in document.names], [key_of(labels[index]) for index in order]
    is_whole = len(keys) == len(labels)
    if len(labels) == 1 or (len(set(keys)) == len(keys) and set(wanted) <= set(keys)):
        if len(labels) == 1 or is_whole or len(order) < len(labels):
            return [keys.index(key) if key in keys else 0 for key in wanted]
    if is_whole:
        return order
    raise ParadeError(
        f"{document.path}: its layers are {', '.join(document.names) or 'merged'}, but the others have "
        f"{', '.join(labels)}. Give it one visible layer or group for each stage."
    )


def _read_table(found: Survey, folder: Path, table: Table, shelf: Shelf, wanted: Sequence[str]) -> None:
    """One file a stage."""
    found.layout, labels = table.layout, table.stages
    found.notes += table.notes
    if len(labels) > MAX_STAGES:
        raise ParadeError(f"{folder}: its names give over {MAX_STAGES} stages. {LAYOUT}")
    given = chosen_order(folder, labels, wanted) if wanted else named_order(labels)
    columns = given or list(range(len(labels)))
    found.notes += _left_out(labels, columns)

    def pages_of(row: int) -> tuple[int, dict[int, Page]]:
        files = table.files[row]
        for column in columns:
            if not files[column]:
                raise _missing(table, row, column)
        return row, {n: shelf.page(path) for n, path in enumerate(files) if path and n in columns}

    rows = found.each(pages_of, range(len(table.drawings)))
    shelf.page.cache_clear()
    sample = [pages for _, pages in rows[:SAMPLE]]
    if not sample:
        return
    papers = [column for column in columns if len(sample) > 1 and all(p[column].is_blank for _, p in rows)]
    if 0 < len(papers) < len(columns) - 1:
        found.notes += [
            f"{labels[column]} is blank in every drawing, so it is taken as paper." for column in papers
        ]
        columns = [column for column in columns if column not in papers]
    if not given and len(columns) > 1:
        order, is_sure = order_by_ink([[pages[column] for column in columns] for pages in sample])
        columns = [columns[index] for index in order]
        if is_sure:
            found.notes.append("The stages' order follows from their ink.")
        elif is_first([[pages[column] for column in columns] for pages in sample]):
            found.doubts.append("The later layers' order is a guess. If it is wrong, give --stages.")
        else:
            raise ParadeError(
                f"{folder}: neither names nor ink show which layer was drawn first. Number them, "
                f"or give --stages with {', '.join(labels[column] for column in columns)} in order."
            )
    found.stages = stage_names([labels[column] for column in columns])
    alone = [False] + [
        bool(np.mean([shows_earlier(pages[a], pages[b]) for pages in sample]) < 0.5)
        for a, b in pairwise(columns)
    ]
    if any(alone):
        found.notes.append("Layers were saved alone, and are laid over one another.")

    def read(item: tuple[int, dict[int, Page]]) -> Drawing:
        # Taken out, so that the pages of all the drawings are not held beside their stages.
        name, pages = table.drawings[item[0]], [item[1].pop(column) for column in columns]
        stages, is_aligned = stages_of(pages, alone)
        for stage, each in zip(found.stages, pages, strict=True):
            found.uses[each.path] = Use(name, [stage], _photo_note(each) + ["aligned"] * is_aligned)
        return Drawing(name, stages)

    found.drawings = found.each(read, rows)


def _missing(table: Table, row: int, column: int) -> ParadeError:
    example = next(path for path in table.files[row] if path)
    other = next(path for files in table.files if (path := files[column]))
    if table.layout == "a folder for each stage":
        return ParadeError(
            f"{other.parent / example.name}: this stage is missing. Add it, or remove {example}."
        )
    return ParadeError(
        f"{example}: its {table.stages[column] or 'first'} stage is missing. "
        f"Add one like {other}, or remove this drawing."
    )


def _left_out(labels: Sequence[str], order: Sequence[int]) -> list[str]:
    return [
        f"{label} is not in --stages, and is left out." for i, label in enumerate(labels) if i not in order
    ]


def _photo_note(page: Page) -> list[str]:
    return ["photo or scan, light flattened"] if page.is_photo else []
