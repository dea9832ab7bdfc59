"""Training in a process of its own, so that the page stays usable and a closed tab changes nothing."""

import json
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress
from dataclasses import asdict
from threading import Lock, Thread
from typing import Any

from parade.errors import ParadeError
from parade.pipelines.settings.train import TrainSettings
from parade.studio.folder import Folder, listed, stamp

PACE = 160
"""The time left follows from the pace of this many of the latest reports: about 40 seconds."""


class Training:
    """Its `state` is one of new, running, stopped, failed and done."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, Lock()
        self._record: dict[str, Any] = {"state": "new", "done": 0, "notes": [], "error": ""}
        self._record |= folder.recalled("training")
        if self._record["state"] == "running":
            self._record["state"] = "stopped"
        self._run: tuple[subprocess.Popen[str], Thread] | None = None
        self._pace: deque[tuple[float, float]] = deque(maxlen=PACE)

    @property
    def is_running(self) -> bool:
        return bool(self._record["state"] == "running")

    def status(self) -> dict[str, Any]:
        previews = listed(self._folder.model / "preview")
        return self._record | {
            "seconds_left": self._seconds_left(),
            "is_stale": self._record.get("drawings") not in (None, stamp(self._folder.drawings)),
            "previews": [{"name": path.name, "stamp": stamp(path)} for path in previews],
        }

    def start(self, settings: TrainSettings) -> None:
        """With the same drawings and settings, it resumes. A model stays until the new one is whole."""
        with self._lock:
            if self.is_running:
                raise ParadeError(f"{self._folder.name} is already training. Stop it first.")
            with (self._folder.path / "training.log").open("w") as log:
                child = subprocess.Popen(
                    [sys.executable, "-P", "-m", "parade.studio.trainee"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    text=True,
                    start_new_session=True,
                )
            assert child.stdin
            child.stdin.write(
                json.dumps({"folder": str(self._folder.path), "settings": asdict(settings)}) + "\n"
            )
            child.stdin.flush()
            self._pace.clear()
            self._record |= {"steps": settings.steps, "seed": settings.seed, "notes": [], "error": ""}
            self._note(state="running", done=0, drawings=stamp(self._folder.drawings))
            self._run = child, Thread(target=self._follow, args=[child], daemon=True)
            self._run[1].start()

    def stop(self) -> None:
        with self._lock:
            if self._run:
                child, follower = self._run
                assert child.stdin
                child.stdin.close()
                follower.join()

    def _follow(self, child: "subprocess.Popen[str]") -> None:
        assert child.stdin and child.stdout
        for line in child.stdout:
            # A library may print lines of its own.
            with suppress(ValueError, TypeError):
                self._hear(**json.loads(line))
        code, was_stopped = child.wait(), child.stdin.closed
        child.stdout.close()
        if code == 0:
            self._note(state="done", done=1)
        elif was_stopped and not self._record["error"]:
            self._note(state="stopped")
        else:
            log = self._folder.path / "training.log"
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            cause = "the system ended it, perhaps for want of memory" if code < 0 else last
            self._note(state="failed", error=self._record["error"] or f"{log}: {cause}. Try again.")

    def _hear(self, done: float = 0, note: str = "", error: str = "") -> None:
        if error:
            self._note(error=error)
            return
        if note:
            self._record["notes"].append(note)
        elif done:
            # Layers that a resumed run had finished go by at once, and say nothing of the pace.
            self._pace.append((time.monotonic(), done))
        self._note(done=done)

    def _note(self, **changes: Any) -> None:
        self._record = self._record | changes
        # The page must still learn of a failure if its cause is a full disk.
        with suppress(OSError):
            self._folder.remember("training", self._record)

    def _seconds_left(self) -> float | None:
        pace = self._pace.copy()
        if not self.is_running or len(pace) < 4 or pace[-1][1] <= pace[0][1]:
            return None
        (began, start), (now, done) = pace[0], pace[-1]
        return (1 - done) * (now - began) / (done - start)
