"""The six steps in Chromium, against `parade studio`, with one model that is trained through the page."""

import base64
import io
import re
import shutil
import time
from dataclasses import replace

import numpy as np
import pytest
from doodles import STAGES, beetle_paths, closed_shapes, contents, opened, oval, picture, save, share_near
from PIL import Image
from playwright.sync_api import expect

import parade
from parade.cli.main import main
from parade.pipelines.checkpoint import Checkpoint

PIXELS = """image => image.decode().then(() => {
    const canvas = Object.assign(document.createElement("canvas"), {
        width: image.naturalWidth, height: image.naturalHeight });
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
})"""


def grey(source):
    return np.array(Image.open(source).convert("L"))


def seen(image):
    return grey(io.BytesIO(base64.b64decode(image.evaluate(PIXELS).partition(",")[2])))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """With the keyboard, as everything but drawing is done here. It waits for the outcome."""
    button(page, name).press("Enter")
    settle(page)


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def visit(page, served, name, step):
    page.goto(f"{served.address}?character={name}#{step}")
    expect(page.locator(f"section#{step}")).to_be_visible()
    settle(page)


def draw(page, paths, pointer="mouse"):
    """Strokes on the pad, in the doodles' 256 units, as the browser's own input events."""
    box, session = page.locator("canvas:visible").last.bounding_box(), page.context.new_cdp_session(page)
    for path in paths:
        points = np.array(path, float)[:: 1 + len(path) // 30] * box["width"] / 256 + (box["x"], box["y"])
        points = [*points, points[0] if len(path) > 30 else points[-1]]
        # Each corner is given twice, as a hand slows down there.
        points = np.repeat(points, 2 if len(path) < 30 else 1, axis=0)
        for number, (x, y) in enumerate(points.tolist()):
            phase = 0 if number == 0 else 2 if number == len(points) - 1 else 1
            if pointer == "touch":
                kind = ("touchStart", "touchMove", "touchEnd")[phase]
                touches = [{"x": x, "y": y}] * (phase < 2)
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
            else:
                kind = ("mousePressed", "mouseMoved", "mouseReleased")[phase]
                event = {"type": kind, "x": x, "y": y, "button": "left", "buttons": int(phase < 2)}
                session.send("Input.dispatchMouseEvent", event | {"pointerType": pointer, "clickCount": 1})


def fetch(page, name, folder):
    with page.expect_download() as started:
        press(page, name)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def assert_labelled(page):
    """By Chromium's own account of the page for screen readers."""
    roles = {"button", "link", "slider", "textbox", "spinbutton", "combobox", "checkbox", "radio"}
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    controls = [n for n in nodes if n.get("role", {}).get("value") in roles | {"ColorWell", "progressbar"}]
    assert len(controls) > 5
    assert [node for node in controls if not node["name"]["value"].strip()] == []
    assert page.locator("img:visible:not([alt]), [tabindex='-1']").count() == 0


def assert_same_lines(pixels, paths):
    wanted = picture(paths, scale=len(pixels) / 256, pen=8) < 128
    assert min(share_near(pixels < 128, wanted, 5), share_near(wanted, pixels < 128, 5)) > 0.98


@pytest.fixture(scope="module")
def beetle_folder(served, beetles):
    return shutil.copytree(beetles, served.root / "beetle/drawings").parent


@pytest.fixture
def trained(page, served, beetle_folder):
    """By the first test that needs it."""
    if not (beetle_folder / "model/model.json").exists():
        visit(page, served, "beetle", "train")
        press(page, "Train")
        expect(page.get_by_role("status")).to_have_text("Trained")
    return beetle_folder


def test_drawing_in_stages_with_mouse_pen_and_touch(page, served):
    name, (body, crest, spots) = "<img src=x> & #1", beetle_paths(3)
    page.goto(served.address)
    page.get_by_label("Name", exact=True).fill(name)
    assert_labelled(page)
    page.get_by_label("Stages, in order").fill("body, crest, spots, colour")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("img src=x & #1")
    press(page, "Draw the first")
    assert_labelled(page)
    draw(page, [*body, [(20, 20), (90, 20)]])
    page.keyboard.press("Control+z")
    press(page, "2. crest")
    faint = grey(io.BytesIO(page.locator("dialog canvas").screenshot()))
    assert 120 < faint.min() < 200
    draw(page, [*crest, [(20, 230), (60, 230)]], "pen")
    press(page, "Eraser")
    draw(page, [[(16, 230), (64, 230)], body[2]], "pen")
    press(page, "Add the drawing")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is drawn in spots")

    memory, deadline = served.root / "img src=x & #1/page.json", time.monotonic() + 60
    while memory.read_text().count("eraser") < 2 and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    page.reload()
    press(page, "Draw the first")
    press(page, "3. spots")
    draw(page, spots, "touch")
    press(page, "Clear")
    press(page, "Undo")
    press(page, "4. colour")
    press(page, "Fill")
    page.get_by_label("Colour", exact=True).last.fill("#64c8a0")
    draw(page, [[(120, 150)]])
    press(page, "Add the drawing")
    expect(page.locator("#check-sheet")).to_be_visible()

    (drawing,) = parade.load(served.root / "img src=x & #1/drawings").drawings
    for stage, paths in zip(drawing.stages, (body, body + crest, body + crest + spots), strict=False):
        assert_same_lines(stage[..., 0], paths)
    assert drawing.layers[-1].is_colouring
    assert [drawing.stages[-1][y, x].tolist() for x, y in ((480, 600), (9, 9))] == [
        [100, 200, 160],
        [255] * 3,
    ]


def test_a_bundled_character_opens_with_its_drawings(page, served):
    page.route("**/check?*", lambda route: route.abort())
    page.goto(served.address)
    button(page, "flower").press("Enter")
    expect(page.locator("#originals li")).to_have_count(9)
    copy, bundled = (parade.load(source) for source in (served.root / "flower/drawings", "flower"))
    assert copy.stages == bundled.stages
    assert np.array_equal(copy.drawings[8].stages, bundled.drawings[8].stages)


def test_own_files_are_checked_and_a_bad_drop_loses_nothing(page, served, beetles, tmp_path):
    source = shutil.copytree(beetles, tmp_path / "mine")
    for path in source.glob("*/b2.png"):
        path.rename(path.with_name("&lt;b&gt;.png"))
    page.goto(served.address)
    page.locator("#home [name=folder]").set_input_files(source)
    expect(page.locator("#remarks")).to_contain_text("With only 3 of them")
    expect(button(page, "Remove &lt;b&gt;")).to_be_attached()
    main(["check", str(source), "-o", str(tmp_path / "sheet.png")])
    assert np.array_equal(seen(page.locator("#check-sheet")), grey(tmp_path / "sheet.png"))
    assert_labelled(page)

    before = contents(served.root / "mine/drawings")
    dropped = page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['%PDF'], '<i>a.pdf')); return d }"
    )
    page.locator("#drawings").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.get_by_role("alert")).to_contain_text("<i>a.pdf: this is a PDF")
    assert contents(served.root / "mine/drawings") == before


