"""Workers on this machine.

loky starts each as a new interpreter, since TensorFlow cannot be forked. Unlike `multiprocessing`, it
does not run the user's script again in them, so that needs no `if __name__ == "__main__"`.
"""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Thread
from typing import Any

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from parade.pipelines.jobs.pool import AGAIN, IDLE_SECONDS, Parcel, Pool, WorkerError

ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    # Or glibc hands each large array back to the system, and the next one waits for fresh pages.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
    # loky takes a worker that grows by 300 MB for leaking, and one large picture does that.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "8e9",
}

_parcel: Parcel


@contextmanager
def processes(parcel: Parcel, count: int) -> Iterator[Pool]:
    executor = ProcessPoolExecutor(count, initializer=_start, initargs=(parcel, os.getpid()), env=ENVIRONMENT)
    try:
        yield Pool(partial(executor.submit, _work), lambda: count)
    except BrokenProcessPool as error:
        raise WorkerError(
            f"A worker was ended, perhaps for want of memory. Give fewer --workers. {AGAIN}"
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


def _start(parcel: Parcel, parent: int) -> None:
    global _parcel
    _parcel = parcel
    # Ctrl-C reaches every process of the terminal, and is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    """If the parent is killed, nothing else tells its workers."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        # Not `wait`: a killed process lingers until it is reaped, which may await the end of our output.
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(IDLE_SECONDS)
    os._exit(1)


def _work(item: Any) -> Any:
    return _parcel(item)
