"""Checks one statement of a letter against its sources: the candidate's, or the posting."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tailorbird.v1.edit_pb2 import Finding, Reply
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import read_reply
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.dates import locate_period
from tailorbird_common.language.words import detect_language, fold, is_stop_word, stem
from tailorbird_rewriter.drafting.similarity import find_sources, share_in
from tailorbird_rewriter.editing.keywords import names_term
from tailorbird_rewriter.editing.phrases import capitalised, shortened
from tailorbird_rewriter.facts import (
    Rewrite,
    check_claims,
    check_lookups,
    check_readable,
    cite,
    finding,
    heading_of,
)
from tailorbird_rewriter.letters.evidence import Evidence, Jobs
from tailorbird_rewriter.letters.statements import Statement, split_statements
from tailorbird_rewriter.letters.tenure import count_tenure, ended_title
from tailorbird_rewriter.letters.wording import words_of

THERE = re.compile(r"\bthere\b|^\W*where\b|那里|^[其期]间")

_FROM_OWN_WORDS = 0.4
_BEFORE_A_JOB = re.compile(
    r"(?:\b(?:in my (?:\w+ )?(?:role|job|work|time) )?(?:at|with|for) (?:the )?|在|于)$"
)
_AFTER_A_JOB = re.compile(r"(?:工作|任职|实习)?(?:期间|时)?[, ]*")
_SUBJECT = r"\bi(?: am|'m) an? |\bas an? |\bi(?: have|'ve)? |我是一名|我|本人"
# A phrase of its own that counts years, and ends with the statement or before its subject.
_YEARS_APART = re.compile(
    r"(?:,? ?\bwith |,? and have |,(?:拥|具|已)?有)(?P<years>(?:(?!, i\b).)+)(?:, (?=i\b))?"
)
_RESULT = re.compile(r", (?:which|thereby|so|(?=\w+ing ))|从而|使得|因此")


class ClaimCheck(NamedTuple):
    findings: list[Finding]
    cited: Sequence[Source]
    # All that it may rest on.
    sources: Sequence[Source]


def check_candidate_claim(statement: Statement, jobs: Jobs, evidence: Evidence) -> ClaimCheck:
    """What is said of `jobs` rests on those alone. The posting is never among the sources."""
    apart = _without_tenure(statement, jobs, evidence) or _without_admission(statement, evidence)
    if apart := apart or (_total_years(statement, evidence) if jobs else None):
        rest, cited = apart
        if not rest.text:
            return ClaimCheck([], cited, cited)
        result = check_candidate_claim(rest, jobs, evidence)
        return result._replace(cited=[*result.cited, *cited])
    named = len({mention.jobs for mention in evidence.named_jobs(statement.text)})
    sources = evidence.of_jobs(jobs) if jobs else evidence.of_candidate
    if named > 1:
        # Which deed goes with which name cannot be told, so no deed is taken as shown.
        deeds = {text for id in jobs for text in evidence.sources.citable(id).values()}
        sources = [each for each in sources if each.text not in deeds]
    is_one_job = named == 1 and any(map(evidence.sources.is_experience, jobs))
    if jobs:
        sources = [*sources, *(evidence.licences if is_one_job else evidence.of_no_job)]
    claim = as_resume_line(statement, evidence)
    is_placed = statement.jobs or (jobs and THERE.search(fold(statement.text)))
    if not is_placed and _rest_after_years(claim, evidence.years) == "":
        return ClaimCheck([], evidence.years, sources)
    if is_one_job and (heading := _heading_with_dates(claim, jobs, evidence)):
        return ClaimCheck([], heading, sources)
    times = evidence.time_in(jobs)
    if len(times) == 1 and (title := _rest_after_years(claim, times)) is not None:
        findings, cited = _judge(title, sources)[0], times
    else:
        findings, cited = _judge(claim, sources)
    findings = list(_explained(findings, claim, sources, evidence, is_one_job=is_one_job))
    now = words_of("current").search(fold(statement.text))
    roles = "|".join(re.escape(fold(evidence.entries[id].role)) for id in jobs)
    now = now or re.search(
        rf"\bi(?: am|'m)(?= (?:an? |the )?(?:{roles}) at )", fold(statement.text)
    )
    if now and is_one_job and not evidence.current & jobs:
        findings.append(finding("changed_fact", statement.text[now.start() : now.end()]))
    elif title := ended_title(statement.text, evidence):
        findings.append(finding("new_claim", title))
    if denied := [finding("denied_skill", at) for at in _denied_skills(claim, evidence)]:
        findings = [
            *denied,
            *(at for at in findings if all(no.span not in at.span for no in denied)),
        ]
    return ClaimCheck(findings or list(_unrelated_results(claim, sources)), cited, sources)


def _explained(
    findings: list[Finding],
    claim: str,
    sources: Sequence[Source],
    evidence: Evidence,
    *,
    is_one_job: bool,
) -> Iterator[Finding]:
    """A name or a number that these sources lack may come from elsewhere, and be no invention."""
    unknown = _unknown(claim, sources)
    of_other_job = unknown - _unknown(claim, evidence.of_candidate)
    of_own_words = unknown - _unknown(claim, [*sources, *evidence.own_words])
    for each in findings:
        if each.span in of_other_job:
            yield finding("borrowed_fact" if is_one_job else "moved_line", each.span)
        elif each.span in of_own_words:
            yield finding("new_claim", claim.rstrip(".。"))
        elif re.fullmatch(f"{evidence.company_pattern}|{evidence.title_pattern}", fold(each.span)):
            yield finding("new_claim", each.span)
        else:
            yield each


def check_employer_claim(statement: Statement, evidence: Evidence) -> ClaimCheck:
    """It has to keep to the posting's own words, which also keeps a boast out of it."""
    text, posting = statement.text.strip(), analyse(evidence.job.text)
    frame = "|".join((evidence.reader_pattern, words_of("reporting", "employer", "links").pattern))
    covered = re.sub(frame, lambda found: " " * len(found[0]), fold(text))
    words = (word for word in analyse(text).words if not is_stop_word(word.text))
    told = [word for word in words if covered[word.start : word.end].strip()]
    if not told:
        return ClaimCheck([finding("not_in_posting", text)], [], evidence.posting)
    findings, cited = _judge(capitalised(text[told[0].start :]), evidence.posting)
    new = [at.text for at in told if stem(at.text) not in posting.stems]
    new = [word for word in new if word.isascii() or word not in posting.text]
    # "Not" is a word of grammar, and so was passed over.
    denials = words_of("denials").findall(fold(text))
    new += [word for word in denials if not any(word in fold(each.text) for each in cited)]
    if words_of("demanding").search(fold(text)) and "优先" not in text:
        wanted = evidence.job.requirements
        needed = fold(" ".join(each.sentence for each in wanted if each.required))
        named = (each.name for each in wanted if fold(each.name) in fold(text))
        new += [name for name in named if fold(name) not in needed]
    findings = findings or [finding("new_claim", word) for word in new]
    findings = [
        finding("not_in_posting", each.span) if each.kind == "new_claim" else each
        for each in findings
    ]
    return ClaimCheck(findings, cited, evidence.posting)


