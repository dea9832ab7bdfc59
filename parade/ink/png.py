"""A picture as the bytes of a PNG. It touches no files, so a drawing can show itself in a notebook."""

import cv2

from parade.ink.picture import Picture, channels


def encode_png(picture: Picture) -> bytes:
    """With OpenCV, whose encoder is several times faster than Pillow's."""
    if channels(picture) > 1:
        picture = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR if channels(picture) == 3 else cv2.COLOR_RGBA2BGRA)
    is_whole, content = cv2.imencode(".png", picture)
    # OpenCV logs the failure of an allocation, and returns as much as it had encoded.
    if not is_whole:
        raise MemoryError("A picture could not be encoded.")
    return bytes(content)
