"""Resuming, on a job whose pieces cost nothing."""

import shutil
import tracemalloc
from itertools import count

import numpy as np
import pytest
from doodles import contents
from mishaps import disk_full_after, killed_everywhere

from parade import Drawing, Elastic, ParadeError, Recipe
from parade.pipelines.jobs.fill import fill_files, fill_folder
from parade.pipelines.jobs.identity import digest
from parade.pipelines.jobs.job import Job, Piece
from parade.pipelines.output import results
from parade.pipelines.progress import ignore
from parade.pipelines.workers import Workers


class Words(Job):
    task, summaries = "Writing", ("sum.txt",)

    def __init__(self, word, count=3, folder="deep/", stop=None):
        self.word, self.count, self.folder, self.stop, self.made = word, count, folder, stop, set()

    def identity(self):
        return self.word, self.count

    def piece(self, number, report):
        if number == self.stop:
            raise KeyboardInterrupt
        self.made.add(number % 100)
        notes = {"square": np.array(number**2)} if number < 3 else {}
        return Piece({f"{self.folder}{number}.txt": self.word.encode()}, notes, {"letters": len(self.word)})

    def summarise(self, notes, folder):
        (folder / "sum.txt").write_text(f"{self.word} {sum(noted.get('square', 0) for noted in notes)}")

    def usual_workers(self, pieces):
        return Workers(1)


def fill(job, folder, force=False):
    assert fill_folder(job, folder, force, [], Workers(), ignore) == {"letters": job.count * len(job.word)}
    return job.made


def stopped(folder, **options):
    with pytest.raises(KeyboardInterrupt):
        fill(Words("new", stop=2), folder, **options)
    return folder


def words_in(folder):
    return {path.read_text().split()[0] for path in (*folder.glob("*.txt"), *folder.glob("deep/*.txt"))}


@pytest.fixture
def whole(tmp_path):
    fill(Words("new"), tmp_path / "whole")
    assert (tmp_path / "whole/sum.txt").read_text() == "new 5"
    return contents(tmp_path / "whole")


def test_a_stopped_job_shows_nothing_and_then_makes_only_the_rest(tmp_path, whole):
    out = stopped(tmp_path / "out")
    assert not words_in(out)
    assert fill(Words("new"), out) == {2}
    assert contents(out) == whole


@pytest.mark.parametrize(("name", "lost"), [("0.txt", {0}), ("0.npz", {0}), ("job.jsonl", {1})])
def test_what_a_power_cut_left_short_is_made_again(tmp_path, whole, name, lost):
    (path,) = stopped(tmp_path / "out").rglob(name)
    path.write_bytes(path.read_bytes()[:-2])
    assert fill(Words("new"), tmp_path / "out") == {2} | lost
    assert contents(tmp_path / "out") == whole


def test_another_job_is_noticed_and_never_mixed_in(tmp_path, whole):
    out = stopped(tmp_path / "out")
    with pytest.raises(ParadeError, match="unfinished here"):
        fill(Words("other"), out)
    with pytest.raises(ParadeError, match="unfinished here"), results(out, False):
        pass
    assert fill(Words("other"), out, force=True) == {0, 1, 2}
    assert words_in(out) == {"other"}
    with pytest.raises(ParadeError, match="not empty"):
        fill(Words("new"), out)


def test_a_finished_folder_gets_back_what_was_deleted_and_keeps_what_was_edited(tmp_path, whole):
    out = tmp_path / "whole"
    assert fill(Words("new"), out) == set()
    (out / "deep/1.txt").unlink()
    assert fill(Words("new"), out) == {1}
    assert contents(out) == whole
    (out / "deep/0.txt").write_text("mine")
    (out / "sum.txt").unlink()
    fill(Words("new"), out)
    assert ((out / "sum.txt").read_text(), (out / "deep/0.txt").read_text()) == ("new 5", "mine")


@pytest.mark.parametrize("force", [False, True])
def test_a_kill_at_any_moment_mixes_nothing_and_loses_no_piece(tmp_path, whole, force):
    out, remade = tmp_path / "out", []
    out.mkdir()
    if force:
        fill(Words("old", count=4), out)
    for killed in killed_everywhere(out, lambda: fill(Words("new"), out, force)):
        assert len(words_in(killed)) <= 1
        remade.append(len(fill(Words("new"), killed, force)))
        assert contents(killed) == whole
    # Once its results are in place, --force asks for them anew.
    remade = remade[: remade.index(0) + 1] if force else remade
    assert remade == sorted(remade, reverse=True) and set(remade) == {0, 1, 2, 3}


def test_a_full_disk_at_any_moment_spares_the_old_results_and_the_new_pieces(tmp_path, whole):
    fill(Words("old", count=4), tmp_path / "old")
    old, remade = contents(tmp_path / "old"), set()
    for room in count():
        out = shutil.copytree(tmp_path / "old", tmp_path / str(room))
        try:
            with disk_full_after(out, room):
                fill(Words("new"), out, force=True)
            break
        except OSError as error:
            assert error.filename == str(out)
        assert old.items() <= contents(out).items()
        remade.add(len(fill(Words("new"), out, force=True)))
        assert contents(out) == whole
    assert remade == {0, 1, 2, 3}


def test_single_files_resume_too_and_leave_nothing_beside_them(tmp_path):
    paths = [tmp_path / name for name in ("0.txt", "1.txt", "2.txt", "sum.txt")]
    with pytest.raises(KeyboardInterrupt):
        fill_files(Words("new", folder="", stop=2), paths, False, [], Workers(), ignore)
    assert not words_in(tmp_path)
    fill_files(job := Words("new", folder=""), paths, False, [], Workers(), ignore)
    assert (job.made, sorted(tmp_path.iterdir()), paths[-1].read_text()) == ({2}, paths, "new 5")


def test_memory_does_not_grow_with_the_number_of_pieces(tmp_path):
    def peak(count):
        tracemalloc.start()
        fill(Words("new", count), tmp_path / str(count))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(5)
    # A list of their names alone would take 70 bytes each.
    assert peak(2400) - peak(400) < 2000 * 20


def test_a_digest_follows_content_and_not_caches(tmp_path):
    class Own(Recipe):
        def __init__(self, lean):
            self.__dict__["lean"] = lean

        def sample(self, rng, strength=1.0, drawing=None): ...

    pixels, path = np.full((8, 8), 255, np.uint8), tmp_path / "sketch.png"
    path.write_text("a")
    drawing = Drawing("a", (pixels,))
    values = [
        drawing,
        Drawing("a", (pixels - np.eye(8, dtype="u1"),)),
        Drawing("a", (pixels.reshape(4, 16),)),
    ]
    values += [Own(1), Own(2), Elastic(0.1), Elastic(0.2), path, [[1], 2], [[1, 2]]]
    digests = [digest(value) for value in values]
    assert drawing.paper.min() == 255 and digest(drawing) == digests[0]
    path.write_text("b")
    assert len({*digests, digest(path)}) == len(values) + 1