def _without_tenure(
    statement: Statement, jobs: Jobs, evidence: Evidence
) -> tuple[Statement, Sequence[Source]] | None:
    """If a clause rightly counts the years in some jobs, the rest and the count's source."""
    text, clauses = statement.text, analyse(statement.text).clauses
    is_placed = statement.jobs or THERE.search(fold(text))
    for clause, start, end in clauses:
        if count := count_tenure(clause, jobs if is_placed else frozenset(), evidence):
            # The name of the job stays, as the other clauses are about it.
            if len(clauses) > 1 and evidence.named_jobs(clause):
                [years] = analyse(clause).numbers
                start, end = start + years.start, start + years.end
            rest = (text[:start].removesuffix(" for ") + text[end:]).strip(" ,，.。")
            return Statement(rest, statement.about, statement.jobs), [count]
    return None


def _without_admission(
    statement: Statement, evidence: Evidence
) -> tuple[Statement, Sequence[Source]] | None:
    """If a clause only says that they lack a skill which the resume lacks too, the rest."""
    text = statement.text
    for clause, start, end in analyse(text).clauses:
        if len(terms := analyse(clause).terms) != 1:
            continue
        others = fold(clause).replace(fold(terms[0].words), " ")
        is_bare = not re.search(r"\w", words_of("denials", "admitting").sub("", others))
        is_had = any(names_skill(at.text, terms[0].words) for at in evidence.of_candidate)
        if is_bare and len(words_of("denials").findall(others)) == 1 and not is_had:
            rest = (text[:start] + text[end:]).strip(" ,，.。")
            return Statement(rest, statement.about, statement.jobs), []
    return None


