import http.client
import io
import shutil
import socket
import time
from contextlib import closing
from threading import Thread

import numpy as np
import pytest
from doodles import STAGES, beetle, contents, opened

import parade
from parade.cli.main import main
from parade.ink import drawing
from parade.ink.files import encode_png
from parade.studio import intake
from parade.studio.desk import Studio
from parade.studio.guard import MAX_UPLOAD
from parade.studio.server import application, server

BEETLE = "/api/characters/beetle"


def files(named):
    return {"files": [(io.BytesIO(content), name) for name, content in named.items()]}


def staged(name, seed=7):
    return {f"{n}-{STAGES[n - 1]}/{name}.png": encode_png(p) for n, p in enumerate(beetle(seed), 1)}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "studio.example"},
        {"Host": "localhost.example:8642"},
        {"Origin": "http://studio.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_strangers_are_refused_and_learn_nothing(client, studio, headers):
    before = contents(studio.root)
    answers = [
        client.get(f"{BEETLE}/drawings/b0.png", headers=headers),
        client.get("/api/characters/nobody/", headers=headers),
        client.delete(f"{BEETLE}/drawings/b0.png", headers=headers),
    ]
    assert [answer.status_code for answer in answers] == [403] * 3
    assert contents(studio.root) == before
    assert client.get(f"{BEETLE}/drawings/b0.png", headers={"Origin": "http://localhost"}).status_code == 200


def test_it_listens_on_loopback_and_refuses_a_large_upload_before_it_arrives(studio):
    listening = server(studio, 0)
    assert listening.socket.getsockname()[0] == "127.0.0.1"
    serving = Thread(target=listening.run, daemon=True)
    serving.start()
    with closing(http.client.HTTPConnection("127.0.0.1", listening.effective_port, timeout=30)) as connection:
        connection.request("POST", f"{BEETLE}/drawings", headers={"Content-Length": str(MAX_UPLOAD + 1)})
        assert connection.getresponse().status == 413
    listening.trigger.pull_trigger(listening.close)
    serving.join()


def test_a_port_in_use_is_one_line(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["studio", "-o", str(tmp_path), "--port", str(taken.getsockname()[1])]) == 1
    assert "another --port" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (
            staged("x") | {"2-crest/x.png": b"\x89PNG\r\n\x1a\nbroken"},
            "2-crest/x.png: this is not a readable",
        ),
        (staged("x") | {"1-body/y.png": encode_png(beetle(1)[0])}, "2-crest/y.png: this stage is missing"),
        ({"x.png": encode_png(beetle(1)[0])}, "These files have the stages picture, but beetle has body"),
        ({"../x.png": encode_png(beetle(1)[0])}, "../x.png: this name leads out"),
        ({}, "No files arrived"),
    ],
    ids=["damaged", "incomplete", "one stage", "outside", "empty"],
)
def test_a_bad_upload_gives_its_cause_and_changes_nothing(client, tmp_path, upload, cause):
    before = contents(tmp_path)
    assert client.post(f"{BEETLE}/drawings", data=files(upload)).json["error"].startswith(cause)
    assert contents(tmp_path) == before


def test_an_upload_replaces_no_drawing_and_a_removal_deletes_none(client, studio):
    folder = studio.root / "beetle"
    client.post(f"{BEETLE}/drawings", data=files(staged("B0")))
    lasts = {d.name: d.stages[-1] for d in parade.load(folder / "drawings").drawings}
    assert np.array_equal(lasts["b0"], beetle(0)[-1])
    assert np.array_equal(lasts["B0 2"], beetle(7)[-1])
    client.delete(f"{BEETLE}/drawings/b0.png")
    assert client.get(f"{BEETLE}/").json["drawings"] == ["B0 2.png", "b1.png", "b2.png"]
    assert np.array_equal(parade.load(folder / "removed/1/drawings").drawings[0].stages, beetle(0))


@pytest.mark.parametrize(
    "name", ["../../out", "..", "a\\b:c", "CON", "preview", ".hidden", "Beetle", "é" * 300]
)
def test_any_name_becomes_a_new_character_inside_the_work_folder(client, studio, tmp_path, name):
    made = client.post("/api/characters", data={"name": name, "stages": "../up, /etc, preview"}).json["name"]
    assert client.get(f"/api/characters/{made}/").json["stages"] == ["up", "etc", "preview"]
    assert list(tmp_path.iterdir()) == [studio.root]
    assert {path.name.casefold() for path in studio.root.iterdir()} - {"beetle"} == {made.casefold()}


