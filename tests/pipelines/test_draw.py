import numpy as np
import pytest
from doodles import beetle, closed_shapes, line_width, opened, save, share_near
from scipy import ndimage

import parade
from parade import Drawing, ParadeError
from parade.augment.draft import Draft, drafts
from parade.augment.patches import patches_of
from parade.augment.warp import Linear
from parade.ink.render import render
from parade.models.critic import strangeness
from parade.pipelines.chain import PATCHES, QuickChain

BODY, CREST, SPOTS = beetle(7)


def finish(model, pixels, **options):
    (finished,) = model.draw(Drawing("sketch", (np.ascontiguousarray(pixels),)), **options)
    return finished


SKETCHES = {
    "as drawn": beetle(7),
    "facing right": [stage[:, ::-1] for stage in beetle(7)],
    "large, with a fine pen": beetle(7, scale=3, pen=3),
    "broad pen": beetle(7, scale=2, pen=11),
    "in a corner": [np.pad(stage, ((500, 0), (0, 900)), constant_values=255) for stage in beetle(7)],
}


@pytest.mark.parametrize("draft_only", [False, True])
@pytest.mark.parametrize("case", SKETCHES)
def test_any_sketch_is_finished_in_its_own_pen_and_left_untouched(model, case, draft_only):
    body, _, truth = SKETCHES[case]
    finished = finish(model, body, draft_only=draft_only)
    result, width = finished.picture, np.ptp(np.nonzero(body < 128)[1])
    added, wanted = ((picture < 128) & (body > 127) for picture in (result, truth))
    assert (result <= body).all()
    away = ndimage.distance_transform_edt(~added) > 0.06 * width
    assert np.array_equal(result[away], body[away])
    assert min(share_near(added, wanted, 0.04 * width), share_near(wanted, added, 0.04 * width)) > 0.9
    assert closed_shapes(result) == closed_shapes(truth)
    assert line_width(result) == pytest.approx(line_width(truth), rel=0.08)
    assert draft_only or finished.kept <= 0.2 * finished.strokes


def test_the_default_goes_through_the_generator(model):
    assert not np.array_equal(finish(model, BODY).picture, finish(model, BODY, draft_only=True).picture)


def test_added_ink_takes_the_sketchs_colour_and_transparency(model):
    sketch = np.dstack([np.full((256, 256, 3), (20, 60, 200), np.uint8), 255 - BODY])
    result = finish(model, sketch).picture
    assert (result[result[..., 3] > 0][:, :3] == (20, 60, 200)).all()
    assert closed_shapes(255 - result[..., 3]) == closed_shapes(SPOTS)


def test_one_layer_is_added_to_a_sketch_that_has_the_earlier_ones(model):
    finished = finish(model, CREST, layers=("spots",))
    assert list(finished.layers) == ["spots"]
    assert closed_shapes(finished.picture) == closed_shapes(CREST) + 4
    with pytest.raises(ParadeError, match="crest, spots"):
        finish(model, CREST, layers=("wings",))


def test_the_canvas_grows_unless_kept(model):
    tight = BODY[np.nonzero(BODY < 255)[0].min() - 2 :]
    grown = finish(model, tight)
    assert np.array_equal(grown.sketch[-len(tight) :], tight)
    assert grown.picture[0].min() == 255 and closed_shapes(grown.picture) == closed_shapes(SPOTS)
    assert finish(model, tight, keep_canvas=True).picture.shape == tight.shape


def test_size_gives_sharp_lines(model):
    result = finish(model, BODY, size=1024).picture
    assert result.shape == (1024, 1024)
    assert ((result > 30) & (result < 225)).sum() < 0.15 * (result <= 30).sum()


def test_result_i_depends_on_seed_and_i_alone(model):
    few, more, other = (
        [f.picture for f in model.draw(n=n, seed=seed)] for n, seed in ((2, 5), (4, 5), (2, 6))
    )
    assert np.array_equal(few, more[:2])
    assert len({picture.tobytes() for picture in more + other}) == 6


