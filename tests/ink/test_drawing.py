from io import BytesIO

import numpy as np
from doodles import opened

from parade import Character, Drawing


def flat(level, shape=(40, 40)):
    return np.full(shape, level, np.uint8)


def test_a_notebook_shows_a_drawings_stages_from_left_to_right():
    stages = flat(10), flat(20, (40, 40, 1)), flat(30)
    shown = opened(BytesIO(Drawing("a", stages)._repr_png_()))
    assert np.array_equal(shown, np.hstack([flat(10), flat(20), flat(30)]))


def test_a_notebook_shows_a_column_for_each_of_nine_drawings_and_a_row_for_each_stage():
    drawings = tuple(Drawing(str(n), (flat(n), flat(100 + n, (40, 40, 3)))) for n in range(30))
    shown = opened(BytesIO(Character("c", ("a", "b"), drawings)._repr_png_()))
    assert shown[80::160, 80::160, 0].tolist() == [[*range(9)], [*range(100, 109)]]
