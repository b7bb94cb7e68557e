"""The resume being tailored, with its edits so far, and the checking of a rule's changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.edit_pb2 import Answer, Decision, Edit, EditKind, Edits, Finding, Verdict
from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird.v1.match_pb2 import Proof
from tailorbird.v1.progress_pb2 import Maker
from tailorbird.v1.resume_pb2 import Entry, Line, Section, SectionKind
from tailorbird.v1.rewriter_pb2 import Tailoring
from tailorbird_common.caching import cached_property
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold
from tailorbird_common.observability.tracing import current_span_id
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEW_SKILLS_ID,
    NEW_SUMMARY_ID,
    SECTIONS_ID,
    applied_edits,
    edit_entry,
    edit_target,
    expand_merges,
    final_text,
    latest_edits,
    unconfirmed_edits,
)
from tailorbird_common.resume.references import last_item_id
from tailorbird_common.resume.walk import all_entries, all_lines, entry_label
from tailorbird_rewriter.editing.answers import ReadAnswer, read_answers
from tailorbird_rewriter.editing.keywords import Keyword, is_plain_word, keywords_of, name_of
from tailorbird_rewriter.editing.phrases import Phrases, has_outcome, shortened
from tailorbird_rewriter.facts import OVERVIEWS, check_lookups, heading_of, verdict_of

SUMMARY = (SectionKind.SECTION_KIND_SUMMARY,)
SKILLS = (SectionKind.SECTION_KIND_SKILLS,)
CERTIFICATES = (SectionKind.SECTION_KIND_CERTIFICATES,)
JOBS = (SectionKind.SECTION_KIND_WORK,)

_OBSOLETE = (Verdict.VERDICT_RETRACTED, Verdict.VERDICT_SUPERSEDED)
_MOST_NAMED = 3
_OUTCOME_BONUS = 0.25


@dataclass(frozen=True)
class Change:
    """What a rule would like to do, not yet checked.

    It gives a line new `text`, or an entry a new `order`, or with neither it leaves a line out.
    An item's text is added to the line, which gets the `label` if it is new.
    """

    rule: str
    entry_id: str
    why: str
    line_id: str = ""
    text: str = ""
    requirement_ids: Sequence[str] = ()
    order: Sequence[str] = ()
    how: str = ""
    maker: Maker.ValueType = Maker.MAKER_CODE
    evidence: Sequence[str] = ()
    answer: Answer | None = None
    is_offer: bool = False
    is_item: bool = False
    # The line that a new one follows, if not the entry's last. An empty id puts it first.
    after_line_id: str | None = None
    label: str = ""
    # The items of the list that a new one goes before.
    later_items: Sequence[str] = ()
    # The profile's fact, if the user has confirmed this item in another application.
    confirmed: Answer | None = None


class WorkingCopy:
    """The original with the edits so far; `made` holds those of this call.

    With a `focus`, the rules change only that entry.
    """

    def __init__(self, tailoring: Tailoring, focus: str = "") -> None:
        self.tailoring, self._focus = tailoring, {focus} - {""}
        self.original = tailoring.resume
        self.match = tailoring.match
        self.today = date.fromisoformat(tailoring.today) if tailoring.today else date.today()
        self.language = "zh" if self.original.language == "zh" else "en"
        self.phrases = Phrases(self.language)
        self.requirements = {each.id: each for each in tailoring.job.requirements}
        self.original_text = {line.id: line.text for line in all_lines(self.original)}
        self.text = dict(self.original_text)
        self.made: list[Edit] = []
        self._changed: dict[int, Edit] = {}
        self._originals = {entry.id: (at, entry) for at, entry in all_entries(self.original)}
        self._entry_id_of = {
            line.id: at.id for _, at in self._originals.values() for line in at.body
        }
        self._unconfirmed: set[tuple[str, str]] = set()
        self._places = dict(self._originals)
        self._edits: dict[str, list[Edit]] = defaultdict(list)
        self._latest: dict[tuple[str, str], Edit] = {}
        # A changed answer starts afresh, as if the earlier one had made nothing.
        self._earlier = [e for e in tailoring.edits if e.verdict not in _OBSOLETE]
        for edit in self._earlier:
            self._edits[edit.entry_id].append(edit)
        self._refresh(self._earlier)

    @property
    def edits(self) -> list[Edit]:
        return [*self._earlier, *self.made]

    def result(self) -> Edits:
        """The earlier edits that have changed, and then the new ones."""
        return Edits(edits=[*self._changed.values(), *self.made])

    def is_in_focus(self, entry_id: str) -> bool:
        return not self._focus or entry_id in self._focus

    def focus_on_overviews(self) -> None:
        """The summary and the skills are written in one call."""
        ids = {at.id for at in self.entries(OVERVIEWS)} - set(self.tailoring.plan.entries)
        self._focus = {NEW_SUMMARY_ID, NEW_SKILLS_ID, *ids}

    def is_drafted(self, entry_id: str) -> bool:
        """Whether a model or a chat has rewritten the entry, which the rules then leave alone."""
        return any(
            edit.maker == Maker.MAKER_MODEL and not edit.HasField("answer")
            for edit in latest_edits(self.edits_of(entry_id))
        )

    @cached_property
    def keywords(self) -> list[Keyword]:
        return keywords_of(self.tailoring.job, self.language)

    @cached_property
    def answers(self) -> list[ReadAnswer]:
        """It may call the entailment model, so keep it off the event loop."""
        return list(read_answers(self.tailoring, self.language))

    def entries(self, kinds: Sequence[SectionKind.ValueType]) -> list[Entry]:
        return [entry for section, entry in self._places.values() if section.kind in kinds]

    def editable(self, kinds: Sequence[SectionKind.ValueType]) -> list[Entry]:
        if not self._focus:
            return self.entries(kinds)
        places = map(self.place, sorted(self._focus))
        return [entry for section, entry in places if section.kind in kinds]

    def lines(self, kinds: Sequence[SectionKind.ValueType]) -> Iterator[tuple[Entry, Line]]:
        return ((entry, line) for entry in self.entries(kinds) for line in entry.body)

    def place(self, entry_id: str) -> tuple[Section, Entry]:
        """An entry and its section; empty ones for a summary or skills that the resume lacks."""
        if entry_id in self._places:
            return self._places[entry_id]
        if entry_id not in (NEW_SUMMARY_ID, NEW_SKILLS_ID):
            raise TailorbirdError(Reason.NOT_FOUND, "The resume has no entry with that id.")
        kind, name = (SUMMARY, "summary") if entry_id == NEW_SUMMARY_ID else (SKILLS, "skills")
        title = self.phrases.say(f"titles.{name}")
        if all(s.title.text.isupper() for s in self.original.sections if s.title.text):
            title = title.upper()
        return Section(kind=kind[0], title=Line(text=title)), Entry(id=entry_id)

    def edits_of(self, entry_id: str) -> list[Edit]:
        return self._edits.get(entry_id, [])

    def label(self, entry_id: str) -> str:
        return entry_label(*self.place(entry_id))

    def where(self, entry_id: str, line_id: str) -> str:
        label, text = self.label(entry_id), self.original_text.get(line_id)
        return self.phrases.say("where.line", entry=label, line=shortened(text)) if text else label

    def name_of(self, requirement_id: str) -> str:
        return name_of(self.requirements[requirement_id], self.tailoring.job, self.language)

    @cached_property
    def proofs(self) -> list[Proof]:
        """What the resume itself shows. A yes to a perhaps moves the score, and makes no edit."""
        return [proof for proof in self.match.matched if not proof.confirmed]

    def proved_by(self, line: Line) -> dict[str, str]:
        """The first few skills that the line names and the scorer found it to prove, by id."""
        ids = {proof.requirement_id for proof in self.proofs if proof.line_id == line.id}
        named = {at.term for at in analyse(line.text).terms if not is_plain_word(at)}
        proved = [at for at in self.keywords if at.requirement_id in ids and at.term in named]
        return {each.requirement_id: each.name for each in proved[:_MOST_NAMED]}

    def relevance(self, line: Line) -> float:
        return self.match.relevance.get(line.id, 0.0)

    def worth(self, line: Line) -> float:
        """Its relevance, and more if it gives a measured result."""
        return self.relevance(line) + _OUTCOME_BONUS * has_outcome(line.text)

    def points(self, requirement_ids: Iterable[str]) -> float:
        """What a better proof of these requirements, or a first one, would add."""
        return sum(self._points_at_stake.get(id, 0.0) for id in set(requirement_ids))

    @cached_property
    def _points_at_stake(self) -> dict[str, float]:
        stakes = {proof.requirement_id: proof.points_at_stake for proof in self.match.matched}
        return stakes | {gap.requirement_id: gap.points_at_stake for gap in self.match.gaps}

    def item_edit(self, name: str) -> Edit | None:
        """The latest edit that adds this skill to a list, whatever became of it."""
        items = (edit for edit in reversed(self.edits) if edit.kind == EditKind.EDIT_KIND_ADD_ITEM)
        return next((edit for edit in items if fold(edit.after) == fold(name)), None)

    def is_settled(self, piece: tuple[str, str]) -> bool:
        """Whether the user has decided on this piece's edit, or has been asked to."""
        edit = self._latest.get(piece)
        return piece in self._unconfirmed or (edit is not None and bool(edit.decision))

    def attempt(self, change: Change) -> bool:
        """Make a rule's change if it is new, is not the user's to make, and passes the check."""
        if change.text and change.text == self.text.get(change.line_id):
            return False
        [edit] = self.check([change])
        piece = edit_target(edit)
        tried = (other for other in self.edits_of(edit.entry_id) if edit_target(other) == piece)
        if edit.findings or self.is_settled(piece) or any(_repeats(edit, each) for each in tried):
            return False
        if earlier := self._latest.get(piece):
            if earlier.maker != Maker.MAKER_CODE:
                return False
            _merge_reasons(edit, earlier)
            if any(other is earlier for other in self.made):
                self.made.remove(earlier)
                self._edits[edit.entry_id].remove(earlier)
        self.record(edit)
        return True

    def check(self, changes: Sequence[Change]) -> list[Edit]:
        """The changes as edits with their verdicts. They write no prose, so they need no model."""
        edits = list(map(self._as_edit, changes))
        for change, edit in zip(changes, edits, strict=True):
            if change.text and not change.is_offer:
                source = Source(edit.before, heading_of(self.place(edit.entry_id)[1]))
                evidence = list(map(Source, change.evidence))
                edit.findings.extend(check_lookups(source, edit.after, evidence))
            edit.verdict = Verdict.VERDICT_OFFERED if change.is_offer else verdict_of(edit.findings)
        return edits

    def _as_edit(self, change: Change) -> Edit:
        edit = Edit(
            kind=EditKind.EDIT_KIND_REPLACE,
            entry_id=change.entry_id,
            line_id=change.line_id,
            before=self.original_text.get(change.line_id, ""),
            after=change.text,
            order=change.order,
            reason=change.why,
            requirement_ids=change.requirement_ids,
            evidence=change.evidence,
            answer=change.answer,
            section_title=change.label,
            later_items=change.later_items,
            rule=change.rule,
            maker=change.maker,
            span_id=current_span_id(),
        )
        if not change.text:
            edit.kind = EditKind.EDIT_KIND_REORDER if change.order else EditKind.EDIT_KIND_LEAVE_OUT
        elif change.line_id not in self.original_text:
            self._place_new_line(edit)
            if change.after_line_id is not None:
                edit.after_line_id = change.after_line_id
        if change.is_item:
            edit.kind, edit.before = EditKind.EDIT_KIND_ADD_ITEM, ""
        if fact := change.confirmed:
            edit.fact_id, edit.decision = fact.question.id, Decision.DECISION_ACCEPTED
            if fact.text != fact.choice:
                edit.decision, edit.typed_text = Decision.DECISION_RETYPED, fact.text
            edit.evidence.append(final_text(edit))
        return edit

    def facts_in(self, answer: ReadAnswer, line_id: str = "") -> list[str]:
        """What a yes lets a line say. A bare figure counts only for the line that it is about."""
        if not answer.skill:
            return [answer.words] if answer.line_id == line_id else []
        words = [answer.words] if answer.says_more_than_yes else []
        key = "grammar.holds" if self.is_licence(answer) else "grammar.confirmed"
        return [self.phrases.say(key, term=answer.skill), *words]

    def is_licence(self, answer: ReadAnswer) -> bool:
        asked = self.requirements.get(answer.requirement_id)
        return asked is not None and asked.kind == RequirementKind.REQUIREMENT_KIND_LICENCE

    def record(self, *edits: Edit) -> None:
        for edit in edits:
            self.made.append(edit)
            self._edits[edit.entry_id].append(edit)
        self._refresh(edits)

    def set_findings(self, edit: Edit, findings: Iterable[Finding]) -> None:
        kept = Edit(findings=findings).findings
        del edit.findings[:]
        edit.findings.extend(kept)
        edit.verdict = verdict_of(kept)
        self._note_change(edit)

    def move_item(self, edit: Edit, line_id: str, label: str, later_items: Sequence[str]) -> None:
        edit.line_id, edit.later_items[:] = line_id, later_items
        if edit.entry_id != NEW_SKILLS_ID:
            edit.section_title = label
        self._note_change(edit)

    def supersede(self, edit: Edit) -> None:
        edit.verdict, edit.decision = Verdict.VERDICT_SUPERSEDED, Decision.DECISION_UNSPECIFIED
        self._note_change(edit)
        for edits in (self._earlier, self._edits[edit.entry_id]):
            edits[:] = [other for other in edits if other is not edit]

    def _note_change(self, edit: Edit) -> None:
        if not any(edit is other for other in self.made):
            self._changed[id(edit)] = edit
        self._refresh([edit])

    def _refresh(self, changed: Sequence[Edit]) -> None:
        """Make afresh the entries that these edits touch."""
        ids = {edit.entry_id for edit in changed} - {HEADLINE_ID, SECTIONS_ID}
        ids |= {
            self._entry_id_of[id]
            for edit in changed
            for id in edit.merged_line_ids
            if id in self._entry_id_of
        }
        merges = [edit for edit in self.edits if edit.merged_line_ids]
        simple = expand_merges(self.original, self.edits) if merges else None
        for entry_id in sorted(ids):
            edits = self._edits[entry_id]
            live = applied_edits(edits) if simple is None else simple
            self._remake(entry_id, [edit for edit in live if edit.entry_id == entry_id])
            for edit in edits:
                self._latest.pop(edit_target(edit), None)
                self._unconfirmed.discard(edit_target(edit))
            self._unconfirmed.update(map(edit_target, unconfirmed_edits(edits)))
            self._latest |= {edit_target(edit): edit for edit in latest_edits(edits)}

    def _remake(self, entry_id: str, live: list[Edit]) -> None:
        (section, old), entry = self.place(entry_id), Entry(id=entry_id)
        if entry_id in self._originals:
            entry.CopyFrom(self._originals[entry_id][1])
        # Added items are applied after any rewording of their line, so they are skipped here.
        edit_entry(entry, [edit for edit in live if edit.kind != EditKind.EDIT_KIND_ADD_ITEM])
        for line in old.body:
            del self.text[line.id]
        self.text |= {line.id: line.text for line in entry.body}
        if entry.body or entry_id in self._places:
            self._places[entry_id] = section, entry

    def _place_new_line(self, edit: Edit) -> None:
        """It goes after the entry's own lines."""
        edit.kind = EditKind.EDIT_KIND_INSERT
        section, entry = self.place(edit.entry_id)
        edit.after_line_id = last_item_id(at for at in entry.body if at.id in self.original_text)
        if entry.id in (NEW_SUMMARY_ID, NEW_SKILLS_ID):
            edit.section_title = section.title.text


def _repeats(edit: Edit, earlier: Edit) -> bool:
    return edit.after == earlier.after and edit.order == earlier.order


def _merge_reasons(edit: Edit, earlier: Edit) -> None:
    """A rule changes the line as it stands, so its edit needs the earlier one's reasons too."""
    is_said = edit.reason in earlier.reason
    edit.reason = earlier.reason if is_said else f"{earlier.reason} {edit.reason}"
    edit.rule = "+".join(dict.fromkeys([*earlier.rule.split("+"), edit.rule]))
    edit.requirement_ids[:] = dict.fromkeys([*earlier.requirement_ids, *edit.requirement_ids])
