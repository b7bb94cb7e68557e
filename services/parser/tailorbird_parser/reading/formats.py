"""Tells a file's format from its content, and refuses what we do not read with advice."""

import re
import zipfile
from io import BytesIO
from typing import TYPE_CHECKING

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird_parser.reading import limits

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_SAVE = "save it as DOCX or PDF"
_CONVERT = "save it as PNG or JPEG"
_UNPACK = "unpack it and give the file inside"
# The start of a file, as a pattern: what it is, and what to do about it.
_UNSUPPORTED_STARTS = {
    rb"\xd0\xcf\x11\xe0": ("an old Word or WPS file (.doc)", f"open it in Word and {_SAVE}"),
    rb"\{\\rtf": ("an RTF file", f"open it in Word and {_SAVE}"),
    rb"(?s)....ftyp(hei|mif|avif)": ("a HEIC or AVIF picture", _CONVERT),
    rb"(?s)RIFF....WEBP": ("a WebP picture", _CONVERT),
    rb"GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0": ("a GIF, TIFF or BMP picture", _CONVERT),
    rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b": ("an archive", _UNPACK),
    rb"%!PS": ("a PostScript file", "save it as PDF"),
    rb"(?s)(%[^\n]*\n|\s)*\\documentclass": ("LaTeX source", "give the PDF that it makes"),
    rb"(From: <Saved by|MIME-Version:)": ("a web archive (.mht)", "print it to PDF"),
    rb"(?s)<\?xml.*mso-application": ("a Word XML file", f"open it in Word and {_SAVE}"),
}
# A file inside a ZIP archive that shows what the archive is.
_UNSUPPORTED_MEMBERS = {
    "Index/Document.iwa": ("a Pages file", "in Pages, choose File > Export To > Word or PDF"),
    "index.xml": ("a Pages file", "in Pages, choose File > Export To > Word or PDF"),
    "content.xml": ("an OpenDocument file", f"open it in LibreOffice and {_SAVE}"),
    "xl/workbook.xml": ("an Excel workbook", "save it as PDF"),
    "ppt/presentation.xml": ("a PowerPoint file", "save it as PDF"),
}
_SHORT_TEXT_BYTES = 16_000
_ENCRYPTED_OFFICE_FILE = "EncryptedPackage".encode("utf-16-le")
_PDF_HEADER = re.compile(rb"%PDF-\d\.\d\s")
_HTML = re.compile(r"<!doctype html|<html[\s>]|<body[\s>]", re.I)
_HTML_FRAGMENT = re.compile(r"</(p|div|li|ul)>", re.I)
_ANY_HTML = re.compile(rb"<(/|!doctype|html|body|meta)", re.I)
_MARKDOWN = re.compile(r"^ {0,3}#{1,6} +\S|\*\*\w[^*\n]{0,200}\*\*|\]\((?:https?|mailto):", re.M)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f\x80-\x9f]")
_MOST_CONTROLS = 20  # in a thousand characters
_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')
_FENCED_JSON = re.compile(r'^(```|~~~)\w*[ \r]*\n(?=\s{0,80}\{\s*")', re.M)
# Left to choose among all its code pages, detection takes short Western text for Baltic or Czech.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
# Big5 has such byte pairs and everyday GB text has none. Nothing else tells short texts apart.
_BIG5_PAIR = re.compile(rb"[\xa1-\xf9][\x40-\x7e]")


def binary_format(file: File) -> str | None:
    """One of "pdf", "docx" and "image"; None for what may be text."""
    content = file.content
    if not content:
        raise TailorbirdError(Reason.FILE_EMPTY, f"{file.name} is empty.")
    if len(content) > limits.MAX_BYTES:
        raise limits.too_large(file.name, f"the limit is {limits.MAX_BYTES // limits.MEGABYTE} MB")
    start = content[:1024]
    if start.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        return "image"
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        _check_is_docx(file.name, content)
        return "docx"
    if start.startswith(b"%PDF") or (_PDF_HEADER.search(start) and b"endobj" in content):
        return "pdf"
    if start.startswith(b"\xd0\xcf") and _ENCRYPTED_OFFICE_FILE in content:
        raise limits.protected(file.name)
    for pattern, (kind, advice) in _UNSUPPORTED_STARTS.items():
        if re.match(pattern, start):
            raise _unsupported(file.name, kind, advice)
    return None


def is_short_text(file: File) -> bool:
    """Whether it is safe to read in this process. HTML never is, as native code parses it."""
    if len(file.content) >= _SHORT_TEXT_BYTES or binary_format(file):
        return False
    return not _ANY_HTML.search(file.content.replace(b"\0", b""))


def decode(file: File) -> str:
    from charset_normalizer import from_bytes

    encodings = [*_ENCODINGS, "cp950"] if _BIG5_PAIR.search(file.content) else _ENCODINGS
    # The high threshold keeps a text that is full of bullets and icons from being ruled out.
    matches = from_bytes(file.content, cp_isolation=encodings, threshold=100)
    match = next(filter(_is_utf_8, matches), matches.best())
    if match is None or len(_CONTROL.findall(str(match)[:1000])) > _MOST_CONTROLS:
        raise _unsupported(file.name, "not a document that can be read", f"{_SAVE}, or as UTF-8")
    return str(match)


def _is_utf_8(match: "CharsetMatch") -> bool:
    """What is valid UTF-8 is UTF-8, unless every other byte is UTF-16's zero."""
    return "utf_8" in match.could_be_from_charset and match.raw.count(0) < len(match.raw) / 4


def without_json_fence(text: str) -> str:
    """A JSON Resume out of a chat's code fence. Blank lines stand in, to keep the line numbers."""
    fenced = _FENCED_JSON.search(text)
    if not fenced:
        return text
    content = text[fenced.end() :].partition(f"\n{fenced[1]}")[0]
    return "\n" * text.count("\n", 0, fenced.end()) + content if '"basics"' in content else text


def text_format(text: str) -> str:
    if _JSON_OBJECT.match(text):
        return "json"
    if text.lstrip().startswith("<") and _HTML.search(text):
        return "html"
    if _MARKDOWN.search(text):
        return "markdown"
    return "html" if _HTML_FRAGMENT.search(text) else "text"


def _check_is_docx(name: str, content: bytes) -> None:
    try:
        members = zipfile.ZipFile(BytesIO(content)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise limits.damaged(name, "DOCX") from error
    # A member never unpacks to more than it declares: zipfile stops there.
    if sum(member.file_size for member in members) > limits.MAX_UNZIPPED_BYTES:
        megabytes = limits.MAX_UNZIPPED_BYTES // limits.MEGABYTE
        raise limits.too_large(name, f"unzipped, it is over {megabytes} MB")
    if any(member.flag_bits & 1 for member in members):
        raise limits.protected(name)
    names = {member.filename for member in members}
    if not any(member.startswith("word/") for member in names):
        known = (advice for member, advice in _UNSUPPORTED_MEMBERS.items() if member in names)
        raise _unsupported(name, *next(known, ("a ZIP archive", _UNPACK)))


def _unsupported(name: str, kind: str, advice: str) -> TailorbirdError:
    return TailorbirdError(Reason.FILE_UNSUPPORTED, f"{name} is {kind}; {advice}.")
