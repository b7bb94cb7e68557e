"""Uses the posting's words for what the resume already says."""

import re
from collections.abc import Iterator

from tailorbird.v1.resume_pb2 import Line
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.vocabulary import Mention, TermKind, comparable
from tailorbird_common.language.words import has_chinese, is_stop_word
from tailorbird_rewriter.editing.phrases import read_table
from tailorbird_rewriter.editing.rules.skills import styled_like
from tailorbird_rewriter.editing.verbs import find_verb
from tailorbird_rewriter.editing.wanted import Wanted, listed_name, mentions, showings, wanted_terms
from tailorbird_rewriter.editing.workbench import EXPERIENCE, SKILLS, Change, Workbench

_ACRONYM = re.compile(r"[A-Z][A-Z/&]{1,5}")
# A kind of product, which reads well after a product's name: "Salesforce CRM".
_KIND_OF_PRODUCT = re.compile(r"CRM|ERP|HRIS|CI/CD|.+ software")
# What follows a name that stands as a noun, and not before one as in "Postgres queries".
_END_OF_PHRASE = re.compile(r"$|[.,;](?: |$)| (?:to|for|that|which)\b|[，。；]| ?[\u4e00-\u9fff]")


def use_postings_names(bench: Workbench) -> Iterator[Change]:
    for wanted in wanted_terms(bench):
        why = bench.phrases.say("why.alias", term=wanted.wording)
        for kinds, rename in ((EXPERIENCE, _name_in_prose), (SKILLS, _name_in_list)):
            for entry, line in bench.lines(kinds):
                found = next((m for m in mentions(line.text) if m.term == wanted.term), None)
                if not found or comparable(wanted.wording) in comparable(line.text):
                    continue
                if name := rename(bench, line, found, wanted):
                    text = _with(line.text, found, name)
                    yield Change("alias", entry.id, why, line.id, text, [wanted.requirement_id])
                    # An abbreviation is explained once.
                    if found.words in name:
                        break


def _name_in_prose(bench: Workbench, line: Line, found: Mention, wanted: Wanted) -> str | None:
    """The posting's name, where it is sure to fit the grammar of the sentence."""
    old, new = found.words, wanted.wording
    if comparable(old) not in map(comparable, found.term.names) or _is_near_brackets(line, found):
        return None
    for short, long in ((old, new), (new, old)):
        if _abbreviates(short, long):
            return bench.phrases.say("grammar.brackets", text=long, aside=short)
    if found.term.kind is not TermKind.TOOL or has_chinese(old + new):
        return None
    old_words, new_words = old.split(), new.split()
    is_respelling = len(old_words) == len(new_words) == 1
    # "Excel" may become "Microsoft Excel", but not in "Microsoft Word and Excel".
    gains_maker = new_words[1:] == old_words[-1:] and new_words[0] not in line.text
    is_alone = len(mentions(line.text)) == 1
    return new if is_respelling or (gains_maker and is_alone) else None


def _name_in_list(bench: Workbench, line: Line, found: Mention, wanted: Wanted) -> str | None:
    if found.term.kind is TermKind.TOOL or _abbreviates(found.words, wanted.wording):
        return _name_in_prose(bench, line, found, wanted)
    items = [item.text for item in split_list(line.text).items]
    is_usual_name = wanted.wording == listed_name(wanted, bench.language)
    return styled_like(wanted.wording, items) if is_usual_name and found.words in items else None


def _abbreviates(short: str, long: str) -> bool:
    initials = "".join(word[0] for word in long.split() if not is_stop_word(word)).upper()
    return bool(_ACRONYM.fullmatch(short)) and re.sub(r"\W", "", short) == initials


def name_broader_terms(bench: Workbench) -> Iterator[Change]:
    """Set a term that the experience only implies beside its proof, once."""
    for wanted in wanted_terms(bench):
        shown = list(showings(bench, wanted.term))
        if any(each.mention.term == wanted.term for each in shown):
            continue
        for entry_id, line, proof in shown:
            if text := _as_modifier(line, proof, wanted) or _beside(bench, line, proof, wanted):
                why = bench.phrases.say("why.broader", term=wanted.wording, proof=proof.words)
                yield Change("broader_term", entry_id, why, line.id, text, [wanted.requirement_id])
                break


def _as_modifier(line: Line, proof: Mention, wanted: Wanted) -> str | None:
    """ "Set up observability dashboards in Grafana"."""
    modifier = read_table("wording")["modifiers"].get(wanted.term.name)
    if not modifier or proof.term.kind is not TermKind.TOOL:
        return None
    if modifier["word"].lower() in line.text.lower():
        return line.text
    nouns = "|".join(modifier["nouns"])
    noun = re.search(rf"(?P<before>\w+) (?=(?:{nouns})\b)", line.text[: proof.start])
    if not noun or not (find_verb(noun["before"]) or noun["before"] in ("up", "the")):
        return None
    return f"{line.text[: noun.end()]}{modifier['word']} {line.text[noun.end() :]}"


def _beside(bench: Workbench, line: Line, proof: Mention, wanted: Wanted) -> str | None:
    """ "with Python (pandas)" or "in Salesforce CRM"."""
    before = line.text[: proof.start].rstrip().lower()
    last_word = before if has_chinese(before[-1:]) else before.rpartition(" ")[2]
    prepositions = tuple(bench.phrases.words("tool_prepositions"))
    is_means = last_word in prepositions or (has_chinese(before) and before.endswith(prepositions))
    if (
        proof.term.kind is not TermKind.TOOL
        or not (is_means and _END_OF_PHRASE.match(line.text, proof.end))
        or comparable(wanted.wording) in comparable(line.text)
        or _is_near_brackets(line, proof)
    ):
        return None
    if _KIND_OF_PRODUCT.fullmatch(wanted.wording):
        return _with(line.text, proof, f"{proof.words} {wanted.wording}")
    if wanted.term.kind is TermKind.TOOL:
        both = bench.phrases.say("grammar.brackets", text=wanted.wording, aside=proof.words)
        return _with(line.text, proof, both)
    return None


def _is_near_brackets(line: Line, mention: Mention) -> bool:
    before, after = line.text[: mention.start], line.text[mention.end :]
    is_inside = re.search(r"[(（][^)）]*$", before)
    return bool(is_inside) or after.lstrip().startswith(("(", "（"))


def _with(text: str, mention: Mention, words: str) -> str:
    if mention.start == 0 and text[0].isupper():
        words = words[0].upper() + words[1:]
    return text[: mention.start] + words + text[mention.end :]
