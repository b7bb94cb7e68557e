"""Checks a draft, from a model, a pasted reply or an agent, and records its edits."""

from collections.abc import Iterable

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.draft_pb2 import DraftLine, ResumeDraft
from tailorbird.v1.edit_pb2 import Verdict
from tailorbird_common.resume.edits import HEADLINE_ID, SECTIONS_ID
from tailorbird_rewriter.drafting.changes import Changes
from tailorbird_rewriter.drafting.checking import CheckedLine, check_lines, plain, with_sources
from tailorbird_rewriter.drafting.skills import regroup_skills
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources

_MOST_LINES = 600


class CheckedDraft:
    """A draft whose lines have their verdicts. A refused one may be repaired before `record`."""

    def __init__(self, sources: Sources, draft: ResumeDraft, why: str = "") -> None:
        self._sources, self._draft, self._changes = sources, draft, Changes(sources, why)
        self._replaced: list[CheckedLine] = []
        written = _by_part(sources, draft)
        self._locked = {at: written.pop(at) for at in list(written) if not sources.is_writable(at)}
        self._skills = written.pop(SKILLS_PART, [])
        self.parts = {part: with_sources(sources, part, lines) for part, lines in written.items()}
        check_lines(sources, [line for lines in self.parts.values() for line in lines])

    @property
    def refused(self) -> list[tuple[str, CheckedLine]]:
        lines = ((part, line) for part, lines in self.parts.items() for line in lines)
        return [(part, line) for part, line in lines if line.verdict == Verdict.VERDICT_REFUSED]

    @property
    def overruled(self) -> list[str]:
        """Once it is recorded, the lines that were not used because the user's own words stay."""
        known = {self._sources.resume.person.headline, *self._sources.working.text.values()}
        texts = (plain(line.text) for lines in self._locked.values() for line in lines)
        return [*self._changes.overruled, *(text for text in texts if text not in known)]

    def repair(self, repairs: Iterable[tuple[str, CheckedLine, DraftLine]]) -> None:
        for part, old, written in repairs:
            for new in with_sources(self._sources, part, [written]):
                check_lines(self._sources, [new])
                self.parts[part] = [new if at is old else at for at in self.parts[part]]
                self._replaced.append(old)

    def record(self, *, supersedes_all: bool = False) -> None:
        """Its edits take the place of the earlier ones of the same entries, or of all."""
        sources, changes, working = self._sources, self._changes, self._sources.working
        parts = [*self.parts, *[SKILLS_PART] * bool(self._skills)]
        ids = [at.id for part in parts if part != HEADLINE_ID for at in sources.entries(part)]
        ids += [HEADLINE_ID] * (HEADLINE_ID in parts)
        ids += [SECTIONS_ID] * bool(self._draft.section_order)
        # A part that this draft may not write gets nothing in place of its edits, so they stay.
        locked = (at for at in (SUMMARY_PART, SKILLS_PART) if not sources.is_writable(at))
        kept = {at.id for part in locked for at in sources.entries(part)}
        every = {edit.entry_id for edit in working.edits} - kept
        changes.supersede(every if supersedes_all else ids)
        edits = []
        for line in self._replaced:
            if line.entry_id == HEADLINE_ID:
                edits += changes.of_headline(line)
            else:
                own = (id for id in line.source_ids if sources.entry_id_of.get(id) == line.entry_id)
                edits.append(changes.of_line(line, next(own, "")))
        for part, lines in self.parts.items():
            if part == HEADLINE_ID:
                edits += [edit for line in lines for edit in changes.of_headline(line)]
            else:
                edits += changes.of_part(part, lines)
        edits += regroup_skills(sources, changes, self._skills)
        changes.supersede_profile_lines(edits)
        working.record(*edits)
        working.record(*changes.of_sections(self._draft.section_order))


def limit_lines(count: int) -> None:
    if count > _MOST_LINES:
        raise TailorbirdError(Reason.BAD_REQUEST, f"A draft may have {_MOST_LINES} lines at most.")


def _by_part(sources: Sources, draft: ResumeDraft) -> dict[str, list[DraftLine]]:
    limit_lines(sum(len(entry.lines) for entry in draft.entries))
    parts = {HEADLINE_ID: [DraftLine(text=draft.headline)]} if draft.headline.strip() else {}
    for entry in draft.entries:
        part = entry.entry_id
        if part in sources.places:
            part = sources.part_of(*sources.places[part])
        elif part not in (SUMMARY_PART, SKILLS_PART):
            message = f"The draft has an entry “{part[:40]}”, and the resume has none of that id."
            raise TailorbirdError(Reason.DRAFT_MISMATCH, message)
        parts.setdefault(part, []).extend(line for line in entry.lines if line.text.strip())
    return {part: lines for part, lines in parts.items() if lines or _may_be_emptied(sources, part)}


def _may_be_emptied(sources: Sources, part: str) -> bool:
    """An empty job, summary or list of skills is more likely a mistake than intended."""
    return part not in (SUMMARY_PART, SKILLS_PART) and not sources.is_experience(part)
