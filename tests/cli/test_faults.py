"""What the system refuses is one line with a cure, and costs no earlier result."""

import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from doodles import contents
from keepsakes import KEPT
from mishaps import disk_full_after, killed_everywhere

import parade
from parade.cli.main import main
from parade.ink.files import encode_png
from parade.pipelines.checkpoint import Checkpoint, checkpoint_path
from parade.pipelines.claims import claimed

COMMANDS = [
    "vary DRAWINGS -n 2 -o out",
    "dataset DRAWINGS -n 2 -o out",
    "draw MODEL -n 1 --draft-only -o out",
    "train DRAWINGS -o out",
    "make DRAWINGS -o out",
    "evaluate DRAWINGS -o out",
    "wallpaper DRAWINGS -o out/wall.svg",
    "animate DRAWINGS -o out/film.gif",
    "check DRAWINGS -o out/sheet.png",
]


@pytest.fixture
def line_of(beetles, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command):
        names = {"DRAWINGS": beetles, "MODEL": KEPT / "model-1", "out": tmp_path / "out"}
        assert (
            main([str(names.get(word, word)).replace("out/", f"{tmp_path}/out/") for word in command.split()])
            == 1
        )
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_a_read_only_disk_is_named(line_of, tmp_path, command):
    with disk_full_after(tmp_path, 0, errno.EROFS):
        line = line_of(command)
    assert f"{tmp_path}/out" in line and line.endswith("Give another place.")


def test_a_disk_that_fills_up_says_to_make_room(line_of, tmp_path):
    with disk_full_after(tmp_path, 9):
        assert f"out: {os.strerror(errno.ENOSPC)}. Make room." in line_of(COMMANDS[1])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", COMMANDS[3:6])
def test_a_folder_in_use_is_refused_before_training(line_of, tmp_path, command):
    with claimed(tmp_path / "out"), ThreadPoolExecutor() as other:
        assert "another command" in other.submit(line_of, command + " --force").result()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_under_a_memory_cap(beetles, tmp_path):
    script = (
        "import resource, sys, psutil; from parade.cli.main import main\n"
        "words = ['dataset', sys.argv[1], '-n', '1', '-o', 'out', '--force']\n"
        "assert main(words) == 0\n"
        "resource.setrlimit(resource.RLIMIT_AS, [psutil.Process().memory_info().vms + 150 * 2**20] * 2)\n"
        "sys.exit(main([*words, '--size', '10001']) + main([*words, '--size', '10000']))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, beetles], cwd=tmp_path, capture_output=True, text=True
    )
    past_the_limit, within_it = done.stderr.splitlines()
    assert done.returncode == 2 and "size is 10001" in past_the_limit and "not enough memory" in within_it
    assert parade.load(tmp_path / "out").drawings[0].size == (256, 256)


def test_want_of_memory_is_not_taken_for_a_damaged_picture(line_of, monkeypatch):
    monkeypatch.setattr("parade.ink.reading.formats.read_raster", lambda file: np.empty(2**50))
    assert "not enough memory" in line_of(COMMANDS[0])


def test_half_a_png_is_never_given_out(monkeypatch):
    monkeypatch.setattr("cv2.imencode", lambda *given: (False, np.zeros(9, np.uint8)))
    with pytest.raises(MemoryError):
        encode_png(np.zeros((4, 4), np.uint8))


def test_a_kill_while_a_model_is_saved_leaves_the_old_one_or_the_new(tmp_path):
    folder = shutil.copytree(KEPT / "model-1", tmp_path / "model")
    old = parade.Model.load(folder).stored
    new = parade.Model(replace(old, name="new", generators=old.generators[::-1]))
    copies = killed_everywhere(folder, lambda: new.save(folder))
    assert {parade.Model.load(killed).stored.name for killed in copies} == {old.name, "new"}


def test_a_kill_while_a_checkpoint_is_saved_leaves_one_and_training_clears_up(beetles, tmp_path):
    folder = tmp_path / "model"
    path = checkpoint_path(folder, 1)
    Checkpoint("run", [], 1).save(path)
    *_, killed, _ = killed_everywhere(folder, lambda: Checkpoint("run", [], 2).save(path))
    assert Checkpoint.read(checkpoint_path(killed, 1)).step == 1 and len(contents(killed)) == 2

    def stop(progress):
        raise KeyboardInterrupt

    # As a damaged checkpoint's message advises.
    checkpoint_path(killed, 1).unlink()
    (killed / "preview").mkdir()
    with pytest.raises(KeyboardInterrupt):
        parade.train(beetles, killed, report=stop)
    assert not contents(killed)
