"""Timing a whole process."""

import subprocess
import sys

# A small process in between, since a child's peak memory starts from its parent's.
TIMER = """
import resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
wall, usage = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20, done.stdout)
sys.exit(done.stderr if done.returncode else 0)
"""


def measured(*arguments: object) -> tuple[float, float, float, str]:
    """Of Python with these arguments: wall and CPU seconds, the largest process's peak GB, and its output."""
    command = [sys.executable, "-c", TIMER, sys.executable, *map(str, arguments)]
    wall, cpu, peak, output = subprocess.check_output(command, text=True).split(" ", 3)
    return float(wall), float(cpu), float(peak), output.strip()


def timed(*arguments: object) -> str:
    """Run `parade` with these arguments, and say how long it took and how much memory."""
    wall, cpu, peak, _ = measured("-m", "parade", *arguments)
    return f"{wall:.1f} s, {cpu:.1f} CPU s, {peak:.2f} GB"
