"""Finds the typed lines that suit only the posting that they were typed for."""

import re
from collections.abc import Iterable, Iterator

from tailorbird.v1.candidates_pb2 import FACT_KIND_REWORDING, Candidate, Fact, TypedFor
from tailorbird.v1.job_pb2 import Job
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold, has_chinese, is_stop_word
from tailorbird_common.resume.walk import all_entries, all_lines
from tailorbird_orchestrator.store.names import digest

# A name is shortened from its end, and a Chinese one may open with its city.
_OPENING_WORDS = 2


def typed_for(job: Job) -> TypedFor:
    return TypedFor(digest=digest(*job.text.split()), title=job.title, company=job.company)


def is_for_another(fact: Fact, job: Job, resume: Resume, *, is_overview: bool) -> bool:
    """The overview is the summary and the headline, which are always written for one job."""
    origin = fact.typed_for
    if origin.digest == typed_for(job).digest:
        return False
    if is_overview and (origin.digest or fact.kind == FACT_KIND_REWORDING):
        return True
    is_other = fold(origin.company) != fold(job.company)
    return is_other and names_employer(fact.text, origin.company, resume)


def employers_named(candidate: Candidate, resume: Resume) -> list[TypedFor]:
    """The postings whose employer is named by a fact that was typed for them."""
    facts = candidate.facts
    return [at.typed_for for at in facts if names_employer(at.text, at.typed_for.company, resume)]


def names_employer(text: str, company: str, resume: Resume) -> bool:
    """In full or for short, unless the person has worked there."""
    if not company or any(fold(company) in fold(at.organization) for _, at in all_entries(resume)):
        return False
    words = [at.text for at in analyse(company).words if not is_stop_word(at.text)]
    own = " ".join(at.text_as_read or at.text for at in all_lines(resume) if not at.added)
    # A word that the file has too, such as its trade or its city, names nobody.
    short = (word for word in words[:_OPENING_WORDS] if len(word) > 1 and not _has(own, word))
    return _has(fold(text), fold(company)) or any(_has(text, word) for word in short)


def origin_named(text: str, origins: Iterable[TypedFor], resume: Resume) -> TypedFor | None:
    return next((at for at in origins if names_employer(text, at.company, resume)), None)


def tell_of_headline(resume: Resume, job: Job) -> Iterator[Notice]:
    """One that was corrected in the editor is in every application, and may have been for one."""
    headline, title = resume.person.headline, fold(job.title)
    is_typed = any(
        headline in line.text and line.text_as_read and headline not in line.text_as_read
        for line in resume.header
    )
    if is_typed and title not in fold(headline) and fold(headline) not in title:
        message = "The headline that you typed in the editor is not this job's title. Does it fit?"
        yield Notice(code="HEADLINE_DIFFERS", message=message)


def _has(text: str, name: str) -> bool:
    if has_chinese(name):
        return name in text
    return re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text) is not None
