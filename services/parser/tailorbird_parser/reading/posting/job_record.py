"""The schema.org JobPosting records that job boards put in a page for search engines."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from html import escape, unescape

from tailorbird_common.language.posting_header import header_lines
from tailorbird_common.language.words import detect_language
from tailorbird_parser.lexicon import LEXICON

_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>", re.I)
_NOT_A_WORD = re.compile(r"\W+")
_HOLDERS = ("@graph", "mainEntity")
# The fields that boards may keep out of the description, by the lexicon's key for their heading.
_SECTIONS = {
    "responsibilities": ("responsibilities",),
    "requirements": ("qualifications", "skills", "experienceRequirements", "educationRequirements"),
}


@dataclass(frozen=True)
class JobRecord:
    title: str
    company: str
    html: str
    is_closed: bool


def find_records(scripts: Iterable[str]) -> list[JobRecord]:
    """One for each title."""
    records: dict[str, JobRecord] = {}
    for script in scripts:
        if "JobPosting" not in script:
            continue
        with suppress(ValueError, RecursionError):
            # Boards leave raw line breaks in their strings.
            for item in _postings_in(json.loads(script, strict=False)):
                if record := _record(item):
                    records.setdefault(record.title, record)
    return list(records.values())


def _postings_in(data: object) -> Iterator[dict[str, object]]:
    if isinstance(data, list):
        for item in data:
            yield from _postings_in(item)
    elif isinstance(data, dict):
        if "JobPosting" in str(data.get("@type")):
            yield data
        yield from _postings_in([data[key] for key in _HOLDERS if key in data] or None)


def _record(item: dict[str, object]) -> JobRecord | None:
    title = _name(item.get("title") or item.get("name"))
    body = description = "<br>".join(map(_as_html, _texts(item.get("description"))))
    headings = LEXICON.of(detect_language(_words(description)))["posting"]
    described = _key(description)
    for section, fields in _SECTIONS.items():
        parts = [_as_html(text) for field in fields for text in _texts(item.get(field))]
        if parts := [part for part in parts if _key(part) not in described]:
            listed = (part if _TAG.search(part) else f"<li>{part}</li>" for part in parts)
            body += f"<h2>{headings[section]}</h2>{'<br>'.join(listed)}"
    if not (title and _key(body)):
        return None
    company = _name(item.get("hiringOrganization"))
    opening = header_lines(title, company, _words(body)) if company else (title,)
    html = "".join(f"<h1>{escape(line)}</h1>" for line in opening) + body
    return JobRecord(title, company, html, _has_passed(item.get("validThrough")))


def _texts(value: object) -> list[str]:
    """A field is text, a thing that has a name or a description, or a list of either."""
    if isinstance(value, list):
        return [text for each in value for text in _texts(each)]
    if isinstance(value, dict):
        keys = ("name", "description", "credentialCategory")
        return [text for key in keys for text in _texts(value.get(key))][:1]
    # JSON can hold half of a surrogate pair, which cannot be encoded.
    return [value.encode(errors="replace").decode()] if isinstance(value, str) and value else []


def _name(value: object) -> str:
    return " ".join(unescape("".join(_texts(value)[:1])).split())


def _as_html(field: str) -> str:
    """Boards write a field as HTML, as HTML that is escaped once or twice, or as plain text."""
    for _ in range(3):
        if _TAG.search(field):
            return field
        field = unescape(field)
    return escape(field).replace("\n", "<br>")


def _words(html: str) -> str:
    return unescape(_TAG.sub(" ", html))


def _key(html: str) -> str:
    return _NOT_A_WORD.sub("", _words(html))


def _has_passed(last_day: object) -> bool:
    """A day's grace, for time zones."""
    with suppress(ValueError):
        return date.fromisoformat(str(last_day)[:10]) < date.today() - timedelta(days=1)
    return False
