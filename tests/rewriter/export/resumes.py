"""Resumes and edits for the export tests."""

import io
from itertools import count

import docx
import pypdfium2

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Edit, EditKind, Verdict
from tailorbird.v1.export_pb2 import ExportFormat, ExportOptions
from tailorbird.v1.resume_pb2 import Entry, Line, Period, Person, Resume, Section, SectionKind
from tailorbird.v1.rewriter_pb2 import RenderRequest
from tailorbird_common.documents.docx_anchors import walk_paragraphs
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_parser.reading import read_file
from tailorbird_parser.structure.builder import build_resume
from tailorbird_rewriter.export import render

FORMATS = ["docx", "pdf", "markdown", "text", "json"]


def make_resume(*bullets, name="Ana Tester", language="en", awards=()):
    job = Entry(
        id="job",
        heading=[Line(text="Harbour Freight"), Line(text="Engineer | May 2020 - Jun 2023")],
        body=[Line(text=text, marker="•") for text in bullets],
        organization="Harbour Freight",
        role="Engineer",
        period=Period(text="May 2020 - Jun 2023", start="2020-05", end="2023-06"),
    )
    resume = Resume(
        language=language,
        header=[Line(text=name), Line(text="ana@example.com")],
        person=Person(name=name),
        sections=[
            Section(
                kind=SectionKind.SECTION_KIND_WORK, title=Line(text="Experience"), entries=[job]
            )
        ],
    )
    if awards:
        entry = Entry(id="awards", body=[Line(text=text) for text in awards])
        resume.sections.add(
            kind=SectionKind.SECTION_KIND_AWARDS, title=Line(text="Awards"), entries=[entry]
        )
    for line, number in zip(all_lines(resume), count()):
        line.id = f"line-{number}"
    return resume


def export(resume, format_name, edits=(), original=b"", photo=b"", **options):
    options = ExportOptions(
        format=ExportFormat.Value(f"EXPORT_FORMAT_{format_name.upper()}"), **options
    )
    file = File(name="resume.docx", content=original) if original else None
    return render(
        RenderRequest(resume=resume, edits=edits, original=file, options=options, photo=photo)
    )


def text_of(exported):
    content = exported.file.content
    if exported.file.name.endswith(".pdf"):
        return "\n".join(
            page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)
        )
    if exported.file.name.endswith(".docx"):
        return "\n".join(paragraph_texts(content))
    return content.decode()


def paragraph_texts(content):
    return [paragraph.text for paragraph in walk_paragraphs(docx.Document(io.BytesIO(content)))]


def codes(exported):
    return [notice.code for notice in exported.notices]


def find(resume, words):
    """The entry and the body line that hold these words."""
    return next(
        (entry, line)
        for _, entry in all_entries(resume)
        for line in entry.body
        if words in line.text
    )


def _edit(kind, entry_id, **fields):
    reason = "The posting asks for it."
    return Edit(
        kind=kind, entry_id=entry_id, verdict=Verdict.VERDICT_SUPPORTED, reason=reason, **fields
    )


def replace(resume, old, new):
    entry, line = find(resume, old)
    after = line.text.replace(old, new)
    return _edit(
        EditKind.EDIT_KIND_REPLACE, entry.id, line_id=line.id, before=line.text, after=after
    )


def insert_after(resume, words, text):
    entry, line = find(resume, words)
    return _edit(
        EditKind.EDIT_KIND_INSERT,
        entry.id,
        line_id=f"after-{line.id}",
        after_line_id=line.id,
        after=text,
    )


def new_section(entry_id, title, text):
    return _edit(
        EditKind.EDIT_KIND_INSERT,
        entry_id,
        line_id=f"{entry_id}-line",
        section_title=title,
        after=text,
    )


def reorder(resume, *words):
    entry, _ = find(resume, words[0])
    order = [find(resume, word)[1].id for word in words]
    return _edit(EditKind.EDIT_KIND_REORDER, entry.id, order=order)


def leave_out(resume, words):
    entry, line = find(resume, words)
    return _edit(EditKind.EDIT_KIND_LEAVE_OUT, entry.id, line_id=line.id, before=line.text)


def parse(content, name="resume"):
    return build_resume(read_file(File(name=name, content=content)))


def body_lines(resume):
    return [line.text for _, entry in all_entries(resume) for line in entry.body]
