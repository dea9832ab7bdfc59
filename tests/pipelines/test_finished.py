import io
import re
import zlib
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
import resvg_py
from doodles import beetle, opened, save, share_near
from PIL import Image
from scipy import ndimage
from svgelements import SVG, Close, Path

import parade
from parade import Drawing, ParadeError
from parade.cli.main import main
from parade.ink.export.origin import read_origin
from parade.ink.layer import Layer, Shape
from parade.pipelines.settings.files import FORMATS, DrawFileSettings, FileSettings

BODY = beetle(7)[0]
LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
NAVY, GOLD = (0, 0, 128), (255, 215, 0)


@pytest.fixture(scope="module")
def plain(model):
    return replace(next(model.draw(Drawing("bug", (BODY,)), draft_only=True)), stage="body")


@pytest.fixture(scope="module")
def golden(plain):
    colouring = Layer(fills=tuple(Shape(shape.rings, GOLD) for shape in plain.figure.body))
    return replace(plain, layers=plain.layers | {"colour": colouring})


def encoded(finished, **options):
    return finished.encoded(FileSettings(**options))


def png(finished, **options):
    return opened(io.BytesIO(encoded(finished, **options)))


def shown(svg):
    """By resvg, which is independent of our own renderer."""
    data = resvg_py.svg_to_bytes(svg.decode(), width=256, height=256, dpi=96, background="white")
    return opened(io.BytesIO(bytes(data)))[..., :3]


def mismatch(a, b):
    return (np.abs(a.astype(int) - b).max(2) > 100).mean()


def draw(*words):
    return main(["draw", *map(str, words)])


def test_a_png_keeps_the_pixels_and_has_its_print_size_and_colour_space(plain):
    image = Image.open(io.BytesIO(encoded(plain, print_size="2in")))
    assert np.array_equal(image, plain.picture)
    assert image.info["dpi"] == pytest.approx((128, 128), abs=0.02) and image.info["srgb"] == 0
    assert b"acsp" in Image.open(io.BytesIO(encoded(plain, palette="toile"))).info["icc_profile"]


def test_a_figure_is_opaque_on_a_dark_ground_with_no_halo(plain):
    inside = ndimage.binary_fill_holes(plain.picture < 128)
    dark, clear = png(plain, ground="navy"), png(plain, ground="transparent")
    assert (dark[~inside] <= NAVY).all()
    deep = ndimage.binary_erosion(inside, iterations=2)
    assert np.abs(dark[deep].astype(int) - plain.picture[deep, None]).max() <= 16
    assert (clear[deep, 3] == 255).all() and not clear[
        ~ndimage.binary_dilation(inside, iterations=2), 3
    ].any()
    assert clear[~inside & (clear[..., 3] > 0), :3].max() < 40
    assert png(plain, ground="none", fill="none")[plain.picture == 255, 3].max() == 0


def test_ink_colour_reaches_the_sketch_and_the_added_layers(plain):
    assert np.abs(png(plain, ink="ff0000")[plain.picture == 0].astype(int) - (255, 0, 0)).max() <= 2


def test_svg_is_centre_lines_in_millimetres_with_a_group_for_each_layer(plain):
    svg = encoded(plain, format="svg", print_size="10cm")
    root = ElementTree.fromstring(svg)
    assert (root.get("width"), root.get("viewBox")) == ("100mm", "0 0 100 100")
    assert [group.get(LABEL) for group in root.findall("{*}g")] == ["body", "crest", "spots"]
    length = sum(Path(path.get("d")).length() for path in root.findall(".//{*}path[@fill='none']"))
    assert length * 2.56 * 4 == pytest.approx((1 - plain.picture / 255).sum(), rel=0.06)
    assert mismatch(shown(svg), plain.picture[..., None]) < 0.001


@pytest.mark.parametrize("colours", [{}, {"palette": "midnight"}])
def test_svg_and_ora_show_what_the_png_shows_with_colour_beneath_the_lines(golden, colours):
    wanted = png(golden, **colours)
    assert ((wanted == GOLD).all(2).mean() > 0.1) != bool(colours)
    assert wanted[BODY == 0].max() <= 40
    assert mismatch(shown(encoded(golden, format="svg", **colours)), wanted) < 0.001

    archive = ZipFile(io.BytesIO(encoded(golden, format="ora", **colours)))
    layers = ElementTree.fromstring(archive.read("stack.xml")).findall(".//layer")[::-1]
    assert archive.namelist()[0] == "mimetype"
    assert [layer.get("name") for layer in layers if layer.get("name") != "fill"] == [
        "paper",
        "colour",
        "body",
        "crest",
        "spots",
    ]
    stacked = Image.new("RGBA", (256, 256))
    for layer in layers:
        stacked.alpha_composite(Image.open(archive.open(layer.get("src"))))
    assert mismatch(np.array(stacked)[..., :3], wanted) < 0.001


def test_a_pdf_has_its_size_and_fills_before_it_strokes(golden):
    pdf = encoded(golden, format="pdf", print_size="5in")
    assert re.search(rb"/MediaBox \[0 0 360\.? 360\.?\]", pdf) and b"/ICCBased" in pdf
    content = zlib.decompress(pdf.split(b"stream\n")[1]).split()
    painting = [word for word in content if word in (b"f*", b"S")]
    assert painting[0] == b"f*" and painting.count(b"S") >= 6


