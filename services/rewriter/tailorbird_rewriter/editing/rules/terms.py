"""Uses the posting's name for a thing that the resume has under another."""

import re
from collections.abc import Iterator

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import Mention, comparable
from tailorbird_common.language.words import is_stop_word
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.editing.keywords import Keyword, is_better_name
from tailorbird_rewriter.editing.working_copy import SKILLS, SUMMARY, Change, WorkingCopy

_ACRONYM = re.compile(r"[A-Z][A-Z/&]{1,5}")
# What follows a name that stands as a noun, and not before one as in "accounts payable clerks".
_END_OF_PHRASE = re.compile(r"$|[.,;](?: |$)| (?:to|for|in|with|using|that|which)\b")
# The name is in brackets, is joined to another, or follows an article that may no longer fit.
_BOUND_BEFORE = re.compile(r"[(（][^)）]*$|[/.@_-]$|\b[Aa]n? $")
_BOUND_AFTER = re.compile(r" ?[(（]|[/_-]|\.\w")


def use_postings_names(working: WorkingCopy) -> Iterator[Change]:
    kinds = (*SUMMARY, *EXPERIENCE, *SKILLS)
    named = {at.term for _, line in working.lines(kinds) for at in analyse(line.text).terms}
    for keyword in (each for each in working.keywords if each.term in named):
        # Judged on the original, so that every entry's call picks the same line.
        is_said = any(_says(text, keyword) for text in working.original_text.values())
        for entry, line in list(working.lines(kinds)):
            before = working.original_text.get(line.id, "")
            if (found := _other_name(before, keyword)) is None:
                continue
            name = keyword.name if is_better_name(keyword.name, found) else ""
            if not (name or is_said):
                name = _with_acronym(before, found, keyword)
                is_said = bool(name)
            if name and (found := _other_name(line.text, keyword)):
                text = line.text[: found.start] + name + line.text[found.end :]
                why = working.phrases.say("why.alias", term=keyword.name, own=found.words)
                yield Change("alias", entry.id, why, line.id, text, [keyword.requirement_id])


def _other_name(text: str, keyword: Keyword) -> Mention | None:
    """Where the line has the term, standing free, under another name than the posting's."""
    found = [each for each in analyse(text).terms if each.term == keyword.term]
    if len(found) != 1 or _says(text, keyword):
        return None
    [at] = found
    return (
        None if _BOUND_BEFORE.search(text[: at.start]) or _BOUND_AFTER.match(text, at.end) else at
    )


def _says(text: str, keyword: Keyword) -> bool:
    wording = re.escape(comparable(keyword.name))
    return re.search(rf"(?<![a-z]){wording}(?:e?s)?(?![a-z])", comparable(text)) is not None


def _with_acronym(text: str, found: Mention, keyword: Keyword) -> str:
    """ "accounts payable (AP)". None is spelt out, since a teacher's AP is not an accountant's."""
    fits = _abbreviates(keyword.name, found.words) and _END_OF_PHRASE.match(text, found.end)
    return f"{found.words} ({keyword.name})" if fits else ""


def _abbreviates(short: str, long: str) -> bool:
    initials = "".join(word[0] for word in long.split() if not is_stop_word(word)).upper()
    return bool(_ACRONYM.fullmatch(short)) and re.sub(r"\W", "", short) == initials
