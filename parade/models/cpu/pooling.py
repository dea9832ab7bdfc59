"""Max and average pooling, and their gradients. Arrays and items are as in `kernels`."""

from parade.ink.compiled import kernel
from parade.ink.geometry import Array
from parade.models.cpu.lanes import LANES, if_above, load, store


@kernel
def pool(x: Array, is_max: bool, out: Array, first: int, last: int) -> None:
    """2x2, for rows of `out`."""
    (_, height, width, count), pitch = out.shape, x.shape[2] * x.shape[3]
    for line in range(first, last):
        top = (line // height * x.shape[1] + line % height * 2) * pitch
        for column in range(width):
            for c in range(0, count, LANES):
                at = top + 2 * column * count + c
                p, q, r, s = (
                    load(x, at),
                    load(x, at + count),
                    load(x, at + pitch),
                    load(x, at + pitch + count),
                )
                if is_max:
                    p, r = if_above(q, p, q, p), if_above(s, r, s, r)
                store(
                    out,
                    (line * width + column) * count + c,
                    if_above(r, p, r, p) if is_max else (p + q + r + s) * 0.25,
                )


@kernel
def unpool(slope: Array, x: Array, is_max: bool, out: Array, first: int, last: int) -> None:
    """The way back, for rows of `slope`. Of equal maxima, the first takes it all."""
    (_, height, width, count), pitch = slope.shape, x.shape[2] * x.shape[3]
    for line in range(first, last):
        top = (line // height * x.shape[1] + line % height * 2) * pitch
        for column in range(width):
            for c in range(0, count, LANES):
                at, g = top + 2 * column * count + c, load(slope, (line * width + column) * count + c)
                if is_max:
                    p, q, r, s = (
                        load(x, at),
                        load(x, at + count),
                        load(x, at + pitch),
                        load(x, at + pitch + count),
                    )
                    lower = if_above(if_above(s, r, s, r), if_above(q, p, q, p), g, 0)
                    q, s = if_above(q, p, g - lower, 0), if_above(s, r, lower, 0)
                    p, r = g - lower - q, lower - s
                else:
                    p = q = r = s = g * 0.25
                store(out, at, p)
                store(out, at + count, q)
                store(out, at + pitch, r)
                store(out, at + pitch + count, s)
