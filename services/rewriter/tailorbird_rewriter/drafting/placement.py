"""Which old lines a draft's line replaces: its chief source, and its other sources with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tailorbird_common.resume.edits import final_text
from tailorbird_rewriter.drafting.checking import CheckedLine
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.drafting.sources import SUMMARY_PART, Sources

_SAYS_THE_SAME = 0.7


@dataclass(frozen=True, eq=False)
class Placed:
    """With no `target` it is a new line, which follows the old line of `after_id`."""

    line: CheckedLine
    target: str
    merged: list[str]
    after_id: str
    # It would reword or move a line that the user typed or confirmed.
    is_overruled: bool
    is_change: bool


def place_lines(sources: Sources, part: str, lines: Sequence[CheckedLine]) -> list[Placed]:
    texts, original = sources.citable(part), sources.working.original_text
    # Supported lines choose first, so that no original stays beside its own rewording.
    ranked = dict(sorted(enumerate(lines), key=lambda pair: bool(pair[1].findings)))
    targets = _targets(ranked, {line.id for line in sources.entries(part)[0].body})
    hosts = _hosts(sources, part, ranked, {*sources.own, *targets.values()})
    placed, after_id = [], ""
    for at, line in enumerate(lines):
        target = targets.get(at, "")
        if is_unchanged := line.text == texts.get(target):
            is_added = target in sources.locked_ids - original.keys()
            is_overruled = is_added and sources.own[target].after_line_id != after_id
        else:
            is_locked = not sources.locked_ids.isdisjoint([target, *line.source_ids[:1]])
            is_overruled = is_locked or _is_typed(sources, line)
        merged = [id for id, host in hosts.items() if host == at and not is_unchanged]
        is_change = not (is_unchanged or is_overruled)
        placed.append(Placed(line, target, merged, after_id, is_overruled, is_change))
        after_id = target if target in original else after_id
    return placed


def _targets(ranked: dict[int, CheckedLine], free: set[str]) -> dict[int, str]:
    """Each line takes its first source if that is free, and otherwise any that is left."""
    targets: dict[int, str] = {}
    for depth in (1, None):
        for at in (at for at in ranked if at not in targets):
            if id := next((id for id in ranked[at].source_ids[:depth] if id in free), ""):
                targets[at] = id
                free = free - {id}
    return targets


def _hosts(
    sources: Sources, part: str, ranked: dict[int, CheckedLine], taken: set[str]
) -> dict[str, int]:
    """For each other old line, the place of the line that it is merged into."""
    hosts = {}
    for old in (line for line in sources.lines(part) if line.id not in taken):
        if citing := [at for at, line in ranked.items() if old.id in line.source_ids]:
            hosts[old.id] = citing[0]
        elif part == SUMMARY_PART and ranked and ranked[0].text != old.text:
            # The old summary goes only if the new one comes.
            hosts[old.id] = 0
    return hosts


def _is_typed(sources: Sources, line: CheckedLine) -> bool:
    """Whether the user has added a line that says it, perhaps after the prompt was copied."""
    chief = sources.facts.get(next(iter(line.source_ids), ""))
    added = (sources.own[id] for id in sources.locked_ids - sources.working.original_text.keys())
    return any(
        share_in(final_text(edit), line.text) >= _SAYS_THE_SAME
        or (chief is not None and chief.answer.question.id == edit.answer.question.id)
        for edit in added
        if edit.entry_id == line.entry_id
    )
