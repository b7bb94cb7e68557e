"""Setting the fields of the person, an entry or a section, so that the lines say so too."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.resume_pb2 import Entry, Line, Period, Resume, Section
from tailorbird_common.language.dates import find_period, find_periods
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.writing import writing_of
from tailorbird_common.resume.date_style import write_period
from tailorbird_common.resume.json_resume import SECTION_KINDS
from tailorbird_common.resume.lines import (
    ENTRY_TEXTS,
    SEPARATOR,
    contains,
    new_line,
    note_replacement,
    pattern_of,
    phone_address,
    rename_shared,
    set_text,
)
from tailorbird_common.resume.parts import bad_request, delete_line, require
from tailorbird_common.resume.walk import all_entries, all_lines

Fields = Mapping[str, str]

_DETAIL_KINDS = {
    "email": pb.DETAIL_KIND_EMAIL,
    "phone": pb.DETAIL_KIND_PHONE,
    "location": pb.DETAIL_KIND_LOCATION,
    "address": pb.DETAIL_KIND_ADDRESS,
}
_DIVIDER = re.compile(r" ?[|｜·•] ?|\t")
_GAP = r"(?: *[,，、|｜·•\t] *| +[-–—/] +| at | +)"
# What introduces a value, such as "Tel:", and goes with it.
_LABEL = r"(?:\w[\w-]{0,11}[:：] *)?"


def set_person(resume: Resume, given: Fields) -> None:
    for field, value in given.items():
        require(field, ["name", "headline", *_DETAIL_KINDS], "The person's field")
        person, kind = resume.person, _DETAIL_KINDS.get(field)
        details = [detail for detail in person.details if detail.kind == kind]
        old = next((at.value for at in details), "") if kind else getattr(person, field)
        if value == old:
            continue
        known = [person.name, person.headline, *(at.value for at in person.details)]
        is_anywhere = field in ("name", "email", "phone")
        ids = {line.id for line in resume.header} | {at.line_id for at in person.details}
        lines = [line for line in all_lines(resume) if line.id in ids]
        if not _was_misread(lines, old, value, known, given.values()):
            olds = [at.value for at in details] if details and not value else [old]
            for each in olds:
                _replace(resume, lines, each, value, known)
            if is_anywhere and old:
                _replace_elsewhere(
                    resume, (at for at in all_lines(resume) if at.id not in ids), old, value
                )
                _relink(resume, field, old, value)
            if value and not contains(lines, value):
                _add_to_header(resume, field, value)
        if not kind:
            setattr(person, field, value)
            continue
        # What was misread still stands in its line, so it must still be kept from the model.
        for detail in details[:1] if value else details:
            detail.kind = pb.DETAIL_KIND_PERSONAL
        if value:
            line_id = next(line.id for line in all_lines(resume) if contains([line], value))
            person.details.insert(0, pb.Detail(kind=kind, value=value, line_id=line_id))


def set_section(resume: Resume, section: Section, given: Fields) -> None:
    for field, value in given.items():
        require(field, ["kind", "title"], "A section's field")
        if field == "kind":
            require(value, SECTION_KINDS, "A section's kind")
            section.kind = SECTION_KINDS[value]
        elif value and section.HasField("title"):
            set_text(resume, section.title, value)
        elif value:
            section.title.CopyFrom(new_line(resume, value))
        elif section.HasField("title"):
            delete_line(resume, section.title.id)


def set_entry(resume: Resume, section: Section, entry: Entry, given: Fields) -> None:
    for field in given:
        require(field, [*ENTRY_TEXTS, "start", "end"], "An entry's field")
    old = deepcopy(entry.period)
    period = changed_period(old, given)
    if not entry.heading:
        entry.heading.extend(_heading_like(resume, section, given, period))
    for field in ("role", "degree", "major", "organization", "location"):
        if given.get(field, getattr(entry, field)) != getattr(entry, field):
            _set_entry_text(resume, section, entry, field, given)
    if _dates(period) != _dates(old) or period.start != old.start:
        _set_period(resume, entry, period)


def _set_entry_text(
    resume: Resume, section: Section, entry: Entry, field: str, given: Fields
) -> None:
    old, value, lines = getattr(entry, field), given[field], list(entry.heading)
    known = [entry.period.text, *(getattr(entry, name) for name in ENTRY_TEXTS)]
    is_employer = field == "organization"
    if known.count(old) > 1:
        # Its words have been given to another field.
        old = ""
    if is_employer and not contains(lines, old) and not contains(lines, value):
        earlier = section.entries[: [at.id for at in section.entries].index(entry.id)]
        shared = (at for at in reversed(earlier) if contains(at.heading, old or value))
        lines = list(next(shared, entry).heading)
    is_misread = _was_misread(lines, old, value, known, given.values())
    setattr(entry, field, value)
    if is_misread:
        return
    is_replaced = _replace(resume, lines, old, value, known)
    if value and not is_replaced:
        _add_to_heading(resume, entry, value, writing_of(value).field_separator)
    if is_employer and is_replaced and value:
        rename_shared(section.entries, old, value)
        if all(other.organization != old for _, other in all_entries(resume)):
            summaries = (at for at in resume.sections if at.kind == pb.SECTION_KIND_SUMMARY)
            entries = [entry, *(one for at in summaries for one in at.entries)]
            _replace_elsewhere(resume, (line for at in entries for line in at.body), old, value)


def _was_misread(
    lines: Sequence[Line], old: str, value: str, known: Sequence[str], given: Iterable[str]
) -> bool:
    """Whether the lines already say `value`, so that only the field was wrong.

    "Engineer" does not stand in "Senior Engineer", unless the rest is said to be another field.
    """
    others = [one for one in given if one and one != value]
    if not value:
        return contains([Line(text=one) for one in others], old)
    pattern = pattern_of(value)
    wholes = [one for one in known if one != value and pattern.search(one)] if old else []

    def is_one_phrase(whole: str) -> bool:
        rest = pattern.sub("", whole, count=1)
        return not SEPARATOR.search(rest) and not any(
            one and one in rest for one in (*others, *known)
        )

    texts = [line.text for line in lines]
    for whole in filter(is_one_phrase, wholes):
        texts = [pattern_of(whole).sub("\t", text) for text in texts]
    return any(map(pattern.search, texts))


def _replace(
    resume: Resume, lines: Sequence[Line], old: str, new: str, known: Sequence[str] = ()
) -> bool:
    """Replaces `old` wherever it is not part of another field. Returns whether it was found."""
    pattern, is_found = pattern_of(old, re.IGNORECASE), False
    wholes = [pattern_of(one) for one in known if one != old and pattern.search(one)]
    for line in lines:
        text = line.text
        taken = [range(*at.span()) for whole in wholes for at in whole.finditer(text)]
        for found in reversed(list(pattern.finditer(text))):
            if not any(found.start() in span for span in taken):
                before, after, is_found = text[: found.start()], text[found.end() :], True
                text = before + new + after if new else _without_value(before, after)
        if not text.strip():
            delete_line(resume, line.id)
        elif text != line.text:
            set_text(resume, line, text.strip())
    return is_found


def _without_value(before: str, after: str) -> str:
    """The line without a value, and without its label, its brackets and one of its separators."""
    if before.endswith(("(", "（")) and after.startswith((")", "）")):
        before, after = before[:-1], after[1:]
    before = re.sub(f"{_LABEL}$", "", before, count=1)
    if before.strip():
        return re.sub(f"{_GAP}$", "", before) + after
    return re.sub(f"^{_GAP}", "", after)


def _replace_elsewhere(resume: Resume, lines: Iterable[Line], old: str, new: str) -> None:
    """Replaces it in other lines, and notes it for the file's links, headers and properties."""
    if new or not old.replace(" ", "").isalpha():
        _replace(resume, [line for line in lines if contains([line], old)], old, new, [new])
        note_replacement(resume, old, new)


