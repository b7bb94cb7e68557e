"""What an outline says of the candidate as a whole: their years and their licences."""

import re

from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird.v1.resume_pb2 import SectionKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import ASIDE
from tailorbird_common.language.vocabulary import load_vocabulary
from tailorbird_common.language.words import detect_language, fold
from tailorbird_common.resume.years import jobs_of
from tailorbird_rewriter.editing.phrases import Phrases, split_stop, uncapitalised
from tailorbird_rewriter.facts import LISTS
from tailorbird_rewriter.letters.claims import names_skill
from tailorbird_rewriter.letters.evidence import Evidence
from tailorbird_rewriter.letters.tenure import years_as
from tailorbird_rewriter.letters.wording import say, words_of

# By sound: "an Ohio license" and "an RN license", but "a US permit".
_TAKES_AN = re.compile(r"[AEFHILMNORSX][A-Z]|(?![Uu](?:ni|[A-Z]|[^n][aeiou])|[Ee]u)[AEIOUaeiou]")
_FEWEST_YEARS = 2
_SHORTEST_WORD = 4
_ITEM = re.compile(r"(?:[(（][^)）]*[)）]|[^,;|，；、])+")
_LABEL = re.compile(r"^[^:：(（]*[:：]")


def years_worked(evidence: Evidence, job_id: str) -> str:
    """From a summary only if its sentence opens with them: the rest may be praise, or an aim."""
    for text in evidence.sources.texts_of([SectionKind.SECTION_KIND_SUMMARY]):
        for at in analyse(text).sentences:
            if any(n.dimension == "time" and n.start == 0 for n in analyse(at.text).numbers):
                line = uncapitalised(split_stop(at.text)[0])
                return say(detect_language(line), "i_have", line=line)
    role, jobs = evidence.entries[job_id].role if job_id else "", jobs_of(evidence.sources.resume)
    years = years_as(role, jobs, evidence)
    # The sentence that names the job tells its own years.
    if not role or years < _FEWEST_YEARS or years == years_as(role, jobs[:1], evidence):
        return ""
    language = evidence.options.language
    line = say(language, "years_in_role", years=str(years), role=as_title(role, language))
    return say(language, "i_have", line=line)


def as_title(role: str, language: str) -> str:
    """ "A Dental Assistant", but "Head of Sales". Only an acronym stays in capitals."""
    role = " ".join(map(_without_capitals, role.split())) if role.isupper() else role
    takes_article = language == detect_language(role) == "en" and " of " not in role
    return _with_article(role) if takes_article else role


def _without_capitals(word: str) -> str:
    term = load_vocabulary().lookup(word)
    is_acronym = len(word) < _SHORTEST_WORD or (term and word in term.names)
    return word if is_acronym else word.title()


def _with_article(name: str) -> str:
    return ("an " if _TAKES_AN.match(name) else "a ") + name


def licences_held(evidence: Evidence) -> str:
    """Those that the posting names and the resume lists, in the resume's words alone."""
    match, language = evidence.sources.working.match, evidence.options.language
    licence = RequirementKind.REQUIREMENT_KIND_LICENCE
    lines = {at.requirement_id: at.nearest_line for at in match.gaps if at.perhaps}
    lines |= {at.requirement_id: at.evidence for at in match.matched}
    wanted = (at for at in evidence.job.requirements if at.kind == licence and at.id in lines)
    items = dict.fromkeys(_as_listed(at.name, lines[at.id], evidence) for at in wanted)
    listed = [_in_a_sentence(item) for item in items if item]
    return say(language, "licences", items=Phrases(language).series(listed)) if listed else ""


def _in_a_sentence(item: str) -> str:
    """ "Valid Ohio license" becomes "a valid Ohio license". A bare name, as "CPR", stays."""
    name = fold(ASIDE.sub("", item))
    if "," in name or not words_of("documents").fullmatch(name.rpartition(" ")[2]):
        return item
    item = uncapitalised(item) if words_of("validity").match(name) else item
    if name.startswith(("a ", "an ")):
        return uncapitalised(item)
    return _with_article(item)


def _as_listed(name: str, nearest_line: str, evidence: Evidence) -> str:
    """A certificate's line or a list's item is kept whole, with any grade or "expired" in it."""
    certificates = [each.text for each in evidence.licences]
    lists = evidence.sources.texts_of(LISTS)
    items = (at for text in lists for at in _ITEM.findall(text))
    found = [at for at in certificates if at == nearest_line or names_skill(at, name)]
    # What stands before a colon is a list's label, unless it is the licence itself.
    found += [part for at in items for part in (_LABEL.sub("", at), at) if names_skill(part, name)]
    return split_stop(found[0])[0].strip() if found else ""