def test_the_sheet_follows_the_sliders(page, served, beetle_folder):
    def sheet():
        settle(page)
        return [seen(image) < 128 for image in page.locator("#variations img").all()]

    def tallness(inks):
        return np.array([ink.any(1).sum() / ink.any(0).sum() for ink in inks])

    visit(page, served, "beetle", "vary")
    assert_labelled(page)
    plain = before = sheet()
    assert len({ink.tobytes() for ink in plain}) == 12
    for label in ("Tall", "Fat", "Curvy", "Shaky", "Novelty"):
        page.get_by_role("slider", name=label, exact=True).press("End")
        after = sheet()
        assert not any(map(np.array_equal, before, after))
        if label == "Tall":
            assert (tallness(after) > 1.1 * tallness(plain)).all()
        before = after
    page.keyboard.press("Enter")
    with page.expect_response("**/variations?*"):
        button(page, "Reset").press("Enter")
    assert np.array_equal(sheet(), plain)


def test_training_outlives_its_tab_stops_and_resumes(page, served, beetles):
    folder = shutil.copytree(beetles, served.root / "slow/drawings").parent
    visit(page, served, "slow", "train")
    page.get_by_label("Steps for each layer").fill("100000")
    press(page, "Train")
    page.get_by_role("link", name="Vary").press("Enter")
    expect(page.locator("#variations img")).to_have_count(12)
    expect(page.locator("#ticker")).to_contain_text("Training")
    page, closed = page.context.new_page(), page
    closed.close()
    visit(page, served, "slow", "train")
    expect(page.locator("#left")).to_contain_text("minutes left")
    assert seen(page.get_by_alt_text("Attempts at crest")).min() < 100
    press(page, "Stop")
    expect(page.get_by_role("status")).to_contain_text("Stopped")
    assert page.get_by_role("progressbar").evaluate("bar => bar.value") > 0
    assert_labelled(page)

    # A run that began again would not come up with this count.
    path = folder / "model/checkpoints/layer-1.npz"
    replace(Checkpoint.read(path), step=100_777).save(path)
    served.stop()
    served.start()
    visit(page, served, "slow", "train")
    press(page, "Go on")
    expect(page.locator("#notes")).to_contain_text("Trained crest for 100,777 steps")
    press(page, "Stop")