def _relink(resume: Resume, field: str, old: str, new: str) -> None:
    """A link may hold the address under other words, such as "Email me"."""
    if field == "name":
        return
    address = phone_address if field == "phone" else "mailto:{}".format
    scheme, _, target = address(old).partition(":")
    for line in all_lines(resume):
        for link in [link for link in line.links if link.url.startswith(scheme)]:
            if target in (phone_address(link.url) if field == "phone" else link.url):
                note_replacement(resume, link.url, new and address(new))
                link.url = address(new)
                if not new:
                    line.links.remove(link)


def _add_to_header(resume: Resume, field: str, value: str) -> None:
    header, person = resume.header, resume.person
    ids = {at.line_id for at in person.details if at.kind in _DETAIL_KINDS.values()}
    contact = next((line for line in reversed(header) if line.id in ids), None)
    divider = _DIVIDER.search(contact.text) if contact else None
    if field in _DETAIL_KINDS and contact and (divider or len(ids) == 1):
        set_text(resume, contact, f"{contact.text}{divider[0] if divider else ' | '}{value}")
        return
    named = next((at + 1 for at, line in enumerate(header) if contains([line], person.name)), 0)
    header.insert({"name": 0, "headline": named}.get(field, len(header)), new_line(resume, value))


def _add_to_heading(resume: Resume, entry: Entry, value: str, gap: str) -> None:
    """Adds it at the end of the first line, or before the dates that end that line."""
    if not entry.heading:
        entry.heading.append(new_line(resume, value))
        return
    line = entry.heading[0]
    dates = re.search(rf"{_GAP}?[(（]?{re.escape(entry.period.text)}[)）]?$", line.text)
    place = dates.start() if dates and entry.period.text else len(line.text)
    if place:
        set_text(resume, line, f"{line.text[:place]}{gap}{value}{line.text[place:]}")
    else:
        set_text(resume, line, f"{value}\t{line.text}")


