"""Many pictures on one."""

from collections.abc import Sequence

import cv2
import numpy as np

from parade.ink.picture import Picture, blank, flattened, marks_of, paper_of, resized, size_of, widened_alike


def thumbnail(picture: Picture, side: int) -> Picture:
    """Opaque, and `side` pixels along its longer side."""
    width, height = (max(1, round(length * side / max(size_of(picture)))) for length in size_of(picture))
    # A sample's grey pictures have an axis of one channel.
    plain = picture[..., 0] if picture.shape[2:] == (1,) else picture
    return resized(flattened(plain), (width, height))


def contact_sheet(pictures: Sequence[Picture], columns: int, cell: int = 256) -> Picture:
    """Row by row, each in the middle of a square cell."""
    small = widened_alike(thumbnail(picture, cell) for picture in pictures)
    columns = min(columns, len(small))
    sheet = blank((columns * cell, -(-len(small) // columns) * cell), paper_of(small[0]))
    for number, picture in enumerate(small):
        width, height = size_of(picture)
        x, y = number % columns * cell + (cell - width) // 2, number // columns * cell + (cell - height) // 2
        sheet[y : y + height, x : x + width] = picture
    return sheet


def procession(pictures: Sequence[Picture], aspect: float = 1.6) -> Picture:
    """The figures walking in rows, close behind one another, with their feet on a line."""
    pictures = widened_alike(map(flattened, pictures))
    boxes = [cv2.boundingRect(marks_of(picture, 0.05).view(np.uint8)) for picture in pictures]
    figures = [picture[y : y + h, x : x + w] for picture, (x, y, w, h) in zip(pictures, boxes, strict=True)]
    tallest = max(box[3] for box in boxes)
    gap = max(2, tallest // 14)
    length = sum(box[2] + gap for box in boxes)
    count = int(np.clip(round((length / (tallest + gap) / aspect) ** 0.5), 1, len(figures)))
    # The widest first, each to the shortest row, gives rows of nearly one length.
    rows: list[list[int]] = [[] for _ in range(count)]
    for number in sorted(range(len(boxes)), key=lambda number: -boxes[number][2]):
        min(rows, key=lambda row: sum(boxes[n][2] + gap for n in row)).append(number)
    width = max(sum(boxes[n][2] + gap for n in row) for row in rows) + gap
    sheet = blank((width, count * (tallest + gap) + gap), paper_of(pictures[0]))
    for line, row in enumerate(rows, 1):
        space = (width - sum(boxes[n][2] for n in row)) // (len(row) + 1)
        x, floor = space, line * (tallest + gap)
        for figure in (figures[number] for number in sorted(row)):
            sheet[floor - len(figure) : floor, x : x + figure.shape[1]] = figure
            x += figure.shape[1] + space
    return sheet
