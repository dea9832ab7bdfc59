"""The requests of the first screen: which characters there are, and starting another."""

from typing import Any

from flask import Blueprint, Response, current_app, request

from parade.pipelines.settings.files import PALETTES, require_choice
from parade.pipelines.settings.scene import REPEATS
from parade.pipelines.sources import BUNDLE, BUNDLED
from parade.studio import intake
from parade.studio.desk import Studio
from parade.studio.folder import Folder, characters_in, listed
from parade.studio.guard import MAX_UPLOAD
from parade.studio.originals import Originals
from parade.studio.pictures import small

home = Blueprint("home", __name__, url_prefix="/api")


def studio() -> Studio:
    found: Studio = current_app.extensions["studio"]
    return found


@home.get("/studio")
def overview() -> dict[str, Any]:
    return {
        "folder": str(studio().root),
        "characters": [_card(folder) for folder in characters_in(studio().root)],
        "bundled": BUNDLED,
        "palettes": PALETTES,
        "repeats": REPEATS,
        "steps": studio().settings.plan.steps,
        "seed": studio().settings.seed,
        "max_upload": MAX_UPLOAD,
    }


@home.get("/bundled/<name>")
def cover(name: str) -> Response:
    require_choice("character", name, BUNDLED)
    return small(listed(listed(BUNDLE / name)[-1])[0])


@home.post("/characters")
def create() -> dict[str, Any]:
    """From a `bundled` character, from `files`, or empty, with only its `stages`."""
    root, name, stages = studio().root, request.form.get("name", ""), request.form.get("stages", "")
    notes: list[str] = []
    with studio().writing:
        if bundled := request.form.get("bundled"):
            require_choice("character", bundled, BUNDLED)
            folder = intake.opened(root, BUNDLE / bundled)
        elif request.files:
            with intake.received(request.files.getlist("files"), root) as scratch:
                character, notes = intake.read_upload(scratch, stages)
            folder = intake.create(root, name or character.name, character)
        else:
            folder = intake.create_blank(root, name, stages)
    if notes:
        folder.remember("page", {"remarks": [*map(studio().reworded, notes)]})
    return {"name": folder.name}


def _card(folder: Folder) -> dict[str, Any]:
    return {"name": folder.name, "drawings": [path.name for path in Originals(folder).files]}
