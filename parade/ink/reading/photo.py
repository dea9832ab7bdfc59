"""Photos and scans of paper: telling them from other pictures, and taking the paper and the light away."""

import cv2
import numpy as np

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture, brightest, channels, resized, size_of, widened
from parade.ink.trace import pen_width

LONGEST = 3072
"""A photo is reduced by a whole factor until its longer side is no more than this."""
SURVEY = 400
"""The longer side at which the light and the edge of the sheet are found."""
BROADEST = 17
"""At that size, marks narrower than this are lines. Broader ones are fills, shadows or surroundings."""
EDGE = 0.09
"""A change in log brightness, within three pixels of the survey, that light alone does not make."""
ROUGHEST = 60
"""A ground whose grain takes more than this many levels is fur or brushwork, not paper."""


def cleaned_photo(picture: Picture) -> Picture | None:
    """The ink on even white (chalk, on black), or None if this is not a photo or scan of paper."""
    if min(size_of(picture)) < 64:
        return None
    samples = cv2.resize(picture, _within(picture, SURVEY), interpolation=cv2.INTER_NEAREST)
    if channels(picture) == 4 and np.mean(samples[..., 3] < 250) > 0.02:
        return None
    # A digital ground has neither grain nor a gradient: it varies only beside lines, and there by much.
    spread = _range(samples, 7)
    varied = spread > 1
    if varied.mean() < 0.2 or np.mean(varied & (spread < 2 * ROUGHEST)) < 0.025:
        return None
    step = -(-max(size_of(picture)) // LONGEST)
    width, height = (max(1, side // step) for side in size_of(picture))
    rgb = np.ascontiguousarray(
        widened(resized(picture[: height * step, : width * step], (width, height)), 3)[..., :3]
    )
    small = resized(rgb, size_of(samples))
    relief = small.astype(np.float32) - cv2.medianBlur(small, BROADEST)
    is_chalk = np.median(small) < 110 and (relief**3).sum() > 0
    if is_chalk:
        rgb, small = 255 - rgb, 255 - small
    lit = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _disc(BROADEST))
    paper, sheet = _paper(lit)
    bare = paper & (cv2.erode(small, _disc(7)) > 0.8 * lit).all(2)
    if not _is_sheet(lit, paper, sheet) or bare.sum() < 0.1 * bare.size or varied[bare].mean() < 0.3:
        return None
    ink = _ink(rgb, _light(small, lit, paper), sheet)
    return None if ink is None else ink if is_chalk else 255 - ink


def _within(picture: Picture, side: int) -> Size:
    width, height = size_of(picture)
    scale = min(1, side / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _disc(side: int) -> Array:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))


def _range(picture: Array, side: int) -> Array:
    gap = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8))
    return np.asarray(gap if gap.ndim == 2 else np.maximum.reduce(cv2.split(gap)))


def _paper(lit: Picture) -> tuple[Array, Array]:
    """From the picture without its lines: where paper shows, and the sheet with the fills on it."""
    level = np.log(cv2.GaussianBlur(lit, (0, 0), 1) + np.float32(16))
    count, labels = cv2.connectedComponents((_range(level, 3) < EDGE).view(np.uint8), connectivity=4)
    height, width = labels.shape
    votes = np.bincount(
        labels[height // 6 : -height // 6, width // 6 : -width // 6].ravel(), minlength=count + 1
    )
    main = labels == 1 + votes[1:].argmax()
    if not main.any():
        return main, main
    # Beyond an edge, only what looks like this paper in shadow is paper: a dark or tinted thing is not.
    change = level - np.median(level[main], axis=0)
    alike = (np.ptp(change, axis=2) < 0.16) & (change.mean(2) > -0.65)
    area = np.bincount(labels.ravel())
    in_shadow = (np.bincount(labels.ravel(), alike.ravel()) > 0.8 * area) & (area > 0.04 * labels.size)
    paper = main | (in_shadow[labels] & (labels > 0))
    paper |= alike & (cv2.morphologyEx(paper.view(np.uint8), cv2.MORPH_CLOSE, _disc(BROADEST)) > 0)
    sheet = cv2.dilate(_surroundings(~paper), _disc(9)) == 0
    _, parts = cv2.connectedComponents(sheet.view(np.uint8))
    sheet &= parts == np.bincount(parts[main & sheet], minlength=1).argmax()
    return paper & sheet, sheet


def _surroundings(not_paper: Array) -> Array:
    """Table and fingers: what lies along the picture's edge. A fill that only reaches the edge is not."""
    joined = cv2.morphologyEx(not_paper.view(np.uint8), cv2.MORPH_CLOSE, _disc(2 * BROADEST + 1))
    count, parts, stats, _ = cv2.connectedComponentsWithStats(joined)
    rim = np.bincount(np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]]), minlength=count)
    outside = (rim > 0.8 * np.sqrt(stats[:, cv2.CC_STAT_AREA]))[parts] & (joined > 0)
    mask = np.array(outside, np.uint8)
    # A short gap in what lies along one side is a pale part of the same thing.
    for view in (mask, mask.T):
        band, line = len(view) // 7, np.ones((1, int(0.35 * view.shape[1]) | 1), np.uint8)
        for rows in (np.s_[:band], np.s_[-band:]):
            view[rows] = cv2.morphologyEx(
                np.ascontiguousarray(view[rows]), cv2.MORPH_CLOSE, line, borderType=cv2.BORDER_REPLICATE
            )
    return mask


