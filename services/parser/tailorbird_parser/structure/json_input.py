"""Reading JSON Resume (jsonresume.org), with or without the extra keys that we write."""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.resume_pb2 import Period, Resume
from tailorbird_common.language.dates import find_period, find_periods
from tailorbird_common.language.markers import without_marker
from tailorbird_common.language.words import detect_language, fold
from tailorbird_common.resume.json_resume import ENTRY_KEYS, SECTION_TITLES, Json, section_title
from tailorbird_common.resume.walk import all_lines
from tailorbird_parser.reading.source import Cell, SourceDocument, SourceLine, Span
from tailorbird_parser.structure.assembly import ResumeAssembler
from tailorbird_parser.structure.entries import DraftEntry

_WORD = re.compile(r"[a-z0-9]+|\w")
_SPACES = re.compile(r"\s{2,}")


def read_json_resume(source: SourceDocument) -> Resume:
    data = source.data or {}
    basics = _object(data.get("basics"))
    header = _texts(basics.get("lines")) if _header_agrees(data, basics) else _header(basics)
    assembler = ResumeAssembler(source, _lines(header))
    for key, title, items in _sections(data, basics):
        if key == "otherSections":
            items = [entry for item in items for entry in _list(_object(item).get("entries"))]
        if key in ENTRY_KEYS:
            entries = _entries(key, [_object(item) or {"summary": item} for item in items])
        else:
            entries = [DraftEntry(body=[line for item in items for line in _item_lines(item)])]
        entries = [entry for entry in entries if entry.heading or entry.body]
        if entries or ("meta" in data and not items and title):
            assembler.add_section(key, next(iter(_lines([title])), None), entries)
    if not (header or assembler.resume.sections):
        raise TailorbirdError(Reason.FILE_EMPTY, f"{source.name} holds no JSON Resume fields.")
    _restore_links(assembler.resume, data)
    return assembler.finish(_text(basics.get("name")), _text(basics.get("label")))


def _sections(data: Json, basics: Json) -> Iterator[tuple[str, str, list[Any]]]:
    """Each section's key, title and items: as `meta.sections` has them, and then any others."""
    left = {key: _list(data.get(key)) for key in [*SECTION_TITLES, "otherSections"]}
    left["summary"] = _text(basics.get("summary")).splitlines()
    outline = [_object(each) for each in _list(_object(data.get("meta")).get("sections"))]
    for index, section in enumerate(outline):
        key, count = _text(section.get("key")), section.get("count")
        if key in left and isinstance(count, int):
            # The last section of a kind takes what has been added since.
            is_last = all(later.get("key") != key for later in outline[index + 1 :])
            count = len(left[key]) if is_last else count
            items, left[key] = left[key][:count], left[key][count:]
            yield key, _text(section.get("title")), items
    prose = _text([basics.get("name"), basics.get("summary"), data.get("work")])
    language = detect_language(prose)
    for key in SECTION_TITLES:
        if left[key]:
            yield key, section_title(key, language), left[key]
    for other in left["otherSections"]:
        yield "otherSections", _text(_object(other).get("title")), [other]


def _header_agrees(data: Json, basics: Json) -> bool:
    """Whether we wrote the file, and its name and contact details still stand in its lines."""
    written = _texts({**data, "basics": [basics.get("lines"), basics.get("summary")]})
    values = _texts([basics.get(key) for key in ("name", "email", "phone")])
    is_ours = "lines" in basics or "sections" in _object(data.get("meta"))
    return is_ours and _agrees(written, values)


def _header(basics: Json) -> list[str]:
    profiles = [_object(each) for each in _list(basics.get("profiles"))]
    links = [_text(each.get("url")) or ": ".join(_texts(each)) for each in profiles]
    place = ", ".join(_texts(basics.get("location")))
    email, phone, *sites = map(basics.get, ("email", "phone", "url", "website"))
    contact = " | ".join(_texts([email, phone, place, sites, links]))
    return _texts([basics.get("name"), basics.get("label"), contact])


