"""`parade style`: a picture, a folder of them or an animation in, and the same styled out."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from PIL import Image

from parade.errors import ParadeError, Stopped
from parade.ink.export.film import encode_gif, encode_webp
from parade.ink.export.raster import encode_print, srgb_profile
from parade.ink.files import read_picture
from parade.ink.picture import Picture, channels, narrowed
from parade.ink.reading.names import stem_of
from parade.pipelines.films import Film
from parade.pipelines.output import result_files, results
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.settings.scene import MAX_FILM
from parade.pipelines.settings.style import USUAL_SIZE, StyleSettings
from parade.pipelines.sources import expanded
from parade.pipelines.style.stylist import Stylist

FILMS = {".gif": encode_gif, ".webp": encode_webp}
STILLS = (".png", ".jpg", ".jpeg")


def style(
    content: str | Path,
    styles: Sequence[str | Path] | str | Path,
    out: str | Path,
    settings: StyleSettings | None = None,
    force: bool = False,
    report: Report = ignore,
) -> list[Path]:
    """Paint `content` in a style, or in a blend of several, and return the files written.

    A picture goes to a PNG or JPEG file, a folder to a folder, and an animation to a GIF or WebP file.
    On Ctrl-C, the work so far is saved, and `Stopped`, a KeyboardInterrupt, says what that is.
    """
    content, out, paintings = Path(content), Path(out), picture_paths(styles)
    settings = settings or StyleSettings()
    inputs = [content, *paintings, settings.decoder, settings.weights]
    job = _Job(Stylist(*paintings, settings=settings, report=report), report)
    origin = {"command": "style", "styles": [path.name for path in paintings], **asdict(settings)}
    origin |= {name: Path(getattr(settings, name)).name for name in ("decoder", "weights")}
    written, suffix = [out], out.suffix.lower()
    if content.is_dir():
        sources = picture_paths(content)
        with results(out, force, [*sources, *inputs[1:]]) as scratch:
            for source in sources:
                read_picture(source)
            written = []
            for picture in job.pictures(((read_picture(path), path) for path in sources), len(sources)):
                written.append(out / f"{stem_of(sources[len(written)])}.png")
                (scratch / written[-1].name).write_bytes(
                    encode_print(Image.fromarray(picture), settings.dpi, origin)
                )
    elif suffix in FILMS:
        with result_files([out], force, inputs) as (partial,):
            held, fps = _frames(content, settings.size or USUAL_SIZE)
            styled = job.pictures(((narrowed(same[0]), content) for same in held), len(held), is_film=True)
            images = [Image.fromarray(new) for new, same in zip(styled, held, strict=False) for _ in same]
            partial.write_bytes(FILMS[suffix](images, fps, origin))
    elif suffix in STILLS:
        with result_files([out], force, inputs) as (partial,):
            picture = read_picture(content)
            if suffix != ".png" and channels(picture) == 4:
                raise ParadeError(f"{out}: JPEG cannot keep the content's transparency. Give a .png name.")
            (image,) = map(Image.fromarray, job.pictures(iter([(picture, content)]), 1))
            if suffix == ".png":
                partial.write_bytes(encode_print(image, settings.dpi, origin))
            else:
                image.save(partial, "JPEG", quality=95, dpi=(settings.dpi,) * 2, icc_profile=srgb_profile())
    else:
        raise ParadeError(
            f"{out}: give a name that ends in .png or .jpg or, for an animation, .gif or .webp."
        )
    if job.stopped is not None:
        raise Stopped(f"Stopped at {job.stopped:.0%}. The work so far is saved in {out}.")
    return written


def picture_paths(given: Sequence[str | Path] | str | Path) -> list[Path]:
    """The files, with each folder replaced by its pictures."""
    return [Path(str(path)) for path in expanded((given,) if isinstance(given, str | Path) else tuple(given))]


class _Job:
    def __init__(self, stylist: Stylist, report: Report) -> None:
        self._stylist, self._report = stylist, report
        self.stopped: float | None = None
        """The share that was done at Ctrl-C."""

    def pictures(
        self, sources: Iterator[tuple[Picture, Path]], count: int, is_film: bool = False
    ) -> Iterator[Picture]:
        """Each one styled. After Ctrl-C, the one in hand as far as it got, and no more."""
        number, draft, done = 0, None, 0.0
        try:
            for picture, path in sources:
                for draft in self._stylist.drafts(picture, path, is_film):
                    done = (number + draft.done) / count
                    self._report(Progress("Styling", done))
                if draft:
                    yield draft.picture
                number, draft = number + 1, None
        except KeyboardInterrupt:
            if not number and not draft:
                raise Stopped("Stopped before the first step, so nothing was saved.") from None
            self.stopped = done
            if draft:
                yield draft.picture


def _frames(path: Path, size: int) -> tuple[list[list[Picture]], float]:
    """A film's frames, each with its repeats, and how many go to a second. A still is one frame."""
    film = Film.of(path)
    height, width = next(iter(film.frames())).shape[:2]
    if film.count * width * height * max(1, size / max(width, height)) ** 2 > MAX_FILM:
        raise ParadeError(
            f"{path}: its frames come to over {MAX_FILM // 10**6} megapixels. Shorten or reduce it."
        )
    return [list(same) for _, same in groupby(film.frames(), id)], film.fps or 1
