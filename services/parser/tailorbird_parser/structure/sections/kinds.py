"""Telling what a section is from what it holds, where its title is vague or misleading."""

from collections.abc import Sequence

from tailorbird_parser.lexicon import keywords
from tailorbird_parser.structure.entries.rows import Row, make_rows
from tailorbird_parser.structure.sections.boundaries import DraftSection
from tailorbird_parser.structure.text.classify import LABEL_END, role_likeness
from tailorbird_parser.structure.text.titles import guess_kind, title_kind


def correct_kinds(sections: Sequence[DraftSection]) -> None:
    for section in sections:
        if section.title:
            section.kind = _kind_by_content(section, section.title.text)


def is_study(heading: Sequence[Row]) -> bool:
    """Whether a heading is that of a degree, and not of a job at a school."""
    hints = {each for row in heading for each in row.hints}
    of_study = hints & {"degree", "school"}
    return len(of_study) == 2 or bool(of_study and "role" not in hints)


def _kind_by_content(section: DraftSection, title: str) -> str:
    if section.kind == "languages":
        is_spoken = any(keywords("spoken_languages").occurs_in(line.text) for line in section.lines)
        return "languages" if is_spoken else "skills"
    is_guessed_work = section.kind == "work" and not title_kind(title)
    if not (section.kind in ("other", "vague") or is_guessed_work):
        return section.kind
    rows = [row for row in make_rows(section.lines) if row.is_heading]
    has_jobs = any("role" in row.hints for row in rows)
    if any(row.has_range for row in rows):
        if guess_kind(title) not in (None, "vague"):
            return section.kind
        return "education" if is_study(rows[:3]) else "work" if has_jobs else "other"
    if section.kind == "work":
        roles = (role_likeness(cell.text) for row in rows for cell in row.line.cells)
        return "work" if max(roles, default=0) >= 3 else "other"
    labels = (LABEL_END.split(line.text)[0] for line in section.lines)
    return "skills" if "skills" in map(title_kind, labels) else "other"
