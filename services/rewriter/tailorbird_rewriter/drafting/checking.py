"""Checks each line of a draft against its own sources."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tailorbird.v1.draft_pb2 import DraftLine
from tailorbird.v1.edit_pb2 import Finding, Verdict
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.verbs import find_verb
from tailorbird_common.language.words import fold, stem
from tailorbird_common.resume.edits import HEADLINE_ID
from tailorbird_common.resume.years import jobs_of
from tailorbird_rewriter.drafting.similarity import find_sources, share_in
from tailorbird_rewriter.drafting.sources import Sources
from tailorbird_rewriter.editing.phrases import shortened
from tailorbird_rewriter.editing.working_copy import SKILLS
from tailorbird_rewriter.facts import (
    LISTS,
    Rewrite,
    add_findings,
    check_claims,
    check_skills,
    check_summary,
    check_words,
    cite,
    finding,
    heading_of,
    is_skills_list,
    level_of,
    verdict_of,
    with_true_reasons,
    with_wording,
)

_MOST_LINES_CITED = 6
_FEWEST_MOVED = 3
# Stems that open with the same letters are one word: radiograph and radiography.
_ROOT = 7
# A line may be half as long again as its sources, or this long if that is more.
_MOST_WORDS, _MOST_WORDS_IN_AN_OVERVIEW, _MOST_GROWTH = 45, 140, 1.5


@dataclass
class CheckedLine:
    """`source_ids` are those of its own part; `evidence` is the text of all that it rests on."""

    entry_id: str
    text: str
    source_ids: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict.ValueType:
        return verdict_of(self.findings)


def plain(text: str) -> str:
    """On one line, without a bullet or bold type."""
    printable = "".join(each if each.isprintable() else " " for each in text.replace("**", ""))
    return " ".join(printable.split()).removeprefix("- ").removeprefix("• ")


def with_sources(sources: Sources, part: str, lines: Iterable[DraftLine]) -> list[CheckedLine]:
    """Not yet checked. A line that cites nothing of its own part has its sources found."""
    if part == HEADLINE_ID:
        return [CheckedLine(part, text) for line in lines if (text := plain(line.text))]
    entry_id, citable = sources.entries(part)[0].id, sources.citable(part)
    headless = sources.headless_lines if sources.is_experience(entry_id) else {}
    texts, found = citable | headless, []
    for line in lines:
        if text := plain(line.text):
            ids = [id for id in dict.fromkeys(line.source_ids) if id in texts]
            ids = ids or _found_sources(text, citable, headless)
            own = [id for id in ids if id in citable]
            found.append(CheckedLine(entry_id, text, own, [texts[id] for id in ids]))
            if jobs_of(sources.resume) != sources.entries(part):
                # Nothing says which job a line under no heading is about.
                moved = (shortened(headless[id]) for id in ids if id in headless)
                found[-1].findings += [finding("moved_line", each) for each in moved]
    return found


def _found_sources(text: str, own: dict[str, str], headless: dict[str, str]) -> list[str]:
    """A line under no heading counts only if it has much of what the entry's own lines lack."""
    ids = find_sources(text, own)
    left = analyse(text).stems.difference(*(analyse(own[id]).stems for id in ids))
    best = max(headless, key=lambda id: len(left & analyse(headless[id]).stems), default="")
    is_source = best and len(left & analyse(headless[best]).stems) >= max(
        len(left) / 3, _FEWEST_MOVED
    )
    return [*ids, best] if is_source else ids


def check_lines(sources: Sources, lines: Sequence[CheckedLine]) -> None:
    """Give each line its findings, with one call of the entailment model for all their prose."""
    claims = [(line, claim) for line in lines for claim in _claims(sources, line)]
    for (line, _), findings in zip(claims, check_claims([at for _, at in claims]), strict=True):
        line.findings += findings
    for line in lines:
        line.findings = with_true_reasons(line.findings, (at.text for at in sources.everything))
        is_overview = sources.is_overview(line.entry_id)
        if not (is_overview or line.findings) and sources.is_experience(line.entry_id):
            line.findings += _phrases_from_posting(sources, line)
        most_words = _MOST_GROWTH * sum(len(analyse(text).words) for text in line.evidence)
        most_words = max(most_words, _MOST_WORDS_IN_AN_OVERVIEW if is_overview else _MOST_WORDS)
        if len(analyse(line.text).words) > most_words and line.verdict != Verdict.VERDICT_REFUSED:
            message = sources.working.phrases.say("why.too_long")
            line.findings.append(Finding(kind="too_long", span=line.text, message=message))
        if is_overview:
            cited = [each.text for each in cite(Source(""), line.text, sources.everything)]
            line.evidence = list(dict.fromkeys([*line.evidence, *cited[:_MOST_LINES_CITED]]))


