import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from doodles import contents
from mishaps import disk_full_after, killed_everywhere

from parade import ParadeError
from parade.pipelines.output import require_free, result_files, results
from parade.pipelines.publish import RECORD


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


def shown(folder):
    return {path.read_text() for path in folder.glob("[!.]*") if path.is_file()}


def in_folder(folder, text):
    with results(folder, True) as scratch:
        for name in ("a", "b", text):
            (scratch / name).write_text(text)


def as_files(folder, text):
    with result_files([folder / "a", folder / "b"], True) as files:
        for file in files:
            file.write_text(text)


@pytest.mark.parametrize("writer", [in_folder, as_files])
def test_a_kill_at_any_moment_mixes_nothing_and_the_next_run_clears_up(tmp_path, writer):
    out = tmp_path / "out"
    writer(out, "old")
    copies = killed_everywhere(out, lambda: writer(out, "new"))
    assert (shown(copies[0]), shown(copies[-1])) == ({"old"}, {"new"})
    for killed in copies:
        assert len(shown(killed)) <= 1
        writer(killed, "new")
        assert len([*killed.rglob("*")]) == len([*out.rglob("*")]) and contents(killed) == contents(out)


def test_a_second_command_on_one_folder_or_file_is_refused_and_harms_nothing(tmp_path):
    def second(writer, folder):
        with ThreadPoolExecutor() as other:
            other.submit(writer, folder, "second").result()

    with (
        results(tmp_path / "out", False) as scratch,
        result_files([tmp_path / "a", tmp_path / "b"], False) as files,
    ):
        for file in (scratch / "a", *files):
            file.write_text("first")
        for writer, folder in ((in_folder, tmp_path / "out"), (as_files, tmp_path)) * 2:
            with pytest.raises(ParadeError, match="another command"):
                second(writer, folder)
        second(in_folder, tmp_path / "beside")
    assert shown(tmp_path) == shown(tmp_path / "out") == {"first"}


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    with pytest.raises(ParadeError, match="--force"), result_files([tmp_path / "a"], False) as (file,):
        file.write_text("ours")
        (tmp_path / "a").write_text("theirs")
    assert shown(tmp_path) == {"theirs"}


def test_a_folder_in_a_results_way_is_found_before_anything_is_deleted(tmp_path):
    write(tmp_path, "a.png")
    (tmp_path / "b.png").mkdir()
    with pytest.raises(ParadeError, match=r"b\.png: this folder"):
        write(tmp_path, "b.png", force=True)
    assert (tmp_path / "a.png").exists()


def test_a_folder_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    with pytest.raises(OSError, match=str(tmp_path)), disk_full_after(tmp_path, 0):
        require_free(tmp_path / "out", False)
    require_free(tmp_path / "out", False)
    assert not any(tmp_path.iterdir())
