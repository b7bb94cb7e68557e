"""Telling what a section is from what it holds, where its title is vague or misleading."""

import re
from collections.abc import Sequence

from tailorbird_parser.structure.cues import role_likeness
from tailorbird_parser.structure.headings import Block
from tailorbird_parser.structure.lexicon import cue
from tailorbird_parser.structure.rows import Dating, Row, make_rows
from tailorbird_parser.structure.titles import guess_kind, title_kind

_LABEL_END = re.compile(r"[:：\t]")


def settle_kinds(blocks: Sequence[Block]) -> None:
    for block in blocks:
        if block.title:
            block.kind = _kind_by_content(block, block.title.text)


def is_study(head: Sequence[Row]) -> bool:
    """Whether a heading is that of a degree, and not of a job at a school."""
    cues = {each for row in head for each in row.cues}
    return cues >= {"degree", "school"} or bool(cues & {"degree", "school"} and "role" not in cues)


def _kind_by_content(block: Block, title: str) -> str:
    if block.kind == "languages":
        is_spoken = any(cue("spoken_languages").occurs_in(line.text) for line in block.lines)
        return "languages" if is_spoken else "skills"
    if not (block.kind in ("other", "vague") or (block.kind == "work" and not title_kind(title))):
        return block.kind
    heads = [row for row in make_rows(block.lines) if row.heads]
    has_jobs = any("role" in row.cues for row in heads)
    if any(row.dating is Dating.RANGE for row in heads):
        if guess_kind(title) not in (None, "vague"):
            return block.kind
        return "education" if is_study(heads[:3]) else "work" if has_jobs else "other"
    if block.kind == "work":
        roles = (role_likeness(cell.text) for row in heads for cell in row.line.cells)
        return "work" if max(roles, default=0) >= 3 else "other"
    labels = (_LABEL_END.split(line.text)[0] for line in block.lines)
    return "skills" if "skills" in map(title_kind, labels) else "other"
