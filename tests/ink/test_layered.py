import base64
import gzip
import struct
import zipfile

import cv2
import numpy as np
import pytest
from artwork import clear, ink_gap, layers, ora, png, psd, svg
from doodles import STAGES, beetle, save

import parade
from parade.errors import ParadeError
from parade.ink.files import read_picture
from parade.ink.folder import read_sketch
from parade.ink.reading import archive, stack
from parade.pipelines.sources import load_staged

BODY, CREST, SPOTS = layers(0)
TRUTH = beetle(0)
PAPER = clear(np.zeros_like(BODY), (250, 240, 220))
PLAIN = [(name, clear(grey)) for name, grey in zip(STAGES, layers(0), strict=True)]


def stages_in(path, **how):
    character = parade.load(path, **how)
    return character.stages, character.drawings[0].stages


@pytest.mark.parametrize("write", [ora, psd])
def test_offsets_groups_and_hidden_layers_are_honoured_and_paper_is_no_stage(tmp_path, write):
    left, right = SPOTS.copy(), SPOTS.copy()
    left[:, 140:] = right[:, :140] = 255
    rough = ("rough", clear(layers(1)[0]), 'visibility="hidden"')
    spots = ("spots", [("left", clear(left)), rough, ("right", clear(right))])
    names, stages = stages_in(write(tmp_path / "a.png", [("Layer 0", PAPER), rough, *PLAIN[:2], spots]))
    assert names == STAGES
    assert ink_gap(stages, TRUTH) < 0.05


@pytest.mark.parametrize("write", [ora, psd])
def test_a_group_around_everything_is_opened(tmp_path, write):
    names, stages = stages_in(write(tmp_path / "a", [("Background", PAPER), ("beetle", PLAIN)]))
    assert names == STAGES and ink_gap(stages, TRUTH) < 0.05


def test_files_match_their_layers_by_name_and_stages_choose_them(tmp_path):
    ora(tmp_path / "a.ora", PLAIN)
    psd(tmp_path / "b.psd", [PLAIN[0], PLAIN[2], PLAIN[1]])
    assert ink_gap(parade.load(tmp_path).drawings[1].stages, TRUTH) < 0.05
    names, stages = stages_in(tmp_path, stages="body, Spots")
    assert names == ("body", "spots") and ink_gap(stages, [BODY, np.minimum(BODY, SPOTS)]) < 0.05
    ora(tmp_path / "c.ora", PLAIN[:2])
    with pytest.raises(ParadeError, match=r"c\.ora: its layers are body, crest"):
        parade.load(tmp_path)


def test_scanned_layers_multiply(tmp_path):
    items = [
        (n, np.dstack([g, g, g, g * 0 + 255]), 'composite-op="svg:multiply"')
        for n, g in zip(STAGES, layers(0), strict=True)
    ]
    assert ink_gap(stages_in(ora(tmp_path / "a.ora", items))[1], TRUTH) < 0.05


@pytest.mark.parametrize("how", ["", 'composite-op="svg:dst-out"'])
def test_a_mask_beneath_a_layer_hides_earlier_lines_in_that_stage(tmp_path, how):
    mask = np.full_like(BODY, 255)
    mask[185:] = 0
    items = [PLAIN[0], ("mask", clear(mask, (255, 255, 255)), how), PLAIN[1]]
    names, stages = stages_in(ora(tmp_path / "a.ora", items))
    assert names == ("body", "crest")
    assert ink_gap(stages, [BODY, np.maximum(TRUTH[1], 255 - mask)]) < 0.05


def test_colour_beneath_the_lines_is_the_last_stage(tmp_path):
    inside = cv2.floodFill((BODY > 127).astype("u1"), None, (140, 128), 2)[1] == 2
    colour = clear(255 - 255 * cv2.dilate(inside.astype("u1"), None), (255, 230, 170))
    character = parade.load(ora(tmp_path / "a.ora", [("paint", colour), *PLAIN]))
    assert character.stages == (*STAGES, "paint")
    assert character.drawings[0].layers[-1].is_colouring


def test_a_layer_s_name_cannot_be_a_path(tmp_path):
    names, _ = stages_in(ora(tmp_path / "a.ora", [("../../x", clear(BODY)), ("", clear(CREST))]))
    assert names == ("x", "stage 2")


