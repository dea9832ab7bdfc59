import json
from itertools import islice

import numpy as np
import pytest
from doodles import STAGES, opened, save, write_beetles

import parade
from parade.augment.expressions import Expression
from parade.augment.local import KeepShapes, Only, Pinned
from parade.augment.places import Mask, Part, Point, Stage
from parade.augment.recipe import Elastic, Steps
from parade.cli.main import main
from parade.pipelines.dataset import dataset
from parade.pipelines.manifest import MANIFEST, replay
from parade.pipelines.recipes import read_recipe, recipe_for
from parade.pipelines.samples import samples
from parade.pipelines.settings.vary import DatasetSettings


@pytest.fixture(scope="module")
def character(beetles):
    return parade.load(beetles)


def entries(folder):
    return [json.loads(line) for line in (folder / MANIFEST).read_text().splitlines()[1:]]


def test_every_format_holds_the_same_samples_split_by_drawing(character, tmp_path):
    common = {"n": 20, "size": 96, "validation": 0.3, "seed": 5}
    for format_, pair in (("stages", ""), ("ab", "Crest, 3"), ("npz", "")):
        dataset(character, tmp_path / format_, DatasetSettings(format=format_, pair=pair, **common))
    stream, listed = samples(character, DatasetSettings(**common)), entries(tmp_path / "stages")
    drawings = []
    for split, part in (("train", stream.train), ("val", stream.validation)):
        ours = [entry for entry in listed if entry["split"] == split]
        archive = np.load(tmp_path / f"npz/{split}.npz")
        assert tuple(archive["stages"]) == STAGES
        assert np.array_equal(archive["pictures"], part.arrays(len(ours)))
        for entry, sample in zip(ours, archive["pictures"], strict=True):
            name = f"{entry['name']}.png"
            assert np.array_equal(opened(tmp_path / f"stages/{split}/3-spots" / name), sample[2, ..., 0])
            assert np.array_equal(opened(tmp_path / "ab" / split / name), np.hstack(sample[1:]).repeat(3, 2))
        drawings.append({entry["drawing"] for entry in ours})
    assert [len(names) for names in drawings] == [2, 1] and not drawings[0] & drawings[1]


def test_learned_warps_never_see_the_validation_drawings(character):
    assert len(samples(character, DatasetSettings(learned=1, validation=0.3)).recipe.outlines) == 2


def test_arrays_the_iterator_and_tf_data_agree(character):
    stream = samples(character, DatasetSettings(size=64))
    first = stream.arrays(7)
    assert len({sample.tobytes() for sample in first}) == 7
    assert np.array_equal(first, list(islice(stream, 7)))
    assert np.array_equal(first, next(iter(stream.tf_data().batch(7))))


def test_the_manifest_replays_a_sample_without_the_files_that_were_named(character, tmp_path):
    mask = save(tmp_path / "mask.png", np.pad(np.zeros((90, 90), np.uint8), 80, constant_values=255))
    dataset(
        character, tmp_path / "out", DatasetSettings(n=6, expression=f"fat@{mask},tall", learned=1, seed=9)
    )
    mask.unlink()
    assert tmp_path.name not in (tmp_path / "out" / MANIFEST).read_text()
    written = opened(tmp_path / "out/2-crest/b1-0004.png")
    assert np.array_equal(replay(tmp_path / "out", character, 4)[1, ..., 0], written)
    with pytest.raises(parade.ParadeError, match="comes out differently"):
        replay(tmp_path / "out", write_beetles(tmp_path / "fewer", 2), 4)
    with pytest.raises(parade.ParadeError, match="no sample 6"):
        replay(tmp_path / "out", character, 6)


def test_words_and_a_recipe_file_say_the_same_as_python(tmp_path):
    steps = (
        Only(Expression("curly", 0.5), Point(0.8, 0.5)),
        Only(Expression("shaky"), Stage(3)),
        Elastic(0.03),
    )
    expected = KeepShapes(Pinned(Steps(steps), (Part("feet"),)))
    words = parade.VarySettings(expression="Curly:0.5@0.8/0.5, shaky@Spots,", pins="feet", keep_shapes=True)
    assert recipe_for(words, (), STAGES, Elastic(0.03)) == expected
    (tmp_path / "r.toml").write_text(
        'pins = ["feet"]\nkeep_shapes = true\n'
        '[[step]]\nkind = "expression"\nname = "curly"\nstrength = 0.5\nonly = "0.8/0.5"\n'
        '[[step]]\nkind = "expression"\nname = "shaky"\nonly = "spots"\n'
        '[[step]]\nkind = "elastic"\nstrength = 0.03\n',
        "utf-8-sig",
    )
    assert read_recipe(tmp_path / "r.toml", (), STAGES) == expected


