"""What a character's file says of how it was made. `like.py` draws it again from that."""

from dataclasses import fields
from pathlib import PureWindowsPath

from parade.ink.export.origin import Origin
from parade.pipelines.settings.files import ColourSettings, FileSettings
from parade.pipelines.settings.vary import without_folders

COLOURS = [field.name for field in fields(ColourSettings) if field.name != "seed"]


def recorded(origin: Origin, settings: FileSettings) -> Origin:
    """The origin without the user's folders, and without what depends on the rest of the batch."""
    drawn, sketch = without_folders(origin["settings"]), origin["sketch"]
    is_varied = drawn.pop("n") is not None or not sketch
    del drawn["first"]
    return origin | {
        "sketch": sketch and PureWindowsPath(sketch).name,
        "varied": is_varied,
        "settings": drawn,
        "colours": {name: getattr(settings, name) for name in COLOURS if getattr(settings, name)},
        "print": {"dpi": settings.dpi, "print_size": settings.print_size, "border": settings.border},
    }
