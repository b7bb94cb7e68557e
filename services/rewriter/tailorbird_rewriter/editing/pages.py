"""Fits a resume to a number of pages. Hobbies go first, then surplus skills, then bullets."""

from bisect import bisect_left
from collections.abc import Iterator
from copy import deepcopy

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.edit_pb2 import Edit, EditKind, Verdict
from tailorbird.v1.progress_pb2 import Maker
from tailorbird.v1.resume_pb2 import Entry, Line, SectionKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import ListItem, split_list
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import fold
from tailorbird_common.observability.tracing import current_span_id
from tailorbird_common.resume.edits import applied_edits, apply_edits
from tailorbird_common.resume.walk import EXPERIENCE, all_entries
from tailorbird_common.rpc.progress import Reporter
from tailorbird_rewriter.editing.rules.order import movable_runs
from tailorbird_rewriter.editing.skill_lists import is_short_item
from tailorbird_rewriter.editing.working_copy import WorkingCopy
from tailorbird_rewriter.export import count_pages

_SKILLS_KEPT = 8
_RULE = "pages"


def fit_pages(working: WorkingCopy, original: File, report: Reporter) -> None:
    """Leave out the fewest that will do. If the limit is out of reach, come as near as can be."""
    limit = working.tailoring.max_pages

    def pages_with(cuts: list[Edit]) -> int:
        return count_pages(working.original, [*working.edits, *cuts], original)

    if pages_with([]) <= limit:
        return
    cuts = _Cuts(working).in_order()
    fewest = pages_with(cuts)
    if fewest > limit:
        message = (
            f"The resume cannot be cut below {fewest} pages without losing a job, a degree, a "
            "licence or the proof of a requirement."
        )
        report.warn("TOO_MANY_PAGES", message)
    goal = max(limit, fewest)
    needed = bisect_left(range(len(cuts)), True, key=lambda count: pages_with(cuts[:count]) <= goal)
    for edit in cuts[:needed]:
        working.record(edit)


