import runpy

import numpy as np
import pytest
from mishaps import disk_full_after
from numba.core import caching

SOURCE = "from parade.ink.compiled import kernel\n@kernel\ndef times(x):\n    return {} * x\n"


@pytest.fixture
def fresh(tmp_path):
    """The kernel, as a new process would find it."""

    def load(factor=2):
        (tmp_path / "kernels.py").write_text(SOURCE.format(factor))
        return runpy.run_path(str(tmp_path / "kernels.py"), run_name=__name__)["times"]

    return load


def test_each_type_and_each_source_has_its_own_machine_code_on_disk(fresh, tmp_path):
    assert (fresh()(3), fresh()(0.25)) == (6, 0.5)
    again = fresh()
    assert (again(0.25), again(3), len(again.stats.cache_hits)) == (0.5, 6, 2)
    with disk_full_after(tmp_path / "__pycache__", 4):
        assert fresh(30)(3) == 90
    assert fresh(30)(3) == 90


def test_a_full_disk_or_a_truncated_cache_only_costs_time(fresh, tmp_path):
    times = fresh()
    with disk_full_after(tmp_path, 0):
        assert times(3) == 6
    assert not list(tmp_path.rglob("*.nbc"))
    fresh()(3)
    (path,) = tmp_path.rglob("*.nbc")
    path.write_bytes(path.read_bytes()[:500])
    assert fresh()(3) == 6


def test_no_folder_need_be_writable(fresh, monkeypatch):
    def refuse(locator):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    assert fresh()(np.int64(3)) == 6