def test_the_command_line_takes_the_model_as_its_own(served, trained):
    notes, settings = [], parade.TrainSettings.from_toml(served.settings)
    parade.train(trained / "drawings", trained / "model", settings, report=notes.append)
    assert "already trained" in notes[0].note


def test_a_sketch_is_finished_rolled_again_and_corrected(page, served, trained, tmp_path):
    def stages():
        return [seen(image) for image in page.locator("#layers img").all()]

    body = beetle_paths(11)[0]
    visit(page, served, "beetle", "finish")
    page.get_by_label("Pen width").fill("9")
    draw(page, body, "pen")
    press(page, "Finish it")
    assert_labelled(page)
    first = stages()
    assert len(first) == len(STAGES)
    assert_same_lines(first[0], body)
    assert closed_shapes(first[2]) >= closed_shapes(first[1]) + 3 > closed_shapes(first[0]) + 3
    (sketch,) = (trained / "sketches").iterdir()
    assert np.array_equal(first[2], next(parade.Model.load(trained / "model").draw(sketch)).picture)

    press(page, "Roll spots again")
    expect(button(page, "Roll spots again")).to_be_focused()
    rolled = stages()
    assert [np.array_equal(*pair) for pair in zip(first, rolled, strict=True)] == [True, True, False]

    press(page, "Correct crest")
    draw(page, [oval(215, 50, 14, 14)])
    press(page, "Go on")
    ring, corrected = picture([oval(215, 50, 14, 14)], scale=4) < 128, stages()
    assert [share_near(ring, stage < 128, 4) > 0.95 for stage in corrected] == [False, True, True]
    assert closed_shapes(corrected[2]) >= closed_shapes(corrected[1]) + 3
    assert np.array_equal(grey(fetch(page, "Download as PNG", tmp_path)), corrected[2])
    assert "spots" in fetch(page, "Download as SVG", tmp_path).read_text()

    page.locator("#sketch-file").set_input_files(save(tmp_path / "blank.png", np.full((99, 99), 255, "u1")))
    expect(page.get_by_role("alert")).to_contain_text("blank.png: the picture is blank")
    page.reload()
    expect(page.locator("#layers img")).to_have_count(3)
    assert np.array_equal(stages(), corrected)
    press(page, "Undo the correction of crest")
    assert np.array_equal(stages(), rolled)

    press(page, "Correct spots")
    button(page.get_by_role("dialog"), "Eraser").press("Enter")
    draw(page, [[(50, y), (230, y)] for y in range(72, 186, 7)])
    press(page, "Go on")
    erased = grey(fetch(page, "Download as PNG", tmp_path))
    assert np.array_equal(erased < 128, rolled[1] < 128)


