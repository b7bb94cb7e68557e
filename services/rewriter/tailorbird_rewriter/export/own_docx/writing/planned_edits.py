"""Writing the planned edits into the user's DOCX."""

from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.resume_pb2 import Section
from tailorbird_common.documents.docx_anchors import Element, W
from tailorbird_common.language.characters import printable
from tailorbird_common.resume.edits import HEADLINE_ID, SECTIONS_ID, final_text
from tailorbird_common.resume.walk import all_entries
from tailorbird_rewriter.export.own_docx.planning.plan import Plan
from tailorbird_rewriter.export.own_docx.text.line_positions import Location
from tailorbird_rewriter.export.own_docx.writing.change_writer import ChangeWriter
from tailorbird_rewriter.export.own_docx.writing.editor import Editor
from tailorbird_rewriter.export.own_docx.writing.entries import EntryWriter, Touched
from tailorbird_rewriter.export.own_docx.writing.sections import SectionMover, with_gap
from tailorbird_rewriter.export.word.elements import is_blank


def write_plan(plan: Plan, change_writer: ChangeWriter) -> None:
    editor = Editor(change_writer)
    # These are looked up while the document is still unchanged.
    gaps = list(plan.budget.gaps())
    movers = list(map(SectionMover, plan.reorderings))
    located = plan.resume.sections if movers else plan.emptied
    spans = {section.id: plan.sections.blocks(section.id) for section in located}
    writer = EntryWriter(plan.locations, editor, _sources(plan))

    touched = _write_header(plan, editor)
    edited = {step.entry_id for step in plan.steps}
    entries = [pair for pair in all_entries(plan.tailored) if pair[1].id in edited]
    # New sections first, so that a line added to the section above comes before them.
    for section, entry in sorted(entries, key=lambda pair: pair[1].id in plan.entries):
        for line in entry.body:
            line.text = printable(line.text)
        if entry.id in plan.sites:
            blocks = plan.sites[entry.id].write(section.title, entry.body, editor)
            touched |= {line.id: blocks for line in entry.body}
            spans.setdefault(section.id, [block for block in blocks if not is_blank(block)])
        else:
            touched |= writer.write(plan.entries[entry.id][1].body, entry.body)
    for section in plan.emptied:
        touched |= _remove_section(plan, section, spans[section.id], editor)
    for paragraph, blank_lines in gaps:
        editor.pad(paragraph, blank_lines)
    editor.remove_blocks(list(plan.budget.used_blanks()))
    touched[SECTIONS_ID] = [block for mover in movers for block in mover.move(spans, change_writer)]
    editor.finish()
    for step in plan.steps:
        ids = (*step.order, step.line_id, SECTIONS_ID)
        changed = (list(filter(change_writer.holds, touched.get(id, []))) for id in ids)
        change_writer.explain(step.reason, next(filter(None, changed), []))
    editor.copy_boxes()
    change_writer.renumber()


def keep_headings_with_text(plan: Plan) -> None:
    """So that no page ends on a title or a heading. In a table, Word would move whole rows."""
    for section in plan.resume.sections:
        lines = [section.title] if section.entries else []
        for entry in section.entries:
            lines += entry.heading if entry.body else entry.heading[:-1]
        for location in filter(None, map(plan.locations.find, lines)):
            for paragraph in location.elements:
                if location.fills_paragraphs and paragraph.getparent().tag == f"{W}body":
                    paragraph.get_or_add_pPr().keepNext_val = True


def _write_header(plan: Plan, editor: Editor) -> Touched:
    """The headline, and corrections of the lines that are in no entry's body."""
    touched: Touched = {}
    for step in (step for step in plan.steps if step.entry_id in ("", HEADLINE_ID)):
        text = printable(final_text(step))
        if step.line_id in plan.lines:
            touched[step.line_id] = editor.reword(plan.locations[plan.lines[step.line_id]], text)
        elif plan.headline:
            touched[step.line_id] = plan.headline.write(text, editor)
    return touched


def _sources(plan: Plan) -> dict[str, list[Location]]:
    """For each line, the others whose words it takes, so that they keep their emphasis."""

    def locations(edit: Edit) -> list[Location]:
        followed = plan.lines.get(edit.after_line_id)
        lines = [plan.lines[id] for id in edit.merged_line_ids if id in plan.lines]
        lines += [followed] if followed and followed.text in edit.evidence else []
        return list(filter(None, map(plan.locations.find, lines)))

    return {edit.line_id: found for edit in plan.live if (found := locations(edit))}


def _remove_section(plan: Plan, section: Section, blocks: list[Element], editor: Editor) -> Touched:
    lines = [line for entry in section.entries for line in entry.body]
    if blocks:
        editor.remove_blocks(with_gap(blocks))
        return {line.id: plan.locations[line].elements for line in lines}
    if title := plan.locations.find(section.title):
        editor.remove_title(title)
    return {line.id: editor.remove(plan.locations[line]) for line in lines}
