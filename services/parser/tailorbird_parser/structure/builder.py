"""The steps from a read file to a Resume."""

from tailorbird.v1.resume_pb2 import Resume
from tailorbird_parser.reading.source import SourceDocument, SourceLine
from tailorbird_parser.structure.assembly import ResumeAssembler
from tailorbird_parser.structure.entries import find_entries, split_off_projects
from tailorbird_parser.structure.json_input import read_json_resume
from tailorbird_parser.structure.lines.grids import flatten_grids
from tailorbird_parser.structure.lines.side_columns import separate_side_columns
from tailorbird_parser.structure.lines.splitting import split_merged_lines
from tailorbird_parser.structure.lines.wrapping import join_wrapped
from tailorbird_parser.structure.person.details import find_emails
from tailorbird_parser.structure.person.names import find_name, join_stacked_name
from tailorbird_parser.structure.sections.boundaries import DraftSection, split_at_titles
from tailorbird_parser.structure.sections.header import find_headline, take_header
from tailorbird_parser.structure.sections.kinds import correct_kinds
from tailorbird_parser.structure.text.titles import guess_kind, title_kind, title_parts

_WIDE_COLUMN = 300


def build_resume(source: SourceDocument) -> Resume:
    """Give the lines their meaning. Each lands in the Resume exactly once."""
    if source.data is not None:
        return read_json_resume(source)
    lines = separate_side_columns(flatten_grids(source.lines))
    lines = join_stacked_name(join_wrapped(lines, _stands_alone))
    name = find_name(lines)
    header, sections = take_header(split_at_titles(lines, name.line if name else None), name)
    correct_kinds(sections)
    assembler = ResumeAssembler(source, header)
    for section in sections:
        entries = find_entries(section.kind, split_merged_lines(section.lines))
        parts = [(section.kind, entries)]
        if entries and _is_mixed(section):
            parts = list(split_off_projects(entries))
        for index, (kind, run) in enumerate(parts):
            assembler.add_section(kind, None if index else section.title, run)
    return assembler.finish(name.text if name else "", find_headline(header, name))


def _is_mixed(section: DraftSection) -> bool:
    """Whether its title names both work and projects, as "实习/项目经历" does."""
    parts = title_parts(section.title.text) if section.title else []
    return section.kind == "work" and "projects" in map(guess_kind, parts)


def _stands_alone(line: SourceLine) -> bool:
    if line.heading_level or find_emails(line.text):
        return True
    kind = None if line.text[0].islower() else title_kind(line.text)
    is_set_apart = line.style.bold or line.text.isupper() or line.space_above > line.style.size / 2
    # In a narrow column, "Experience" may be only the end of "Customer Experience".
    is_at_margin = line.left < line.column_left + 2 and line.column_right - line.left > _WIDE_COLUMN
    return kind is not None and (is_set_apart or is_at_margin)
