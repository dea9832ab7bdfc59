"""Toy domains, in which position is content and colour is style: black squares, and red or blue discs."""

import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import save_file

import parade
from parade import ParadeError, TranslateSettings
from parade.cli.main import main
from parade.ink.files import read_picture, write_png
from parade.models.backend import keras
from parade.models.roses import training
from parade.pipelines.films import Film, write_film

COLOURS = np.array([(230, 30, 30), (30, 30, 230)])
PLACES = [(10, 10), (22, 11), (11, 21), (21, 22)]
TOY = parade.TranslatorSettings(
    size=16,
    width=6,
    crop=False,
    steps=250,
    averaging=0.95,
    learning_rate=0.04,
    cycle=60,
    diversity=1,
    disguise=0,
)
SHIFTS = parade.Affine(shift=0.4)


def square(x, y):
    return cv2.rectangle(np.full((32, 32, 3), 255, np.uint8), (x - 5, y - 5), (x + 4, y + 4), (0, 0, 0), -1)


def disc(x, y, colour):
    return cv2.circle(np.full((32, 32, 3), 255, np.uint8), (x, y), 6, colour.tolist(), -1, cv2.LINE_AA)


def seen(picture):
    """The place, on a canvas of 32 px, and the colour of the one figure."""
    mask = picture[..., :3].min(-1) < 150
    return (np.argwhere(mask).mean(0)[::-1] + 0.5) * 32 / len(picture), picture[mask][:, :3].mean(0)


def hue(picture):
    return np.linalg.norm(COLOURS - seen(picture)[1], axis=1).argmin()


def run(*words):
    return main(["translate", *map(str, words)])


def train(data, out, force=False, **changes):
    return parade.train_translator(data, out, replace(TOY, **changes), recipe=SHIFTS, force=force)


@pytest.fixture(scope="module", autouse=True)
def one_trainer():
    """Compiling is most of these tests' time, so they share one trainer, and TensorFlow leaves XLA out."""
    with pytest.MonkeyPatch.context() as patch:
        with pytest.MonkeyPatch.context() as building:
            if keras.backend.backend() == "tensorflow":
                import tensorflow as tf

                graph = tf.function
                building.setattr(tf, "function", lambda *a, **k: graph(*a, **k | {"jit_compile": False}))
            trainer = training.Trainer(TOY.plan, TOY.seed)
        untrained = trainer.state

        def fresh(*_):
            trainer.state = untrained
            return trainer

        patch.setattr(training, "Trainer", fresh)
        yield


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    for number in range(6):
        write_png(folder / f"trainA/{number}.png", square(14 + number, 16))
        write_png(folder / f"trainB/{number}.png", disc(16, 14 + number, COLOURS[number % 2]))
    for number, place in enumerate(PLACES):
        write_png(folder / f"testA/{number}.png", square(*place))
        write_png(folder / f"testB/{number}.png", disc(*place, COLOURS[number % 2]))
    return folder


@pytest.fixture(scope="module")
def toy(data, tmp_path_factory):
    return train(data, tmp_path_factory.mktemp("translator"))


def test_position_follows_the_input_and_colour_follows_the_style(toy):
    styles = parade.random_styles(16)
    made = [toy.translate(square(*place), styles) for place in PLACES]
    places, colours = (np.array([[seen(p)[part] for p in row] for row in made]) for part in (0, 1))
    assert np.linalg.norm(places - np.array(PLACES)[:, None], axis=-1).mean() < 1.5
    assert places.var(1).mean() < 0.05 * places.var(0).mean()
    assert colours.var(0).mean() < 0.1 * colours.var(1).mean()
    assert {hue(picture) for picture in made[0]} == {0, 1}


def test_a_reference_gives_its_colour_and_not_its_place(toy, data, tmp_path):
    references = [data / f"testB/{number}.png" for number in range(2)]
    written = parade.translate(toy, tmp_path, data / "testA/3.png", like=references)
    made = [read_picture(path) for path in written]
    assert [hue(picture) for picture in made] == [0, 1]
    assert all(np.linalg.norm(seen(picture)[0] - PLACES[3]) < 2.5 for picture in made)


def test_the_reverse_direction_gives_black_squares_in_place(toy):
    (made,) = toy.translate(
        disc(21, 11, COLOURS[0]), parade.random_styles(1), TranslateSettings(reverse=True)
    )
    place, colour = seen(made)
    assert np.linalg.norm(place - (21, 11)) < 2.5
    assert np.ptp(colour) < 40


def test_a_style_depends_on_seed_and_number_alone_and_blends_end_on_styles(toy, data, tmp_path):
    def made(name, **options):
        paths = parade.translate(
            toy, tmp_path / name, data / "testA/0.png", settings=TranslateSettings(**options)
        )
        return [path.read_bytes() for path in paths]

    five, blends = made("five", n=5), made("blends", n=2, between=2)
    assert made("last", n=1, first=4) == five[4:]
    assert made("other", n=1, seed=1) != five[:1]
    assert blends[::3] == five[:2]
    assert len(set(blends)) == 4


