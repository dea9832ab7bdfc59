import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from parade.augment.foreign import albumentations
from parade.pipelines.steps import from_data


def test_recipes_read_on_two_threads_leave_the_warnings_as_they_were(monkeypatch):
    library = albumentations()
    entered, released = ([Event(), Event()] for _ in range(2))

    class Held(library.NoOp):
        def __init__(self, p=1.0):
            super().__init__(p=p)
            entered[int(p)].set()
            released[int(p)].wait(30)

    monkeypatch.setattr(library, "Held", Held, raising=False)
    before, reads = list(warnings.filters), []
    with ThreadPoolExecutor(2) as pool:
        for p in (0, 1):
            reads.append(pool.submit(from_data, {"kind": "albumentations", "name": "Held", "p": p}))
            assert entered[p].wait(30)
        for release, read in zip(released, reads, strict=True):
            release.set()
            read.result()
    assert warnings.filters == before
