"""Which lines are the header, and what to make of text that stands under no title."""

from collections.abc import Iterator, Sequence

from tailorbird.v1 import resume_pb2 as pb
from tailorbird_common.language.dates import locate_period
from tailorbird_parser.reading.source import SourceLine
from tailorbird_parser.structure.cues import (
    is_prose,
    names_degree,
    names_school,
    role_likeness,
    split_label,
)
from tailorbird_parser.structure.details import find_details, labelled_values
from tailorbird_parser.structure.grouping import group_jobs, make_rows
from tailorbird_parser.structure.headings import Block
from tailorbird_parser.structure.lexicon import cue, key_of
from tailorbird_parser.structure.names import Name

_CONTACT_KINDS = (pb.DETAIL_KIND_EMAIL, pb.DETAIL_KIND_PHONE)
_SHORTEST_SUMMARY = 70


def take_header(blocks: Sequence[Block], name: Name | None) -> tuple[list[SourceLine], list[Block]]:
    """The header's lines, and the sections that are left."""
    header: list[SourceLine] = []
    sections: list[Block] = []
    for block in blocks:
        if block.kind in ("top", "contact"):
            own = [block.title] if block.title else []
            sections += _untitled_sections(block.lines, own, name)
            header[:] = (
                [*own, *header]
                if name and any(line is name.line for line in own)
                else [*header, *own]
            )
            continue
        strays = [line for line in block.lines if _is_stray_contact(line, block)]
        header += strays
        block.lines = [line for line in block.lines if not any(line is stray for stray in strays)]
        sections.append(_rekinded(block))
    if not any(block.kind == "education" for block in sections):
        sections[:0] = _school_in_form(header, name)
    return header, sections


def find_headline(header: Sequence[SourceLine], name: Name | None) -> str:
    for line in header:
        for field, value in labelled_values(line.text):
            if field == "headline":
                return value
    start = next((i for i, line in enumerate(header) if name and line is name.line), 0)
    for line in header[start : start + 3]:
        for cell in line.cells:
            text = cell.text.replace(name.text, "").strip(" ,|-–—") if name else cell.text
            if role_likeness(text) and not find_details(text, in_header=False):
                return text
    return ""


def _untitled_sections(
    lines: Sequence[SourceLine], header: list[SourceLine], name: Name | None
) -> Iterator[Block]:
    """Add the header's own lines to `header`, and give the rest as sections with no title."""
    summary = Block("summary")
    start = _first_entry(lines, name)
    for line in lines[:start]:
        tells = is_prose(line.text) and (len(line.text.encode()) > _SHORTEST_SUMMARY or line.marker)
        is_name = name and line is name.line
        personal = find_details(line.text, in_header=False) and len(line.text) < 200
        (summary.lines if tells and not (is_name or personal) else header).append(line)
    if summary.lines:
        yield summary
    last: Block | None = None
    for group in group_jobs(make_rows(lines[start:])) if start < len(lines) else []:
        head = " ".join(row.text for row in group.head)
        kind = "education" if _is_study(head) else "work"
        if not last or last.kind != kind:
            yield (last := Block(kind))
        last.lines += [row.line for row in group.rows]


def _is_study(text: str) -> bool:
    return (
        (names_degree(text)
        and (names_school(text) or not role_likeness(text)))
        or (names_school(text)
        and not role_likeness(text))
    )


def _first_entry(lines: Sequence[SourceLine], name: Name | None) -> int:
    """Where dated entries begin, in a resume that gives them no title."""
    rows = make_rows(lines)

    def is_personal(line: SourceLine) -> bool:
        kinds = {kind for kind, _ in find_details(line.text, in_header=True)}
        return bool((name and line is name.line) or kinds & {*_CONTACT_KINDS, pb.DETAIL_KIND_BIRTH})

    after = max((i + 1 for i, line in enumerate(lines[:12]) if is_personal(line)), default=0)
    for index in range(after, len(rows)):
        if rows[index].heads and rows[index].dating == 2:
            start = index
            while (
                start > max(after, index - 2)
                and rows[start - 1].heads
                and (rows[start - 1].has_cue or not rows[start].names)
            ):
                start -= 1
            return start
    return len(lines)


def _is_stray_contact(line: SourceLine, block: Block) -> bool:
    """A line of contact details that a footer or another column left in a section."""
    if block.kind == "other":
        return False
    if line.text in cue("document_titles") or (line.in_margin and not locate_period(line.text)):
        return True
    details = find_details(line.text, in_header=False)
    if not any(kind in _CONTACT_KINDS for kind, _ in details):
        return False
    rest = len(key_of(line.text)) - sum(len(key_of(value)) for _, value in details)
    return rest < 30 and not is_prose(line.text)


def _rekinded(block: Block) -> Block:
    """A vague title, such as "Additional", takes its kind from what stands under it."""
    from tailorbird_parser.structure.titles import guess_kind, title_kind

    if block.kind not in ("other", "languages"):
        return block
    rows = make_rows(block.lines)
    dated = [row for row in rows if row.heads and row.dating == 2]
    if dated and block.title and not guess_kind(block.title.text):
        heads = " ".join(row.text for row in rows if row.heads)
        if names_degree(heads) and names_school(heads):
            block.kind = "education"
        elif any(row.heads and role_likeness(row.text) for row in rows):
            block.kind = "work"
    elif not dated:
        labels = (
            line.text.replace("：", ":").replace("\t", ":").partition(":")[0]
            for line in block.lines
        )
        if any(title_kind(label) == "skills" for label in labels):
            block.kind = "skills"
    return block


def _school_in_form(header: list[SourceLine], name: Name | None) -> list[Block]:
    """A form may give the school only among the personal details, as "毕业院校：…"."""
    for index, line in enumerate(header):
        pieces = (
            line.text[start:]
            for start in [0, *(i + 1 for i, c in enumerate(line.text) if c == "\t")]
        )
        if any(
            field == "organization" and names_school(rest)
            for field, rest in (split_label(p, "entry") for p in pieces)
        ):
            if not (name and line is name.line) and not find_details(line.text, in_header=False):
                return [Block("education", lines=[header.pop(index)])]
    return []
