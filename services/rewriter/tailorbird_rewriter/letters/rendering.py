"""A letter as a file, under its writer's name and in its resume's theme."""

import re
from dataclasses import replace
from datetime import date

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.export_pb2 import Export, ExportFormat
from tailorbird.v1.letters_pb2 import Letter
from tailorbird.v1.resume_pb2 import Detail, DetailKind, Line, Person, Resume, SectionKind
from tailorbird.v1.rewriter_pb2 import RenderLetterRequest
from tailorbird_common.documents.exports import new_export
from tailorbird_common.documents.markdown import escape_block_start, escape_inline
from tailorbird_common.language.words import fold
from tailorbird_common.loading import importing
from tailorbird_rewriter.export.formats import find_format
from tailorbird_rewriter.export.formats.markdown import write_markdown
from tailorbird_rewriter.export.formats.plain_text import write_text
from tailorbird_rewriter.export.outline import outline
from tailorbird_rewriter.export.theme import Design, Placing, choose_design
from tailorbird_rewriter.letters.sentences import COLONS
from tailorbird_rewriter.letters.wording import LETTER, file_stem, words_of

_EXTENSIONS = {
    ExportFormat.EXPORT_FORMAT_PDF: "pdf",
    ExportFormat.EXPORT_FORMAT_DOCX: "docx",
    ExportFormat.EXPORT_FORMAT_MARKDOWN: "md",
    ExportFormat.EXPORT_FORMAT_TEXT: "txt",
}
_ITEM = "- "
_CONTACTS = (
    DetailKind.DETAIL_KIND_LOCATION,
    DetailKind.DETAIL_KIND_ADDRESS,
    DetailKind.DETAIL_KIND_PHONE,
    DetailKind.DETAIL_KIND_EMAIL,
    DetailKind.DETAIL_KIND_LINK,
)


def render_letter(request: RenderLetterRequest) -> Export:
    letter, options = request.letter, request.options
    if options.format not in _EXTENSIONS:
        formats = ", ".join(_EXTENSIONS.values())
        raise TailorbirdError(Reason.BAD_REQUEST, f"A letter's format is one of {formats}.")
    extension, language = _EXTENSIONS[options.format], letter.options.language
    design = _for_prose(choose_design(request.resume, options.theme, options.paper), language)
    header = _letterhead(request.resume, language)
    text = letter.text
    if letter.kind == LETTER and language == "zh":
        text, placings = _in_chinese_layout(text)
        design = replace(design, placings=placings)
    elif letter.kind == LETTER:
        text = f"{_date(language)}\n\n{text}"
    page = _as_resume(header, "\n\n".join(filter(None, (letter.options.question, text))))
    notices = [each for each in letter.notices if each.code.startswith("LETTER_")]
    if extension in ("md", "txt"):
        content = _as_text(
            letter, header, _indented(text, design), is_markdown=extension == "md"
        ).encode()
    else:
        content, more = find_format(options.format).write(page, page, design)
        notices.extend(more)
    name = f"{file_stem(language, letter.kind)}.{extension}"
    export = new_export(File(name=name, content=content), notices)
    if options.preview and extension == "pdf":
        with importing:
            from tailorbird_rewriter.export.formats.pdf import preview_pdf

        export.preview.CopyFrom(preview_pdf(page, design))
    return export


def _letterhead(resume: Resume, language: str) -> Resume:
    """The name and the ways to reach its owner, and nothing else of the resume's header."""
    name, lines = resume.person.name, {line.id: line.text for line in resume.header}
    details = [at for at in resume.person.details if at.kind in _CONTACTS and at.line_id in lines]
    whole = "\n".join(lines.values())
    details.sort(key=lambda detail: whole.find(detail.value))
    values = dict.fromkeys(_with_label(detail, whole) for detail in details)
    header = [Line(text=text) for text in (name, " | ".join(values)) if text]
    return Resume(language=language, header=header, person=Person(name=name, details=details))


def _with_label(detail: Detail, header: str) -> str:
    """An account's name, as on WeChat, means nothing without its label."""
    found = re.search(rf"\w+[:：] ?{re.escape(detail.value)}", header)
    return found[0] if found and detail.kind == DetailKind.DETAIL_KIND_LINK else detail.value


def _date(language: str) -> str:
    day = date.today()
    if language == "zh":
        return f"{day.year}年{day.month}月{day.day}日"
    return f"{day:%B} {day.day}, {day.year}"


def _in_chinese_layout(text: str) -> tuple[str, tuple[Placing, ...]]:
    """The salutation and 敬礼 are flush left, and the name and the date end it at the right."""
    lines = text.splitlines()
    sign_offs = words_of("sign_offs")
    ends = [at for at, line in enumerate(lines, 1) if sign_offs.fullmatch(fold(line).strip(",! "))]
    end = max(ends, default=len(lines))
    signature = [*filter(None, lines[end:]), _date("zh")]
    placings: list[Placing] = []
    for line in filter(None, lines[:end]):
        is_flush = line.startswith(("敬礼", _ITEM)) or (not placings and line.endswith(COLONS))
        placings.append("left" if is_flush else "indented")
    for _ in signature:
        placings.append("right")
    return "\n".join([*lines[:end], "", *signature]), tuple(placings)


def _indented(text: str, design: Design) -> str:
    """Plain text has no right margin to set a line against."""
    placings = iter(design.placings)
    return "\n".join(
        line and "\u3000\u3000" * (next(placings, "") == "indented") + line
        for line in text.split("\n")
    )


def _for_prose(design: Design, language: str) -> Design:
    theme = design.theme
    roomy = replace(
        theme,
        margin=theme.margin * 1.3,
        text_size=theme.text_size + 1,
        line_height=theme.line_height * 1.08,
        space_above_entry=theme.text_size * 1.25,
        space_above_line=1,
    )
    return replace(design, theme=roomy, language=language)


def _as_text(letter: Letter, header: Resume, text: str, *, is_markdown: bool) -> str:
    """A greeting or an answer goes into a box, and so has no header."""
    blocks = outline(header) if letter.kind == LETTER else []
    top = (write_markdown if is_markdown else write_text)(blocks) if blocks else ""
    if is_markdown:
        text = "\n\n".join(map(_markdown_paragraph, text.split("\n\n")))
    return f"{top}\n{text}\n".lstrip("\n")


def _markdown_paragraph(paragraph: str) -> str:
    lines = paragraph.splitlines()
    escaped = [
        _ITEM * line.startswith(_ITEM) + escape_block_start(escape_inline(line.removeprefix(_ITEM)))
        for line in lines
    ]
    # Two spaces keep a line's end.
    return "  \n".join(escaped).replace(f"  \n{_ITEM}", f"\n{_ITEM}")


def _as_resume(header: Resume, text: str) -> Resume:
    """One section with no title, and an entry for each paragraph."""
    page = Resume()
    page.CopyFrom(header)
    section = page.sections.add(kind=SectionKind.SECTION_KIND_OTHER)
    for paragraph in text.split("\n\n"):
        entry = section.entries.add()
        for line in paragraph.splitlines():
            entry.body.add(text=line.removeprefix(_ITEM), marker="•" * line.startswith(_ITEM))
    return page
