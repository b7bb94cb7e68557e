"""Reading a role that is described in free text, and asking for what it leaves out."""

import re
from collections.abc import Iterable

from tailorbird.v1.interview_pb2 import MissingDetail, Profile, ProfileReview
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.vocabulary import TermKind, load_vocabulary
from tailorbird_interviewer.data_files import cue
from tailorbird_interviewer.dialogue.phrases import Phrasebook

_SENTENCE_END = re.compile(r"[;；。\n]|\.(?:\s|$)")
_CLAUSE_END = re.compile(r"[,，(（)）]| [-–—] ")
_ITEM_END = re.compile(r"[,，;；、]|\band\b|以及|(?<=\w\w)和|(?<= )和")
_EDGES = " \t.,:：，。"


def review_profile(profile: Profile, language: str) -> ProfileReview:
    whole = read_profile(profile)
    has = {
        "role": whole.role,
        "years": whole.HasField("years"),
        "stack": whole.stack or profile.stack,
        "weak_spots": whole.weak_spots or profile.weak_spots,
    }
    missing = [
        MissingDetail(field=field, question=Phrasebook(language).say(f"intake.{field}"))
        for field, is_given in has.items()
        if not is_given
    ]
    return ProfileReview(profile=whole, missing=missing)


def read_profile(profile: Profile) -> Profile:
    """Move the years, stack and weak spots out of the role's words, leaving its title."""
    clauses, weak_spots = _split_off_weak_spots(profile.role)
    pieces = cue("years").sub("\n", "\n".join(clauses)).splitlines()
    plain = map(_without_trimmings, pieces)
    title, *others = [part for text in plain for part in _split_title(text) if part] or [""]
    stack = [
        mention.words
        for mention in load_vocabulary().find(", ".join(others))
        if mention.term.kind in (TermKind.TOOL, TermKind.SKILL, TermKind.LICENCE)
    ]
    tools = [
        each.words for each in load_vocabulary().find(title) if each.term.kind is TermKind.TOOL
    ]
    return Profile(
        role=title,
        years=profile.years if profile.HasField("years") else _read_years(profile.role),
        stack=_items([*profile.stack, *tools, *stack]),
        weak_spots=_items([*profile.weak_spots, *weak_spots]),
    )


def _split_off_weak_spots(text: str) -> tuple[list[str], list[str]]:
    """The clauses that name no weak spot, and the weak spots."""
    clauses, weak_spots = [], []
    for sentence in _SENTENCE_END.split(text):
        is_listing = False
        for clause in _CLAUSE_END.split(sentence):
            if opening := cue("weak_before").search(clause):
                clauses.append(clause[: opening.start()])
                weak_spots.append(clause[opening.end() :])
                is_listing = True
            elif ending := cue("weak_after").search(clause):
                weak_spots.append(clause[: ending.start()])
            elif is_listing and not (cue("years").search(clause) or cue("stack").search(clause)):
                weak_spots.append(clause)
            else:
                clauses.append(clause)
                is_listing = False
    return clauses, weak_spots


def _split_title(clause: str) -> list[str]:
    """ "Nurse using Epic" is a title and a tool. "New graduate" alone is no title."""
    if cue("no_years").fullmatch(clause):
        return []
    opening = cue("stack").search(clause)
    parts = [clause[: opening.start()], clause[opening.end() :]] if opening else [clause]
    return [_without_trimmings(part) for part in parts]


def _without_trimmings(text: str) -> str:
    text = " ".join(text.split()).strip(_EDGES)
    shorter = cue("around_a_role").sub("", text)
    return text if shorter == text else _without_trimmings(shorter)


def _read_years(text: str) -> float | None:
    found = cue("years").search(text)
    if not found:
        return 0 if cue("no_years").search(text) else None
    numbers = analyse(found[0]).numbers
    return numbers[0].value if numbers else None


def _items(lists: Iterable[str]) -> list[str]:
    items = (item.strip(_EDGES) for text in lists for item in _ITEM_END.split(text))
    return list(dict.fromkeys(item for item in items if item and not cue("nothing").match(item)))