def _entries(key: str, items: list[Json]) -> list[DraftEntry]:
    # Several roles may share an employer that only the first one's heading names.
    written = _texts([item.get("heading") for item in items])
    names = _texts([item.get(name) for item in items for name in ENTRY_KEYS[key]])
    if not _agrees(written, names):
        items = [{**item, "heading": None} for item in items]
    return [_entry(key, item) for item in items]


def _entry(key: str, item: Json) -> DraftEntry:
    organization_key, role_key = ENTRY_KEYS[key]
    entry = DraftEntry(
        organization=_text(item.get(organization_key) or item.get("company")),
        role=_text(item.get(role_key) or item.get("roles")),
        location=_text(item.get("location")),
        period=_period(item),
        degree=_text(item.get("studyType")),
        major=_text(item.get("area")),
    )
    dates = entry.period.text if entry.period else ""
    what = ", ".join(_texts([entry.role, entry.degree, entry.major]))
    made = [
        "\t".join(_texts(pair)) for pair in ([entry.organization, entry.location], [what, dates])
    ]
    entry.heading = _lines(_texts(item.get("heading")) or made)
    prose = _texts(
        [item.get(name) for name in ("description", "summary", "entity", "url", "website")]
    )
    lists = [", ".join(_texts(item.get(name))) for name in ("keywords", "courses")]
    score = [f"GPA: {text}" for text in _texts(item.get("score") or item.get("gpa"))]
    highlights = _texts(item.get("highlights"))
    if not item.keys() & {"heading", "marker"}:
        # Our own export has a line's text exactly, but a person may have typed its bullet too.
        highlights = list(map(without_marker, highlights))
    entry.body = _lines([*prose, *score]) + _lines(highlights, "•") + _lines(lists)
    return entry


def _period(item: Json) -> Period | None:
    start, end = _text(item.get("startDate")), _text(item.get("endDate"))
    first, last = find_period(start), find_period(end)
    if not (start or end):
        return None
    shown = [first.end if first else start, last.end if last else end or "Present"]
    period = Period(
        text=" – ".join(filter(None, shown)),
        start=first.end if first else "",
        end=last.end if last else "",
        ongoing=bool(first and not last),
    )
    dates = attrgetter("start", "end", "ongoing")
    written = (at.period for text in _texts(item.get("heading")) for at in find_periods(text))
    period.text = next((at.text for at in written if dates(at) == dates(period)), period.text)
    return period


def _item_lines(item: Any) -> list[SourceLine]:
    """An item of a section that has no entries, such as a group of skills or an award."""
    fields = dict(_object(item)) or {"name": item}
    marker, written = _text(fields.pop("marker", "")), _texts(fields.pop("lines", ""))
    if written and _agrees(written, _texts(fields)):
        return _lines(written, marker)
    keywords = _text(fields.pop("keywords", ""))
    return _lines([": ".join(_texts([_text(fields), keywords]))], marker)


def _agrees(written: list[str], values: list[str]) -> bool:
    """Whether the lines that we kept still say what the fields do: a user may have edited those."""
    text = fold(" ".join(written))
    return all(word in text for value in values for word in _WORD.findall(fold(value)))


def _restore_links(resume: Resume, data: Json) -> None:
    for link in map(_object, _list(_object(data.get("meta")).get("links"))):
        label, url = _text(link.get("label")), _text(link.get("url"))
        if line := next((line for line in all_lines(resume) if label in line.text), None):
            line.links.add(label=label, url=url)


def _lines(texts: list[str], marker: str = "") -> list[SourceLine]:
    rows = (_SPACES.sub(" ", row).strip() for text in texts for row in text.splitlines())
    return [SourceLine([Cell([Span(row)])], marker) for row in rows if row]


def _texts(value: Any) -> list[str]:
    """Every piece of text in a value of any shape: files in the wild bend the schema."""
    texts, pending = [], [value]
    while pending:
        each = pending.pop()
        if isinstance(each, dict | list):
            pending += reversed(list(each.values()) if isinstance(each, dict) else each)
        elif each is not None:
            # JSON can hold a NUL or half of a surrogate pair, and a Resume cannot.
            texts.append(str(each).replace("\0", "").encode(errors="replace").decode().strip())
    return [text for text in texts if text]


def _text(value: Any) -> str:
    return ", ".join(_texts(value))


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list) else [value] if value else []
