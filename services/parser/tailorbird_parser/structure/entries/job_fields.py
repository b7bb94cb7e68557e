"""Which piece of a heading is the employer, and which the role.

Every way to read a heading is scored by its words. Then the entries of a section vote, since one
writer lays them all out alike: an entry with no keyword follows those that have one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from tailorbird_common.language.words import HAN, has_chinese
from tailorbird_parser.lexicon import keywords, pattern
from tailorbird_parser.structure.entries.fragments import Fragment
from tailorbird_parser.structure.text.classify import (
    is_organization,
    organization_likeness,
    role_likeness,
    without_brackets,
)

# Where one fragment may hold both fields, and what it costs to cut there.
_CUTS = (
    (pattern("sure_role_link", r"\s@\s|\s?@(?=\w)"), 0.0),
    (re.compile(r"\s[-–—－~]+\s|\s?[–—]+\s?|\s?[:：·]\s?"), 0.5),
    (re.compile(rf"(?<=[{HAN}）)])\s+|\s+(?=[{HAN}])"), 0.6),
    (re.compile(r"\s?[,，]\s?"), 0.7),
    (re.compile(rf"(?<=[{HAN}])(?=[A-Z][A-Za-z+]+\s)"), 0.55),
    (pattern("employer_end"), 1.0),
    (pattern("weak_role_link", r"\s/\s"), 1.1),
    (re.compile(r"\s?[(（](?=[^()（）]+[)）]$)"), 1.2),
)
_SPACE_BEFORE_A_CAPITAL = re.compile(r"(?<=[a-zA-Z]) (?=[A-Z][a-z]|[A-Z]{3})")
_COST_OF_NO_MARK = 1.3
# Where a dash or "at" also divides the line, a comma is more likely to be inside a field.
_STRONGER_THAN_A_COMMA = re.compile(r"\s(?:[-–]+|at|@)\s|—")
_COST_OF_AN_INNER_COMMA = 0.5
_NAME_BREAK = re.compile(
    rf"\s[-–—－]+\s|\s?[—·]\s?|\s/\s(?=[{HAN}])|(?<=[{HAN}）])[\s/，-]+(?=[{HAN}A-Z])"
)
_LABELLED_REMARK = re.compile(r"(?<=\S)\s?[(（][^()（）]+[:：][^()（）]+[)）]$")
_SECTION_VOTE = 1.6
_LABELLED = 10.0
_MOST_FRAGMENTS = 8
_LONGEST_TO_CUT = 200

# A field's line, its position in that line, and its side of a cut (0 if there is no cut).
_Slot = tuple[int, int, int] | None


@dataclass(frozen=True)
class JobFields:
    """One way to read a heading."""

    organization: str = ""
    role: str = ""
    organization_slot: _Slot = None
    role_slot: _Slot = None
    score: float = 0.0

    @property
    def shape(self) -> tuple[_Slot, _Slot]:
        return self.organization_slot, self.role_slot

    @property
    def last_line(self) -> int:
        return max((slot[0] for slot in self.shape if slot), default=0)


def read_jobs(headings: Sequence[Sequence[Fragment]]) -> list[JobFields]:
    """The best reading of each heading of one section."""
    readings = [list(_readings(fragments[:_MOST_FRAGMENTS])) for fragments in headings]
    likeliest = [max(each, key=lambda reading: reading.score) for each in readings]
    votes: Counter[tuple[_Slot, _Slot]] = Counter()
    for top in likeliest:
        votes[top.shape] += _weight(top)

    def best(candidates: list[JobFields], own: JobFields) -> JobFields:
        def support(reading: JobFields) -> float:
            if not (reading.organization or role_likeness(reading.role)):
                return 0  # A lone name among roles is their employer.
            others = votes[reading.shape] - _weight(own) * (reading.shape == own.shape)
            return _SECTION_VOTE * others / max(1, votes.total() - _weight(own))

        return max(candidates, key=lambda reading: reading.score + support(reading))

    return [best(*pair) for pair in zip(readings, likeliest, strict=True)]


def _weight(reading: JobFields) -> int:
    """A reading with clear keywords gets more votes."""
    return 4 if reading.score > 3.4 else 1


def _readings(fragments: Sequence[Fragment]) -> Iterator[JobFields]:
    yield JobFields()
    for one in fragments:
        slot = (one.line, one.position, 0)
        penalty = _late_penalty(fragments, one)
        yield JobFields(
            _trim_organization(one.text), "", slot, None, _as_organization(one) - penalty
        )
        yield JobFields("", _trim_role(one.text), None, slot, _as_role(one) - penalty)
        yield from _cut_readings(one, penalty, fragments)
    for first, second in permutations(fragments, 2):
        score = _as_organization(first) + _as_role(second)
        score -= _late_penalty(fragments, first) + _late_penalty(fragments, second) - 0.3
        # With no other hint, Chinese names the employer first and English the role.
        employer_first = (first.line, first.position) < (second.line, second.position)
        score += 0.05 * (employer_first == has_chinese(first.text + second.text))
        slots = (first.line, first.position, 0), (second.line, second.position, 0)
        yield JobFields(_trim_organization(first.text), _trim_role(second.text), *slots, score)


def _late_penalty(fragments: Sequence[Fragment], fragment: Fragment) -> float:
    index = fragments.index(fragment)
    return 0.3 * index + 0.4 * max(0, fragment.line - fragments[0].line - 1)


def _cut_readings(
    fragment: Fragment, penalty: float, fragments: Sequence[Fragment]
) -> Iterator[JobFields]:
    text, is_alone = fragment.text, len(fragments) == 1
    shares_line = sum(each.line == fragment.line for each in fragments) > 1
    is_parted = shares_line or bool(_STRONGER_THAN_A_COMMA.search(text))
    slots = (fragment.line, fragment.position, 1), (fragment.line, fragment.position, 2)
    for cut, cost in () if fragment.field else _cuts(text, is_alone):
        left, right = text[: cut.start()].strip(" ,，/"), text[cut.end() :].strip()
        if cut[0].endswith(("(", "（")):
            right = right[:-1]
        if not (left and right) or left.count("(") > left.count(")") or _is_suffix(right):
            continue
        score = 0.3 - cost - penalty - _COST_OF_AN_INNER_COMMA * (is_parted and "," in cut[0])
        # Other things being equal, the role is the longer part, and in English the first.
        role_first = score + _pair_score(right, left) + 0.001 * len(left) + 0.02 * text.isascii()
        yield JobFields(_trim_organization(right), _trim_role(left), slots[1], slots[0], role_first)
        if "at" not in cut[0].lower():
            employer_first = score + _pair_score(left, right) + 0.001 * len(right)
            yield JobFields(_trim_organization(left), _trim_role(right), *slots, employer_first)


def _cuts(text: str, is_alone: bool) -> Iterator[tuple[re.Match[str], float]]:
    if len(text) > _LONGEST_TO_CUT:
        return
    for separator, cost in _CUTS:
        yield from ((cut, cost) for cut in separator.finditer(text))
    # "Sous Chef Harbour Kitchen" has no mark, but its first half ends as a role does.
    for cut in _SPACE_BEFORE_A_CAPITAL.finditer(text) if is_alone else ():
        left, right = text[: cut.start()], text[cut.end() :]
        ends_role = (
            keywords("roles").ends(left) and " " in left + right and not role_likeness(right)
        )
        if ends_role or (keywords("legal_forms").ends(left) and role_likeness(right)):
            yield cut, _COST_OF_NO_MARK


def _is_suffix(text: str) -> bool:
    """What follows a comma or a bracket without being a name of its own."""
    first = re.split(r"[,\s]", text)[0]
    is_work_type = text in keywords("work_types") and not has_chinese(text)
    return first in keywords("legal_forms") or is_work_type


def _pair_score(organization: str, role: str) -> float:
    return _organization_score(organization) + _role_score(role)


def _as_organization(fragment: Fragment) -> float:
    if fragment.field:
        return _LABELLED if fragment.field == "organization" else -_LABELLED
    return _organization_score(fragment.text)


def _as_role(fragment: Fragment) -> float:
    if fragment.field:
        return _LABELLED if fragment.field == "role" else -_LABELLED
    return _role_score(fragment.text)


def _organization_score(text: str) -> float:
    if text in keywords("work_types"):
        return -1
    name = _trim_organization(text)
    # What is cut away must not be the role.
    loses_role = name != text and role_likeness(text.replace(name, "").strip(" -–—·")) >= 3
    return organization_likeness(name) - 1.5 * loses_role - 0.8 * text[0].islower() * (" " in text)


def _role_score(text: str) -> float:
    if text in keywords("work_types"):
        return 2.6 if role_likeness(text) else 0
    likeness = role_likeness(text)
    parts = re.split(r",| at | [-–—] |(?<=[^ -~])\s", without_brackets(text))
    holds_employer = any(is_organization(part) and role_likeness(part) < 3 for part in parts)
    is_department = not likeness and keywords("departments").ends(text)
    return (likeness or 0.5) - 2 * holds_employer - is_department - (" at " in text)


def _trim_organization(text: str) -> str:
    """The employer without the team or the remark that follows it."""
    parts = [part for part in _NAME_BREAK.split(text) if part] or [text]
    if len(parts) > 1 and not re.search(r"[(（][^)）]*$", parts[0]):
        text = next(filter(is_organization, parts), parts[0])
    before, comma, after = text.rpartition(", ")
    if comma and (keywords("departments").ends(after) or after in keywords("work_types")):
        return before
    remark = re.search(r"\s?[(（]([^()（）]+)[)）]$", text)
    if remark and remark.start() and (remark[1] in keywords("work_types") or remark[1].islower()):
        return text[: remark.start()]
    return text


def _trim_role(text: str) -> str:
    """The role without a labelled remark, or the department that Chinese writes beside it."""
    text = _LABELLED_REMARK.sub("", text)
    parts = re.split(r"\s*[/\s·—-]\s*", text) if has_chinese(text) else []
    is_set_off = bool(parts) and text.startswith(f"{parts[0]} - ") and not role_likeness(parts[0])
    if len(parts) > 1 and (is_set_off or keywords("departments").ends(parts[0])):
        return text[text.index(parts[1], len(parts[0])) :] or text
    if len(parts) > 1 and keywords("departments").ends(parts[-1]):
        return text[: text.rindex(parts[-1])].rstrip(" /·—-") or text
    return text
