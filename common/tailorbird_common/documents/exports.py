"""Makes an Export with its file's MIME type."""

from collections.abc import Iterable
from pathlib import PurePath

from tailorbird.v1.document_pb2 import File
from tailorbird.v1.export_pb2 import Export
from tailorbird.v1.progress_pb2 import Notice

UNKNOWN_TYPE = "application/octet-stream"
# Not the system's table, which differs between machines and often lacks DOCX and Markdown.
_MIME_TYPES = {
    ".csv": "text/csv",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".json": "application/json",
    ".md": "text/markdown",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".txt": "text/plain",
}


def new_export(file: File, notices: Iterable[Notice] = ()) -> Export:
    mime_type = _MIME_TYPES.get(PurePath(file.name).suffix.lower(), UNKNOWN_TYPE)
    return Export(file=file, notices=notices, mime_type=mime_type)
