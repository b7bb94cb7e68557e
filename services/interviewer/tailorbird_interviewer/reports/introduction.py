"""A one-minute introduction: the resume's own sentences on this trade, in the first person."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from tailorbird.v1.interview_pb2 import Briefing
from tailorbird.v1.match_pb2 import WORDING_SAME
from tailorbird.v1.resume_pb2 import Entry, SectionKind
from tailorbird_common.language.verbs import (
    Verb,
    find_verb,
    first_word,
    is_present,
    opens_with_verb,
)
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import has_chinese, split_words
from tailorbird_common.resume.walk import all_entries
from tailorbird_common.resume.years import jobs_of, running_months, stated_years
from tailorbird_interviewer.data_files import cue
from tailorbird_interviewer.dialogue.phrases import Phrasebook, mid_sentence
from tailorbird_interviewer.questions.claims import Claim, as_quoted, is_sayable
from tailorbird_interviewer.questions.requirements import is_office_tool
from tailorbird_interviewer.questions.similar_topics import find_keys, key_of
from tailorbird_interviewer.questions.trade import title_of

# What is said in a minute, less the opening and the closing sentences.
_WORDS_ON_WORK = 95
_LINES_BY_JOB = (3, 2)
_MOST_SKILLS = 4


def introduce(
    briefing: Briefing,
    work: Sequence[Entry],
    claims: Sequence[Claim],
    phrases: Phrasebook,
    today: date,
) -> Iterator[str]:
    """`work` is the jobs and projects that bear on this job, and `claims` their lines."""
    yield phrases.say("sheet.name", name=briefing.resume.person.name)
    jobs = jobs_of(briefing.resume)
    # Years spent in another trade would be heard as years in this one.
    years = _years(briefing, [job for job in jobs if job in work], today)
    if years > 1:
        yield phrases.say("sheet.years", years=int(years))
    told = sorted(work[: len(_LINES_BY_JOB)], key=[*jobs, *work].index)
    words_left = _WORDS_ON_WORK
    for number, entry in enumerate(told):
        yield _name_the_work(entry, jobs, Phrasebook(phrases.language, number))
        count, most = 0, _LINES_BY_JOB[work.index(entry)]
        for line in _lines_to_tell(entry, claims, phrases):
            if count < most and (words := len(split_words(line))) <= words_left:
                form = _form_of(line, entry, phrases) or "covered"
                yield Phrasebook(phrases.language, count).say(
                    f"sheet.{form}", line=mid_sentence(line)
                )
                count, words_left = count + 1, words_left - words
    is_new = _years(briefing, jobs, today) <= 1
    for school in _entries(briefing, SectionKind.SECTION_KIND_EDUCATION)[: int(is_new)]:
        form = "sheet.studied_major" if school.major else "sheet.studied"
        yield phrases.say(form, place=school.organization, major=school.major)
    if len(skills := _skills(briefing)[:_MOST_SKILLS]) > 1:
        yield phrases.say("sheet.skills", skills=phrases.series(skills))
    company = briefing.job.company
    yield phrases.say(
        f"sheet.aim{'_at' * bool(company)}", title=title_of(briefing), company=company
    )


def _name_the_work(entry: Entry, jobs: Sequence[Entry], phrases: Phrasebook) -> str:
    year = entry.period.end[:4]
    if entry not in jobs:
        return phrases.say("sheet.project", place=entry.organization)
    if entry.period.ongoing:
        when = "current" if entry == jobs[0] else "also"
    else:
        when = "latest" if entry == jobs[0] else "earlier" if year else "other"
    values = {"role": entry.role, "place": entry.organization, "year": year}
    forms = (when, f"{when}_place", "role_alone")
    return next(filter(None, (phrases.say(f"sheet.{form}", **values) for form in forms)), "")


def _years(briefing: Briefing, jobs: Sequence[Entry], today: date) -> float:
    """Counted from the dates, but never more than the summary itself says."""
    counted = max(running_months(jobs, today), default=0) // 12 or briefing.profile.years
    summary = _entries(briefing, SectionKind.SECTION_KIND_SUMMARY)
    stated = max((stated_years(line.text) for entry in summary for line in entry.body), default=0)
    return min(counted, stated or counted)


def _lines_to_tell(entry: Entry, claims: Sequence[Claim], phrases: Phrasebook) -> list[str]:
    """Those that are easy to say, or else the best one of the rest."""
    quotes = (
        _without_third_person(as_quoted(claim.line)) for claim in claims if claim.entry == entry
    )
    whole = [line for line in quotes if not line.endswith("…")]
    fitting = [line for line in whole if _form_of(line, entry, phrases)]
    return [*filter(is_sayable, fitting)] or (fitting or whole)[:1]


def _without_third_person(line: str) -> str:
    """ "Prepares the ledger" as "Prepare the ledger", unless a second verb would need it too."""
    first, *rest = line.split(" ")
    verb = _third_person(first)
    joined = (word for before, word in pairwise([first, *rest]) if before.endswith(("and", ",")))
    if not verb or any(map(_third_person, joined)):
        return line
    return " ".join([verb.base.capitalize(), *rest])


def _third_person(word: str) -> Verb | None:
    word = word.lower().rstrip(",.")
    verbs = map(find_verb, (word[:-1], word[:-2], f"{word[:-3]}y"))
    return next((verb for verb in verbs if verb and verb.third_person == word), None)


def _entries(briefing: Briefing, kind: SectionKind.ValueType) -> list[Entry]:
    return [entry for section, entry in all_entries(briefing.resume) if section.kind == kind]


def _form_of(line: str, entry: Entry, phrases: Phrasebook) -> str:
    """The phrase that puts a line in the first person; empty if none fits."""
    if has_chinese(line) != (phrases.language == "zh"):
        return ""
    if line.startswith(("I ", "我")):
        return "as_written"
    if line.lower().startswith("responsible for"):
        return "am" if entry.period.ongoing else "was"
    if cue("passive").match(line):
        return "was"
    if is_present(first_word(line)) and not entry.period.ongoing:
        return "had_to"
    return "did" if has_chinese(line) or opens_with_verb(line) else ""


def _skills(briefing: Briefing) -> list[str]:
    """In the resume's own words. Given a posting, only those that it asks for."""
    listed = _entries(briefing, SectionKind.SECTION_KIND_SKILLS)
    shown = [proof.words for proof in briefing.match.matched if proof.wording == WORDING_SAME]
    text = "\n".join([*shown, *(line.text for entry in listed for line in entry.body)])
    wanted = find_keys(briefing.job.text) - find_keys(briefing.job.title)
    found = {
        mention.term.name: mid_sentence(mention.words)
        for mention in load_vocabulary().find(text)
        if mention.term.kind in (TermKind.SKILL, TermKind.TOOL) and not is_present(mention.words)
        if not briefing.job.text or key_of(mention.term.name) in wanted
        if not is_office_tool(mention.term.name)
    }
    return list(found.values() or briefing.profile.stack)
