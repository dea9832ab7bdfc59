import re
import shutil
import subprocess
import sys
from html import unescape
from urllib.parse import unquote

import numpy as np
import pytest
from doodles import STAGES, closed_shapes, contents, opened

import parade
from parade.cli.main import main


def run(*words):
    return main([str(word) for word in words])


def test_make_does_the_whole_job_quietly_and_keeps_names_as_text(beetles, tmp_path):
    drawings = shutil.copytree(beetles, tmp_path / "<b>ug & #1")
    command = [sys.executable, "-m", "parade", "make", drawings, "-o", "out", "--steps", "3", "-n", "5"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stderr.startswith("Warped variations")
    assert not re.search("tensorflow|cuda|absl|warning", done.stderr + done.stdout, re.IGNORECASE)
    page = (tmp_path / "out/index.html").read_text()
    pictures = [
        opened(tmp_path / "out" / unquote(unescape(link))) for link in re.findall('src="(.*?)"', page)
    ]
    assert "<b>" not in page
    assert len(pictures) == 6
    assert closed_shapes(pictures[0]) == sum(map(closed_shapes, pictures[1:])) >= 5 * 8


def test_the_help_begins_with_make_and_the_version_is_the_packages(capsys):
    for flag, expected in (("--help", r"COMMAND\n +make "), ("--version", r"^giraffe-parade \d+\.\d+")):
        with pytest.raises(SystemExit, match="0"):
            run(flag)
        assert re.search(expected, capsys.readouterr().out)


def test_warping_commands_never_import_tensorflow(beetles, tmp_path):
    script = (
        "import sys; from parade.cli.main import main\n"
        "for name in ('vary', 'dataset'): assert main([name, sys.argv[1], '-n', '2', '-o', name]) == 0\n"
        "assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, beetles], cwd=tmp_path, check=True)


def test_a_dataset_is_a_standard_folder_and_repeats_with_its_seed(beetles, tmp_path):
    for out, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert run("dataset", beetles, "-n", 5, "--size", 192, "--seed", seed, "-o", tmp_path / out) == 0
    dataset = parade.load(tmp_path / "a")
    assert (dataset.stages, len(dataset.drawings), dataset.drawings[0].size) == (STAGES, 5, (192, 192))
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_stages_chooses_what_a_command_reads(beetles, tmp_path):
    assert run("dataset", beetles, "--stages", "body,spots", "-n", 2, "-o", tmp_path) == 0
    assert parade.load(tmp_path).stages == ("body", "spots")


def test_strength_0_is_the_picture_as_read(beetles, tmp_path):
    source = beetles / "3-spots/b0.png"
    assert run("vary", source, "-n", 1, "--strength", 0, "-o", tmp_path) == 0
    assert np.array_equal(*map(opened, (source, *tmp_path.glob("*.png"))))


def test_flags_override_the_settings_file(model_folder, tmp_path):
    (tmp_path / "s.toml").write_text("n = 3\nsize = 100\ndraft_only = true")
    assert run("draw", model_folder, "--settings", tmp_path / "s.toml", "-n", 2, "-o", tmp_path / "out") == 0
    assert [opened(path).shape for path in (tmp_path / "out").glob("*.png")] == [(100, 100)] * 2


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("make empty -o out", "empty"),
        ("train nowhere -o out", "nowhere"),
        ("draw empty -o out", "model.json"),
        ("vary giraffe -n 0 -o out", "n is 0"),
        ("vary giraffe --settings none.toml -o out", "none.toml"),
    ],
)
def test_an_error_is_one_line_and_leaves_nothing(tmp_path, monkeypatch, capsys, words, named):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    assert run(*words.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
    assert not (tmp_path / "out").exists()
