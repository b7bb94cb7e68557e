"""Says how much a thing is wanted, and which things are alternatives."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from tailorbird.v1.job_pb2 import (
    REQUIREMENT_KIND_DEGREE,
    REQUIREMENT_KIND_DUTY,
    REQUIREMENT_KIND_MAJOR,
)
from tailorbird_common.language.words import HAN
from tailorbird_scorer.posting.cues import Cue, longest
from tailorbird_scorer.posting.finding import Finding
from tailorbird_scorer.posting.outline import Clause, Purpose

# In Chinese a comma parts statements, unless it stands between two English names.
_HARD_BREAK = re.compile(
    rf";|[，,](?=[{HAN}])|(?<=[{HAN}])[，,]|\b(?:but|although|though|however|while)\b", re.I
)
_NEW_STATEMENT = re.compile(r",? and (?=experience|knowledge|familiarity|an? |any )|, (?=with )")
_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")
_CONJUNCTION = re.compile(r"\b(?:and|or)\b|[&/]", re.I)
_PLURAL_VERB = re.compile(r"\b(?:are|all)\s+\Z")
_NO_BEFORE = re.compile(r"\bno\b[^,]*\Z", re.I)
_OR = re.compile(r"\bor\b|或", re.I)
_AND = re.compile(r"\band\b(?!/)|[和及与]", re.I)
_LIST_GAP = re.compile(
    r"""
    (?: [\s,/、，] | \b(?:or|and|an?|in|with)\b | 或者? | [和及] )+
    (?: (?:similar|comparable|equivalent|related|other|another) \s )?
    """,
    re.VERBOSE | re.I,
)
_AFTER_EXAMPLES_CUE = re.compile(r"(?: the following(?: \w+)?| these| an?|[种门个])?\W*")
_EDUCATION = (REQUIREMENT_KIND_DEGREE, REQUIREMENT_KIND_MAJOR)
_FARTHEST_CUE = 160
_NEAREST_EQUIVALENT = 16


class Necessity(IntEnum):
    """Where a thing is named twice, the greater value stands."""

    MENTIONED = 0
    WAIVED = 1
    PREFERRED = 2
    REQUIRED = 3


def judge_necessity(clause: Clause, finding: Finding) -> Necessity:
    cues = longest(clause.cues.of("necessity"))
    cue = _governing_cue(clause.text, cues, finding) if cues else None
    said = Necessity[cue.name.split("_")[0].upper()] if cue else None
    if cue and said is Necessity.REQUIRED and _is_denied(clause.text, cue, finding):
        said = Necessity.WAIVED
    is_welcome = clause.purpose is Purpose.PREFERRED
    if said is Necessity.WAIVED:
        # "Not required, but a plus."
        is_welcome |= any(_is_second_thought(clause.text, other) for other in cues)
        return Necessity.PREFERRED if is_welcome else said
    if is_welcome or said:
        return Necessity.PREFERRED if is_welcome or not said else said
    return Necessity.REQUIRED if clause.purpose is Purpose.REQUIRED else Necessity.MENTIONED


def _is_denied(text: str, cue: Cue, finding: Finding) -> bool:
    """As in "No degree required"."""
    return cue.start >= finding.start and bool(_NO_BEFORE.search(text[: finding.start][-40:]))


def _is_second_thought(text: str, cue: Cue) -> bool:
    return cue.name.startswith("preferred") and bool(re.search(r"\b(?:but|though)\b|但", text))


def _governing_cue(text: str, cues: Sequence[Cue], finding: Finding) -> Cue | None:
    reaching = [cue for cue in cues if _reaches(text, cue, finding)]
    before = [cue for cue in reaching if cue.end <= finding.start]
    after = [cue for cue in reaching if cue.end > finding.start]
    if before and not before[-1].name.startswith("required"):
        return before[-1]
    return after[0] if after else before[-1] if before else None


def _reaches(text: str, cue: Cue, finding: Finding) -> bool:
    is_before = cue.end <= finding.start
    start, end = (cue.end, finding.start) if is_before else (finding.end, cue.start)
    gap = _BRACKETS.sub("", text[start:end])
    # Only a list is long, and a list has commas.
    farthest = _FARTHEST_CUE if "," in gap or is_before else _FARTHEST_CUE / 2
    if len(gap) > farthest or _HARD_BREAK.search(text, start, end + 1):
        return False
    if is_before:
        # "Preferred: Go" and "(ideally Go)" look forward, but not past the bracket.
        looks_forward = cue.name.endswith("before") or gap.startswith((":", "：", "考虑"))
        return looks_forward and not re.search("[)）]", gap)
    if not cue.name.endswith("after") or _NEW_STATEMENT.search(gap):
        return False
    if bracket := re.search("[(（](.*)", gap):
        # "SQL (preferred)" speaks of SQL, and "SQL (Postgres preferred)" does not.
        return not bracket[1].strip() and "," not in gap and not _CONJUNCTION.search(gap)
    # A comma ends the reach, unless it is a list's: "Go, Rust or Zig preferred".
    last_item = gap.rpartition(",")[2]
    return "," not in gap or bool(_CONJUNCTION.search(last_item) or _PLURAL_VERB.search(gap))


def group_alternatives(clause: Clause, findings: Sequence[Finding]) -> list[list[Finding]]:
    """The findings in order, with those of which any one will do in one list."""
    runs: list[list[Finding]] = []
    for finding in findings:
        if runs and _continues_list(clause.text, runs[-1][-1], finding):
            runs[-1].append(finding)
        else:
            runs.append([finding])
    return [group for run in runs for group in _split_run(clause, run)]


def takes_equivalent(clause: Clause, group: Sequence[Finding]) -> bool:
    kind = group[0].kind
    cues = [*clause.cues.of("choice", "equivalent")]
    if kind != REQUIREMENT_KIND_DEGREE:
        cues += clause.cues.of("choice", "similar")
    reach = group[-1].end + (_FARTHEST_CUE if kind in _EDUCATION else _NEAREST_EQUIVALENT)
    is_followed = kind != REQUIREMENT_KIND_DUTY and any(
        group[0].end <= cue.start <= reach for cue in cues
    )
    return is_followed or _follows_examples_cue(clause, group[0])


def _continues_list(text: str, last: Finding, finding: Finding) -> bool:
    if last.kind == finding.kind and (last.kind in _EDUCATION or last.start == finding.start):
        return True
    return last.kind == finding.kind and bool(_LIST_GAP.fullmatch(text, last.end, finding.start))


def _split_run(clause: Clause, run: list[Finding]) -> list[list[Finding]]:
    gaps = [clause.text[left.end : right.start] for left, right in pairwise(run)]
    is_choice = (
        run[0].kind in _EDUCATION
        or _follows_examples_cue(clause, run[0])
        or any(cue.start >= run[-1].end for cue in clause.cues.of("choice", "any_of"))
        or any(0 <= cue.start - run[-1].end <= 2 for cue in clause.cues.of("choice", "similar"))
        or (run[0].start == run[-1].start and bool(_OR.search(clause.text)))
    )
    if is_choice:
        return [run]
    groups, is_open = [[run[-1]]], False
    # From the right, since the last "or" or "and" says what the commas before it mean.
    for finding, gap in zip(run[-2::-1], gaps[::-1], strict=True):
        is_open = bool(_OR.search(gap)) or (is_open and not _AND.search(gap))
        if is_open:
            groups[0].insert(0, finding)
        else:
            groups.insert(0, [finding])
    return groups


def _follows_examples_cue(clause: Clause, finding: Finding) -> bool:
    cues = clause.cues.of("choice", "examples")
    return any(
        cue.end <= finding.start
        and _AFTER_EXAMPLES_CUE.fullmatch(clause.text, cue.end, finding.start)
        for cue in cues
    )