def _total_years(
    statement: Statement, evidence: Evidence
) -> tuple[Statement, Sequence[Source]] | None:
    """If a phrase rightly counts the years of the whole career, the rest and the count's source."""
    text = statement.text
    for found in _YEARS_APART.finditer(fold(text)):
        years, rest = text[found.start("years") : found.end("years")], text[: found.start()]
        rest += text[found.end() :]
        is_count = [at.dimension for at in analyse(years).numbers] == ["time"]
        is_placed = evidence.named_jobs(years) or THERE.search(fold(years))
        # "At Acme, with 9 years" has nothing else to say of Acme, and so counts the years there.
        has_subject = words_of("candidate", "current").search(fold(text[: found.start()] or rest))
        if is_count and has_subject and not is_placed:
            findings, cited = _judge(capitalised(years), evidence.of_no_job)
            if not findings or _rest_after_years(years, evidence.years) == "":
                return Statement(rest, statement.about, statement.jobs), cited
    return None


def _denied_skills(claim: str, evidence: Evidence) -> Iterator[str]:
    """Those that the resume lacks and the user has said No to, by choice or in words."""
    sources = evidence.sources
    asked = [at for at in sources.working.answers if at.skill]
    told = [fact.answer.text for fact in sources.facts.values()]
    for clause in (at.text for at in analyse(claim).clauses):
        names = [at.words for at in analyse(clause).terms]
        names += [at.skill for at in asked if names_skill(clause, at.skill)]
        for name in [] if words_of("denials").search(fold(clause)) else dict.fromkeys(names):
            if not any(names_skill(each.text, name) for each in sources.of_resume):
                replies = {at.reply for at in asked if names_skill(at.skill, name)}
                replies |= {read_reply(text, name) for text in told if names_skill(text, name)}
                if Reply.REPLY_NO in replies and Reply.REPLY_YES not in replies:
                    yield name


def names_skill(text: str, skill: str) -> bool:
    terms = {mention.term for mention in analyse(skill).terms}
    is_implied = bool(terms) and terms <= analyse(text).implied_terms.keys()
    return is_implied or names_term(text, skill)


def _rest_after_years(claim: str, years: Sequence[Source]) -> str | None:
    """If it rightly counts the years and adds only words of their job's heading, the rest of it.

    Code can tell, and the entailment model is unsure of a count.
    """
    line = analyse(claim)
    if len(line.numbers) != 1 or not years or _unknown(claim, years):
        return None
    [count], [(text, heading)] = line.numbers, years
    before, after = claim[: count.start].removesuffix("for "), claim[count.end :]
    rest = before.removeprefix("做") + after
    added = analyse(rest).stems - analyse(text).stems
    if count.dimension != "time" or not added <= analyse(heading).stems:
        return None
    return capitalised(_without_opening(rest)) if added else ""


