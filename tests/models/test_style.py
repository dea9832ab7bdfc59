import numpy as np
import pytest

from parade.models.style import decoder, swap
from parade.models.style.adain import adain
from parade.models.style.gatys import transport
from parade.models.style.goal import moments, total_variation


def noise(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def test_adain_gives_the_styles_statistics_and_keeps_the_pattern():
    content, style = 3 * noise(1, 9, 7, 4) + 1, noise(1, 5, 6, 4, seed=1) * np.float32([1, 2, 3, 4]) - 2
    result = np.asarray(adain(content, moments(content, 1.0), moments(style, 1.0)))
    assert np.allclose(result.mean((0, 1, 2)), style.mean((0, 1, 2)), atol=1e-4)
    assert np.allclose(result.std((0, 1, 2)), style.std((0, 1, 2)), atol=1e-3)
    assert np.corrcoef(result[..., 2].ravel(), content[..., 2].ravel())[0, 1] == pytest.approx(1)


def test_total_variation_by_hand():
    assert float(total_variation(np.float32([[0, 1], [2, 5]])[None, ..., None])) == (4 + 16) / 2 + (1 + 9) / 2


def test_transport_takes_one_covariance_to_another():
    source, target = (np.cov(noise(3, 9, seed=seed)) for seed in (0, 1))
    change = transport(source, target, floor=0)
    assert np.allclose(change @ source @ change.T, target, atol=1e-5)


def test_features_swapped_with_themselves_are_unchanged_in_chunks_of_any_size(monkeypatch):
    features = noise(9, 10, 8)
    for scores in (swap.SCORES, 90 * 30):
        monkeypatch.setattr(swap, "SCORES", scores)
        places, attention = swap.attend(5 * features, features, np.ones((9, 10)))
        assert np.array_equal(places[..., 0].ravel(), np.arange(90))
        assert np.allclose(swap.pasted(features, places, attention), features, atol=1e-5)


def test_attention_is_shared_between_equal_matches_and_skips_what_is_masked():
    patch = noise(3, 3, 8)
    style = np.hstack([patch, 2 * patch, 3 * patch, noise(3, 3, 8, seed=1)])
    usable = np.tile(np.arange(12) // 3 != 2, (3, 1)).astype(float)
    places, attention = swap.attend(patch + 0.3 * noise(3, 3, 8, seed=2), style, usable)
    assert set(places[1, 1, :2]) == {12 + 1, 12 + 4}
    assert np.allclose(attention[1, 1], [0.5, 0.5, 0, 0], atol=1e-3)


def test_units_after_the_early_exit_are_not_run():
    parameters = decoder.untrained(0, {"conv2_1.bias": np.zeros(4), "conv3_1.bias": np.zeros(4)})
    parameters["out.kernel"] = noise(*parameters["out.kernel"].shape)
    pictures = {name: noise(1, 8, 8, 3) for name in ("base", "collage", "broad base", "broad collage")}
    inputs = {"relu2_1": noise(1, 4, 4, 4), "relu3_1": noise(1, 2, 2, 4)}, pictures
    usual = np.asarray(decoder.decoded(parameters, *inputs)[2])
    assert usual.min() > 0
    parameters["3b.bias"][:] = np.nan
    parameters["0halt.bias"][:], parameters["1halt.bias"][:] = 20, 400
    change, _, budgets = decoder.decoded(parameters, *inputs)
    assert np.allclose(budgets, [1, 0.5, 0, 0])
    assert np.isfinite(change).all()
