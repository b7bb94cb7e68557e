"""A list of skills may be grouped anew, under any label, so each item is checked by itself."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from tailorbird.v1.edit_pb2 import Finding
from tailorbird_common.entailment.model import judge
from tailorbird_common.entailment.pairs import Source, is_skilled_in
from tailorbird_common.entailment.skills import SKILLS_HEADING, needs_naming, show_skills
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.encoder import load_encoder
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.words import fold
from tailorbird_common.resume.credentials import has_lapsed
from tailorbird_rewriter.facts.check import check_lookups
from tailorbird_rewriter.facts.findings import add_findings, finding
from tailorbird_rewriter.facts.levels import borrowed_levels, check_levels, lost_level
from tailorbird_rewriter.facts.limits import SKILLED, check_limits, is_shown_under

_MOST_WORDS_IN_A_SKILL = 6
_LINES_TRIED = 4
_PAIR = re.compile(" (?:and|&) |[与及和]")
_BRACKETS = re.compile("[()（）]")


def is_skills_list(text: str) -> bool:
    return all(len(analyse(part).words) <= _MOST_WORDS_IN_A_SKILL for part in _parts(text))


def check_skills(
    text: str, lists: Sequence[str], evidence: Sequence[Source], today: date
) -> list[Finding]:
    """`lists` are the original's own lines of skills, licences and languages."""
    listing = split_list(text)
    in_label = check_lookups(Source(""), listing.label, evidence)
    findings = [each for each in in_label if each.kind not in ("new_claim", "new_name")]
    findings += check_levels(text, lists)
    own = [
        (item.text, split_list(old).label, level)
        for old in filter(is_skills_list, lists)
        for item, level in zip(split_list(old).items, borrowed_levels(old), strict=True)
    ]
    listed = {fold(name): (label, level) for name, label, level in own}
    graded = [level + name for name, _, level in own]
    evidence = [Source(at.text, SKILLS_HEADING) if at.text in lists else at for at in evidence]
    for item, borrowed in zip(listing.items, borrowed_levels(text), strict=True):
        if fold(item.text) in listed:
            label, level = listed[fold(item.text)]
            findings += _check_moved(item.text, listing.label, label)
            if level:
                findings += _check_without(level, level + item.text, item.text)
        elif _words(item.text) in map(_words, listed):
            continue  # The same words in another order, as "SQL (basic)" for "basic SQL".
        elif longer := next((at for at in listed if _dropped(at, item.text)), ""):
            dropped = _dropped(longer, item.text)
            findings += _check_without(dropped, longer, item.text)
        else:
            name, *notes = _parts(item.text) or [item.text]
            # A note such as "(512 points)" is no skill, and needs only to have been there.
            new = [at for at in notes if analyse(at).terms or not any(at in old for old in lists)]
            found = [each for part in (name, *new) for each in _check_new(part, evidence)]
            add_findings(found, _check_reworded(borrowed + item.text, graded))
            findings += found
    # A list of licences may part one from its expiry with a comma.
    lapsed = [line for line in lists if has_lapsed(line, today)]
    return findings or list(check_limits(text, lapsed, evidence, today))


def _words(item: str) -> set[str]:
    return {word.text for word in analyse(fold(item)).words}


def _parts(text: str) -> list[str]:
    """The items, and what stands in their brackets."""
    return [item.text for item in split_list(_BRACKETS.sub(",", text)).items]


def _check_moved(skill: str, label: str, old_label: str) -> Iterator[Finding]:
    name = next(iter(_parts(skill)), skill)
    if old_label and fold(label) != fold(old_label) and not is_shown_under(old_label, name):
        yield finding("raised_status", skill)


def _check_without(qualifier: str, old: str, new: str) -> Iterator[Finding]:
    """ "Expert" may go. "Basic" may not, as a line that uses the skill shows no higher level."""
    [judgement] = judge([is_skilled_in(old, new)])
    if judgement.entailed < SKILLED:
        yield finding("dropped_qualifier", qualifier.strip())


def _check_reworded(new: str, listed: Sequence[str]) -> list[Finding]:
    """A listed skill keeps its level in any wording, unless it is also listed without one."""
    line, found = analyse(new), []
    for old in listed:
        level = lost_level(old, new)
        name = fold(old).replace(level, "").strip(" ()（）")
        is_same = not {at.term for at in line.terms}.isdisjoint(
            at.term for at in analyse(old).terms
        )
        if is_same or set() < analyse(name).stems <= line.stems:
            doubts = list(_check_without(level, old, name)) if level else []
            if not doubts:
                return []
            found += doubts
    return found[:1]


def _dropped(old: str, new: str) -> str:
    """What the new item leaves out of the old: the "some" of "some Spanish". Names do not count."""
    before, after = analyse(old), analyse(fold(new))
    kept = {word.text for word in after.words}
    if not kept or not kept < {word.text for word in before.words}:
        return ""
    lost = [
        word
        for word in before.words
        if word.text not in kept and not any(at.start <= word.start < at.end for at in before.terms)
    ]
    return old[lost[0].start : lost[-1].end] if lost else ""


def _check_new(skill: str, evidence: Sequence[Source]) -> list[Finding]:
    if found := check_lookups(Source(""), skill, evidence):
        return found
    encoder, terms = load_encoder(), {at.term for at in analyse(skill).terms}
    likeness = encoder.encode([each.text for each in evidence]) @ encoder.encode([skill])[0]
    naming = [not terms.isdisjoint(analyse(each.text).implied_terms) for each in evidence]
    # A list shows only what it names: "English, some Spanish" is not "Bilingual".
    may_show = [
        is_naming
        or each.heading != SKILLS_HEADING
        or not analyse(skill).stems.isdisjoint(analyse(each.text).stems)
        for each, is_naming in zip(evidence, naming, strict=True)
    ]
    nearest = [at for at in (likeness + naming).argsort()[::-1][:_LINES_TRIED] if may_show[at]]
    nearest = [at for at in nearest if not _needs_other_lines(skill, evidence[at], evidence)]
    is_shown = any(show_skills([(evidence[place], skill)])[0].is_shown for place in nearest)
    halves = _PAIR.split(skill)
    if is_shown or (len(halves) > 1 and not any(_check_new(at, evidence) for at in halves)):
        return []
    return [finding("new_claim", skill)]


def _needs_other_lines(skill: str, line: Source, evidence: Sequence[Source]) -> bool:
    """Whether it joins a name to a listed skill, and this line has only one of the two."""
    if check_lookups(Source(""), skill, [line]):
        return True
    item, known = analyse(skill), analyse(f"{line.heading} {line.text}")
    if not any(needs_naming(at.term) for at in item.terms) and not item.names:
        return False
    implied = " ".join(at.words for at in item.terms if at.term in known.implied_terms)
    lacking = item.stems - known.stems - analyse(implied).stems
    return any(lacking & analyse(at.text).stems for at in evidence if at.heading == SKILLS_HEADING)
