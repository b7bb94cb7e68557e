"""A headline for a DOCX that has none, under the name."""

from dataclasses import dataclass

from docx.shared import Pt

from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.documents.docx_anchors import Element
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Locations, Segment
from tailorbird_rewriter.export.own_docx.text.rewording import Splice
from tailorbird_rewriter.export.own_docx.text.runs import (
    RunStyle,
    plainest,
    to_chars,
    without_history,
)
from tailorbird_rewriter.export.own_docx.writing.editor import Editor, paragraph_like
from tailorbird_rewriter.export.word.elements import element

_SIZE = Pt(12)


@dataclass(frozen=True)
class HeadlineSite:
    """`template` is the line under the name or, where that stands elsewhere, the name itself."""

    name: Segment
    template: Location

    def write(self, text: str, editor: Editor) -> list[Element]:
        own = plainest(self.template.chars).properties
        properties = element("rPr") if own is None else without_history(own)
        if self.template.first is self.name:
            properties.sz_val = _SIZE
        style = RunStyle(properties)
        if not self.name.is_last:
            end = self.name.end
            return editor.splice(Splice(self.name, end, end, to_chars(f"\n{text}", style)))
        paragraph = paragraph_like(self.template.first, to_chars(text, style))
        editor.prepare(self.name)
        editor.add_blocks([paragraph], self.name.paragraph.element, before=False)
        return [paragraph]


def site_of_headline(resume: Resume, locations: Locations, after_id: str) -> HeadlineSite | None:
    header = list(resume.header)
    position = next((at for at, line in enumerate(header) if line.id == after_id), 0)
    name = locations.find(header[position]) if header else None
    if name is None:
        return None
    segment = name.first
    if not (segment.is_last or segment.text[segment.end :].lstrip(" ").startswith("\n")):
        return None
    templates = (
        location
        for location in filter(None, map(locations.find, header[position + 1 :]))
        if location.elements[0].getparent() is name.elements[0].getparent()
        and not (location.line.marker or plainest(location.chars).link)
    )
    return HeadlineSite(segment, next(templates, name))
