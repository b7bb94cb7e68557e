"""Putting the Resume together, with an id for each piece."""

from collections.abc import Iterable, Sequence
from itertools import count, pairwise

from tailorbird.v1 import resume_pb2 as pb
from tailorbird.v1.progress_pb2 import MAKER_CODE, Notice
from tailorbird.v1.resume_pb2 import Detail, Entry, Line, Resume
from tailorbird_common.language.words import detect_language
from tailorbird_common.resume.checks import update_notices
from tailorbird_common.resume.json_resume import SECTION_KINDS
from tailorbird_common.resume.walk import all_lines
from tailorbird_parser.reading.source import SourceDocument, SourceLine
from tailorbird_parser.structure.entries import DraftEntry
from tailorbird_parser.structure.person.details import find_details
from tailorbird_parser.structure.person.names import find_referees
from tailorbird_parser.structure.person.phones import is_short
from tailorbird_parser.structure.text.classify import split_label

_DOUBTFUL_CONFIDENCE = 0.75
_LINKED_CONTACTS = {"mailto": pb.DETAIL_KIND_EMAIL, "tel": pb.DETAIL_KIND_PHONE}


class ResumeAssembler:
    """Takes the header and then each section, in order."""

    def __init__(self, source: SourceDocument, header: Iterable[SourceLine]) -> None:
        self._line_numbers, self._entry_numbers = count(1), count(1)
        self.resume = Resume(
            notices=source.notices,
            ats_problems=source.ats_problems,
            source_format=source.format,
            page_count=source.page_count,
            picture_count=source.picture_count,
            maker=MAKER_CODE,
        )
        self.resume.header.extend(map(self._line, header))

    def add_section(
        self, kind: str, title: SourceLine | None, entries: Sequence[DraftEntry]
    ) -> None:
        self.resume.sections.add(
            id=f"s{len(self.resume.sections) + 1}",
            kind=SECTION_KINDS.get(kind, pb.SECTION_KIND_OTHER),
            title=self._line(title) if title else None,
            entries=[self._entry(entry) for entry in entries],
        )

    def finish(self, name: str, headline: str) -> Resume:
        resume = self.resume
        lines = list(all_lines(resume))
        resume.language = detect_language("\n".join(line.text for line in lines))
        resume.person.name, resume.person.headline = name, headline
        for index, (above, line) in enumerate(pairwise([Line(), *lines])):
            resume.person.details.extend(
                _details(line, above, in_header=index < len(resume.header))
            )
        resume.person.referees.extend(find_referees(resume))
        # A short number may not be a phone number, so the full ones come first.
        resume.person.details.sort(
            key=lambda d: d.kind == pb.DETAIL_KIND_PHONE and is_short(d.value)
        )
        update_notices(resume)
        return resume

    def _entry(self, draft: DraftEntry) -> Entry:
        return Entry(
            id=f"e{next(self._entry_numbers)}",
            heading=[self._line(line) for line in draft.heading],
            body=[self._line(line) for line in draft.body],
            organization=draft.organization,
            role=draft.role,
            location=draft.location,
            period=draft.period,
            degree=draft.degree,
            major=draft.major,
        )

    def _line(self, source: SourceLine) -> Line:
        line = Line(
            id=f"l{next(self._line_numbers)}",
            text=f"{source.text} {source.ids}".rstrip().replace("\u00ad", "-"),
            marker=source.marker,
            anchors=source.anchors,
            links=source.links,
        )
        if source.confidence < _DOUBTFUL_CONFIDENCE:
            message = "A line was hard to read from the picture, and may have wrong characters."
            self.resume.notices.append(
                Notice(code="OCR_DOUBTFUL", message=message, target_id=line.id)
            )
        return line


def _details(line: Line, above: Line, in_header: bool) -> list[Detail]:
    # A sidebar may put a label on the line above its value.
    label, rest = split_label(above.text, "person")
    is_under_label = label and not rest and not split_label(line.text, "person")[0]
    found = find_details(f"{above.text}\t{line.text}" if is_under_label else line.text, in_header)
    for link in line.links if in_header else ():
        scheme, _, address = link.url.partition(":")
        kind = _LINKED_CONTACTS.get(scheme, pb.DETAIL_KIND_LINK)
        value = address.partition("?")[0] if scheme in _LINKED_CONTACTS else link.url
        if not any(
            kind == other and (scheme in _LINKED_CONTACTS or shown in value)
            for other, shown in found
        ):
            found.append((kind, value))
    return [Detail(kind=kind, value=value, line_id=line.id) for kind, value in found]