def test_a_plotter_file_has_no_colouring_and_no_ground(plain, golden):
    svg = encoded(golden, format="plotter", ground="navy")
    assert set(re.findall(rb' fill="(.*?)"', svg)) == {b"none"}
    assert mismatch(shown(svg), plain.picture[..., None]) < 0.001


def test_cutters_get_closed_outlines(plain):
    sticker = encoded(plain, format="cutter", print_size="256mm", border="6mm")
    (path,) = (
        element
        for element in SVG.parse(io.BytesIO(sticker), ppi=25.4).elements()
        if isinstance(element, Path)
    )
    assert all(isinstance(ring[-1], Close) for ring in path.as_subpaths())
    rows, columns = np.nonzero(plain.picture < 128)
    assert path.bbox() == pytest.approx(
        (columns.min(), rows.min(), columns.max() + 13, rows.max() + 13), abs=1
    )
    assert mismatch(shown(encoded(plain, format="vinyl")), plain.picture[..., None]) < 0.002


def test_layer_names_stay_text(plain):
    odd = replace(plain, layers=dict(zip(('"/><script>é&', "\x01"), plain.layers.values(), strict=True)))
    root = ElementTree.fromstring(encoded(odd, format="svg"))
    assert [group.get(LABEL) for group in root.findall("{*}g")] == ["body", '"/><script>é&', " "]


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_can_be_made_again_and_names_no_folder(model, tmp_path, kind):
    sketch = save(tmp_path / "secret-client/bug (1) é.png", BODY)
    settings = DrawFileSettings(seed=5, n=2, draft_only=True, palette="candy", format=kind, dpi=90)
    first = parade.draw(model, tmp_path / "a", sketch, settings=settings).paths[1]
    origin = read_origin(first)
    assert (origin["sketch"], origin["number"], origin["settings"]["seed"]) == (sketch.name, 1, 5)
    assert b"secret" not in first.read_bytes()
    (second,) = parade.draw(
        model, tmp_path / "b", sketch, settings=DrawFileSettings(format=kind), again=first
    ).paths
    assert second.read_bytes() == first.read_bytes()


def test_recipes_and_masks_are_recorded_without_their_folders(plain, tmp_path):
    given = {
        "recipe_file": "/home/a,b/r.toml",
        "pins": r"0.5/0.2/0.1,C:\me@work\m.png",
        "expression": "fat:2@../x/m.png,tall@.5/.5",
    }
    replace(plain, origin=plain.origin | {"settings": plain.origin["settings"] | given}).save(
        tmp_path / "a.png"
    )
    recorded = read_origin(tmp_path / "a.png")["settings"]
    assert [recorded[name] for name in given] == ["r.toml", "0.5/0.2/0.1,m.png", "fat:2@m.png,tall@.5/.5"]


def test_like_gives_close_relatives(model_folder, tmp_path):
    assert (
        draw(model_folder, "-n", 7, "--seed", 3, "--strength", 2, "--draft-only", "-o", tmp_path / "a") == 0
    )
    liked = tmp_path / "a/beetle-0003.png"
    assert draw(model_folder, "--like", liked, "-n", 4, "-o", tmp_path / "b") == 0
    relatives, others = (
        [opened(path) < 128 for path in (tmp_path / name).glob("*.png") if path != liked] for name in "ba"
    )
    near, far = (
        np.mean([share_near(ink, opened(liked) < 128, 4) for ink in some]) for some in (relatives, others)
    )
    assert len({ink.tobytes() for ink in relatives}) == 4
    assert far + 0.1 < near < 1


def test_like_says_what_is_missing(model, plain, tmp_path):
    plain.save(tmp_path / "sketched.svg")
    replace(plain, origin=plain.origin | {"model": "other"}).save(tmp_path / "foreign.png")
    save(tmp_path / "bare.png", BODY)
    for name, cause in (
        ("sketched.svg", "the sketch bug"),
        ("foreign.png", "another model"),
        ("bare.png", "no record"),
    ):
        with pytest.raises(ParadeError, match=cause):
            parade.draw(model, tmp_path / "out", like=tmp_path / name)
    assert not (tmp_path / "out").exists()


def test_colours_and_lengths_are_read_as_people_write_them():
    assert FileSettings(fill="Navy, rgb(255, 215, 0),#000080").colours().fills == (NAVY, GOLD, NAVY)
    assert FileSettings(fill=["navy", "ffd700"]).colours().fills == (NAVY, GOLD)
    assert [FileSettings(print_size=text).print_mm for text in ("2in", "5.08 CM", '2"')] == pytest.approx(
        [50.8] * 3
    )
    for wrong in (
        {"ink": "bleu"},
        {"ground": "#11223344"},
        {"print_size": "12"},
        {"palette": "x"},
        {"format": "x"},
    ):
        with pytest.raises(ParadeError, match=next(iter(wrong))):
            FileSettings(**wrong)
