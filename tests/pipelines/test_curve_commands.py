import subprocess
import sys

import numpy as np
import pytest
from doodles import closed_shapes, opened
from PIL import Image

import parade
from parade.cli.main import main
from parade.models.curves.editor import Editor
from parade.pipelines.curves import styling
from parade.pipelines.curves.words import requests_of, word_of
from parade.pipelines.curves.writing import moved_picture

FACE = """<svg viewBox="0 0 128 128" fill="none" stroke="black" stroke-width="1.5">
<g id="head"><ellipse cx="64" cy="64" rx="42" ry="32"/><path d="M64 32q9 -9 20 -12"/></g>
<g id="eyes"><circle cx="48" cy="58" r="7"/><circle cx="74" cy="56" r="5"/></g></svg>"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "face.svg").write_text(FACE)
    return tmp_path


def run(words):
    return main(["curves", *words.split()])


def test_words_and_files_give_the_same_rules(here):
    rules = [
        parade.Scale(1.2, layer="eyes", each=True),
        parade.Waviness(2, 5, trough=3, region=(0.5, 0.25, 0.1)),
    ]
    assert [
        one.rule for one in requests_of(["Scale:1.2@each@eyes", "waviness:2, 5,trough=3@0.5/.25"])
    ] == rules
    rules += [parade.Offset(-1, True, layer='a "b" é')]
    assert [one.rule for one in requests_of(list(map(word_of, rules)))] == rules
    rules += [parade.PenWidth(2, strengths=(0, 1.5))]
    parade.save_rules(rules, "rules.toml")
    (here / "notepad.toml").write_bytes(
        (here / "rules.toml").read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert parade.read_rules("rules.toml") == parade.read_rules("notepad.toml") == rules


def test_saved_rules_apply_to_a_whole_character_without_tensorflow(beetles, here):
    parade.save_rules([parade.Scale(0.5, layer="spots", each=True)], "small.toml")
    script = (
        "import sys; from parade.cli.main import main\n"
        "assert main(['curves', 'edit', sys.argv[1], 'small.toml', '-o', 'out']) == 0\n"
        "assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, beetles], check=True)
    assert len(list(here.glob("out/*.svg"))) == len(list(beetles.glob("1-body/*")))
    curves = parade.read_curves("out/b0.svg")
    assert curves.layers == ["body", "crest", "spots"]
    assert np.bincount(curves.ids, curves.lengths)[-4:] / np.pi == pytest.approx(10.5, abs=1.6)


def test_the_canvas_grows_to_hold_the_result_unless_it_is_kept(here):
    assert (
        run("edit face.svg scale:2 -o grown.png --size 300")
        == run("edit face.svg scale:2 -o cut.png --keep-canvas")
        == 0
    )
    assert closed_shapes(opened(here / "grown.png")) == 3
    assert opened(here / "cut.png").shape[:2] == (128, 128)
    assert opened(here / "cut.png")[:, 0].min() < 128


def test_a_range_is_animated_there_and_back(here):
    assert run("edit face.svg translate:-10..10 -o face.gif --size 128 --seconds 1 --fps 8") == 0
    with Image.open("face.gif") as film:
        frames = [film.seek(n) or np.asarray(film.convert("L")) for n in range(film.n_frames)]
    lefts = [np.flatnonzero((frame < 128).any(0))[0] for frame in frames]
    assert lefts == pytest.approx(21.3 - 8.4 * np.cos(np.arange(8) * np.pi / 4), abs=1)


def test_planted_values_are_recovered_from_the_picture(here):
    assert run("edit face.svg curvature:0.4 scale:0.8,1.25 -o target.png --size 512") == 0
    curvature, scale = parade.edit_curves(
        "face.svg", "found.svg", ["curvature", "scale"], match="target.png"
    ).rules
    assert (curvature.factor - 1, scale.x - 1, scale.y - 1) == pytest.approx((-0.6, -0.2, 0.25), rel=0.02)


def test_a_style_is_found_and_its_rules_give_the_same_drawing_again(here, monkeypatch):
    rng, arrays = np.random.default_rng(0), {}
    for name, inputs in (("1_1", 3), ("2_1", 12), ("3_1", 12)):
        kernel = rng.normal(0, 0.2, (3, 3, inputs, 12)).astype("f")
        arrays |= {f"conv{name}.kernel": kernel - kernel.mean((0, 1)), f"conv{name}.bias": np.zeros(12, "f")}
    monkeypatch.setattr(styling, "vgg_weights", lambda *_: arrays)
    assert run("edit face.svg waviness:2,9,1,1 -o wavy.svg") == 0
    settings = parade.CurveStyleSettings(starts=2, steps=24, size=128)
    styled = parade.style_curves(
        "face.svg", "wavy.svg", "out.svg", "waviness:length=9,crest=1,trough=1", settings
    )
    assert styled.rules[0].height == pytest.approx(2, abs=0.5)
    assert styled.losses[1] < styled.losses[0] / 3
    assert run("edit face.svg out-rules.toml -o again.svg") == 0
    assert np.array_equal(parade.read_curves("out.svg").controls, parade.read_curves("again.svg").controls)
    assert np.array_equal(Image.open("out-moved.png"), styled.moved)


def test_what_moved_is_red_and_what_stayed_is_blue(here):
    editor = Editor(parade.read_curves("face.svg"), [parade.Translate(0, 10, layer="eyes")])
    moved = moved_picture(editor.before, editor.after(), 512).astype(int)
    (red, _, blue), (still_red, _, still_blue) = moved[4 * 65 + 34, 4 * 48], moved[4 * 96, 4 * 64]
    assert red - blue > 150
    assert still_blue - still_red > 100


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("edit face.svg twirl:2 -o out.svg", "no rule 'twirl'"),
        ("edit face.svg rotate:nan -o out.svg", "degrees of rotate is nan"),
        ("edit face.svg rotate:1,2 -o out.svg", "takes the numbers degrees"),
        ("edit face.svg scale:z=2 -o out.svg", "no value 'z'"),
        ("edit face.svg scale:20 scale:20 -o out.svg", "100 times"),
        ("edit face.svg pen:2@tail -o out.svg", "head, eyes"),
        ("edit face.svg pen:2@3/4 -o out.svg", "region of pen"),
        ("edit face.svg waviness:1,4..8 -o out.gif", "length cannot change"),
        ("edit face.svg rotate:0..9 -o out.svg", ".gif"),
        ("edit face.svg rotate:9 -o out.gif", "range"),
        ("edit face.svg none.toml -o out.svg", "none.toml"),
        ("edit face.svg rotate:9 -o face.svg --force", "an input"),
        ("edit face.svg rotate:9 --match face.svg -o out.svg", "nothing to find"),
        ("edit giraffe rotate:9 -o out.svg", "many drawings"),
        ("trace none.png -o out.svg", "none.png"),
        ("style face.svg face.svg -o out.svg --steps 3", "steps is 3"),
        ("style face.svg face.svg -o out.svg --weights none.safetensors", "none.safetensors"),
    ],
)
def test_an_error_is_one_line_and_leaves_nothing(here, capsys, words, named):
    assert run(words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
    assert [path.name for path in here.iterdir()] == ["face.svg"]