def _is_sheet(lit: Picture, paper: Array, sheet: Array) -> bool:
    """Paper is pale in hue and fills the middle of the picture. A sky or a painted face does not."""
    height, width = sheet.shape
    middle = np.s_[height // 3 : -height // 3, width // 3 : -width // 3]
    if paper.sum() < max(0.15 * paper.size, 0.6 * sheet.sum()) or sheet[middle].mean() < 0.9:
        return False
    colour = np.median(lit[paper], axis=0)
    return bool(colour.max() < 2 * colour.min())


def _light(small: Picture, lit: Picture, paper: Array) -> Array:
    """What bare paper would look like at each place, beneath fills too."""
    light, known = cv2.medianBlur(lit, 5).astype(np.float32), cv2.erode(paper.view(np.uint8), _disc(5)) > 0
    for reach in (9, 41, 161, 2 * SURVEY + 1):
        weight = cv2.blur(known.astype(np.float32), (reach, reach))
        found = ~known & (weight > 0.02)
        light[found] = cv2.blur(light * known[..., None], (reach, reach))[found] / weight[found, None]
        known |= found
    # Closing rides on the brightest grain.
    return np.asarray(light * np.median((small[paper] + 1.0) / (light[paper] + 1), axis=0), np.float32)


def _ink(rgb: Picture, light: Array, sheet: Array) -> Picture | None:
    """How much light the ink takes, with faint lines brought up to strong ones; None if there is none."""
    size = size_of(rgb)
    rgb = cv2.GaussianBlur(rgb, (0, 0), max(0.5, max(size) / 2400))
    taken = 255 - cv2.divide(rgb, cv2.resize(light.clip(1, 255).round().astype(np.uint8), size), scale=255)
    on_sheet = cv2.resize(sheet.view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
    dark = brightest(taken) * on_sheet
    grain = 2.5 * np.percentile(dark[::3, ::3][on_sheet[::3, ::3] > 0], 70) + 8
    if grain > ROUGHEST or (dark > 2 * grain).sum() < 16:
        return None
    split, _ = cv2.threshold(dark[dark > grain], 0, 255, cv2.THRESH_OTSU)
    strong = float(np.percentile(dark[dark > max(split, grain)], 60))
    faint = max(grain, 0.22 * strong)
    # A faint mark is ink only if it is joined to a clear one. What crosses the sheet's edge is a shadow.
    count, marks, stats, _ = cv2.connectedComponentsWithStats((dark > faint).view(np.uint8))
    area = stats[:, cv2.CC_STAT_AREA]
    clear = np.bincount(marks[dark > max(1.3 * grain, 0.5 * strong)], minlength=count)
    inner = cv2.resize(cv2.erode(sheet.view(np.uint8), _disc(9)), size, interpolation=cv2.INTER_NEAREST)
    at_edge = np.bincount(marks[inner == 0], minlength=count) > 0.4 * area
    kept = ((clear > 0) & ~at_edge & (area > (max(size) / 400) ** 2) & (np.arange(count) > 0))[marks]
    if not kept.any():
        return None
    reach = int(pen_width(((dark > 0.5 * strong) & kept).astype(np.float32))) | 1
    peak = cv2.blur(cv2.dilate(dark, np.ones((reach + 2,) * 2, np.uint8)), (reach, reach))
    where = np.nonzero(cv2.dilate(kept.view(np.uint8), None))
    level, colour = dark[where].astype(np.float32), taken[where].astype(np.float32)
    cover = np.clip((level / np.clip(peak[where], 1.6 * faint, max(strong, 1.6 * faint)) - 0.25) / 0.5, 0, 1)
    hue = colour / np.maximum(level, 1)[:, None]
    is_grey = np.mean(hue[cover > 0.9].min(1) < 0.7) < 0.02 if (cover > 0.9).any() else True
    ink = np.zeros(dark.shape if is_grey else taken.shape, np.uint8)
    ink[where] = 255 * cover + 0.5 if is_grey else max(strong, 220) * cover[:, None] * hue.clip(0, 1) + 0.5
    return ink
