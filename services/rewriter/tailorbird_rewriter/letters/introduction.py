"""What an outline says of the candidate as a whole: their years and their licences."""

import re

from tailorbird.v1.job_pb2 import RequirementKind
from tailorbird.v1.resume_pb2 import SectionKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import detect_language, fold
from tailorbird_common.resume.years import jobs_of
from tailorbird_rewriter.editing.phrases import split_stop, uncapitalised
from tailorbird_rewriter.facts import LISTS
from tailorbird_rewriter.letters.claims import names_skill
from tailorbird_rewriter.letters.evidence import Evidence
from tailorbird_rewriter.letters.wording import say, words_of

_AFTER_A_TRADE = re.compile(r" with | who ")
# By sound: "an analyst" and "an RN", but "a user researcher" and "a UX designer".
_TAKES_AN = re.compile(r"[AEFHILMNORSX][A-Z]|(?![Uu](?:ni|[A-Z]|[^n][aeiou])|[Ee]u)[AEIOUaeiou]")
_ITEM = re.compile(r"(?:[(（][^)）]*[)）]|[^,;|，；、])+")
_LABEL = re.compile(r"^[^:：(（]*[:：]")


def years_worked(evidence: Evidence) -> str:
    """The summary's sentence that counts the years. Another may be an aim for some other job."""
    for text in evidence.sources.texts_of([SectionKind.SECTION_KIND_SUMMARY]):
        for at in analyse(text).sentences:
            if any(count.dimension == "time" for count in analyse(at.text).numbers):
                return _in_first_person(split_stop(at.text)[0], evidence)
    return ""


def _in_first_person(text: str, evidence: Evidence) -> str:
    """Empty for an English phrase that code cannot make a sentence of."""
    line, language = analyse(text), detect_language(text)
    if line.numbers[0].start == 0:
        return say(language, "i_have", line=uncapitalised(text))
    if language == "zh" or words_of("candidate").match(fold(text)):
        return say(language, "as_written", line=text)
    trade = analyse(_AFTER_A_TRADE.split(text)[0])
    if not trade.words or trade.numbers:
        return ""
    titles = analyse(" ".join(job.role for job in jobs_of(evidence.sources.resume)))
    first, last = trade.words[0].text, trade.words[-1].text
    if not (last.isupper() or analyse(last).stems & titles.stems):
        return ""
    is_title_case = len(trade.words) > 1 and all(at.text[0].isupper() for at in trade.words)
    is_name = 0 in [at.start for at in line.names] + [at.start for at in line.terms]
    text = text if is_name or is_title_case else uncapitalised(text)
    article = "" if first in ("A", "An") else "an " if _TAKES_AN.match(text) else "a "
    return say(language, "i_am", line=article + text)


def licences_held(evidence: Evidence) -> str:
    """Those that the posting names and the resume lists, in the resume's words alone."""
    match, language = evidence.sources.working.match, evidence.options.language
    licence = RequirementKind.REQUIREMENT_KIND_LICENCE
    lines = {at.requirement_id: at.nearest_line for at in match.gaps if at.perhaps}
    lines |= {at.requirement_id: at.evidence for at in match.matched}
    wanted = (at for at in evidence.job.requirements if at.kind == licence and at.id in lines)
    items = dict.fromkeys(_as_listed(at.name, lines[at.id], evidence) for at in wanted)
    listed = say(language, "between_items").join(filter(None, items))
    return listed and say(language, "licences", items=listed)


def _as_listed(name: str, nearest_line: str, evidence: Evidence) -> str:
    """A certificate's line or a list's item is kept whole, with any grade or "expired" in it."""
    certificates = [each.text for each in evidence.licences]
    lists = evidence.sources.texts_of(LISTS)
    items = (at for text in lists for at in _ITEM.findall(text))
    found = [at for at in certificates if at == nearest_line or names_skill(at, name)]
    # What stands before a colon is a list's label, unless it is the licence itself.
    found += [part for at in items for part in (_LABEL.sub("", at), at) if names_skill(part, name)]
    return split_stop(found[0])[0].strip() if found else ""
