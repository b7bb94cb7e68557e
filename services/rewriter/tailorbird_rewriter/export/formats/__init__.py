"""The formats of a new document, one module each. export/README.md says how to add one."""

from typing import NamedTuple

from tailorbird import FORMATS
from tailorbird.errors import Reason, TailorbirdError
from tailorbird.v1.progress_pb2 import Notice
from tailorbird.v1.resume_pb2 import Resume
from tailorbird_common.loading import load
from tailorbird_rewriter.export.theme import Design


class Format(NamedTuple):
    """Its module is loaded when first used, because Typst and python-docx are slow to load."""

    extension: str
    module: str
    holds_photo: bool = False

    def write(self, resume: Resume, original: Resume, design: Design) -> tuple[bytes, list[Notice]]:
        """The file and its notices. `original` is the resume before its edits."""
        module = load(f"{__name__}.{self.module}")
        content, notices = module.write(resume, original, design)
        return content, notices


_FORMATS = (
    Format("docx", "new_docx", holds_photo=True),
    Format("pdf", "pdf", holds_photo=True),
    Format("md", "markdown"),
    Format("txt", "plain_text"),
    Format("json", "json_resume"),
)


def find_format(export_format: int) -> Format:
    for format in _FORMATS:
        if FORMATS[format.extension] == export_format:
            return format
    extensions = ", ".join(format.extension for format in _FORMATS)
    raise TailorbirdError(Reason.BAD_REQUEST, f"The format must be one of {extensions}.")
