from functools import cache

import cv2
import numpy as np
import pytest
from artwork import clear, ink_gap, layers
from doodles import STAGES, beetle, save

import parade
from parade.errors import ParadeError

TRUTH = [beetle(seed) for seed in range(3)]
ALONE = cache(layers)
FORMS = {
    "cumulative": lambda seed: TRUTH[seed],
    "alone": ALONE,
    "alone-clear": lambda seed: [clear(grey) for grey in ALONE(seed)],
}
LAYOUTS = {
    "{n}-{stage}/b{d}.png": STAGES,
    "{stage}/b{d}.png": STAGES,
    "{stage}/b{d}_{stage}.png": STAGES,
    "beetle {d}/{stage}.png": STAGES,
    "beetle{d}/beetle{d}_{n}_{stage}.png": STAGES,
    "{name}/Layer {n}.png": ("Layer 1", "Layer 2", "Layer 3"),
    "0{d}_{letter}.png": ("A", "B", "C"),
    "beetle {d} - {stage}.PNG": STAGES,
    "{name}-{stage}.png": STAGES,
    "{stage}_{d}.png": STAGES,
    "{name}/{n}.png": ("1", "2", "3"),
    "{d}-{n}.png": ("1", "2", "3"),
}


def write(folder, pattern, form, count=3):
    for seed in range(count):
        for index, pixels in enumerate(FORMS[form](seed)):
            name = ("Ämile", "Éa two", "Ōz")[seed]
            facts = {"d": seed + 9, "n": index + 1, "letter": "ABC"[index], "stage": STAGES[index]}
            save(folder / pattern.format(name=name, **facts), pixels, format="PNG")
    return folder


def assert_true(character, count=3):
    assert len(character.drawings) == count
    for drawing, truth in zip(character.drawings, TRUTH, strict=False):
        assert ink_gap(drawing.stages, truth) < 0.02


@pytest.mark.parametrize("form", ["cumulative", "alone-clear"])
@pytest.mark.parametrize("pattern", LAYOUTS)
def test_every_layout_gives_the_same_character(tmp_path, pattern, form):
    character = parade.load(write(tmp_path, pattern, form))
    assert character.stages == LAYOUTS[pattern]
    assert_true(character)


@pytest.mark.parametrize("form", FORMS)
def test_the_order_follows_from_the_ink_against_the_alphabet(tmp_path, form):
    for seed in range(3):
        for name, pixels in zip(("zz", "mm", "aa"), FORMS[form](seed), strict=True):
            save(tmp_path / f"b{seed}" / f"{name}.png", pixels)
    assert parade.load(tmp_path).stages == ("zz", "mm", "aa")


def test_a_layer_that_only_lies_inside_another_could_be_first_or_last(tmp_path):
    for name, pixels in zip(("outer", "inner"), ALONE(0)[::2], strict=True):
        save(tmp_path / name / "a.png", pixels)
    with pytest.raises(ParadeError, match="which layer was drawn first"):
        parade.load(tmp_path)
    assert parade.load(tmp_path, stages="inner,outer").stages == ("inner", "outer")


def test_stages_override_the_order_and_a_wrong_name_is_refused(tmp_path):
    write(tmp_path, "{n}-{stage}/b{d}.png", "alone")
    character = parade.load(tmp_path, stages="body,spots,crest")
    assert character.stages == ("body", "spots", "crest")
    assert ink_gap(character.drawings[0].stages[1:2], [np.minimum(*ALONE(0)[::2])]) < 0.02
    with pytest.raises(ParadeError, match="the stages here are body, crest, spots"):
        parade.load(tmp_path, stages="body,mane")


def test_a_camera_s_names_are_grouped_by_their_ink(tmp_path):
    for number, pixels in enumerate(np.concatenate(TRUTH)):
        save(tmp_path / "flat" / f"IMG_{number + 98:04}.png", pixels)
        save(tmp_path / "each" / f"b{number // 3}" / f"IMG_{number + 98:04}.png", pixels)
    assert_true(parade.load(tmp_path / "flat"))
    assert_true(parade.load(tmp_path / "each"))


def test_one_drawing_is_told_from_a_folder_of_sketches(tmp_path):
    assert_true(parade.load(write(tmp_path / "one", "{stage}.png", "cumulative", 1)), 1)
    for seed in range(3):
        save(tmp_path / "some" / f"b{seed}.png", TRUTH[seed][0])
    sketches = parade.load(tmp_path / "some")
    assert (len(sketches.drawings), len(sketches.stages)) == (3, 1)


def test_a_missing_flat_file_is_named(tmp_path):
    (write(tmp_path, "b{d}_{stage}.png", "cumulative") / "b10_crest.png").unlink()
    with pytest.raises(ParadeError, match=r"b10_body\.png: its crest stage is missing"):
        parade.load(tmp_path)


def test_an_exported_paper_layer_is_no_stage(tmp_path):
    write(tmp_path, "b{d}/{n}.png", "alone-clear")
    for number in (9, 10, 11):
        save(tmp_path / f"b{number}" / "0.png", np.full((256, 256), 255, np.uint8))
    assert_true(parade.load(tmp_path))


@pytest.mark.parametrize("alone", [False, True])
def test_a_later_stage_may_hide_an_earlier_one(tmp_path, alone):
    body = TRUTH[0][0]
    wing = cv2.ellipse(np.zeros((256, 256, 4), np.uint8), (140, 80), (45, 25), 0, 0, 360, (255,) * 4, -1)
    cv2.ellipse(wing, (140, 80), (45, 25), 0, 0, 360, (0, 0, 0, 255), 3)
    both = np.where(wing[..., 3] > 0, wing[..., 0], body)
    save(tmp_path / "1-body/a.png", clear(body) if alone else body)
    save(tmp_path / "2-wing/a.png", wing if alone else both)
    drawing = parade.load(tmp_path).drawings[0]
    assert ink_gap(drawing.stages, [body, both]) < 0.02
    assert drawing.layers[1].hides


@pytest.mark.parametrize("alone", [False, True])
def test_a_pale_last_stage_is_a_colouring(tmp_path, alone):
    body = TRUTH[0][0]
    inside = cv2.floodFill((body > 127).astype("u1"), None, (140, 128), 2)[1] == 2
    paint = np.where(cv2.dilate(inside.astype("u1"), None)[..., None], (255, 245, 235), 255)
    save(tmp_path / "lines/a.png", body)
    save(tmp_path / "colour/a.png", (paint if alone else paint * (body[..., None] / 255)).astype(np.uint8))
    character = parade.load(tmp_path)
    assert character.stages == ("lines", "colour") and character.drawings[0].layers[1].is_colouring
    assert character.drawings[0].stages[1][128, 140].tolist() == [255, 245, 235]
    assert character.drawings[0].stages[1][body == 0].max() == 0


def test_our_own_dataset_loads(beetles, tmp_path):
    parade.dataset(beetles, tmp_path, parade.VarySettings(n=4))
    character = parade.load(tmp_path)
    assert (len(character.drawings), character.stages) == (4, STAGES)


def test_whole_characters_whose_names_fill_a_table_are_not_laid_over_one_another(tmp_path):
    for seed, name in enumerate(["cat 1", "cat 2", "dog 1", "dog 2"]):
        save(tmp_path / f"{name}.png", beetle(seed)[2])
    character = parade.load(tmp_path)
    assert (len(character.drawings), len(character.stages)) == (4, 1)
