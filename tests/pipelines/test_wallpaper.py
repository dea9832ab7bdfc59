import io
import re
from dataclasses import replace

import numpy as np
import pytest
import resvg_py
from doodles import beetle, contents, opened, save
from keepsakes import KEPT
from PIL import Image
from scipy import ndimage

from parade import ParadeError
from parade.cli.main import main
from parade.ink.export.raster import page_image
from parade.ink.export.svg import encode_svg
from parade.ink.geometry import Frame
from parade.pipelines.cast import Cast
from parade.pipelines.settings.scene import REPEATS, WallpaperSettings
from parade.pipelines.wallpaper.design import design
from parade.pipelines.wallpaper.printing import wallpaper

SMALL = WallpaperSettings(width="400mm", height="300mm", figure="90mm", fill="gold", ground="transparent")
PIXEL_A_MILLIMETRE = 25.4


@pytest.fixture(scope="module")
def cast(beetles):
    return Cast([beetles], SMALL)


def pixels(page):
    return np.array(page_image(page, PIXEL_A_MILLIMETRE))


def assert_apart_and_even(pages, gap):
    """On pages side by side, where each figure is drawn alone and labelled by its points."""
    labels = np.zeros((300, 400 * len(pages)), int)
    names = {}
    for number, page in enumerate(pages):
        for placed in page.placed:
            name = names.setdefault(placed.figure.points.tobytes(), len(names) + 1)
            covered = pixels(replace(page, placed=(placed,)))[..., 3] > 128
            part = labels[:, 400 * number : 400 * (number + 1)]
            assert not part[covered].any()
            part[covered] = name
    labels = np.vstack([labels, labels])
    reach = int(0.6 * gap)
    highest = ndimage.maximum_filter(labels, reach)
    lowest = ndimage.minimum_filter(np.where(labels, labels, 10**6), reach)
    assert (highest <= lowest).all()
    assert ndimage.distance_transform_edt(labels == 0)[150:450, 50:-50].max() < 0.45 * 90
    for axis in (0, 1):
        lanes, count = ndimage.label(~labels.any(axis))
        assert not count or np.bincount(lanes)[1:].max() < 2.5 * gap


def assert_joins(left, right):
    """The step across the join is like any other between two columns."""
    steps = np.abs(np.diff(np.hstack([left, right])[..., 3].astype(int), axis=1)).sum(0)
    assert steps[left.shape[1] - 1] <= 1.2 * np.delete(steps, left.shape[1] - 1).max()


@pytest.mark.parametrize("repeat", REPEATS)
def test_a_tile_is_seamless_with_no_collisions_and_no_alleys(cast, repeat):
    page = design(cast, replace(SMALL, repeat=repeat))
    assert_apart_and_even([page, page], 0.08 * 90)
    tile = pixels(page)
    assert_joins(tile, tile)
    assert_joins(tile.swapaxes(0, 1), tile.swapaxes(0, 1))
    # Nothing is lost at an edge: the tile holds all of each figure, once.
    whole = [
        one.figure.framed(Frame(1, 200, 200)).picture((800, 700))
        for one in page.placed
        if not one.across and not one.down
    ]
    assert int(tile[..., 3].sum()) == pytest.approx(sum(int(p[..., 3].sum()) for p in whole), rel=1e-3)


@pytest.mark.parametrize("repeat", ["tossed", "brick", "parade"])
def test_panels_made_alone_join_exactly_and_never_repeat(beetles, repeat):
    settings = replace(SMALL, repeat=repeat, n=4)
    pages = [design(Cast([beetles], settings), replace(settings, panel=number)) for number in (7, 8)]
    assert_apart_and_even(pages, 0.08 * 90)
    shifted = [replace(one, across=one.across + 1) for one in pages[1].placed if not one.across]
    shown = [pixels(page) for page in pages]
    # What the first shows of the second's figures, and the second of the first's, is what each owner says.
    assert np.array_equal(
        shown[0], pixels(replace(pages[0], placed=(*(p for p in pages[0].placed if p.across < 1), *shifted)))
    )
    shifted = [replace(one, across=-1) for one in pages[0].placed if not one.across]
    assert np.array_equal(
        shown[1], pixels(replace(pages[1], placed=(*(p for p in pages[1].placed if p.across > -1), *shifted)))
    )
    assert shown[0][:, -1, 3].any()
    assert_joins(*shown)
    shapes = [
        round(one.figure.ink.strokes.length / one.figure.points.std(0).sum(), 4)
        for page in pages
        for one in page.placed
        if not one.across and not one.down
    ]
    assert len(set(shapes)) == len(shapes)


def test_mirror_is_symmetrical(cast):
    tile = pixels(design(cast, replace(SMALL, repeat="mirror")))[..., 3].astype(int)
    assert (np.abs(tile - tile[:, ::-1]) > 128).mean() < 1e-3


