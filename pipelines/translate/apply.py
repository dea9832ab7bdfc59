"""`parade translate apply`: pictures and films in many styles."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from parade.errors import ParadeError
from parade.ink.files import write_png
from parade.ink.geometry import Array
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet, thumbnail
from parade.pipelines.films import Film, write_film
from parade.pipelines.output import require_free, results
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.translate import MAX_STYLES, STYLES, TranslateSettings
from parade.pipelines.translate.domains import files_of
from parade.pipelines.translate.framing import Framing
from parade.pipelines.translate.model import Translator, blended, random_styles

LOOP_FPS = 12
MAX_FILM_PIXELS = 500_000_000
SHEET, CELL = 12, 128
"""The preview shows this many inputs and styles, each this many pixels wide."""


def translate(
    model: Translator | str | Path,
    out: str | Path,
    *sources: str | Path,
    like: Sequence[str | Path] = (),
    settings: TranslateSettings | None = None,
    force: bool = False,
    report: Report = ignore,
) -> list[Path]:
    """Write each picture, animation or video in each style, as `<its name>-<number>`, and return the paths.

    The styles are those of the pictures in `like` and then the random ones, the same for every source.
    """
    out, settings = Path(out), settings or TranslateSettings()
    require_free(out, force)
    model = model if isinstance(model, Translator) else Translator.load(model)
    films = _films(files_of(sources, int(settings.reverse)), settings.fps)
    framings = [Framing.of(film.frames(), model.settings.plan.crop, film.path) for film in films]
    references = files_of([like] if isinstance(like, str | Path) else like, 1 - settings.reverse)
    n = settings.n or (0 if references else 1 if any(film.fps for film in films) else STYLES)
    count = (len(references) + n - 1) * (settings.between + 1) + 1
    if count > MAX_STYLES:
        raise ParadeError(f"That is {count:,} styles, and {MAX_STYLES:,} is the most. Lower -n or --between.")
    for film, framing in zip(films, framings, strict=True):
        frames = film.count if film.fps else 2 * count if settings.film else 1
        if frames * np.prod(framing.size_at(model.side_for(framing, settings))) > MAX_FILM_PIXELS:
            raise ParadeError(f"{film.path}: the result would be over 500 megapixels in all. Lower --size.")
    codes = [model.style_of(path, settings.reverse) for path in references]
    styles = blended(np.array([*codes, *random_styles(n, settings.seed, settings.first)]), settings.between)

    done, total = 0, count * sum(film.count for film in films)
    sheet: list[Picture] = []

    def versions(film: Film, framing: Framing, chosen: Array) -> Iterator[Picture]:
        nonlocal done
        for frame in film.frames():
            for picture in model.versions(frame, framing, chosen, settings):
                done += 1
                report(Progress("Translating", done / total))
                yield picture

    origin = {"model": model.run[:12], "settings": asdict(settings)}
    with results(out, force, [*sources, *references, *(film.path for film in films)]) as folder:
        for film, framing in zip(films, framings, strict=True):
            names = [f"{film.path.stem}-{settings.first + number:03}" for number in range(count)]
            row = [thumbnail(next(iter(film.frames())), CELL)]
            if film.fps:
                suffix = settings.film or ("mp4" if film.is_video else "gif")
                for name, style in zip(names, styles, strict=True):
                    pictures = list(versions(film, framing, style[None]))
                    write_film(folder / f"{name}.{suffix}", pictures, film.fps, origin)
                    row.append(thumbnail(pictures[0], CELL))
            elif settings.film:
                pictures = list(versions(film, framing, styles))
                loop = pictures + pictures[-2:0:-1]
                write_film(folder / f"{film.path.stem}.{settings.film}", loop, LOOP_FPS, origin)
                row += [thumbnail(picture, CELL) for picture in pictures]
            else:
                for name, picture in zip(names, versions(film, framing, styles), strict=True):
                    write_png(folder / f"{name}.png", picture)
                    row.append(thumbnail(picture, CELL))
            row = row[: 1 + SHEET]
            sheet += row if len(sheet) < SHEET * len(row) else []
        written = sorted(out / path.name for path in folder.iterdir())
        write_png(folder / "preview" / "sheet.png", contact_sheet(sheet, len(row), CELL))
    return written


def _films(paths: list[Path], fps: int | None) -> list[Film]:
    if not paths:
        raise ParadeError("There is nothing to translate. Give pictures, or a folder that has some.")
    films = [Film.of(path) for path in paths]
    if fps:
        for film in (film for film in films if film.fps):
            raise ParadeError(f"{film.path}: this film has its own rate. Leave --fps out.")
        return [Film.of_stills(paths, fps)]
    stems: dict[str, Path] = {}
    for path in paths:
        if (other := stems.setdefault(path.stem.casefold(), path)) is not path:
            raise ParadeError(f"{path}: its results would have the names of those of {other}. Rename one.")
    return films
