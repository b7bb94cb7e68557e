"""Tells a reply that stops before its end. Taken as a draft, it would drop all that follows."""

from collections.abc import Mapping, Sequence

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.resume_pb2 import Resume, SectionKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import fold, is_stop_word
from tailorbird_common.resume.walk import EXPERIENCE, all_entries, all_lines, entry_label
from tailorbird_rewriter.drafting.briefing import heading_text
from tailorbird_rewriter.drafting.similarity import REWORDED, share_in
from tailorbird_rewriter.drafting.sources import Sources
from tailorbird_rewriter.editing.phrases import shortened, split_stop

_HISTORY = (SectionKind.SECTION_KIND_WORK, SectionKind.SECTION_KIND_EDUCATION)
_BRACKETS = (("(", ")"), ("（", "）"), ("[", "]"))
_ADVICE = "Nothing was changed. Ask the chat to go on, and paste the whole reply."


def require_complete(
    sources: Sources, reply: Resume, cited: Mapping[str, Sequence[str]], written: set[str]
) -> None:
    """`cited` has the ids that each line ended with; `written`, the entries that the reply has."""
    if _stops_in_a_line(sources, reply, cited):
        last = list(all_lines(reply))[-1].text
        message = f"The reply seems to be cut off at “{shortened(last)}”. {_ADVICE}"
        raise TailorbirdError(Reason.DRAFT_CUT_OFF, message)
    kinds = [section.kind for section in reply.sections]
    whole = " ".join(line.text for line in all_lines(reply))
    for section, entry in reversed(sources.places.values()):
        # A writer may leave an old job out, but then goes on to another section.
        is_due = section.kind in _HISTORY and section.kind not in kinds[:-1]
        is_there = entry.id in written or (
            section.kind not in kinds and share_in(heading_text(entry), whole) >= REWORDED
        )
        if is_due and entry.heading and not is_there:
            label = entry_label(section, entry)
            message = f"The reply seems to be cut off: it ends without “{label}”. {_ADVICE}"
            raise TailorbirdError(Reason.DRAFT_CUT_OFF, message)


def _stops_in_a_line(sources: Sources, reply: Resume, cited: Mapping[str, Sequence[str]]) -> bool:
    last, section = list(all_lines(reply))[-1], reply.sections[-1]
    if last.id == section.title.id:
        return True
    text, words = last.text.rstrip(), analyse(last.text).words
    if not words or cited[last.id] or split_stop(text)[1]:
        return False
    bullets = [
        line for at, entry in all_entries(reply) if at.kind in EXPERIENCE for line in entry.body
    ]
    if section.kind in EXPERIENCE and len(bullets) > 1 and bullets[-1].id == last.id:
        # It lacks the ending that all the others have.
        others = bullets[:-1]
        if all(cited[at.id] for at in others) or all(split_stop(at.text)[1] for at in others):
            return True
    word = fold(words[-1].text)
    known = {fold(at.text) for each in sources.everything for at in analyse(each.text).words}
    is_half_a_word = (
        word.isascii()
        and word.isalpha()
        and text.endswith(words[-1].text)
        and analyse(word).stems.isdisjoint(analyse(" ".join(known)).stems)
        and any(at.startswith(word) and at != word for at in known)
        and not analyse(words[-1].text).terms
    )
    return (
        is_half_a_word
        or text.endswith((",", "，", "、", ":", "：", "|"))
        or (words[-1].text.islower() and is_stop_word(word) and text.endswith(word))
        or any(text.count(opening) > text.count(closing) for opening, closing in _BRACKETS)
    )