def is_list_of_skills(text: str) -> bool:
    """Whether its items can be judged, and so kept or held, one by one."""
    return is_skills_list(text) and not level_of(text)


def check_items(sources: Sources, text: str) -> list[Finding]:
    """Against the resume alone: a skill that an answer confirms has an edit of its own."""
    lists, today = sources.texts_of(LISTS), sources.working.today
    findings = check_skills(text, lists, sources.of_resume, today)
    add_findings(findings, _copied_from_posting(sources, text))
    return with_true_reasons(findings, (at.text for at in sources.of_resume))


def _copied_from_posting(sources: Sources, text: str) -> Iterator[Finding]:
    """The items that fill a gap with a word that the resume nowhere has or implies."""
    known = [analyse(each.text) for each in sources.of_resume]
    lacking = {stem for gap in sources.working.match.gaps for stem in analyse(gap.name).stems}
    lacking = lacking.difference(*(each.stems for each in known))
    for item in map(analyse, (each.text for each in split_list(text).items)):
        implied = [at.words for at in item.terms if any(at.term in e.implied_terms for e in known)]
        if (item.stems - analyse(" ".join(implied)).stems) & lacking:
            yield finding("new_claim", item.text)


def _phrases_from_posting(sources: Sources, line: CheckedLine) -> Iterator[Finding]:
    """The new words that make a phrase of an unmet requirement, as "digital radiographs" does.

    The entailment model lets such a word pass, and it would then be taken for a proof.
    """
    gaps = [{at[:_ROOT] for at in analyse(gap.name).stems} for gap in sources.working.match.gaps]
    copied = {
        word.text
        for pair in pairwise(analyse(line.text).words)
        if any({stem(word.text)[:_ROOT] for word in pair} <= gap for gap in gaps)
        for word in pair
        if not find_verb(word.text)
    }
    known = [*sources.everything, *map(Source, line.evidence)]
    for each in check_words(line.text, known, []) if copied else ():
        if any(word.text in copied for word in analyse(each.span).words):
            yield each


def is_objective(sources: Sources, text: str) -> bool:
    """Whether it is labelled as the job that is wanted, which claims nothing."""
    return fold(split_list(text).label) in sources.working.phrases.words("aim_labels")


def _claims(sources: Sources, line: CheckedLine) -> list[Rewrite]:
    """What the entailment model must judge. Findings that need no model are added to the line."""
    if line.entry_id == HEADLINE_ID:
        line.findings += _check_headline(sources, line.text)
        return []
    section, entry = sources.place(line.entry_id)
    if line.text in line.evidence:
        return []
    if section.kind in SKILLS and is_list_of_skills(line.text):
        line.findings += check_items(sources, line.text)
        return []
    if section.kind in SKILLS:
        return [Rewrite(Source(next(iter(line.evidence), "")), line.text, sources.everything)]
    if sources.is_overview(line.entry_id):
        lists, today = sources.texts_of(LISTS), sources.working.today
        line.findings += check_summary(line.text, lists, sources.everything, today)
        return []
    if section.kind in LISTS:
        line.findings += _dropped_words(line)
    heading = heading_of(entry)
    texts = line.evidence or ["", *sources.citable(entry.id).values()]
    first, *others = (Source(text, heading) for text in texts)
    return [Rewrite(first, line.text, [*others, *(Source(at.text) for at in entry.heading)])]


def _dropped_words(line: CheckedLine) -> list[Finding]:
    """Of a licence or a language, any word may be the one that limits it, as "expired" does."""
    said = analyse(line.text).stems
    words = (word.text for text in line.evidence for word in analyse(text).words)
    lost = [word for word in words if not analyse(word).stems <= said]
    return [finding("dropped_qualifier", " ".join(lost))] if lost else []


def _check_headline(sources: Sources, text: str) -> list[Finding]:
    """It says what the candidate is, and may go on with a list of strengths."""
    title, _, strengths = (part.strip() for part in text.replace("｜", "|").partition("|"))
    known = sources.texts_of(LISTS), sources.everything, sources.working.today
    wanted, posting = title.replace("：", ":").partition(":")[2], sources.working.tailoring.job.text
    is_wanted = is_objective(sources, title) and share_in(wanted, posting) == 1
    held = [sources.resume.person.headline, *(at.role for _, at in sources.places.values())]
    findings = [] if is_wanted or fold(title) in map(fold, held) else check_summary(title, *known)
    if strengths:
        findings += check_items(sources, strengths)
        findings = with_wording(findings, strengths, *known)
    return findings
