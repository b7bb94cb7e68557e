"""Corrected names and addresses, where a DOCX holds them outside the resume's lines."""

import re
from collections.abc import Callable
from xml.sax.saxutils import escape

from docx.document import Document
from docx.opc.part import XmlPart

from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.documents.docx_anchors import R, W, text_parts, walk_paragraphs
from tailorbird_common.language.characters import printable
from tailorbird_common.resume.lines import contains, pattern_of
from tailorbird_common.resume.walk import all_lines
from tailorbird_rewriter.export.own_docx.text.line_positions import Segment
from tailorbird_rewriter.export.own_docx.text.rewording import Splice
from tailorbird_rewriter.export.own_docx.text.runs import read_chars, to_chars
from tailorbird_rewriter.export.own_docx.writing.change_writer import ChangeWriter
from tailorbird_rewriter.export.own_docx.writing.editor import Editor

_PROPERTIES = ("/docProps/", "/customXml/item")
_TEXT_BETWEEN_TAGS = re.compile(r"(?<=>)[^<>]+(?=<)")


def replace_outside_lines(document: Document, resume: Resume, change_writer: ChangeWriter) -> None:
    """In links' targets, the file's properties, and text that was not read, such as a footer."""
    lines = list(all_lines(resume))
    urls = {link.url for line in lines for link in line.links}
    pairs = sorted(
        (
            (one.old, printable(one.new))
            for one in resume.replacements
            if one.old not in urls and (one.new or not contains(lines, one.old))
        ),
        key=lambda pair: -len(pair[0]),
    )
    if not pairs:
        return
    pattern = re.compile("|".join(f"({pattern_of(old).pattern})" for old, _ in pairs), re.I)

    def new_for(found: re.Match[str]) -> str:
        return pairs[(found.lastindex or 1) - 1][1]

    # A name in a web address is part of a handle, which the correction does not change.
    addresses = {old for old, _ in pairs if "@" in old or ":" in old}
    for part in text_parts(document):
        for relation in part.rels.values():
            if relation.is_external and any(old in relation.target_ref for old in addresses):
                relation._target = pattern.sub(new_for, relation.target_ref) or "mailto:"
        for code in part.element.iter(f"{W}instrText"):
            code.text = pattern.sub(new_for, code.text or "")
        for node in part.element.xpath("//w:fldSimple | //w:hyperlink | //wp:docPr"):
            for name in set(node.attrib) & {f"{W}instr", f"{W}tooltip", "descr", "title"}:
                node.set(name, pattern.sub(new_for, node.get(name)))
    _replace_in_properties(document, pattern, new_for)
    read = {at.paragraph for line in (*lines, *resume.deleted_lines) for at in line.anchors}
    editor = Editor(change_writer)
    for paragraph in [one for one in walk_paragraphs(document) if one.key not in read]:
        text = paragraph.text
        if matches := list(pattern.finditer(text)):
            segment = Segment(paragraph, read_chars(paragraph), text, 0, len(text))
            for found in matches:
                chars = to_chars(new_for(found), segment.all_chars[found.start()].style)
                editor.splice(Splice(segment, found.start(), found.end(), chars))
    editor.finish()
    editor.copy_boxes()


def drop_unused_links(document: Document) -> None:
    """A deleted link's address would otherwise stay in the file."""
    for part in text_parts(document):
        nodes = part.element.iter()
        used = {value for node in nodes for name, value in node.items() if name.startswith(R)}
        for id, relation in list(part.rels.items()):
            if relation.reltype.endswith("/hyperlink") and id not in used:
                del part.rels[id]


def _replace_in_properties(
    document: Document, pattern: re.Pattern[str], new_for: Callable[[re.Match[str]], str]
) -> None:
    def in_markup(text: re.Match[str]) -> str:
        return pattern.sub(lambda found: escape(new_for(found)), text[0])

    package = document.part.package
    for part in list(package.iter_parts()):
        if not (part.partname.startswith(_PROPERTIES) and part.partname.ext == "xml"):
            continue
        if isinstance(part, XmlPart):
            for node in (node for node in part.element.iter() if node.text):
                node.text = pattern.sub(new_for, node.text)
        else:
            markup = part.blob.decode(errors="surrogateescape")
            part._blob = _TEXT_BETWEEN_TAGS.sub(in_markup, markup).encode(errors="surrogateescape")
    # The thumbnail of the first page would still show the old words.
    for id, relation in list(package.rels.items()):
        if relation.reltype.endswith("/thumbnail"):
            del package.rels[id]
