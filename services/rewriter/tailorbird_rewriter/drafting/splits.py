"""A line that a draft shares out between several. No part of it may be lost or said twice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tailorbird.v1.edit_pb2 import Edit
from tailorbird_common.language.analysis import analyse
from tailorbird_common.language.lists import split_list
from tailorbird_rewriter.drafting.checking import CheckedLine, check_lines
from tailorbird_rewriter.drafting.placement import Placed, place_lines
from tailorbird_rewriter.drafting.similarity import share_in
from tailorbird_rewriter.drafting.sources import SKILLS_PART, SUMMARY_PART, Sources
from tailorbird_rewriter.editing.answers import short_hash
from tailorbird_rewriter.editing.phrases import capitalised, split_stop, uncapitalised
from tailorbird_rewriter.facts import level_of

_A_PART = 0.3
_SAID = 0.6
_FEWEST_WORDS_LOST = 2
_FEWEST_IN_A_DUTY = 4
# Not a comma, since the clause after one may make no sense alone.
_STATEMENT_END = re.compile(r"[;；。]\s*|(?<=[a-z]{2})\.\s+")


def mark_splits(sources: Sources, part: str, made: Sequence[tuple[CheckedLine, Edit]]) -> None:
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
    sources: Sources, part: str, placed: Sequence[Placed]
) -> Iterator[tuple[Placed, str]]:
    """For each held part of a split line, the old words that would otherwise be lost."""
    applied = [at for at in placed if at.is_change and not at.line.findings]
    taken = {id for at in applied for id in (at.target, *at.merged)}
    texts, said = sources.citable(part), " ".join(at.line.text for at in applied)
    fewest = 1 if part == SKILLS_PART else _FEWEST_WORDS_LOST
    for held in (at for at in placed if at.is_change and at.line.findings):
        line, before = held.line, sources.working.original_text.get(held.target)
        if part == SUMMARY_PART or (before and part != SKILLS_PART):
            continue
        unsaid = analyse(line.text).stems - analyse(said).stems
        pieces = [
            piece
            for id in line.source_ids
            if id in taken
            for piece in _pieces(sources, part, line, texts[id])
            if len(analyse(piece).stems & unsaid) >= fewest and share_in(piece, said) < _SAID
        ]
        if pieces:
            said += " ".join(["", *pieces])
            text = sources.working.phrases.say("grammar.semicolon").join(
                [before, *pieces] if before else pieces
            )
            yield held, capitalised(text) + split_stop(line.text)[1]


def rejoin_splits(sources: Sources, part: str, lines: list[CheckedLine]) -> list[CheckedLine]:
    """Undo a split if the old words for its held part would repeat another of its parts."""
    semicolon = sources.working.phrases.say("grammar.semicolon")
    for placed, left_over in list(
        words_left_over(sources, part, place_lines(sources, part, lines))
    ):
        held = placed.line
        parts = [
            line
            for line in lines
            if line is held
            or (line.source_ids == held.source_ids and share_in(line.text, left_over) >= _SAID)
        ]
        if len(parts) > 1 and held in parts:
            first, *rest = (split_stop(line.text)[0] for line in parts)
            text = semicolon.join([first, *map(uncapitalised, rest)]) + split_stop(held.text)[1]
            whole = replace(held, text=text, findings=[at for one in parts for at in one.findings])
            lines = [whole if at is held else at for at in lines if at is held or at not in parts]
    return lines


def _pieces(sources: Sources, part: str, held: CheckedLine, old: str) -> list[str]:
    """The parts of an old line that can each stand alone."""
    listing = split_list(old)
    items = [item.text for item in listing.items]
    if part == SKILLS_PART and not (listing.label or level_of(old)):
        return items
    statements = [piece for piece in _STATEMENT_END.split(split_stop(old)[0]) if piece]
    if len(statements) == 1 and sources.is_experience(held.entry_id):
        # In a series of duties, an inner one can, unless it loses a word such as "helped".
        for item in items[1:-1]:
            if len(analyse(item).stems) >= _FEWEST_IN_A_DUTY and _covers(item, held.text, old):
                duty = CheckedLine(held.entry_id, capitalised(item), evidence=[old])
                check_lines(sources, [duty])
                return statements if duty.findings else [item]
    return statements


def _covers(item: str, held: str, old: str) -> bool:
    """Whether the item has all the words that the held line takes from the old one."""
    taken = analyse(held).stems & analyse(old).stems
    return taken <= analyse(item).stems and share_in(item, held) >= _SAID
