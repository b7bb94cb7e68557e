"""Turns a checked draft into edits, each of which is one decision."""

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
from tailorbird_common.observability.tracing import current_span_id
from tailorbird_common.resume.edits import (
    HEADLINE_ID,
    NEW_SKILLS_ID,
    NEW_SUMMARY_ID,
    SECTIONS_ID,
    apply_edits,
    awaiting_confirmation,
    final_text,
    new_section_id,
)
from tailorbird_common.resume.person_labels import field_labelled
from tailorbird_rewriter.drafting.briefing import sections
from tailorbird_rewriter.drafting.checking import CheckedLine, check_lines, is_objective
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources
from tailorbird_rewriter.drafting.splits import mark_splits, rejoined, words_left_over
from tailorbird_rewriter.editing.answers import short_hash
from tailorbird_rewriter.editing.keywords import keywords_in
from tailorbird_rewriter.editing.phrases import split_stop

_MOST_NAMED = 3
_SAYS_THE_SAME = 0.7
_LINE_ID_CHARACTERS = 6
_CREDENTIALS = (TermKind.LICENCE, TermKind.DEGREE)


def names_credential(text: str) -> bool:
    return any(at.term.kind in _CREDENTIALS for at in analyse(text).terms)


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
            is_item = edit.kind == EditKind.EDIT_KIND_ADD_ITEM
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
        """A line takes the place of its chief source, and its other sources go with it."""
        sources, entry = self._sources, self._sources.entries(part)[0]
        if sources.is_experience(entry.id):
            lines = self._punctuated(lines)
        free = [line.id for line in sources.lines(part) if line.id not in sources.own]
        targets = self._targets(lines, {line.id for line in entry.body})
        merged = self._merged(part, lines, [id for id in free if id not in targets.values()])
        edits: list[Edit] = []
        made: dict[int, Edit] = {}
        after_id = ""
        for at, line in enumerate(lines):
            target = targets.get(at, "")
            is_locked = not sources.locked_ids.isdisjoint([target, *line.source_ids[:1]])
            if target and line.text == sources.citable(part)[target]:
                merged[at] = []
                is_added = target in sources.locked_ids - self._working.original_text.keys()
                if is_added and sources.own[target].after_line_id != after_id:
                    self.overruled.append(line.text)
            elif is_locked or self._is_typed(line):
                self.overruled.append(line.text)
            else:
                edit = self.of_line(line, target, merged[at], after_id)
                if part == SUMMARY_PART:
                    sentences = [each.text for each in analyse(line.text).sentences]
                    space = self._working.phrases.say("grammar.space")
                    edits += self._supported_part_of(edit, sentences, space)
                edits.append(edit)
                made[at] = edit
            after_id = target if target in self._working.original_text else after_id
        pairs = [(lines[at], edit) for at, edit in made.items()]
        for held, edit, text in list(words_left_over(sources, part, pairs)):
            if sources.is_experience(entry.id) and (joined := rejoined(sources, lines, held, text)):
                return self.of_part(part, joined)
            line = CheckedLine(entry.id, text, held.source_ids, held.evidence)
            stand_in = self._stand_in(edit, text)
            edits.insert(next(n for n, at in enumerate(edits) if at.after == held.text), stand_in)
            pairs.append((line, stand_in))
        mark_splits(sources, part, pairs)
        kept = {*targets.values(), *(id for ids in merged.values() for id in ids)}
        edits += [
            self._edit("dropped", EditKind.EDIT_KIND_LEAVE_OUT, sources.entry_id_of[line.id], line)
            for line in sources.lines(part)
            if line.id in free and line.id not in kept and not self._must_stay(part, line)
        ]
        order = [
            targets[at] for at in sorted(targets) if targets[at] in self._working.original_text
        ]
        if order != [line.id for line in entry.body if line.id in order]:
            edits.append(self._reordering("reordered", entry.id, order))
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
        texts = [*line.evidence, *(working.original_text[id] for id in merged)]
        edit.evidence.extend(text for text in dict.fromkeys(texts) if text != edit.before)
        edit.findings.extend(line.findings)
        edit.verdict = line.verdict
        # A line that rests on an answer goes when that answer changes.
        facts = (fact for fact in self._sources.facts.values() if fact.text in line.evidence)
        if fact := next((fact for fact in facts if not fact.answer.is_fact), None):
            edit.answer.CopyFrom(fact.answer)
        self._explain(edit)
        return edit

    def _explain(self, edit: Edit) -> None:
        phrases, shown = self._working.phrases, keywords_in(edit.after, self._working.keywords)
        edit.requirement_ids[:] = [each.requirement_id for each in shown]
        named = {mention.term for mention in analyse(edit.after).terms}
        edit.reason = self._why or phrases.say("why.model")
        if names := [each.name for each in shown if each.term in named][:_MOST_NAMED]:
            edit.reason = self._why or phrases.say("why.model_for", terms=phrases.series(names))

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

    @staticmethod
    def _targets(lines: Sequence[CheckedLine], free: set[str]) -> dict[int, str]:
        """The id of the old line that each line replaces.

        Supported lines choose first, so that no original stays beside its own rewording.
        """
        ranked = sorted(range(len(lines)), key=lambda at: bool(lines[at].findings))
        targets: dict[int, str] = {}
        for depth in (1, None):
            for at in (at for at in ranked if at not in targets):
                if id := next((id for id in lines[at].source_ids[:depth] if id in free), ""):
                    targets[at] = id
                    free = free - {id}
        return targets

    def _merged(
        self, part: str, lines: Sequence[CheckedLine], spare: list[str]
    ) -> dict[int, list[str]]:
        """For each line, the ids of the old lines that it replaces besides its target."""
        merged: dict[int, list[str]] = {at: [] for at in range(len(lines))}
        ranked = sorted(merged, key=lambda at: bool(lines[at].findings))
        texts = self._sources.citable(part)
        for id in spare:
            host = next((at for at in ranked if id in lines[at].source_ids), None)
            if host is None and part == SUMMARY_PART and lines and lines[0].text != texts[id]:
                # The old summary goes only if the new one comes.
                host = 0
            if host is not None:
                merged[host].append(id)
        return merged

    def _is_typed(self, line: CheckedLine) -> bool:
        """Whether the user has added a line that says it, perhaps after the prompt was copied."""
        sources = self._sources
        chief = sources.facts.get(next(iter(line.source_ids), ""))
        added = (
            sources.own[id] for id in sources.locked_ids if id not in self._working.original_text
        )
        return any(
            share_in(final_text(edit), line.text) >= _SAYS_THE_SAME
            or (chief is not None and chief.answer.question.id == edit.answer.question.id)
            for edit in added
            if edit.entry_id == line.entry_id
        )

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
        supported = [at for at in pieces if not any(each.span in at for each in edit.findings)]
        if fewest <= len(supported) < len(pieces) and supported[0] == pieces[0]:
            yield from self.reworded(edit, separator.join(supported))

    def reworded(self, edit: Edit, text: str) -> Iterator[Edit]:
        """The same edit with another text, if the check supports that."""
        evidence = [each for each in (edit.before, *edit.evidence) if each]
        line = CheckedLine(edit.entry_id, text, evidence=evidence)
        check_lines(self._sources, [line])
        if text and text != edit.after and not line.findings:
            new = deepcopy(edit)
            new.id, new.after, new.verdict = "", text, line.verdict
            del new.findings[:], new.clearing_quotes[:]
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

    def _punctuated(self, lines: Sequence[CheckedLine]) -> list[CheckedLine]:
        """End them as most of the resume's bullets end, since unchanged ones stay among them."""
        entries = [at for _, at in self._sources.places.values() if at.heading]
        stops = Counter(split_stop(line.text)[1][-1:] for at in entries for line in at.body)
        stop = max(stops, key=stops.__getitem__, default="")
        last = {";": ".", "；": "。"}.get(stop, stop)
        return [
            line
            if line.text.endswith((":", "：", "etc.", "Inc.", "Ltd.")) or "\t" in line.text
            else replace(
                line, text=split_stop(line.text)[0] + (last if line is lines[-1] else stop)
            )
            for line in lines
        ]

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
