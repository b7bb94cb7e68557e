"""Changing a line's text, and with it the fields and links that were read from it."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.resume_pb2 import Entry, Line, Resume
from tailorbird_common.language.dates import find_period
from tailorbird_common.resume.walk import all_entries, all_lines

ENTRY_TEXTS = ("organization", "role", "location", "degree", "major")
# What separates one field of a line from the next.
SEPARATOR = re.compile(r"[,，、|｜\t·•:：;；(（)）]| [-–—/] | at ")

_WORD = re.compile(r"[A-Za-z]+|\d+")
_SPACE = re.compile(r"[\s,，|｜·•:：]")


def pattern_of(words: str, flags: int = 0) -> re.Pattern[str]:
    """Finds the words however they are spaced, but not as a part of a longer word."""
    spaced = r" *".join(map(re.escape, "".join(words.split()))) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9]){spaced}(?![A-Za-z0-9])", flags)


def contains(lines: Iterable[Line], words: str) -> bool:
    return any(map(pattern_of(words).search, (line.text for line in lines)))


def new_id(resume: Resume, letter: str) -> str:
    """Like the parser's ids, with a number that no part has had."""
    if not resume.last_added_number:
        entries = (entry for _, entry in all_entries(resume))
        ids = [at.id for at in (*all_lines(resume), *resume.deleted_lines)]
        ids += [at.id for at in entries] + [at.id for at in resume.sections]
        resume.last_added_number = max(map(number_in, ids), default=0)
    resume.last_added_number += 1
    return f"{letter}{resume.last_added_number}"


def number_in(id: str) -> int:
    """The parser numbers lines in reading order."""
    found = re.fullmatch(r"[a-z-]+(\d{1,8})", id)
    return int(found[1]) if found else 0


def new_line(resume: Resume, text: str) -> Line:
    return Line(id=new_id(resume, "l"), text=text, added=True)


def set_text(resume: Resume, line: Line, text: str) -> None:
    """Changes only the text and its links. `retype` updates the fields too."""
    old, line.text = line.text, text
    as_read = line.text_as_read or old
    line.text_as_read = "" if text == as_read or line.added else as_read
    for link in [link for link in line.links if link.label and link.label in old]:
        label, url = after_edit(link.label, old, text, _SPACE), link.url
        if label != link.label and url.startswith("tel:"):
            url = phone_address(label)
        elif label != link.label:
            url = pattern_of(link.label, re.IGNORECASE).sub(label.replace("\\", ""), url)
        note_replacement(resume, link.url, url if label else link.url)
        link.label, link.url = label, url
        if not label:
            line.links.remove(link)


def phone_address(number: str) -> str:
    return "tel:" + re.sub(r"[^\d+]", "", number)


def set_marker(line: Line, marker: str) -> None:
    as_read = line.marker_as_read if line.HasField("marker_as_read") else line.marker
    line.marker, line.marker_as_read = marker, as_read
    if line.added or marker == as_read:
        line.ClearField("marker_as_read")


def retype(resume: Resume, line: Line, text: str) -> None:
    """Change the text, and with it each field that was read from the changed part."""
    old = line.text
    set_text(resume, line, text)
    update_details(resume, line, old, text)
    update_fields(resume, line, old, text)


def update_details(resume: Resume, line: Line, old: str, new: str) -> None:
    for detail in [detail for detail in resume.person.details if detail.line_id == line.id]:
        is_one_word = detail.kind in (pb.DETAIL_KIND_EMAIL, pb.DETAIL_KIND_LINK)
        value = (
            after_edit(detail.value, old, new, _SPACE if is_one_word else SEPARATOR) if new else ""
        )
        if detail.kind in (pb.DETAIL_KIND_EMAIL, pb.DETAIL_KIND_PHONE):
            note_replacement(resume, detail.value, value)
        if value:
            detail.value = value
        else:
            # It may stand elsewhere, so it must still be kept from the model.
            detail.kind = pb.DETAIL_KIND_PERSONAL


def update_fields(resume: Resume, line: Line, old: str, new: str) -> None:
    """Bring what was read from a line up to date. With no new text, it is cleared."""
    person = resume.person
    others = [at for at in resume.header if at.id != line.id]
    if len(others) < len(resume.header):
        if not contains(others, person.name):
            name = after_edit(person.name, old, new)
            note_replacement(resume, person.name, name or person.name)
            person.name = name
        person.headline = after_edit(person.headline, old, new)
    for section, entry in all_entries(resume):
        if any(at.id == line.id for at in entry.heading):
            employer = entry.organization
            _update_entry(entry, old, new)
            if entry.organization:
                rename_shared(section.entries, employer, entry.organization)
    # The user has now checked this line, so its notices go.
    for notice in [notice for notice in resume.notices if notice.target_id == line.id]:
        resume.notices.remove(notice)


def rename_shared(entries: Iterable[Entry], old: str, new: str) -> None:
    """Several roles may stand under one employer, which only the first one's heading names."""
    for entry in entries:
        if old and entry.organization == old and not contains(entry.heading, old):
            entry.organization = new


def _update_entry(entry: Entry, old: str, new: str) -> None:
    period, earlier = find_period(new), find_period(old)
    for name in ENTRY_TEXTS:
        value = after_edit(getattr(entry, name), old, new)
        if period and value != getattr(entry, name):
            value = value.replace(period.text, "").strip()
        setattr(entry, name, value)
    if period and period != earlier:
        entry.period.CopyFrom(period)
    elif not period and earlier and earlier.text == entry.period.text:
        entry.ClearField("period")


def after_edit(piece: str, old: str, new: str, edge: re.Pattern[str] = SEPARATOR) -> str:
    """What a piece of the old text has become. Text typed beside it joins it, up to an `edge`."""
    start = old.find(piece)
    if not piece or start < 0:
        return piece
    end = start + len(piece)
    places = []
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for tag, begin, stop, new_begin, new_stop in matcher.get_opcodes():
        typed = edge.split(new[new_begin:new_stop])
        if tag == "equal" and begin < end and start < stop:
            places += [new_begin + max(start - begin, 0), new_stop - max(stop - end, 0)]
        elif begin < end and start < stop:
            places += [new_begin, new_stop]
        elif tag == "insert" and begin == end:
            places.append(new_begin + len(typed[0]))
        elif tag == "insert" and begin == start:
            places.append(new_stop - len(typed[-1]))
    first, last = min(places), max(places)
    # A letter that two words share may be matched, so a cut within a word moves to its edge.
    for word in _WORD.finditer(new) if first < last else ():
        first = word.start() if word.start() < first < word.end() else first
        last = word.end() if word.start() < last < word.end() else last
    found = new[first:last].strip()
    is_elsewhere = pattern_of(piece).search(new)
    return piece if is_elsewhere and (piece not in found or edge.search(found)) else found


def note_replacement(resume: Resume, old: str, new: str) -> None:
    """A replacement's `old` stays the file's own words, however often they are corrected."""
    if not old or old == new:
        return
    earlier = next((one for one in resume.replacements if one.new == old), None)
    if earlier:
        earlier.new = new
    elif all(one.old != old for one in resume.replacements):
        resume.replacements.add(old=old, new=new)
    if earlier and earlier.old == new:
        resume.replacements.remove(earlier)
