"""Reads a chat's reply, or a resume that another tool rewrote, as a draft of the original."""

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import takewhile

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.draft_pb2 import DraftEntry, DraftLine, ResumeDraft
from tailorbird.v1.resume_pb2 import DetailKind, Entry, Line, Resume, Section, SectionKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.words import fold
from tailorbird_common.model.masking import Mask
from tailorbird_common.resume.edits import new_section_id
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines
from tailorbird_rewriter.drafting.briefing import heading_text
from tailorbird_rewriter.drafting.checking import is_list_of_skills
from tailorbird_rewriter.drafting.cut_off import require_complete
from tailorbird_rewriter.drafting.similarity import REWORDED, share_in, similarities
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources
from tailorbird_rewriter.editing.working_copy import SKILLS, SUMMARY

_ID = r"(?:[les]\d+|f[0-9a-f]{4,10}|summary|skills|(?:new|answer|e\d+)-[\w-]+)"
_IDS = re.compile(rf"\s*[\[【]({_ID}(?:[\s,，、;]+{_ID})*)[\]】]")
_SAME_ENTRY = 0.3
_SAME_RESUME = 0.3
_SAID_IN_A_HEADING = 0.7
_LONGEST_HEADLINE = 160
_CONTACTS = (
    DetailKind.DETAIL_KIND_EMAIL,
    DetailKind.DETAIL_KIND_PHONE,
    DetailKind.DETAIL_KIND_LINK,
    DetailKind.DETAIL_KIND_LOCATION,
)
# If a reply omits one of these sections, it is left out. Any other that it omits is kept.
_OPTIONAL = (SectionKind.SECTION_KIND_OTHER, SectionKind.SECTION_KIND_AWARDS)


