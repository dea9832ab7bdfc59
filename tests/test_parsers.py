"""Laws of the parsers that we wrote, on seeded random input.

Whatever they are given, they return something usable or raise a `ParadeError`.
"""

import json
import math
import random
import shutil
from contextlib import suppress
from dataclasses import fields
from functools import reduce
from operator import getitem

import artwork
import numpy as np
import pytest
from keepsakes import BEETLES, KEPT

import parade
from parade import ParadeError
from parade.augment import register
from parade.augment.expressions import EXPRESSIONS
from parade.augment.recipe import Scaled, Standing, Steps
from parade.ink.export.origin import read_origin, record
from parade.ink.folder import read_sketch
from parade.ink.reading import names
from parade.pipelines.checkpoint import Checkpoint
from parade.pipelines.jobs.ledger import Entry, entries, heading
from parade.pipelines.like import recall
from parade.pipelines.manifest import MANIFEST, samples_in
from parade.pipelines.publish import RECORD, recorded
from parade.pipelines.recipes import read_recipe, recipe_for
from parade.pipelines.settings.files import UNITS, millimetres
from parade.pipelines.steps import as_data, from_data

ABSURD = [
    0,
    -1,
    10**9,
    10**400,
    1e308,
    1e-320,
    0.5,
    math.nan,
    math.inf,
    True,
    None,
    "",
    "x",
    "\0",
    [],
    [[1]],
    {},
]
WORDS = [
    *"0179.,:@/-+_ e#()$%{}\\\"'<&\n\0²٣éß\u202e🦒",
    "fat",
    "tail",
    "nan",
    "inf",
    "rgb",
    "mm",
    "9" * 5000,
]
POINTS = np.array([[0, 0], [0.5, -0.7], [-1, 1]], np.float32)


def texts(count, words=WORDS):
    rng = random.Random(count)
    return ["".join(rng.choices(words, k=rng.randint(0, 6))) for _ in range(count)]


def spoilt(content, count):
    """Cut short, or with a few bytes changed."""
    rng = random.Random(len(content))
    for _ in range(count):
        yield content[: rng.randrange(len(content))]
        changed = bytearray(content)
        for _ in range(rng.randint(1, 3)):
            changed[rng.randrange(len(content))] = rng.choice([rng.randrange(256), rng.choice(content)])
        yield bytes(changed)


def places_in(data, way=()):
    keys = data if isinstance(data, dict) else range(len(data))[:4] if isinstance(data, list) else ()
    for key in keys:
        yield (*way, key)
        yield from places_in(data[key], (*way, key))


def with_absurd_values(data, each):
    rng = random.Random(0)
    for *way, last in places_in(data):
        for value in rng.sample(ABSURD, each):
            copy = json.loads(json.dumps(data))
            reduce(getitem, way, copy)[last] = value
            yield copy


def refusals(read, path, contents):
    """How many of the contents are refused. Each refusal names the file."""
    count = 0
    for content in contents:
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        try:
            read()
        except ParadeError as error:
            assert path.parent.name in str(error)
            count += 1
    return count


@pytest.mark.parametrize("kind", ["Train", "Dataset", "DrawFile", "Wallpaper", "Animate"])
def test_no_setting_takes_an_absurd_number(kind):
    kind = getattr(parade, f"{kind}Settings")
    for field in fields(kind):
        for value in [*ABSURD, *texts(20)]:
            with suppress(ParadeError):
                taken = getattr(kind(**{field.name: value}), field.name)
                if isinstance(taken, int | float):
                    assert 0 <= taken <= 2**40, field.name
                    assert isinstance(taken, bool) == (field.type is bool), field.name


def test_a_length_is_read_in_any_unit_or_refused():
    rng = random.Random(1)
    for unit in [*UNITS] * 20:
        number = round(rng.uniform(0.1, 900), rng.randint(1, 3))
        text = rng.choice(["{}{}", " {} {} "]).format(number, rng.choice([unit, unit.upper()]))
        assert millimetres("side", text, 0, 1e6) == pytest.approx(number * UNITS[unit])
    for text in texts(2000):
        with suppress(ParadeError):
            assert 1 <= millimetres("side", text, 1, 99) <= 99


def test_colours_are_read_in_any_mix_of_spellings():
    rng = random.Random(2)
    for _ in range(100):
        colours = tuple(tuple(rng.randbytes(3)) for _ in range(rng.randint(1, 4)))
        spelt = (rng.choice([bytes(c).hex(), "#" + bytes(c).hex().upper(), f"rgb{c}"]) for c in colours)
        assert parade.FileSettings(fill=rng.choice([",", " , "]).join(spelt)).colours().fills == colours


