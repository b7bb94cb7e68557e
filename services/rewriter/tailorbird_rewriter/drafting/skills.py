"""Regrouped skills. A list keeps its supported items, and each other item is held by itself."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby, pairwise
from typing import NamedTuple

from tailorbird.v1.draft_pb2 import DraftLine
from tailorbird.v1.edit_pb2 import Edit, EditKind, Finding, Verdict
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import ASIDE, split_list
from tailorbird_common.language.vocabulary import TermKind
from tailorbird_common.language.words import fold
from tailorbird_common.language.writing import writing_of
from tailorbird_common.requirements import are_same_words
from tailorbird_common.resume.credentials import has_lapsed
from tailorbird_common.resume.edits import NEW_SKILLS_ID, final_text, with_item
from tailorbird_rewriter.drafting.changes import Changes, names_credential
from tailorbird_rewriter.drafting.checking import (
    CheckedLine,
    check_items,
    check_lines,
    is_list_of_skills,
    plain,
    with_sources,
)
from tailorbird_rewriter.drafting.similarity import share_in, similarities
from tailorbird_rewriter.drafting.sources import SKILLS_PART, Sources
from tailorbird_rewriter.editing.offers import CONFIRMED_RULE
from tailorbird_rewriter.editing.rules.skills import add_confirmed_skills
from tailorbird_rewriter.facts import (
    add_findings,
    borrowed_levels,
    has_level,
    is_skills_list,
    level_of,
    verdict_of,
)

_MOST_NAMED = 12
_MOST_OF_AN_ITEM = 0.5
_DOUBTFUL = Verdict.VERDICT_DOUBTFUL


class _Held(NamedTuple):
    """`own` is the candidate's wording of the skill, which stays meanwhile."""

    item: str
    own: str
    findings: list[Finding]
    label: str
    """That of its drafted list, if no item of that list is supported."""
    taken_in: list[str]
    """The candidate's other items whose words it has, which also stay meanwhile."""


def regroup_skills(sources: Sources, changes: Changes, drafted: Sequence[DraftLine]) -> list[Edit]:
    if not drafted:
        return []
    written = [plain(line.text) for line in drafted]
    own = _own_items(sources)
    spare = [at for at in own if at not in _items_of(written) or check_items(sources, at)]
    checked = [_supported_items(sources, text, own, spare) for text in written]
    texts = [text for text, _ in checked]
    wanted = [at for _, held in checked for each in held for at in (each.own, *each.taken_in) if at]
    _restore_needed(sources, own, spare, texts, wanted)
    lines = with_sources(sources, SKILLS_PART, [DraftLine(text=text) for text in texts])
    check_lines(
        sources, [at for at in lines if at.text in written and not is_list_of_skills(at.text)]
    )
    apart = [item for item in wanted if _needs_its_list(sources, item, own[item])]
    cuts = {}
    for old in sources.lines(SKILLS_PART):
        if items := [item for item in apart if own[item] == old.text]:
            cuts[old.text] = cut = _cut_down(old.text, items, sources.working.today)
            lines += with_sources(sources, SKILLS_PART, [DraftLine(text=cut, source_ids=[old.id])])
    said = " ".join(line.text for line in lines)
    if any(not line.findings for line in lines):
        edits = changes.of_part(SKILLS_PART, lines)
        _name_dropped(sources, edits, [at for at in spare if not _is_in(at, said)])
    else:
        edits = [changes.of_line(line) for line in lines]
    line_ids = {line.text: line.id for line in sources.lines(SKILLS_PART)}
    line_ids |= {edit.after: edit.line_id for edit in edits if edit.after}
    entry = sources.entries(SKILLS_PART)[0]
    doubts = [at for _, held in checked for at in held if verdict_of(at.findings) == _DOUBTFUL]
    reworded = [at for at in doubts if at.own in apart and cuts[own[at.own]] in line_ids]
    for old_text, cut in cuts.items():
        if group := [at for at in reworded if own[at.own] == old_text]:
            rest = [at for at in apart if own[at] == old_text and all(at != e.own for e in group)]
            line = _reworded_list(sources, group, old_text, rest)
            kept = next((at for at in edits if at.after == cut), Edit())
            edits.append(
                changes.of_line(line, line_ids[cut], kept.merged_line_ids, kept.after_line_id)
            )
    for draft, text, (_, held) in zip(written, texts, checked, strict=True):
        label, items = split_list(draft).label, _items_of([draft])
        line_id = line_ids.get(text) or changes.new_id(entry.id, draft)
        _move_confirmed_items(sources, draft, entry.id, line_id)
        for item, stand_in, findings, _, taken_in in (at for at in held if at not in reworded):
            edit = changes.of_line(CheckedLine(entry.id, item, findings=findings))
            row = split_list(text).separator.join(filter(None, [stand_in, *taken_in]))
            edit.kind, edit.before = EditKind.EDIT_KIND_ADD_ITEM, row if row in text else stand_in
            if not stand_in and (bare := _confirmed_item(sources, item, entry.id)):
                sources.working.move_item(bare, line_id, label, items[items.index(item) + 1 :])
                edit.before = final_text(bare)
            edit.later_items.extend(items[items.index(item) + 1 :])
            edit.line_id = line_id
            edit.after_line_id = entry.body[-1].id if entry.body else ""
            edit.section_title = edit.section_title if entry.id == NEW_SKILLS_ID else label
            edits.append(edit)
    return edits


