"""Turns a checked draft into edits, each of which is one decision."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from tailorbird.v1.edit_pb2 import Decision, Edit, EditKind, Verdict
from tailorbird.v1.progress_pb2 import Maker
from tailorbird.v1.resume_pb2 import Line, SectionKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.dates import find_period
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import fold
from tailorbird_common.observability.tracing import current_span_id
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEW_SKILLS_ID,
    NEW_SUMMARY_ID,
    SECTIONS_ID,
    apply_edits,
    awaiting_confirmation,
    new_section_id,
)
from tailorbird_common.resume.person_labels import field_labelled
from tailorbird_rewriter.drafting.briefing import sections
from tailorbird_rewriter.drafting.checking import CheckedLine, check_lines, is_objective
from tailorbird_rewriter.drafting.placement import Placed, place_lines
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources
from tailorbird_rewriter.drafting.splits import mark_splits, rejoin_splits, words_left_over
from tailorbird_rewriter.editing.answers import short_hash
from tailorbird_rewriter.editing.keywords import keywords_in
from tailorbird_rewriter.editing.offers import CONFIRMED_RULE
from tailorbird_rewriter.editing.phrases import split_stop
from tailorbird_rewriter.editing.working_copy import SUMMARY
from tailorbird_rewriter.facts import finding

_MOST_NAMED = 3
_ONLY_REWORDED = 0.6
_LINE_ID_CHARACTERS = 6
_CREDENTIALS = (TermKind.LICENCE, TermKind.DEGREE)


def names_credential(text: str) -> bool:
    return any(at.term.kind in _CREDENTIALS for at in analyse(text).terms)


def _punctuated(lines: Sequence[CheckedLine], old: Sequence[Line]) -> list[CheckedLine]:
    """End them as most of the entry's old lines end, since some of those stay among them."""
    stops = Counter(split_stop(line.text)[1][-1:] for line in old)
    stop = max(stops, key=stops.__getitem__, default="")
    last = {";": ".", "；": "。"}.get(stop, stop)
    return [
        line
        if line.text.endswith((":", "：", "etc.", "Inc.", "Ltd.")) or "\t" in line.text
        else replace(line, text=split_stop(line.text)[0] + (last if line is lines[-1] else stop))
        for line in lines
    ]


