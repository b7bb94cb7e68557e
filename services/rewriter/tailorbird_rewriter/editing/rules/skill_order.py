"""Moves the skills that the posting asks for to the front of their list."""

from collections.abc import Iterator

from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import ListItem, split_list
from tailorbird_common.language.vocabulary import TermKind, comparable
from tailorbird_rewriter.editing.keywords import is_tool
from tailorbird_rewriter.editing.phrases import capitalised
from tailorbird_rewriter.editing.skill_lists import (
    as_later_item,
    is_plain_list,
    is_sentence_case,
    unwrapped_lists,
)
from tailorbird_rewriter.editing.working_copy import Change, WorkingCopy


def put_keywords_first(working: WorkingCopy) -> Iterator[Change]:
    say = working.phrases.say
    for entry, line in list(unwrapped_lists(working, is_plain_list)):
        items = list(split_list(line.text).items)
        # In "A, B and C" the last two stay at the end.
        items = items[:-1] if " and " in items[-1].text else items
        first = _keyword_items(working, line.text, items)
        ordered = [*first, *(item for item in items if item not in first)]
        if ordered == items:
            continue
        text, texts = line.text, [item.text for item in ordered]
        if items[0].text[0].isupper() and not is_tool(texts[0]):
            texts[0] = capitalised(texts[0])
        if is_sentence_case([item.text for item in items]) and ordered[0] != items[0]:
            texts[ordered.index(items[0])] = as_later_item(items[0].text)
        for place, new in reversed(list(zip(items, texts, strict=True))):
            text = text[: place.start] + new + text[place.end :]
        terms = working.phrases.series([item.text for item in first])
        why, how = (say(key, terms=terms) for key in ("why.skills_first", "how.lead_with"))
        yield Change("skills_first", entry.id, why, line.id, text, list(first.values()), how=how)


def _keyword_items(working: WorkingCopy, text: str, items: list[ListItem]) -> dict[ListItem, str]:
    """One item for each requirement, if it names that properly: "troubleshoot" stays behind."""
    keywords = {each.term: each for each in working.keywords}
    starts = {mention.start: mention.term for mention in analyse(text).terms}
    found = {}
    for item in items:
        if (term := starts.get(item.start)) and (each := keywords.get(term)):
            names = map(comparable, (term.name, each.name))
            if term.kind is TermKind.TOOL or comparable(item.text) in names:
                found[item] = keywords.pop(term).requirement_id
    return found
