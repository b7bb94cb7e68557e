"""Ranks the resume's lines by how strongly they speak for the candidate in this job."""

import numpy as np
from numpy.typing import NDArray

from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird.v1.resume_pb2 import Entry, Line
from tailorbird_common.language.analysis import analyse
from tailorbird_common.resume.years import jobs_of
from tailorbird_rewriter.drafting.similarity import REWORDED, similarities
from tailorbird_rewriter.editing.keywords import is_tool
from tailorbird_rewriter.editing.phrases import has_number, has_outcome
from tailorbird_rewriter.letters.evidence import Evidence
from tailorbird_rewriter.letters.questions import is_about_experience, parts_of
from tailorbird_rewriter.letters.wording import examples

Proof = tuple[Entry, Line]

_MOST_WORDS = 60
_FEWEST_WORDS = 4
_NEEDS_MET = 2
_RARE_WORD = 0.6
# A line that merely names a wanted tool has a high relevance, so that counts for little.
_RELEVANCE = 0.1
_FIGURE, _RESULT, _LATEST = 0.05, 0.22, 0.08


def ranked_proofs(evidence: Evidence) -> list[Proof]:
    """For an answer, only those that the question calls for."""
    sources, job = evidence.sources, evidence.job
    proofs = [
        (entry, line)
        for entry in evidence.entries.values()
        if sources.is_experience(entry.id)
        for line in entry.body
        if _FEWEST_WORDS <= len(analyse(line.text).words) <= _MOST_WORDS
        if "\t" not in line.text and not line.text.endswith((":", "："))
    ]
    parts = parts_of(evidence.options.question) if evidence.options.question else []
    if parts:
        proofs = [at for at in proofs if any(_may_answer(at[1], part) for part in parts)]
    if not proofs:
        return []
    texts = [line.text for _, line in proofs]
    duty = RequirementKind.REQUIREMENT_KIND_DUTY
    needs = {job.title, *(at.sentence for at in job.requirements if at.required or at.kind == duty)}
    bearing = np.sort([similarities(at, texts) for at in needs], axis=0)[-_NEEDS_MET:].mean(0)
    if parts:
        bearing += np.max([_bearing_on(at, texts) for at in parts], axis=0)
    latest = [at.id for at in jobs_of(sources.resume)[:1]]
    strength = [
        _RELEVANCE * sources.working.relevance(line)
        + _FIGURE * has_number(line.text)
        + _RESULT * has_outcome(line.text)
        + _LATEST * (entry.id in latest)
        for entry, line in proofs
    ]
    return [proofs[at] for at in np.argsort(-(bearing + strength), kind="stable")]


def _bearing_on(part: str, texts: list[str]) -> NDArray[np.float64]:
    """By meaning, and by the question's words, of which one that few lines have tells most."""
    common = analyse(" ".join(examples("experience"))).stems
    bearing = np.array(similarities(part, texts))
    for word in analyse(part).stems - common:
        has_word = np.array([word in analyse(text).stems for text in texts])
        bearing += _RARE_WORD * has_word / max(has_word.sum(), 1)
    return bearing


def _may_answer(line: Line, part: str) -> bool:
    """A question about a tool is answered only by a line that shows the tool."""
    asked = {mention.term for mention in analyse(part).terms}
    is_named = not asked.isdisjoint(analyse(line.text).implied_terms)
    if is_named or similarities(part, [line.text])[0] >= REWORDED:
        return True
    return is_about_experience(part) and not any(is_tool(term.name) for term in asked)
