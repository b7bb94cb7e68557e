"""Makes the characters of a file into plain, searchable text."""

import re
import unicodedata
from functools import cache

UNREADABLE = "\ufffd"

# Word's list bullets are private-use characters of the Symbol and Wingdings fonts.
_SYMBOL_BULLETS = "\uf0b7\uf0a7\uf0a8\uf0d8\uf0fc\uf076\uf06c\uf06e\uf075\uf077\uf0b2\uf09f\uf071"
# Fonts map these radicals to the glyphs of whole characters, and Unicode does not fold them.
_RADICALS = dict(
    zip(
        "⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳⺟⺎⺒⺓⺫⺩⺐",
        "民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟母兀巳幺目王尢",
        strict=True,
    )
)
_REPLACEMENTS = {
    **_RADICALS,
    **dict.fromkeys(_SYMBOL_BULLETS, "•"),
    **dict.fromkeys("\u2010\u2011", "-"),
    "\t": "\t",
    "⼾": "户",
    UNREADABLE: "",
}
# Some job boards decode UTF-8 as cp1252. These characters stand for its continuation bytes.
_BYTES = {bytes([b]).decode("cp1252", "ignore") or chr(b): b for b in range(0x80, 0xC0)}
_BYTE = f"[{''.join(_BYTES)}]"
_GARBLED = re.compile(f"[ÂÃ]{_BYTE}|[âï]{_BYTE}{{2}}")
# The last byte is lost where cp1252 has no character for it, or has a no-break space.
_CUT_SHORT = {"ï¼": "–", "â€": "”", "â—": "●", "ï‚": "•"}
_GARBLED_SPACE = re.compile(r"(?<!\b[A-Z] )(?:Â(?=\s)|(?<=[^A-Z])Â$)")
_FOLDED_BLOCKS = (
    range(0xFB00, 0xFB07),  # ligatures
    range(0x2F00, 0x2FD6),  # Kangxi radicals
    range(0xF900, 0xFB00),  # compatibility ideographs
    range(0xFF10, 0xFF1A),  # full-width digits,
    range(0xFF21, 0xFF3B),  # capitals
    range(0xFF41, 0xFF5B),  # and small letters
    range(0x1D400, 0x1D800),  # letters set as mathematics
)
_ICON_BLOCKS = (
    range(0x1F300, 0x1FB00),
    range(0x260E, 0x2610),
    range(0x2692, 0x26A2),
    range(0x2705, 0x2713),
    (0x2728, 0x2B50),
)
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)


def clean(text: str) -> str:
    """Tabs stay, other white space becomes spaces, and what is not text goes."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", "".join(map(_plain, fix_encoding(text))))


def fix_encoding(text: str) -> str:
    """The text with Latin letters and punctuation as they were before a wrong decoding."""
    text = _GARBLED.sub(lambda found: bytes(_BYTES.get(c, ord(c)) for c in found[0]).decode(), text)
    for garbled, mark in _CUT_SHORT.items():
        text = text.replace(garbled, mark)
    return _GARBLED_SPACE.sub("", text)


@cache
def _plain(character: str) -> str:
    code = ord(character)
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if character.isspace():
        return "  " if character == "\u3000" else " "
    if any(code in block for block in _FOLDED_BLOCKS):
        return unicodedata.normalize("NFKC", character)
    if unicodedata.category(character) == "Co" or any(code in block for block in _ICON_BLOCKS):
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Cs") or code in _VARIATION_SELECTORS:
        return ""
    return character
