"""Kills and full disks, at every change that a piece of code makes to the files under a folder."""

import errno
import os
import shutil
import sys
from contextlib import contextmanager

CHANGES = {"open", "os.rename", "os.remove", "os.rmdir", "os.mkdir"}
_watchers = []


def _audit(event, arguments):
    if not _watchers or event not in CHANGES or isinstance(arguments[0], int):
        return
    if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        return
    watcher = _watchers.pop()
    try:
        watcher(event, os.fspath(arguments[0]))
    finally:
        _watchers.append(watcher)


sys.addaudithook(_audit)


@contextmanager
def _watched(root, watcher):
    # rmtree gives names that are relative to an open folder.
    _watchers.append(
        lambda event, path: (path.startswith(str(root)) or os.sep not in path) and watcher(event)
    )
    try:
        yield
    finally:
        _watchers.pop()


def killed_everywhere(root, action):
    """Run the action, and return a copy of the folder as a kill before each change would leave it."""
    copies = []

    def copy(event):
        copies.append(shutil.copytree(root, root.with_name(f"{root.name}-killed-{len(copies)}")))

    with _watched(root, copy):
        action()
    return copies


@contextmanager
def disk_full_after(root, count, code=errno.ENOSPC):
    """Only so many more files and folders can be made."""
    left = [count]

    def refuse(event):
        if event in ("open", "os.mkdir"):
            left[0] -= 1
            if left[0] < 0:
                raise OSError(code, os.strerror(code))

    with _watched(root, refuse):
        yield
