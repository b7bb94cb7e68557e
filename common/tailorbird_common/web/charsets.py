"""A web page's bytes as UTF-8, by the character set that it declares."""

import re
from contextlib import suppress

_META = re.compile(rb"<meta[^>]{1,200}charset=[\"']?([\w-]{1,20})", re.I)
_HEAD_BYTES = 8192
# As browsers read these labels.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252"}


def to_utf_8(content: bytes, declared: str | None = None) -> bytes:
    """`declared` is the Content-Type's charset. With no known one, the content is unchanged."""
    with suppress(UnicodeError):
        content.decode()
        return content
    meta = _META.search(content[:_HEAD_BYTES])
    labels = [label.lower() for label in (declared, meta and meta[1].decode()) if label]
    # Many servers declare UTF-8 whatever they send, so it is tried last.
    for label in sorted(labels, key=lambda label: label == "utf-8"):
        with suppress(LookupError, ValueError):
            return content.decode(_SUPERSETS.get(label, label), errors="replace").encode()
    return content
