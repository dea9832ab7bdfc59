"""A textured brush, such as chalk or pencil, leaves crumbs. Blurred just enough, they are a line again."""

import cv2
import numpy as np

from parade.ink.geometry import Array
from parade.ink.trace import pen_width

CRUMBS = 40
"""Ink with fewer specks and pinholes than this is not textured."""
BLURS = 1 / np.array([800, 560, 400, 280, 200, 140])
"""The blurs that are tried, as shares of the figure's size."""


def grain_of(ink: Array) -> float:
    """The blur in pixels that makes the lines whole; 0 if they are whole, or if no blur does."""
    x, y, width, height = cv2.boundingRect((ink > 0.5).view(np.uint8))
    figure, side = ink[y : y + height, x : x + width], max(width, height)
    if not side or (count := _crumbs(figure, side)) < CRUMBS:
        return 0
    for blur in side * BLURS:
        if _crumbs(whole := without_grain(figure, blur), side) <= min(0.1 * count, 12):
            return max(float(blur), 0.36 * pen_width(whole))
    return 0


def without_grain(ink: Array, blur: float) -> Array:
    if not blur:
        return ink
    soft = cv2.GaussianBlur(ink, (0, 0), blur, borderType=cv2.BORDER_CONSTANT)
    # Each stretch of line is measured against its own darkest part, since the pressure varies.
    reach = 2 * int(2 * blur) + 1
    peak = cv2.blur(cv2.dilate(soft, np.ones((reach, reach), np.uint8)), (reach, reach))
    usual = np.median(soft[ink > 0.5]) if (ink > 0.5).any() else 1
    level = soft / np.clip(peak, 0.6 * usual, 1.2 * usual)
    return np.asarray(np.clip(0.5 + (level - 0.5) * max(2 * blur, 1), 0, 1), np.float32)


def _crumbs(ink: Array, side: int) -> int:
    contours, _ = cv2.findContours((ink > 0.5).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return sum(len(contour) < side / 40 for contour in contours)
