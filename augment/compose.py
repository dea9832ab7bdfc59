"""Any recipe as a transform for albumentations' `Compose`. Importing this imports that library."""

from typing import Any

import cv2
import numpy as np

from parade.augment.foreign import albumentations
from parade.augment.recipe import EXPRESSIVE, Recipe
from parade.augment.resample import Placement, place, tiling, warp_stages
from parade.augment.warp import Chain, lattice
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, Frame, as_points, bounds
from parade.ink.picture import Picture, channels, flattened, ink_of, size_of

_Dual: Any = albumentations().DualTransform
_SQUARE = as_points(lattice(0.5, 9).reshape(-1)) + 0.5


class Warped(_Dual):  # type: ignore[misc]
    """One warp for the image, its masks, keypoints, boxes and additional targets.

    Nothing inked in any of the images is cropped, and what comes in from outside is paper. With
    `keep_pen`, 8-bit line art is traced and inked afresh, which takes a good deal longer.
    """

    def __init__(
        self, recipe: Recipe = EXPRESSIVE, strength: float = 1.0, keep_pen: bool = False, p: float = 1.0
    ) -> None:
        super().__init__(p=p)
        self.recipe, self.strength, self.keep_pen = recipe, strength, keep_pen

    def get_params_dependent_on_data(self, params: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
        keys = ["image", *(key for key, kind in self._additional_targets.items() if kind == "image")]
        images = [data[key] for key in keys if data.get(key) is not None] + list(data.get("images", ()))
        ink = np.maximum.reduce([ink_of(_as_picture(image)) for image in images])
        if not (ink > 0.2).any():
            return {"placement": Placement(Frame(), Chain(), Frame(), size_of(ink), 1)}
        drawing = Drawing("image", (255 - (ink * 255).astype(np.uint8),))
        return {
            "placement": place(drawing, self.recipe.sample(self.random_generator, self.strength, drawing))
        }

    def apply(self, img: Array, placement: Placement, **params: Any) -> Array:
        if img.dtype == np.uint8 and channels(img) in (1, 3, 4) and (self.keep_pen or channels(img) == 4):
            picture = img[..., 0] if img.shape[2:] == (1,) else img
            if (ink_of(picture) > 0.2).any():
                warped = warp_stages(Drawing("image", (picture,)), placement, self.keep_pen)[0]
                return warped.reshape(img.shape)
        rim = np.concatenate([img[0], img[-1], img[:, 0], img[:, -1]])
        return tiling(placement).remapped(img, cv2.INTER_LINEAR, np.median(rim, axis=0).astype(img.dtype))

    def apply_to_mask(self, mask: Array, placement: Placement, **params: Any) -> Array:
        # By pixel number, since OpenCV takes only some types of mask.
        numbers = np.arange(1, mask.shape[0] * mask.shape[1] + 1, dtype=np.float64).reshape(mask.shape[:2])
        taken = tiling(placement).remapped(numbers, cv2.INTER_NEAREST, np.zeros(1)).astype(np.intp)
        rows = mask.reshape(-1, *mask.shape[2:])
        return np.asarray(np.concatenate([np.zeros_like(rows[:1]), rows])[taken])

    def apply_to_keypoints(self, keypoints: Array, placement: Placement, **params: Any) -> Array:
        """Rows are x, y, z, angle and scale, and (0, 0) is the middle of the first pixel."""
        moved, points, angle = keypoints.astype(np.float32), keypoints[:, :2] + 0.5, keypoints[:, 3]
        there = placement(points)
        x, y = (placement(points + np.stack([np.cos(angle), np.sin(angle)], 1)) - there).T
        moved[:, :2], moved[:, 3] = there - 0.5, np.arctan2(y, x) % (2 * np.pi)
        moved[:, 4] *= np.hypot(x, y)
        return moved

    def apply_to_bboxes(self, bboxes: Array, placement: Placement, **params: Any) -> Array:
        moved = bboxes.copy()
        for box in moved:
            points = (box[:2] + _SQUARE * (box[2:4] - box[:2])) * placement.size
            box[:4] = (np.array(bounds(placement(points))) / placement.size).reshape(-1)
        return moved

    def get_transform_init_args_names(self) -> tuple[str, ...]:
        return "recipe", "strength", "keep_pen"


def _as_picture(image: Array) -> Picture:
    """An opaque 8-bit picture with the image's marks."""
    if image.dtype != np.uint8:
        image = cv2.normalize(image.astype(np.float32), None, 0, 255, cv2.NORM_MINMAX).astype(np.uint8)
    return flattened(image) if channels(image) in (3, 4) else np.atleast_3d(image).min(2)
