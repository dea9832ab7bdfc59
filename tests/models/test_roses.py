from dataclasses import replace

import numpy as np
import pytest

from parade.models.backend import input_gradient, keras
from parade.models.roses.blocks import Block
from parade.models.roses.disguise import disguised
from parade.models.roses.networks import decoder, discriminator, encoder
from parade.models.roses.training import outline_distance
from parade.pipelines.settings.translate import PRESETS

ops = keras.ops
PICTURES = np.random.default_rng(0).uniform(-1, 1, (3, 16, 16, 3)).astype(np.float32)
SMALL = replace(PRESETS["paper"], size=16, width=2)


def test_a_modulated_block_convolves_each_picture_with_its_own_unit_kernel():
    rng = np.random.default_rng(1)
    block, scales = Block(rng, 4, 3), rng.normal(1, 1, (3, 3)).astype(np.float32)
    made = np.asarray(block(PICTURES, scales=ops.convert_to_tensor(scales)))
    kernel = block.kernel.numpy() * scales[2, :, None]
    expected = np.einsum("hwc,hwco->o", PICTURES[2, 4:7, 7:10], kernel / np.sqrt((kernel**2).sum((0, 1, 2))))
    assert made[2, 5, 8] == pytest.approx(2**0.5 * np.maximum(expected, 0.2 * expected), abs=1e-4)


def test_the_diversity_head_sees_only_the_spread_of_the_batch():
    judge = discriminator(SMALL, np.random.default_rng(0))
    same, other, mixed, shuffled = (
        np.asarray(judge(PICTURES[order])[2]).item() for order in ([0, 0, 0], [1, 1, 1], [0, 1, 2], [2, 0, 1])
    )
    assert (same, mixed) == pytest.approx((other, shuffled), abs=1e-4)
    assert abs(same - mixed) > 0.01


def test_the_papers_content_is_one_map_at_an_eighth_and_the_decoder_has_no_noise():
    rng = np.random.default_rng(0)
    (content, style), decode = encoder(SMALL, rng)(PICTURES), decoder(SMALL, rng)
    assert [tuple(part.shape) for part in (*content, style)] == [(3, 2, 2, 8), (3, 8)]
    assert np.array_equal(decode([content, style]), decode([content, style]))
    assert decode.output_shape[1:] == PICTURES.shape[1:]


def test_a_disguise_of_zeros_is_none_and_a_shift_moves_whole_pixels():
    disguises = np.array([[0, 0], [2, 0], [0, -1]], np.int32)
    made = np.asarray(disguised(ops.convert_to_tensor(PICTURES), ops.convert_to_tensor(disguises)))
    assert made[0] == pytest.approx(PICTURES[0], abs=1e-6)
    assert made[1, :-2] == pytest.approx(PICTURES[1, 2:], abs=1e-6)
    assert made[2, :, 1:] == pytest.approx(PICTURES[2, :, :-1], abs=1e-6)


def test_outlines_are_alike_whatever_the_colours_and_not_when_moved():
    assert float(outline_distance(PICTURES, -0.5 * PICTURES[..., ::-1])) < 0.01
    assert float(outline_distance(PICTURES, np.roll(PICTURES, 5, 1))) > 0.8


def test_the_gradient_at_an_input():
    gradient = input_gradient(lambda x: ops.sum(x**3), ops.convert_to_tensor(PICTURES))
    assert np.asarray(gradient) == pytest.approx(3 * PICTURES**2, abs=1e-5)
