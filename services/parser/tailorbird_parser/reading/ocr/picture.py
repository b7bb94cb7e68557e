"""Makes a scan, photo or screenshot into level black text on white."""

import warnings
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from tailorbird_parser.reading import limits

Shades = NDArray[np.float32]

_FEWEST_PIXELS, _MOST_PIXELS = 3_500_000, 9_000_000
_BACKGROUND_SAMPLES = 260  # across the picture's shorter side
_BACKGROUND_WINDOW = 9  # samples: wider than any stroke, narrower than a shaded band
_PATCH = 5  # samples
_GRAIN = 30  # shades by which a plain background may vary
_DARK_BACKGROUND = 165
_FAINTEST_INK = 0.1
_MOST_TILT = 15  # degrees


def open_picture(name: str, content: bytes) -> Image.Image:
    """In grey, and the right way up if the camera noted it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(BytesIO(content), formats=("PNG", "JPEG"))
        limits.check_pixels(name, *picture.size)
        picture = ImageOps.exif_transpose(picture)
    except Image.DecompressionBombError as error:
        raise limits.too_many_pixels(name) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise limits.damaged(name, "picture") from error
    if picture.mode.startswith("I"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
        )
    return picture.convert("L")


def clean_up(picture: Image.Image) -> Image.Image:
    pixels = picture.width * picture.height
    # A small picture is enlarged before it is turned, which would blur its small letters.
    scale = (min(max(pixels, min(4 * pixels, _FEWEST_PIXELS)), _MOST_PIXELS) / pixels) ** 0.5
    if not 0.9 < scale < 1.2:
        size = (max(1, int(picture.width * scale)), max(1, int(picture.height * scale)))
        picture = picture.resize(size, Image.Resampling.BICUBIC)
    return straighten(_remove_background(picture))


def straighten(picture: Image.Image) -> Image.Image:
    if abs(tilt := _find_tilt(picture)) < 0.15:
        return picture
    return picture.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def _remove_background(picture: Image.Image) -> Image.Image:
    """Ink is what differs from its background, which may be a shadow or a dark sidebar."""
    background = np.asarray(_find_background(picture), np.float32)
    difference = background - np.asarray(picture, np.float32)
    darker = difference / np.maximum(background, 100)
    lighter = -difference / np.maximum(255 - background, 100) * (background < _DARK_BACKGROUND)
    ink: Shades = np.maximum(darker, lighter)
    marks = ink[::3, ::3][ink[::3, ::3] > 2 * _FAINTEST_INK]
    full = float(np.percentile(marks, 80)) if marks.size else 1.0
    shades = np.clip((full - ink) / (full - _FAINTEST_INK), 0, 1)
    return Image.fromarray((255 * shades).astype(np.uint8))


def _find_background(picture: Image.Image) -> Image.Image:
    step = max(5, min(picture.size) // _BACKGROUND_SAMPLES)
    small = (picture.width // step + 1, picture.height // step + 1)
    samples = picture.resize(small, Image.Resampling.NEAREST)
    median = samples.filter(ImageFilter.MedianFilter(_BACKGROUND_WINDOW)).filter(
        ImageFilter.MedianFilter(5)
    )
    # A big bold character is mostly ink, so the median takes it for background. A real
    # background also shows in the same rows as a plain patch that is wider than a stroke.
    background, shades = np.asarray(median, np.int16), np.asarray(picture)
    darkest = _darkest_patches(shades, step, len(background))
    lightest = 255 - _darkest_patches(255 - shades, step, len(background))
    plain = np.clip(background, darkest, lightest)
    background = np.where(abs(plain - background) > _GRAIN, plain, background)
    sampled = Image.fromarray(background.astype(np.uint8))
    return sampled.resize(picture.size, Image.Resampling.BILINEAR)


def _darkest_patches(shades: NDArray[np.uint8], step: int, rows: int) -> NDArray[np.uint8]:
    """Near each row of samples. A patch is as light as its lightest pixel, so no gap is missed."""
    for axis, count in enumerate((rows, shades.shape[1] // step + 1)):
        starts = np.arange(count) * shades.shape[axis] // count
        shades = np.maximum.reduceat(shades, starts, axis)
    patches = np.asarray(Image.fromarray(shades).filter(ImageFilter.MaxFilter(_PATCH)))
    by_row = Image.fromarray(patches.min(axis=1, keepdims=True))
    return np.asarray(by_row.filter(ImageFilter.MinFilter(_BACKGROUND_WINDOW)))


def _find_tilt(picture: Image.Image) -> float:
    """The angle at which the ink falls into the sharpest rows."""
    small = picture.reduce(max(1, round((picture.width * picture.height) ** 0.5 / 1000)))
    # Use all the ink: sampling makes slanted rows ragged, which would score as sharp.
    ys, xs = np.nonzero(np.asarray(small) < 170)
    if not len(xs):
        return 0.0

    def sharpness(degrees: float) -> float:
        angle = np.radians(degrees)
        heights = ys * np.cos(angle) - xs * np.sin(angle)
        rows = np.bincount((heights - heights.min() + 0.5).astype(np.intp))
        return float(np.square(np.diff(rows)).sum())

    rough = max(np.arange(-_MOST_TILT, _MOST_TILT + 0.1, 0.5), key=sharpness)
    return float(max(np.arange(rough - 0.4, rough + 0.41, 0.1), key=sharpness))
