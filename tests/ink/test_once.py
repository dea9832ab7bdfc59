from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from parade.ink.once import once


def test_each_object_is_worked_on_once_and_two_at_a_time():
    both, calls = Barrier(2, timeout=30), []

    class Thing:
        @once
        def answer(self):
            calls.append(self)
            both.wait()
            return id(self)

    one, other = Thing(), Thing()
    things = [one, one, one, other, other]
    with ThreadPoolExecutor(len(things)) as pool:
        assert list(pool.map(lambda thing: thing.answer, things)) == [id(thing) for thing in things]
    assert len(calls) == 2
