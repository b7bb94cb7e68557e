"""A Resume in the form of jsonresume.org.

That form has no place for some of what a resume says, so extra keys keep every line as written:
`basics.lines`, each item's `heading`, `lines` and `marker`, `otherSections` and `meta`.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.links import web_address
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.writing import writing
from tailorbird_common.resume.walk import all_lines

Json = dict[str, Any]

SECTION_KEYS = {
    pb.SECTION_KIND_SUMMARY: "summary",
    pb.SECTION_KIND_WORK: "work",
    pb.SECTION_KIND_EDUCATION: "education",
    pb.SECTION_KIND_PROJECTS: "projects",
    pb.SECTION_KIND_SKILLS: "skills",
    pb.SECTION_KIND_CERTIFICATES: "certificates",
    pb.SECTION_KIND_LANGUAGES: "languages",
    pb.SECTION_KIND_VOLUNTEER: "volunteer",
    pb.SECTION_KIND_AWARDS: "awards",
}
SECTION_KINDS = {key: kind for kind, key in SECTION_KEYS.items()} | {"other": pb.SECTION_KIND_OTHER}
# The sections in their usual order, with their titles in every language.
SECTION_TITLES = LEXICON.merged("section_titles")
# What each section calls an entry's organization and its role.
ENTRY_KEYS = {
    "work": ("name", "position"),
    "education": ("institution", "position"),
    "projects": ("name", "role"),
    "volunteer": ("organization", "position"),
    "otherSections": ("name", "position"),
}
# The key under which a section of one-line items holds each.
LINE_KEYS = {"certificates": "name", "awards": "title", "languages": "language"}
# How well a skill is known, as it is written after the skill.
SKILL_LEVEL = re.compile(
    rf"(?:\s[-–—:]\s.*|\s*\d{{1,3}}\s?%|\s\d/\d+|\s\d+\+? ?{LEXICON.regex('years_after_skill')}"
    rf"|[\s★☆●○◐]+|\s{LEXICON.regex('level_after_skill')})$",
    re.IGNORECASE,
)

_LEAD_IN = re.compile(LEXICON.regex("lead_in_to_skill"), re.IGNORECASE)
_PAIR = re.compile(rf" {LEXICON.regex('before_last_item')} | & |\s?/\s?")


def section_title(key: str, language: str) -> str:
    return str(LEXICON.of(language)["section_titles"].get(key, writing(language).other_title))


def to_json_resume(resume: Resume) -> Json:
    """The resume as JSON Resume. The text of every line is somewhere in it, as written."""
    document: Json = {"basics": _basics(resume)}
    outline = []
    for section in resume.sections:
        key = SECTION_KEYS.get(section.kind, "otherSections")
        items = list(_section_items(key, section))
        outline.append({"key": key, "title": section.title.text, "count": len(items)})
        if key != "summary":
            document.setdefault(key, []).extend(items)
    links = [link for line in all_lines(resume) for link in line.links]
    document["meta"] = _filled(
        language=resume.language,
        sections=outline,
        links=[{"label": link.label, "url": link.url} for link in links],
    )
    return document


def _basics(resume: Resume) -> Json:
    def values(kind: int) -> list[str]:
        return [detail.value for detail in resume.person.details if detail.kind == kind]

    def first(kind: int) -> str:
        return next(iter(values(kind)), "")

    summary = [
        line
        for section in resume.sections
        if section.kind == pb.SECTION_KIND_SUMMARY
        for entry in section.entries
        for line in _lines(entry)
    ]
    return _filled(
        name=resume.person.name,
        label=resume.person.headline,
        email=first(pb.DETAIL_KIND_EMAIL),
        phone=first(pb.DETAIL_KIND_PHONE),
        location=_filled(
            address=first(pb.DETAIL_KIND_ADDRESS), city=first(pb.DETAIL_KIND_LOCATION)
        ),
        profiles=list(map(_profile, values(pb.DETAIL_KIND_LINK))),
        summary="\n".join(_texts(summary)),
        lines=_texts(resume.header),
    )


def _profile(written: str) -> Json:
    """The schema takes only a whole address, in ASCII, as a URL. A handle is a user name."""
    if url := web_address(written):
        return {"url": quote(url, safe="%/:?#@!$&'()*+,;=")}
    return {"username": written}


def _section_items(key: str, section: Section) -> Iterator[Json]:
    if key == "otherSections":
        entries = [_entry(key, entry) for entry in section.entries]
        yield _filled(title=section.title.text, entries=entries)
        return
    for entry in section.entries:
        if key in ENTRY_KEYS:
            yield _entry(key, entry)
        elif key == "skills":
            yield from map(_skill_group, _lines(entry))
        else:
            for line in _lines(entry):
                yield _filled(**{LINE_KEYS.get(key, key): line.text}, marker=line.marker)


def _entry(key: str, entry: Entry) -> Json:
    organization_key, role_key = ENTRY_KEYS[key]
    # Prose before the first bullet describes the entry; the rest keeps its order as highlights.
    first_bullet = next((i for i, line in enumerate(entry.body) if line.marker), len(entry.body))
    prose = "\n".join(_texts(entry.body[:first_bullet]))
    return _filled(
        **{organization_key: entry.organization, role_key: entry.role},
        studyType=entry.degree,
        area=entry.major,
        location=entry.location,
        startDate=entry.period.start,
        endDate=entry.period.end,
        **{"description" if key == "projects" else "summary": prose},
        highlights=_texts(entry.body[first_bullet:]),
        heading=_texts(entry.heading),
    )


def _skill_group(line: Line) -> Json:
    listed = split_list(line.text)
    keywords = dict.fromkeys(name for item in listed.items for name in _skill_names(item.text))
    return _filled(
        name=listed.label, keywords=list(keywords), lines=[line.text], marker=line.marker
    )


def _skill_names(item: str) -> Iterator[str]:
    """The item without its level, then any others that it names: "Python (Pandas, NumPy)"."""
    name, _, note = item.replace("（", "(").partition("(")
    name = SKILL_LEVEL.sub("", _LEAD_IN.sub("", name)).strip() or item
    yield name
    if note and len(inner := split_list(note.rstrip(")）")).items) > 1:
        yield from (each.text for each in inner)
    vocabulary = load_vocabulary()
    if not vocabulary.lookup(name):
        halves = _PAIR.split(name)
        yield from (half for half in halves if any(map(vocabulary.lookup, halves)))
    yield from (mention.words for mention in vocabulary.find(item))


def _lines(entry: Entry) -> list[Line]:
    return [*entry.heading, *entry.body]


def _texts(lines: Iterable[Line]) -> list[str]:
    return [line.text for line in lines]


def _filled(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value}