def _restore_needed(
    sources: Sources, own: Mapping[str, str], spare: list[str], texts: list[str], wanted: list[str]
) -> None:
    """Add to `wanted` the dropped items that must stay, and to `texts` those that fit there."""
    if lists := [at for at, text in enumerate(texts) if text and is_list_of_skills(text)]:
        grades = [at for at in spare if _is_in(_graded_by(at, own[at]), " ".join(texts))]
        for item in (item for item in spare if _is_needed(sources, item) or item in grades):
            if not _is_in(item, " ".join([*texts, *wanted])):
                wanted.append(item)
                if not _needs_its_list(sources, item, own[item]):
                    scores = similarities(
                        _graded_by(item, own[item]) or item, [texts[at] for at in lists]
                    )
                    nearest = lists[scores.index(max(scores))]
                    graded = [at for at in _items_of([texts[nearest]]) if level_of(own.get(at, ""))]
                    texts[nearest] = with_item(texts[nearest], Edit(after=item, later_items=graded))


def _reworded_list(
    sources: Sources, held: Sequence[_Held], old: str, rest: Sequence[str]
) -> CheckedLine:
    """The doubted wordings of an old list's items, to take its place, and then the rest of it.

    They are one decision, since an item that stayed behind alone could lose its level.
    """
    marks = writing_of(old)
    parts = [
        label + marks.list_separator.join(at.item for at in group)
        for label, group in groupby(held, lambda at: at.label)
    ]
    parts += [_cut_down(old, rest, sources.working.today)] if rest else []
    line = CheckedLine(sources.entries(SKILLS_PART)[0].id, marks.group_separator.join(parts))
    line.evidence.append(old)
    for each in held:
        add_findings(line.findings, each.findings)
    return line


def _confirmed_item(sources: Sources, item: str, entry_id: str) -> Edit | None:
    """The edit that adds what "CRM (HubSpot)" names, after a yes to "CRM". It is made if due."""
    working, name = sources.working, ASIDE.sub("", item).strip()
    for change in add_confirmed_skills(working):
        if change.is_item and are_same_words(change.text, name):
            working.attempt(change)
    added = (at for at in working.edits_of(entry_id) if at.kind == EditKind.EDIT_KIND_ADD_ITEM)
    return next(
        (at for at in added if at.rule == CONFIRMED_RULE and are_same_words(at.after, name)), None
    )


def _move_confirmed_items(sources: Sources, drafted: str, entry_id: str, line_id: str) -> None:
    """Each keeps its own edit, and goes to the list where the draft has it."""
    items = _items_of([drafted])
    for place, item in enumerate(items, 1):
        edit = sources.working.item_edit(item)
        if edit and edit.entry_id == entry_id:
            sources.working.move_item(edit, line_id, split_list(drafted).label, items[place:])


def leaves_out_skills(sources: Sources, drafted: Sequence[DraftLine]) -> bool:
    written = " ".join(plain(line.text) for line in drafted)
    return not all(_is_in(item, written) for item in _own_items(sources))


def _items_of(texts: Sequence[str]) -> list[str]:
    return [item.text for text in texts for item in split_list(text).items]


def _own_items(sources: Sources) -> dict[str, str]:
    """The candidate's own skills, exactly as written, each with its line."""
    lines = [line.text for line in sources.lines(SKILLS_PART)]
    return {item: line for line in lines for item in filter(is_skills_list, _items_of([line]))}


def _needs_its_list(sources: Sources, item: str, line: str) -> bool:
    """Whether it would claim more without its label ("Learning"), shared level or expiry."""
    if _expires_apart(item, line, sources.working.today):
        return True
    return any(borrowed_levels(line)) or bool(split_list(line).label and check_items(sources, item))


def _expires_apart(item: str, line: str, today: date) -> bool:
    """As in "CPR, expired 2025"."""
    return has_lapsed(line, today, item) and not has_lapsed(item, today)


