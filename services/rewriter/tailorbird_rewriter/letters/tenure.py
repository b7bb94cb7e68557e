"""Years under a job title, which code can count and the entailment model is unsure of."""

import re
from collections.abc import Iterable

from tailorbird.v1.resume_pb2 import Entry
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold
from tailorbird_common.resume.years import jobs_of, running_months
from tailorbird_rewriter.facts import check_lookups, check_readable
from tailorbird_rewriter.letters.evidence import Evidence, Jobs
from tailorbird_rewriter.letters.wording import say, words_of


def years_as(role: str, jobs: Iterable[Entry], evidence: Evidence) -> int:
    """The whole years in those of the jobs that have this title."""
    return _months_as(role, jobs, evidence) // 12


def count_tenure(clause: str, jobs: Jobs, evidence: Evidence) -> Source | None:
    """The count, if the clause rightly gives years under a title and says nothing else.

    With `jobs`, only the time in those counts.
    """
    text = fold(clause)
    held = [at for at in jobs_of(evidence.sources.resume) if not jobs or at.id in jobs]
    titles = [(found, at.role) for at in held if at.role and (found := _title_in(text, at.role))]
    numbers = analyse(clause).numbers
    if not titles or [at.dimension for at in numbers] != ["time"]:
        return None
    title, role = max(titles, key=lambda at: len(at[0][0]))
    spans = [title.span(), (numbers[0].start, numbers[0].end)]
    spans += [(at.start, at.end) for at in evidence.named_jobs(clause)]
    rest = "".join(" " if any(a <= i < b for a, b in spans) else c for i, c in enumerate(text))
    years, months = divmod(_months_as(role, held, evidence), 12)
    language = evidence.sources.working.language
    count = Source(say(language, "years_in_role", years=f"{years}{'+' * bool(months)}", role=role))
    if re.search(r"\w", words_of("tenure").sub("", rest)):
        return None
    is_wrong = any(check_lookups(Source(""), numbers[0].text, [count], check_readable))
    return None if is_wrong else count


def _title_in(text: str, role: str) -> re.Match[str] | None:
    """Whole, for an assistant manager has no years as a manager. A 仓库管理员 does 仓库管理."""
    return re.search(re.sub("([员师])$", r"\1?", re.escape(fold(role))), text)


def _months_as(role: str, jobs: Iterable[Entry], evidence: Evidence) -> int:
    titled = (at for at in jobs if fold(at.role) == fold(role))
    return max(running_months(titled, evidence.sources.working.today), default=0)
