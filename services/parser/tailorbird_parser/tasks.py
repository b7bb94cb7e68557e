"""The parser's tasks. They import what they need in whichever process runs them."""

from collections.abc import Sequence

from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.document_pb2 import File
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.limits import check_resume
from tailorbird_common.loading import importing
from tailorbird_parser.reading.source import OnProgress


def parse_resume(file: File, on_progress: OnProgress) -> Resume:
    with importing:
        from tailorbird_common.language.document_kind import looks_like_posting
        from tailorbird_parser.reading import read_file
        from tailorbird_parser.structure.builder import build_resume

    source = read_file(file, on_progress)
    if looks_like_posting("\n".join(line.text for line in source.lines)):
        problem = "looks like a job posting, not a resume: check that the two are not swapped"
        raise TailorbirdError(Reason.NOT_A_RESUME, f"{file.name or 'The resume'} {problem}.")
    resume = build_resume(source)
    check_resume(file.name or "The resume", resume)
    return resume


def read_photo(file: File, on_progress: OnProgress) -> bytes:
    with importing:
        from tailorbird_parser.reading.photo import find_photo

    return find_photo(file)


def read_posting(files: Sequence[File], on_progress: OnProgress) -> tuple[str, list[Notice]]:
    with importing:
        from tailorbird_parser.reading.posting import extract_text

    return extract_text(files, on_progress)