def _cut_down(line: str, wanted: Sequence[str], today: date) -> str:
    """The line with only these items, its label, and the items that give them their level."""
    listing, items, kept, giver = split_list(line), _items_of([line]), set(wanted), ""
    for item, level in zip(items, borrowed_levels(line), strict=True):
        giver = giver if level else item
        if item in wanted:
            kept.add(giver)
    if kept.issuperset(items) or any(_expires_apart(at, line, today) for at in wanted):
        return line
    return line[: listing.items[0].start] + listing.separator.join(at for at in items if at in kept)


def _supported_items(
    sources: Sources, text: str, own: Mapping[str, str], spare: list[str]
) -> tuple[str, list[_Held]]:
    """The list as far as it is supported. The own items that it uses leave `spare`."""
    listing, working = split_list(text), sources.working
    if not listing.items or not is_list_of_skills(text):
        return text, []
    label = text[: listing.items[0].start]
    confirmed = {fold(each.skill) for each in working.answers if each.is_yes}
    kept: list[str] = []
    graded: list[str] = []
    held = []
    for item in (item.text for item in listing.items if not working.item_edit(item.text)):
        findings = check_items(sources, label + item)
        if _expires_apart(item, text, working.today):
            findings = [each for each in findings if each.kind != "dropped_limit"]
        if not findings:
            kept.append(item)
        elif fold(item) not in confirmed:
            others = set(_items_of([text])) - {item}
            free = [at for at in spare if at not in others]
            stand_in = _own_wording(item, free)
            taken_in = _taken_in(item, stand_in, {at: own[at] for at in free})
            for old in filter(None, (stand_in, *taken_in)):
                spare.remove(old)
                if not _needs_its_list(sources, old, own[old]):
                    (graded if level_of(own[old]) else kept).append(old)
            held.append(_Held(item, stand_in, findings, label, taken_in))
    # A level would seem to grade the items after it.
    kept += graded
    held = [each._replace(label="") for each in held] if kept else held
    spare[:] = [item for item in spare if item not in kept]
    if kept == _items_of([text]):
        return text, held
    separator = listing.separator or working.phrases.say("grammar.comma")
    return label + separator.join(kept) if kept else "", held


def _own_wording(item: str, own: Sequence[str]) -> str:
    """The one that says the same with words more or fewer, or names the same thing."""
    terms = {at.term for at in analyse(item).terms}
    alike = [
        each
        for each in own
        if max(share_in(each, item), share_in(item, each)) == 1
        or not terms.isdisjoint(at.term for at in analyse(each).terms)
    ]
    return max(alike, key=lambda each: share_in(each, item) + share_in(item, each), default="")


def _taken_in(item: str, stand_in: str, own: Mapping[str, str]) -> list[str]:
    """Those that give it words beyond its stand-in's: most of theirs, or any if they follow it."""
    beyond = analyse(item).stems - analyse(stand_in).stems
    neighbours = list(pairwise(_items_of([own.get(stand_in, "")])))
    return [
        each
        for each in own
        if beyond & analyse(each).stems
        if share_in(each, item) > _MOST_OF_AN_ITEM or (stand_in, each) in neighbours
    ]


def _is_needed(sources: Sources, item: str) -> bool:
    """A licence, or a skill that alone proves a requirement."""
    ids = {line.id for line in sources.lines(SKILLS_PART)}
    proofs = (fold(at.words) for at in sources.working.proofs if at.line_id in ids and at.words)
    return names_credential(item) or any(words in fold(item) for words in proofs)


def _graded_by(item: str, line: str) -> str:
    """The earlier item that this one only grades, as 口语一般 does 英语四级."""
    items = _items_of([line])
    if analyse(item).terms or not has_level(item):
        return ""
    named = [at for at in items[: items.index(item)] if analyse(at).terms]
    is_language = named and any(
        at.term.kind is TermKind.LANGUAGE for at in analyse(named[-1]).terms
    )
    return named[-1] if is_language else ""


def _is_in(item: str, written: str) -> bool:
    terms, named = analyse(written).implied_terms, [at.term for at in analyse(item).terms]
    return share_in(item, written) == 1 or (bool(named) and all(at in terms for at in named))


def _name_dropped(sources: Sources, edits: Sequence[Edit], gone: Sequence[str]) -> None:
    """Name dropped skills in the edit's reason, as they are easily missed in a regrouped list."""
    phrases = sources.working.phrases
    for edit in (edit for edit in edits if edit.after):
        old = " ".join(
            [edit.before, *map(sources.working.original_text.__getitem__, edit.merged_line_ids)]
        )
        if items := [item for item in dict.fromkeys(gone) if share_in(item, old) == 1]:
            named = phrases.say("grammar.comma").join(items[:_MOST_NAMED])
            more = "…" * (len(items) > _MOST_NAMED)
            edit.reason += phrases.say("grammar.space") + phrases.say(
                "why.skills_gone", terms=named + more
            )
