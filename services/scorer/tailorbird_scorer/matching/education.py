"""Degrees and majors."""

from collections.abc import Iterator

from tailorbird.v1.resume_pb2 import Entry, SectionKind
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.dates import find_period
from tailorbird_common.language.vocabulary import Term, TermKind, load_vocabulary
from tailorbird_common.language.words import fold
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_scorer.cues import cue
from tailorbird_scorer.matching.families import related_majors
from tailorbird_scorer.matching.lines import ResumeLine
from tailorbird_scorer.matching.pair import Pair
from tailorbird_scorer.matching.prepared_job import DEGREE, Option
from tailorbird_scorer.matching.prepared_resume import PreparedResume
from tailorbird_scorer.matching.proofs import find_proofs, rank_proofs
from tailorbird_scorer.matching.verdict import PERHAPS_CREDIT, SIMILAR, WORDING_CREDIT, Verdict
from tailorbird_scorer.matching.years import related_years

_YEARS_WORTH_A_DEGREE = 4
_RELATED_MAJOR, _PERHAPS_RELATED_MAJOR = 0.55, 0.4
_IN_PROGRESS_CREDIT = 0.5
# Under this chance, the entailment model finds that a line takes its degree back.
_DENIED = 0.05
_IN_PROGRESS = {"en": "in progress", "zh": "在读"}
# Being enrolled for the first proves that the second was finished.
_ENTRY_LEVELS = {"associate degree": "high school diploma", "master's degree": "bachelor's degree"}


def assess_degree(option: Option, pair: Pair) -> Verdict:
    resume = pair.resume
    proofs = [
        proof
        for proof in rank_proofs(find_proofs(option, resume), option, pair)
        if proof.line_index is not None
        and _can_be_a_degree(proof.words, resume.lines[proof.line_index])
    ]
    for proof in (each for each in proofs if not _is_part_time(each, option, resume)):
        if _came_first(option, proof.words) or _is_finished(proof, pair):
            return proof
    if begun := [proof for proof in proofs if is_in_progress(proof.line_index, resume)]:
        return _in_progress(begun[0], option, pair)
    if work := _equivalent_work(option, pair):
        return work
    if proofs:
        return _perhaps(proofs[0].line_index)
    return _unread_degree(option, pair)


def assess_major(option: Option, pair: Pair) -> Verdict:
    resume = pair.resume
    proofs = [
        proof
        for proof in rank_proofs(find_proofs(option, resume), option, pair)
        if proof.line_index is not None and names_a_major(resume.lines[proof.line_index])
        if option.term or not _is_only_the_degree(proof.words, resume.lines[proof.line_index])
    ]
    related = sorted(_related_studies(option, pair), reverse=True)
    if option.requirement.or_equivalent:
        credit = WORDING_CREDIT[SIMILAR]
        proofs += (
            Verdict(True, credit, 1.0, index, words)
            for likeness, index, words in related
            if likeness >= _RELATED_MAJOR
        )
    if finished := [proof for proof in proofs if not is_in_progress(proof.line_index, resume)]:
        return finished[0]
    if proofs:
        return _in_progress(proofs[0], option, pair)
    if work := _equivalent_work(option, pair):
        return work
    if not related:
        return Verdict()
    _, index, words = related[0]
    perhaps = not is_in_progress(index, resume)
    return Verdict(False, PERHAPS_CREDIT * perhaps, 1.0, index, words, perhaps=perhaps)


def is_in_progress(index: int | None, resume: PreparedResume) -> bool:
    """Whether the studies that a line tells of end after today."""
    if index is None:
        return False
    line = resume.lines[index]
    own = (study.period for study in resume.studies if study.id == line.entry_id)
    period = find_period(line.text) or next(own, None)
    if period is None:
        return False
    return period.ongoing or (period.end or period.start) > resume.today.isoformat()


def names_a_major(line: ResumeLine) -> bool:
    """To have taken a course in statistics, or to use them at work, is not to have majored."""
    if line.section_kind == SectionKind.SECTION_KIND_EDUCATION and not line.is_body:
        return True
    degrees = (at for at in line.mentions if at.term.kind is TermKind.DEGREE)
    return any(_can_be_a_degree(degree.words, line) for degree in degrees)


def _can_be_a_degree(words: str, line: ResumeLine) -> bool:
    """One named under a job is likely to be someone else's, and "MS" among skills is none."""
    if line.section_kind == SectionKind.SECTION_KIND_EDUCATION:
        return True
    return line.section_kind not in EXPERIENCE and not load_vocabulary().is_everyday_word(words)


def _is_only_the_degree(words: str, line: ResumeLine) -> bool:
    """A Bachelor of Science need not have studied science."""
    degrees = (at.words for at in line.mentions if at.term.kind is TermKind.DEGREE)
    return line.text.count(words) <= sum(words in degree for degree in degrees)


