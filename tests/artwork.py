"""The beetles as artists would hand them in: in layered files, and photographed."""

import zipfile
from io import BytesIO

import cv2
import numpy as np
from doodles import STAGES, beetle_paths, picture
from PIL import Image

from parade.ink.picture import ink_of


def layers(seed, **how):
    """Each layer alone, on white."""
    return [picture(paths, **how) for paths in beetle_paths(seed)]


def clear(grey, colour=(0, 0, 0)):
    return np.dstack([np.full((*grey.shape, 3), colour, np.uint8), 255 - grey])


def cropped(rgba):
    x, y, width, height = cv2.boundingRect(rgba[..., 3].copy())
    return rgba[y : y + height, x : x + width], x, y


def png(pixels):
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def ora(path, items, size=256):
    """Items from the bottom up: (name, RGBA or a list of items, attributes)."""
    with zipfile.ZipFile(path, "w") as archive:

        def node(name, content, attributes=""):
            if isinstance(content, list):
                return f'<stack name="{name}" {attributes}>{"".join(node(*i) for i in content[::-1])}</stack>'
            pixels, x, y = cropped(content)
            source = f"data/{len(archive.namelist())}.png"
            archive.writestr(source, png(pixels))
            return f'<layer name="{name}" src="{source}" x="{x}" y="{y}" {attributes}/>'

        archive.writestr("mimetype", "image/openraster")
        archive.writestr("stack.xml", f'<image w="{size}" h="{size}">{node("root", items)}</image>')
    return path


def psd(path, items, size=256):
    from psd_tools import PSDImage

    def add(parent, name, content, attributes=""):
        if isinstance(content, list):
            layer = image.create_group(name=name)
            for item in content:
                add(layer, *item)
        else:
            pixels, x, y = cropped(content)
            layer = image.create_pixel_layer(Image.fromarray(pixels), name=name, left=x, top=y)
        layer.visible = "hidden" not in attributes
        parent.append(layer)

    image = PSDImage.new("RGBA", (size, size))
    for item in items:
        add(image, *item)
    image.save(path)
    return path


def svg(seed, extra="", names=STAGES):
    groups = "\n".join(
        f'<g id="{name}">'
        + "".join(f'<polyline points="{" ".join(f"{x:.2f},{y:.2f}" for x, y in path)}"/>' for path in paths)
        + "</g>"
        for name, paths in zip(names, beetle_paths(seed), strict=True)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="256" '
        'height="256" fill="none" stroke="black" stroke-width="4" stroke-linejoin="round" '
        f'stroke-linecap="round">\n{extra}\n{groups}\n</svg>'
    )


def photographed(grey, seed, side=640, turn=0.0, table=True):
    """On cream paper, askew, under a lamp and a shadow, with grain. Also the map from drawing to photo."""
    rng = np.random.default_rng(seed)
    square = np.float32([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    corners = square * rng.uniform(0.36, 0.44) + rng.uniform(-0.025, 0.025, (4, 2))
    angle = np.radians(turn + rng.uniform(-7, 7))
    corners = corners @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    matrix = cv2.getPerspectiveTransform((square + 1) / 2 * len(grey), np.float32((corners + 0.5) * side))
    paper = (236, 228, 210)
    sheet = (np.float32(0.15 + 0.85 * grey / 255)[..., None] * paper).astype(np.uint8)
    scene = cv2.warpPerspective(sheet, matrix, (side, side), borderValue=(120, 80, 45) if table else paper)
    y, x = np.ogrid[0 : 1 : side * 1j, 0 : 1 : side * 1j]
    light = (1 - 0.45 * np.hypot(x - rng.random(), y - 0.2) ** 2) * (
        0.86 + 0.14 * np.tanh((x + y - 0.8) * 25)
    )
    grain = 4 * rng.standard_normal((side, side, 1), np.float32)
    return (scene * light[..., None].astype(np.float32) + grain).clip(0, 255).astype(np.uint8), matrix


def ink_gap(found, truth):
    """The ink that differs between two lists of pictures, as a share of the true ink; the worst pair's."""
    pairs = [(ink_of(a), ink_of(b)) for a, b in zip(found, truth, strict=True)]
    return max(np.abs(a - b).sum() / b.sum() for a, b in pairs)
