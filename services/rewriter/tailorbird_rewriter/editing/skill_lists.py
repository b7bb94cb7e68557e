"""What kind of list a line of skills is, and how its items are capitalised."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from tailorbird.v1.resume_pb2 import Entry, Line
from tailorbird_common.entailment.pairs import Source
from tailorbird_common.entailment.skills import SKILLS_HEADING, show_skills
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lexicon import LEXICON
from tailorbird_common.language.lists import ASIDE, LEVEL, split_list
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_common.language.words import fold, is_stop_word, split_words
from tailorbird_rewriter.editing.keywords import is_tool
from tailorbird_rewriter.editing.phrases import STOPS, capitalised, uncapitalised
from tailorbird_rewriter.editing.working_copy import SKILLS, WorkingCopy

_GRADE = re.compile(LEXICON.regex("level_after_skill"))
_FULL_LINE = 80
_MOST_WORDS_IN_A_SKILL = 4
_FEWEST_WORDS_IN_A_REMARK = 3


def is_short_item(item: str) -> bool:
    return len(split_words(item)) <= _MOST_WORDS_IN_A_SKILL


def is_remark(text: str) -> bool:
    """Words of their own that list nothing and name no skill, such as a note on references."""
    listing = split_list(text)
    is_list = listing.label or listing.separator or analyse(text).terms
    return len(split_words(text)) >= _FEWEST_WORDS_IN_A_REMARK and not (
        is_list or text[0].islower()
    )


def is_mostly(text: str, kinds: Sequence[TermKind]) -> bool:
    named = [at for at in analyse(text).terms if at.term.kind in kinds]
    return len(named) * 2 > len(split_list(text).items)


def unwrapped_lists(
    working: WorkingCopy, suits: Callable[[str], bool]
) -> Iterator[tuple[Entry, Line]]:
    """The lists that suit, but for those that may have been wrapped in the middle of an item."""
    for entry in working.entries(SKILLS):
        wrapped = {
            line.id
            for above, below in pairwise(entry.body)
            if len(above.text) >= _FULL_LINE and not above.text.endswith(tuple(STOPS))
            if not (below.marker or split_list(below.text).label or is_remark(below.text))
            for line in (above, below)
        }
        lines = (line for line in entry.body if line.id not in wrapped)
        yield from ((entry, line) for line in lines if suits(line.text))


def styled_like(name: str, items: Sequence[str]) -> str:
    """The name with capitals like the other items'. A tool keeps its own: "dbt"."""
    if is_tool(name):
        return name
    # The first item and names have their capitals anyway, and so tell nothing.
    telling = [item for item in items[1:] if not _keeps_its_case(item)]
    if any(sum(item[0].islower() for item in at) * 2 > len(at) for at in (items, telling)):
        return as_later_item(name)
    later_words = [word for item in items for word in item.split()[1:]]
    later_words = [word for word in later_words if not (is_stop_word(word) or word.isupper())]
    if sum(word[0].isupper() for word in later_words) * 2 > len(later_words):
        return " ".join(word if is_stop_word(word) else capitalised(word) for word in name.split())
    return capitalised(name)


def _keeps_its_case(item: str) -> bool:
    term = load_vocabulary().lookup(item)
    is_name = term is not None and term.name[0].isupper() and item[0].isupper()
    return is_name or is_tool(item) or any(map(str.isupper, item.split()[0][1:]))


def is_sentence_case(items: Sequence[str]) -> bool:
    """Whether the list has one capital, as "Butchery, pastry, stock control" has."""
    later = [item for item in items[1:] if not is_tool(item)]
    return items[0][0].isupper() and len(later) > 1 and all(item[0].islower() for item in later)


def as_later_item(item: str) -> str:
    """Without its capital, if it is known to be no name."""
    vocabulary = load_vocabulary()
    term = vocabulary.lookup(item)
    is_name = term.name[0].isupper() if term else not vocabulary.is_common_word(item.split()[0])
    return item if is_name or not item[1:].islower() else uncapitalised(item)


@lru_cache(maxsize=500)
def is_plain_list(text: str) -> bool:
    items = split_list(text).items
    return (
        # Two items may be the halves of a sentence.
        (len(items) > 2 or (len(items) == 2 and all(is_tool(item.text) for item in items)))
        and "\t" not in text[items[0].start :]
        and all(is_short_item(item.text) for item in items)
        and not LEVEL.search(fold(text[items[0].start :]))
        and _claims_its_skills(text)
    )


def takes_items(text: str) -> bool:
    """Whether one more item can go at its end, even if the others must keep their order."""
    bare = ASIDE.sub("", text)
    items = [item.text for item in split_list(bare).items]
    is_pair = len(items) == 2 and all(
        load_vocabulary().lookup(item) or len(split_words(item)) == 1 for item in items
    )
    is_plain_pair = is_pair and not LEVEL.search(fold(bare)) and _claims_its_skills(bare)
    is_list = is_plain_list(bare) or is_plain_pair
    # Under "Expert:", it would claim a level that nobody gave it.
    is_graded = _GRADE.search(fold(split_list(bare).label)) is not None
    return is_list and not _ends_with_other_things(bare) and not is_graded


def _ends_with_other_things(text: str) -> bool:
    """Unlike separators part a line into groups, of which the last may be hobbies or plans."""
    items = split_list(text).items
    signs = [text[one.end : other.start].strip()[:1] for one, other in pairwise(items)]
    is_grouped = len(set(signs)) > 1
    last = analyse(items[-1].text).terms
    return is_grouped and not any(at.start == 0 and is_tool(at.words) for at in last)


def _claims_its_skills(text: str) -> bool:
    """What is said of the first or the last, such as "learning", may be said of its neighbour."""
    terms = analyse(text).terms
    ends = [(Source(text, SKILLS_HEADING), at.words) for at in (*terms[:1], *terms[-1:])]
    return all(showing.is_shown and not showing.is_denied for showing in show_skills(ends))