def test_no_parameter_reaches_a_file_outside(client, studio, model_folder, tmp_path):
    shutil.copytree(model_folder, studio.root / "beetle/model")
    (outside := tmp_path / "outside.png").write_bytes(encode_png(beetle(1)[0]))
    for path, query in [
        ("figure", {"sketch": outside}),
        ("figure", {"sketch": "../../../outside.png"}),
        ("variations", {"expression": f"fat@{outside}"}),
        ("wallpaper", {"source": outside}),
    ]:
        assert client.get(f"{BEETLE}/{path}", query_string=query).status_code == 422
    assert client.post(f"{BEETLE}/favourites", data={"as_drawn": str(outside)}).status_code == 422


def test_drawings_are_copied_once_and_again_only_if_they_change(beetles, tmp_path):
    source, root = shutil.copytree(beetles, tmp_path / "bug"), Studio(tmp_path / "work").root
    assert [intake.opened(root, path).name for path in (source, source, root / "bug")] == ["bug"] * 3
    for path in source.glob("*/b2.png"):
        path.unlink()
    assert len(parade.load(intake.opened(root, source).drawings).drawings) == 2
    assert len(parade.load(root / "bug/drawings").drawings) == 3


def test_variations_are_those_of_the_command_line_and_follow_the_folder(client, studio, tmp_path):
    drawings = studio.root / "beetle/drawings"
    for out in ("before", "after"):
        main(["vary", str(drawings), "-n", "3", "--as", "tall:0.5", "--learned", "-o", str(tmp_path / out)])
        shown = client.get(f"{BEETLE}/variations/2?expression=tall:0.5&learned=1").data
        assert np.array_equal(opened(io.BytesIO(shown)), opened(next((tmp_path / out).glob("*-0002.png"))))
        for path in drawings.glob("*/b2.png"):
            path.unlink()


def test_a_wallpaper_of_favourites_has_their_colour_and_that_of_drawings_does_not(client):
    assert "no favourites yet" in client.get(f"{BEETLE}/wallpaper?source=favourites").json["error"]
    red = np.dstack([np.full((256, 256), 255, "u1"), *[beetle(5)[-1]] * 2])
    name = client.post(f"{BEETLE}/sketches", data=files({"red.png": encode_png(red)})).json["sketch"]
    client.post(f"{BEETLE}/favourites", data={"as_drawn": name})
    tiles = (client.get(f"{BEETLE}/wallpaper?repeat=grid&source={s}") for s in ("favourites", "drawings"))
    darkest = [opened(io.BytesIO(tile.data)).min((0, 1)).tolist() for tile in tiles]
    assert np.allclose(darkest, [(255, 0, 0), (0, 0, 0)], atol=20)


def test_two_tabs_keep_each_other_s_work_and_a_newer_format_is_refused(client, studio):
    client.patch(f"{BEETLE}/page", json={"sketch": [1]})
    client.patch(f"{BEETLE}/page", json={"pen": 4})
    assert client.get(f"{BEETLE}/page").json == {"sketch": [1], "pen": 4}
    (studio.root / "beetle/page.json").write_text('{"version": 2}')
    assert "newer version" in client.patch(f"{BEETLE}/page", json={}).json["error"]


def test_a_killed_run_says_so_and_one_cut_off_with_the_studio_is_stopped(client, studio):
    client.post(f"{BEETLE}/training")
    assert "already training" in client.post(f"{BEETLE}/training").json["error"]
    restarted = application(Studio(studio.root)).test_client()
    assert restarted.get(f"{BEETLE}/training").json["state"] == "stopped"
    studio.desk("beetle").training._run[0].kill()
    while (status := client.get(f"{BEETLE}/training").json)["state"] == "running":
        time.sleep(0.05)
    assert status["state"] == "failed"
    assert "the system ended it" in status["error"]


def test_the_check_and_the_other_steps_share_one_tracing(client, monkeypatch):
    traced, trace = [], drawing.trace
    monkeypatch.setattr(drawing, "trace", lambda *ink, **options: traced.append(1) or trace(*ink, **options))
    count = client.get(f"{BEETLE}/check").json["drawings"]
    assert client.get(f"{BEETLE}/kit").json["colours"] == ["#000000"]
    assert len(traced) == count * len(STAGES)
