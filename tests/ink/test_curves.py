import gzip

import cv2
import numpy as np
import pytest
from doodles import beetle_paths, oval, picture, save
from scipy.spatial import KDTree

import parade
from parade.ink.curves.bezier import Chain, Curves, Paint, Split
from parade.ink.curves.fitting import fitted
from parade.ink.files import read_picture
from parade.ink.picture import flattened, widened
from parade.pipelines.curves.writing import picture_of

FINE = np.linspace(0, 1, 200)
SHAPES = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
 width="256" height="256" viewBox="10 10 128 128" fill="none" stroke="black" stroke-width="1.5">
<rect x="10" y="10" width="128" height="128" fill="#fed" stroke="none"/>
<symbol id="leaf" overflow="visible"><path d="M0 0q8 -9 16 0t16 0"/></symbol>
<g id="body" transform="translate(70 70) rotate(20)"><g transform="scale(-1 1) skewX(10)">
  <path d="M-40 0a30 18 25 1 0 40 -20h12v9s5 9 -4 12"/><ellipse rx="12" ry="7" class="red"/>
  <rect x="5" y="15" width="25" height="16" rx="5"/><circle r="50" visibility="hidden"/></g></g>
<g id="notes" style="display:none"><line x1="0" y1="0" x2="138" y2="138"/></g>
<g id="a&lt;b"><use xlink:href="#leaf" x="20" y="25"/><polygon points="110,20 130,25 120,40"/>
  <path d="M15 110h24v24h-24zM21 116v12h12v-12z" fill="navy" stroke="none"/></g>
<style>.red { fill: #f00 }</style></svg>"""


def points_of(curves):
    return curves.points(FINE).reshape(-1, 2)


def line(controls):
    return Curves.of([Chain(controls, 1.0, False, Paint())], (1, 1))


def test_splitting_changes_no_shape():
    curves = line(np.random.default_rng(0).uniform(0, 100, (3, 4, 2)))
    parts = curves.split(Split.at(3, [0, 0, 2], [0.2, 0.7, 0.5]))
    assert len(parts) == 6
    assert np.allclose(parts.points([0.5])[1], curves.points([0.45])[0], atol=1e-4)
    assert parts.lengths.sum() == pytest.approx(curves.lengths.sum(), rel=0.01)


def test_a_circle_takes_a_few_smooth_curves_and_a_square_its_four_sides():
    ring = oval(0, 0, 50, 50)
    ring[-1] = ring[0]
    circle = fitted(ring, 0.1)
    assert len(circle) <= 4
    assert np.abs(np.linalg.norm(points_of(line(circle)), axis=1) - 50).max() < 0.12
    leaving, arriving = circle[:, 1] - circle[:, 0], np.roll(circle[:, 3] - circle[:, 2], 1, 0)
    assert np.allclose(np.arctan2(*leaving.T) % 6.283185, np.arctan2(*arriving.T) % 6.283185, atol=1e-3)

    corners = np.array([(0, 0), (40, 0), (40, 40), (0, 40), (0, 0)])
    sides = np.stack([np.interp(np.arange(41) / 10, range(5), column) for column in corners.T], 1)
    assert np.array_equal(fitted(sides, 0.1)[:, 0], corners[:4])


def test_a_drawing_is_traced_to_its_centre_lines_with_corners_and_junctions(tmp_path):
    body, crest, spots = beetle_paths(0)
    original = picture(body + crest + spots)
    save(tmp_path / "beetle.png", original)
    written = parade.trace_curves(tmp_path / "beetle.png", tmp_path / "beetle.svg")
    curves = parade.read_curves(tmp_path / "beetle.svg")
    assert written.curves == len(curves) < 80
    assert curves.closed.sum() >= len(spots)
    again = flattened(read_picture(tmp_path / "beetle.svg"))[..., 0]
    assert np.abs(again - original.astype(float)).sum() / 255 / (2 * curves.lengths.sum()) < 0.3
    nodes = curves.controls[:, ::3].reshape(-1, 2)
    assert KDTree(nodes).query(crest[0][1::2])[0].max() < 2
    places, counts = np.unique(nodes, axis=0, return_counts=True)
    assert KDTree(places[counts == 3]).query([hip for hip, _ in body[2:]])[0].max() < 4


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_an_svgs_shapes_look_as_a_viewer_shows_them(tmp_path, packed):
    (tmp_path / "in.svg").write_bytes(packed(SHAPES.encode()))
    notes = []
    curves = parade.read_curves(tmp_path / "in.svg", report=notes.append)
    assert (curves.layers, curves.ground, notes) == (["body", "a<b"], (255, 238, 221), [])
    gap = np.abs(picture_of(curves, 256) - widened(read_picture(tmp_path / "in.svg"), 3).astype(int))
    assert gap.mean() < 0.3
    parade.save_curves(curves, tmp_path / "out.svg")
    again = parade.read_curves(tmp_path / "out.svg")
    assert (again.layers, again.closed.tolist()) == (curves.layers, curves.closed.tolist())
    assert np.allclose(again.controls, curves.controls, atol=0.01)


def test_an_svg_that_its_shapes_do_not_give_is_traced_as_it_looks(tmp_path):
    (tmp_path / "in.svg").write_text(
        '<svg viewBox="0 0 256 256"><clipPath id="c"><rect width="128" height="256"/></clipPath>'
        '<path d="M20 128H236" stroke="black" stroke-width="5" clip-path="url(#c)"/></svg>'
    )
    notes = []
    curves = parade.read_curves(tmp_path / "in.svg", report=notes.append)
    assert curves.box[1][0] == pytest.approx(128, abs=4)
    assert "its picture is traced" in notes[0].note


def test_a_photos_subject_is_told_from_its_ground(tmp_path):
    rng, (y, x) = np.random.default_rng(0), np.indices((120, 240))
    photo = np.stack([0 * x + 60, 130 + 45 * (x // 30 % 2), 60 + y], -1).astype(float)
    photo[np.hypot(x - 120, y - 60) < 40] = 220, 60, 40
    save(
        tmp_path / "ball.png",
        cv2.blur(photo + rng.normal(0, 12, photo.shape), (2, 2)).clip(0, 255).astype("u1"),
    )
    ball = parade.read_curves(tmp_path / "ball.png")
    assert ball.closed.tolist() == [True]
    assert np.abs(np.linalg.norm(points_of(ball) - (121, 61), axis=1) - 40).max() < 2
    everything = parade.read_curves(tmp_path / "ball.png", parade.TraceSettings(method="edges", detail=10))
    assert np.abs(points_of(everything)[:, 0] - 30).min() < 2
