import numpy as np
import pytest
from doodles import beetle, closed_shapes, save
from PIL import Image, ImageSequence

from parade import ParadeError
from parade.cli.main import main
from parade.ink.export.origin import read_origin
from parade.pipelines.animate import animate, frames
from parade.pipelines.cast import Cast
from parade.pipelines.settings.scene import MOTIONS, AnimateSettings


def grey(cast, **options):
    return np.array([frame.convert("L") for frame in frames(cast, AnimateSettings(**options))], float)


@pytest.mark.parametrize("motion", MOTIONS)
def test_the_last_frame_leads_into_the_first(beetles, motion):
    film = grey(Cast([beetles], AnimateSettings()), motion=motion, n=3, size=150, seconds=3, fps=50)
    steps = np.abs(film - np.roll(film, 1, axis=0)).mean((1, 2))
    assert steps[0] <= steps[1:].max() < 0.9 * np.abs(film - film[0]).mean((1, 2)).max()


def test_a_morph_changes_shape_and_keeps_every_detail(beetles):
    film = grey(Cast([beetles], AnimateSettings()), motion="morph", n=3, size=300, seconds=3, fps=2)
    assert {closed_shapes(frame) for frame in film} == {closed_shapes(beetle(0)[2])}
    assert ((film[0] < 128) & (film[2] < 128)).sum() < 0.5 * (film[0] < 128).sum()


def test_marchers_face_one_way_and_go_that_way(tmp_path):
    save(tmp_path / "a.png", beetle(0)[2])
    save(tmp_path / "b.png", np.ascontiguousarray(beetle(1)[2][:, ::-1]))
    cast = Cast([tmp_path], AnimateSettings())
    for number in (0, 1):
        points = cast.figure(0, number, in_step=True).points
        assert np.ptp(points[points[:, 0] < -0.35, 1]) < np.ptp(points[points[:, 0] > 0.35, 1])
    for heading, way in (("left", -1), ("right", 1)):
        first, second = grey(cast, n=2, size=300, seconds=4, fps=8, heading=heading)[:2].mean(1)
        assert way * min(range(-20, 21), key=lambda shift: np.abs(np.roll(first, shift) - second).sum()) > 3


@pytest.mark.parametrize("ground", ["navy", "transparent"])
@pytest.mark.parametrize("suffix", ["gif", "webp"])
def test_files_loop_for_the_time_asked_in_the_colours_asked(beetles, tmp_path, suffix, ground):
    words = f"--motion morph -n 2 --size 96 --seconds 1 --fps 6 --fill gold --ground {ground} --seed 4"
    path = tmp_path / f"loop.{suffix}"
    assert main(["animate", str(beetles), "-o", str(path), *words.split()]) == 0
    image = Image.open(path)
    assert image.info["loop"] == 0 and read_origin(path)["settings"]["seed"] == 4
    film = [(np.array(f.convert("RGBA"), int), f.info["duration"]) for f in ImageSequence.Iterator(image)]
    assert len(film) == 6 and sum(duration for _, duration in film) == 1000
    for frame, _ in film:
        assert (np.abs(frame - (255, 215, 0, 255)).max(2) < 30).mean() > 0.1
        assert np.abs(frame[0, 0] - (0, 0, 128, 255)).max() < 8 if ground == "navy" else frame[0, 0, 3] == 0


def test_too_much_film_is_refused(tmp_path):
    with pytest.raises(ParadeError, match="megapixels"):
        animate(tmp_path / "a.gif", "giraffe", settings=AnimateSettings(size=4000, seconds=100))
