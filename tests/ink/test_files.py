import struct
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pytest
from artwork import ink_gap
from doodles import beetle, save
from PIL import Image, ImageCms, ImageOps

from parade.errors import ParadeError
from parade.ink.files import read_picture, replacing, write_png
from parade.ink.picture import ink_of

GREY = beetle(0)[0][:200]
ZEROS = np.zeros_like(GREY)


@pytest.mark.parametrize(
    "pixels",
    [
        np.dstack([GREY] * 3),
        np.dstack([GREY] * 3 + [ZEROS + 255]),
        GREY.astype(np.uint16) * 257,
        np.dstack([ZEROS] * 3 + [255 - GREY]),
        np.dstack([ZEROS + 255] * 3 + [255 - GREY]),
        np.dstack([ZEROS, 255 - GREY]),
        255 - GREY,
        np.dstack([GREY, GREY, ZEROS + 255]),
        (120 + GREY * 0.45).round().astype(np.uint8),
    ],
    ids=["rgb", "rgba", "16-bit", "transparent", "white-on-clear", "grey-alpha", "on-dark", "blue", "pale"],
)
def test_every_way_of_saving_gives_the_same_ink(tmp_path, pixels):
    ink = ink_of(read_picture(save(tmp_path / "a.png", pixels)))
    assert np.abs(ink - (1 - GREY / 255)).max() < 0.15


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_agrees_with_pillow(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    path = save(tmp_path / "a.jpg", GREY, exif=exif)
    assert np.array_equal(read_picture(path), ImageOps.exif_transpose(Image.open(path)))


@pytest.mark.parametrize("channels", [(), (3,), (4,)])
def test_png_round_trip(tmp_path, channels):
    pixels = np.random.default_rng(0).integers(0, 256, (9, 7, *channels), np.uint8)
    write_png(tmp_path / "é.png", pixels)
    assert np.array_equal(read_picture(tmp_path / "é.png"), pixels)


@pytest.mark.parametrize("keep", [0, 20, 300])
def test_a_truncated_file_is_named(tmp_path, keep):
    path = save(tmp_path / "cut.png", GREY)
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(ParadeError, match=r"cut\.png.*not a readable"):
        read_picture(path)


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, side):
    path = save(tmp_path / "huge.png", GREY)
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(ParadeError, match="megapixels"):
        read_picture(path)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a") as partial:
        partial.write_text("ne")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("form", "mode"),
    [
        *[("JPEG", "CMYK"), ("BMP", "1"), ("GIF", "P"), ("WEBP", "RGB"), ("HEIF", "RGB"), ("PNG", "P")],
        *[("TIFF", mode) for mode in ("1", "CMYK", "F", "LAB")],
    ],
)
def test_every_format_is_known_by_its_content(tmp_path, form, mode):
    pillow_heif.register_heif_opener()
    image = (
        Image.fromarray(GREY).convert("RGB").convert(mode, dither=Image.Dither.NONE, colors=256, palette=1)
    )
    image.save(tmp_path / "wrong.svg", form)
    assert ink_gap([read_picture(tmp_path / "wrong.svg")], [GREY]) < 0.15


@pytest.mark.parametrize("form", ["TIFF", "HEIF", "WEBP", "PNG"])
def test_other_formats_are_turned_upright_once(tmp_path, form):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x112] = 6
    path = save(tmp_path / "a", np.rot90(GREY), format=form, exif=exif.tobytes())
    assert ink_gap([read_picture(path)], [GREY]) < 0.15


def test_a_colour_profile_is_applied(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"####").replace(b"bXYZ", b"rXYZ").replace(b"####", b"bXYZ")
    red = np.full((4, 4, 4), (255, 0, 0, 99), np.uint8)
    assert np.array_equal(read_picture(save(tmp_path / "a.png", red, icc_profile=profile)), red)
    blue = read_picture(save(tmp_path / "a.png", red, icc_profile=swapped))
    assert np.abs(blue - np.array([0, 0, 255, 99])).max() <= 2


def test_a_format_that_cannot_be_read_gets_advice(tmp_path):
    (tmp_path / "a.png").write_bytes(b"%PDF-1.7")
    with pytest.raises(ParadeError, match="Export it as SVG or PNG"):
        read_picture(tmp_path / "a.png")


def test_reading_on_many_threads_leaves_the_warnings_as_they_were(tmp_path):
    path = save(tmp_path / "a.png", np.random.default_rng(0).integers(0, 256, (300, 300), np.uint8))
    read_picture(path)
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read_picture, [path] * 40))
    assert warnings.filters == before