def test_words_and_places_give_a_recipe_that_can_be_stored():
    taken = 0
    for text in texts(1500, [*WORDS, *["fat", ":", "@", ",", "tail", "0.5", "/"] * 12]):
        for name in ("expression", "pins"):
            with suppress(ParadeError):
                recipe = recipe_for(parade.VarySettings(**{name: text}), (), BEETLES.stages)
                assert from_data(json.loads(json.dumps(as_data(recipe), allow_nan=False))) == recipe
                taken += bool(text)
    assert taken > 100


def random_recipe(rng, depth=0):
    simple = [
        parade.Affine(rng.uniform(0, 180), rng.random()),
        parade.Elastic(rng.random(), rng.randint(2, 9)),
        parade.ThinPlate(0.3 * rng.random()),
        parade.Homeomorphism(("bend", "wave"), rng.random()),
        parade.Expression(rng.choice([*EXPRESSIONS]), rng.uniform(-3, 3)),
    ]
    if rng.random() < depth / 3:
        return rng.choice(simple)
    inner = random_recipe(rng, depth + 1)
    return rng.choice([Scaled(inner, rng.random()), Standing(inner), Steps((inner, rng.choice(simple)))])


def test_a_recipe_comes_back_from_its_data_and_absurd_data_makes_no_absurd_warp():
    rng = random.Random(3)
    for _ in range(12):
        recipe = random_recipe(rng)
        assert from_data(json.loads(json.dumps(as_data(recipe)))) == recipe
        for data in with_absurd_values(as_data(recipe), 6):
            with suppress(ParadeError):
                assert np.isfinite(from_data(data).sample(np.random.default_rng(0))(POINTS)).all()


def test_toml_files(tmp_path):
    path, deep = tmp_path / "a.toml", [b"a = " + b"[" * 5000, b"n = " + b"9" * 5000]
    recipe = (KEPT / "recipe-1.toml").read_bytes()
    assert refusals(lambda: read_recipe(path, (), BEETLES.stages), path, [*spoilt(recipe, 150), *deep]) > 150
    settings = b'n = 4\nstrength = 0.5\nfill = ["red", "1b2a49"]\nreroll = "spots:2"\nprint_size = "9cm"\n'
    assert (
        refusals(lambda: parade.DrawFileSettings.from_toml(path), path, [*spoilt(settings, 150), *deep]) > 150
    )


def test_steps_cannot_multiply_a_strength_without_limit():
    data = {"kind": "expression", "name": "tall", "strength": 3}
    for _ in range(12):
        data = {"kind": "scaled", "recipe": data, "strength": 3}
    with pytest.raises(ParadeError, match="strength"):
        from_data(data).sample(np.random.default_rng(0))


@pytest.mark.parametrize(
    "step",
    [
        'kind = "standing"\nrecipe = '
        + '{kind = "standing", recipe = ' * 200
        + '{kind = "affine"}'
        + "}" * 200,
        'kind = "albumentations"\nname = "Affine"\nscale = 1e30',
        'kind = "albumentations"\nname = "CenterCrop"\nheight = 9999\nwidth = 9999',
        'kind = "learned"\noutlines = 3',
        f'kind = "toward"\noutline = [{"nan," * 4 * register.POINTS}]',
    ],
    ids=["deep", "magnified", "cropped", "outlines", "outline"],
)
def test_absurd_steps_are_refused(tmp_path, step):
    (tmp_path / "a.toml").write_text("[[step]]\n" + step)
    with pytest.raises(ParadeError):
        read_recipe(tmp_path / "a.toml").sample(np.random.default_rng(0), 1, BEETLES.drawings[0])


def test_an_origin_comes_back_from_amid_any_bytes(tmp_path):
    rng, path = random.Random(4), tmp_path / "a"
    for text in texts(200, [*WORDS[:-1], "&amp;", "%41", "}$"]):
        origin = {"version": 1, "sketch": text, text: [rng.random(), None]}
        path.write_bytes(rng.randbytes(50) + record(origin).encode() + rng.randbytes(50))
        assert read_origin(path) == origin


