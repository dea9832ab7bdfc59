import numpy as np
import pytest
from doodles import opened, share_near
from keepsakes import CASES, KEPT, network, styled, translated

from parade.ink.export import origin
from parade.pipelines import manifest, recipes, stored
from parade.pipelines.style import stored as decoder
from parade.pipelines.translate import model as translator

RENEW = "If this change is meant, run: python tests/keepsakes.py"


@pytest.mark.parametrize("name", CASES)
def test_a_stored_file_still_gives_what_it_gave(name):
    give, path = CASES[name]
    found, expected = give(path), opened(KEPT / "expected" / f"{name}.png")
    assert found.shape == expected.shape
    # Another processor rounds differently, which may move a traced line by a pixel.
    if give in (network, styled, translated):
        assert np.abs(found.astype(int) - expected).max() <= 2
        assert np.ptp(expected) > (200 if give is network else 100)
    else:
        ours, theirs = found < 128, expected < 128
        assert min(share_near(ours, theirs, 1.5), share_near(theirs, ours, 1.5)) > 0.98, RENEW


@pytest.mark.parametrize(
    ("kind", "latest"),
    [
        ("model", stored.FORMAT_VERSION),
        ("translator", translator.FORMAT_VERSION),
        ("decoder", decoder.FORMAT_VERSION),
        ("origin", origin.VERSION),
        ("dataset", manifest.VERSION),
        ("recipe", recipes.VERSION),
    ],
)
def test_every_version_of_a_format_is_kept(kind, latest):
    assert {path.stem for path in KEPT.glob(f"{kind}-*")} == {f"{kind}-{n + 1}" for n in range(latest)}