class Alignment:
    """`has_ending` says that remarks followed the resume, and were taken off."""

    def __init__(self, sources: Sources, reply: Resume, mask: Mask, *, has_ending: bool) -> None:
        self._sources, self._reply = sources, reply
        self._ids: dict[str, list[str]] = {}
        for line in all_lines(reply):
            self._ids[line.id] = re.findall(_ID, " ".join(_IDS.findall(line.text)))
            line.text = mask.restore(_IDS.sub("", line.text))
        for section in reply.sections:
            self._regroup_by_ids(section)
        self._old = {id: sources.citable(home)[id] for id, home in sources.entry_id_of.items()}
        self._original_ids = self._pair_entries()
        self._require_same_resume()
        if not (has_ending := self._remove_remarks() or has_ending):
            require_complete(sources, reply, self._ids, set(self._original_ids.values()))
        # A list that is cut between two items looks whole.
        self.may_end_early = not has_ending and reply.sections[-1].kind in SKILLS
        # The lines of new jobs, and others that nothing in the resume has a place for.
        self.unplaced: list[str] = []

    def draft(self) -> ResumeDraft:
        sources, order = self._sources, []
        parts: dict[str, list[DraftLine]] = defaultdict(list)
        for section, entry in all_entries(self._reply):
            entry_id_of = [self._original_ids[entry.id]] if entry.id in self._original_ids else []
            for part, line in self._place(section, entry):
                parts[part].append(line)
                entry_id_of.append(sources.entries(part)[0].id)
            order += [sources.place(id)[0].id or new_section_id(id) for id in entry_id_of[:1]]
        headings = [heading_text(entry) for _, entry in all_entries(self._reply)]
        for id, (section, entry) in sources.places.items():
            is_optional = section.kind in _OPTIONAL and not entry.heading
            if id in parts or is_optional or id in self._original_ids.values():
                # The reply's headings are not used, so what it moved into one must stay.
                parts[id] += [
                    DraftLine(text=line.text, source_ids=[line.id])
                    for line in entry.body
                    if not sources.is_experience(id)
                    if any(share_in(line.text, at) >= _SAID_IN_A_HEADING for at in headings)
                    if all(share_in(line.text, at.text) < _SAID_IN_A_HEADING for at in parts[id])
                ]
        entries = [DraftEntry(entry_id=part, lines=lines) for part, lines in parts.items()]
        return ResumeDraft(headline=self._headline(), entries=entries, section_order=order)

    def _place(self, section: Section, entry: Entry) -> Iterator[tuple[str, DraftLine]]:
        """Each line with the part of the original that it is written for."""
        sources, lines = self._sources, [line for line in entry.body if line.text.strip()]
        if section.kind in SUMMARY:
            yield from ((SUMMARY_PART, DraftLine(text=line.text)) for line in lines)
        elif sources.is_skills(section) and not sources.has_skill_headings:
            yield from ((SKILLS_PART, DraftLine(text=at)) for at in self._lists(entry, lines))
        else:
            original_id = self._original_ids.get(entry.id, "")
            if not original_id and section.kind in EXPERIENCE and entry.period.text:
                self.unplaced.append(heading_text(entry))
            for line in lines:
                # Remarks under a heading of their own quote the lines that they are about.
                is_remark = section.kind == SectionKind.SECTION_KIND_OTHER
                if part := self._part_for(line, original_id, is_remark=is_remark):
                    yield part, DraftLine(text=line.text, source_ids=self._ids[line.id])
                elif not is_remark:
                    self.unplaced.append(line.text)

    def _lists(self, entry: Entry, lines: list[Line]) -> list[str]:
        """A subheading, or a table's first cell, becomes a label."""
        say, texts = self._sources.working.phrases.say, [line.text for line in lines]
        if label := heading_text(entry).rstrip(":："):
            items = say("grammar.comma").join(texts)
            return [say("grammar.labelled", label=label, items=items) if items else label]
        listings = ((text, split_list(text)) for text in texts)
        return [
            say("grammar.labelled", label=at.label, items=text[at.items[0].start :])
            if at.label and at.items
            else text
            for text, at in listings
        ]

    def _part_for(self, line: Line, original_id: str, *, is_remark: bool) -> str:
        """Its own entry, unless it rewords a line of an entry that the reply does not have."""
        sources, (id, score) = self._sources, self._nearest(line.text)
        cited = [at for at in self._ids[line.id] if at in self._old]
        if original_id and (
            any(sources.entry_id_of[at] == original_id for at in cited)
            or max(similarities(line.text, list(sources.citable(original_id).values())), default=0)
            >= min(score, REWORDED)
        ):
            return original_id
        if cited or score >= REWORDED:
            home = sources.entry_id_of[cited[0] if cited else id]
            part = sources.part_of(*sources.place(home))
            is_taken = home in self._original_ids.values() and (bool(original_id) or is_remark)
            if not is_taken and part != SUMMARY_PART:
                return part
        return original_id

    def _nearest(self, text: str) -> tuple[str, float]:
        scores = similarities(text, list(self._old.values()))
        return max(zip(self._old, scores, strict=True), key=lambda at: at[1], default=("", 0))

    def _regroup_by_ids(self, section: Section) -> None:
        """Text that was copied from a page has no marks, but its ids still tell the headings."""
        entries: list[Entry] = []
        for entry in section.entries:
            entries.append(deepcopy(entry))
            del entries[-1].body[:]
            for line in entry.body:
                ids = self._ids[line.id]
                if len(ids) == 1 and self._sources.places.get(ids[0], (None, Entry()))[1].heading:
                    entries.append(Entry(id=f"{line.id}-entry", heading=[line]))
                else:
                    entries[-1].body.append(line)
        del section.entries[:]
        section.entries.extend(entries)

    def _pair_entries(self) -> dict[str, str]:
        """For each of the reply's jobs, projects and degrees, the id of the original's."""
        olds = [entry for _, entry in self._sources.places.values() if entry.heading]
        news = [
            entry
            for section, entry in all_entries(self._reply)
            if entry.heading and not self._sources.is_skills(section)
        ]
        pairs = [(self._likeness(new, old), new.id, old.id) for new in news for old in olds]
        original_ids: dict[str, str] = {}
        for likeness, new_id, old_id in sorted(pairs, key=lambda pair: -pair[0]):
            if (
                likeness >= _SAME_ENTRY
                and new_id not in original_ids
                and old_id not in original_ids.values()
            ):
                original_ids[new_id] = old_id
        return original_ids

    def _likeness(self, new: Entry, old: Entry) -> float:
        one, other = heading_text(new), heading_text(old)
        likeness = (share_in(one, other) + share_in(other, one)) / 2
        if new.body and old.body:
            one, other = (" ".join(line.text for line in at.body) for at in (new, old))
            likeness = (likeness + share_in(one, other)) / 2
        is_named = any(old.id in self._ids[line.id] for line in new.heading)
        has_its_dates = bool(old.period.start) and new.period.start == old.period.start
        return likeness * (1 + is_named + has_its_dates)

    def _require_same_resume(self) -> None:
        entries = list(all_entries(self._reply))
        lines = [line for at, entry in entries if at.kind in EXPERIENCE for line in entry.body]
        lines = lines or [line for _, entry in entries for line in entry.body]
        whole = " ".join(each.text for each in self._sources.everything)
        known = [
            self._nearest(line.text)[1] >= REWORDED or share_in(line.text, whole) > REWORDED
            for line in lines
        ]
        if sum(known) <= _SAME_RESUME * len(lines):
            message = (
                "That is not a rewrite of this run's resume, so nothing was changed. "
                "Paste the chat's whole reply to this run's prompt."
            )
            raise TailorbirdError(Reason.DRAFT_MISMATCH, message)

    def _remove_remarks(self) -> bool:
        """Remove closing remarks that were read into the last entry. True if there were any."""
        section, entry = list(all_entries(self._reply))[-1]
        is_skills = self._sources.is_skills(section)

        def is_resume(line: Line) -> bool:
            if line.marker and line.marker == entry.body[0].marker:
                return True
            is_list = is_skills and is_list_of_skills(line.text)
            is_list = is_list and not line.text.endswith((":", "：", "!", "！", "?", "？"))
            return is_list or self._nearest(line.text)[1] >= REWORDED

        kept = len(list(takewhile(is_resume, entry.body)))
        has_remarks = any(len(analyse(line.text).words) > 3 for line in entry.body[kept:])
        is_unknown = section.kind == SectionKind.SECTION_KIND_OTHER and not any(
            self._nearest(line.text)[1] >= REWORDED for line in [*entry.heading, *entry.body]
        )
        if has_remarks and section.kind not in SUMMARY:
            del entry.body[kept:]
            return True
        return is_unknown and bool(entry.body)

    def _headline(self) -> str:
        """The lines of the header that are neither the name nor a contact detail."""
        person, original = self._reply.person, self._sources.working.original.person
        values = {detail.value for detail in original.details}
        details = {
            detail.line_id
            for detail in person.details
            if detail.kind in _CONTACTS or detail.value in values
        }
        name = original.name and person.name
        texts = [
            line.text.replace("\t", " | ")
            for line in self._reply.header
            if line.id not in details and "[" not in line.text and line.text.strip()
            if not any(at and fold(at) in fold(line.text) for at in (original.name, name))
        ]
        headline = " | ".join(texts)
        return headline if len(headline) <= _LONGEST_HEADLINE else person.headline
