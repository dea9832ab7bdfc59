"""Laws that need no eye run on a narrow network of random weights, which is many times cheaper."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from doodles import write_narrow_vgg
from keepsakes import KEPT
from PIL import Image, ImageSequence
from skimage import data

import parade
from parade import DecoderSettings, ParadeError, StyleSettings, Stylist
from parade.cli.main import main
from parade.errors import Stopped
from parade.ink.files import read_picture, write_png
from parade.ink.picture import resized
from parade.pipelines.style import enlarging, painter
from parade.pipelines.style.canvas import Canvas, is_seamless
from parade.pipelines.style.keeping import content_canvas, finished, without_lines

PHOTO = resized(data.chelsea(), (47, 33))
y, x = np.indices((33, 47))
STRIPES = np.uint8(np.where(((x + y) // 3 % 2)[..., None], (20, 40, 160), (90, 200, 250)))


def gap(a, b):
    return np.abs(a.astype(float) - b).mean()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("style")
    write_narrow_vgg(folder / "narrow.safetensors")
    write_png(folder / "photo.png", PHOTO)
    write_png(folder / "stripes.png", STRIPES)
    return folder


@pytest.fixture(scope="module")
def narrow(files):
    return StyleSettings(weights=str(files / "narrow.safetensors"), method="adain", effort=0.2)


@pytest.fixture(scope="module")
def stylist(narrow):
    """Its compiled functions are shared by `variant`."""
    return Stylist(STRIPES, settings=narrow)


def variant(stylist, *styles, **changes):
    other = Stylist(*styles, settings=replace(stylist.settings, **changes))
    other.painter.judge = stylist.painter.judge
    return other


def drawing():
    """An orange disc with a white eye and a dark outline, on white."""
    picture = np.full((120, 160, 3), 255, np.uint8)
    for radius, colour in ((45, (40, 20, 10)), (42, (240, 150, 40)), (12, (255, 255, 255))):
        cv2.circle(picture, (80, 60), radius, colour, -1, cv2.LINE_AA)
    return picture


def test_on_real_weights_the_loss_falls_and_a_picture_swapped_with_itself_stays():
    real = Stylist(STRIPES, settings=StyleSettings(effort=0.35))
    losses = [state.losses for state in real.painter.states(Canvas.of(PHOTO), real.styles)]
    assert losses[-1][0] < 0.7 * losses[0][0]
    # The content's weight fades, which alone would lower the total.
    first, last = (np.dot((0.1, 1, 0.3), parts[1:]) for parts in (losses[0], losses[-1]))
    assert last < 0.7 * first
    assert losses[-1][2] < 0.7 * losses[0][2]
    real.painter.settings = StyleSettings(method="swap", effort=0.2)
    *_, last = real.painter.states(Canvas.of(PHOTO), [(Canvas.of(PHOTO), 1)])
    assert gap(last.picture, PHOTO) < 3


def test_strength_and_blend_move_the_colours_in_proportion(stylist):
    red = np.ascontiguousarray(STRIPES[..., ::-1])
    own, blue = (picture.mean((0, 1)) for picture in (PHOTO, STRIPES))
    assert np.array_equal(variant(stylist, STRIPES, strength=0)(PHOTO), PHOTO)
    assert gap(variant(stylist, STRIPES, strength=0.5)(PHOTO).mean((0, 1)), (own + blue) / 2) < 10
    blended = variant(stylist, STRIPES, red, blend="3,1")(PHOTO).mean((0, 1))
    assert min((1, 0.75, 0.5, 0.25), key=lambda w: gap(blended, w * blue + (1 - w) * blue[::-1])) == 0.75


def test_kept_colours_and_transparency(stylist):
    alpha = np.uint8(np.clip(20 * x - 100, 0, 255))
    result = variant(stylist, STRIPES, keep_colours=True)(np.dstack([PHOTO, alpha]))
    assert np.array_equal(result[..., 3], alpha)
    before, after = (cv2.cvtColor(p[:, 20:, :3].copy(), cv2.COLOR_RGB2YCrCb) for p in (PHOTO, result))
    assert gap(before[..., 1:], after[..., 1:]) < 1 < 5 < gap(before[..., 0], after[..., 0])


def test_figure_only_keeps_the_paper_and_kept_lines_have_no_fringe():
    picture, settings = drawing(), StyleSettings(figure_only=True, keep_lines=True)
    green = np.full_like(picture, (0, 160, 0))
    result = finished(green, content_canvas(picture, picture.shape[1::-1], settings, ""), picture, settings)
    radius = np.hypot(*(np.indices((120, 160)) - np.array([60, 80])[:, None, None]))
    assert (result[radius > 47] == 255).all()
    assert (result[radius < 40] == (0, 160, 0)).all()
    assert gap(result[abs(radius - 44) < 0.5], np.array((40, 20, 10))) < 8
    assert result[radius < 44][:, 0].max() < 60
    with pytest.raises(ParadeError, match="no plain paper"):
        content_canvas(PHOTO, PHOTO.shape[1::-1], settings, "photo")


def test_kept_lines_are_hidden_from_the_network(stylist):
    bare = without_lines(Canvas.of(drawing())).rgb
    assert bare[..., 0].min() > 200
    assert np.array_equal(bare[35:85, 55:105], drawing()[35:85, 55:105])
    ruled = np.full_like(PHOTO, 200)
    ruled[:, 20:22] = 0
    keeping = variant(stylist, STRIPES, keep_lines=True, seamless=False)
    with_line, plain = keeping(ruled), keeping(np.full_like(PHOTO, 200))
    assert with_line[:, 20:22].max() == 0
    assert np.array_equal(with_line[:, 22:], plain[:, 22:])


def test_a_decoders_print_is_its_small_picture_enlarged_and_a_tile_joins(narrow, monkeypatch):
    quick = replace(narrow, decoder=str(KEPT / "decoder-1.npz"), paint_size=128, seamless=True)
    tile = np.uint8(128 + 90 * np.sin(2 * np.pi * (x / 33 + y / 33)[:, :33, None] + np.arange(3)))
    small, large = (Stylist(data.coffee(), settings=replace(quick, size=size)) for size in (128, 500))
    whole = large(tile)
    assert gap(resized(whole, (128, 128)), small(tile)) < 3
    assert gap(whole, resized(resized(whole, (128, 128)), (500, 500))) > 2
    assert is_seamless(whole) and is_seamless(small(tile))
    monkeypatch.setattr(enlarging, "STRIP", 9000)
    assert np.abs(large(tile).astype(int) - whole).max() <= 1


@pytest.mark.parametrize("size", [(1, 1), (40_000, 2)])
def test_a_decoder_takes_the_colour_of_a_painting_of_any_shape(narrow, size):
    quick = replace(narrow, decoder=str(KEPT / "decoder-1.npz"), size=300)
    result = Stylist(np.full((*size[::-1], 3), (20, 160, 40), np.uint8), settings=quick)(PHOTO)
    assert gap(result.mean((0, 1)), np.array([20, 160, 40])) < 10


def test_what_is_still_in_an_animation_stays_still_and_a_cut_starts_anew(files, narrow, tmp_path):
    quick, first = replace(narrow, decoder=str(KEPT / "decoder-1.npz")), resized(data.chelsea(), (240, 64))
    second, cut = first.copy(), first // 3
    second[20:40, :20] = 0, 90, 255
    images = [Image.fromarray(frame) for frame in (first, second, cut)]
    images[0].save(tmp_path / "in.webp", save_all=True, append_images=images[1:], duration=200, lossless=True)
    write_png(painting := tmp_path / "painting.png", data.coffee()[::3, ::3])
    with Image.open(parade.style(tmp_path / "in.webp", painting, tmp_path / "o.webp", quick)[0]) as film:
        one, two, three = (np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(film))
    alone = Stylist(painting, settings=quick)
    assert gap(one[:, 120:], two[:, 120:]) < 1 < 5 < gap(one[:, 120:], alone(second)[:, 120:])
    assert gap(three, alone(cut)) < 6  # WebP is lossy.


def test_a_tile_stays_seamless(stylist):
    tile = np.uint8(128 + 90 * np.sin(2 * np.pi * (x / 47 + y / 33)[..., None] + np.arange(3)))
    assert is_seamless(tile)
    assert not is_seamless(PHOTO)
    assert is_seamless(stylist(tile))
    assert not is_seamless(variant(stylist, STRIPES, seamless=False)(tile))


@pytest.mark.parametrize("strength", [1, 0.5])
def test_a_print_gains_the_paintings_fine_strokes_in_place_of_the_contents(strength):
    hatched = np.uint8(np.full((400, 400, 3), 128) + 30 * np.cos(np.pi * np.arange(400) / 2)[:, None, None])
    flat, settings = Canvas.of(np.full((100, 100, 3), 128, np.uint8)), StyleSettings(strength=strength)
    upright = Canvas.of(hatched.swapaxes(0, 1).copy())
    *_, (picture, done) = enlarging.enlarged(flat, upright, [(Canvas.of(hatched), 1)], settings)
    down, across = (np.diff(picture.astype(int), axis=axis).std() for axis in (0, 1))
    assert done == 1 and abs(picture.mean() - 128) < 1
    assert down == pytest.approx(30 * strength, rel=0.2)
    assert across == pytest.approx(30 * (1 - strength), abs=3)


def test_a_large_picture_is_never_shown_whole_to_the_network(stylist, monkeypatch):
    large, shown, view_of = (
        variant(stylist, STRIPES, size=270, paint_size=128, effort=0.6),
        [],
        painter.view_of,
    )
    monkeypatch.setattr(painter, "view_of", lambda canvas: shown.append(canvas.area) or view_of(canvas))
    *drafts, result = (draft.picture for draft in large.drafts(PHOTO))
    assert result.shape == (190, 270, 3)
    painted = resized(drafts[sum(steps for _, steps in large.painter.plan(Canvas.of(result))) - 1], (27, 19))
    assert gap(resized(result, (27, 19)), painted) < 1.5
    assert max(shown) <= 1.01 * 128**2
    assert gap(result.mean((0, 1)), STRIPES.mean((0, 1))) < 15


def test_a_cartoon_has_few_colours_and_a_line_along_each_edge():
    shaded = np.uint8(np.linspace(150, 230, 200)[:, None] * np.ones((150, 1, 3)))
    cv2.circle(shaded, (100, 75), 40, (200, 40, 40), -1)
    grain = np.random.default_rng(0).integers(0, 12, shaded.shape, np.uint8)
    result = Stylist(settings=StyleSettings(preset="cartoon", colours=4, size=600))(shaded + grain)
    counts = np.sort(np.unique(result.reshape(-1, 3), axis=0, return_counts=True)[1])
    assert counts[-5:].sum() > 0.97 * counts.sum()
    rows, columns = np.nonzero(result.max(-1) < 60)
    assert np.abs(np.hypot(rows - 226, columns - 301) - 120).max() < 9
    assert len(np.unique(np.round(np.degrees(np.arctan2(rows - 226, columns - 301))))) >= 360


def test_ctrl_c_saves_the_picture_so_far_and_says_so(files, narrow, stylist, tmp_path, monkeypatch):
    def interrupt(progress):
        if progress.done > 0.25:
            raise KeyboardInterrupt

    monkeypatch.setattr(Stylist, "painter", stylist.painter)
    with pytest.raises(Stopped, match=r"30%.*out\.png"):
        parade.style(
            files / "photo.png", files / "stripes.png", tmp_path / "out.png", narrow, report=interrupt
        )
    assert np.array_equal(read_picture(tmp_path / "out.png"), list(stylist.drafts(PHOTO))[2].picture)


def test_a_decoder_learns_resumes_and_styles_folders_and_animations(files, narrow, tmp_path, monkeypatch):
    from parade.models.style.decoder import Trainer

    losses, seen, step, path = [], [], Trainer.step, tmp_path / "decoder.npz"

    def watched(trainer, *batch):
        if len(losses) == 15:
            losses.append(losses[-1])
            raise KeyboardInterrupt
        losses.append(step(trainer, *batch)[0])
        seen.append((trainer.decoder, batch[:2]))
        return losses[-1:]

    monkeypatch.setattr(Trainer, "step", watched)
    monkeypatch.setattr("parade.pipelines.style.training.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr("parade.pipelines.style.training.AREA", PHOTO.size / 3)
    training = files / "photo.png", path, files / "stripes.png"
    settings = DecoderSettings(weights=narrow.weights, steps=40, crop=32)
    with pytest.raises(KeyboardInterrupt):
        parade.train_decoder(*training, settings)
    with pytest.raises(ParadeError, match="other pictures or settings"):
        parade.train_decoder(*training, replace(settings, seed=1))
    assert parade.train_decoder(*training, settings) == 40 == len(losses) - 1
    again = [seen[-1][0].gradient(*batch)[0][0] for _, batch in seen[:5]]
    assert np.all(np.less(again, losses[:5]))

    frames, quick = [PHOTO, PHOTO[::-1].copy(), PHOTO], replace(narrow, decoder=str(path))
    for number, frame in enumerate(frames):
        write_png(tmp_path / "frames" / f"{number}.png", frame)
    first, second, third = map(
        read_picture, parade.style(tmp_path / "frames", training[2], tmp_path / "o", quick)
    )
    assert np.array_equal(first, third)
    assert gap(first, second) > 3 and gap(first.mean((0, 1)), STRIPES.mean((0, 1))) < 15
    images = [Image.fromarray(frame) for frame in frames]
    images[0].save(tmp_path / "in.gif", save_all=True, append_images=images[1:], duration=200)
    with Image.open(parade.style(tmp_path / "in.gif", training[2], tmp_path / "o.gif", quick)[0]) as film:
        assert (film.n_frames, film.info["duration"]) == (3, 200)
        still = Stylist(STRIPES, settings=quick)(np.array(Image.open(tmp_path / "in.gif").convert("RGB")))
        assert gap(np.array(film.convert("RGB")), still) < 4
    for changes, message in (
        ({"pooling": "average"}, "max pooling"),
        ({"decoder": str(training[0])}, "not a"),
    ):
        with pytest.raises(ParadeError, match=message):
            Stylist(STRIPES, settings=replace(quick, **changes))(PHOTO)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("photo.png -o new.png", "no style"),
        ("photo.png stripes.png -o photo.png --force", "is an input"),
        ("photo.png photo.png -o stripes.png", "exists"),
        ("photo.png stripes.png -o new.bmp", ".png or .jpg"),
        ("photo.png missing.png -o new.png", "no such file"),
        ("photo.png stripes.png -o new.png --blend 1,2", "one for each"),
        ("photo.png stripes.png -o new.png --strength nan", "from 0 to 1"),
        ("photo.png stripes.png -o new.png --size 99999", "10,000"),
        ("photo.png stripes.png -o new.png --method swap --decoder d", "is for the method adain"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(files, arguments, message, monkeypatch, capsys):
    monkeypatch.chdir(files)
    assert main(["style", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert len(list(files.iterdir())) == 3
