"""Asking a model about the sections that code is unsure of.

The model answers with the numbers of lines and of their pieces, so it cannot put a word into the
resume. Lines that hold a contact or personal detail are never sent.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.progress_pb2 import MAKER_MODEL
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird_common.language.dates import find_period, find_periods
from tailorbird_common.language.words import HAN, Span, trim
from tailorbird_common.model import ModelClient, ModelFailure, Prompt, Role
from tailorbird_common.resume.checks import update_notices
from tailorbird_common.resume.json_resume import SECTION_KINDS
from tailorbird_common.resume.walk import all_entries, entry_lines
from tailorbird_common.rpc.progress import Reporter
from tailorbird_parser.structure.text.classify import is_prose
from tailorbird_parser.structure.text.titles import guess_kind

_INSTRUCTIONS = Path(__file__).with_suffix(".md")
_PIECE_END = rf"\s(?:at|[-–—·/])\s|(?<=[{HAN}])\s|[\t|｜•,，:：()（）]"
_PIECE = re.compile(rf"(?:at )?(?P<piece>(?:(?!{_PIECE_END}).)+)")
_DESCRIPTION_SHOWN = 40
_MOST_LINES = 150
_FEWEST_WORDS_DESCRIBING = 7


class _EntryReply(BaseModel):
    heading: list[int]
    organization: list[int]
    role: list[int]


class _SectionReply(BaseModel):
    id: str
    kind: Literal["work", "education", "projects", "volunteer", "other"]
    entries: list[_EntryReply]


class _Reply(BaseModel):
    sections: list[_SectionReply]


async def refine_resume(resume: Resume, model: ModelClient, report: Reporter) -> Resume:
    """The resume with its doubtful sections read again. If there are none, no call is made."""
    question = _Question(resume)
    if not question.sections or not model.available(Role.READER):
        return resume
    prompt = Prompt(
        name="find_entries",
        role=Role.READER,
        instructions=_INSTRUCTIONS.read_text(encoding="utf-8"),
        data={"sections": question.shown},
        reply=_Reply,
        max_tokens=100 + 15 * len(question.lines),
    )
    try:
        reply = await model.ask(prompt, person=resume.person, report=report, check=question.check)
    except ModelFailure as failure:
        report.fell_back("The resume was read without the model", failure)
        return resume
    return question.answered(reply)


def _is_doubtful(section: Section) -> bool:
    if section.kind == pb.SECTION_KIND_WORK:
        return any(not (entry.organization and entry.role) for entry in section.entries)
    if section.kind == pb.SECTION_KIND_EDUCATION:
        return any(not entry.organization for entry in section.entries)
    is_unknown = section.kind == pb.SECTION_KIND_OTHER and not guess_kind(section.title.text)
    return is_unknown and any(entry.period.start for entry in section.entries)


class _Question:
    """The doubtful sections, with lines and pieces numbered, and what a reply makes of them."""

    def __init__(self, resume: Resume) -> None:
        self._resume = resume
        self.sections: dict[str, list[int]] = {}
        self.lines: dict[int, Line] = {}
        self.shown: list[dict[str, object]] = []
        self._pieces: dict[int, tuple[int, Span]] = {}
        self._private = {detail.line_id for detail in resume.person.details}
        self._places = {
            line.id: entry.location for _, entry in all_entries(resume) for line in entry.heading
        }
        for section in filter(_is_doubtful, resume.sections):
            if 0 < len(entry_lines(section)) <= _MOST_LINES - len(self.lines):
                self._add(section)

    def _add(self, section: Section) -> None:
        numbered = dict(enumerate(entry_lines(section), start=len(self.lines) + 1))
        self.lines |= numbered
        self.sections[section.id] = list(numbered)
        lines = {n: self._show(n) for n, line in numbered.items() if line.id not in self._private}
        self.shown.append({"id": section.id, "title": section.title.text, "lines": lines})

    def _show(self, number: int) -> str | dict[int, str]:
        line = self.lines[number]
        if is_prose(line.text) and (line.marker or not find_period(line.text)):
            return f"{line.marker} {line.text[:_DESCRIPTION_SHOWN]}".strip()
        pieces = dict(
            enumerate(_cut(line.text, self._places.get(line.id, "")), start=len(self._pieces) + 1)
        )
        self._pieces |= {key: (number, piece) for key, piece in pieces.items()}
        return {key: piece.text for key, piece in pieces.items()}

    def check(self, reply: _Reply) -> None:
        if sorted(section.id for section in reply.sections) != sorted(self.sections):
            raise ValueError(f"give each of these sections once: {', '.join(self.sections)}")
        for section in reply.sections:
            heads = [number for entry in section.entries for number in entry.heading]
            if not set(heads) <= set(self.sections[section.id]):
                raise ValueError(f"a heading of {section.id} names a line that is not in it")
            if not all(entry.heading for entry in section.entries):
                raise ValueError("every entry needs a heading line")
            for entry in section.entries:
                self._quote(entry.organization, section.id)
                self._quote(entry.role, section.id)

    def _quote(self, keys: Sequence[int], section_id: str) -> str:
        """The resume's own words from the first of the pieces to the last."""
        if not keys:
            return ""
        lines = {self._pieces[key][0] if key in self._pieces else 0 for key in keys}
        if len(lines) > 1 or not lines <= set(self.sections[section_id]):
            raise ValueError(f"pieces {list(keys)} are not in one line of {section_id}")
        (number, first), (_, last) = self._pieces[min(keys)], self._pieces[max(keys)]
        text = self.lines[number].text
        closes = text[last.end : last.end + 1] in (")", "）") and first is not last
        return text[first.start : last.end + closes]

    def answered(self, reply: _Reply) -> Resume:
        result = Resume()
        result.CopyFrom(self._resume)
        result.maker = MAKER_MODEL
        answers = {answer.id: answer for answer in reply.sections if answer.entries}
        for section in result.sections:
            if answer := answers.get(section.id):
                entries = self._entries(answer, section)
                section.kind = SECTION_KINDS[answer.kind]
                del section.entries[:]
                section.entries.extend(entries)
        for number, (_, entry) in enumerate(all_entries(result), start=1):
            entry.id = f"e{number}"
        update_notices(result)
        return result

    def _entries(self, answer: _SectionReply, section: Section) -> list[Entry]:
        """Each line goes to one entry, whatever the reply repeats or leaves out."""
        openers: dict[int, _EntryReply] = {}
        taken: set[int] = set()
        for each in answer.entries:
            if own := set(each.heading) - taken:
                openers[min(own)] = each
                taken |= own
        entries: list[Entry] = []
        for number in self.sections[section.id]:
            if number in openers:
                entries.append(self._entry(openers[number], answer))
            elif not entries:
                entries.append(Entry())
            (entries[-1].heading if number in taken else entries[-1].body).append(
                self.lines[number]
            )
        for entry in entries:
            _fill_from_code(entry, section)
            _split_off_description(entry)
        return entries

    def _entry(self, reply: _EntryReply, section: _SectionReply) -> Entry:
        entry = Entry(organization=self._quote(reply.organization, section.id))
        field = "degree" if section.kind == "education" else "role"
        setattr(entry, field, self._quote(reply.role, section.id))
        return entry