class Changes:
    """Makes the edits of one draft. With a `why`, that is the reason for all of them."""

    def __init__(self, sources: Sources, why: str = "") -> None:
        self._sources, self._working, self._why = sources, sources.working, why
        # The lines that would have reworded or moved one that the user typed or confirmed.
        self.overruled: list[str] = []

    def supersede(self, entry_ids: Iterable[str]) -> None:
        """Supersede these entries' earlier edits, except those that the user made or decided on."""
        own = list(self._sources.own.values())
        for edit in [edit for id in entry_ids for edit in self._working.edits_of(id)]:
            is_item = edit.kind == EditKind.EDIT_KIND_ADD_ITEM or edit.rule == CONFIRMED_RULE
            is_decided_item = is_item and edit.decision == (
                Decision.DECISION_REJECTED
                if edit.verdict == Verdict.VERDICT_SUPPORTED
                else Decision.DECISION_ACCEPTED
            )
            is_declined = edit.verdict == Verdict.VERDICT_OFFERED and bool(edit.decision)
            if not (edit in own or is_decided_item or is_declined or edit.fact_id):
                self._working.supersede(edit)

    def supersede_profile_lines(self, edits: Sequence[Edit]) -> None:
        """Supersede each line from the profile that one of these edits rewords."""
        for drawn in [at for at in self._working.edits if at.fact_id in self._sources.facts]:
            here = [edit for edit in edits if edit.entry_id == drawn.entry_id and edit.after]
            citing = [edit for edit in here if drawn.after in edit.evidence]
            if any(edit.verdict == Verdict.VERDICT_SUPPORTED for edit in citing):
                self._working.supersede(drawn)
            elif held := [edit for edit in citing if edit.kind == EditKind.EDIT_KIND_INSERT]:
                # With one id, the profile's line stays until the held edit is confirmed.
                held[0].line_id = drawn.line_id

    def of_part(self, part: str, lines: Sequence[CheckedLine]) -> list[Edit]:
        sources, entry = self._sources, self._sources.entries(part)[0]
        if sources.is_experience(entry.id):
            others = [line for _, at in sources.places.values() if at.heading for line in at.body]
            lines = rejoin_splits(sources, part, _punctuated(lines, entry.body or others))
        placed = place_lines(sources, part, lines)
        self.overruled += [at.line.text for at in placed if at.is_overruled]
        edits = self._of_changed_lines(part, [at for at in placed if at.is_change])
        kept = {*sources.own, *(id for at in placed for id in (at.target, *at.merged))}
        edits += [
            self._edit("dropped", EditKind.EDIT_KIND_LEAVE_OUT, sources.entry_id_of[line.id], line)
            for line in sources.lines(part)
            if line.id not in kept and not self._must_stay(part, line)
        ]
        order = [at.target for at in placed if at.target in self._working.original_text]
        if order != [line.id for line in entry.body if line.id in order]:
            edits.append(self._reordering("reordered", entry.id, order))
        return edits

    def _of_changed_lines(self, part: str, changed: Sequence[Placed]) -> list[Edit]:
        """Before a held line's edit comes the one that applies meanwhile, if there is one."""
        left_over = dict(words_left_over(self._sources, part, changed))
        edits: list[Edit] = []
        made = []
        for at in changed:
            edit = self.of_line(at.line, at.target, at.merged, at.after_id)
            if part == SUMMARY_PART:
                sentences = [each.text for each in analyse(edit.after).sentences]
                space = self._working.phrases.say("grammar.space")
                edits += self._supported_part_of(edit, sentences, space)
            elif text := left_over.get(at):
                edits.append(self._stand_in(edit, text))
                made.append((replace(at.line, text=text, findings=[]), edits[-1]))
            edits.append(edit)
            made.append((at.line, edit))
        mark_splits(self._sources, part, made)
        return edits

    def of_line(
        self, line: CheckedLine, target: str = "", merged: Sequence[str] = (), after_id: str = ""
    ) -> Edit:
        """With no target it is a new line, after the line of that id."""
        working = self._working
        edit = self._edit("model", EditKind.EDIT_KIND_INSERT, line.entry_id)
        edit.line_id = target or self.new_id(line.entry_id, line.text)
        edit.before, edit.after = working.original_text.get(target, ""), line.text
        edit.merged_line_ids.extend(merged)
        if own := self._sources.own.get(target):
            edit.merged_line_ids.extend(own.merged_line_ids)
            after_id = own.after_line_id
        if target in working.original_text:
            edit.kind = EditKind.EDIT_KIND_REPLACE
        else:
            edit.after_line_id = after_id
        if line.entry_id in (NEW_SUMMARY_ID, NEW_SKILLS_ID):
            edit.section_title = working.place(line.entry_id)[0].title.text
        elif line.entry_id != HEADLINE_ID:
            edit.section_title = self._summary_title(line)
        texts = [*line.evidence, *(working.original_text[id] for id in merged)]
        edit.evidence.extend(text for text in dict.fromkeys(texts) if text != edit.before)
        edit.findings.extend(line.findings)
        if line.findings and self._is_summary_or_headline(line.entry_id):
            edit.findings.append(finding("read_whole", ""))
        edit.verdict = line.verdict
        # A line that rests on an answer goes when that answer changes.
        facts = (fact for fact in self._sources.facts.values() if fact.text in line.evidence)
        if fact := next((fact for fact in facts if not fact.answer.is_fact), None):
            edit.answer.CopyFrom(fact.answer)
        self._explain(edit)
        return edit

    def _is_summary_or_headline(self, entry_id: str) -> bool:
        return entry_id == HEADLINE_ID or self._sources.place(entry_id)[0].kind in SUMMARY

    def _explain(self, edit: Edit) -> None:
        phrases, shown = self._working.phrases, keywords_in(edit.after, self._working.keywords)
        edit.requirement_ids[:] = [each.requirement_id for each in shown]
        named = {mention.term for mention in analyse(edit.after).terms}
        edit.reason = self._why or phrases.say("why.model")
        if names := [each.name for each in shown if each.term in named][:_MOST_NAMED]:
            edit.reason = self._why or phrases.say("why.model_for", terms=phrases.series(names))
        if edit.section_title and edit.entry_id in self._sources.places:
            retitled = phrases.say("why.retitled", title=edit.section_title)
            edit.reason += phrases.say("grammar.space") + retitled

    def _summary_title(self, line: CheckedLine) -> str:
        """The plain title, if the line is a new summary under one such as "Objective"."""
        (section, entry), phrases = self._sources.place(line.entry_id), self._working.phrases
        old, was = section.title.text, " ".join(at.text for at in entry.body)
        unfit = [*phrases.words("objective_titles"), *phrases.words("appraisal_titles")]
        if (
            self._sources.part_of(section, entry) != SUMMARY_PART
            or section.title.text_as_read
            or not any(word in fold(old) for word in unfit)
            or share_in(line.text, was) >= _ONLY_REWORDED
            or any(re.search(aim, fold(line.text)) for aim in phrases.words("objectives"))
        ):
            return ""
        title = phrases.say("titles.summary") + old.removeprefix(old.rstrip(" :："))
        return title.upper() if old.isupper() else title

    def of_headline(self, line: CheckedLine) -> list[Edit]:
        resume = self._working.original
        old, edit = resume.person.headline, self.of_line(line, after_id=self._name_line_id())
        edit.line_id = HEADLINE_ID
        holder = next((at for at in reversed(resume.header) if old and old in at.text), None)
        # A credential after the name, such as "RN", is not replaced.
        if holder and not (holder.id == self._name_line_id() and names_credential(old)):
            edit.kind, edit.line_id, edit.before = EditKind.EDIT_KIND_REPLACE, holder.id, old
            edit.after_line_id = ""
            lead = holder.text.rpartition(old)[0].rstrip()
            # In a form, the label has the cell before it.
            is_labelled = (
                lead.endswith((":", "：")) or field_labelled(lead.split("\t")[-1]) == "headline"
            )
            if is_labelled and is_objective(self._sources, line.text):
                edit.after = line.text.replace("：", ":").partition(":")[2].strip()
        if edit.after == self._sources.resume.person.headline:
            return []
        pieces = [each.strip() for each in edit.after.replace("｜", "|").split("|")]
        bar = "｜" if "｜" in edit.after else " | "
        return [*self._supported_part_of(edit, pieces, bar), edit]

    def of_sections(self, order: Sequence[str]) -> list[Edit]:
        working = self._working
        ids = [section.id for section in apply_edits(working.original, working.edits).sections]
        # A summary that is held has its place, should the user confirm it.
        held = {new_section_id(edit.entry_id) for edit in awaiting_confirmation(working.edits)}
        ids = [at.id for at in sections(self._sources) if at.id in ids or at.id in held]
        order = [id for id in dict.fromkeys(order) if id in ids]
        is_new = order != [id for id in ids if id in order]
        return [self._reordering("sections", SECTIONS_ID, order)] if is_new else []

    @staticmethod
    def new_id(entry_id: str, text: str) -> str:
        return f"{entry_id}-{short_hash(text)[:_LINE_ID_CHARACTERS]}"

    def _stand_in(self, held: Edit, text: str) -> Edit:
        edit = deepcopy(held)
        edit.after, edit.verdict = text, Verdict.VERDICT_SUPPORTED
        edit.reason = self._working.phrases.say("why.stand_in")
        del edit.findings[:], edit.merged_line_ids[:]
        return edit

    def _supported_part_of(
        self, edit: Edit, pieces: Sequence[str], separator: str
    ) -> Iterator[Edit]:
        """A summary or a headline without its later pieces that are held, to apply meanwhile."""
        fewest = 1 if edit.entry_id == HEADLINE_ID else 2
        marked = [each.span for each in edit.findings if each.span]
        supported = [at for at in pieces if not any(span in at for span in marked)]
        if fewest <= len(supported) < len(pieces) and supported[0] == pieces[0]:
            text = separator.join(supported)
            if text != edit.before and len(self._words_lost(edit, text)) < fewest:
                yield from self.reworded(edit, text)

    def _words_lost(self, edit: Edit, text: str) -> frozenset[str]:
        """The old words that the edit keeps, and that the resume would lack with this text."""
        texts = {at.id: at.text for _, entry in self._sources.places.values() for at in entry.body}
        old = [texts.pop(id, "") for id in (edit.line_id, *edit.merged_line_ids)]
        kept = analyse(" ".join([edit.before, *old])).stems & analyse(edit.after).stems
        return kept.difference(*(analyse(at).stems for at in (text, *texts.values())))

    def reworded(self, edit: Edit, text: str, *, may_doubt: bool = False) -> Iterator[Edit]:
        """The same edit with another text, if the check supports that, or at most doubts it."""
        evidence = [each for each in (edit.before, *edit.evidence) if each]
        line = CheckedLine(edit.entry_id, text, evidence=evidence)
        check_lines(self._sources, [line])
        is_kept = not line.findings or (may_doubt and line.verdict == Verdict.VERDICT_DOUBTFUL)
        if text and text != edit.after and is_kept:
            new = deepcopy(edit)
            new.id, new.after, new.verdict = "", text, line.verdict
            del new.findings[:], new.clearing_quotes[:]
            new.findings.extend(line.findings)
            self._explain(new)
            yield new

    def _must_stay(self, part: str, line: Line) -> bool:
        """A licence, a degree, or a job's heading that was read as one of the lines above it."""
        home = self._sources.entry_id_of[line.id]
        kind = self._sources.place(home)[0].kind
        if self._sources.is_experience(home):
            period = None if line.marker else find_period(line.text)
            return period is not None and bool(period.start) and not split_stop(line.text)[1]
        is_rewritten_whole = part in (SUMMARY_PART, SKILLS_PART)
        is_held = kind == SectionKind.SECTION_KIND_CERTIFICATES or names_credential(line.text)
        return is_held and not is_rewritten_whole

    def _name_line_id(self) -> str:
        resume = self._working.original
        name = resume.person.name
        return next((line.id for line in resume.header if name and name in line.text), "")

    def _reordering(self, why: str, entry_id: str, order: Sequence[str]) -> Edit:
        edit = self._edit(why, EditKind.EDIT_KIND_REORDER, entry_id)
        edit.order.extend(order)
        return edit

    def _edit(
        self, why: str, kind: EditKind.ValueType, entry_id: str, line: Line | None = None
    ) -> Edit:
        is_overview = entry_id == SECTIONS_ID or self._sources.is_overview(entry_id)
        return Edit(
            kind=kind,
            entry_id=entry_id,
            line_id=line.id if line else "",
            before=line.text if line else "",
            reason=self._why or self._working.phrases.say(f"why.{why}"),
            rule="summary" if is_overview else "rewrite",
            maker=Maker.MAKER_MODEL,
            span_id=current_span_id(),
            verdict=Verdict.VERDICT_SUPPORTED,
        )
