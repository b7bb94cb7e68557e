"""What a line of text may hold in any format, and how wide it is set."""

import re
import unicodedata

_LINE_BREAKS = re.compile(r"[\n\r\v\f\x85\u2028\u2029]+")
_CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufeff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text on one line, without the invisible codes that XML and PDF forbid."""
    return _CONTROL_CODES.sub("", _LINE_BREAKS.sub(" ", text))


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"