def test_the_parade_goes_on_keeps_favourites_and_finds_relatives(page, served, trained, tmp_path):
    marchers = page.locator("#marchers img")
    visit(page, served, "beetle", "parade")
    marchers.nth(11).scroll_into_view_if_needed()
    page.locator("#further").scroll_into_view_if_needed()
    expect(marchers.nth(17)).to_be_attached()
    settle(page)
    assert_labelled(page)
    pictures = [seen(marchers.nth(number)) for number in range(18)]
    assert len({pixels.tobytes() for pixels in pictures}) == 18

    press(page, "Keep character 5")
    (kept,) = (trained / "favourites").iterdir()
    assert main(["draw", str(trained / "model"), "--again", str(kept), "-o", str(tmp_path / "again")]) == 0
    assert np.array_equal(opened(kept), opened(tmp_path / "again" / kept.name))

    page.reload()
    expect(button(page, "Keep character 5")).to_have_attribute("aria-pressed", "true")
    press(page, "More like favourite 1")
    relatives = [seen(page.get_by_alt_text(f"relative {number}", exact=True)) for number in range(1, 7)]
    likeness = [np.mean([share_near(r < 128, p < 128, 6) for r in relatives]) for p in pictures]
    assert np.argmax(likeness) == 4
    assert max(likeness) < 1


def test_wallpaper_follows_its_controls_and_is_the_command_line_s(page, served, trained, tmp_path):
    visit(page, served, "beetle", "wallpaper")
    page.get_by_role("combobox", name="Repeat").select_option("half-drop")
    page.get_by_label("midnight").press("Space")
    page.get_by_label("Ground").fill("#224466")
    page.get_by_label("Tile width").fill("9 cubits")
    page.keyboard.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("width is '9 cubits'")
    for side in ("width", "height"):
        page.get_by_label(f"Tile {side}").fill("4in")
        page.keyboard.press("Tab")
    settle(page)
    assert_labelled(page)
    wall = opened(io.BytesIO(page.locator("#wall-view").screenshot()))[:500, :, :3]
    assert (wall == (0x22, 0x44, 0x66)).all(2).mean() > 0.3
    assert wall.std() > 30 > 10 * np.abs(wall[:, :-620].astype(int) - wall[:, 620:]).mean()

    flags = ["--repeat=half-drop", "--palette=midnight", "--ground=224466", "--width=4in", "--height=4in"]
    main(["wallpaper", str(trained / "model"), "-o", str(tmp_path / "cli.png"), *flags])
    png, svg, pdf = (fetch(page, f"Download the tile as {kind}", tmp_path) for kind in ("PNG", "SVG", "PDF"))
    assert np.array_equal(opened(png), opened(tmp_path / "cli.png"))
    assert 'width="101.6mm"' in svg.read_text()
    assert re.match(rb"%PDF.*MediaBox ?\[0 0 288(\.0+)? 288", pdf.read_bytes(), re.DOTALL)


def test_a_failed_run_shows_its_cause_and_keeps_the_model(page, served, trained):
    folder = shutil.copytree(trained, served.root / "broken")
    (folder / "drawings/2-crest/b1.png").write_bytes(b"")
    visit(page, served, "broken", "train")
    press(page, "Train again")
    expect(page.get_by_role("status")).to_have_text("Training failed")
    expect(page.locator("#notes")).to_contain_text("broken/drawings/2-crest/b1.png: this is not a readable")
    assert contents(folder / "model") == contents(trained / "model")