def test_krita_is_flat_and_training_is_told_to_use_ora(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.kra", "w") as file:
        file.writestr("maindoc.xml", "<DOC/>")
        file.writestr("mergedimage.png", png(TRUTH[2]))
    assert np.array_equal(read_sketch(tmp_path / "a.kra").stages[0], TRUTH[2])
    for source in (tmp_path, tmp_path / "a.kra"):
        with pytest.raises(ParadeError, match=r"OpenRaster \(\.ora\)"):
            load_staged(source)


ACCENTED = svg(0, names=("Körper", "crête", "spots"))
DECLARED = '<?xml version="1.0" encoding="{}"?>\n' + ACCENTED


@pytest.mark.parametrize(
    "content",
    [
        ACCENTED.encode(),
        DECLARED.format("UTF-8").replace("\n", "\r\n").encode("utf-8-sig"),
        DECLARED.format("UTF-16").encode("utf-16"),
        DECLARED.format("ISO-8859-1").encode("latin-1"),
        b"\n" + DECLARED.format("UTF-8").encode(),
        gzip.compress(ACCENTED.encode()),
        ('<!DOCTYPE svg [<!ENTITY k "black">]>' + ACCENTED.replace("black", "&k;")).encode(),
        ACCENTED.replace('xmlns="http://www.w3.org/2000/svg"', "").encode(),
    ],
    ids=["plain", "bom-crlf", "utf-16", "latin-1", "blank-line", "gzip", "illustrator", "no-namespace"],
)
def test_an_svg_however_it_was_saved(tmp_path, content):
    (tmp_path / "a.svg").write_bytes(content)
    names, stages = stages_in(tmp_path / "a.svg")
    assert names == ("Körper", "crête", "spots") and ink_gap(stages, TRUTH) < 0.12


def test_svg_paper_hidden_groups_and_wrappers(tmp_path):
    extra = '<style>.off{display:none}</style><g transform="scale(.5)"><g transform="scale(2)">'
    extra += (
        '<rect width="256" height="256" fill="ivory" stroke="none"/><g class="off"><path d="M0 0L99 99"/></g>'
    )
    (tmp_path / "a.svg").write_text(svg(0, extra).replace("</svg>", "</g></g></svg>"))
    names, stages = stages_in(tmp_path / "a.svg")
    assert names == STAGES and ink_gap(stages, TRUTH) < 0.12


def embedded(content, kind="png"):
    data = base64.b64encode(content).decode()
    return f'<image width="256" height="256" xlink:href="data:image/{kind};base64,{data}"/>'


def test_an_embedded_picture_is_drawn(tmp_path):
    (tmp_path / "a.svg").write_text(svg(0, embedded(png(layers(1)[0]))))
    assert ink_gap([read_picture(tmp_path / "a.svg")], [np.minimum(TRUTH[2], layers(1)[0])]) < 0.12


@pytest.mark.parametrize(
    "extra",
    [
        '<image width="9" height="9" href="{}"/>',
        '<image width="9" height="9" xlink:href="file://{}"/>',
        '<image width="9" height="9" href="#/../other.png"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="9" height="9" filter="url(#f)"/>',
        '<use href="other.svg#a"/>',
        embedded(b'<svg xmlns="http://www.w3.org/2000/svg"><image href="other.png"/></svg>', "svg+xml"),
    ],
)
def test_an_svg_cannot_open_another_file(tmp_path, extra):
    (tmp_path / "a.svg").write_text(svg(0, extra.format(save(tmp_path / "other.png", BODY))))
    with pytest.raises(ParadeError, match=r"a\.svg: it (links to|embeds)"):
        read_picture(tmp_path / "a.svg")


def test_an_svg_cannot_take_in_another_file_as_an_entity(tmp_path):
    (tmp_path / "part.xml").write_text('<rect width="9" height="9"/>')
    doctype = f'<!DOCTYPE svg [<!ENTITY part SYSTEM "{tmp_path / "part.xml"}">]>'
    (tmp_path / "a.svg").write_text(doctype + svg(0, "&part;"))
    with pytest.raises(ParadeError, match="undefined entity"):
        read_picture(tmp_path / "a.svg")


CLONES = '<path id="c0" d="M0 0L9 9"/>' + "".join(
    f'<g id="c{n + 1}">' + f'<use href="#c{n}"/>' * 10 + "</g>" for n in range(9)
)


@pytest.mark.parametrize(
    ("extra", "cause"), [("<g>" * 5000 + "</g>" * 5000, "nested"), (CLONES, "copies")], ids=["deep", "clones"]
)
def test_an_svg_past_the_limits(tmp_path, extra, cause):
    (tmp_path / "a.svg").write_text(svg(0, extra))
    with pytest.raises(ParadeError, match=cause):
        read_picture(tmp_path / "a.svg")


def test_layered_files_past_the_limits(tmp_path, monkeypatch):
    def refused(path, cause):
        with pytest.raises(ParadeError, match=cause):
            parade.load(path)

    refused(ora(tmp_path / "wide.ora", PLAIN, size=20_000), "megapixels")
    refused(ora(tmp_path / "many.ora", [("dot", PAPER[:2, :2])] * 501), "over 500 layers")
    content = psd(tmp_path / "a.psd", PLAIN).read_bytes()
    (tmp_path / "a.psd").write_bytes(content[:14] + struct.pack(">II", 20_000, 20_000) + content[22:])
    refused(tmp_path / "a.psd", "megapixels")
    (tmp_path / "a.psd").write_bytes(content[:200])
    refused(tmp_path / "a.psd", "damaged")
    monkeypatch.setattr(stack, "MAX_LAYER_PIXELS", 1000)
    refused(ora(tmp_path / "a.ora", PLAIN), "visible layers hold")
    monkeypatch.setattr(archive, "MAX_UNPACKED", 1000)
    refused(tmp_path / "a.ora", "unpacks to")
