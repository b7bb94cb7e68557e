"""The steps from a read file to a Resume."""

from tailorbird.v1.resume_pb2 import Resume
from tailorbird_parser.reading.source import SourceDocument, SourceLine
from tailorbird_parser.structure.assembly import Assembly
from tailorbird_parser.structure.details import EMAIL
from tailorbird_parser.structure.entries import find_entries
from tailorbird_parser.structure.gutters import untangle_gutters
from tailorbird_parser.structure.header import find_headline, take_header
from tailorbird_parser.structure.headings import split_at_titles
from tailorbird_parser.structure.json_input import read_json_resume
from tailorbird_parser.structure.kinds import settle_kinds
from tailorbird_parser.structure.names import find_name, join_stacked_name
from tailorbird_parser.structure.titles import title_kind
from tailorbird_parser.structure.wrapping import join_wrapped


def build_resume(source: SourceDocument) -> Resume:
    """Give the lines their meaning. Each lands in the Resume exactly once."""
    if source.data is not None:
        return read_json_resume(source)
    lines = join_stacked_name(join_wrapped(untangle_gutters(source.lines), _stands_alone))
    name = find_name(lines)
    header, blocks = take_header(split_at_titles(lines, name.line if name else None), name)
    settle_kinds(blocks)
    assembly = Assembly(source, header)
    for block in blocks:
        assembly.add_section(block.kind, block.title, find_entries(block.kind, block.lines))
    return assembly.finish(name.text if name else "", find_headline(header, name))


def _stands_alone(line: SourceLine) -> bool:
    is_title = (
        not line.text[0].islower()
        and title_kind(line.text)
        and (line.style.bold or line.text.isupper() or line.space_above > 0.5 * line.style.size)
    )
    return bool(is_title or line.heading_level or EMAIL.search(line.text))
