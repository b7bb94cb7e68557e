"""Puts an entry's most relevant line first. The entries themselves stay in date order."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

from tailorbird.v1.edit_pb2 import EditKind
from tailorbird.v1.resume_pb2 import Entry, Line
from tailorbird_common.language.lists import split_list
from tailorbird_common.language.verbs import opens_with_verb
from tailorbird_common.language.words import is_stop_word
from tailorbird_common.resume.walk import EXPERIENCE
from tailorbird_rewriter.editing.phrases import STOPS, has_outcome, shortened
from tailorbird_rewriter.editing.working_copy import Change, WorkingCopy

# The writer's own order stands unless a line is worth this much more than the one above.
_LEAST_GAIN_TO_MOVE = 0.15
_COUNTER = re.compile(r"[\w①-⑳]+")


def put_relevant_first(working: WorkingCopy) -> Iterator[Change]:
    say = working.phrases.say
    for entry in working.editable(EXPERIENCE):
        is_done = any(
            edit.kind == EditKind.EDIT_KIND_REORDER for edit in working.edits_of(entry.id)
        )
        lines = (
            []
            if is_done or _has_fragments(working, entry)
            else next(movable_runs(working, entry), [])
        )
        if (best := _better_opener(working, lines)) is None:
            continue
        order = [line.id for line in entry.body if line.id != best.id]
        order.insert(order.index(lines[0].id), best.id)
        why = say("why.order", line=shortened(best.text))
        if shown := working.proved_by(best):
            terms = working.phrases.series(list(shown.values()))
            why = say("why.order_for", line=shortened(best.text), terms=terms)
        yield Change(
            "relevant_first",
            entry.id,
            why,
            requirement_ids=list(shown),
            order=[id for id in order if id in working.original_text],
            how=say("how.move_up", line=shortened(best.text)),
        )


def _better_opener(working: WorkingCopy, lines: list[Line]) -> Line | None:
    """A proof or a measured result. A first line that has a figure, or is a proof, stays first."""
    if not lines or any(map(str.isdigit, lines[0].text)) or working.proved_by(lines[0]):
        return None
    bar = working.relevance(lines[0])
    # A proof with no result never passes a line that has a figure.
    counted = (at for at, line in enumerate(lines) if any(map(str.isdigit, line.text)))
    may_lead = lines[: next(counted, len(lines)) + 1]
    better = (
        line
        for line in lines[1:]
        if has_outcome(line.text) or (line in may_lead and working.proved_by(line))
        if working.relevance(line) >= bar and working.worth(line) > bar + _LEAST_GAIN_TO_MOVE
    )
    return max(better, key=working.worth, default=None)


def _has_fragments(working: WorkingCopy, entry: Entry) -> bool:
    """Fragments come of hard-wrapped text, in which it is unknown where a bullet ends."""
    return working.language == "en" and any(
        line.text.partition(" ")[0].islower() or not (" " in line.text or _leads_in(line))
        for line in entry.body
        if line.id in working.original_text
    )


def movable_runs(working: WorkingCopy, entry: Entry) -> Iterator[list[Line]]:
    """Runs of sibling bullets that stand alone, and so can be moved or left out."""
    lines = [line for line in entry.body if line.id in working.original_text]
    marks = {_COUNTER.sub("1", line.marker) for line in lines if line.marker}
    # With two kinds of mark, some bullets belong under others.
    if len(marks) > 1:
        return
    # Nothing shows where the bullets under a bullet's own lead-in end.
    lines = list(takewhile(lambda line: not (line.marker and _leads_in(line)), lines))
    refers = [_refers_back(working, line) for line in lines[:1]]
    refers += [
        _refers_back(working, line) or _is_wrapped(above, line) for above, line in pairwise(lines)
    ]
    free = [
        not (refers_back or is_referred_to) and _is_bullet(working, line, is_first=line is lines[0])
        for line, refers_back, is_referred_to in zip(
            lines, refers, [*refers[1:], False], strict=False
        )
    ]
    for is_free, run in groupby(zip(lines, free, strict=True), key=lambda pair: pair[1]):
        if is_free:
            yield [line for line, _ in run]


def _is_bullet(working: WorkingCopy, line: Line, *, is_first: bool) -> bool:
    if _leads_in(line):
        return False
    if working.language == "zh":
        return bool(line.marker) and not (is_first and split_list(line.text).label)
    # A first line that opens with no verb says what the employer or the project is.
    return (bool(line.marker) and not is_first) or opens_with_verb(line.text)


def _leads_in(line: Line) -> bool:
    return line.text.endswith((":", "："))


def _is_wrapped(above: Line, line: Line) -> bool:
    """Whether the two may be one sentence that was wrapped."""
    if _leads_in(above) or above.text.endswith(tuple(STOPS)):
        return False
    last = above.text.rpartition(" ")[2]
    is_cut = last.endswith((",", "，", "、", "-", "&", "/")) or is_stop_word(last)
    return is_cut or not (line.marker or opens_with_verb(line.text))


def _refers_back(working: WorkingCopy, line: Line) -> bool:
    openers = "|".join(working.phrases.words("back_references"))
    is_continuation = working.language == "en" and line.text.partition(" ")[0].islower()
    return is_continuation or bool(re.match(f"(?:{openers})(?![a-z])", line.text.lower()))
