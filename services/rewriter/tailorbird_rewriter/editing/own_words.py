"""An answer's words as a resume's line would have them."""

import re
from itertools import pairwise

from tailorbird.v1.edit_pb2 import Reply
from tailorbird_common.entailment.skills import read_reply
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.words import Span, fold, trim
from tailorbird_rewriter.editing.phrases import capitalised, split_stop

_SPEAKER = re.compile(r"[Ii](?:['’]ve| have(?! to\b))? (?!am\b|and\b)|我(?![们的])")
# "Our company" and the like, which are one word.
_OUR = re.compile(r"我[司方国校院行部厂]")
_BUT = re.compile(r"(?= but )|(?=但)")
_NEGATION = re.compile(r"\b(?:no|not|never)\b|n't\b|[不没未]")
_NEGATED_VERB = re.compile(r"\bnever\b|\b(?:did|do|have) ?n[o']?t\b|[没未]")
# These point back at the skill that was asked about.
_PRONOUN = re.compile(r"\b(?:it|that|this|them)\b|[它这那]")
_BETWEEN = " ,;:，；："


def without_speaker(text: str) -> str:
    found, line = _SPEAKER.match(text), analyse(text)
    if not found or _OUR.fullmatch(line.words[0].text):
        # A tool such as dbt keeps its own spelling.
        return text if any(at.start == 0 for at in line.terms) else capitalised(text)
    return capitalised(text[found.end() :].lstrip())


def without_denials(text: str, skill: str) -> str:
    """Without the clauses that deny another skill. What limits this one stays."""
    denials = [at for at in _parts(text) if _denies_another(at.text, skill)]
    if not denials:
        return text
    body, stop = split_stop(text)
    for _, start, end in reversed(denials):
        before, after = body[:start], body[end:]
        if before.endswith(("(", "（")) and after.startswith((")", "）")):
            before, after = before[:-1], after[1:]
        body = before.rstrip(_BETWEEN + ".。") + after
    body = re.sub(r"^(?:but |但是?)", "", body.strip(_BETWEEN + ".。"))
    return body and capitalised(body) + stop


def _parts(text: str) -> list[Span]:
    """Its clauses, cut again before each "but"."""
    parts = []
    for _, start, end in analyse(text).clauses:
        cuts = [start, *(at.start() for at in _BUT.finditer(text, start + 1, end)), end]
        parts += [trim(text, *at) for at in pairwise(cuts)]
    return parts


def _denies_another(clause: str, skill: str) -> bool:
    # The model alone takes "replacing Excel" for a denial.
    if not _NEGATION.search(fold(clause)) or fold(skill) in fold(clause):
        return False
    names = [at.words for at in analyse(clause).terms] or [at.text for at in analyse(clause).names]
    if not names and _NEGATED_VERB.search(fold(clause)) and not _PRONOUN.search(fold(clause)):
        # The other skill is one that the vocabulary lacks.
        names = ["that"]
    return bool(names) and all(read_reply(clause, name) == Reply.REPLY_NO for name in names)