def _is_finished(proof: Verdict, pair: Pair) -> bool:
    """The dates may say that it is not, or the words: "60 credits toward a B.S."."""
    if proof.line_index is None or is_in_progress(proof.line_index, pair.resume):
        return False
    source = Source(pair.resume.lines[proof.line_index].source().text)
    return pair.entailment.ask(source, proof.words).chance >= _DENIED


def _in_progress(proof: Verdict, option: Option, pair: Pair) -> Verdict:
    if cue("still_studying").search(fold(option.requirement.sentence)):
        return proof
    words = _IN_PROGRESS.get(pair.job.parsed.language, _IN_PROGRESS["en"])
    return Verdict(False, _IN_PROGRESS_CREDIT, 1.0, proof.line_index, words)


def _came_first(option: Option, degree_begun: str) -> bool:
    reached = _levels(load_vocabulary().lookup(degree_begun))
    finished = (_ENTRY_LEVELS[term.name] for term in reached if term.name in _ENTRY_LEVELS)
    return any(option.term in _levels(load_vocabulary().lookup(name)) for name in finished)


def _levels(degree: Term | None) -> set[Term]:
    return {degree, *load_vocabulary().implied_by(degree)} if degree else set()


def _unread_degree(option: Option, pair: Pair) -> Verdict:
    """Where the vocabulary knows either degree by no name, only the candidate can compare them."""
    resume = pair.resume
    is_college_level = load_vocabulary().lookup("bachelor's degree") in _levels(option.term)
    for study in resume.studies:
        lines = resume.lines_of(study)
        is_read = any(at.term.kind is TermKind.DEGREE for line in lines for at in line.mentions)
        is_read |= load_vocabulary().lookup(study.degree) is not None
        is_read |= is_college_level and bool(cue("below_a_degree").search(fold(study.degree)))
        index = _degree_index(study, resume)
        if not (is_read and option.term) and not is_in_progress(index, resume):
            return _perhaps(index)
    return _highest_degree(resume)


def _highest_degree(resume: PreparedResume) -> Verdict:
    """What the resume has in place of the degree that is asked for."""
    held = [
        (len(_levels(at.term)), index, at.words)
        for index, line in enumerate(resume.lines)
        for at in line.mentions
        if at.term.kind is TermKind.DEGREE and _can_be_a_degree(at.words, line)
        if not is_in_progress(index, resume)
    ]
    _, index, words = max(held, default=(0, None, ""))
    return Verdict(line_index=index, words=words)


def _degree_index(study: Entry, resume: PreparedResume) -> int | None:
    return resume.heading_index(study, study.degree or study.major)


def _equivalent_work(option: Option, pair: Pair) -> Verdict | None:
    """Where experience may stand in for a degree, it stands in for the major too."""
    is_waived = any(
        other.kind == DEGREE
        and other.or_equivalent
        and other.sentence == option.requirement.sentence
        for other in pair.job.parsed.requirements
    )
    if not is_waived or not (work := related_years(_YEARS_WORTH_A_DEGREE, pair)).is_met:
        return None
    if not cue("work_experience").search(fold(option.requirement.sentence)):
        return _perhaps(work.line_index)
    return work._replace(credit=work.credit * WORDING_CREDIT[SIMILAR], wording=SIMILAR)


def _is_part_time(proof: Verdict, option: Option, resume: PreparedResume) -> bool:
    """Whether it was, where the posting counts only full-time study."""
    line = "" if proof.line_index is None else resume.lines[proof.line_index].written
    is_asked = cue("full_time_study").search(fold(option.requirement.sentence))
    return bool(is_asked and cue("part_time_study").search(fold(line)))


def _perhaps(index: int | None) -> Verdict:
    return Verdict(False, PERHAPS_CREDIT, 1.0, index, perhaps=True)


def _related_studies(option: Option, pair: Pair) -> Iterator[tuple[float, int, str]]:
    """The likeness, the line and the words of each major that is near the one asked for."""
    resume = pair.resume
    for relative in related_majors().get(option.term, ()):
        for occurrence in resume.occurrences.get(relative.name, ()):
            if occurrence.term is relative and names_a_major(resume.lines[occurrence.line_index]):
                yield _RELATED_MAJOR, occurrence.line_index, occurrence.words
    likenesses = resume.major_vectors @ pair.job.option_vectors[option.row]
    for study, likeness in zip(resume.studies, likenesses.tolist(), strict=True):
        index = resume.heading_index(study, study.major)
        # A Chinese major opens with the name of its family: 机械电子工程.
        if option.is_chinese and study.major.startswith(option.subject):
            likeness = 1.0
        if likeness >= _PERHAPS_RELATED_MAJOR and index is not None:
            yield likeness, index, study.major