def _heading_with_dates(claim: str, jobs: Jobs, evidence: Evidence) -> list[Source]:
    """The job's heading, if the claim gives its dates and adds only words of that heading."""
    if date := locate_period(claim):
        said, rest = date.period, analyse(f"{claim[: date.start]} {claim[date.end :]}")
        for job in (evidence.entries[id] for id in jobs):
            own = job.period
            is_same = (said.start, said.end, said.ongoing) == (own.start, own.end, own.ongoing)
            if is_same and rest.stems <= analyse(heading_of(job)).stems:
                return [Source(line.text, heading_of(job)) for line in job.heading]
    return []


def is_users_own(statement: Statement, evidence: Evidence) -> bool:
    """Whether it says what the user gave as their motive, and no more."""
    why, claim = evidence.options.why, _without_opening(statement.text)
    if share_in(claim, why) < _FROM_OWN_WORDS:
        return False
    parts = [at for each in analyse(why).clauses for at in split_statements(each.text, evidence)]
    nearest = max((at.text for at in parts), key=lambda text: share_in(claim, text), default=why)
    denials = words_of("denials")
    if bool(denials.search(fold(nearest))) != bool(denials.search(fold(claim))):
        return False
    rewrite = Rewrite(Source(why), statement.text.strip(), [Source(evidence.job.company)])
    return fold(claim).strip(" .。") in fold(why) or not check_claims([rewrite], check_readable)[0]


def as_resume_line(statement: Statement, evidence: Evidence) -> str:
    """Without "As a nurse at Acme, I", since the entailment model knows a resume's lines best."""
    text = statement.text
    if len(mentions := evidence.named_jobs(text)) == 1:
        [(jobs, start, end)] = mentions
        if before := _BEFORE_A_JOB.search(fold(text), 0, start):
            after = _AFTER_A_JOB.match(fold(text), end)
            text = text[: before.start()] + text[after.end() if after else end :]
        for role in filter(None, (evidence.find_role(id, text) for id in jobs)):
            text = text[: role.start()] + _AFTER_A_JOB.sub("", text[role.end() :], count=1)
    return capitalised(_without_opening(text))


def _without_opening(text: str) -> str:
    fillers = words_of("links", "earlier", "current").pattern
    found = re.match(rf"(?:[\s,:.]|(?:{fillers})(?! to )|{_SUBJECT})*", fold(text))
    return text[found.end() if found else 0 :].strip()


def _judge(claim: str, sources: Sequence[Source]) -> tuple[list[Finding], list[Source]]:
    if not analyse(claim).stems:
        return [finding("new_claim", claim)] * bool(re.search(r"\w", claim)), []
    source = _main_source(claim, sources)
    cited = [*[source] * bool(source.text), *cite(source, claim, sources)]
    languages = {detect_language(each.text) for each in (source, *sources)[not source.text :]}
    if detect_language(claim) not in languages:
        # Numbers and tools are the same in both languages, and names are not.
        found = check_lookups(Source(""), claim, sources, check_readable)
        kept = [each for each in found if each.kind in ("new_number", "new_skill")]
        return [*kept, finding("translated", shortened(claim))], cited
    return check_claims([Rewrite(source, claim, sources)], check_readable)[0], cited


def _main_source(claim: str, sources: Sequence[Source]) -> Source:
    found = find_sources(claim, {str(place): each.text for place, each in enumerate(sources)})
    return sources[int(found[0])] if found else Source("")


def _unknown(claim: str, sources: Sequence[Source]) -> set[str]:
    return {each.span for each in check_lookups(Source(""), claim, sources, check_readable)}


def _unrelated_results(claim: str, sources: Sequence[Source]) -> Iterator[Finding]:
    """Two true lines do not make one the result of the other."""
    if joint := _RESULT.search(fold(claim)):
        deed, result = claim[: joint.start()], claim[joint.end() :].strip(" .。")
        if _main_source(deed, sources) != _main_source(result, sources):
            yield finding("new_outcome", result)
