import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from clustering_core.data.pictures import decode_picture
from clustering_core.errors import InputError


def encoded(picture, kind, **options):
    data = io.BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def red_beside_blue():
    picture = Image.new("RGB", (64, 32), "blue")
    picture.paste("red", (0, 0, 32, 32))
    return picture


def noise(side):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
def test_exif_tag_turns_the_picture_once(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    seen = decode_picture(encoded(red_beside_blue(), kind, exif=exif.tobytes()), 64)
    assert seen.size == (32, 64)
    assert seen.getpixel((16, 8)) == pytest.approx((255, 0, 0), abs=12)
    assert seen.getpixel((16, 56)) == pytest.approx((0, 0, 255), abs=12)


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "GIF"), ("RGBA", "PNG")]
)
def test_colour_modes_show_the_same_colour(mode, kind):
    seen = decode_picture(encoded(red_beside_blue().convert(mode), kind), 32)
    assert seen.mode == "RGB"
    assert seen.getpixel((4, 4)) == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (np.array([[0, 32896, 65535]], np.uint16), "PNG"),
        (np.array([[0, 2056, 4095]], np.uint16), "TIFF"),
        (np.array([[np.nan, 0.502, 1]], np.float32), "TIFF"),
    ],
)
def test_deep_greys_are_scaled_not_clipped(values, kind):
    seen = decode_picture(encoded(Image.fromarray(values), kind), 8)
    assert np.asarray(seen)[0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize(
    "data",
    [
        encoded(Image.new("RGBA", (4, 4), (9, 99, 9, 0)), "PNG"),
        encoded(Image.new("LA", (4, 4), (0, 0)), "PNG"),
        encoded(Image.new("P", (4, 4), 0), "GIF", transparency=0),
    ],
)
def test_transparent_parts_are_white(data):
    assert decode_picture(data, 4).getpixel((1, 1)) == (255, 255, 255)


def test_animation_shows_its_first_frame():
    first, second = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    data = encoded(first, "GIF", save_all=True, append_images=[second])
    assert decode_picture(data, 8).getpixel((0, 0)) == (255, 0, 0)


def test_colour_profile_is_applied():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    seen = decode_picture(encoded(red_beside_blue(), "PNG", icc_profile=swapped), 32)
    assert seen.getpixel((4, 4)) == pytest.approx((0, 0, 255), abs=3)


def test_damaged_metadata_does_not_lose_the_picture():
    data = encoded(red_beside_blue(), "PNG", icc_profile=b"junk", exif=b"Exif\0\0junk")
    assert decode_picture(data, 32).getpixel((4, 4)) == (255, 0, 0)


@given(
    st.integers(1, 900), st.integers(1, 900), st.integers(1, 99), st.sampled_from(["JPEG", "BMP"])
)
def test_short_side_is_reduced_but_never_below_the_request(width, height, side, kind):
    seen = decode_picture(encoded(Image.new("RGB", (width, height)), kind), side)
    assert min(side, width, height) <= min(seen.size) <= 2 * side


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "WEBP", "TIFF", "HEIF"])
def test_truncated_picture_is_refused_even_at_the_smallest_size(kind):
    data = encoded(noise(128), kind)
    with pytest.raises(InputError, match=r"damaged|not a picture"):
        decode_picture(data[: len(data) * 3 // 4], 8)


def test_postscript_is_never_handed_to_an_interpreter():
    with pytest.raises(InputError, match="not a picture"):
        decode_picture(encoded(noise(8), "EPS"), 8)