def test_svg_shows_what_the_png_shows(cast):
    page = design(cast, replace(SMALL, ground="navy", fill="gold,pink"))
    data = resvg_py.svg_to_bytes(encode_svg(page).decode(), width=400, height=300, dpi=96)
    assert (
        np.abs(opened(io.BytesIO(bytes(data)))[..., :3].astype(int) - pixels(page)).max(2) > 128
    ).mean() < 1e-3


def test_finished_pictures_are_mixed_with_a_model_and_keep_their_colours(model_folder, tmp_path):
    lines = beetle(1, scale=2, pen=7)[2]
    paint = np.where(ndimage.binary_fill_holes(lines < 128)[..., None], (90, 200, 120), 255)
    save(tmp_path / "mine/green.png", (paint * (lines[..., None] / 255)).astype(np.uint8))
    words = f"--width 8in --height 6in --dpi 100 --repeat grid --ground navy --draft-only -o {tmp_path}/t.png"
    assert main(["wallpaper", str(model_folder), str(tmp_path / "mine"), *words.split()]) == 0
    image = Image.open(tmp_path / "t.png")
    assert image.size == (800, 600) and round(image.info["dpi"][0]) == 100 and image.info["icc_profile"]
    for colour in ((90, 200, 120), (255, 255, 255), (0, 0, 128)):
        assert (np.array(image) == colour).all(2).mean() > 0.05
    proof = opened(tmp_path / "t-proof.png")
    assert proof.shape[:2] == (1800, 2400) and np.array_equal(proof[:600, :800], proof[1200:, 800:1600])


def test_a_painting_is_refused(tmp_path):
    noise = ndimage.gaussian_filter(np.random.default_rng(0).random((200, 200, 3)), (6, 6, 0))
    picture = ((noise - noise.min()) / np.ptp(noise) * 255).astype(np.uint8)
    path = save(tmp_path / "oil.png", np.pad(picture, ((30, 30), (30, 30), (0, 0)), constant_values=255))
    with pytest.raises(ParadeError, match=r"oil\.png: this is not line art"):
        wallpaper(tmp_path / "t.png", path)
    assert list(contents(tmp_path)) == [path.relative_to(tmp_path)]


def test_a_panel_alone_is_the_same_file_as_in_a_run_and_nothing_is_replaced(beetles, tmp_path):
    settings = replace(SMALL, repeat="brick")
    run = wallpaper(tmp_path / "wall.pdf", beetles, settings=replace(settings, panels=2))
    wallpaper(tmp_path / "alone.pdf", beetles, settings=replace(settings, panel=2))
    assert [path.name for path in run.paths] == ["wall-1.pdf", "wall-2.pdf"]
    assert (tmp_path / "alone.pdf").read_bytes() == run.paths[1].read_bytes() != run.paths[0].read_bytes()
    before = contents(tmp_path)
    with pytest.raises(ParadeError, match="--force"):
        wallpaper(tmp_path / "wall.pdf", beetles, settings=replace(settings, panels=3))
    assert contents(tmp_path) == before


def test_a_pdf_longer_than_200_inches_keeps_its_size(beetles, tmp_path):
    settings = WallpaperSettings(width="3ft", height="25ft", figure="18in", repeat="grid")
    pdf = wallpaper(tmp_path / "long.pdf", beetles, settings=settings).paths[0].read_bytes()
    height, unit = map(float, re.search(rb"MediaBox \[0 0 \S+ (\S+)\]/UserUnit (\d+)", pdf).groups())
    assert height <= 14_400 and height * unit == pytest.approx(25 * 12 * 72)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"width": "24"}, "24in"),
        ({"figure": "20in"}, "up to"),
        ({"figure": "5mm"}, "3,000"),
        ({"dpi": 2000}, "megapixels"),
    ],
)
def test_impossible_sizes_are_refused_before_any_work(tmp_path, options, cause):
    with pytest.raises(ParadeError, match=cause):
        wallpaper(tmp_path / "t.png", "nowhere", settings=WallpaperSettings(**options))


def test_expressions_shape_the_cast_and_masks_are_recorded_by_name(beetles, tmp_path):
    mask = save(tmp_path / "mask.png", np.pad(np.zeros((20, 20), np.uint8), 118, constant_values=255))
    tall = replace(SMALL, expression="tall:2", pins=str(mask), draft_only=True)
    for source in (beetles, KEPT / "model-1"):
        usual, taller = (
            Cast([source], how).figure(0, 0).extent for how in (replace(tall, expression=""), tall)
        )
        assert taller[1] / taller[0] > 1.15 * usual[1] / usual[0]
    assert Cast([beetles], tall).origin(tall)["settings"]["pins"] == "mask.png"
    with pytest.raises(ParadeError, match="not warped"):
        Cast([beetles / "3-spots/b0.png"], tall)
