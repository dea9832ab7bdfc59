"""Real processes and a real Dask cluster on loopback give the files of one process."""

import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from doodles import beetle, contents, save

import parade
from parade import ParadeError
from parade.pipelines.jobs.pool import Parcel, Pool
from parade.pipelines.jobs.relay import Relay
from parade.pipelines.workers import Workers

SCRIPT = """
import os, signal, sys
import psutil
import parade

print("started", flush=True)

class Leaning(parade.Recipe):
    def sample(self, rng, strength=1.0, drawing=None):
        return parade.Affine(shear=0.3).sample(rng, strength)

def report(progress):
    if progress.done >= 0.5:
        print(*(child.pid for child in psutil.Process().children()), flush=True)
        os.kill(os.getpid(), signal.SIGTERM)

settings = parade.DatasetSettings(n=96, size=48)
parade.dataset(sys.argv[1], "one", settings, recipe=Leaning(), workers=1)
parade.dataset(sys.argv[1], "two", settings, recipe=Leaning(), workers=2, report=report)
"""


class Leaning(parade.Recipe):
    def sample(self, rng, strength=1.0, drawing=None):
        return parade.Affine(shear=0.3).sample(rng, strength)


def test_an_unguarded_script_runs_once_and_its_workers_end_when_it_is_killed(beetles, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    # This waits for every process that has the script's output, so for its workers too.
    done = subprocess.run(
        [sys.executable, "script.py", beetles], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    started, children = done.stdout.splitlines()
    assert started == "started" and len(children.split()) >= 2
    seen = []
    settings = parade.DatasetSettings(n=96, size=48)
    parade.dataset(beetles, tmp_path / "two", settings, recipe=Leaning(), report=seen.append)
    assert [progress.done * 6 for progress in seen] == [3, 4, 5, 6]
    assert contents(tmp_path / "two") == contents(tmp_path / "one")


def test_a_worker_that_dies_is_one_line():
    with pytest.raises(ParadeError, match="fewer --workers"), Workers(2).pool(os._exit) as pool:
        list(pool.in_order([1]))


def test_only_a_few_tasks_are_ahead_of_the_results():
    submitted = []

    def submit(item):
        submitted.append(future := Future())
        future.set_result(item)
        return future

    for taken, item in enumerate(Pool(submit, lambda: 3).in_order(range(100))):
        assert item == taken and min(3, 100 - taken) <= len(submitted) - taken <= 12


def test_a_long_task_tells_its_progress_until_its_relay_is_gone(tmp_path):
    relay = Relay(tmp_path / "relay")
    relay.folder.mkdir()
    send = relay.sender(1)
    (relay.folder / "2").write_text("0.25")
    assert [relay.share(task) for task in (1, 2, 3)] == [0, 0.25, 0]
    shutil.rmtree(relay.folder)
    with pytest.raises(ParadeError, match="cannot see"):
        send(0.5)


def test_what_cannot_be_sent_or_meets_another_version_is_refused(monkeypatch):
    with pytest.raises(ParadeError, match="cannot be sent"):
        Parcel([threading.Lock()].append)
    parcel = Parcel(abs)
    assert parcel(-1) == 1
    monkeypatch.setattr("parade.pipelines.jobs.pool.program", lambda: "other")
    with pytest.raises(ParadeError, match="another version"):
        parcel(-1)


@pytest.mark.parametrize("asked", [(0,), (-1,), (10**6,), (1.5,), (2, "tcp://a:1"), (None, "")])
def test_absurd_workers_are_refused(asked):
    with pytest.raises(ParadeError, match=r"workers|cluster"):
        Workers(*asked)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler's address, and its process and two workers'. The first worker has five threads."""
    home = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def start(*words, **environment):
            process = psutil.Popen(
                [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"],
                cwd=home,
                env=os.environ | environment,
                stderr=stack.enter_context((home / "log").open("a")),
            )
            stack.callback(process.wait)
            stack.callback(lambda: process.poll() is None and process.kill())
            return process

        common = ["--scheduler-file", "scheduler.json", "--dashboard-address", "127.0.0.1:0"]
        worker = ["worker", *common, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
        processes = [start("scheduler", *common, "--port", "0")]
        processes += [start(*worker, TF_NUM_INTRAOP_THREADS="5"), start(*worker)]
        from distributed import Client

        with Client(scheduler_file=str(home / "scheduler.json"), set_as_default=False, timeout=600) as client:
            client.wait_for_workers(2, timeout=600)
        yield json.loads((home / "scheduler.json").read_text())["address"], *processes


def test_a_cluster_makes_the_same_files_though_a_worker_is_killed(
    dask, beetles, model_folder, tmp_path, monkeypatch
):
    address, scheduler, first, _ = dask
    monkeypatch.chdir(tmp_path)
    sketches = [save(Path(f"{seed}.png"), beetle(seed)[0]) for seed in (7, 8)]

    def kill(process, done):
        return lambda progress: progress.done >= done and process.poll() is None and process.kill()

    def same(call, **options):
        call(Path("one"), workers=1)
        call(Path("many"), cluster=address, **options)
        assert contents(Path("one")) == contents(Path("many")) != {}

    wall = parade.WallpaperSettings(width="10cm", height="10cm", figure="5cm", repeat="grid", n=2, panels=2)
    same(lambda out, **how: parade.wallpaper(out / "wall.svg", beetles, settings=wall, **how))
    pairs = parade.DatasetSettings(n=40, size=48, format="npz")
    same(lambda out, **how: parade.dataset(beetles, out / "pairs", pairs, **how))
    drawn = parade.DrawFileSettings(n=7, format="svg")
    same(
        lambda out, **how: parade.draw(model_folder, out / "drawn", *sketches, settings=drawn, **how),
        report=kill(first, 0.4),
    )
    assert first.poll() is not None

    seen, recorded = [], json.loads((model_folder / "model.json").read_text())["training"]["settings"]
    parade.train(beetles, "model", parade.TrainSettings(**recorded), cluster=address, report=seen.append)
    assert contents(Path("model")) == contents(model_folder)
    assert any(0 < progress.done < 0.5 for progress in seen)

    pairs = parade.DatasetSettings(n=160, size=48)
    with pytest.raises(ParadeError, match="stopped answering"):
        parade.dataset(beetles, "rest", pairs, cluster=address, report=kill(scheduler, 0.2))
    seen = []
    parade.dataset(beetles, "rest", pairs, report=seen.append)
    assert seen[0].done >= 0.2 and len(list(Path("rest/1-body").iterdir())) == 160
