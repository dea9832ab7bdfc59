"""How long the studio's page takes to answer, idle and while it trains. Run it on a quiet Linux machine.

Times are taken in headless Chromium, from a control's event until its pictures are decoded.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import Page, expect, sync_playwright

import parade

SLIDE = """async ([name, value]) => {
    const slider = document.querySelector("#shape").elements[name], began = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    return until("#variations", began);
}"""
FINISH = """async (sketch) => {
    const input = document.querySelector("#sketch-file"), files = new DataTransfer();
    files.items.add(new File([new Uint8Array(sketch)], "sketch.png"));
    input.files = files.files;
    const began = performance.now();
    input.dispatchEvent(new Event("change"));
    return until("#layers", began);
}"""
UNTIL = """window.until = async (selector, began) => {
    const area = document.querySelector(selector);
    const changes = { subtree: true, childList: true, attributeFilter: ["src"] };
    await new Promise((resolve) => new MutationObserver(resolve).observe(area, changes));
    await Promise.all([...area.querySelectorAll("img")].map((image) => image.decode()));
    return performance.now() - began;
}"""


def cpu_ms(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return 1000 * (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def measure(page: Page, pid: int, label: str, script: str, inputs: list[object]) -> None:
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    before = cpu_ms(pid)
    times = [page.evaluate(script, given) for given in inputs]
    cpu = (cpu_ms(pid) - before) / len(inputs)
    print(f"| {label} | {np.median(times):.0f} | {max(times):.0f} | {cpu:.0f} |", flush=True)


def walk(page: Page, pid: int, sketches: list[Path], when: str) -> None:
    page.get_by_role("link", name="Vary").click()
    expect(page.locator("#variations img")).to_have_count(12)
    moves = [
        [name, value] for value in (0.3, 0.8, 0) for name in ("tall", "fat", "curvy", "shaky", "learned")
    ]
    measure(page, pid, f"A slider updates 12 variations, {when}", SLIDE, moves)
    with page.expect_response("**/api/characters/*/?"):
        page.get_by_role("link", name="Finish").click()
    expect(page.locator("#finish")).to_be_visible()
    measure(page, pid, f"A new sketch is finished, {when}", FINISH, [list(s.read_bytes()) for s in sketches])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("character", help="a bundled character's name")
    parser.add_argument("model", type=Path, help="its model's folder, such as giraffe-parade/model")
    options = parser.parse_args()
    expect.set_options(timeout=300_000)
    with tempfile.TemporaryDirectory() as work, sync_playwright() as driver:
        # Mirrored, the three sketches are new again for the second round.
        sketches, mirrored = parade.bundled_sketches(options.character), []
        for sketch in sketches:
            mirrored.append(Path(work, sketch.name))
            ImageOps.mirror(Image.open(sketch)).save(mirrored[-1])
        flags = ["-o", work, "--port", "0", "--no-browser"]
        command = [sys.executable, "-m", "parade", "studio", options.character, *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
            try:
                address = studio.stdout.readline().split()[-1]
                shutil.copytree(options.model, Path(work, options.character, "model"))
                page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.add_init_script(UNTIL)
                page.on("dialog", lambda dialog: dialog.accept())
                page.goto(address + "#vary")
                print("| in the page | median, ms | worst, ms | server's CPU, mean ms |\n|---|---|---|---|")
                walk(page, studio.pid, sketches, "idle")
                page.get_by_role("link", name="Train").click()
                page.get_by_role("button", name="Train again").click()
                expect(page.locator("#left")).to_contain_text("left")
                walk(page, studio.pid, mirrored, "while training")
                page.request.delete(f"{address.partition('?')[0]}api/characters/{options.character}/training")
            finally:
                studio.terminate()


if __name__ == "__main__":
    main()
