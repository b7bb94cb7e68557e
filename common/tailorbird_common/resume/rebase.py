"""What becomes of a run's edits when the resume under them changes."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import date

from tailorbird.v1 import edit_pb2 as pb
from tailorbird.v1.edit_pb2 import Edit
from tailorbird.v1.resume_pb2 import Line, Resume
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NOT_ENTRIES,
    SECTIONS_ID,
    applied_edits,
    edit_target,
    latest_edits,
)
from tailorbird_common.resume.lines import ENTRY_TEXTS, pattern_of
from tailorbird_common.resume.structure import joined
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_common.resume.years import months_worked, stated_years


def superseded(edit: Edit) -> Edit:
    gone = deepcopy(edit)
    gone.verdict, gone.decision = pb.VERDICT_SUPERSEDED, pb.DECISION_UNSPECIFIED
    return gone


class Rebase:
    """What the user typed follows its line. Any other edit of a changed line is superseded."""

    def __init__(self, old: Resume, new: Resume) -> None:
        self._old, self._new = old, new
        self._old_lines = {line.id: line for line in all_lines(old)}
        self._new_lines = {line.id: line for line in all_lines(new)}
        self._entry_ids = {
            line.id: entry.id
            for _, entry in all_entries(new)
            for line in (*entry.heading, *entry.body)
        }
        self._bodies = {entry.id: [at.id for at in entry.body] for _, entry in all_entries(new)}
        self._old_entries = {entry.id: entry for _, entry in all_entries(old)}
        self._new_ids = {id: self._new_id(line) for id, line in self._old_lines.items()}
        texts = {line.text for line in self._new_lines.values()}
        # What each text that the resume no longer has became.
        self._changed_texts = {
            line.text: self._new_lines.get(self._new_ids[id], Line()).text
            for id, line in self._old_lines.items()
            if line.text not in texts
        }
        self._lost_names = list(map(pattern_of, _names(old) - _names(new)))

    def edits(self, edits: Sequence[Edit]) -> list[Edit]:
        """Each edit as it now is. If only its evidence has changed, see `needs_check`."""
        typed = {e.line_id: e for e in applied_edits(edits) if _is_typed_line(e)}
        found = [self._rebased(edit, typed) for edit in edits]
        stale = [old for old, new in zip(edits, found, strict=True) if new is None]
        # These go too, or else an older draft would apply again, or only half of a split line.
        targets = {edit_target(edit) for edit in latest_edits(edits) if edit in stale}
        splits = {edit.split_id for edit in stale} - {""}
        return [
            superseded(old)
            if new is None
            or edit_target(old) in targets
            or (old.split_id in splits and old.decision != pb.DECISION_RETYPED)
            else new
            for old, new in zip(edits, found, strict=True)
        ]

    def needs_check(self, edit: Edit) -> bool:
        """Whether it rested on another line that has changed."""
        return list(edit.evidence) != self.evidence(edit)

    def evidence(self, edit: Edit) -> list[str]:
        return list(filter(None, (self._changed_texts.get(text, text) for text in edit.evidence)))

    def is_changed(self, line_id: str) -> bool:
        was = self._old_lines.get(line_id)
        return was is not None and was.text != self._new_lines.get(line_id, Line()).text

    def _new_id(self, line: Line) -> str:
        """The id of the line that it is now, or was joined to. A new reading may number it anew."""
        now = self._new_lines.get(line.id)
        if now and (_text_as_read(now) == _text_as_read(line) or (now.added and line.added)):
            return line.id
        joined_to = (
            other.id
            for other in self._new_lines.values()
            if line.text in other.text
            and line.text not in self._old_lines.get(other.id, Line()).text
        )
        return next(joined_to, "")

    def _rebased(self, edit: Edit, typed: dict[str, Edit]) -> Edit | None:
        if edit.verdict in (pb.VERDICT_SUPERSEDED, pb.VERDICT_RETRACTED):
            return edit
        new, is_typed = deepcopy(edit), edit.decision == pb.DECISION_RETYPED
        if edit.entry_id == HEADLINE_ID:
            return self._headline(new, is_typed)
        if edit.kind == pb.EDIT_KIND_REORDER:
            return None if self._is_reordered(edit.entry_id) else edit
        new.entry_id = self._entry_of(edit)
        if not new.entry_id:
            return None
        if _is_typed_line(edit) and edit.line_id in self._old_lines:
            return self._typed_line(new, typed)
        if is_typed:
            return new
        own = [
            *([] if edit.kind == pb.EDIT_KIND_ADD_ITEM else [edit.line_id]),
            *edit.merged_line_ids,
        ]
        is_item_gone = edit.kind == pb.EDIT_KIND_ADD_ITEM and (
            edit.line_id in self._old_lines
            and edit.before not in self._new_lines.get(edit.line_id, Line()).text
        )
        is_moved = new.entry_id != edit.entry_id and (edit.merged_line_ids or edit.split_id)
        if is_item_gone or is_moved or any(map(self.is_changed, own)) or self._is_untrue(edit):
            return None
        return new

    def _entry_of(self, edit: Edit) -> str:
        """Where its line is now. A new line stays with the one that it follows."""
        if edit.line_id in self._old_lines and (
            self._new_ids[edit.line_id] or not edit.typed_text or _is_typed_line(edit)
        ):
            return self._entry_ids.get(self._new_ids[edit.line_id], "")
        if edit.entry_id in self._bodies or edit.entry_id in NOT_ENTRIES:
            is_follower = edit.after_line_id in self._entry_ids and edit.split_id
            return self._entry_ids[edit.after_line_id] if is_follower else edit.entry_id
        entry = self._old_entries.get(edit.entry_id)
        lines = [*entry.heading, *entry.body] if entry else []
        return next(filter(None, (self._entry_ids.get(self._new_ids[at.id]) for at in lines)), "")

    def _typed_line(self, edit: Edit, typed: dict[str, Edit]) -> Edit:
        was, now = self._old_lines[edit.line_id], self._new_lines[self._new_ids[edit.line_id]]
        body = self._bodies[edit.entry_id]
        if now.id not in body:
            # A heading is never rewritten, so the typed words go under it.
            edit.kind, edit.line_id, edit.before = pb.EDIT_KIND_INSERT, f"typed-{was.id}", ""
            return edit
        parts = [self._old_lines[id] for id, new_id in self._new_ids.items() if new_id == now.id]
        if parts[1:] and edit.line_id in typed:
            text = ""
            for line in parts:
                text = joined(text, typed[line.id].typed_text if line.id in typed else line.text)
            edit.typed_text = edit.after = text.strip()
        # The typed words already say what was split off.
        later = (self._new_lines[id] for id in body[body.index(now.id) + 1 :][:1])
        split = [at.id for at in later if at.id not in self._old_lines and at.text in was.text]
        merged = [id for id in edit.merged_line_ids if not self.is_changed(id)]
        edit.merged_line_ids[:] = [*merged, *split]
        edit.line_id, edit.before = now.id, now.text
        return edit

    def _headline(self, edit: Edit, is_typed: bool) -> Edit | None:
        headline = self._new.person.headline
        if not is_typed:
            is_stale = headline != self._old.person.headline or self._is_untrue(edit)
            return None if is_stale else edit
        if line := next((at for at in self._new.header if headline and headline in at.text), None):
            edit.kind, edit.line_id, edit.before = pb.EDIT_KIND_REPLACE, line.id, headline
        elif edit.line_id in self._old_lines:
            return None
        return edit

    def _is_reordered(self, id: str) -> bool:
        """Whether the user has put these in an order of their own."""
        if id == SECTIONS_ID:
            was, now = ([at.id for at in one.sections] for one in (self._old, self._new))
        elif id in self._old_entries and id in self._bodies:
            was, now = [line.id for line in self._old_entries[id].body], self._bodies[id]
        else:
            return id not in NOT_ENTRIES
        return [at for at in was if at in now] != [at for at in now if at in was]

    def _is_untrue(self, edit: Edit) -> bool:
        """Whether it brings in a name or a count of years that the resume no longer bears out."""
        if any(at.search(edit.after) and not at.search(edit.before) for at in self._lost_names):
            return True
        years = {months_worked(one, date.today()) // 12 for one in (self._old, self._new)}
        return len(years) > 1 and stated_years(edit.after) != stated_years(edit.before)


def _is_typed_line(edit: Edit) -> bool:
    return edit.decision == pb.DECISION_RETYPED and edit.kind == pb.EDIT_KIND_REPLACE


def _text_as_read(line: Line) -> str:
    return line.text_as_read or line.text


def _names(resume: Resume) -> set[str]:
    entries: Iterable[object] = [entry for _, entry in all_entries(resume)]
    names = {getattr(entry, name) for entry in entries for name in ENTRY_TEXTS}
    return {resume.person.name, resume.person.headline, *names} - {""}