@pytest.mark.parametrize("suffix", ["gif", "webp", "mp4"])
def test_a_film_moves_with_its_input_in_one_colour(toy, data, tmp_path, suffix):
    write_film(tmp_path / f"walk.{suffix}", [square(*place) for place in PLACES], 5, {})
    (path,) = parade.translate(
        toy,
        tmp_path / "out",
        tmp_path / f"walk.{suffix}",
        like=[data / "testB/1.png"],
        settings=TranslateSettings(size=64),
    )
    film = Film.of(path)
    assert (path.suffix, film.fps) == (".mp4" if suffix == "mp4" else ".gif", pytest.approx(5))
    assert [hue(frame) for frame in film.frames()] == [1] * 4
    assert np.abs(np.array([seen(frame)[0] for frame in film.frames()]) - PLACES).max() < 2.5


def test_a_held_frame_keeps_its_time(tmp_path):
    first, *rest = (Image.fromarray(square(*place)) for place in PLACES[:3])
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=[100, 300, 100])
    film = Film.of(tmp_path / "a.gif")
    assert film.fps == 10
    assert [tuple(seen(frame)[0]) for frame in film.frames()] == [PLACES[i] for i in (0, 1, 1, 1, 2)]


def test_kept_lines_are_the_inputs_own_at_its_size(toy):
    given = cv2.line(cv2.resize(square(12, 12), (96, 96)), (5, 90), (90, 90), (0, 0, 0))
    (made,) = toy.translate(given, parade.random_styles(1), TranslateSettings(keep_lines=True))
    assert not made[given == 0].any()
    assert made[88, 5:90].min() > 128


def test_a_resumed_run_equals_an_unbroken_one_and_another_run_is_refused(data, tmp_path):
    whole = train(data, None, steps=6)
    train(data, tmp_path, steps=3)
    resumed = train([data / "trainA", data / "trainB"], tmp_path, steps=6)
    # The pace depends on the share done only after the warm-up, which is longer than these runs.
    for model in (resumed, parade.Translator.load(tmp_path)):
        assert model.steps == 6
        assert all(map(np.array_equal, whole.weights, model.weights))
    assert read_picture(tmp_path / "preview/A-to-B.png").shape == (6 * 16, 7 * 16, 3)
    with pytest.raises(ParadeError, match="other pictures or settings"):
        train(data, tmp_path, seed=1)
    assert train(data, tmp_path, force=True, seed=1, steps=1).steps == 1


def test_scores_name_their_features_and_show_what_the_toy_has_learned(toy, data, tmp_path):
    rng, arrays = np.random.default_rng(0), {}
    for number in range(13):
        arrays[f"features.{number}.weight"] = rng.normal(0, 0.15, (12, 12 if number else 3, 3, 3)).astype(
            "f4"
        )
        arrays[f"features.{number}.bias"] = np.zeros(12, "f4")
    save_file(arrays, tmp_path / "random.safetensors")
    settings = parade.TranslatorScoreSettings(n=8, weights=str(tmp_path / "random.safetensors"))
    result = parade.evaluate_translator(toy, data, tmp_path / "toy", settings)
    assert json.loads((tmp_path / "toy/scores.json").read_text()) == result
    assert result["features"]["weights"] == "random.safetensors"
    good = result["scores"]
    assert good["fid"] < 0.5 * good["fid_of_inputs"]
    assert good["round_trip_distance"] < 0.5 * good["pairwise_distance_of_real"]
    assert good["control_shifted"] > 0.6
    with pytest.raises(ParadeError, match="was trained on this picture"):
        parade.evaluate_translator(toy, [data / "trainA", data / "testB"], tmp_path / "seen", settings)


def test_the_command_applies_a_saved_model_as_the_api_does(toy, data, tmp_path):
    toy.save(tmp_path / "model")
    assert run("apply", tmp_path / "model", data / "testA", "-n", 2, "--seed", 3, "-o", tmp_path / "out") == 0
    assert len(list((tmp_path / "out").glob("*.png"))) == 8
    expected = toy.translate(square(*PLACES[2]), parade.random_styles(2, seed=3))[1]
    assert np.array_equal(read_picture(tmp_path / "out/2-001.png"), expected)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("train nowhere", "trainA and trainB"),
        ("train data/trainA nowhere", "no such folder"),
        ("train data/trainA lone", "this has 1"),
        ("train data --size 100", "size is 100"),
        ("apply data data/testA", "no model here"),
        ("apply damaged data/testA", "damaged"),
        ("apply model lone/blank.png", "is blank"),
        ("apply model data/testA data/testB", "Rename one"),
        ("apply model data/testA -n 100 --between 100", "1,000 is the most"),
        ("apply model data/testA -n 20 --film gif --size 9000", "megapixels"),
        ("apply model notes.mp4", "not a readable picture"),
        ("apply model cut.mp4", "cannot be decoded"),
        ("evaluate model data -n 1", "n is 1"),
    ],
)
def test_an_error_is_one_line_and_leaves_nothing(toy, data, tmp_path, monkeypatch, capfd, words, named):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(data, "data")
    toy.save("model")
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged/translator.npz").write_bytes((tmp_path / "model/translator.npz").read_bytes()[:999])
    write_png(tmp_path / "lone/blank.png", np.full((9, 9), 255, np.uint8))
    (tmp_path / "notes.mp4").write_text("Not a video at all.")
    (tmp_path / "cut.mp4").write_bytes(b"\0\0\0\x18ftypisom" + bytes(40))
    assert run(*words.split(), "-o", "out") == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert named in line
    assert not (tmp_path / "out").exists()