class _Cuts:
    """What a resume can do without. Proofs, credentials and what the user decided on all stay."""

    def __init__(self, working: WorkingCopy) -> None:
        self._working = working
        live = applied_edits(working.edits)
        items = [edit for edit in live if edit.kind == EditKind.EDIT_KIND_ADD_ITEM]
        # Added skills go on top of whatever their line becomes.
        resume = apply_edits(working.original, [edit for edit in live if edit not in items])
        self._entries = list(all_entries(resume))
        self._rewrites = {edit.line_id: edit for edit in live if edit.after and edit not in items}
        self._needed = {proof.line_id for proof in working.match.matched}
        self._needed |= {at.line_id for at in live if at in items or at.HasField("answer")}
        asked = (analyse(requirement.name) for requirement in working.requirements.values())
        self._asked_for = {mention.term for each in asked for mention in each.terms}

    def in_order(self) -> list[Edit]:
        """The least missed first, and one for each line at most."""
        cuts: dict[str, Edit] = {}
        for edit in (*self._hobbies(), *self._surplus_skills(), *self._bullets()):
            pieces = ((part, edit.line_id) for part in ("text", "presence"))
            if not any(map(self._working.is_settled, pieces)):
                cuts.setdefault(edit.line_id, edit)
        return list(cuts.values())

    def _hobbies(self) -> Iterator[Edit]:
        titles = self._working.phrases.words("hobby_titles")
        for section, entry in reversed(self._entries):
            for line in reversed(entry.body):
                is_hobby = not entry.heading and any(
                    fold(title) in titles
                    for title in (section.title.text, split_list(line.text).label)
                )
                if is_hobby and self._can_go(line):
                    yield self._leave_out(entry, line)

    def _surplus_skills(self) -> Iterator[Edit]:
        """What the posting asks for stays, with the first of the others up to a short list."""
        lines = [
            (entry, line, split_list(line.text).items)
            for section, entry in self._entries
            if section.kind == SectionKind.SECTION_KIND_SKILLS
            for line in entry.body
            if not line.text.endswith((":", "："))
        ]
        lines.sort(key=lambda each: -self._worth(each[1]))
        wanted = {line.id: self._keyword_items(line) for _, line, _ in lines}
        room = _SKILLS_KEPT - sum(map(len, wanted.values()))
        cuts = []
        for entry, line, items in lines:
            others = [item for item in items if item not in wanted[line.id]]
            surplus, room = others[max(room, 0) :], room - len(others)
            kept = [item for item in items if item not in surplus]
            if not kept and self._can_go(line):
                cuts.append(self._leave_out(entry, line))
            elif kept and surplus and _can_be_shortened(line):
                cuts.append(self._shorten(entry, line, kept))
        return reversed(cuts)

    def _keyword_items(self, line: Line) -> list[ListItem]:
        working = self._working
        proved = [fold(at.words) for at in working.match.matched if at.line_id in self._ids(line)]
        return [
            item
            for item in split_list(line.text).items
            if not self._asked_for.isdisjoint(analyse(item.text).implied_terms)
            or self._has_credential(item.text)
            or any(words in fold(item.text) or fold(item.text) in words for words in proved)
        ]

    def _bullets(self) -> Iterator[Edit]:
        """Each entry keeps its best line. One that may show a requirement goes after the rest."""
        spare = []
        for section, entry in self._entries:
            if section.kind in (*EXPERIENCE, SectionKind.SECTION_KIND_AWARDS):
                best = max(entry.body, key=self._worth, default=None)
                free = {line.id for run in movable_runs(self._working, entry) for line in run}
                spare += [
                    (entry, line)
                    for line in entry.body
                    if line.id in free or line.id not in self._working.original_text
                    if line != best and self._can_go(line)
                ]
        nearest = {gap.nearest_line_id for gap in self._working.match.gaps}
        # Of two that matter equally, the one further down goes first.
        spare.reverse()
        spare.sort(key=lambda at: (bool(nearest & self._ids(at[1])), self._worth(at[1])))
        return (self._leave_out(entry, line) for entry, line in spare)

    def _ids(self, line: Line) -> set[str]:
        """Its own, and those of the lines that it merges."""
        return {line.id, *self._rewrites.get(line.id, Edit()).merged_line_ids}

    def _worth(self, line: Line) -> float:
        return max(self._working.worth(Line(id=id, text=line.text)) for id in self._ids(line))

    def _can_go(self, line: Line) -> bool:
        return self._needed.isdisjoint(self._ids(line)) and not self._has_credential(line.text)

    def _has_credential(self, text: str) -> bool:
        kinds = {mention.term.kind for mention in analyse(text).terms}
        is_named = any(word in fold(text) for word in self._working.phrases.words("credentials"))
        return is_named or not kinds.isdisjoint((TermKind.LICENCE, TermKind.DEGREE))

    def _leave_out(self, entry: Entry, line: Line) -> Edit:
        """The line's rewording stays live, so the lines that it merges stay out."""
        return Edit(
            kind=EditKind.EDIT_KIND_LEAVE_OUT,
            entry_id=entry.id,
            line_id=line.id,
            before=self._working.original_text.get(line.id, line.text),
            reason=self._working.phrases.say("why.pages"),
            rule=_RULE,
            maker=Maker.MAKER_CODE,
            span_id=current_span_id(),
            verdict=Verdict.VERDICT_SUPPORTED,
        )

    def _shorten(self, entry: Entry, line: Line, kept: list[ListItem]) -> Edit:
        """It takes the place of the line's edit, and so keeps that one's merged lines."""
        listing, why = split_list(line.text), self._working.phrases.say("why.pages_skills")
        if earlier := self._rewrites.get(line.id):
            edit = deepcopy(earlier)
            edit.id, edit.reason = "", f"{earlier.reason} {why}".strip()
            edit.rule = f"{earlier.rule}+{_RULE}"
        else:
            edit = self._leave_out(entry, line)
            edit.kind, edit.reason = EditKind.EDIT_KIND_REPLACE, why
        label, stop = line.text[: listing.items[0].start], line.text[listing.items[-1].end :]
        edit.after = label + listing.separator.join(item.text for item in kept) + stop
        return edit


def _can_be_shortened(line: Line) -> bool:
    """Not a row of a grid, nor a sentence, whose clauses may qualify one another."""
    listing = split_list(line.text)
    return all(is_short_item(at.text) for at in listing.items) and "\t" not in listing.separator
