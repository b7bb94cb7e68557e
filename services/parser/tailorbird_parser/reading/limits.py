"""The limits on a file, and the errors that refuse one."""

from collections.abc import Sequence

from tailorbird.errors import Reason, TailorbirdError
from tailorbird_parser.reading.source import SourceLine

MEGABYTE = 1024 * 1024
MAX_BYTES = 20 * MEGABYTE
MAX_UNZIPPED_BYTES = 200 * MEGABYTE
MAX_PAGES = 50
MAX_PIXELS = 50_000_000
# Fifty dense pages, for the formats that have no pages to count.
MAX_CHARACTERS = 400_000
MAX_LINES = 10_000


def too_large(name: str, excess: str) -> TailorbirdError:
    return TailorbirdError(Reason.FILE_TOO_LARGE, f"{name} is too large: {excess}.")


def damaged(name: str, kind: str) -> TailorbirdError:
    message = f"{name} is a damaged or truncated {kind}; save or download it again."
    return TailorbirdError(Reason.FILE_UNREADABLE, message)


def protected(name: str) -> TailorbirdError:
    message = f"{name} is protected by a password; save a copy without one."
    return TailorbirdError(Reason.FILE_PROTECTED, message)


def check_text_size(name: str, characters: int, lines: int = 0) -> None:
    if characters > MAX_CHARACTERS:
        raise too_large(name, f"it holds over {MAX_CHARACTERS:,} characters")
    if lines > MAX_LINES:
        raise too_large(name, f"it holds over {MAX_LINES:,} lines")


def check_lines(name: str, lines: Sequence[SourceLine]) -> None:
    check_text_size(name, sum(len(line.text) for line in lines), len(lines))


def check_pixels(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise too_many_pixels(name)


def too_many_pixels(name: str) -> TailorbirdError:
    return too_large(name, f"a picture may have at most {MAX_PIXELS // 10**6} megapixels")


def check_pages(name: str, count: int) -> None:
    if count > MAX_PAGES:
        raise too_large(name, f"it has {count} pages, and the limit is {MAX_PAGES}")
