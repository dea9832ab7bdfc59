"""Take the studio's screenshots: python docs/pictures/studio.py DRAGON_MODEL"""

import io
import shutil
import sys
import tempfile
from pathlib import Path
from threading import Thread

import numpy as np
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

import parade
from parade.ink.folder import read_sketch
from parade.studio.desk import Studio
from parade.studio.intake import opened
from parade.studio.server import server

HERE = Path(__file__).parent


def shot(page: Page) -> Image.Image:
    page.wait_for_timeout(1000)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def save(image: Image.Image, name: str) -> None:
    image.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(
        HERE / name, optimize=True
    )


def finish(page: Page) -> None:
    """A bundled sketch's lines are drawn on the pad with the mouse."""
    sketch = read_sketch(parade.bundled_sketches("dragon")[1])
    expect(page.get_by_label("Pen width")).not_to_have_value("8")
    box, layer = page.locator("canvas").bounding_box(), sketch.layers[0]
    for path in [*layer.strokes.paths, *(fill.rings[0] for fill in layer.fills)]:
        points = np.vstack([path[::3], path[-1:]]) * box["width"] / max(sketch.size) + (box["x"], box["y"])
        page.mouse.move(*points[0].tolist())
        page.mouse.down()
        for point in points.tolist():
            page.mouse.move(*point)
        page.mouse.up()
    page.get_by_role("button", name="Finish it").click()
    save(shot(page), "studio.png")


def tablet(page: Page) -> None:
    page.set_viewport_size({"width": 820, "height": 1180})
    sheet = Image.new("RGB", (3 * 840 - 20, 1180), "white")
    for number, step in enumerate(("Vary", "Parade", "Wallpaper")):
        page.get_by_role("link", name=step, exact=True).click()
        if step == "Vary":
            page.get_by_role("slider", name="Tall").fill("0.5")
        elif step == "Parade":
            for kept in (2, 4, 6):
                page.get_by_role("button", name=f"Keep character {kept}", exact=True).click()
        else:
            page.get_by_label("nursery").check()
        sheet.paste(shot(page), (840 * number, 0))
    save(sheet.reduce(2), "studio-tablet.png")


def main() -> None:
    expect.set_options(timeout=120_000)
    with tempfile.TemporaryDirectory() as work, sync_playwright() as driver:
        studio = Studio(work)
        shutil.copytree(sys.argv[1], opened(studio.root, "dragon").model)
        listening = server(studio, 0)
        Thread(target=listening.run, daemon=True).start()
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"http://127.0.0.1:{listening.effective_port}/?character=dragon#finish")
        finish(page)
        tablet(page)


if __name__ == "__main__":
    main()