def test_a_spoilt_origin(tmp_path):
    path, model, origin = (
        tmp_path / "a",
        parade.Model.load(KEPT / "model-1"),
        read_origin(KEPT / "origin-1.svg"),
    )
    contents = [
        *spoilt(record(origin).encode(), 50),
        *(record(o).encode() for o in with_absurd_values(origin, 5)),
    ]
    assert refusals(lambda: recall(path, model, [], parade.DrawFileSettings()), path, contents) > 150


def test_a_spoilt_model(tmp_path):
    path = shutil.copytree(KEPT / "model-1", tmp_path / "model") / "model.json"
    whole = json.loads(path.read_bytes())
    whole["drawings"], whole["training"]["settings"] = whole["drawings"][:1], {}

    def read():
        stored = parade.Model.load(path.parent).stored
        for example in stored.examples:
            assert 0 < example.pen.width < 1000 and len(bytes(example.pen.colour)) == 3
        assert isinstance(stored.training["run"], str)
        assert all(isinstance(generator.facts["source"], str) for generator in stored.generators)

    assert refusals(read, path, [*spoilt(json.dumps(whole).encode(), 20), *with_absurd_values(whole, 2)]) > 60


def test_a_spoilt_checkpoint_is_refused_or_as_it_was(tmp_path):
    path = tmp_path / "layer-1.npz"
    Checkpoint("run", [np.arange(5.0), np.eye(2)], 7).save(path)

    def read():
        point = Checkpoint.read(path)
        assert (point.run, point.step, [array.sum() for array in point.state]) == ("run", 7, [10, 2])

    assert refusals(read, path, spoilt(path.read_bytes(), 150)) > 150


def test_a_spoilt_manifest(tmp_path):
    path = shutil.copytree(KEPT / "dataset-1", tmp_path / "pairs") / MANIFEST
    header = path.read_bytes().splitlines()[0]
    contents = [*spoilt(header, 30), *with_absurd_values(json.loads(header), 2)]
    assert refusals(lambda: samples_in(path.parents[1], BEETLES), path, contents) > 60


def test_a_spoilt_list_of_results_names_only_files_inside(tmp_path):
    (tmp_path / RECORD).parent.mkdir()
    whole = {"version": 1, "files": ["a.png", "1-body/b.png"]}
    contents = [*spoilt(json.dumps(whole).encode(), 50), *with_absurd_values(whole, len(ABSURD))]
    contents += [whole | {"files": [text]} for text in texts(200, ["..", "/", ".", "a", "\0"])]

    def read():
        assert all(tmp_path in (tmp_path / name).resolve().parents for name in recorded(tmp_path))

    assert refusals(read, tmp_path / RECORD, contents) > 60


def test_a_ledger_that_is_cut_short_gives_its_first_entries(tmp_path):
    whole = [Entry({text: len(text)}, 0, {"kept": 1}) for text in texts(5, WORDS[:-1])]
    content, counts = heading("job") + b"".join(entry.line for entry in whole), set()
    for length in range(len(content) + 1):
        (tmp_path / "a").write_bytes(content[:length])
        found = list(entries(tmp_path / "a"))
        assert found == whole[: len(found)]
        counts.add(len(found))
    assert counts == set(range(6))


def test_any_labels_give_stage_names_that_are_distinct_and_stay_in_their_folder():
    rng, labels = random.Random(5), texts(300, WORDS[:-1])
    for _ in range(500):
        some = rng.sample(labels, rng.randint(1, 4))
        found = names.stage_names(some)
        assert len(set(found)) == len(some)
        assert all(name.strip(".") and not set(name) & set("/\\\0,") for name in found)
        assert sorted(names.named_order(some) or range(len(some))) == list(range(len(some)))
        assert sorted(sorted(some, key=names.natural)) == sorted(some)


@pytest.mark.parametrize("kind", ["ora", "psd", "svg"])
def test_a_layered_file_that_is_cut_short_never_gives_another_picture(tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    if kind == "svg":
        path.write_text(artwork.svg(0))
    else:
        layers = artwork.layers(0, scale=0.25, pen=2)
        getattr(artwork, kind)(path, [(str(n), artwork.clear(grey)) for n, grey in enumerate(layers)], 64)
    whole, contents = read_sketch(path).stages[0], list(spoilt(path.read_bytes(), 12))

    def read_the_same():
        assert np.array_equal(read_sketch(path).stages[0], whole)

    # A PSD ends with a flat copy, which is not needed.
    assert refusals(read_the_same, path, contents[::2]) >= (1 if kind == "psd" else 11)
    refusals(lambda: read_sketch(path), path, contents[1::2])
