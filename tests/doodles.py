"""A small character for tests, drawn with OpenCV and so independently of our own renderer.

A beetle: an oval body with a head on its left and legs below; a crest on its back; spots inside.
"""

import cv2
import numpy as np
from PIL import Image
from safetensors.numpy import save_file
from scipy import ndimage

STAGES = ("body", "crest", "spots")


def oval(x, y, a, b):
    turn = np.linspace(0, 2 * np.pi, 90)
    return np.stack([x + a * np.cos(turn), y + b * np.sin(turn)], 1)


def picture(paths, size=256, pen=4.0, scale=1.0):
    """Black on white. Each pixel's coverage comes from its distance to a densely sampled line."""
    fine = 4
    canvas = np.full((int(size * scale) * fine,) * 2, 255, np.uint8)
    lines = [np.round((np.array(path) * scale * fine - 0.5) * 16).astype(np.int32) for path in paths]
    cv2.polylines(canvas, lines, False, 0, 1, shift=4)
    distance = cv2.distanceTransform(canvas, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    paper = np.clip(distance - pen * fine / 2 + 0.5, 0, 1)
    return (
        (cv2.resize(paper, None, fx=1 / fine, fy=1 / fine, interpolation=cv2.INTER_AREA) * 255)
        .round()
        .astype("u1")
    )


def beetle_paths(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(62, 76), rng.uniform(42, 54)

    def rim(angle, out=0.0):
        return (140 + (a + out) * np.cos(angle), 128 + (b + out) * np.sin(angle))

    body = [oval(140, 128, a, b), oval(140 - a - 19, 128, 19, 19)]
    body += [[rim(angle), np.add(rim(angle), (-8, 34))] for angle in (1.1, 1.6, 2.1)]
    crest = [[rim(angle, 22 * (i % 2)) for i, angle in enumerate(np.linspace(-2.2, -0.9, 7))]]
    places = [(-0.5, -0.1), (0.0, -0.42), (0.05, 0.4), (0.55, 0.0)]
    spots = [oval(140 + a * x, 128 + b * y, *rng.uniform(9, 12, 2)) for x, y in places]
    return body, crest, spots


def beetle(seed, **how):
    """The three cumulative stages."""
    return tuple(np.minimum.accumulate([picture(paths, **how) for paths in beetle_paths(seed)]))


def save(path, pixels, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **how)
    return path


def opened(path):
    return np.array(Image.open(path))


def write_beetles(folder, count=3):
    for seed in range(count):
        for number, (stage, pixels) in enumerate(zip(STAGES, beetle(seed), strict=True), 1):
            save(folder / f"{number}-{stage}" / f"b{seed}.png", pixels)
    return folder


def write_narrow_vgg(path):
    """VGG16's layers with 12 channels each and random weights, which is many times cheaper to run."""
    random, arrays = np.random.default_rng(0), {}
    for n in range(13):
        arrays[f"features.{n}.weight"] = random.standard_normal((12, 12 if n else 3, 3, 3), np.float32) / 6
        arrays[f"features.{n}.bias"] = np.full(12, 0.1, np.float32)
    save_file(arrays, path)
    return path


def closed_shapes(pixels):
    labels, _ = ndimage.label(pixels > 127)
    return int((np.bincount(labels.ravel())[1:] > 8).sum()) - 1


def line_width(pixels):
    """Ink over the length of its outline's half."""
    ink = 1 - pixels / 255
    return 2 * ink.sum() / np.hypot(*np.gradient(ndimage.gaussian_filter(ink, 0.3))).sum()


def share_near(these, those, pixels):
    """The share of one mask that lies within a distance of another."""
    return (ndimage.distance_transform_edt(~those)[these] <= pixels).mean()


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
