import shutil

import numpy as np
import pytest
from doodles import beetle, oval, picture, save

import parade
from parade.errors import ParadeError
from parade.ink.reading.names import stage_names


def test_any_names_in_natural_order_with_litter_ignored(tmp_path):
    for stage, pixels in zip(["2 Körper", "10-crête", "11_spots"], beetle(0), strict=True):
        for name in ("n10.png", "N9.PNG" if stage[0] == "2" else "n9.png"):
            save(tmp_path / stage / name, pixels)
        (tmp_path / stage / ".DS_Store").write_text("x")
        (tmp_path / stage / "Thumbs.db").write_text("x")
    character = parade.load(tmp_path)
    assert character.stages == ("Körper", "crête", "spots")
    assert [drawing.name for drawing in character.drawings] == ["N9", "n10"]


FAULTS = {
    "missing": (lambda path: path.unlink(), "stage is missing"),
    "size": (lambda path: save(path, beetle(1)[1][:180]), "256 x 180"),
    "unreadable": (lambda path: path.write_text("no"), "not a readable"),
    "blank": (lambda path: save(path, np.full((256, 256), 255, np.uint8)), "blank"),
    "identical": (lambda path: save(path, beetle(1)[0]), "adds no ink"),
    "other": (lambda path: save(path, picture([oval(60, 60, 50, 20)])), "have moved"),
    "twice": (lambda path: save(path.with_suffix(".bmp"), beetle(1)[1]), "same name"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_names_its_file(beetles, tmp_path, fault):
    spoil, message = FAULTS[fault]
    path = shutil.copytree(beetles, tmp_path / "copy") / "2-crest" / "b1.png"
    spoil(path)
    with pytest.raises(ParadeError, match=message) as caught:
        parade.load(tmp_path / "copy")
    assert str(caught.value).startswith(str(path))


def test_an_empty_folder_and_a_stray_file_are_errors(beetles, tmp_path):
    with pytest.raises(ParadeError, match="no drawings"):
        parade.load(tmp_path)
    save(shutil.copytree(beetles, tmp_path / "copy") / "stray.png", beetle(0)[0])
    with pytest.raises(ParadeError, match=r"stray\.png"):
        parade.load(tmp_path / "copy")


@pytest.mark.parametrize(
    ("name", "stages"),
    [("giraffe", "body mane spots"), ("dragon", "body spikes wings"), ("flower", "centre petals")],
)
def test_bundled_characters_are_whole_and_their_sketches_unseen(name, stages):
    character = parade.load(name)
    assert (len(character.drawings), " ".join(character.stages).removesuffix(" colour")) == (9, stages)
    sketches = {parade.load(path).drawings[0].stages[0].tobytes() for path in parade.bundled_sketches(name)}
    assert len(sketches - {drawing.stages[0].tobytes() for drawing in character.drawings}) == 3


def test_numbering_twins_does_not_give_one_the_name_of_a_third():
    assert stage_names(["Layer", "Layer", "spots"]) == ["Layer 1", "Layer 2", "spots"]
    assert stage_names(["Layer", "Layer", "Layer 2"]) == ["Layer 1", "Layer 2", "Layer 2 3"]
