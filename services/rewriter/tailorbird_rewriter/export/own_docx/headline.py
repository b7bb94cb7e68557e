"""A headline for a DOCX that has none, under the name."""

from dataclasses import dataclass

from docx.shared import Pt

from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.documents.docx_anchors import Element
from tailorbird_rewriter.export.own_docx.editor import Editor, paragraph_like
from tailorbird_rewriter.export.own_docx.places import Place, Places, Stretch
from tailorbird_rewriter.export.own_docx.rewording import Splice
from tailorbird_rewriter.export.own_docx.runs import Look, plainest, spell, without_history
from tailorbird_rewriter.export.word.elements import element

_SIZE = Pt(12)


@dataclass(frozen=True)
class HeadlineSite:
    """`model` is the line under the name or, where that stands elsewhere, the name itself."""

    name: Stretch
    model: Place

    def write(self, text: str, editor: Editor) -> list[Element]:
        look = plainest(letter for letter in self.model.letters)
        properties = element("rPr") if look.properties is None else without_history(look.properties)
        if self.model.first is self.name:
            properties.sz_val = _SIZE
        look = Look(properties)
        if not self.name.is_last:
            end = self.name.end
            return editor.splice(Splice(self.name, end, end, spell(f"\n{text}", look)))
        paragraph = paragraph_like(self.model.first, spell(text, look))
        editor.touch(self.name)
        editor.add_blocks([paragraph], self.name.paragraph.element, before=False)
        return [paragraph]


def site_of_headline(resume: Resume, places: Places, after_id: str) -> HeadlineSite | None:
    header = list(resume.header)
    position = next((at for at, line in enumerate(header) if line.id == after_id), 0)
    name = places.find(header[position]) if header else None
    if name is None:
        return None
    stretch = name.first
    if not (stretch.is_last or stretch.text[stretch.end :].lstrip(" ").startswith("\n")):
        return None
    models = (
        place
        for place in filter(None, map(places.find, header[position + 1 :]))
        if place.elements[0].getparent() is name.elements[0].getparent()
        and not (place.line.marker or plainest(place.letters).link)
    )
    return HeadlineSite(stretch, next(models, name))