def _cut(text: str, place: str) -> list[Span]:
    """The pieces of a line. Dates, and the place that code has found, are pieces of their own."""
    known = [trim(text, mention.start, mention.end) for mention in find_periods(text)]
    if place and (start := text.rfind(place)) > 0 and text[start - 1].isspace():
        known = sorted([*known, trim(text, start, start + len(place))], key=lambda at: at.start)
    starts, ends = [0, *(each.end for each in known)], [*(each.start for each in known), len(text)]
    names = [
        trim(text, *match.span("piece"), " -–—·/")
        for start, end in zip(starts, ends, strict=True)
        for match in _PIECE.finditer(text, start, end)
    ]
    return sorted((piece for piece in known + names if piece.text), key=lambda piece: piece.start)


def _split_off_description(entry: Entry) -> None:
    """A heading is never reworded, so a description that runs on in its line becomes body."""
    line = entry.heading[-1] if entry.heading else Line()
    fields = (entry.organization, entry.role, entry.degree, entry.location, entry.period.text)
    end = max((line.text.find(at) + len(at) for at in fields if at and at in line.text), default=0)
    rest = line.text[end:].strip(" ,，:：|-–—")
    # In a DOCX, a line's anchors must cover just its text.
    if end and len(rest.split()) >= _FEWEST_WORDS_DESCRIBING and not line.anchors[0].paragraph:
        marker = entry.body[0].marker if entry.body else ""
        entry.body.insert(0, Line(id=f"{line.id}b", text=rest, marker=marker, anchors=line.anchors))
        line.text = line.text[:end]


def _fill_from_code(entry: Entry, as_read: Section) -> None:
    """Dates, locations and majors come from the code's reading, never from the model."""
    text = "\n".join(line.text for line in entry.heading)
    if period := find_period(text):
        entry.period.CopyFrom(period)
    for old in as_read.entries:
        if old.heading and old.heading[-1] in entry.heading:
            entry.location, entry.major = old.location, old.major
            if old.HasField("period"):
                entry.period.CopyFrom(old.period)
