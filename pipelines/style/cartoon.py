"""Flat colour and clear lines. Both are found at one working size, as smooth fields that can be enlarged."""

import cv2
import numpy as np
from scipy.cluster.vq import kmeans, vq

from parade.ink.geometry import Array
from parade.ink.picture import Picture, resized, size_of
from parade.pipelines.style.canvas import as_levels, sized

AREA = 560**2
INK = (24, 20, 28)


def cartoon(content: Picture, styled: Picture, colours: int, seed: int) -> Picture:
    """The areas and lines of `content`, each area in the colour that `styled` has there."""
    size, working = size_of(content), sized(size_of(content), AREA)
    small = resized(content, working)
    calm = cv2.cvtColor(small, cv2.COLOR_RGB2LAB)
    for _ in range(4):
        calm = cv2.bilateralFilter(calm, 9, 18, 4)
    flow = _flow(calm.astype(np.float32))
    labels = _areas(_along(calm.astype(np.float32), flow, 4), colours, seed)
    paint, result = resized(styled, working), np.zeros_like(content)
    strongest = np.zeros(content.shape[:2], np.uint8)
    for label in np.unique(labels):
        share = cv2.GaussianBlur((labels == label) * np.uint8(255), (0, 0), 1.8)
        share = resized(share, size)
        # Where two areas are level, their edge is mixed over about a pixel.
        lead = cv2.addWeighted(share, gain := 1.4 * max(1, size[0] / working[0]), strongest, -gain, 128)
        lead[strongest == 0] = 255
        lead[share == 0] = 0
        _fill(result, np.median(paint[labels == label], axis=0), lead)
        strongest = np.maximum(strongest, share)
    lines = resized(_lines(small, flow), size)
    _fill(result, np.array(INK), cv2.addWeighted(lines, gain, lines, 0, 128 - 128 * gain))
    return result


def _areas(lab: Array, colours: int, seed: int) -> Array:
    """Each pixel's number in a palette. Rare colours are favoured, so that a red lip or a green eye stays."""
    points = lab.reshape(-1, 3) * np.array([1, 3, 3], np.float32)
    cells, counts = np.unique((points[::7] // 6).astype(np.int32), axis=0, return_counts=True)
    sample = np.repeat(6 * (cells + 0.5), np.sqrt(counts).astype(int), axis=0)
    palette = kmeans(sample, min(colours, len(cells)), 4, seed=seed)[0]
    return np.asarray(vq(points, palette)[0].reshape(lab.shape[:2]))


def _flow(lab: Array) -> Array:
    """The direction of the edges around each pixel, as unit complex numbers, from the structure tensor."""
    slopes = cv2.Sobel(lab, -1, 1, 0) + 1j * cv2.Sobel(lab, -1, 0, 1)
    doubled = (slopes**2).sum(-1)
    real, imaginary = (cv2.GaussianBlur(part.copy(), (0, 0), 2.5) for part in (doubled.real, doubled.imag))
    return np.asarray(1j * np.exp(0.5j * np.arctan2(imaginary, real)), np.complex64)


def _along(field: Array, flow: Array, steps: int) -> Array:
    """Averaged along the flow, both ways, which joins a broken edge and wipes out specks."""
    y, x = np.indices(flow.shape, np.float32)
    total, planes = field.copy(), flow.view(np.float32).reshape(*flow.shape, 2)
    for heading in (flow, -flow):
        place = x + 1j * y
        for _ in range(steps):
            place = (place + heading).astype(np.complex64)
            where = place.view(np.float32).reshape(planes.shape)
            total += cv2.remap(field, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            ahead = cv2.remap(planes, where, None, cv2.INTER_NEAREST).view(np.complex64)[..., 0]
            heading = np.where((ahead * heading.conj()).real < 0, -ahead, ahead)
    return total / (2 * steps + 1)


def _lines(rgb: Picture, flow: Array) -> Picture:
    """A field above 128 on lines: a difference of Gaussians smoothed along the flow (Kang et al.)."""
    light = cv2.bilateralFilter(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 7, 25, 3).astype(np.float32)
    darker = cv2.GaussianBlur(light, (0, 0), 2.2) - cv2.GaussianBlur(light, (0, 0), 1.1)
    darker = _along(darker, flow, 6)
    level = float(np.clip(np.percentile(darker, 93), 1.2, 3.5))
    # A line must be strong somewhere, and long; then its fainter stretches stay too.
    _, labels, stats, _ = cv2.connectedComponentsWithStats((darker > level).view(np.uint8))
    is_kept = (stats[:, 2:4].max(1) > 14) & (np.bincount(labels.ravel(), darker.ravel() > 1.6 * level) > 3)
    near = cv2.dilate((is_kept[labels] & (labels > 0)).view(np.uint8), None)
    return as_levels(near * (0.5 + 0.6 * (darker / level - 1)))


def _fill(picture: Picture, colour: Array, cover: Picture) -> None:
    is_edge = (cover > 0) & (cover < 255)
    share = cover[is_edge, None] / 255
    picture[is_edge] = (picture[is_edge] * (1 - share) + colour * share).round()
    picture[cover == 255] = colour.round()