def test_results_are_named_after_their_sketches_and_never_replace_them(model, tmp_path):
    sketch = save(tmp_path / "in/my bug.png", BODY)
    assert parade.draw(model, tmp_path / "out", sketch).paths == [tmp_path / "out/my bug.png"]
    with pytest.raises(ParadeError, match="is an input"):
        parade.draw(model, sketch.parent, sketch, force=True)
    with pytest.raises(ParadeError, match="would replace"):
        parade.draw(model, tmp_path / "both", sketch, save(tmp_path / "My Bug.png", BODY))
    assert np.array_equal(opened(sketch), BODY)


def test_a_dot_is_not_a_sketch(model):
    dot = np.full((64, 64), 255, np.uint8)
    dot[30:36, 30:36] = 0
    with pytest.raises(ParadeError, match="no lines"):
        finish(model, dot)


def test_one_layer_is_rolled_again_while_the_rest_stay(model):
    first, second, third = (finish(model, BODY, reroll=rolls).layers for rolls in ((), "crest", "crest:2"))
    assert np.array_equal(first["spots"].points, second["spots"].points)
    assert len({layers["crest"].points.tobytes() for layers in (first, second, third)}) == 3


def test_an_expression_shapes_the_sketch(model):
    def height_to_width(picture):
        rows, columns = np.nonzero(picture < 128)
        return np.ptp(rows) / np.ptp(columns)

    assert height_to_width(finish(model, BODY, expression="tall").picture) > 1.15 * height_to_width(SPOTS)


def test_of_several_drafts_the_one_that_the_critic_finds_least_strange_is_drawn(model):
    def drawn(liked, best_of):
        def critic(patches):
            return np.where(np.arange(len(patches)) // PATCHES == liked, 0.01, 1)

        chain = QuickChain(model.stored.examples, {2: lambda planes: planes[..., 1:]}, {2: critic})
        sketch, settings = Drawing("sketch", (CREST,)), parade.DrawSettings(best_of=best_of)
        layer = chain.add(model._register(sketch, 2, ""), [], 2, np.random.default_rng(0), settings).layer
        return render(layer, sketch.size) > 0.5

    alone, first, third = drawn(0, 1), drawn(0, 3), drawn(2, 3)
    assert (first == alone).all()
    assert (third != alone).sum() > 0.1 * alone.sum()


def test_a_trained_critic_prefers_its_own_layer_to_a_squashed_one_and_to_another(model, tmp_path):
    model.save(tmp_path)
    stored = parade.Model.load(tmp_path).stored
    weights, pen = stored.generators[1].critic, stored.examples[0].pen
    _, crest, spots = stored.examples[0].layers
    own, squashed, other = (
        strangeness(weights, patches_of(layer, pen, PATCHES)).mean()
        for layer in (spots, spots.moved(lambda points: points * np.float32([1.5, 0.6])), crest)
    )
    assert 1.2 * own < min(squashed, other)


def test_a_warp_that_leaves_no_room_for_a_layer_is_weakened(model, monkeypatch):
    class Flattening(parade.Recipe):
        def sample(self, rng, strength=1.0, drawing=None):
            return Linear(yy=1 - 0.99 * strength)

    def none_if_flat(examples, fits, index, ground, *rest):
        is_flat = np.ptp(ground.layer.points[:, 1]) < 10
        return iter([Draft((), np.inf)]) if is_flat else drafts(examples, fits, index, ground, *rest)

    monkeypatch.setattr("parade.pipelines.chain.drafts", none_if_flat)
    finished = finish(model, CREST, layers="spots", recipe=Flattening(), draft_only=True)
    width, height = np.ptp(finished.outline.points, axis=0)
    assert height > 0.2 * width
    assert len(finished.layers["spots"].strokes)
    with pytest.raises(ParadeError, match="no room for spots"):
        monkeypatch.setattr("parade.pipelines.chain.drafts", lambda *_: iter([Draft((), np.inf)]))
        finish(model, CREST, layers="spots", recipe=Flattening(), draft_only=True)
