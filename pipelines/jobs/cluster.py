"""Workers on a Dask cluster. When one dies, the scheduler gives its tasks to the others."""

import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from parade.pipelines.jobs.pool import AGAIN, Parcel, Pool, WorkerError
from parade.pipelines.progress import Progress, Report

CONNECT_SECONDS = 10
COUNT_SECONDS = 2
"""The workers are counted this often, so that those who join are given work."""


class _Delivery(WorkerPlugin):  # type: ignore[misc]
    """The scheduler hands a plugin to every worker, even a later one. Scattered data dies with its holder."""

    def __init__(self, parcel: Parcel) -> None:
        self.parcel = parcel


@contextmanager
def cluster(parcel: Parcel, address: str, report: Report) -> Iterator[Pool]:
    name = f"parade-{uuid4().hex}"
    with _connected(address) as client:
        executor = client.get_executor(pure=False)
        threads = lru_cache(1)(lambda moment: sum(client.nthreads().values()))

        def submit(item: Any) -> Future[Any]:
            future: Future[Any] = executor.submit(parade_task, name, item)
            return future

        try:
            if not client.nthreads():
                report(Progress("Waiting", 0, f"{address} has no workers yet. Waiting for one."))
                client.wait_for_workers(1)
                report(Progress("Waiting", 1))
            client.register_plugin(_Delivery(parcel), name=name)
            yield Pool(submit, lambda: int(threads(time.monotonic() // COUNT_SECONDS)))
        except ImportError as error:
            raise WorkerError(f"{address}: a worker lacks {error.name}. Install it on all.") from error
        except KilledWorker as error:
            raise WorkerError(
                f"{address}: one task ended several workers, perhaps for want of memory. {AGAIN}"
            ) from error
        # A lost scheduler shows as whichever call was next: a cancelled task, a closed client or stream.
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | ConnectionError):
                if not type(error).__module__.startswith("distributed"):
                    raise
            raise WorkerError(f"{address}: the cluster stopped answering. Start it again. {AGAIN}") from error
        finally:
            if client.status == "running":
                with suppress(OSError, ImportError, ValueError, KeyError):
                    client.unregister_worker_plugin(name)


def parade_task(name: str, item: Any) -> Any:
    """Dask's dashboard shows tasks under this function's name."""
    return get_worker().plugins[name].parcel(item)


def _connected(address: str) -> Any:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(
            f"{address}: no Dask scheduler answers there. Start one, and give its address as tcp://HOST:8786."
        ) from error
