"""Turning a picture file into the RGB pixels that a photo viewer shows."""

import io
import warnings
from contextlib import suppress

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps

from clustering_core.data import limits
from clustering_core.errors import InputError

# Pillow's full list includes formats that it hands to outside programs, such as EPS.
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "WEBP", "TIFF", "AVIF", "HEIF", "JPEG2000", "ICO")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".apng", ".gif", ".bmp", ".pbm", ".pgm", ".ppm"}
    | {".webp", ".tif", ".tiff", ".avif", ".heic", ".heif", ".jp2", ".ico"}
)
_SRGB = ImageCms.createProfile("sRGB")

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = limits.PIXELS.most
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def decode_picture(data: bytes, side: int) -> Image.Image:
    """The first frame, upright, in sRGB and on white, with a short side of at least `side`.

    A picture smaller than that keeps its size. Raises InputError with the reason for a bad one.
    """
    try:
        return _as_seen(_load(data, side), side)
    except InputError:
        raise
    except Image.UnidentifiedImageError:
        reason = "This is not a picture in a known format." if data else "The file is empty."
    except Image.DecompressionBombError:
        reason = f"The picture is over the limit of {limits.PIXELS}."
    except Exception:  # Each decoder has exceptions of its own for damaged input.
        reason = "The picture is damaged or cut short."
    raise InputError(reason)


def shrink(picture: Image.Image, side: int) -> Image.Image:
    """Reduce by the largest whole factor that leaves the short side at least `side`."""
    factor = min(picture.size) // side
    return picture.reduce(factor) if factor > 1 else picture


def _load(data: bytes, side: int) -> Image.Image:
    picture = Image.open(io.BytesIO(data), formats=FORMATS)
    limits.PIXELS.check(picture.width * picture.height, "The picture")
    if picture.format in ("JPEG", "MPO"):
        picture.draft(None, (side, side))
    picture.load()
    return picture


def _as_seen(picture: Image.Image, side: int) -> Image.Image:
    with suppress(Exception):  # Damaged EXIF data is common, and viewers show the picture anyway.
        ImageOps.exif_transpose(picture, in_place=True)
    profile = picture.info.get("icc_profile")
    if picture.mode.startswith(("I", "F")):
        picture = _eight_bit(picture)
    elif picture.has_transparency_data:
        picture = _on_white(picture)
    elif picture.mode not in ("RGB", "L", "CMYK"):
        picture = picture.convert("RGB")
    picture = shrink(picture, side)
    seen = _in_srgb(picture, profile) if profile else picture.convert("RGB")
    seen.info = {}
    return seen


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit picture white.

    The full scale is the smallest usual one that holds the values, so that a 12-bit scan in a
    16-bit file is not black and pictures of one series keep their relative brightness.
    """
    values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
    values -= min(values.min(), 0)
    top = float(values.max())
    full = next((scale for scale in (1, 255, 4095, 65535) if top <= scale), top)
    return Image.fromarray((values * (255 / full)).round().astype(np.uint8))


def _on_white(picture: Image.Image) -> Image.Image:
    layer = picture.convert("RGBA")
    canvas = Image.new("RGB", picture.size, "white")
    canvas.paste(layer, mask=layer)
    return canvas


def _in_srgb(picture: Image.Image, profile: bytes) -> Image.Image:
    try:
        converted = ImageCms.profileToProfile(
            picture, ImageCms.ImageCmsProfile(io.BytesIO(profile)), _SRGB, outputMode="RGB"
        )
    except (ImageCms.PyCMSError, OSError):
        converted = None  # Viewers ignore a profile that does not fit the picture.
    return converted or picture.convert("RGB")