def _heading_like(resume: Resume, section: Section, given: Fields, period: Period) -> list[Line]:
    """A new entry's heading, laid out like one in its section that holds nothing but fields."""
    values = {**given, "dates": _written(resume, period, Period())}
    for model in section.entries:
        fields = {name: getattr(model, name) for name in ENTRY_TEXTS} | {"dates": model.period.text}
        names = {value: name for name, value in fields.items() if value}
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        rows = [re.split(f"({pattern})", line.text) for line in model.heading if names]
        if rows and all(re.fullmatch(f"{_GAP}*", gap) for row in rows for gap in row[::2]):
            texts = []
            for row in rows:
                pairs = zip(row[::2], (values.get(names[at]) for at in row[1::2]), strict=False)
                texts.append("".join([each for pair in pairs if pair[1] for each in pair][1:]))  # type: ignore[arg-type]
            return [new_line(resume, text) for text in texts if text]
    return []


def changed_period(old: Period, given: Fields) -> Period:
    period = Period(start=old.start, end=old.end, ongoing=old.ongoing)
    if "start" in given:
        period.start = _date(given["start"])
    if "end" in given:
        period.ongoing = given["end"].casefold() in LEXICON.words("present")
        period.end = "" if period.ongoing else _date(given["end"])
    return period


def _date(value: str) -> str:
    period = find_period(value) or Period()
    if period.text != value or period.start:
        raise bad_request('A date is a year or a month, such as "2021" or "2021-06".')
    return period.end


def _dates(period: Period) -> list[str]:
    return list(filter(None, [period.start, period.end, "present" if period.ongoing else ""]))


def _written(resume: Resume, period: Period, old: Period) -> str:
    others = [entry.period for _, entry in all_entries(resume)]
    return write_period(period, old, others, resume.language)


def _set_period(resume: Resume, entry: Entry, period: Period) -> None:
    names = [getattr(entry, name) for name in ENTRY_TEXTS]
    found = [at.period for line in entry.heading for at in find_periods(line.text)]
    # The year in "2020 Vision" is no date.
    standing = [at for at in found if not any(at.text in name != at.text for name in names)]
    old, lines = deepcopy(entry.period), list(entry.heading)
    if same := next((at for at in standing if _dates(at) == _dates(period)), None):
        period.text = same.text
    elif standing and [date for at in standing for date in _dates(at)] == _dates(period):
        period.text = old.text
    else:
        # The lines may write them otherwise: over two lines, or unlike a JSON file's fields.
        olds = [old] if contains(lines, old.text) or not old.text else standing or [old]
        period.text = _written(resume, period, olds[0])
        for rest in olds[1:]:
            _replace(resume, list(entry.heading), rest.text, "", names)
        is_replaced = _replace(resume, list(entry.heading), olds[0].text, period.text, names)
        if period.text and not is_replaced:
            entry.ClearField("period")
            _add_to_heading(resume, entry, period.text, "\t")
    entry.period.CopyFrom(period)
    if not _dates(period):
        entry.ClearField("period")
