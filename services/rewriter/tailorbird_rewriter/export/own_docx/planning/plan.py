"""Which edits can be written into the user's DOCX. It changes nothing in the document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from tailorbird.v1.edit_pb2 import Decision, Edit, EditKind
from tailorbird.v1.progress_pb2 import Maker, Notice
from tailorbird.v1.resume_pb2 import Entry, Line, Resume, Section
from tailorbird_common.caching import cached_property
from tailorbird_common.documents.docx_anchors import Element
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEW_SUMMARY_ID,
    SECTIONS_ID,
    apply_edits,
    edit_entry,
    final_text,
)
from tailorbird_common.resume.walk import all_entries, all_lines, entry_label
from tailorbird_rewriter.export.notices import not_written
from tailorbird_rewriter.export.own_docx.planning import fit
from tailorbird_rewriter.export.own_docx.planning.steps import to_simple_edits, uncorrected
from tailorbird_rewriter.export.own_docx.text.line_positions import Location, Locations
from tailorbird_rewriter.export.own_docx.writing.additions import (
    InsertionSite,
    site_in_entry,
    site_of_section,
)
from tailorbird_rewriter.export.own_docx.writing.entries import can_reorder
from tailorbird_rewriter.export.own_docx.writing.headline import HeadlineSite, site_of_headline
from tailorbird_rewriter.export.own_docx.writing.sections import Reordering, Sections, with_gap
from tailorbird_rewriter.export.word.layout import LayoutEstimate

_NOT_FOUND = "EDIT_LINE_NOT_FOUND"
_NO_PLACE = "EDIT_HAS_NO_PLACE"
_BESIDE_PICTURE = "EDIT_BESIDE_PICTURE"
_NO_ROOM = "EDIT_DOES_NOT_FIT"

# Removals go first, to make room. Added items go last, to join their line's final text.
_PRIORITIES = {EditKind.EDIT_KIND_LEAVE_OUT: -1, EditKind.EDIT_KIND_ADD_ITEM: 1}

# What edits do to the document, by a line's id, or by an entry's for its order or its new title.
_Effects = dict[str, list[fit.Change]]


class _Unwritable(Exception):
    """Its argument is the code of a notice."""


@dataclass(frozen=True)
class Unwritten:
    edit: Edit
    notice: Notice


class Plan:
    """`steps` are the simple edits that will be written, and `tailored` is what they make."""

    def __init__(self, layout: LayoutEstimate, resume: Resume, edits: Sequence[Edit]) -> None:
        self.resume, self.live = uncorrected(resume, edits)
        self.locations = Locations(layout.paragraphs)
        self.budget = fit.HeightBudget(layout)
        self.lines = {line.id: line for line in all_lines(self.resume)}
        self.entries = {entry.id: (section, entry) for section, entry in all_entries(self.resume)}
        self.sites: dict[str, InsertionSite] = {}
        self.headline: HeadlineSite | None = None
        self.reorderings: list[Reordering] = []
        self.steps: list[Edit] = []
        self._effects: _Effects = {}
        self._refused: list[tuple[str, list[Edit]]] = []

        steps = to_simple_edits(self.resume, self.live)
        self._choose(self._groups([step for step in steps if step.entry_id != SECTIONS_ID]))
        self.steps.sort(key=_position)
        self.tailored = apply_edits(self.resume, self.steps)
        kept = {section.id for section in self.tailored.sections}
        self.emptied = [section for section in self.resume.sections if section.id not in kept]
        for section in self.emptied:
            self.budget.take(self._removing_title(section))
        for step in (step for step in steps if step.entry_id == SECTIONS_ID):
            self._choose_order(step)

    @cached_property
    def sections(self) -> Sections:
        return Sections(self.resume, self.locations)

    def unwritten(self) -> list[Unwritten]:
        """One for each live edit that is left out, the oldest first."""
        found = {}
        for code, group in self._refused:
            for step in group:
                if _position(step) not in found:
                    found[_position(step)] = self._explain(code, step, group)
        return [found[position] for position in sorted(found)]

    def _groups(self, steps: list[Edit]) -> list[list[Edit]]:
        """Half of a merge or of a split would lose or repeat words, so each stays together."""
        reworded = {step.line_id: step for step in steps if step.kind == EditKind.EDIT_KIND_REPLACE}
        groups = defaultdict(list)
        for step in steps:
            first_part = reworded.get(step.after_line_id, step)
            source = self.lines.get(step.after_line_id, Line()).text
            is_split = step.kind == EditKind.EDIT_KIND_INSERT and source in step.evidence
            groups[first_part.id if is_split else step.id].append(step)
        return sorted(groups.values(), key=lambda group: _PRIORITIES.get(group[0].kind, 0))

    def _choose(self, waiting: list[list[Edit]]) -> None:
        """What does not fit is tried again for as long as other edits make room."""
        too_long = []
        for group in waiting:
            try:
                effects = self._effects_with(group)
            except _Unwritable as cause:
                self._refused.append((str(cause), group))
                continue
            if self.budget.fits(changes := self._difference(effects)):
                self.budget.take(changes)
                self._effects |= effects
                self.steps += group
            else:
                too_long.append(group)
        if len(too_long) < len(waiting):
            self._choose(too_long)
        else:
            self._refused += [(_NO_ROOM, group) for group in too_long]

    def _difference(self, effects: _Effects) -> list[fit.Change]:
        undone = [change.undone() for id in effects for change in self._effects.get(id, [])]
        return undone + [change for changes in effects.values() for change in changes]

    def _effects_with(self, group: list[Edit]) -> _Effects:
        """What the group, with the steps so far, does to each part that it touches."""
        effects = {}
        for step in group:
            if step.kind == EditKind.EDIT_KIND_REORDER:
                effects[step.entry_id] = self._reordering(step)
                continue
            text = self._text_of(step.line_id, group)
            if step.line_id in self.lines:
                effects[step.line_id] = self._changing(step, text)
            elif step.kind == EditKind.EDIT_KIND_REPLACE:
                raise _Unwritable(_NOT_FOUND)
            else:
                effects |= self._adding(step, text)
        return effects

    def _text_of(self, line_id: str, group: list[Edit]) -> str | None:
        """None for a line that is left out."""
        steps = sorted((at for at in (*self.steps, *group) if at.line_id == line_id), key=_position)
        entry = Entry(body=[self.lines[line_id]] if line_id in self.lines else [])
        edit_entry(entry, steps)
        return entry.body[0].text if entry.body else None

    def _changing(self, step: Edit, text: str | None) -> list[fit.Change]:
        location = self._locate(self.lines[step.line_id])
        # A rule only respells a skill, but a model may put another in its place.
        is_by_model = step.maker == Maker.MAKER_MODEL and step.decision != Decision.DECISION_RETYPED
        if step.entry_id in self.entries and (text is None or is_by_model or location.segments[1:]):
            self._refuse_beside_picture(step, [location])
        return fit.removing(location) if text is None else fit.rewording(location, text)

    def _adding(self, step: Edit, text: str | None) -> _Effects:
        if text is None:
            return {step.line_id: []}
        if step.entry_id == HEADLINE_ID:
            self.headline = site_of_headline(self.resume, self.locations, step.after_line_id)
            if self.headline is None:
                raise _Unwritable(_NO_PLACE)
            return {step.line_id: fit.adding(self.headline.template, text, self.headline.name)}
        section, entry = self.entries.get(step.entry_id, (None, Entry()))
        if not entry.body:
            site = self._site(step.entry_id, section, entry)
            title = fit.adding(site.title, step.section_title, site.near) if site.title else []
            return {step.entry_id: title, step.line_id: fit.adding(site.body, text, site.near)}
        locations = [self._locate(line) for line in entry.body]
        self._refuse_beside_picture(step, locations)
        otherwise = locations[-1 if step.after_line_id else 0]
        neighbour = next((at for at in locations if at.line.id == step.after_line_id), otherwise)
        return {step.line_id: fit.adding_beside(neighbour, text)}

    def _reordering(self, step: Edit) -> list[fit.Change]:
        _, entry = self.entries.get(step.entry_id, (None, Entry()))
        locations = [self._locate(line) for line in entry.body]
        targets = [location for location in locations if location.line.id in step.order]
        if not targets:
            raise _Unwritable(_NOT_FOUND)
        self._refuse_beside_picture(step, locations)
        movers = sorted(targets, key=lambda location: list(step.order).index(location.line.id))
        moves = [pair for pair in zip(targets, movers, strict=True) if pair[0] is not pair[1]]
        if not can_reorder([target for target, _ in moves]):
            raise _Unwritable(_NO_PLACE)
        return fit.swapping(moves)

    def _refuse_beside_picture(self, step: Edit, locations: Sequence[Location]) -> None:
        """Moving a skill to another's rating bar would make the resume say something untrue."""
        headings = filter(None, map(self.locations.find, self.entries[step.entry_id][1].heading))
        holders = {heading.elements[0].getparent() for heading in headings}
        apart = (at.elements[0].getparent() not in holders for at in locations)
        if all(at.may_label_picture for at in locations) and all(apart):
            raise _Unwritable(_BESIDE_PICTURE)

    def _removing_title(self, section: Section) -> list[fit.Change]:
        title, blocks = self.locations.find(section.title), self.sections.blocks(section.id)
        blanks = fit.removing_blanks(with_gap(blocks)) if blocks else []
        return blanks + (fit.removing(title) if title else [])

    def _choose_order(self, step: Edit) -> None:
        """Sections change places only within one column, and with no shape drawn among them."""
        before = [section.id for section in self.tailored.sections]
        after = [section.id for section in apply_edits(self.resume, [*self.steps, step]).sections]
        changed = [at for at, id in enumerate(before) if id != after[at]]
        if not changed:
            return
        before, after = (ids[changed[0] : changed[-1] + 1] for ids in (before, after))
        spans = {at.id: self._span(at) for at in self.tailored.sections if at.id in before}
        parents = {id: span[0].getparent() for id, span in spans.items() if span}
        blocks = [block for span in spans.values() for block in span]
        new_titles = (site.beside for site in self.sites.values() if site.title)
        if (
            len(parents) < len(spans)
            or list(map(parents.get, before)) != list(map(parents.get, after))
            or self.budget.has_shapes_among(blocks)
            # A new section would be carried along in another's table.
            or any(holder in blocks for at in new_titles for holder in at.iterancestors())
        ):
            self._refused.append((_NO_PLACE, [step]))
            return
        self.steps.append(step)
        for parent in dict.fromkeys(parents.values()):
            old, new = ([id for id in ids if parents[id] is parent] for ids in (before, after))
            self.reorderings.append(Reordering(parent, old, new))

    def _span(self, section: Section) -> list[Element]:
        """For a section that is yet to be written, the block that it will stand beside."""
        if section.entries and section.entries[0].id not in self.entries:
            return [self.sites[section.entries[0].id].beside]
        return self.sections.blocks(section.id)

    def _locate(self, line: Line) -> Location:
        location = self.locations.find(line)
        if location is None:
            raise _Unwritable(_NOT_FOUND)
        return location

    def _site(self, entry_id: str, section: Section | None, entry: Entry) -> InsertionSite:
        if section is None:
            site = site_of_section(self.resume, self.locations, first=entry_id == NEW_SUMMARY_ID)
        else:
            site = site_in_entry(section, entry, self.resume, self.locations)
        if site is None:
            raise _Unwritable(_NO_PLACE)
        return self.sites.setdefault(entry_id, site)

    def _explain(self, code: str, step: Edit, group: list[Edit]) -> Unwritten:
        edit, known = self.live[_position(step)], self.entries.get(step.entry_id)
        where = entry_label(*known) if known else edit.section_title
        length = self._longest(step, group) if code == _NO_ROOM else 0
        return Unwritten(edit, not_written(code, edit, where, self.resume.language, length))

    def _longest(self, step: Edit, group: list[Edit]) -> int:
        """How many of its characters there is room for."""
        text, shorter = final_text(step), deepcopy(step)

        def overflows(length: int) -> bool:
            shorter.after = shorter.typed_text = text[:length]
            effects = self._effects_with([shorter if each is step else each for each in group])
            return not self.budget.fits(self._difference(effects))

        return bisect_left(range(1, len(text)), True, key=overflows)


def _position(step: Edit) -> int:
    return int(step.id)
