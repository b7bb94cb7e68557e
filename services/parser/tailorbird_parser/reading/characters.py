"""Characters that need care in any format: icons, CJK, and letters that are spaced out."""

import re

from tailorbird_common.language.words import HAN

CJK = f"{HAN}\u2e80-\u2fdf\u3001-\u303f\uff01-\uff60"
SOFT_HYPHEN = "\u00ad"
SMALLEST_LEGIBLE_SIZE = 2.5  # points

_ICON_FONT = re.compile(r"awesome|icon|dings|dingbat|marvosym|glyphicons|material ?symbols", re.I)

_SPACED_LETTERS = re.compile(r"(?:[^\W\d_] {1,3}|& {1,3}){2,}[^\W\d_]:?")
_CJK_CHARACTER = re.compile(f"[{CJK}]")


def is_icon_font(name: str) -> bool:
    """Such a font draws a picture, whichever letter the file stores."""
    return bool(_ICON_FONT.search(name))


def is_cjk(character: str) -> bool:
    return bool(_CJK_CHARACTER.match(character))


def remove_letter_spacing(text: str) -> str:
    """`W O R K  H I S T O R Y` becomes `WORK HISTORY`; other text is left alone."""
    stripped = text.strip()
    if not _SPACED_LETTERS.fullmatch(stripped):
        return text
    return " ".join(word.replace(" ", "") for word in stripped.split("  ") if word)