@pytest.mark.parametrize("paper", [(255, 255, 255, 255), (0, 0, 0, 0)])
@pytest.mark.parametrize("paint", [(200, 0, 0, 255), (200, 0, 0, 100)])
def test_a_mask_is_what_was_painted_even_along_the_edge(tmp_path, paper, paint):
    painted = np.zeros((128, 128), bool)
    painted[:, :100] = True
    save(tmp_path / "m.png", np.where(painted[..., None], paint, paper).astype(np.uint8))
    assert recipe_for(parade.VarySettings(pins=str(tmp_path / "m.png"))).pins == (Mask.of(painted),)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[[step]]\nkind = "elastik"', "elastik"),
        ('[[step]]\nkind = "elastic"\nsigma = 3', "sigma"),
        ('[[step]]\nkind = "elastic"\nnodes = "5"', "nodes"),
        ('[[step]]\nkind = "expression"', "needs a name"),
        ('[[step]]\nkind = "albumentations"\nname = "Perspective"\nskale = 1', "skale"),
        ('[[step]]\nkind = "albumentations"\nname = "Compose"', "Compose"),
        ('[[step]]\nkind = "toward"\noutline = [1, 2]', "outline"),
        ('[step]\nkind = "elastic"', "[[step]]"),
        ("version = 2", "version 1"),
        ("kind: elastic", "not TOML"),
    ],
)
def test_a_bad_recipe_file_is_named_with_its_fault(tmp_path, text, named):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(parade.ParadeError) as error:
        read_recipe(tmp_path / "r.toml")
    assert "r.toml" in str(error.value) and named in str(error.value)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("vary --as plump", "plump"),
        ("vary --as fat:much", "not a number"),
        ("vary --as fat:nan", "strength is nan"),
        ("vary --as fat@wing", "crest"),
        ("vary --pin 300/200", "x is 300"),
        ("dataset --format ab --pair body,wing", "crest"),
        ("dataset --validation 0.5 -n 1", "too few"),
    ],
)
def test_a_bad_request_is_one_line_and_leaves_nothing(beetles, tmp_path, capsys, words, named):
    assert main([*words.split(), str(beetles), "-o", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line and not (tmp_path / "out").exists()


def test_a_morph_starts_as_drawn_and_moves_steadily(beetles, tmp_path):
    start, end = (beetles / f"1-body/b{number}.png" for number in (0, 2))
    assert main(["morph", str(start), str(end), "-n", "3", "-o", str(tmp_path)]) == 0
    frames = [opened(path) for path in sorted(tmp_path.glob("*.png"))]
    gaps = [np.abs(frame.astype(int) - opened(start)).mean() for frame in frames]
    assert 0 == gaps[0] < gaps[1] < gaps[2]


@pytest.mark.parametrize("options", [{}, {"resample": True}, {"strength": 0}])
def test_lines_stay_grey_beside_a_coloured_stage(character, tmp_path, options):
    body, _, spots = character.drawings[0].stages
    stages = np.dstack([body] * 3)[20:-20], np.dstack([body, spots, spots])[20:-20]
    red = parade.Character("red", ("body", "spots"), (parade.Drawing("r", stages),))
    dataset(red, tmp_path, DatasetSettings(n=1, **options))
    lines, coloured = (opened(tmp_path / stage / "r-0000.png") for stage in ("1-body", "2-spots"))
    assert np.array_equal(replay(tmp_path, red, 0), [np.dstack([lines] * 3), coloured])
    assert np.abs(coloured[..., 0].astype(int) - lines).mean() < 1 and (coloured[0] == 255).all()
    assert (coloured == (255, 0, 0)).all(2).sum() > 300
