"""The requests about one character, in the order of the page's steps."""

from base64 import b64encode
from dataclasses import replace
from io import BytesIO
from typing import Any

from flask import Blueprint, Response, request, send_file

from parade.errors import ParadeError
from parade.ink.picture import flattened
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.files import FORMATS, FileSettings
from parade.pipelines.settings.scene import WallpaperSettings
from parade.pipelines.settings.vary import VarySettings
from parade.pipelines.sources import BUNDLED, bundled_sketches
from parade.studio import intake
from parade.studio.asked import TRAIN, VARY, WALL, asked, wish
from parade.studio.desk import Desk
from parade.studio.figures import Wish
from parade.studio.folder import named, stamp
from parade.studio.home import studio
from parade.studio.pictures import png, small

SHEET = 12
"""How many variations follow the sliders."""

Json = dict[str, Any]
routes = Blueprint("character", __name__, url_prefix="/api/characters/<desk>")


@routes.url_value_preprocessor
def _find_desk(endpoint: str | None, values: Json | None) -> None:
    if values:
        values["desk"] = studio().desk(values["desk"])


@routes.get("/")
def summary(desk: Desk) -> Json:
    return {
        "stages": desk.folder.stages,
        "drawings": [path.name for path in desk.originals.files],
        "stamp": stamp(desk.folder.drawings),
        "model": desk.figures.stamp,
        "has_samples": desk.folder.name in BUNDLED,
    }


@routes.get("/page")
def recall_page(desk: Desk) -> Json:
    """The page's own memory: its controls, and the strokes of unfinished drawings."""
    return desk.folder.recalled("page")


@routes.patch("/page")
def remember_page(desk: Desk) -> Json:
    """Only what changed is sent, so that a second tab does not undo the work of the first."""
    if not isinstance(request.json, dict):
        raise ParadeError("The page's memory must be a JSON object.")
    with desk.remembering:
        desk.folder.remember("page", desk.folder.recalled("page") | request.json)
    return {}


@routes.post("/drawings")
def add_drawings(desk: Desk) -> Json:
    with studio().writing, intake.received(request.files.getlist("files"), studio().root) as scratch:
        character, notes = intake.read_upload(scratch, request.form.get("stages", ""))
        intake.add(desk.folder, character)
    return {"added": len(character.drawings), "notes": [*map(studio().reworded, notes)]}


@routes.route("/drawings/<name>", methods=["GET", "DELETE"])
def drawing(desk: Desk, name: str) -> Response | Json:
    path = named([desk.folder.drawings, *desk.folder.stage_folders][-1], name)
    if request.method != "DELETE":
        return small(path)
    with studio().writing:
        intake.remove(desk.folder, path)
    return {}


@routes.get("/check")
def check(desk: Desk) -> Json:
    checked = desk.originals.checked()
    remarks = {kind: getattr(checked, kind) for kind in ("problems", "warnings", "notes")}
    return {"drawings": checked.drawings} | {
        kind: [studio().reworded(line) for line in lines] for kind, lines in remarks.items()
    }


@routes.get("/check.png")
def check_sheet(desk: Desk) -> Response:
    desk.originals.checked()
    return send_file(desk.originals.sheet)


@routes.get("/kit")
def kit(desk: Desk) -> Json:
    return desk.originals.kit()


@routes.get("/variations")
def variations(desk: Desk) -> Json:
    made = desk.originals.variations(VarySettings(**asked(VARY)), range(SHEET))
    return {"pictures": ["data:image/png;base64," + b64encode(content).decode() for content in made]}


@routes.get("/variations/<int:number>")
def variation(desk: Desk, number: int) -> Response:
    (made,) = desk.originals.variations(VarySettings(**asked(VARY)), range(number, number + 1))
    return _download(made, f"{desk.folder.name}-{number:04}.png")


@routes.route("/training", methods=["GET", "POST", "DELETE"])
def training(desk: Desk) -> Json:
    if request.method == "POST":
        desk.training.start(replace(studio().settings, **asked(TRAIN)))
    elif request.method == "DELETE":
        desk.training.stop()
    status = desk.training.status()
    return status | {"error": studio().reworded(status["error"])}


@routes.get("/training/<name>")
def training_preview(desk: Desk, name: str) -> Response:
    return send_file(named(desk.folder.model / "preview", name))


@routes.get("/model")
def model(desk: Desk) -> Json:
    """Also draws one figure, so that the networks are ready by the time that a sketch is."""
    desk.figures.finished(Wish("", DrawSettings(size=64)))
    return {"stages": desk.figures.model().stages}


@routes.post("/sketches")
def add_sketch(desk: Desk) -> Json:
    """From one of `files`, or the bundled character's `sample` of this number."""
    if (sample := request.form.get("sample", type=int)) is not None:
        samples = bundled_sketches(desk.folder.name)
        return {"sketch": desk.figures.add_sketch(samples[sample % len(samples)])}
    with intake.received(request.files.getlist("files")[:1], studio().root) as scratch:
        return {"sketch": desk.figures.add_sketch(next(p for p in scratch.rglob("*") if p.is_file()))}


@routes.get("/sketches/<name>")
def sketch(desk: Desk, name: str) -> Response:
    return send_file(named(desk.folder.sketches, name))


@routes.get("/figure")
def figure(desk: Desk) -> Response:
    """As a file in a `format`; or else to look at, with only the first `count` new layers if given."""
    wanted = wish()
    if kind := request.args.get("format"):
        content = desk.figures.finished(wanted).encoded(FileSettings(format=kind))
        return _download(content, desk.figures.name_of(wanted) + FORMATS[kind])
    response = png(flattened(desk.figures.stage(wanted, request.args.get("count", type=int))))
    response.headers["Figure-Mark"] = desk.figures.mark_of(wanted)
    return response


@routes.route("/favourites", methods=["GET", "POST"])
def favourites(desk: Desk) -> Json:
    if request.method == "POST":
        as_drawn = request.form.get("as_drawn")
        return {"name": desk.figures.keep_sketch(as_drawn) if as_drawn else desk.figures.keep(wish())}
    return {"favourites": desk.figures.favourites()}


@routes.route("/favourites/<name>", methods=["GET", "DELETE"])
def favourite(desk: Desk, name: str) -> Response | Json:
    path = named(desk.folder.favourites, name)
    if request.method != "DELETE":
        return send_file(path, as_attachment=True) if "format" in request.args else small(path)
    with studio().writing:
        desk.folder.discard([path])
    return {}


@routes.route("/wallpaper", methods=["GET", "POST"])
def wallpaper(desk: Desk) -> Response:
    source, settings = request.values.get("source", ""), WallpaperSettings(**asked(WALL))
    if request.method != "POST":
        return png(desk.walls.tile(source, settings))
    return send_file(
        desk.walls.printed(source, settings, request.values.get("format", "")), as_attachment=True
    )


def _download(content: bytes, name: str) -> Response:
    return send_file(BytesIO(content), as_attachment=True, download_name=name)
