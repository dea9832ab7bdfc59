"""The whole job: warped variations at once, then a model, new characters, a parade and a gallery."""

from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from parade.ink.drawing import Character
from parade.ink.files import write_png
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet, procession, thumbnail
from parade.pipelines.claims import claimed, sweep
from parade.pipelines.course import trainable
from parade.pipelines.output import require_free, results
from parade.pipelines.progress import Progress, Report, counted, ignore
from parade.pipelines.settings.train import TrainSettings
from parade.pipelines.settings.vary import VARIATIONS, VarySettings
from parade.pipelines.sources import Source
from parade.pipelines.train import train
from parade.pipelines.vary import SHEET, variation

IN_PARADE = 48
"""The parade picture shows the first this many."""


def make(
    source: Source,
    out: str | Path | None = None,
    settings: TrainSettings | None = None,
    *,
    n: int = VARIATIONS,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    report: Report = ignore,
) -> Path:
    """Fill `out` (by default `<character>-parade`) and return its gallery page.

    After an interruption, the same call resumes. `workers` and `cluster` are those of `train`.
    """
    settings = settings or TrainSettings()
    wanted, character = VarySettings(settings.seed, n), trainable(source)
    folder = Path(out or f"{character.name}-parade")
    with claimed(folder):
        ours = ["model", "preview"] if (folder / "model").is_dir() else []
        require_free(folder, force, ours)

        (folder / "model").mkdir(parents=True, exist_ok=True)
        sweep(folder / "preview")
        warped = [
            variation(character, n, VarySettings(wanted.seed, size=320)).stages[-1] for n in range(SHEET)
        ]
        write_png(folder / "preview/warps.png", contact_sheet(warped, 6, 320))
        report(
            Progress("Warping", 1, f"Warped variations, to look at meanwhile: {folder / 'preview/warps.png'}")
        )

        model = train(
            character,
            folder / "model",
            settings,
            workers=workers,
            cluster=cluster,
            force=force,
            report=report,
        )
        with results(folder, force, [source], ours=["model", "preview"]) as scratch:
            names = []
            marching: list[Picture] = []
            for finished in counted(model.draw(n=n, seed=wanted.seed), n, "Drawing", report):
                finished.save(scratch / "variations" / f"{finished.name}.png")
                names.append(finished.name)
                if len(marching) < IN_PARADE:
                    marching.append(thumbnail(finished.picture, 512))
            write_png(scratch / "parade.png", procession(marching))
            (scratch / "index.html").write_text(_gallery(character, names), "utf-8")
    return folder / "index.html"


def _gallery(character: Character, names: list[str]) -> str:
    item = '<li><a href="variations/{0}.png"><img src="variations/{0}.png" alt="" loading="lazy">{1}</a></li>'
    summary = (
        f"{len(names)} new characters from {len(character.drawings)} drawings: {', '.join(character.stages)}."
    )
    return Template(Path(__file__).with_name("gallery.html").read_text("utf-8")).substitute(
        title=escape(f"The {character.name} parade"),
        summary=escape(summary),
        items="\n".join(item.format(quote(name), escape(name)) for name in names),
    )
