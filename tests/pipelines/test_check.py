import json
import shutil

import numpy as np
import pytest
from doodles import STAGES, beetle, opened, save

from parade.cli.main import main
from parade.errors import ParadeError
from parade.ink.proof import ADDED, CELL
from parade.pipelines.check import check


def test_the_sheet_shows_each_layer_in_its_colour(beetles, tmp_path, capsys):
    assert main(["check", str(beetles), "--json", "-o", str(tmp_path / "sheet.png")]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["drawings"], report["stages"], report["problems"]) == (3, list(STAGES), [])
    sheet, truth = opened(tmp_path / "sheet.png"), beetle(0)
    for stage in (1, 2):
        cell = sheet[26 : 26 + CELL, (stage + 1) * CELL :][:, :CELL]
        added = (truth[stage] < 5) & (truth[stage - 1] > 250)
        assert (np.abs(cell[added] - ADDED[stage]).max(1) < 60).mean() > 0.9


def test_every_file_and_every_problem_is_listed(beetles, tmp_path, capsys):
    folder = shutil.copytree(beetles, tmp_path / "copy")
    (folder / "2-crest/b1.png").unlink()
    (folder / "3-spots/b2.png").write_text("no")
    (folder / "1-body/.DS_Store").write_text("x")
    assert main(["check", str(folder), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    status = {file["path"]: file["status"] for file in report["files"]}
    assert set(status) == {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}
    assert [status[f"1-body/{name}"] for name in ("b0.png", "b1.png", ".DS_Store")] == [
        "used",
        "unused",
        "ignored",
    ]
    assert (report["drawings"], len(report["problems"])) == (1, 2)


def test_a_picture_that_is_refused_is_not_listed_as_used(tmp_path):
    save(tmp_path / "drawn.png", beetle(0)[0])
    save(tmp_path / "empty.png", np.full((256, 256), 255, np.uint8))
    checked = check(tmp_path)
    assert {file.path: file.status for file in checked.files} == {"drawn.png": "used", "empty.png": "unused"}
    assert "blank" in checked.problems[0]


def test_what_would_spoil_training_is_named(beetles, tmp_path):
    folder = shutil.copytree(beetles, tmp_path / "copy")
    for stage, pixels in zip(sorted(folder.iterdir()), beetle(3), strict=True):
        shutil.copy(stage / "b0.png", stage / "twin.png")
        save(stage / "cut.png", pixels[:180])
    warnings = check(folder).warnings
    assert [warning.split(",")[0] for warning in warnings] == [
        "cut: lines reach the edge of the canvas",
        "twin: it is a copy of b0",
    ]


def test_the_sheet_replaces_nothing(beetles, tmp_path):
    (tmp_path / "sheet.png").write_text("mine")
    with pytest.raises(ParadeError, match="--force"):
        check(beetles, tmp_path / "sheet.png")
    with pytest.raises(ParadeError, match="among the drawings"):
        check(beetles, beetles / "1-body/b0.png", force=True)
