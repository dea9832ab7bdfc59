import json

import pytest
from doodles import contents

from parade import ParadeError
from parade.pipelines.output import RECORD, results


def write(folder, *names, force=False):
    with results(folder, force) as scratch:
        for name in names:
            (scratch / name).write_text(name)


def test_force_replaces_earlier_results_and_nothing_else(tmp_path):
    write(tmp_path, "a.png", "b.png")
    (tmp_path / "mine.txt").write_text("precious")
    with pytest.raises(ParadeError, match="--force"):
        write(tmp_path, "c.png")
    write(tmp_path, "c.png", force=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.png", "mine.txt", "preview"]


def test_a_failed_run_changes_nothing(tmp_path):
    write(tmp_path, "a.png")
    before = contents(tmp_path)
    for folder in (tmp_path, tmp_path / "new"):
        with pytest.raises(KeyboardInterrupt), results(folder, True) as scratch:
            (scratch / "b.png").write_text("half")
            raise KeyboardInterrupt
    assert contents(tmp_path) == before
    assert not (tmp_path / "new").exists()


def test_the_record_cannot_reach_outside_its_folder(tmp_path):
    write(tmp_path / "out", "a.png")
    (tmp_path / "mine.txt").write_text("precious")
    (tmp_path / "out" / RECORD).write_text(json.dumps({"version": 1, "files": ["../mine.txt"]}))
    write(tmp_path / "out", "b.png", force=True)
    assert (tmp_path / "mine.txt").exists()
