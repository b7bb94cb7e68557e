"""A line that a draft shares out between several. No part of it may be lost or said twice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tailorbird.v1.edit_pb2 import Edit, EditKind
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import split_list
from tailorbird_rewriter.drafting.checking import CheckedLine
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources
from tailorbird_rewriter.editing.answers import short_hash
from tailorbird_rewriter.editing.phrases import capitalised, split_stop, uncapitalised
from tailorbird_rewriter.facts import level_of

Made = Sequence[tuple[CheckedLine, Edit]]

_A_PART = 0.3
_SAID = 0.6
_FEWEST_WORDS_LOST = 2
# Not a comma, since the clause after one may make no sense alone.
_STATEMENT_END = re.compile(r"[;；。]\s*|(?<=[a-z]{2})\.\s+")


def mark_splits(sources: Sources, part: str, made: Made) -> None:
    """Give one `split_id` to the supported edits that share the words of one old line."""
    texts, phrases = sources.citable(part), sources.working.phrases
    groups: list[tuple[set[str], list[Edit]]] = []
    for line, edit in (pair for pair in made if not pair[0].findings):
        ids = {edit.line_id, *edit.merged_line_ids, *line.source_ids[:1]}
        ids |= {id for id in line.source_ids if share_in(line.text, texts[id]) >= _A_PART}
        edits = [edit]
        for other in [group for group in groups if group[0] & ids]:
            groups.remove(other)
            ids, edits = ids | other[0], other[1] + edits
        groups.append((ids, edits))
    for _, edits in (group for group in groups if len(group[1]) > 1):
        for edit in edits:
            edit.split_id = short_hash(*(each.after for each in edits))
            edit.reason += phrases.say("grammar.space") + phrases.say("why.split", count=len(edits))


def words_left_over(
    sources: Sources, part: str, made: Made
) -> Iterator[tuple[CheckedLine, Edit, str]]:
    """For each held part of a split line, the old words that would otherwise be lost."""
    applied = [edit for line, edit in made if not line.findings]
    taken = {id for edit in applied for id in (edit.line_id, *edit.merged_line_ids)}
    texts, said = sources.citable(part), " ".join(edit.after for edit in applied)
    for line, edit in made if part != SUMMARY_PART else ():
        if not line.findings or (edit.kind != EditKind.EDIT_KIND_INSERT and part != SKILLS_PART):
            continue
        unsaid = analyse(line.text).stems - analyse(said).stems
        fewest = 1 if part == SKILLS_PART else _FEWEST_WORDS_LOST
        pieces = [
            piece
            for id in line.source_ids
            if id in taken
            for piece in _pieces(part, texts[id])
            if len(analyse(piece).stems & unsaid) >= fewest and share_in(piece, said) < _SAID
        ]
        if pieces:
            said += " ".join(["", *pieces])
            kept = [edit.before] * bool(edit.before)
            text = sources.working.phrases.say("grammar.semicolon").join([*kept, *pieces])
            yield line, edit, capitalised(text) + split_stop(line.text)[1]


def rejoined(
    sources: Sources, lines: Sequence[CheckedLine], held: CheckedLine, left_over: str
) -> list[CheckedLine] | None:
    """The lines with a split undone, if the old words for its held part would repeat another."""
    parts = [
        line
        for line in lines
        if line is held
        or (line.source_ids == held.source_ids and share_in(line.text, left_over) >= _SAID)
    ]
    if len(parts) == 1:
        return None
    first, *rest = (split_stop(line.text)[0] for line in parts)
    text = sources.working.phrases.say("grammar.semicolon").join([first, *map(uncapitalised, rest)])
    findings = [finding for line in parts for finding in line.findings]
    whole = replace(held, text=text + split_stop(held.text)[1], findings=findings)
    return [whole if line is held else line for line in lines if line is held or line not in parts]


def _pieces(part: str, text: str) -> list[str]:
    listing = split_list(text)
    if part == SKILLS_PART and not (listing.label or level_of(text)):
        return [item.text for item in listing.items]
    return [piece for piece in _STATEMENT_END.split(split_stop(text)[0]) if piece]
